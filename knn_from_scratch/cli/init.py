"""Create a course directory, or add its missing files. It never overwrites a file."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..grader.course import (
    RANGE_PATTERN,
    find_exercises_directory,
    format_ranges,
    get_chapter_path,
    get_exercise_number,
    list_prerequisites,
    select_all_tasks,
)
from ..grader.files import create_course_directory, list_assigned_exercises
from ..library.errors import InputValueError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIR", nargs="?", help="default: the course you are in"
    )
    parser.add_argument(
        "names",
        metavar="EXERCISE",
        nargs="*",
        help="only these, as in 1-8 (default: all, or those of an existing assignment)",
    )


def run(arguments: Namespace) -> None:
    root = _resolve_root(arguments.directory)
    exercises = list(select_all_tasks(arguments.names)) or list_assigned_exercises(root)
    if not exercises:
        raise InputValueError(
            f"This assignment has no exercises. Name some: knn init {root} 1-8"
        )
    written_count, kept_count = create_course_directory(root, exercises)
    if kept_count:
        print(
            f"Wrote {written_count} files in {root}, and left {kept_count} as they were."
        )
    else:
        print(f"Wrote {written_count} files in {root}.")
        print(f"Go there, read {get_chapter_path(exercises[0])}, and run: knn grade")
    for exercise in exercises:
        _warn_of_missing_imports(root, exercise)


def _resolve_root(name: str | None) -> Path:
    if name is None:
        return find_exercises_directory(Path.cwd()).parent
    is_exercise_number = RANGE_PATTERN.fullmatch(name) or re.fullmatch(r"\d{1,2}", name)
    if is_exercise_number and not Path(name).is_dir():
        raise InputValueError(
            f"The directory comes before the exercises: knn init my-course {name}. "
            f"For a directory named {name}, write ./{name}"
        )
    return Path(name)


def _warn_of_missing_imports(root: Path, exercise: str) -> None:
    missing = [
        prerequisite
        for prerequisite in list_prerequisites(exercise)
        if not (root / "exercises" / f"{prerequisite}.py").exists()
    ]
    if missing:
        numbers = format_ranges(missing)
        print(
            f"Exercise {get_exercise_number(exercise)} needs your answers to {numbers}. "
            "Copy those files into exercises/, or get their stubs: "
            f"knn init {root} {numbers}"
        )
