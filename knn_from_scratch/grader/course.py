"""The course's files, its exercises and tasks, and the stubs generated from solutions."""

import ast
import re
from functools import cache
from pathlib import Path

from ..library.errors import InputValueError
from .task import load_tasks

PACKAGE_DIRECTORY = Path(__file__).parent.parent
# A wheel carries the course inside the package. A clone has it beside the package.
COURSE_ROOT = (
    PACKAGE_DIRECTORY / "course"
    if (PACKAGE_DIRECTORY / "course").is_dir()
    else PACKAGE_DIRECTORY.parent
)
SOLUTIONS_DIRECTORY = COURSE_ROOT / "solutions"
CHECKS_DIRECTORY = COURSE_ROOT / "tests" / "exercises"
EXERCISE_FILE_PATTERN = "ex[0-9][0-9]_*.py"
RANGE_PATTERN = re.compile(r"(\d{1,2})[-\u2013](\d{1,2})")  # a hyphen or an en dash
# This file marks an exercises/ directory that has only some of the exercises on purpose.
ASSIGNMENT_MARKER = "hand-out.txt"
STUB_BODY = b"raise NotImplementedError"

Definition = ast.FunctionDef | ast.ClassDef


@cache
def list_exercises() -> list[str]:
    """Return the names of the exercises, such as ex02_distances, in the course's order."""
    return sorted(path.stem for path in SOLUTIONS_DIRECTORY.glob(EXERCISE_FILE_PATTERN))


def list_tasks(exercise: str) -> list[str]:
    """Return the names in the TASKS of the check file of `exercise`, which is imported."""
    return list(load_tasks(exercise))


@cache
def get_tasks_by_exercise() -> dict[str, list[str]]:
    """Return the task names of every exercise. This imports every check file."""
    return {exercise: list_tasks(exercise) for exercise in list_exercises()}


@cache
def get_exercise_by_task() -> dict[str, str]:
    """Return the exercise of every task. This imports every check file."""
    return {task: name for name in list_exercises() for task in list_tasks(name)}


def is_exercise(name: str) -> bool:
    """Return whether `name` is the full name of an exercise."""
    return name in list_exercises()


def parse_definitions(source: bytes) -> dict[str, Definition]:
    """Return the top-level functions and classes by name. A later definition overrides."""
    body = ast.parse(source).body
    return {node.name: node for node in body if isinstance(node, Definition)}


def list_functions(node: Definition) -> list[ast.FunctionDef]:
    """Return `node` if it is a function, or its methods if it is a class."""
    if isinstance(node, ast.FunctionDef):
        return [node]
    return [item for item in node.body if isinstance(item, ast.FunctionDef)]


def list_statements(node: Definition) -> list[ast.stmt]:
    """Return the body of `node`, without its docstring."""
    return node.body if ast.get_docstring(node) is None else node.body[1:]


def get_first_line(node: ast.stmt) -> int:
    """Return the first line of `node`, including its decorators."""
    if isinstance(node, Definition) and node.decorator_list:
        return node.decorator_list[0].lineno
    return node.lineno


def is_unimplemented(node: Definition) -> bool:
    """Return whether the function `node`, or every method of the class, is a stub."""
    bodies = [list_statements(function) for function in list_functions(node)]
    return bool(bodies) and all(map(_is_stub_body, bodies))


def _is_stub_body(body: list[ast.stmt]) -> bool:
    if len(body) != 1 or not isinstance(body[0], ast.Raise):
        return False
    return ast.unparse(body[0]).removesuffix("()") == STUB_BODY.decode()


def read_solution(exercise: str) -> bytes:
    """Return the source of the solution of `exercise`."""
    return (SOLUTIONS_DIRECTORY / f"{exercise}.py").read_bytes()


@cache
def make_stub(exercise: str) -> bytes:
    """Return the solution of `exercise` without its helpers and function bodies."""
    source = read_solution(exercise)
    lines = source.splitlines()
    # Work from the bottom up, so that the line numbers above stay valid.
    for name, node in reversed(parse_definitions(source).items()):
        if name not in list_tasks(exercise):
            _delete_definition(lines, node)
            continue
        for function in reversed(list_functions(node)):
            if function.name.startswith("_") and not function.name.endswith("__"):
                _delete_definition(lines, function)
            else:
                docstring = function.body[0]
                body = b" " * docstring.col_offset + STUB_BODY
                lines[docstring.end_lineno : function.end_lineno] = [body]
    return b"\n".join(lines) + b"\n"


def _delete_definition(lines: list[bytes], helper: Definition) -> None:
    """Delete `helper` from `lines`, with the comments and blank lines above it."""
    start = get_first_line(helper) - 1
    while start > 0 and _is_blank_or_comment(lines[start - 1]):
        start -= 1
    del lines[start : helper.end_lineno]


def _is_blank_or_comment(line: bytes) -> bool:
    return not line.strip() or line.strip().startswith(b"#")


def list_prerequisites(exercise: str) -> list[str]:
    """Return the exercises that the solution of `exercise` imports, directly or not."""
    imported = re.findall(
        r"(?m)^from (ex\d\d_\w+) import", read_solution(exercise).decode()
    )
    indirect = [
        name for prerequisite in imported for name in list_prerequisites(prerequisite)
    ]
    return sorted({*imported, *indirect})


