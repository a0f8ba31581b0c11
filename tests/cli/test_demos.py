"""`knn lecture` and `knn show`: every demonstration runs on the module that it is given."""

import os
import shutil
from fractions import Fraction
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knn_from_scratch import plots
from knn_from_scratch.cli.demos import DEMOS, Demo
from knn_from_scratch.grader import course
from knn_from_scratch.grader.runner.loading import ExerciseLoader

ANSWERS_DIRECTORY = Path(__file__).parents[1] / "answers"
EXPECTED_PHRASES = [
    "nearest_neighbor predicts versicolor",
    "cosine_distance 0.0311360684 virginica",
    "cosine, identity: BROKEN",
    "cosine, triangle inequality: BROKEN",
    "nieghbor is nearest to neighbour",
    "k = 15: a flower at [4.9, 4.5] is versicolor",
    "the last third: test rows per class [0, 0, 50]",
    "and 0 when stratified by colour",
    "MyKNN(1) classifies 175 of 188",
    "training rows 1.000",
    "E breaks: identity, non-negativity, symmetry",
    "Your test rejects KFold",
    "default classifier: 0.33 +- 0.00 from 4 rows, 0.33 +- 0.00 from 122",
    "chooses k = 5: test",
    "the variance is lowest at k = 15, and the bias at k = 1",
]
# These appear only where the answers and the library disagree.
UNEXPECTED_PHRASES = [
    "though one exists",
    "rounding error",
    "On this run",
    "correct, on",
]
REDUCED_SETTINGS = {
    "common.GRID_STEPS": 4,
    "experiments.KS": [1, 5],
    "experiments.REPEAT_COUNT": 2,
    "experiments.SPLIT_COUNT": 100,
    "projects.KS": [1, 5],
    "projects.REPEAT_COUNT": 2,
    "properties.MAX_EXAMPLES": 15,
    "properties.MAX_SEARCH_EXAMPLES": 40,
    "variance.KS": [1, 15, 75],
    "variance.TRAINING_SET_COUNT": 5,
    "variance.OVERLAY_COUNT": 2,
}


@pytest.fixture(autouse=True)
def saved_figures(monkeypatch):
    """Reduce the demonstrations' sizes, and collect their figures by name, unrendered."""
    figures = {}
    monkeypatch.setattr(
        plots, "save", lambda ax, path: figures.update({path.name: ax.figure})
    )
    for name, value in REDUCED_SETTINGS.items():
        monkeypatch.setattr(f"knn_from_scratch.cli.demos.{name}", value)
    return figures


def draw_figures(number, **replacements):
    """Return a demonstration's axes by name, on the solution with `replacements` patched in."""
    [exercise] = course.select_tasks(str(number))
    with ExerciseLoader(course.SOLUTIONS_DIRECTORY) as loader:
        module = loader.load(exercise)
        vars(module).update(replacements)
        return dict(
            output
            for output in DEMOS[number].run(module)
            if not isinstance(output, str)
        )


def run_with_functions(number, **functions):
    """Return the text of a demonstration, on a module that holds only `functions`."""
    outputs = DEMOS[number].run(SimpleNamespace(**functions))
    return "\n".join(output for output in outputs if isinstance(output, str))


def accept_function(function):
    """Act as a property test that passes."""


def run_axiom_demo(**tests):
    names = ["non_negativity", "identity", "symmetry", "triangle_inequality"]
    passing_tests = {f"check_{name}": accept_function for name in names}
    return run_with_functions(4, **(passing_tests | tests))


