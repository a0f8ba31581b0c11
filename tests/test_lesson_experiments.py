"""Perform each experiment that a file in tests/lessons/ describes, and check its outcome.

The edited files are run by pytest in a new course directory, as a student would run them.
"""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from knn_from_scratch.cli import main

LESSON_TESTS = Path(__file__).parent / "lessons"
RAISES_LINE = "with pytest.raises(AssertionError):"
ADD_COSINE = ("manhattan, chebyshev]", "manhattan, chebyshev, cosine_distance]")
ADD_OWN_DISTANCE = (
    "METRICS = [",
    "def signed_sum(a, b):\n    return sum(b) - sum(a)\n\nMETRICS = [signed_sum, ",
)
# For each experiment: the file, its (old, new) replacements, and a -k filter of tests.
EXPERIMENTS = {
    "add_cosine": ("test_3_metric_axioms", [ADD_COSINE], "cosine_distance"),
    "narrow_range": (
        "test_3_metric_axioms",
        [ADD_COSINE, ("st.integers(-3, 3)", "st.integers(-1, 1)")],
        "cosine_distance",
    ),
    "zero_tolerance": (
        "test_3_metric_axioms",
        [("TOLERANCE = 1e-9", "TOLERANCE = 0")],
        "triangle and euclidean",
    ),
    "own_distance": ("test_3_metric_axioms", [ADD_OWN_DISTANCE], "signed_sum"),
    "delete_raises": (
        "test_3_not_metrics",
        [(f"    {RAISES_LINE}\n", "")],
        "violates",
    ),
    "small_p": (
        "test_4_norms",
        [("st.floats(1, 10)", "st.just(0.5)")],
        "not (counterexample or difference)",
    ),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """For each experiment, a dict from test name to failure message, or to None."""
    course_directory = tmp_path_factory.mktemp("course")
    main(["init", str(course_directory)])
    paths, filters = [], []
    for name, (module, replacements, test_filter) in EXPERIMENTS.items():
        path = course_directory / "tests" / "lessons" / f"{module}.py"
        source = path.read_text("utf-8")
        for old, new in replacements:
            assert old in source
            source = source.replace(old, new)
        paths.append(path.with_stem(f"test_{name}"))
        paths[-1].write_text(source, "utf-8")
        filters.append(f"(test_{name}.py and ({test_filter}))")
    options = ["--tb=line", "--junitxml=report.xml", "-k", " or ".join(filters)]
    command = [sys.executable, "-m", "pytest", *options, *paths]
    subprocess.run(command, cwd=course_directory, capture_output=True)

    messages = {name: {} for name in EXPERIMENTS}
    for case in ElementTree.parse(course_directory / "report.xml").iter("testcase"):
        name = case.get("classname").rpartition(".test_")[2]
        test_name = case.get("name").partition("[")[0]
        messages[name][test_name] = case[0].get("message") if len(case) else None
    return messages


def list_failures(report):
    return [test_name for test_name, message in report.items() if message]


def assert_shows_shrunk_counterexample(message):
    assert message.startswith(("assert ", "AssertionError")), message
    arguments = message.split("Failing test case:")[1]
    coordinates = re.findall(r"=\[(-?\d+), (-?\d+)\]", arguments)
    assert len(coordinates) >= 1
    assert all(abs(int(value)) <= 2 for point in coordinates for value in point)


@pytest.mark.parametrize(
    "module, instruction",
    [
        ("test_3_metric_axioms", "Add `cosine_distance` to METRICS"),
        ("test_3_metric_axioms", "`st.integers(-3, 3)` with `st.integers(-1, 1)`"),
        ("test_3_metric_axioms", "set `TOLERANCE = 0`"),
        ("test_3_metric_axioms", "define it above METRICS, and add it to the list"),
        ("test_3_not_metrics", f"delete the line `{RAISES_LINE}`"),
        ("test_4_norms", "`st.floats(1, 10)` with `st.just(0.5)`"),
    ],
)
def test_instruction_matches_the_performed_experiment(module, instruction):
    assert instruction in (LESSON_TESTS / f"{module}.py").read_text("utf-8")


def test_cosine_distance_fails_exactly_identity_and_triangle_inequality(reports):
    report = reports["add_cosine"]
    assert len(report) == 4
    identity, triangle = "test_identity_of_indiscernibles", "test_triangle_inequality"
    assert list_failures(report) == [identity, triangle]
    assert_shows_shrunk_counterexample(report[identity])
    assert_shows_shrunk_counterexample(report[triangle])
    assert "x != y, but d(x, y) is 0" in report[identity]


def test_narrow_strategy_misses_the_identity_violation(reports):
    assert len(reports["narrow_range"]) == 4
    assert list_failures(reports["narrow_range"]) == ["test_triangle_inequality"]


def test_zero_tolerance_fails_on_rounding_error(reports):
    message = reports["zero_tolerance"]["test_triangle_inequality"]
    assert message.startswith("assert 5.656854249492381 <= ")


def test_own_distance_is_tested_against_each_axiom(reports):
    assert list_failures(reports["own_distance"]) == [
        "test_non_negativity",
        "test_identity_of_indiscernibles",
        "test_symmetry",
    ]


def test_deleting_pytest_raises_shows_the_counterexample(reports):
    source = (LESSON_TESTS / "test_3_not_metrics.py").read_text("utf-8")
    assert len(list_failures(reports["delete_raises"])) == source.count(
        f" {RAISES_LINE}"
    )
    for message in reports["delete_raises"].values():
        assert_shows_shrunk_counterexample(message)


def test_p_below_1_fails_only_the_triangle_inequality(reports):
    report = reports["small_p"]
    assert len(report) == 4
    assert list_failures(report) == ["test_triangle_inequality"]
    assert_shows_shrunk_counterexample(report["test_triangle_inequality"])
