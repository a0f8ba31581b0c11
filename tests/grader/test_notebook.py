"""`check` on a function or class from a cell: in this process, and in a real kernel."""

import doctest
import shutil
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from student_files import ALL_TASKS, flatten_message

from knn_from_scratch.grader import check, course
from knn_from_scratch.grader.notebook import checking
from knn_from_scratch.grader.notebook.checking import grade_implementation
from knn_from_scratch.grader.task import load_tasks


@pytest.fixture
def without_localization(monkeypatch):
    """Skip fault localization, which starts a process."""
    monkeypatch.setattr(checking, "localize_fault", lambda directory, result: result)


def patch_task(monkeypatch, name, **fields):
    tasks = load_tasks(course.get_exercise_by_task()[name])
    monkeypatch.setitem(tasks, name, replace(tasks[name], **fields))


def test_class_is_graded_and_its_methods_are_traced(without_localization):
    class MyDefault:
        def fit(self, X, y):
            self.label = [y[0]]
            return self

        def predict(self, queries):
            return [self.label for _ in queries]

    result = grade_implementation(MyDefault)
    assert result.state == "failed" and repr(result) == result.format_message()
    assert "MyDefault().fit(" in result.call
    assert "self.label = [y[0]] [" in flatten_message(result)


def test_sleep_and_endless_loop_are_interrupted(monkeypatch, without_localization):
    def manhattan(a, b):
        with suppress(BaseException):  # like a bare `except:`
            time.sleep(999)
        while True:
            pass

    patch_task(monkeypatch, "manhattan", timeout_seconds=0.1)
    assert grade_implementation(manhattan).failure_type == "timeout"


# A Timeout inside a garbage-collection callback is ignored, and the next poll raises again.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_excessive_filtering_gets_feedback(monkeypatch):
    def check_identity(distance):
        @given(st.integers(), st.integers())
        def test(x, y):
            assume(x == y + 12345)

        test()

    patch_task(monkeypatch, "check_identity", timeout_seconds=0.1)
    assert "assume or filter" in grade_implementation(check_identity).feedback


def test_each_result_is_printed_once(capsys):
    def chebyshev(a, b):
        return max(abs(x - y) for x, y in zip(a, b))

    check(chebyshev)
    print(check(chebyshev))
    assert capsys.readouterr().out.count("chebyshev  passed\n") == 2


def test_trace_option_prints_the_trace_of_a_known_bug(capsys):
    def manhattan(a, b):
        return sum(x - y for x, y in zip(a, b))

    check(manhattan, trace=True)
    assert "return sum(x - y for x, y in zip(a, b))  -1" in capsys.readouterr().out


def test_crash_of_a_check_is_printed_as_an_internal_error(monkeypatch, capsys):
    def manhattan(a, b):
        return 0

    patch_task(monkeypatch, "manhattan", check=lambda *case: 1 / 0)
    check(manhattan)
    output = capsys.readouterr().out
    assert "manhattan  internal error" in output and "ZeroDivisionError" in output


def test_localization_covers_a_helper_and_does_not_mutate_the_notebook():
    calls = []

    def subtract(x, y):
        return abs(x - y + 1)

    def manhattan(a, b):
        calls.append(a)
        return sum(subtract(x, y) for x, y in zip(a, b))

    [location] = grade_implementation(manhattan).locations
    assert location[:2] == (subtract.__code__.co_firstlineno + 1, "x - y + 1")
    assert len(calls) < 2 * len(ALL_TASKS["manhattan"].cases)


@pytest.mark.parametrize("value", [len, 3, "manhattan", lambda a, b: 0])
def test_value_that_is_not_a_task_raises(value):
    with pytest.raises(ValueError, match="named after a task"):
        check(value)


def join_outputs(outputs):
    """Return the text that a cell printed. A displayed value raises KeyError."""
    return "".join(output["text"] for output in outputs)


def test_documented_example_runs_in_a_real_kernel(tmp_path):
    nbclient = pytest.importorskip("nbclient", reason="needs the dev extra")
    from nbformat.v4 import new_code_cell, new_notebook

    page = (course.COURSE_ROOT / "docs/course.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_examples(page)
    extra_cells = [
        "def square(x):\n    return x * x + 1",
        "def euclidean(a, b): return sum(square(x - y) for x, y in zip(a, b)) ** 0.5\n"
        "check(euclidean)",
        "def euclidean(a, b): return input()\ndef chebyshev(a, b): exit()\n"
        "check(euclidean)\ncheck(chebyshev)",
        "from ex08_knn import majority_vote\nmajority_vote('abb')",
        "from knn_from_scratch import plots\nplots.plot_unit_balls(ax=plots.panels(1)[0]);",
    ]
    cells = [new_code_cell(code) for code in [e.source for e in examples] + extra_cells]
    shutil.copy(course.SOLUTIONS_DIRECTORY / "ex08_knn.py", tmp_path)
    resources = {"metadata": {"path": str(tmp_path)}}
    nbclient.NotebookClient(new_notebook(cells=cells), resources=resources).execute()
    *_, message, trace, errors, vote, figure = (
        cell.outputs for cell in cells if cell.outputs
    )
    assert join_outputs(message) == examples[-1].want
    assert "2 return x * x + 1 1" in " ".join(join_outputs(trace).split())
    assert join_outputs(errors).count("called input()") == 1
    assert join_outputs(errors).count("called exit()") == 1
    vote, figure = vote[-1]["data"], figure[-1]["data"]
    assert vote["text/plain"] == "'b'" and "image/png" in figure
