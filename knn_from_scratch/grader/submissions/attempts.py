"""Find the candidate files for an exercise, and remove statements that would break them."""

import ast
import builtins
from dataclasses import replace

from ..course import Definition, get_first_line, get_tasks_by_exercise, is_exercise
from ..source_names import find_bound_names, find_global_reads, walk_top_level
from .sources import Source, is_course_file, is_stub_definition


def list_attempts(sources: list[Source], exercise: str) -> list[Source]:
    """Return the versions of `sources` to grade for `exercise`, its course file first."""
    modules = {
        source.module for source in sources if exercise in source.started_exercises
    }
    attempts = []
    for source in sources:
        if not _is_candidate(source, exercise, modules):
            continue
        if is_course_file(source.location):
            attempts.append(source)
            continue
        removed = [
            statement
            for statement in source.tree.body
            if _calls_check(statement, source)
            or _is_circular(statement, source, exercise)
        ]
        attempts.append(_remove_statements(source, removed))
        if rebindings := _find_rebindings(source, exercise):
            attempts.append(_remove_statements(source, removed + rebindings))
    attempts.sort(key=lambda source: source.path.parent.name != "exercises")
    return sorted(attempts, key=lambda source: source.path.stem != exercise)


def _is_candidate(source: Source, exercise: str, modules: set[str]) -> bool:
    """Return whether `source` may implement `exercise`, whose tasks `modules` define."""
    if is_course_file(source.location) and source.module != exercise:
        return False
    if exercise in source.started_exercises:
        return True
    tasks = set(get_tasks_by_exercise()[exercise])
    if tasks.isdisjoint(source.definitions):  # it may import the tasks
        return source.module == exercise or len(modules & source.imported_names) > 1
    # It has only stubs, which an assignment or an import may replace.
    others = [
        statement for statement in source.tree.body if not is_stub_definition(statement)
    ]
    is_rebound = any(tasks & find_bound_names(statement) for statement in others)
    return source.module == exercise and (is_rebound or "*" in source.imported_names)


def _remove_statements(source: Source, statements: list[ast.stmt]) -> Source:
    """Return `source` with blank lines for `statements`, preserving line numbers."""
    if not statements:
        return source
    lines = source.code.splitlines()
    for node in statements:
        for index in range(get_first_line(node) - 1, node.end_lineno or node.lineno):
            lines[index] = b""
    return replace(source, code=b"\n".join(lines))


def _calls_check(statement: ast.stmt, source: Source) -> bool:
    """Return whether `statement` calls `grader.check`, which would start another grader."""
    if "grader" not in source.imported_names:
        return False
    if any(isinstance(node, Definition) for node in walk_top_level([statement])):
        return False
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return any(ast.unparse(call.func).split(".")[-1] == "check" for call in calls)


def _is_circular(statement: ast.stmt, source: Source, exercise: str) -> bool:
    """Return whether `statement` imports the file's own tasks from `exercise` or later.

    Pasting several exercises into one file leaves such imports.
    """
    match statement:
        case ast.ImportFrom(module=str(module), names=aliases) if is_exercise(module):
            imports_own_definitions = all(
                a.name in source.definitions and not a.asname for a in aliases
            )
            return imports_own_definitions and module >= exercise
    return False


def _find_rebindings(source: Source, exercise: str) -> list[ast.stmt]:
    """Return the statements that rebind a task of `exercise`, or a global that it reads.

    Examples are `for k, accuracy in ...`, `sum = 0`, a second copy of a stub, and a later
    exercise's `from knn_from_scratch import euclidean`.
    """
    tasks = source.definitions.keys() & get_tasks_by_exercise()[exercise]
    task_lines = {task: source.definitions[task].lineno for task in tasks}
    last_task_line = max(task_lines.values(), default=0)
    bindings: dict[str, str] = {}  # the statement that last bound each name
    read_names: set[str] = set()  # by the definitions up to the last task
    rebindings = []
    for node in source.tree.body:
        protected = {task for task in tasks if task_lines[task] < node.lineno}
        if node.lineno > last_task_line:  # until then, helpers may still be revised
            protected |= read_names.intersection(bindings)
        if not isinstance(node, Definition):
            protected |= read_names.intersection(vars(builtins))
        elif node.lineno <= last_task_line:
            read_names |= find_global_reads(node)
        names, code = find_bound_names(node), ast.unparse(node)
        if any(bindings.get(name) != code for name in names & protected):
            rebindings.append(node)
        else:
            bindings |= dict.fromkeys(names, code)
    return rebindings
