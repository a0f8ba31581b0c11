"""Match an implementation's behavior on a task's cases with that of a known bug."""

import math
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from ..case_run import CaseRun
from ..task import Case, Function, Task, are_close

MAX_FREQUENCY_DISTANCE = 2  # standard deviations


class BugMatch(NamedTuple):
    feedback: str
    bug: Function
    failure: CaseRun  # a run of the student's implementation that shows the bug


def run_case(task: Task, implementation: Function, case: Case) -> CaseRun:
    return CaseRun(task, implementation, case).run()


def match_known_bug(
    runs: list[CaseRun], run_bug: Callable[[Task, Function, Case], CaseRun] = run_case
) -> BugMatch | None:
    """Return the known bug that behaves as the implementation did in `runs`, if any."""
    task = runs[0].task
    # Ambiguous cases are ignored, unless only they fail.
    unambiguous_runs = [run for run in runs if not task.is_ambiguous(*run.case)]
    if any(run.failed for run in unambiguous_runs):
        runs = unambiguous_runs
    counts = _count_failures(runs)
    if not counts:
        return None
    # Show the most frequent category of failure. A rarer one may have another cause.
    [(category, _)] = counts.most_common(1)
    failure = next(run for run in runs if run.failure_category == category)
    is_random = any(isinstance(argument, Random) for argument in failure.case)
    matches = []
    for feedback, bug in task.list_known_bugs():
        bug_runs = (run_bug(task, bug, run.case) for run in runs)
        if all(map(have_same_outcome, runs, bug_runs)):
            return BugMatch(feedback, bug, failure)
        matches.append(BugMatch(feedback, bug, failure))
    if not (is_random and failure.rule):
        return None
    # Two implementations with one bug may use the generator differently, and so fail on
    # different cases. Compare how often each violates each rule.
    distances = [
        _compare_frequencies(
            counts,
            _count_failures([run_bug(task, match.bug, run.case) for run in runs]),
        )
        for match in matches
    ]
    if not distances or min(distances) > MAX_FREQUENCY_DISTANCE:
        return None
    return matches[distances.index(min(distances))]


def have_same_outcome(first: CaseRun, second: CaseRun) -> bool:
    """Return whether two runs on one case both pass, or fail with the same symptom."""
    same_category = first.failure_category == second.failure_category
    return same_category and are_close(
        _get_failure_signature(first), _get_failure_signature(second)
    )


def _get_failure_signature(run: CaseRun) -> Any:
    """Return a value that is equal for runs with the same failure category and bug."""
    if isinstance(run.error, ArithmeticError | LookupError | ValueError):
        return None
    if run.error is not None:
        return repr(run.error)  # the other types have too many causes
    return run.result if run.failed and not run.rule else None


def _count_failures(runs: list[CaseRun]) -> Counter[str]:
    return Counter(run.failure_category for run in runs if run.failed)


def _compare_frequencies(first: Counter[str], second: Counter[str]) -> float:
    """Return the difference between two sets of counts, in standard deviations."""
    if not second or first.most_common(1)[0][0] != second.most_common(1)[0][0]:
        return math.inf
    difference = (first - second) + (second - first)
    return difference.total() / math.sqrt(first.total() + second.total())
