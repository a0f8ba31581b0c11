"""The CSV notes and the feedback text for a graded submission."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...library.messages import escape_text
from ..course import format_ranges, get_exercise_by_task
from ..feedback.scoreboard import count_passed_tasks
from ..feedback.task_result import State, TaskResult
from .distributed import find_copy_origin
from .grading import GradedSubmission

# File types that may hold answers, if they could not be read.
SUBMISSION_SUFFIX = re.compile(r"(?i)\.(py|ipynb|zip|rar|7z|tar|t?gz|pdf|docx?|odt)")
MAX_IGNORED_NOTES = 5
MISSING_TASK_FEEDBACK = "If you wrote it, check its name, and that it was submitted."
# The forms in which the grader's messages refer to the student's code.
FILE_AND_LINE = re.compile(r"(?:exercises/)?(ex\d\d_\w+)\.py:(\d+)")
LINE_REFERENCE = re.compile(r"(?<= on )line (\d+)")


def list_notes(graded_submission: GradedSubmission) -> list[str]:
    """Return notes on the anomalies in `graded_submission`, in order of priority."""
    if error := graded_submission.internal_error:
        return [f"no marks: internal grader error: {escape_text(error)}"]
    exercises_by_note = defaultdict(list)
    for describe in (_describe_file, _describe_failures):
        for exercise in graded_submission.selection:
            for note in describe(graded_submission, exercise):
                exercises_by_note[note].append(exercise)
    notes = [
        note.replace("{}", format_ranges(exercises), 1)
        for note, exercises in exercises_by_note.items()
    ]
    notes += _list_ignored_files(graded_submission)
    notes += _list_skipped_code(graded_submission)
    return [escape_text(note, 300) for note in notes]


def _describe_file(graded_submission: GradedSubmission, exercise: str) -> Iterator[str]:
    """Yield notes on the file for `exercise`, with {} in place of its number."""
    attempts = graded_submission.attempts[exercise]
    if exercise not in graded_submission.graded:
        tasks = set(graded_submission.selection[exercise])
        sources = graded_submission.submission.sources
        if all(tasks.isdisjoint(s.definitions) for s in sources):  # not even a stub
            yield "no file for exercise {}"
        return
    source = graded_submission.graded[exercise][0].source
    file_count = len({attempt.location for attempt in attempts})
    if file_count > 1:
        yield f"exercise {{}} from {source.path}, the best of {file_count} files"
    elif exercise not in source.path.name:
        yield f"exercise {{}} from {source.path}"
    if origin := find_copy_origin(source, exercise):
        yield f"exercise {{}} is a verbatim copy of the {origin}"


def _describe_failures(
    graded_submission: GradedSubmission, exercise: str
) -> Iterator[str]:
    """Yield the cause of a zero score, and of each failure other than a wrong answer."""
    results, causes = graded_submission.get_results(exercise), []
    for result in (result for result in results if result.state != "passed"):
        prefix = f"exercise {{}}, {result.task}:"
        if result.state == "internal_error":
            yield f"{prefix} no mark, because of an internal grader error"
        elif result.state == "not_started" or result.failure_type == "missing":
            for source in graded_submission.submission.sources:
                if cause := source.hidden_definition_causes.get(result.task):
                    yield f"{prefix} in {source.path}, {cause}"
        elif result.failure_type != "wrong" or not count_passed_tasks(results):
            details = " ".join(result.details).removesuffix(".")
            causes.append(f"{prefix} {result.failure_type} ({details})")
        for _, source, other_results in graded_submission.graded.get(exercise, []):
            if result.task in _list_tasks(other_results, "passed"):
                yield f"{prefix} not counted, but correct in {source.path}"
    yield from causes[:1]


def _list_tasks(results: list[TaskResult], state: State) -> list[str]:
    return [result.task for result in results if result.state == state]


def _list_ignored_files(graded_submission: GradedSubmission) -> list[str]:
    """Return a note on each file that may hold work on an exercise without an attempt."""
    tasks = graded_submission.ungraded_tasks
    ungraded_exercises = {get_exercise_by_task()[task] for task in tasks}
    sources = graded_submission.submission.sources
    has_no_tasks = not (graded_submission.graded or any(s.definitions for s in sources))
    reasons = {}
    for path, reason, defined in graded_submission.submission.ignored_files:
        is_unknown = tasks and not defined and SUBMISSION_SUFFIX.fullmatch(path.suffix)
        if has_no_tasks or is_unknown or defined & tasks:
            reasons[path] = reason
    for source in sources:
        if has_no_tasks:
            reasons[source.path] = "it defines no task"
        elif others := list(source.started_exercises & ungraded_exercises):
            reasons[source.path] = f"as an answer to exercise {format_ranges(others)}"
    notes = [f"ignored {path} ({reason})" for path, reason in reasons.items()]
    if len(notes) > MAX_IGNORED_NOTES:
        notes[MAX_IGNORED_NOTES:] = [f"ignored {len(notes) - MAX_IGNORED_NOTES} more"]
    return notes


def _list_skipped_code(graded_submission: GradedSubmission) -> list[str]:
    """Return a note on each top-level statement, magic and cell that was not run."""
    notes = []
    for result in list_results(graded_submission):
        for module, line_number, reason in result.skipped_statements:
            location = _format_location(graded_submission, module, line_number)
            notes.append(f"{location} was skipped: it {reason.removesuffix('.')}")
    for source in graded_submission.submission.sources:
        # A skipped cell may hold an ungraded task.
        if source.started_exercises or graded_submission.ungraded_tasks:
            notes += [f"{source.path}, {note}" for note in source.skip_notes]
    return list(dict.fromkeys(notes))


def _format_location(
    graded_submission: GradedSubmission, module: str, line_number: int
) -> str:
    if source := graded_submission.get_best_sources().get(module):
        return f"{escape_text(source.path)}, {source.format_line(line_number)}"
    return f"{module}.py, line {line_number}"


def translate_locations(text: str, graded_submission: GradedSubmission) -> str:
    """Return the grader's `text` on one task, with the student's file names and cells."""
    sources = graded_submission.get_best_sources()

    def translate_match(match: re.Match[str]) -> str:
        exercise = match[1]
        if exercise not in sources or sources[exercise].path.name == f"{exercise}.py":
            return match[0]
        # With "./" first, a student's file name never starts a line.
        return f"./{_format_location(graded_submission, exercise, int(match[2]))}"

    heading = FILE_AND_LINE.search(text)
    if heading and (source := sources.get(heading[1])):
        text = LINE_REFERENCE.sub(lambda match: source.format_line(int(match[1])), text)
    return FILE_AND_LINE.sub(translate_match, text)


def list_results(graded_submission: GradedSubmission) -> list[TaskResult]:
    """Return each selected task's result, without feedback meant for a course directory."""
    results = []
    for exercise in graded_submission.selection:
        for result in graded_submission.get_results(exercise):
            if result.skipped_statements:  # `list_notes` reports each of them once
                result = replace(result, note="")
            if "knn reset" in result.feedback:
                result = replace(result, feedback=MISSING_TASK_FEEDBACK)
            trace = []
            for row in result.trace:  # a notebook numbers the lines of each cell from 1
                label = _format_location(graded_submission, exercise, row.line)
                trace.append(row._replace(line=int(label.split()[-1])))
            results.append(replace(result, trace=trace))
    return results


def format_feedback(student_name: str, graded_submission: GradedSubmission) -> str:
    """Return the text of a student's feedback file."""
    all_results = list_results(graded_submission)
    total = f"{count_passed_tasks(all_results)} of {len(all_results)} tasks passed"
    sections = [f"{escape_text(student_name)}: {total}"]
    for exercise in graded_submission.selection:
        results = [result for result in all_results if result.exercise == exercise]
        heading = f"== {exercise}: {count_passed_tasks(results)} of {len(results)}"
        if exercise in graded_submission.graded:
            best_source = graded_submission.graded[exercise][0].source
            heading += f", from {escape_text(best_source.path)}"
        if tasks := _list_tasks(results, "not_started"):
            heading += f"\nNot started: {', '.join(tasks)}"
        sections.append(heading)
        for result in results:
            if result.state in ("failed", "internal_error"):
                sections.append(
                    translate_locations(result.format_message(), graded_submission)
                )
                if result.failure_type == "load error":  # the same for every task
                    break
    if notes := list_notes(graded_submission):
        sections.append("\n".join(["== Notes", *(f"- {note}" for note in notes)]))
    return "\n\n".join(sections) + "\n"
