"""Grade your exercises, and explain the first wrong answer."""

import json
import time
import traceback
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from ..grader.course import (
    get_tasks_by_exercise,
    is_stub,
    list_exercises,
    select_all_tasks,
    set_in,
)
from ..grader.feedback import scoreboard
from ..grader.feedback.task_result import TaskResult
from ..grader.runner.grading import debug_call, grade_exercises, localize_fault
from ..library.errors import InputError, InputValueError
from .console import GREEN, RED, colorize, make_progress_callback, show_status
from .exercise_arguments import NAME_HELP, resolve_exercises_directory
lazy from ..grader.submissions import reports
lazy from ..grader.submissions.grading import grade_submission

WATCH_POLL_SECONDS = 0.25


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", metavar="EXERCISE", nargs="*", help=NAME_HELP)
    parser.add_argument(
        "--from",
        dest="submission",
        type=Path,
        metavar="PATH",
        help="grade one student's submission: a directory, a zip file or a file",
    )
    parser.add_argument(
        "--trace", action="store_true", help="print the whole trace of the failing call"
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--watch", action="store_true", help="grade again on every save")
    mode.add_argument(
        "--debug", action="store_true", help="run the failing call in pdb"
    )
    mode.add_argument(
        "--json", action="store_true", help="print Gradescope's results.json"
    )


def run(arguments: Namespace) -> int:
    try:
        return _run_grading(arguments)
    except InputError, OSError:
        raise
    except Exception:  # for example, a check file that cannot be imported
        traceback.print_exc()  # Python's own exit code, 1, would mean a wrong answer
        return scoreboard.INTERNAL_ERROR_EXIT_CODE


def _run_grading(arguments: Namespace) -> int:
    if arguments.trace and arguments.json:
        raise InputValueError("--trace cannot be combined with --json.")
    if arguments.submission:
        return _grade_submission(arguments)
    directory = _find_common_directory(arguments.names)
    selection = select_all_tasks(arguments.names) or set_in(directory)
    if not selection:
        raise InputValueError(
            f"{directory} has no exercise files. To add them: knn init"
        )
    if arguments.watch:
        with suppress(KeyboardInterrupt):
            _watch_files(directory, selection, arguments.trace)
        return 0
    results = _grade_selection(directory, selection, localize_all=arguments.json)
    if arguments.json:
        if not arguments.names:  # a missing file counts only if it was named
            results = [result for result in results if result.state != "missing_file"]
        print(json.dumps(scoreboard.make_gradescope_results(results), indent=2))
    elif arguments.debug:
        _debug_first_failure(directory, results, arguments.trace)
    else:
        print(_format_report(results, directory, arguments.trace))
    return scoreboard.get_exit_code(results)


def _find_common_directory(names: list[str]) -> Path:
    """Return the one directory that contains the exercises in `names`."""
    directories = {resolve_exercises_directory(name) for name in names or [""]}
    if len(directories) > 1:
        raise InputValueError(
            f"The exercises {', '.join(names)} are in different directories. "
            "Grade one at a time."
        )
    return directories.pop()


def _grade_submission(arguments: Namespace) -> int:
    if arguments.watch or arguments.debug:
        raise InputValueError("--from cannot be combined with --watch or --debug.")
    if not arguments.submission.exists():
        raise InputValueError(f"There is no directory or file {arguments.submission}.")
    selection = select_all_tasks(arguments.names) or get_tasks_by_exercise()
    graded_submission = grade_submission(arguments.submission, selection)
    results = reports.list_results(graded_submission)
    notes = [f"Note: {note}." for note in reports.list_notes(graded_submission)]
    if arguments.json:
        document = scoreboard.make_gradescope_results(results)
        for test in document["tests"]:
            test["output"] = reports.translate_locations(
                test["output"], graded_submission
            )
        document |= {"output": "\n".join(notes), "output_format": "text"}
        print(json.dumps(document, indent=2))
    else:
        report = _format_report(results, arguments.submission, arguments.trace)
        print(
            "\n".join([reports.translate_locations(report, graded_submission), *notes])
        )
    return scoreboard.get_exit_code(results)


def _debug_first_failure(
    directory: Path, results: list[TaskResult], full_trace: bool
) -> None:
    """Debug the first failed task's failing call, or else a passed task's first call."""
    failed = [
        result for result in results if result.state in ("failed", "internal_error")
    ]
    passed = [result for result in results if result.state == "passed"]
    result = (failed or passed or results)[0]
    result = result.failed_dependency or result
    print(result.format_message(full_trace=full_trace), end="\n\n", flush=True)
    if result.call_id or result.state == "passed":
        debug_call(directory, result)
    else:
        print("There is no call to step through yet.")


def _grade_selection(
    directory: Path, selection: dict[str, list[str]], localize_all: bool = False
) -> list[TaskResult]:
    """Return the results. Unless `localize_all`, localize only the fault that is shown."""
    advance = make_progress_callback("Grading", sum(map(len, selection.values())))
    show_status("Grading...")
    results = []
    for result in grade_exercises(directory, selection, localize=localize_all):
        results.append(result)
        advance()
    if not localize_all and (shown := scoreboard.find_next_task(results)):
        results[results.index(shown)] = localize_fault(directory, shown)
    show_status()
    return results


def _format_report(results: list[TaskResult], directory: Path, full_trace: bool) -> str:
    """Return the scoreboard, any internal errors, the first failure and the next step."""
    parts = [scoreboard.format_progress(results)]
    next_task = scoreboard.find_next_task(results)
    shown = [result for result in results if result.state == "internal_error"]
    if next_task and next_task.state == "failed":
        shown.append(next_task)
    for result in shown:
        message = result.format_message(full_trace=full_trace)
        heading, _, details = message.partition("\n")
        parts.append(f"{colorize(heading, RED)}\n{details}")
    next_step = scoreboard.format_next_step(results, directory)
    parts.append(next_step if next_task or shown else colorize(next_step, GREEN))
    return "\n\n".join(parts)


def _watch_files(
    directory: Path, selection: dict[str, list[str]], full_trace: bool
) -> None:
    """Regrade each file whose content changes. Its modification time may not change."""
    shown: dict[str, bytes | None] = {}  # each exercise's content when last reported
    while True:
        contents = {name: _read_with_imports(directory, name) for name in selection}
        changed = {
            exercise: tasks
            for exercise, tasks in selection.items()
            if exercise not in shown or shown[exercise] != contents[exercise]
        }
        if changed:
            results = _grade_selection(directory, changed)
            if any(_read_with_imports(directory, n) != contents[n] for n in changed):
                shown = {name: shown[name] for name in shown if name not in changed}
                continue  # a file was saved during grading, so grade it again
            print(f"\n--- {time.strftime('%H:%M:%S')}  watching; Ctrl-C stops ---")
            print(_format_report(results, directory, full_trace), flush=True)
        shown = contents
        time.sleep(WATCH_POLL_SECONDS)


def _read_with_imports(directory: Path, exercise: str) -> bytes | None:
    """Return the source of `exercise` and, once started, of earlier ones that it names."""
    try:
        source = (directory / f"{exercise}.py").read_bytes()
    except OSError:  # an editor may remove the file briefly as it saves
        return None
    content = source
    if not is_stub(source, exercise):
        for earlier_exercise in list_exercises():
            if earlier_exercise < exercise and earlier_exercise.encode() in source:
                content += _read_with_imports(directory, earlier_exercise) or b""
    return content
