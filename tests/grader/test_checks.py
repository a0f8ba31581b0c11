"""The checks' preconditions, derivations, and feedback that is matched by a rule."""

import sys
from importlib import import_module
from random import Random

import pytest

from knn_from_scratch import euclidean
from knn_from_scratch.grader import course
from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.feedback.known_bugs import match_known_bug
from knn_from_scratch.grader.feedback.shrinking import list_edits
from knn_from_scratch.grader.task import format_value, load_tasks

TASKS = {
    name: task
    for exercise in course.get_tasks_by_exercise()
    for name, task in load_tasks(exercise).items()
}
SHRINKABLE_TASKS = [name for name, task in TASKS.items() if task.is_valid_case]
MAX_DERIVATION_LENGTH = 2 * 88  # two lines of a message


@pytest.fixture(scope="module")
def solutions():
    """Yield each task's solution, by the task's name."""
    tasks_by_exercise = course.get_tasks_by_exercise()
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(course.SOLUTIONS_DIRECTORY)
        yield {
            name: getattr(import_module(exercise), name)
            for exercise, names in tasks_by_exercise.items()
            for name in names
        }
    for exercise in tasks_by_exercise:
        del sys.modules[exercise]


def generate_shrunk_cases(task, case, rng, max_count):
    """Yield up to `max_count` valid cases, each a random edit of the one before."""
    for _ in range(max_count):
        edits = list_edits(case)
        rng.shuffle(edits)
        candidates = (edit(case) for edit in edits)
        case = next(
            (candidate for candidate in candidates if task.is_valid_case(*candidate)),
            None,
        )
        if case is None:
            return
        yield case


@pytest.mark.parametrize("name", SHRINKABLE_TASKS)
def test_solution_passes_valid_shrunk_cases(name, solutions):
    task, rng = TASKS[name], Random(0)
    assert task.is_valid_case(*task.examples[0])
    for original in task.cases[: len(task.cases) // 2 + 1 : len(task.cases) // 6 + 1]:
        for case in generate_shrunk_cases(task, original, rng, max_count=8):
            assert not CaseRun(task, solutions[name], case).run().failed, format_value(
                case
            )
            if task.derive:
                assert 0 < len(task.derive(*case)) <= MAX_DERIVATION_LENGTH


@pytest.mark.parametrize(
    "name, case",
    [
        ("euclidean", ([1, 2], [1])),
        ("cosine_distance", ([0, 0], [1, 2])),
        ("p_norm", ([3], 1000)),
        ("find_loner", ([[0], [1], [2]], ["a", "a", "b"])),
        ("knn_predict", ([[0]], ["a"], [[1]], 2, euclidean)),
        ("scale_train_test", ([[0, 1], [2, 3]], [[1]])),
        ("k_fold", (3, 4)),
        ("mean_and_std", ([1],)),
    ],
)
def test_case_that_violates_a_precondition_is_invalid(name, case):
    assert not TASKS[name].is_valid_case(*case)


@pytest.mark.parametrize(
    "name, case, expected",
    [
        (
            "cosine_distance",
            ([0, 3], [1, 3]),
            "a.b = 9, |a| = 3, |b| = 3.162, similarity 9 / (3 * 3.162) = 0.9487, "
            "distance 0.05132",
        ),
        (
            "edit_distance",
            ("ab", "b"),
            "'ab' -> 'b' takes 1 edit(s); the table's last row is [2, 1]",
        ),
        ("majority_vote", ([1, 2, 2, 1, 3],), "counts {1: 2, 2: 2, 3: 1}, so 1 or 2"),
        (
            "knn_predict",
            ([[0], [2]], ["a", "b"], [[1]], 1, euclidean),
            "query [1]: distances [1, 1], votes ['a'] (with a distance tie), so 'a' or 'b'",
        ),
        (
            "scale_train_test",
            ([[0, 7], [4, 7]], [[6, 1]]),
            "column 0: training min 0, max 4, so test [6] becomes [2]; "
            "column 1 is constant in training, so all its training rows get one value",
        ),
    ],
)
def test_derivation_shows_intermediate_values(name, case, expected):
    assert TASKS[name].derive(*case) == expected


def make_bernoulli_holdout(is_test_row):
    """Return a holdout split that calls is_test_row(rng, rows left, test rows needed)."""

    def split_rows(X, y, n_test, rng):
        train, test = [], []
        for i in range(len(X)):
            is_selected = is_test_row(rng, len(X) - i, n_test - len(test))
            (test if is_selected else train).append(i)
        return [[items[i] for i in part] for items in (X, y) for part in (train, test)]

    return split_rows


def run_holdout_cases(is_test_row):
    task, implementation = TASKS["holdout_split"], make_bernoulli_holdout(is_test_row)
    return [CaseRun(task, implementation, case).run() for case in task.cases]


@pytest.mark.parametrize(
    "is_test_row",
    [
        lambda rng, left, needed: rng.random() < 0.5,
        lambda rng, left, needed: rng.random() < 0.3,
        lambda rng, left, needed: needed > 0 and rng.random() < 0.5,
    ],
)
def test_bernoulli_holdout_gets_feedback_on_the_test_size_or_none(is_test_row):
    runs = run_holdout_cases(is_test_row)
    assert any(run.failed for run in runs)
    match = match_known_bug(runs)
    assert match is None or "must have exactly n_test rows" in match.feedback


def test_sequential_holdout_passes_only_if_it_is_uniform():
    uniform = run_holdout_cases(lambda rng, left, needed: rng.random() < needed / left)
    biased = run_holdout_cases(
        lambda rng, left, needed: needed == left or (needed > 0 and rng.random() < 0.5)
    )
    assert not any(run.failed for run in uniform)
    assert {run.rule for run in biased if run.failed} == {"biased"}