def test_lecture_prints_every_result_and_draws_the_docs_figures(
    knn_command, saved_figures
):
    exit_code, output = knn_command("lecture")
    assert exit_code == 0 and output.count("Notice:") == len(DEMOS)
    text = " ".join(output.split())
    assert [phrase for phrase in EXPECTED_PHRASES if phrase not in text] == []
    assert [phrase for phrase in UNEXPECTED_PHRASES if phrase in text] == []
    docs_figures = {path.name for path in course.COURSE_ROOT.glob("docs/figures/*.png")}
    assert set(saved_figures) == docs_figures - {"explorer.png"}
    for figure in saved_figures.values():
        assert figure.axes[-1].get_xlabel() and figure.axes[0].get_ylabel()
        legends = figure.legends + [ax.get_legend() for ax in figure.axes]
        assert len([legend for legend in legends if legend]) == 1
    _, validation_line, chosen_k_line = saved_figures["accuracy-by-k.png"].axes[0].lines
    best_k, _ = max(validation_line.get_xydata(), key=lambda point: point[1])
    assert best_k == chosen_k_line.get_xdata()[0] == 5
    accuracy, recall = (
        ax.lines[0].get_ydata() for ax in saved_figures["hepatitis.png"].axes
    )
    assert max(accuracy) - min(accuracy) < 0.06 and recall[-1] - recall[0] > 0.12


def test_show_runs_the_students_code_only_after_it_passes(knn_command, saved_figures):
    knn_command("init", ".")
    exit_code, output = knn_command("show", "3")
    assert exit_code == 1 and "must pass first" in output and not saved_figures
    source = course.read_solution("ex03_counterexamples").replace(
        b"return [1, 1], [2, 2]", b"print('noise'); return [2, 5], [4, 10]"
    )
    Path("exercises/ex03_counterexamples.py").write_bytes(source)
    assert "knn show 3" in knn_command("grade")[1]
    exit_code, output = knn_command("show", "3")
    assert exit_code == 0 and "[2, 5] to [4, 10]" in output and "noise" not in output
    assert list(saved_figures) == ["my-cosine-triangle.png"]


def test_exception_in_student_code_is_reported_with_its_line(knn_command):
    knn_command("init", ".")
    shutil.copy(ANSWERS_DIRECTORY / "plain/ex09_accuracy.py", "exercises")
    with open("exercises/ex09_accuracy.py", "a") as file:
        file.write("error_rate = lambda a, b: [1 - accuracy(a, b)][len(a) // 100]\n")
    exit_code, output = knn_command("show", "9")
    assert exit_code == 2 and "ex09_accuracy.py:" in output and "IndexError" in output


def test_show_skips_the_top_level_statements_that_grading_skipped(
    knn_command, tmp_path
):
    knn_command("init", ".")
    shutil.copy(ANSWERS_DIRECTORY / "plain/ex09_accuracy.py", "exercises")
    log_path = tmp_path / "executions.log"
    # The grader skips this for its exception, as it skips an endless loop for its timeout.
    with open("exercises/ex09_accuracy.py", "a") as file:
        file.write(
            "import os\n"
            f"with open({str(log_path)!r}, 'a') as log:\n"
            "    print(os.getpid(), file=log)\n"
            "    raise RuntimeError\n"
        )
    exit_code, output = knn_command("show", "9")
    assert exit_code == 0 and "Notice:" in output
    process_ids = log_path.read_text().split()
    assert process_ids and str(os.getpid()) not in process_ids


def test_exception_in_a_demonstration_propagates(knn_command, monkeypatch):
    demo = Demo("A question?", lambda module: (max(empty) for empty in [[]]))
    monkeypatch.setitem(DEMOS, 9, demo)
    with pytest.raises(ValueError, match="^max"):
        knn_command("lecture", "9")


def test_exercise_without_a_demonstration_is_not_an_error(knn_command, monkeypatch):
    monkeypatch.delitem(DEMOS, 9)
    knn_command("init", ".")
    shutil.copy(ANSWERS_DIRECTORY / "plain/ex09_accuracy.py", "exercises")
    for command in ("show", "lecture"):
        assert knn_command(command, "9") == (
            0,
            "9. ex09_accuracy has no demonstration.\n",
        )


