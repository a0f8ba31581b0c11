"""Create a course directory and reset exercises, without ever losing a student's work."""

import itertools
import os
import posixpath
import re
from collections.abc import Container
from pathlib import Path

from ..library.errors import InputValueError
from ..library.files import write_atomically
from .course import (
    ASSIGNMENT_MARKER,
    COURSE_ROOT,
    PACKAGE_DIRECTORY,
    format_ranges,
    get_chapter_path,
    get_exercise_number,
    get_first_line,
    list_exercises,
    list_tasks,
    make_stub,
    parse_definitions,
    read_assignment_marker,
    read_solution,
    set_in,
)

COPIED_PATTERNS = [
    "docs/*.md",
    "docs/figures/*.*",
    "tests/lessons/*.py",
    "tests/exercises/conftest.py",
    "tests/exercises/test_exercises.py",
]
# The pages for instructors and developers, and chapter 9, which is about fast/.
EXCLUDED_PATTERNS = [
    "docs/instructors.md",
    "docs/development.md",
    "docs/benchmark.md",
    "docs/9-*.md",
    "tests/lessons/test_9_*.py",
]
README_TEMPLATE = Path(__file__).with_name("assignment_readme.md")
# A link to a file. Code such as tests[i](x) has the same brackets, but no such path.
LINK_PATTERN = re.compile(r"!?\[([^][]*)\]\((\.\./[\w./-]*|[\w/-]+\.md)(#[\w-]*)?\)")


def list_assigned_exercises(root: Path) -> list[str]:
    """Return the exercises that belong in `root`: all, unless it is an assignment."""
    assigned_exercises = read_assignment_marker(root / "exercises")
    existing_exercises = set_in(root / "exercises")
    return [
        name
        for name in list_exercises()
        if name in existing_exercises or name in assigned_exercises
    ]


def create_course_directory(root: Path, exercises: list[str]) -> tuple[int, int]:
    """Write the missing files in `root`. Return the numbers written and already present."""
    files = _make_exercise_files(root, exercises)
    for pattern in COPIED_PATTERNS:
        for path in COURSE_ROOT.glob(pattern):
            if not any(map(path.match, EXCLUDED_PATTERNS)):
                files[path.relative_to(COURSE_ROOT).as_posix()] = path.read_bytes()
    is_clone = (root / "knn_from_scratch" / "__init__.py").is_file()
    if not is_clone:
        files["README.md"] = _render_readme(exercises)
        files["pytest.ini"] = b"[pytest]\ntestpaths = tests/exercises\n"
        # A directory named knn_from_scratch would be imported in place of the package.
        for lesson in PACKAGE_DIRECTORY.glob("[a-z]*.py"):
            files[f"lessons/{lesson.name}"] = lesson.read_bytes()
    for name in files:
        if name.startswith("docs/") and name.endswith(".md"):
            files[name] = _rewrite_links(files[name].decode(), files).encode()
    created_names = [name for name in files if _create_file(root / name, files[name])]
    return len(created_names), len(files) - len(created_names)


def _make_exercise_files(root: Path, exercises: list[str]) -> dict[str, bytes]:
    """Return the stubs, their solutions and a new assignment's marker, by path."""
    files = {}
    # The marker is written first, so that an interrupted run still leaves one.
    if len(exercises) < len(list_exercises()) and not any(root.glob("exercises/*")):
        lines = ["This directory holds only some of the exercises:", *exercises, ""]
        files[f"exercises/{ASSIGNMENT_MARKER}"] = "\n".join(lines).encode()
    files |= {f"exercises/{exercise}.py": make_stub(exercise) for exercise in exercises}
    # If an instructor has deleted an assignment's solutions, they stay deleted.
    is_assignment = (root / "exercises" / ASSIGNMENT_MARKER).exists()
    if not is_assignment or (root / "solutions").exists():
        files |= {
            f"solutions/{exercise}.py": read_solution(exercise)
            for exercise in exercises
        }
    return files


def _render_readme(exercises: list[str]) -> bytes:
    first = exercises[0]
    text = README_TEMPLATE.read_text("utf-8").format(
        numbers=format_ranges(exercises),
        first=first,
        number=get_exercise_number(first),
        chapter=get_chapter_path(first),
    )
    return text.encode()


def _rewrite_links(page: str, paths: Container[str]) -> str:
    """Return `page` with each link pointing to one of `paths`, or else as plain text."""

    def rewrite_link(link: re.Match[str]) -> str:
        text, old_target = link[1], link[2]
        target = old_target.replace("../knn_from_scratch/", "../lessons/")
        if posixpath.normpath(f"docs/{target}") not in paths:
            return text
        return link[0].replace(f"]({old_target}", f"]({target}")

    return LINK_PATTERN.sub(rewrite_link, page)


def reset_tasks(path: Path, tasks: list[str]) -> Path | None:
    """Restore the stubs of `tasks` in `path`. If the file changes, return its backup."""
    exercise = path.stem
    if _create_file(path, make_stub(exercise)):
        return None
    old = new = path.read_bytes()
    if tasks == list_tasks(exercise):
        new = make_stub(exercise)
    else:
        for task in tasks:
            new = _replace_with_stub(new, exercise, task)
    if new.splitlines() == old.splitlines():
        return None
    for count in itertools.count(1):
        backup = path.parent.parent / "backups" / f"{exercise}.{count}.py"
        if _create_file(backup, old):
            break
    write_atomically(path, new, overwrite=True)
    return backup


def _replace_with_stub(source: bytes, exercise: str, task: str) -> bytes:
    """Return `source` with the stub of `task` replacing its definition, or appended."""
    try:
        definition = parse_definitions(source).get(task)
    except (SyntaxError, ValueError) as error:
        raise InputValueError(
            f"Python cannot read {exercise}.py, so {task} cannot be found in it: {error}. "
            f"Fix that, or reset the whole file: knn reset {exercise}"
        ) from None
    stub = parse_definitions(make_stub(exercise))[task]
    stub_lines = make_stub(exercise).splitlines()[stub.lineno - 1 : stub.end_lineno]
    lines = source.splitlines()
    if definition:
        lines[get_first_line(definition) - 1 : definition.end_lineno] = stub_lines
    else:
        lines += [b"", b"", *stub_lines]
    return b"\n".join(lines) + b"\n"


def _create_file(path: Path, content: bytes) -> bool:
    """Write `content` to `path` unless it exists, and return whether it was written."""
    if os.path.lexists(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content, overwrite=False)
    return True
