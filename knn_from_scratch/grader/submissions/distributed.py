"""Recognize the files that the project itself distributes, in any release.

Solutions, lessons and tests define tasks, but are not a student's work. Solutions and
lessons are recognized by fingerprint: a hash of each task's code, without its docstrings,
comments and formatting.
"""

import ast
import hashlib
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path, PurePosixPath

from ...library.errors import InputValueError
from ..course import (
    PACKAGE_DIRECTORY,
    Definition,
    get_tasks_by_exercise,
    list_functions,
    list_statements,
    read_solution,
)
from .sources import COPY_SUFFIX, Source

type Fingerprint = frozenset[str]  # "task:hash" for each task that a file defines

# A line for each file of an earlier release: "solution" or "lesson", and its fingerprint.
RELEASED_FINGERPRINTS = Path(__file__).with_name("released_fingerprints.txt")
TEST_PATH = re.compile(
    rf"(?i)/tests{COPY_SUFFIX}/(answers|exercises|lessons|benchmarks)/"
    rf"|/answers{COPY_SUFFIX}/(plain|unusual){COPY_SUFFIX}/"
    r"|/check_ex\d\d_\w+\.py$"
)
LESSON_PATH = re.compile(rf"(?i)/lessons{COPY_SUFFIX}/")
SOLUTION_PATH = re.compile(rf"(?i)/solutions{COPY_SUFFIX}/[^/]*ex\d\d_[^/]+$")
BACKUP_PATH = re.compile(rf"(?i)/backups{COPY_SUFFIX}/[^/]+$|/ex\d\d_\w+\.\d+\.py$")
# Only the package has all of these. A clone may have the same directory name.
PACKAGE_FILES = ("__init__.py", "__main__.py", "neighbors.py", "splitting.py")


@cache
def read_lessons() -> dict[str, bytes]:
    """Return the source of each installed lesson, by module name."""
    paths = PACKAGE_DIRECTORY.glob("[a-z]*.py")
    return {path.stem: path.read_bytes() for path in paths}


def compute_fingerprint(source: Source) -> Fingerprint:
    entries = set()
    for task, node in source.definitions.items():
        functions = list_functions(node) if isinstance(node, Definition) else []
        lines = [ast.unparse(line) for f in functions for line in list_statements(f)]
        entries.add(f"{task}:{hashlib.sha256(repr(lines).encode()).hexdigest()[:12]}")
    return frozenset(entries)


@cache
def _load_fingerprints() -> dict[Fingerprint, str]:
    """Return "solution" or "lesson" by fingerprint, for this release and earlier ones."""
    installed = [("solution", read_solution(name)) for name in get_tasks_by_exercise()]
    installed += [("lesson", code) for code in read_lessons().values()]
    file_types = {}
    for file_type, code in installed:
        source = Source(PurePosixPath(), PurePosixPath(), code)
        file_types[compute_fingerprint(source)] = file_type
    for line in RELEASED_FINGERPRINTS.read_text("utf-8").splitlines():
        file_type, *entries = line.split()
        file_types[frozenset(entries)] = file_type
    file_types.pop(frozenset(), None)  # a lesson that defines no task
    return file_types


def find_copy_origin(source: Source, exercise: str) -> str:
    """Return "solution" or "lesson" if `source` copies one's tasks for `exercise`, or ""."""
    tasks = get_tasks_by_exercise()[exercise]
    fingerprint = compute_fingerprint(source)
    for reference, file_type in _load_fingerprints().items():
        entries = {entry for entry in reference if entry.partition(":")[0] in tasks}
        # A lesson may define only one short task of the exercise, which can match by chance.
        required_entries = entries if len(entries) > len(tasks) / 2 else reference
        if entries and required_entries <= fingerprint:
            return file_type
    return ""


def find_package_files(locations: Collection[PurePosixPath]) -> set[PurePosixPath]:
    """Return the `locations` that belong to the package or to its tests."""
    directories = set()
    for directory in {location.parent for location in locations}:
        if all(directory / name in locations for name in PACKAGE_FILES):
            directories |= {directory, directory.parent / "tests"}
    return {
        location
        for location in locations
        if directories.intersection(location.parents)
        or TEST_PATH.search(f"/{location}")
    }


def is_reference(source: Source) -> bool:
    """Return whether `source` is an unedited solution or lesson, in its own directory."""
    path, file_type = f"/{source.location}", _get_file_type(source)
    if SOLUTION_PATH.search(path):
        return bool(file_type)
    return file_type == "lesson" and bool(LESSON_PATH.search(path))


def reject_ungraded_file(source: Source, course_roots: set[PurePosixPath]) -> None:
    """Raise InputValueError with the reason if `source` is not to be graded."""
    path = f"/{source.location}"
    if BACKUP_PATH.search(path):
        raise InputValueError("a backup")
    if SOLUTION_PATH.search(path) and source.location.parent.parent in course_roots:
        raise InputValueError("an edited solution")
    words = set(re.findall(r"[a-z]+", source.module.lower()))
    has_lesson_name = "ex" not in words and not words.isdisjoint(read_lessons())
    is_lesson = LESSON_PATH.search(path) or _get_file_type(source) == "lesson"
    if has_lesson_name and is_lesson and source.definitions:
        raise InputValueError("a copy of a lesson")


def _get_file_type(source: Source) -> str:
    return _load_fingerprints().get(compute_fingerprint(source), "")
