"""Grade each of a student's attempts at an exercise, and select the best."""

import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..course import get_tasks_by_exercise, make_stub, parse_definitions
from ..feedback.scoreboard import count_passed_tasks
from ..feedback.task_result import State, TaskResult
from ..runner.grading import grade_files, localize_fault, resolve_dependencies
from .archives import is_container
from .attempts import list_attempts
from .distributed import find_copy_origin
from .sandbox import write_sandbox
from .sources import Source
from .submission import Submission, Upload, read_submission

type Selection = dict[str, list[str]]  # the tasks to grade, by exercise


class GradedAttempt(NamedTuple):
    exercise: str
    source: Source
    results: list[TaskResult]


class GradedSubmission:
    """One student's attempts, and the results of those that have been graded."""

    def __init__(self, submission: Submission, selection: Selection) -> None:
        self.submission, self.selection = submission, selection
        self.attempts = {
            exercise: list_attempts(submission.sources, exercise)
            for exercise in get_tasks_by_exercise()
        }
        self.graded: dict[str, list[GradedAttempt]] = {}  # the best first
        self.internal_error = ""  # an exception that prevented all grading

    @property
    def ungraded_tasks(self) -> set[str]:
        """The selected tasks whose exercise has no graded attempt."""
        names = self.selection.keys() - self.graded.keys()
        return {task for name in names for task in self.selection[name]}

    def add_attempt(self, attempt: GradedAttempt) -> None:
        graded = self.graded.setdefault(attempt.exercise, [])
        graded.append(attempt)
        graded.sort(key=_rank_attempt, reverse=True)

    def get_best_sources(self) -> dict[str, Source]:
        """Return each exercise's best graded attempt, or else its first attempt."""
        sources = {name: files[0] for name, files in self.attempts.items() if files}
        return sources | {
            name: ranked[0].source for name, ranked in self.graded.items()
        }

    def get_results(self, exercise: str) -> list[TaskResult]:
        """Return the results of the best attempt at a selected `exercise`."""
        if exercise in self.graded:
            return self.graded[exercise][0].results
        stubs = parse_definitions(make_stub(exercise))
        state: State = "internal_error" if self.internal_error else "not_started"
        tasks = self.selection[exercise]
        return [TaskResult(exercise, task, state, stubs[task].lineno) for task in tasks]

    def needs_ranking(self, exercise: str) -> bool:
        """Return whether `exercise` has several attempts, and is selected or imported."""
        is_needed = exercise in self.submission.imported_names | set(self.selection)
        return is_needed and len(self.attempts[exercise]) > 1


def _rank_attempt(attempt: GradedAttempt) -> tuple[int, int, bool, bool]:
    """Rank by the highest possible score, then prefer own work, then code that compiles."""
    score = count_passed_tasks(attempt.results)
    error_count = sum(result.state == "internal_error" for result in attempt.results)
    is_copy = bool(find_copy_origin(attempt.source, attempt.exercise))
    return score + error_count, score, not is_copy, bool(attempt.source.tree.body)


class SubmissionGrader:
    """Grades submissions. With `localize`, it also runs fault localization."""

    def __init__(self, selection: Selection, *, localize: bool) -> None:
        self.selection, self.localize = selection, localize
        self._cache: dict[Path, list[TaskResult]] = {}  # by sandbox digest and path

    def grade_students(self, uploads: list[list[Upload]]) -> list[GradedSubmission]:
        """Grade each student's `uploads`. An exception affects only its own student."""
        try:
            return self.grade_submissions(list(map(read_submission, uploads)))
        except Exception as error:
            if len(uploads) > 1:
                return [
                    self.grade_students([student_uploads])[0]
                    for student_uploads in uploads
                ]
            graded_submission = GradedSubmission(Submission(), self.selection)
            graded_submission.internal_error = repr(error)
            return [graded_submission]

    def grade_submissions(
        self, submissions: list[Submission]
    ) -> list[GradedSubmission]:
        """Grade `submissions` in parallel."""
        students = [
            GradedSubmission(submission, self.selection) for submission in submissions
        ]
        # A project imports the best attempts at earlier exercises, so find those first.
        for name in get_tasks_by_exercise():
            if requests := [(m, name) for m in students if m.needs_ranking(name)]:
                self._grade_attempts(requests)
        pairs = product(students, self.selection)
        self._grade_attempts([(m, name) for m, name in pairs if name not in m.graded])
        return students

    def _grade_attempts(self, requests: list[tuple[GradedSubmission, str]]) -> None:
        """Grade every attempt of each (student, exercise) in `requests`."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
            root = Path(directory).resolve()
            pending = []
            for graded_submission, exercise in requests:
                for source in graded_submission.attempts[exercise]:
                    sources = graded_submission.get_best_sources() | {exercise: source}
                    path = write_sandbox(
                        root, graded_submission.submission, sources, exercise
                    )
                    pending.append((graded_submission, source, path.relative_to(root)))
            self._fill_cache(root, [path for _, _, path in pending])
        for graded_submission, source, path in pending:
            graded_submission.add_attempt(
                GradedAttempt(path.stem, source, self._cache[path])
            )

    def _fill_cache(self, root: Path, paths: list[Path]) -> None:
        """Grade those of `paths`, which are relative to `root`, that are not cached."""
        tasks = get_tasks_by_exercise() | self.selection
        paths = [path for path in dict.fromkeys(paths) if path not in self._cache]
        all_results = list(grade_files((root / p, tasks[p.stem]) for p in paths))
        # By directory, then by task.
        known_results: dict[Path, dict[str, TaskResult]] = {}
        for path, results in zip(paths, all_results):
            directory = root / path.parent
            by_task = known_results.setdefault(directory, {})
            by_task |= {result.task: result for result in results}
            results = [resolve_dependencies(r, directory, by_task) for r in results]
            if self.localize:
                results = [localize_fault(directory, result) for result in results]
            self._cache[path] = results


def grade_submission(path: Path, selection: Selection) -> GradedSubmission:
    """Grade one student's directory, zip file or file on the tasks in `selection`."""
    # `path` may itself be a distributed directory, such as tests/answers/plain.
    directory = path.resolve() if is_container(path) else path.resolve().parent
    submission = read_submission([Upload(path)], parents=directory.parts[1:][-3:])
    return SubmissionGrader(selection, localize=True).grade_submissions([submission])[0]
