"""The property-test tasks fail each weak test with true feedback, and pass correct ones.

Most tests here draw their inputs with `random`, which is many times faster than Hypothesis.
"""

import math
import random
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.task import load_tasks

TASKS = load_tasks("ex04_properties") | load_tasks("ex17_hunting")
TOLERANCE = 1e-9
SKIPPED_INPUT_PHRASE = "never generates such an input, or skips it"
FIXED_POINT_PHRASE = "Do not fix any point"
TOLERANCE_PHRASE = "tolerance of at most ALLOWANCE"

scalars = st.integers(-5, 5)
points = st.lists(scalars, min_size=2, max_size=2)


def grade_test(task_name, test):
    """Return the message and the feedback of the first failure of `test`, or ""."""
    task = TASKS[task_name]
    for case in task.cases + task.large_cases:
        run = CaseRun(task, test, case).run()
        if run.failed:
            assert run.error is None
            assert "For example, ." not in str(run.check_failure)
            return f"{run.check_failure} {run.check_failure.feedback}"
    return ""


def make_random_test(satisfies_properties, generate_input):
    """Return a test that asserts `satisfies_properties` on 40 generated inputs."""

    def run_examples(function):
        for _ in range(40):
            assert satisfies_properties(function, *generate_input())

    return run_examples


def make_hypothesis_test(satisfies_properties, *strategies, **options):
    """Return a test that asserts `satisfies_properties` on values of `strategies`."""

    def run_examples(function):
        @settings(**options)
        @given(st.tuples(*strategies))
        def assert_property(values):
            assert satisfies_properties(function, *values)

        assert_property()

    return run_examples


def generate_points():
    """Return three points, of which the first two are sometimes equal."""
    x, y, z = [[random.randint(-5, 5), random.randint(-5, 5)] for _ in range(3)]
    return x, x if random.random() < 0.1 else y, z


def find_midpoint(x, z):
    return [(x[0] + z[0]) / 2, (x[1] + z[1]) / 2]


def satisfies_triangle(d, x, y, z, tolerance=TOLERANCE):
    return d(x, z) <= d(x, y) + d(y, z) + tolerance


def compute_homogeneity_error(norm, alpha, v):
    return norm([alpha * x for x in v]) - abs(alpha) * norm(v)


def satisfies_homogeneity(norm, alpha, v, tolerance=TOLERANCE):
    return abs(compute_homogeneity_error(norm, alpha, v)) <= tolerance