def test_figures_are_computed_by_the_students_functions():
    ax = draw_figures(2, euclidean=lambda a, b: 0)["boundaries-by-metric"]
    assert len(ax.figure.axes[0].patches) == 1  # the first row is always the nearest

    ax = draw_figures(5, edit_distance=lambda a, b: len(a) * len(b))["edit-table"]
    assert ax.get_title() == "Edit distance: 35"

    ax = draw_figures(6, p_norm=lambda v, p: 4)["unit-balls"]
    assert max(ax.lines[-1].get_xdata()) == 0.25

    ax = draw_figures(14, tune_and_test=lambda *arguments: (1, 0.125))["accuracy-by-k"]
    assert {*ax.lines[0].get_ydata(), *ax.lines[1].get_ydata()} == {0.125}


def test_fraction_results_are_formatted():
    names = ["accuracy", "error_rate", "default_accuracy"]
    functions = dict.fromkeys(names, lambda *arguments: Fraction(1, 3))
    assert run_with_functions(9, **functions).count("0.333") == 5


def test_narrow_counterexample_is_printed_with_unequal_numbers():
    text = run_with_functions(
        3,
        cosine_breaks_identity=lambda: ([1], [2]),
        cosine_breaks_triangle=lambda: ([1, 0, 0], [100_000, 1, 0], [0, 1, 0]),
        squared_euclidean_breaks_triangle=lambda: ([0], [1], [10_000]),
        manhattan_changes_under_rotation=lambda: ([0, 0], [1, 0], 0.01),
    )
    assert "is 1, but through [100000, 1, 0] only 0.99999." in text
    assert "is 1e+08, but through [1] only 9.998e+07." in text
    assert "is 1, but 1.0002 when rotated" in text


def test_exact_symmetry_test_reports_no_violation():
    def check_symmetry(distance):
        for x, y in product([[1, -3], [2, -5], [0, 0], [4, 3]], repeat=2):
            assert distance(x, y) == distance(y, x)

    text = run_axiom_demo(check_symmetry=check_symmetry)
    assert "cosine, symmetry: no counterexample" in text and "BROKEN" not in text


def test_failure_on_a_rounding_error_is_not_reported_as_a_violation():
    def check_triangle_inequality(distance):
        x, y, z = [0, 0], [0.2, 0], [0.9, 0]
        assert distance(x, z) <= distance(x, y) + distance(y, z)

    text = run_axiom_demo(check_triangle_inequality=check_triangle_inequality)
    assert (
        "manhattan, triangle inequality: no counterexample\n  Your test failed" in text
    )
    assert (
        "cosine, triangle inequality: no counterexample found, though one exists"
        in text
    )
    assert "BROKEN" not in text


def test_counterexample_is_shown_whatever_the_order_of_the_calls():
    def check_identity(distance):
        @given(st.sampled_from([[1, 1], [1, 0]]))
        def test(x):
            cross_distance, self_distance = distance(x, [3, 3]), distance(x, x)
            assert cross_distance != 0 and self_distance == 0

        test()

    text = run_axiom_demo(check_identity=check_identity)
    assert (
        "cosine, identity: BROKEN\n  d([1, 1], [3, 3]) = 0, though the points differ"
        in text
    )


def test_unconfirmed_search_results_are_not_reported_as_violations():
    def reject_function(function):
        function(list("aabb"), 2)
        raise AssertionError

    text = run_with_functions(
        17,
        hunt_cosine=lambda d: (([1, 0], [1, 1e-7]), ([1, 1], [1, 1], [2, 2])),
        broken_axioms=lambda: {"B": ["triangle"]},
        check_classifier=accept_function,
        check_splitter=reject_function,
    )
    assert "BROKEN" not in text and text.count("rounding error") == 2
    assert (
        "B breaks: no axiom\n  On this run, broken_axioms reported ['triangle']" in text
    )
    assert "Your test rejects StratifiedKFold, which is correct" in text
