"""Checks for exercise 17: counterexample search with Hypothesis."""

lazy from hypothesis.errors import NoSuchExample

import knn_from_scratch as knn
from knn_from_scratch.distances import cosine_distance
from knn_from_scratch.grader.task import (
    CheckFailure,
    ImplementationError,
    Task,
    abbreviate_value,
    is_number,
)

from .support.classifier_mutants import ClassifierCheck
from .support.properties import TIMEOUT_FEEDBACK, configure_hypothesis
from .support.results import expect_length, is_sequence
from .support.splitter_mutants import SplitterCheck

TOLERANCE = 1e-9
REFERENCE_FUNCTIONS = [
    knn.hunt_axioms,
    knn.obeys_identity,
    knn.obeys_triangle_inequality,
]
ZERO_VECTOR_FEEDBACK = (
    "Cosine distance divides by zero at [0, 0], which has no direction. Exclude that "
    "point from the search, for example with .filter."
)


def make_half_plane_cosine(name, is_inside):
    """Return cosine distance on one half-plane. Other unequal points have distance 2."""

    def measure_distance(a, b):
        # Computed first, so that [0, 0] raises ZeroDivisionError in either half.
        cosine = cosine_distance(a, b)
        if is_inside(a) and is_inside(b):
            return cosine
        return 0 if list(a) == list(b) else 2

    measure_distance.__name__ = name
    return measure_distance


def expect_points(result, count, name):
    """Return `result` as `count` nonzero points, or raise CheckFailure."""
    for point in expect_length(result, count, f"{count} points", f"but the {name}"):
        if not is_sequence(point, 2) or not all(map(is_number, point)):
            message = f"but {abbreviate_value(point)} is not a list of two numbers"
            raise CheckFailure(message, "point")
        if not any(point):
            message = f"but the {name} holds [0, 0]"
            raise CheckFailure(message, "zero", feedback=ZERO_VECTOR_FEEDBACK)
    return [list(point) for point in result]


def expect_identity_violation(d, x, y):
    """Raise CheckFailure unless x != y and d(x, y) is 0."""
    if x == y:
        raise CheckFailure(
            f"but both points of the pair are {x}",
            "equal",
            feedback="Equal points should have distance 0. A counterexample also needs x != y.",
        )
    if abs(d(x, y)) > TOLERANCE:
        raise CheckFailure(
            f"but d({x}, {y}) is {d(x, y):.4g}, not 0",
            "nonzero",
            feedback="The pair must satisfy distance(x, y) == 0. find returns "
            "a value for which its condition is true, so the condition must describe "
            "the counterexample.",
        )


def expect_triangle_violation(d, x, y, z):
    """Raise CheckFailure unless d(x, z) exceeds d(x, y) + d(y, z) by more than rounding."""
    excess = d(x, z) - (d(x, y) + d(y, z))
    if excess > TOLERANCE / 1000:
        return
    if excess > 0:
        raise CheckFailure(
            f"but d(x, z) exceeds d(x, y) + d(y, z) by only {excess:.1g}",
            "rounding",
            feedback="That is rounding error. The excess must be more than ALLOWANCE.",
        )
    raise CheckFailure(
        f"but d(x, z) = {d(x, z):.4g} is not greater than "
        f"d(x, y) + d(y, z) = {d(x, y):.4g} + {d(y, z):.4g}",
        "satisfied",
        feedback="The triple [x, y, z], in that order, must have d(x, z) > d(x, y) + "
        "d(y, z) + ALLOWANCE, where d is the `distance` argument.",
    )


def check_counterexamples(implementation, d):
    try:
        with configure_hypothesis(2000):
            result = implementation(d)
    except ImplementationError as raised:
        if isinstance(raised.error, NoSuchExample):
            # The original message quotes the condition, so no known bug would match it.
            raised.error.args = ("find drew no value that satisfies the condition",)
        raise
    pair, triple = expect_length(result, 2, "a pair and a triple")
    if is_sequence(pair, 3) and is_sequence(triple, 2):
        raise CheckFailure(
            "which has the three points first",
            "swapped",
            feedback="Return the pair first, and then the triple.",
        )
    expect_identity_violation(d, *expect_points(pair, 2, "first counterexample"))
    expect_triangle_violation(d, *expect_points(triple, 3, "second counterexample"))


def raise_no_such_example(d):
    raise NoSuchExample("")


def search_first_quadrant(d):
    if d([1, 0], [2, 0]) > TOLERANCE:
        raise NoSuchExample("")
    return [[1, 0], [2, 0]], [[1, 0], [1, 1], [0, 1]]