# For each task: what the message must say, and the property that a weak test asserts.
WEAK_AXIOM_TESTS = {
    "check_non_negativity": [
        ("allows 0", lambda d, x, y, z: d(x, y) > 0),
        ("is negative. For example", lambda d, x, y, z: abs(d(x, y)) >= 0),
        (TOLERANCE_PHRASE, lambda d, x, y, z: d(x, y) >= -0.001),
        (FIXED_POINT_PHRASE, lambda d, x, y, z: d(x, [3, -2]) >= 0),
        ("points are equal", lambda d, x, y, z: x == y or d(x, y) >= 0),
        ("x > y", lambda d, x, y, z: d(*sorted([x, y])) >= 0),
        (SKIPPED_INPUT_PHRASE, lambda d, x, y, z: d(x, [abs(y[0]), abs(y[1])]) >= 0),
    ],
    "check_identity": [
        ("both equal and different", lambda d, x, y, z: d(x, y) != 0),
        ("Also assert that d(x, y)", lambda d, x, y, z: d(x, x) == 0),
        ("Also assert that d(x, x)", lambda d, x, y, z: x == y or d(x, y) > 0),
        ("very close", lambda d, x, y, z: (d(x, y) < 0.5) == (x == y)),
        ("not a negative one", lambda d, x, y, z: (d(x, y) <= 0) == (x == y)),
        (TOLERANCE_PHRASE, lambda d, x, y, z: (abs(d(x, y)) < 0.0005) == (x == y)),
        (
            FIXED_POINT_PHRASE,
            lambda d, x, y, z: d([1, 2], [1, 2]) == 0 and (x == y or d(x, y)),
        ),
        (
            SKIPPED_INPUT_PHRASE,
            lambda d, x, y, z: d(x, x) == 0 and (x[0] == y[0] or d(x, y)),
        ),
    ],
    "check_symmetry": [
        ("rejects warped", lambda d, x, y, z: d(x, y) == d(x[::-1], y[::-1])),
        ("is asymmetric. For example", lambda d, x, y, z: d(x, y) == d(x, y)),
        (TOLERANCE_PHRASE, lambda d, x, y, z: abs(d(x, y) - d(y, x)) <= 0.0001),
        (
            TOLERANCE_PHRASE,
            lambda d, x, y, z: math.isclose(d(x, y), d(y, x), rel_tol=0.001),
        ),
        (FIXED_POINT_PHRASE, lambda d, x, y, z: d(x, [1, 2]) == d([1, 2], x)),
    ],
    "check_triangle_inequality": [
        ("rounding error", lambda d, x, y, z: satisfies_triangle(d, x, y, z, 0)),
        (TOLERANCE_PHRASE, lambda d, x, y, z: satisfies_triangle(d, x, y, z, 0.0001)),
        (
            "rejects asymmetric",
            lambda d, x, y, z: d(x, z) <= d(x, y) + d(z, y) + TOLERANCE,
        ),
        (FIXED_POINT_PHRASE, lambda d, x, y, z: satisfies_triangle(d, x, [1, 0], z)),
        (FIXED_POINT_PHRASE, lambda d, x, y, z: satisfies_triangle(d, [-2, 3], y, z)),
        (
            FIXED_POINT_PHRASE,
            lambda d, x, y, z: satisfies_triangle(d, x, y, [0.5, 0.5]),
        ),
        (
            "one line",
            lambda d, x, y, z: satisfies_triangle(d, x, find_midpoint(x, z), z),
        ),
        ("x > y > z", lambda d, x, y, z: satisfies_triangle(d, *sorted([x, y, z]))),
        (
            "two points are equal",
            lambda d, x, y, z: y in (x, z) or satisfies_triangle(d, x, y, z),
        ),
    ],
    "check_scalability": [
        ("rounding error", lambda n, x, y, z: satisfies_homogeneity(n, y[0], x, 0)),
        (
            TOLERANCE_PHRASE,
            lambda n, x, y, z: satisfies_homogeneity(n, y[0], x, 0.0001),
        ),
        ("one sign", lambda n, x, y, z: compute_homogeneity_error(n, y[0], x) < 1e-9),
        ("negative alpha", lambda n, x, y, z: satisfies_homogeneity(n, abs(y[0]), x)),
        (SKIPPED_INPUT_PHRASE, lambda n, x, y, z: satisfies_homogeneity(n, -2, x)),
        (
            FIXED_POINT_PHRASE,
            lambda n, x, y, z: satisfies_homogeneity(n, y[0] + 11 * z[0], [1, 2]),
        ),
    ],
}


@pytest.mark.parametrize(
    "task_name, expected_text, satisfies_properties",
    [(name, *row) for name, rows in WEAK_AXIOM_TESTS.items() for row in rows],
)
def test_weak_axiom_test_fails(task_name, expected_text, satisfies_properties):
    test = make_random_test(satisfies_properties, generate_points)
    assert expected_text in grade_test(task_name, test)


@pytest.mark.parametrize(
    "task_name, satisfies_properties",
    [
        ("check_non_negativity", lambda d, x, y: d(x, [y[0], 1]) >= 0),
        ("check_symmetry", lambda d, x, y: d(x, x[::-1]) == d(x[::-1], x)),
        (
            "check_triangle_inequality",
            lambda d, x, y: satisfies_triangle(d, x, y, [x[0] - y[0], x[1] - y[1]]),
        ),
    ],
)
def test_dependent_inputs_fail(task_name, satisfies_properties):
    test = make_hypothesis_test(satisfies_properties, points, points)
    assert "does not vary its inputs independently" in grade_test(task_name, test)


def is_symmetric(d, x, y, z=None):
    return d(x, y) == d(y, x)


def catch_assertion_error(d, x, y, z):
    with suppress(AssertionError):
        assert is_symmetric(d, x, y)
    return True


