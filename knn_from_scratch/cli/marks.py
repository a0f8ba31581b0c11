"""Mark a class, and print CSV with a row for each student.

CLASS is a download from Canvas, Moodle, Blackboard, Gradescope or GitHub Classroom,
zipped or not, or a directory that has a directory or a zip file for each student.
"""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from itertools import batched
from pathlib import Path

from ..grader.course import get_tasks_by_exercise, select_all_tasks
from ..grader.feedback.scoreboard import INTERNAL_ERROR_EXIT_CODE, count_passed_tasks
from ..grader.feedback.task_result import TaskResult
from ..grader.runner.grading import MAX_WORKERS
from ..grader.submissions import reports, roster
from ..grader.submissions.downloads import find_downloads
from ..grader.submissions.feedback_files import FeedbackWriter
from ..grader.submissions.grading import GradedSubmission, SubmissionGrader
from ..grader.submissions.platforms import PATTERNS, Student
from ..library.errors import InputValueError
from ..library.messages import escape_text
from .console import make_progress_callback, write_csv
from .exercise_arguments import NAME_HELP

TRAILING_COLUMNS = ["total", "notes", "id", "late", "max_total"]
CUSTOM_PLATFORM = "--student-pattern"
MONTH_NAME = re.compile(
    "(?i)jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?"
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="CLASS", type=Path, help="directory or zip")
    parser.add_argument("names", metavar="EXERCISE", nargs="*", help=NAME_HELP)
    parser.add_argument(
        "--feedback", type=Path, metavar="DIR", help="write a file for each student"
    )
    identity = parser.add_mutually_exclusive_group()
    identity.add_argument(
        "--platform",
        type=str.lower,
        choices=[*PATTERNS, "none"],
        help="whose naming rules to use (default: detected for each download)",
    )
    identity.add_argument(
        "--student-pattern",
        metavar="REGEX",
        help="identify students by the groups `name` and `id` in each file's name",
    )


def run(arguments: Namespace) -> int:
    selection = select_all_tasks(arguments.names) or get_tasks_by_exercise()
    grader = SubmissionGrader(selection, localize=arguments.feedback is not None)
    exit_code = 0
    with ExitStack() as stack:
        students = _read_students(arguments, stack)
        writer = FeedbackWriter(arguments.feedback) if arguments.feedback else None
        advance = make_progress_callback("Students marked", len(students))
        write_csv([["student", *selection, *TRAILING_COLUMNS]])
        # Batches keep every processor busy, and memory independent of the class's size.
        batch_size = min(os.cpu_count() or 1, MAX_WORKERS)
        for batch in batched(students, batch_size, strict=False):
            graded_submissions = grader.grade_students(
                [student.uploads for student in batch]
            )
            for student, graded_submission in zip(batch, graded_submissions):
                write_csv([_format_row(student, graded_submission)])
                if writer:
                    text = reports.format_feedback(student.name, graded_submission)
                    for name in writer.write_feedback(student.name, text):
                        _print_message(f"Kept {name}, which was edited.")
                if _format_score(reports.list_results(graded_submission)) == "":
                    _print_message(f"Internal grader error for {student.name}.")
                    exit_code = INTERNAL_ERROR_EXIT_CODE
                advance()
    return exit_code


def _print_message(text: str) -> None:
    print(escape_text(text, 2000), file=sys.stderr)


def _select_patterns(arguments: Namespace) -> dict[str, str]:
    """Return the pattern of each platform that the options permit."""
    if arguments.student_pattern is None:
        return {k: v for k, v in PATTERNS.items() if arguments.platform in (None, k)}
    try:
        groups = re.compile(arguments.student_pattern).groupindex
    except re.PatternError as error:
        raise InputValueError(f"--student-pattern is invalid: {error}.") from error
    if "name" not in groups and "id" not in groups:
        raise InputValueError(
            "--student-pattern needs (?P<name>...) or (?P<id>...), "
            f"got {arguments.student_pattern!r}."
        )
    return {CUSTOM_PLATFORM: arguments.student_pattern}


def _read_students(arguments: Namespace, stack: ExitStack) -> list[Student]:
    """Return the students. Raise InputValueError if any work's owner is uncertain."""
    path, feedback = arguments.path, arguments.feedback
    if feedback and (feedback.is_file() or feedback.resolve() == path.resolve()):
        raise InputValueError(f"--feedback {feedback} is a file, or CLASS itself.")
    # An earlier run's feedback may be inside CLASS.
    is_feedback = feedback and all(file.suffix == ".txt" for file in feedback.glob("*"))
    excluded = feedback.resolve() if is_feedback else None
    patterns = _select_patterns(arguments)
    downloads = list(find_downloads(path, patterns, stack, excluded))
    if len(patterns) == 1 and all(
        download.platform == "none" for download in downloads
    ):
        raise InputValueError(f"No file name in {path} matches {min(patterns)}.")
    roster.reject_unassigned_work(downloads)
    if not (students := roster.list_students(downloads)):
        raise InputValueError(f"{path} holds no students. {roster.LAYOUT_HINT}")
    if not arguments.platform:
        loose_platform = CUSTOM_PLATFORM if arguments.student_pattern else "canvas"
        roster.reject_loose_match(downloads, loose_platform)
    if arguments.platform != "none":
        roster.reject_nested_students(students)
    for parsed_download in downloads:
        if count := len(roster.list_students([parsed_download])):
            _print_message(
                f"{parsed_download.name}: platform {parsed_download.platform}, students {count}"
            )
        if names := ", ".join(path.name for path in parsed_download.unmatched_paths):
            _print_message(f"Ignored, as they belong to no student: {names}")
    return students


def _format_row(student: Student, graded_submission: GradedSubmission) -> list[str]:
    scores = [
        _format_score(graded_submission.get_results(name))
        for name in graded_submission.selection
    ]
    results = reports.list_results(graded_submission)
    notes = escape_text("; ".join(reports.list_notes(graded_submission)), 5000)
    row = [_quote_numeric_name(student.name), *scores, _format_score(results), notes]
    return [*row, escape_text(student.id), student.late, str(len(results))]


def _format_score(results: list[TaskResult]) -> str:
    """Return the number of passed tasks, or "" if an internal error left it unknown."""
    has_error = any(result.state == "internal_error" for result in results)
    return "" if has_error else str(count_passed_tasks(results))


def _quote_numeric_name(name: str) -> str:
    """Keep a spreadsheet from reading 007 as 7, 1e3 as 1000, or 3-4 or Jan5 as a date."""
    is_numeric = re.fullmatch(r"[-+ ]*[\d.][\d.,:/ eE+%-]*", MONTH_NAME.sub("-", name))
    is_integer = re.fullmatch(r"[1-9]\d{0,10}", name)  # this is displayed unchanged
    return escape_text(f"'{name}" if is_numeric and not is_integer else name)
