"""Exercises 4 and 17: property-based tests.

A test that passes the grader can still fail on a rounding error here. So a violation is
reported only once the library's AxiomChecker has confirmed it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

lazy from hypothesis import HealthCheck, Phase, settings

import knn_from_scratch as knn
from knn_from_scratch import distances
from knn_from_scratch.distances import Distance
from knn_from_scratch.hunter.sealed import SEALED
from knn_from_scratch.library.distances.violations import (
    ABSOLUTE_TOLERANCE,
    IDENTITY,
    NON_NEGATIVITY,
    SYMMETRY,
    TRIANGLE_INEQUALITY,
    AxiomChecker,
    AxiomResult,
)
from knn_from_scratch.neighbors import knn_predict

from .common import DemoOutput

type Arguments = tuple[Any, ...]

AXIOM_TEST_NAMES = {
    NON_NEGATIVITY: "check_non_negativity",
    IDENTITY: "check_identity",
    SYMMETRY: "check_symmetry",
    TRIANGLE_INEQUALITY: "check_triangle_inequality",
}
COSINE_VIOLATIONS = [IDENTITY, TRIANGLE_INEQUALITY]
# Example limits: for a test of a property that holds, for one of a property that is
# violated (it stops at the first failure), and for the search of the sealed distances.
MAX_EXAMPLES = 100
MAX_EXAMPLES_TO_FALSIFY = 2000
MAX_SEARCH_EXAMPLES = 300
# A failing test's points are in its last calls: up to one for each ordered pair of three.
CALLS_PER_EXAMPLE = 9
# Every violation by a sealed distance occurs among these.
SEALED_TEST_POINTS = [[0, 0], [0.25, 0], [1, 0], [0, 1], [1, 1]]
UNCONFIRMED_NOTE = (
    f"Those points satisfy the axiom within a tolerance of {ABSOLUTE_TOLERANCE:g}, so a "
    "rounding error is the likely cause. Compare floats with a tolerance."
)


def show_axiom_tests(exercise_module: Any) -> DemoOutput:
    """Run the test of each metric axiom on Manhattan distance and on cosine distance."""
    for name, distance, violated_axioms in [
        ("manhattan", knn.manhattan, []),
        ("cosine", _compute_total_cosine_distance, COSINE_VIOLATIONS),
    ]:
        for axiom, test_name in AXIOM_TEST_NAMES.items():
            max_examples = (
                MAX_EXAMPLES_TO_FALSIFY if axiom in violated_axioms else MAX_EXAMPLES
            )
            test = getattr(exercise_module, test_name)
            calls = _record_failing_calls(test, distance, max_examples)
            points = [
                point for call in reversed(calls[-CALLS_PER_EXAMPLE:]) for point in call
            ]
            if violation := _find_violations(distance, points).get(axiom):
                yield f"{name}, {axiom}: BROKEN"
                yield from _format_arithmetic(violation)
                continue
            remark = " found, though one exists" if axiom in violated_axioms else ""
            yield f"{name}, {axiom}: no counterexample{remark}"
            if calls:
                a, b = calls[-1]
                yield f"  Your test failed, after measuring {a} to {b}. {UNCONFIRMED_NOTE}"
    yield "Notice: you wrote the properties. Hypothesis generated the points, and shrank them."


def _compute_total_cosine_distance(a: list[float], b: list[float]) -> float:
    """Return cosine distance, extended to the zero vector by values that violate no axiom."""
    if any(a) and any(b):
        return knn.cosine_distance(a, b)
    return 1 if any(a) or any(b) else 0


def show_counterexample_search(exercise_module: Any) -> DemoOutput:
    """Run the searches on cosine and the sealed distances, and the tests on the package."""
    with _seed_hypothesis(MAX_EXAMPLES_TO_FALSIFY):
        counterexamples = exercise_module.hunt_cosine(distances.cosine_distance)
    with _seed_hypothesis(MAX_SEARCH_EXAMPLES):
        reported_axioms = exercise_module.broken_axioms()
    for axiom, points in zip(COSINE_VIOLATIONS, counterexamples):
        if violation := _find_violations(knn.cosine_distance, points).get(axiom):
            yield f"cosine, {axiom}: BROKEN"
            yield from _format_arithmetic(violation)
        else:
            yield f"cosine, {axiom}: hunt_cosine returned {points}. {UNCONFIRMED_NOTE}"

    for name, distance in SEALED.items():
        violations = _find_violations(distance, SEALED_TEST_POINTS)
        # The exercise says "triangle" for the triangle inequality.
        expected = sorted(axiom.removesuffix(" inequality") for axiom in violations)
        yield f"Sealed distance {name} breaks: {', '.join(expected) or 'no axiom'}"
        if (reported := sorted(set(reported_axioms.get(name, [])))) != expected:
            yield f"  On this run, broken_axioms reported {reported} instead."

    check_classifier = exercise_module.check_classifier
    check_splitter = exercise_module.check_splitter
    cases: list[tuple[str, Any, Callable[..., Any]]] = [
        ("the lesson's k-NN, which is correct", check_classifier, _predict_knn),
        ("StratifiedKFold, which is correct", check_splitter, _split_stratified),
        ("KFold, which does not stratify", check_splitter, _split_unstratified),
    ]
    for description, test, function in cases:
        if calls := _record_failing_calls(test, function, MAX_EXAMPLES):
            yield f"Your test rejects {description}, on {calls[-1]}."
        else:
            yield f"Your test accepts {description}."
    yield "Notice: a test finds a bug only if its strategy generates a failing input."


def _predict_knn(X: Any, y: Any, queries: Any, k: int) -> list[Any]:
    return knn_predict(X, y, queries, k, distances.euclidean)


def _split_stratified(y: Any, k: int) -> list[Any]:
    return list(knn.StratifiedKFold(k).split(list(y), list(y)))


def _split_unstratified(y: Any, k: int) -> list[Any]:
    return list(knn.KFold(k).split(list(y)))


def _find_violations(
    distance: Distance, points: Iterable[Any]
) -> dict[str, AxiomResult]:
    """Return the first violation of each axiom among all the triples of `points`."""
    distinct_points = [list(point) for point in dict.fromkeys(map(tuple, points))]
    checker = AxiomChecker(distance)
    violations: dict[str, AxiomResult] = {}
    for triple in product(distinct_points, repeat=3):
        for violation in checker.list_violations(*triple):
            violations.setdefault(violation.axiom, violation)
    return violations


def _format_arithmetic(violation: AxiomResult) -> list[str]:
    return [f"  {line}" for line in violation.arithmetic.splitlines()]


def _record_failing_calls(
    test: Callable[[Any], None], function: Callable[..., Any], max_examples: int
) -> list[Arguments]:
    """Run `test` on `function`. Return the arguments of each call, or [] if the test passes.

    The last calls are those of the shrunk counterexample.
    """
    calls = []

    def record_call(*arguments: Any) -> Any:
        calls.append(arguments)
        return function(*arguments)

    try:
        with _seed_hypothesis(max_examples):
            test(record_call)
    except AssertionError:
        return calls
    return []


@contextmanager
def _seed_hypothesis(max_examples: int) -> Iterator[None]:
    """Make each test generate the same `max_examples` examples in every run."""
    previous_profile = settings.get_current_profile_name()
    settings.register_profile(
        "show",
        max_examples=max_examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        report_multiple_bugs=False,  # which would raise an ExceptionGroup
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("show")
    try:
        yield
    finally:
        settings.load_profile(previous_profile)
