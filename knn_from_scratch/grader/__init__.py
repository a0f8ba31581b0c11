"""The grader behind `knn grade`, `pytest` and `check`. It is not part of the lessons.

task                 Task, and helpers for writing the checks in tests/exercises/
exercise_checks      tests/exercises/, as a package
course               the course's files, its tasks, and the stubs generated from solutions
files                creating a course directory, and resetting an exercise
case_run             running one implementation on one test case
source_names         the names that a student's source imports, binds and reads
feedback/            task results, and the messages and traces that the student reads
runner/              from a file to its results, in child processes with limits
fault_localization/  the search for one edit that makes a wrong implementation pass
notebook/            `check`, for an implementation in a notebook cell
submissions/         finding and scoring the work that a class submits
plugin               grading under pytest

Existing course directories import `course.set_in` and `plugin`, so those names are fixed.
"""

lazy from .notebook.checking import check

__all__ = ["check"]
