"""A student's source file: the tasks that it defines, and the modules that it imports."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from ..course import Definition, get_exercise_by_task, is_exercise, is_unimplemented
from ..feedback.failures import explain_hidden_definitions
from ..source_names import list_imports, walk_top_level
from .notebooks import COMPILE_ERRORS, parse_code

# Canvas appends -1 to -7 to a repeated file name, then a UUID. A browser appends " (1)".
VERSION_SUFFIX = re.compile(r"(-[\da-f]{8}-[\da-f-]{27}|-\d+| ?\(\d+\))+$")
# What may follow the name of a directory that was copied or zipped: " - Copy", ".zip".
COPY_SUFFIX = r"(?:[ .(-][^/]*)?"
COURSE_FILE_PATH = re.compile(rf"/exercises{COPY_SUFFIX}/\w+\.py$")


@dataclass(eq=False)
class Source:
    """A .py file, or the code of a notebook."""

    path: PurePosixPath  # the path that is shown to the student
    location: PurePosixPath  # its key in Submission.files
    code: bytes
    line_labels: list[str] = field(default_factory=list)  # see notebooks.Script
    skip_notes: list[str] = field(default_factory=list)

    @property
    def module(self) -> str:
        """The module name under which the student's code imports this source."""
        return VERSION_SUFFIX.sub("", self.path.stem)

    def format_line(self, line_number: int) -> str:
        """Return the line, or cell and line, of the student's file for `line_number`."""
        if 0 < line_number <= len(self.line_labels):
            return self.line_labels[line_number - 1]
        return f"line {line_number}"

    @cached_property
    def tree(self) -> ast.Module:
        """The syntax tree of `code`, which is empty if `code` does not compile."""
        try:
            return parse_code(self.code)
        except COMPILE_ERRORS:
            return ast.Module([], [])

    @cached_property
    def definitions(self) -> dict[str, ast.stmt]:
        """The last top-level definition of each task, preferring any answer to a stub."""
        definitions: dict[str, ast.stmt] = {}
        for statement in walk_top_level(self.tree.body):
            for name in _list_defined_functions(statement):
                is_reset = name in definitions and is_stub_definition(statement)
                if name in get_exercise_by_task() and not is_reset:
                    definitions[name] = statement
        return definitions

    @cached_property
    def hidden_definition_causes(self) -> dict[str, str]:
        return explain_hidden_definitions(self.tree)

    @cached_property
    def started_exercises(self) -> set[str]:
        """The exercises for which this source implements at least one task."""
        if self.tree.body:
            items = self.definitions.items()
            tasks = {task for task, node in items if not is_stub_definition(node)}
        else:  # such a file is still graded, to report its syntax error
            tasks = find_task_headers(self.code)
        return {get_exercise_by_task()[task] for task in tasks}

    @cached_property
    def imported_names(self) -> set[str]:
        """Every component of every dotted name that it imports."""
        names = [imported.dotted_name for imported in list_imports(self.tree)]
        return {part for name in names for part in name.split(".")}


def is_course_file(location: PurePosixPath) -> bool:
    """Return whether `location` is exercises/EXERCISE.py, which `knn grade` reads."""
    match = COURSE_FILE_PATH.search(f"/{location}")
    return match is not None and is_exercise(location.stem)


def is_stub_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, Definition) and is_unimplemented(statement)


def find_task_headers(content: bytes) -> set[str]:
    """Return the tasks that follow `def` or `class` in `content`, which need not parse."""
    names = re.findall(rb"\b(?:def|class)[ \t]+(\w+)", content.replace(b"\0", b""))
    return {name.decode() for name in names}.intersection(get_exercise_by_task())


def _list_defined_functions(statement: ast.stmt) -> list[str]:
    """Return the names in `def f`, `class F`, `f = lambda`, `f = g` or `import g as f`."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=targets, value=ast.Lambda() | ast.Name()):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.ImportFrom(names=aliases):
            return [alias.asname for alias in aliases if alias.asname]
    return []