hunt_cosine = Task(
    "hunt_cosine",
    check_counterexamples,
    examples=[
        (cosine_distance,),
        (make_half_plane_cosine("left_half_cosine", lambda point: point[0] <= 0),),
        (make_half_plane_cosine("right_half_cosine", lambda point: point[0] >= 0),),
    ],
    reference_functions=REFERENCE_FUNCTIONS,
    hints=[
        "Build the strategies in steps: one for a number, one for a point, and one for two "
        "or three points. st.tuples combines strategies, and .filter excludes values.",
        "Call find twice. Each condition takes one value, unpacks its points, and returns "
        "whether they violate the axiom by more than ALLOWANCE.",
    ],
    known_bugs={
        ZERO_VECTOR_FEEDBACK: lambda d: d([0, 0], [0, 0]),
        "This distance violates the axioms only where the first coordinate is at most 0. "
        "Draw every integer from -3 to 3.": search_first_quadrant,
        "Either a condition is never true, or its strategy never draws a value for which "
        "it is. Evaluate the condition by hand on your points from exercise 3.": (
            raise_no_such_example
        ),
    },
    uses_hypothesis=True,
    timeout_seconds=10,
    timeout_feedback=TIMEOUT_FEEDBACK,
)

AXIOMS = ["non-negativity", "identity", "symmetry", "triangle"]
VIOLATED_AXIOMS = {
    "A": ["triangle"],
    "B": [],
    "C": ["symmetry"],
    "D": ["identity"],
    "E": ["non-negativity", "identity", "symmetry"],
}
FALSE_POSITIVE_FEEDBACK = (
    "List an axiom only if you have a counterexample, and check it by hand. A difference "
    "of at most ALLOWANCE is rounding error, and points that close count as equal."
)
# Feedback that suggests which inputs to search, without naming the axiom.
SEARCH_FEEDBACK = {
    "A": "Test each axiom separately, on points that differ in both coordinates.",
    "C": "Test each axiom separately, on points that differ in both coordinates.",
    "D": "This violation needs two points that are close, and not both integers.",
    "E": "A distance can violate several axioms, and a test stops at its first failure. "
    "Test each separately, also on points such as [0, 1] and [1, 0].",
}


def check_violated_axioms(implementation):
    with configure_hypothesis(100):
        result = implementation()
    if not isinstance(result, dict) or set(result) != set(VIOLATED_AXIOMS):
        raise CheckFailure(
            'expected a dict with the keys "A" to "E"',
            "keys",
            feedback="Give every distance a list, which is [] if it violates no axiom.",
        )
    for name, axioms in result.items():
        is_collection = isinstance(axioms, list | tuple | set)
        if not is_collection or not all(axiom in AXIOMS for axiom in axioms):
            message = f"but the value for {name} is not a list of names from {AXIOMS}"
            raise CheckFailure(message, "shape")
    for name, violated in VIOLATED_AXIOMS.items():
        if satisfied := set(result[name]) - set(violated):
            message = f"but {name} satisfies {min(satisfied)!r}"
            raise CheckFailure(message, "satisfied", feedback=FALSE_POSITIVE_FEEDBACK)
    for name, violated in VIOLATED_AXIOMS.items():
        if set(violated) - set(result[name]):
            message = f"but {name} violates an axiom that is not in its list"
            raise CheckFailure(message, "unlisted", feedback=SEARCH_FEEDBACK[name])


broken_axioms = Task(
    "broken_axioms",
    check_violated_axioms,
    examples=[()],
    reference_functions=REFERENCE_FUNCTIONS,
    hints=[
        "Your tests from exercise 4 take any distance. Run them on each one, and catch the "
        "AssertionError. Then ask which points their strategy never draws.",
        "Coordinates need not be integers. Try two points that are close, such as 0.01 "
        "apart.",
    ],
    known_bugs={},
    uses_hypothesis=True,
    timeout_seconds=45,
    timeout_feedback="Search in a script of your own, and return only what you found.",
)

check_splitter = SplitterCheck().make_task(
    "check_splitter",
    hints=[
        "Use exercise 4's pattern, with strategies of your own. st.sampled_from draws "
        "from a list, and st.lists takes min_size and max_size.",
        "Write an assert for each property in the docstring. Compare sorted lists: the "
        "order of the indices is free, and a set would hide a duplicate.",
    ],
)

check_classifier = ClassifierCheck().make_task(
    "check_classifier",
    hints=[
        "X and y must have the same length, so draw a list of (row, label) pairs, and "
        "split it. The training rows can serve as the queries.",
        "st.lists takes unique_by, which prevents duplicate rows. For the second property, "
        "compare counts and not labels, since several labels may be most frequent.",
    ],
)

TASKS = [hunt_cosine, broken_axioms, check_splitter, check_classifier]
