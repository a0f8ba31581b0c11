"""The counterexample search finds real violations, and no false positive from rounding."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import knn_from_scratch as knn
from knn_from_scratch.library.distances.violations import AxiomChecker

TOTALITY = "a value for every pair"


def find_counterexamples(distance, tries=150, **options):
    results = knn.hunt_axioms(distance, tries=tries, **options)
    return {result.axiom: result.points for result in results if result.points}


def describe_violations(distance, x=0, y=1, z=2):
    violations = AxiomChecker(distance).list_violations(x, y, z)
    return [violation.arithmetic for violation in violations]


def compute_dot(a, b):
    return sum(x * y for x, y in zip(a, b))


@pytest.mark.parametrize(
    "metric",
    [
        lambda a, b: math.sqrt(sum((x - y) ** 2 for x, y in zip(a, b))),
        lambda a, b: math.sqrt(
            abs(compute_dot(a, a) - 2 * compute_dot(a, b) + compute_dot(b, b))
        ),
        lambda a, b: sum(0.1 * abs(x - y) ** 3 for x, y in zip(a, b)) ** (1 / 3),
    ],
)
def test_rounding_error_is_not_a_violation(metric):
    assert find_counterexamples(metric) == {}


def test_textbook_cosine_gets_only_its_real_violations():
    def compute_cosine_distance(a, b):
        return 1 - compute_dot(a, b) / (math.hypot(*a) * math.hypot(*b))

    counterexamples = find_counterexamples(compute_cosine_distance)
    assert list(counterexamples) == ["identity", "triangle inequality", TOTALITY]
    assert counterexamples["identity"] == ([1], [2])
    assert counterexamples[TOTALITY] == ([0], [0])


def test_strings_option_generates_strings():
    counterexamples = find_counterexamples(
        lambda a, b: abs(len(a) - len(b)), tries=50, strings=True
    )
    assert counterexamples == {"identity": ("a", "b")}


def test_nondeterministic_distance_gets_a_result():
    counter = itertools.count()

    def compute_distance(a, b):
        return 0 if a == b else 1 + next(counter) % 7 / 7

    assert list(find_counterexamples(compute_distance, tries=20)) == ["symmetry"]


@pytest.mark.parametrize(
    "scale", [10**5000, Fraction(1, 10**400), Decimal("0.1"), True], ids=type
)
def test_metric_may_return_any_real_type(scale):
    assert describe_violations(lambda a, b: scale * abs(a - b)) == []


def test_metric_may_return_a_numpy_scalar():
    np = pytest.importorskip("numpy", exc_type=ImportError)
    assert describe_violations(np.not_equal) == []


def test_violation_beyond_the_float_range_is_described():
    assert describe_violations(lambda a, b: 10**5000 * (a - b) ** 2) == [
        "d(0, 2) = 4e+5000, but\nd(0, 1) + d(1, 2) = 1e+5000 + 1e+5000 = 2e+5000"
    ]


def test_unequal_distances_are_printed_with_different_digits():
    assert describe_violations(lambda a, b: 0 if a == b else 10**8 + (a < b)) == [
        "d(0, 1) = 100000001, but d(1, 0) = 100000000"
    ]


@pytest.mark.parametrize("value", [math.nan, math.inf, Decimal("NaN"), 1j, "1", [1]])
def test_value_that_is_not_a_real_number_is_reported(value):
    assert describe_violations(lambda a, b: value) == [
        f"d(0, 1) returned {value!r}, which is not a real number"
    ]


def test_identity_predicate_accepts_scalar_points():
    assert knn.obeys_identity(lambda a, b: abs(a - b), 1, 2)
    assert knn.obeys_identity(lambda a, b: abs(a - b), 1, 1)
    assert not knn.obeys_identity(lambda a, b: 0, 1, 2)


@pytest.mark.parametrize(
    "body, expected_exit_code, expected_text",
    [
        ("print(a); return max(abs(x - y) for x, y in zip(a, b))", 0, "not a proof"),
        ("return 10**400 * (a != b)", 0, "not a proof"),
        ("return sum(a) - sum(b)", 1, "d([0], [1]) = -1, which is below 0"),
        ("return a[9]", 1, "d([0], [0]) raised IndexError"),
        ("raise KeyError(10**5000)", 1, "d([0], [0]) raised KeyError"),
        ("pass", 1, "not tested"),
        ("return (", 2, "SyntaxError"),
    ],
)
def test_command_loads_a_function_from_a_file(
    knn_command, body, expected_exit_code, expected_text
):
    Path("my.py").write_text(f"def distance(a, b):\n    {body}\n")
    exit_code, output = knn_command("axioms", "my.py:distance", "--tries", "20")
    assert exit_code == expected_exit_code and expected_text in output
    assert len(output.splitlines()) < 15


def test_command_reports_an_exception_first_and_no_passed_axiom(knn_command):
    Path("my.py").write_text("def f(a, b): return sum(x - y for x, y in zip(a, b))")
    output = knn_command("axioms", "my.py:f", "--strings", "--tries", "20")[1]
    assert output.startswith(TOTALITY) and "no counterexample" not in output


def test_command_reports_the_three_violations_of_cosine(knn_command):
    exit_code, output = knn_command("axioms", "cosine", "--tries", "150")
    assert exit_code == 1
    assert [line for line in output.splitlines() if line.endswith("BROKEN")] == [
        "identity: BROKEN",
        "triangle inequality: BROKEN",
        f"{TOTALITY}: BROKEN",
    ]
    assert "d([1], [2]) = 0, though the points differ" in output


@pytest.mark.parametrize("name", ["hamming", "edit_distance", "minkowski"])
def test_command_generates_the_point_type_of_a_built_in_metric(knn_command, name):
    exit_code, output = knn_command("axioms", name, "--tries", "20")
    assert exit_code == 0 and output.count("no counterexample in") == 4


@pytest.mark.parametrize(
    "command_line, expected_text",
    [
        ("euclidean --length 9000", "length must be at most 500, got 9000"),
        ("edit --length 9000", "length must be at most 500, got 9000"),
        ("euclidean --tries 0", "--tries: must be an integer of at least 1"),
        ("minkowski --p nan", "p must be"),
        ("absent.py:distance", "Cannot load absent.py"),
    ],
)
def test_command_rejects_bad_input(knn_command, command_line, expected_text):
    exit_code, output = knn_command("axioms", *command_line.split())
    assert exit_code == 2 and expected_text in output
