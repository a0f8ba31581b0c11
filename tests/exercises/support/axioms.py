"""Points, regions and input checks, shared by the five tasks of exercise 4.

A region is a predicate on two points. A mutant that violates an axiom only in one region
survives a test that never generates those points, or that skips them.
"""

from collections import defaultdict
from fractions import Fraction

from knn_from_scratch.grader.task import CheckFailure, is_number

from .properties import (
    FEW_INPUTS_FEEDBACK,
    FunctionUnderTest,
    PropertyCheck,
    find_most_frequent,
    format_calls,
    list_calls,
    run_test,
)
from .results import flatten_lists, is_sequence

# Just below the docstrings' 0.0001, so that a tolerance of 0.0001 never detects it.
SMALL_ERROR = 0.99999e-4
MIN_POINT_COUNT = 16
FREQUENT_POINT_COUNT = 5
# An example with more points has a loop over points or scalars, in place of a strategy.
MAX_POINTS_PER_EXAMPLE = 8

TOLERANCE_FEEDBACK = (
    "The test detects a large violation, but not this small one. Compare the values "
    "as they are, with a tolerance of at most ALLOWANCE."
)
SKIPPED_INPUTS_FEEDBACK = (
    "The test never generates such an input, or skips it. Draw every argument with "
    "@given from the strategies at the top of the file, and do not filter the values."
)
FIXED_POINT_FEEDBACK = (
    "The test detects this violation only together with the few points that it uses "
    "most. Do not fix any point: draw each one from `points`."
)

REGIONS = {
    "both points have a negative coordinate": lambda a, b: min(a) < 0 and min(b) < 0,
    "both points have a positive coordinate": lambda a, b: max(a) > 0 and max(b) > 0,
}
EQUAL_POINTS = {"the points are equal": lambda a, b: a == b}
ORDERED_POINTS = {
    "x < y, compared as lists": lambda a, b: a < b,
    "x > y, compared as lists": lambda a, b: a > b,
}
SHARED_COORDINATE = {
    "only the second coordinates differ": lambda a, b: a[0] == b[0] and a != b,
    "only the first coordinates differ": lambda a, b: a[1] == b[1] and a != b,
}


def wrap_function(function, *details):
    """Return a FunctionUnderTest that validates its points, and passes them as tuples."""

    def call_with_points(*points):
        for point in points:
            if point == []:
                raise ValueError("got [] for a point: note that 0 * [1, 2] is []")
            if (
                not is_sequence(point)
                or len(point) < 2
                or not all(map(is_number, point))
            ):
                raise ValueError(f"a point is a list of two numbers, got {point!r}")
        return function(*map(tuple, points))

    return FunctionUnderTest(call_with_points, *details)


def generate_point(rng):
    """Return a random point, which often has small coordinates."""
    limit = rng.choice([1, 2, 5])
    return [rng.randint(-limit, limit), rng.randint(-limit, limit)]


def compute_affine_rank(vectors, max_rank):
    """Return the dimension of the affine span of `vectors`, but at most `max_rank`."""
    basis = []
    for vector in vectors[1:]:
        row = [Fraction(x) - Fraction(x0) for x, x0 in zip(vector, vectors[0])]
        for pivot, basis_row in basis:
            factor = row[pivot] / basis_row[pivot]
            row = [x - factor * b for x, b in zip(row, basis_row)]
        if any(row):
            basis.append((next(i for i, x in enumerate(row) if x), row))
        if len(basis) == max_rank:
            break
    return len(basis)


class AxiomCheck(PropertyCheck):
    """The check of a test of one axiom, which is a claim about `point_count` points."""

    point_count = 2
    # The mutants that run before and after those that depend on the test's own calls.
    assertion_mutants: list[FunctionUnderTest]
    region_mutants: list[FunctionUnderTest]

    def make_fixed_point_mutants(self, frequent_points):
        """Return mutants that satisfy the axiom on inputs with one of `frequent_points`."""
        raise NotImplementedError

    def generate_input(self, rng):
        points = [generate_point(rng) for _ in range(self.point_count)]
        if rng.random() < 0.1:
            points[1] = points[0]
        return points

    def check_mutant_detection(self, test, recorders):
        points = flatten_lists(list_calls(recorders))
        distinct_count = len(set(map(tuple, points)))
        if distinct_count < MIN_POINT_COUNT:
            message = f"tests only {distinct_count} distinct points."
            raise CheckFailure(message, "few inputs", feedback=FEW_INPUTS_FEEDBACK)
        self.expect_detected(test, *self.assertion_mutants)
        frequent_points = find_most_frequent(points, FREQUENT_POINT_COUNT)
        self.expect_detected(test, *self.make_fixed_point_mutants(frequent_points))
        if all(recorder.uses_hypothesis for recorder in recorders):
            self.expect_independent_inputs(test, recorders)
        self.expect_detected(test, *self.region_mutants)

    def expect_independent_inputs(self, test, recorders):
        """Raise CheckFailure if a coordinate is constant, or a linear function of others.

        The coordinates of an example's calls form a vector. If the points are drawn
        independently, these vectors span two dimensions for each point.
        """
        vectors_by_length = defaultdict(list)
        for example in flatten_lists(recorder.examples for recorder in recorders):
            points = flatten_lists(arguments for arguments, _ in example)
            if len(set(map(tuple, points))) > MAX_POINTS_PER_EXAMPLE:
                return
            vector = flatten_lists(points)
            vectors_by_length[len(vector)].append(vector)
        dimension = 2 * self.point_count
        for vectors in vectors_by_length.values():
            if compute_affine_rank(vectors, dimension) == dimension:
                return
        # The message starts with the latest call, which must not name a mutant.
        function = self.correct_functions[0]
        example = run_test(test, function, MIN_POINT_COUNT)[-1].examples[-1]
        raise CheckFailure(
            "does not vary its inputs independently: in every example, a value is "
            "constant or is computed from the others. One example is "
            f"{format_calls(function.name, example)}.",
            "dependent inputs",
            feedback="The axiom is a claim about all combinations of inputs. Give each "
            "one its own strategy in @given, and use it as it is drawn.",
        )