def is_stub(source: bytes, exercise: str) -> bool:
    """Return whether `source` equals the stub of `exercise`, ignoring line endings."""
    return source.splitlines() == make_stub(exercise).splitlines()


def get_exercise_number(exercise: str) -> int:
    """Return the number in the name of `exercise`."""
    return int(exercise[2:4])


def get_chapter_path(exercise: str) -> str:
    """Return the path of the chapter that the docstring of `exercise` refers to."""
    return str(re.findall(r"Read (docs/\S+\.md)", read_solution(exercise).decode())[0])


def set_in(directory: Path) -> dict[str, list[str]]:
    """Return the tasks assigned in `directory`, by exercise.

    That is every exercise, or in an assignment those whose files are present. Raise
    InputValueError if the assignment has an exercise that this package lacks.
    """
    if not (directory / ASSIGNMENT_MARKER).exists():
        return get_tasks_by_exercise()
    file_stems = [path.stem for path in sorted(directory.glob(EXERCISE_FILE_PATTERN))]
    known_exercises = list(filter(is_exercise, file_stems))
    # An unlisted file beside known exercises may be a student's copy of one of them.
    required = read_assignment_marker(directory) if known_exercises else file_stems
    if unknown := [name for name in required if not is_exercise(name)]:
        raise InputValueError(
            f"This assignment includes {', '.join(unknown)}, which the installed "
            "knn_from_scratch lacks. Install the package that came with the assignment."
        )
    return {exercise: list_tasks(exercise) for exercise in known_exercises}


def read_assignment_marker(directory: Path) -> list[str]:
    """Return the exercises that ASSIGNMENT_MARKER lists, if `directory` has that file."""
    marker = directory / ASSIGNMENT_MARKER
    text = marker.read_text("utf-8") if marker.exists() else ""
    return re.findall(r"\bex\d\d_\w+", text)


def find_exercises_directory(start: Path) -> Path:
    """Return the exercises/ directory of the course that contains `start`."""
    start = start.resolve()
    for root in [start, *start.parents]:
        for name in ("exercises", "solutions"):
            if any((root / name).glob(EXERCISE_FILE_PATTERN)):
                return root / "exercises"
    raise InputValueError(
        f"{start} is not inside a course. Go to your course directory, "
        "or make one with: knn init my-course"
    )


def format_ranges(names: list[str]) -> str:
    """Return the numbers of the exercises in `names`, as ranges.

    >>> format_ranges(["ex01_a", "ex02_b", "ex03_c", "ex07_d"])
    '1-3 7'
    """
    numbers = sorted(set(map(get_exercise_number, names)))
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    return " ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends))


def select_tasks(name: str) -> dict[str, list[str]]:
    """Return the tasks that `name` selects, by exercise.

    `name` is like 2, 1-8, distances, ex02_distances.py, euclidean or 2.euclidean.
    """
    selector = Path(name).name.lower().removesuffix(".py")
    if bounds := RANGE_PATTERN.fullmatch(selector):
        return _select_range(bounds[1], bounds[2])
    exercise_name, _, task_name = selector.partition(".")
    if exercise := _find_exercise(exercise_name):
        return {exercise: _select_in_exercise(exercise, task_name)}
    for exercise in list_exercises():
        for task in list_tasks(exercise):
            if task.lower() == selector:
                return {exercise: [task]}
    last_number = get_exercise_number(list_exercises()[-1])
    raise InputValueError(
        f"There is no exercise or task {name!r}. Give a number from 1 to {last_number}, "
        "a range such as 1-8, a topic such as distances, or a task such as euclidean."
    )


def _select_range(start: str, end: str) -> dict[str, list[str]]:
    [first], [last] = select_tasks(start), select_tasks(end)
    if first > last:
        raise InputValueError(
            f"The range {start}-{end} is reversed. Write {end}-{start}."
        )
    return {
        name: list_tasks(name) for name in list_exercises() if first <= name <= last
    }


def _find_exercise(name: str) -> str | None:
    """Return the exercise whose full name, topic or number is `name`."""
    for exercise in list_exercises():
        digits, topic = exercise.removeprefix("ex").split("_", 1)
        if name in (exercise, topic) or name.removeprefix("ex").zfill(2) == digits:
            return exercise
    return None


def _select_in_exercise(exercise: str, task_name: str) -> list[str]:
    """Return the task `task_name` of `exercise`, or all its tasks if the name is empty."""
    tasks = list_tasks(exercise)
    if matches := [task for task in tasks if task_name in ("", task.lower())]:
        return matches
    raise InputValueError(
        f"{exercise} has no task {task_name!r}. It has: {', '.join(tasks)}."
    )


def select_all_tasks(names: list[str]) -> dict[str, list[str]]:
    """Return the tasks that any of `names` selects, by exercise, in the course's order."""
    selected: dict[str, set[str]] = {}
    for name in names:
        for exercise, tasks in select_tasks(name).items():
            selected.setdefault(exercise, set()).update(tasks)
    return {
        exercise: [task for task in list_tasks(exercise) if task in selected[exercise]]
        for exercise in sorted(selected)
    }
