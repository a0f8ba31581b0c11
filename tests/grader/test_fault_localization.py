"""The search for one edit that makes a failing implementation pass."""

import shutil
from pathlib import Path

import pytest

from knn_from_scratch.grader import course
from knn_from_scratch.grader.fault_localization import search
from knn_from_scratch.grader.feedback.task_result import TaskResult
from knn_from_scratch.grader.runner import launcher
from knn_from_scratch.grader.runner.grading import grade_exercises, localize_fault
from knn_from_scratch.grader.runner.loading import ExerciseLoader

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")  # from mutants
PLAIN_ANSWERS = Path(__file__).parents[1] / "answers" / "plain"


def localize_bug(directory, task, correct_code, buggy_code):
    """Replace `correct_code` with `buggy_code` in a stored answer, and run the search."""
    [exercise] = course.select_tasks(task)
    shutil.copytree(PLAIN_ANSWERS, directory, dirs_exist_ok=True)
    file = directory / f"{exercise}.py"
    source = file.read_text()
    # Use the first match from the task on, or else one in a helper above it.
    start = source.find(correct_code, source.index(f" {task}"))
    start = source.index(correct_code) if start < 0 else start
    file.write_text(source[:start] + buggy_code + source[start + len(correct_code) :])
    with ExerciseLoader(directory) as loader:
        module, source = loader.load(exercise), loader.read_source(exercise)
        return search.find_locations(module, source, task)


# The task, the correct code, the wrong code, and the expected quote.
BUGS = {
    "a bound": ("lookup", "len(X)", "len(X)-1", "len(X)-1"),
    "an index": ("lookup", "y[i]", "y[i - 1]", "i - 1"),
    "a variable": ("nearest_neighbor", "y[best]", "y[i]", "y[i]"),
    "an initial value": ("accuracy", "right = 0", "right = 1", "right = 1"),
    "a comparison": ("recall", "label and", "label or", "y_true[i] == label or"),
    "a parenthesis": ("euclidean", "(a[i] - b[i])", "a[i] - b[i]", "a[i] - b[i] ** 2"),
    "an indent": ("accuracy", "return right", "    return right", "return right"),
    "no return": (
        "manhattan",
        "    return total\n\n\ndef cheb",
        "def cheb",
        "def manhattan",
    ),
    "no update": (
        "nearest_neighbor",
        "best_distance = d\n",
        "\n",
        "if d < best_distance",
    ),
    "a helper": ("scale_train_test", "- lows[j]) /", "- lows[0]) /", "lows[0]"),
    "a method": ("MyKNN", "self.k, self", "k, self", "knn_predict(self.rows"),
    "another task": ("minkowski", "size**p", "size*p", "size*p"),
    "an endless loop": (
        "hamming",
        "for i in range(len(a)):\n        if",
        "i = 0\n    while i < len(a):\n        if",
        "while i < len(a):",
    ),
}


@pytest.mark.parametrize("name", BUGS)
def test_bug_is_located_and_quoted_verbatim(tmp_path, name):
    task, correct_code, buggy_code, quote = BUGS[name]
    [location] = localize_bug(tmp_path, task, correct_code, buggy_code)
    [exercise] = course.select_tasks(task)
    lines = (tmp_path / f"{exercise}.py").read_text().splitlines()
    assert quote in location.quote and location.quote in lines[location.line - 1]


def test_missing_statement_is_described_as_an_insertion(tmp_path):
    [location] = localize_bug(tmp_path, *BUGS["no return"][:3])
    assert location.describe().startswith(
        f"one more statement at the end of the block on line {location.line} (`def manhattan("
    )


def test_repeated_bug_is_located_on_both_lines(tmp_path):
    correct_code = "a[i] * a[i]\n        bb += b[i] * b[i]"
    buggy_code = "a[i] * 2\n        bb += b[i] * 2"
    [location] = localize_bug(tmp_path, "cosine_distance", correct_code, buggy_code)
    assert location.other_lines == [location.line + 1]


@pytest.mark.parametrize(
    "task, correct_code, buggy_code",
    [
        ("accuracy", "right / len(y_true)", "(right - 7) * 5"),
        ("cosine_breaks_identity", "[3, 6]", "[3, 5]"),
        ("accuracy", "right / len(y_true)", "right / len(y_true) + 1\naccuracy = min"),
    ],
    ids=["two bugs", "task without arguments", "rebound name"],
)
def test_no_location_is_reported(tmp_path, task, correct_code, buggy_code):
    assert localize_bug(tmp_path, task, correct_code, buggy_code) == []


@pytest.mark.parametrize("limit", ["STEP_BUDGET", "MAX_STEPS"])
def test_search_stops_at_its_step_limit(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(search, limit, 0)
    assert localize_bug(tmp_path, *BUGS["a bound"][:3]) == []


# Mutants of this loop forever, recurse, exhaust memory or write to a file.
UNSAFE_SOURCE = """
CALLS = []
def accuracy(y_true, y_pred, depth=0):
    CALLS.append(depth)
    print(y_true)
    big, rows, count = 99999999999, [0], 2
    while count > 0:
        try:
            rows = rows + rows * (count ** count)
            count -= 1
        except:
            pass
    if depth > 0:
        open(__file__, "w")
        return accuracy(y_true, y_pred, depth)
    return sum(a == b for a, b in zip(y_true, y_pred)) / len(y_true[1:])
"""


def test_search_survives_unsafe_mutants_and_does_not_claim_the_cause(tmp_path):
    path = tmp_path / "ex09_accuracy.py"
    path.write_text(UNSAFE_SOURCE)
    [result] = grade_exercises(tmp_path, {"ex09_accuracy": ["accuracy"]})
    assert (
        "It passes with one edit on line 16 (`y_true[1:]`). That may fix the bug, or only "
        "compensate for it."
    ) in " ".join(result.format_message().split())
    assert result.state == "failed" and path.read_text() == UNSAFE_SOURCE


def test_task_that_uses_hypothesis_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.delattr(launcher.Launcher, "run")
    result = TaskResult("ex04_properties", "check_symmetry", "failed")
    assert localize_fault(tmp_path, result) is result