@pytest.mark.parametrize(
    "expected_text, test",
    [
        ("never calls", lambda d: None),
        (
            "catches the Assert",
            make_random_test(catch_assertion_error, generate_points),
        ),
        ("returns False", lambda d: is_symmetric(d, [0, 0], [0, 1])),
        ("only 2 distinct", make_random_test(is_symmetric, lambda: ([0, 0], [1, 2]))),
        (
            "only 5 distinct",
            make_hypothesis_test(is_symmetric, points, points, max_examples=5),
        ),
    ],
)
def test_faulty_test_structure_fails(expected_text, test):
    assert expected_text in grade_test("check_symmetry", test)


def test_correct_test_with_few_examples_passes():
    test = make_hypothesis_test(satisfies_triangle, *[points] * 3, max_examples=20)
    assert grade_test("check_triangle_inequality", test) == ""


def generate_labels_and_k():
    return random.choices("abc", k=random.randint(5, 20)), random.randint(2, 5)


def is_balanced(counts):
    return max(counts) - min(counts) <= 1


def make_splitter_property(
    select_pairs=list, select_classes=set, is_even=is_balanced, collect=sorted
):
    """Return check_splitter's property, which is complete with the default arguments."""

    def satisfies_properties(split, y, k):
        folds, rows = split(y, k=k), list(range(len(y)))
        test_sets = [test for _, test in folds]
        return (
            len(folds) == k
            and collect(sum(test_sets, [])) == collect(rows)
            and all(sorted(train + test) == rows for train, test in select_pairs(folds))
            and is_even([len(test) for test in test_sets])
            and all(
                is_even([[y[i] for i in test].count(label) for test in test_sets])
                for label in select_classes(y)
            )
        )

    return satisfies_properties


is_valid_split = make_splitter_property()


@pytest.mark.parametrize(
    "expected_text, satisfies_properties",
    [
        ("k = 2", lambda split, y, k: is_valid_split(split, y, 3)),
        ("at least 12", lambda split, y, k: is_valid_split(split, y[:8], k)),
        ("not grouped", lambda split, y, k: is_valid_split(split, sorted(y), k)),
        ("last training", make_splitter_property(select_pairs=lambda f: f[:1])),
        ("tests a row twice", make_splitter_property(collect=set)),
        ("for every class", make_splitter_property(select_classes=lambda y: y[:1])),
        (
            "not adjacent",
            make_splitter_property(
                is_even=lambda counts: all(map(is_balanced, pairwise(counts)))
            ),
        ),
    ],
)
def test_weak_splitter_test_fails(expected_text, satisfies_properties):
    test = make_random_test(satisfies_properties, generate_labels_and_k)
    assert expected_text in grade_test("check_splitter", test)


def generate_training_set_and_k():
    grid = [[a, b] for a in range(5) for b in range(5)]
    X = random.sample(grid, random.randint(3, 8))
    return X, random.choices("abc", k=len(X)), random.randint(1, len(X))


def make_classifier_property(
    training_slice=slice(None),
    majority=slice(None),
    batch=slice(None),
    skips_ties=False,
):
    """Return check_classifier's property, for the queries that each slice selects."""

    def satisfies_properties(predict, X, y, k):
        modes = {label for label in y if y.count(label) == max(map(y.count, y))}
        single_predictions = [predict(X, y, [query], k)[0] for query in X[batch]]
        return (
            predict(X, y, X, k=1)[training_slice] == y[training_slice]
            and predict(X, y, X, k)[batch] == single_predictions
            and (
                (skips_ties and len(modes) > 1)
                or set(predict(X, y, X, len(X))[majority]) <= modes
            )
        )

    return satisfies_properties


is_valid_classifier = make_classifier_property()


@pytest.mark.parametrize(
    "expected_text, satisfies_properties",
    [
        ("its own label", make_classifier_property(training_slice=slice(1))),
        ("unless the query is X[0]", make_classifier_property(majority=slice(1))),
        ("last query only", make_classifier_property(batch=slice(1))),
        ("first query only", make_classifier_property(batch=slice(1, None))),
        ("vote is tied", make_classifier_property(skips_ties=True)),
        ("k is even", lambda f, X, y, k: is_valid_classifier(f, X, y, 3)),
        (
            "duplicate rows",
            lambda f, X, y, k: is_valid_classifier(f, [X[0]] * len(X), y, k),
        ),
    ],
)
def test_weak_classifier_test_fails(expected_text, satisfies_properties):
    test = make_random_test(satisfies_properties, generate_training_set_and_k)
    assert expected_text in grade_test("check_classifier", test)
