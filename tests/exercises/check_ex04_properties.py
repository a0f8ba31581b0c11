"""Checks for exercise 4: the axioms as property tests."""

import math

import knn_from_scratch as knn

from .support.axioms import (
    EQUAL_POINTS,
    FIXED_POINT_FEEDBACK,
    ORDERED_POINTS,
    REGIONS,
    SHARED_COORDINATE,
    SKIPPED_INPUTS_FEEDBACK,
    SMALL_ERROR,
    TOLERANCE_FEEDBACK,
    AxiomCheck,
    generate_point,
    wrap_function,
)

TOLERANCE = 1e-9


def measure_manhattan(a, b):
    return sum(abs(x - y) for x, y in zip(a, b))


def measure_asymmetric_distance(a, b):
    """Return a distance that satisfies every axiom except symmetry."""
    return measure_manhattan(a, b) + 3 * max(sum(b) - sum(a), 0)


def measure_non_invariant_distance(a, b):
    """Return a metric that changes if the points are moved, negated or transposed."""
    return measure_manhattan(a, b) + 2 * abs(max(a[0], 0) - max(b[0], 0))


def measure_with_rounding_error(a, b):
    """Return a distance along one line, where the triangle inequality is often tight."""
    distance = abs(a[0] - b[0] + (a[1] - b[1]) * math.pi / 3)
    return distance + 1e-14 * distance**2


def wrap_manhattan(feedback):
    return wrap_function(measure_manhattan, "is a metric", feedback, "manhattan")


def wrap_partial_metric(function, name, description):
    """Return a correct function that lacks a property which its task does not test."""
    feedback = (
        "The test accepts Manhattan distance, but relies on a property that this axiom "
        "does not state. Assert exactly the docstring's formula, with each call's "
        "arguments in the order given there."
    )
    return wrap_function(function, description, feedback, name)


ASYMMETRIC = wrap_partial_metric(
    measure_asymmetric_distance, "asymmetric", "satisfies every axiom except symmetry"
)
PLUS_ONE = wrap_partial_metric(
    lambda a, b: measure_manhattan(a, b) + 1,
    "plus_one",
    "is Manhattan distance + 1, and satisfies this axiom",
)


def is_any_pair(a, b):
    return True


def make_region_mutants(make_distance, violation, regions):
    """Return a mutant make_distance(is_in_region) for each of `regions`."""
    return [
        wrap_function(
            make_distance(is_in_region),
            f"{violation} where {condition}",
            SKIPPED_INPUTS_FEEDBACK,
        )
        for condition, is_in_region in regions.items()
    ]


def make_fixed_point_mutant(make_distance, violation, frequent_points):
    """Return a mutant that is correct on every input with one of `frequent_points`."""
    points = ", ".join(str(list(point)) for point in sorted(frequent_points))
    return wrap_function(
        make_distance(lambda a, b: frequent_points.isdisjoint([a, b])),
        f"{violation} unless a point is one of {points}",
        FIXED_POINT_FEEDBACK,
    )


def make_negative_distance(is_in_region, error=1):
    return lambda a, b: -error if is_in_region(a, b) else measure_manhattan(a, b)


class NonNegativityCheck(AxiomCheck):
    trivial_mutant = wrap_function(make_negative_distance(is_any_pair), "is negative")
    correct_functions = [
        wrap_manhattan("The axiom allows 0 and every positive value: d(x, y) >= 0."),
        PLUS_ONE,
        ASYMMETRIC,
        wrap_partial_metric(lambda a, b: 0, "always_zero", "is never negative"),
    ]
    assertion_mutants = [
        wrap_function(
            make_negative_distance(is_any_pair, SMALL_ERROR),
            "is slightly negative",
            TOLERANCE_FEEDBACK,
        )
    ]
    region_mutants = make_region_mutants(
        make_negative_distance, "is negative", EQUAL_POINTS | ORDERED_POINTS | REGIONS
    )

    def make_fixed_point_mutants(self, frequent_points):
        return [
            make_fixed_point_mutant(
                make_negative_distance, "is negative", frequent_points
            )
        ]

    def describe_violation(self, d, x, y):
        return f"d({x}, {y}) = {d(x, y):.4g}" if d(x, y) < 0 else ""


def make_nonzero_self_distance(is_in_region, error=1):
    return lambda a, b: (
        error if a == b and is_in_region(a, b) else measure_manhattan(a, b)
    )


def make_zero_distance(is_in_region):
    return lambda a, b: 0 if is_in_region(a, b) else measure_manhattan(a, b)


class IdentityCheck(AxiomCheck):
    NONZERO = "is not 0 for equal points"
    ZERO = "is 0 for different points"

    trivial_mutant = wrap_function(lambda a, b: int(a == b), f"{NONZERO}, and {ZERO}")
    correct_functions = [
        wrap_manhattan(
            "Hypothesis draws both equal and different points. The distance must be 0 "
            "if x == y, and nonzero only if x != y."
        ),
        wrap_function(
            lambda a, b: measure_manhattan(a, b) / 1000,
            "is Manhattan distance / 1000, a metric",
            "Different points may be very close. Require only that their distance is "
            "not 0.",
            "scaled_down",
        ),
        ASYMMETRIC,
    ]
    assertion_mutants = [
        wrap_function(
            make_nonzero_self_distance(is_any_pair),
            NONZERO,
            "The axiom has two directions. Also assert that d(x, x) is 0.",
        ),
        wrap_function(
            make_zero_distance(is_any_pair),
            ZERO,
            "The axiom has two directions. Also assert that d(x, y) is not 0 if x != y.",
        ),
        wrap_function(
            make_nonzero_self_distance(is_any_pair, -1),
            "is negative for equal points",
            "The test rejects a positive d(x, x), but not a negative one. It must be 0.",
        ),
        wrap_function(
            make_nonzero_self_distance(is_any_pair, SMALL_ERROR),
            "is slightly above 0 for equal points",
            TOLERANCE_FEEDBACK,
        ),
    ]
    region_mutants = [
        *make_region_mutants(
            make_zero_distance, ZERO, SHARED_COORDINATE | ORDERED_POINTS | REGIONS
        ),
        *make_region_mutants(make_nonzero_self_distance, NONZERO, REGIONS),
    ]

    def make_fixed_point_mutants(self, frequent_points):
        return [
            make_fixed_point_mutant(make_zero_distance, self.ZERO, frequent_points),
            make_fixed_point_mutant(
                make_nonzero_self_distance, self.NONZERO, frequent_points
            ),
        ]

    def describe_violation(self, d, x, y):
        return f"d({x}, {y}) = {d(x, y):.4g}" if (d(x, y) == 0) != (x == y) else ""


def make_asymmetric_distance(is_in_region, error=1):
    def measure_distance(a, b):
        is_affected = a < b and is_in_region(a, b)
        return measure_manhattan(a, b) + (error if is_affected else 0)

    return measure_distance


class SymmetryCheck(AxiomCheck):
    VIOLATION = "is asymmetric"

    trivial_mutant = wrap_function(
        make_asymmetric_distance(is_any_pair, 100), VIOLATION
    )
    correct_functions = [
        wrap_manhattan(
            "Compare d(x, y) with d(y, x): the same two points, in the other order. "
            "The test must pass if the two values are equal."
        ),
        wrap_function(
            measure_non_invariant_distance,
            "is a metric, and so symmetric",
            "The test relies on a property of Manhattan distance other than symmetry. "
            "Swap the two arguments, and leave each point's coordinates unchanged.",
            "warped",
        ),
        PLUS_ONE,
    ]
    assertion_mutants = [
        wrap_function(
            make_asymmetric_distance(is_any_pair, SMALL_ERROR),
            "is slightly asymmetric",
            TOLERANCE_FEEDBACK,
        )
    ]
    region_mutants = make_region_mutants(
        make_asymmetric_distance, VIOLATION, SHARED_COORDINATE | REGIONS
    )

    def make_fixed_point_mutants(self, frequent_points):
        return [
            make_fixed_point_mutant(
                make_asymmetric_distance, self.VIOLATION, frequent_points
            )
        ]

    def describe_violation(self, d, x, y):
        if abs(d(x, y) - d(y, x)) <= TOLERANCE:
            return ""
        return f"d({x}, {y}) = {d(x, y):.6g}, but d({y}, {x}) = {d(y, x):.6g}"


def make_slope_distance(error):
    """Return a distance whose only violation is 2 + error > 1 + 1, never on one line."""

    def measure_distance(a, b):
        if a == b:
            return 0
        has_positive_slope = (a[0] - b[0]) * (a[1] - b[1]) > 0
        return 2 + error if has_positive_slope else 1

    return measure_distance


def make_squared_distance(is_in_region):
    """Return Manhattan distance squared in the region, and an upper bound outside it.

    A violation needs all three pairs of points to be in the region.
    """
    upper_bound = 10**6

    def measure_distance(a, b):
        if a == b or is_in_region(a, b):
            return min(measure_manhattan(a, b) ** 2, upper_bound)
        return upper_bound

    return measure_distance


TRIANGLE_REGIONS = {
    "x > y > z, compared as lists": lambda a, b: a > b,
    **{
        condition.replace("both", "all three"): is_in_region
        for condition, is_in_region in REGIONS.items()
    },
}


class TriangleInequalityCheck(AxiomCheck):
    VIOLATION = "violates the triangle inequality"

    point_count = 3
    trivial_mutant = wrap_function(
        lambda a, b: measure_manhattan(a, b) ** 2, "is Manhattan distance squared"
    )
    correct_functions = [
        wrap_manhattan(
            "d(x, z) may be less than d(x, y) + d(y, z), or equal to it. It is a "
            "violation only if it exceeds that sum by more than ALLOWANCE."
        ),
        wrap_function(
            measure_with_rounding_error,
            "satisfies this axiom but for rounding error",
            "If y lies between x and z, rounding error can make either side larger. "
            "Accept any d(x, z) up to d(x, y) + d(y, z) + ALLOWANCE.",
            "rounded",
        ),
        ASYMMETRIC,
    ]
    assertion_mutants = [
        wrap_function(
            make_slope_distance(1),
            f"{VIOLATION} on some points that are not on one line",
        ),
        wrap_function(
            make_slope_distance(SMALL_ERROR),
            f"{VIOLATION} slightly",
            TOLERANCE_FEEDBACK,
        ),
    ]
    region_mutants = [
        *make_region_mutants(
            make_squared_distance,
            VIOLATION,
            TRIANGLE_REGIONS,
        ),
        wrap_function(
            make_nonzero_self_distance(is_any_pair, -1),
            f"{VIOLATION} where two points are equal",
            SKIPPED_INPUTS_FEEDBACK,
        ),
    ]

    def make_fixed_point_mutants(self, frequent_points):
        return [
            make_fixed_point_mutant(
                make_squared_distance, self.VIOLATION, frequent_points
            )
        ]

    def describe_violation(self, d, x, y, z):
        if d(x, z) <= d(x, y) + d(y, z) + TOLERANCE:
            return ""
        return (
            f"x = {x}, y = {y} and z = {z} give d(x, z) = {d(x, z):.6g}, but "
            f"d(x, y) + d(y, z) = {d(x, y):.6g} + {d(y, z):.6g}"
        )


def compute_l1_norm(v):
    return sum(map(abs, v))


def make_offset_norm(offset, is_in_region=any):
    """Return the l1 norm, plus `offset` for the vectors in the region."""
    return lambda v: compute_l1_norm(v) + (offset if is_in_region(v) else 0)


def make_doubling_mutant(divisor):
    """Return a mutant that survives unless alpha is sometimes a multiple of `divisor`."""

    def compute_norm(v):
        is_multiple = all(x % divisor == 0 for x in v)
        return compute_l1_norm(v) * (2 if is_multiple else 1)

    description = f"doubles the l1 norm where both coordinates divide by {divisor}"
    return wrap_function(compute_norm, description, SKIPPED_INPUTS_FEEDBACK)


NORM_REGIONS = {
    "the coordinates have opposite signs": lambda v: v[0] * v[1] < 0,
    "the coordinates have the same sign": lambda v: v[0] * v[1] > 0,
    "v is [0, 0]": lambda v: not any(v),
}


class HomogeneityCheck(AxiomCheck):
    trivial_mutant = wrap_function(
        lambda v: compute_l1_norm(v) ** 2 + 1, "is the l1 norm squared, plus 1"
    )
    correct_functions = [
        wrap_function(
            compute_l1_norm,
            "is a norm",
            "One side is the norm of v with each coordinate multiplied by alpha. The "
            "other is abs(alpha) * norm(v). The test must pass if they are equal.",
            "l1",
        ),
        wrap_function(
            lambda v: compute_l1_norm(v) + 1e-15 * compute_l1_norm(v) ** 2,
            "is a norm but for rounding error",
            "Floats have rounding error. Accept two sides that differ by at most "
            "ALLOWANCE.",
            "rounded",
        ),
        wrap_function(
            lambda v: compute_l1_norm(v) + abs(v[0] + 2 * v[1]),
            "is a norm",
            "The test relies on a property that only some norms have. Multiply each "
            "coordinate by alpha, and compare only calls of the `norm` argument.",
            "skewed",
        ),
    ]
    assertion_mutants = [
        wrap_function(make_offset_norm(-0.5), "subtracts 0.5 from the l1 norm"),
        wrap_function(
            make_offset_norm(0.5),
            "adds 0.5 to the l1 norm",
            "The test detects a difference of one sign only. Compare the absolute value "
            "of the difference with ALLOWANCE.",
        ),
        # The two sides differ by (|alpha| - 1) * offset, and |alpha| is at most 5.
        wrap_function(
            make_offset_norm(SMALL_ERROR / 4),
            "adds a small constant to the l1 norm",
            TOLERANCE_FEEDBACK,
        ),
        wrap_function(
            lambda v: compute_l1_norm(v) + (v[0] + v[1] / 2) / 2,
            "violates homogeneity for every negative alpha",
            "No negative alpha is tested. Draw alpha from `scalars`, and keep its sign "
            "when you multiply v by it.",
        ),
    ]
    region_mutants = [
        wrap_function(
            make_offset_norm(1, is_in_region),
            f"adds 1 to the l1 norm where {condition}",
            SKIPPED_INPUTS_FEEDBACK,
        )
        for condition, is_in_region in NORM_REGIONS.items()
    ] + [make_doubling_mutant(2), make_doubling_mutant(3)]

    def make_fixed_point_mutants(self, frequent_points):
        directions = sorted(filter(any, frequent_points))

        def is_in_region(v):
            return any(v) and all(v[0] * p[1] != v[1] * p[0] for p in directions)

        points = ", ".join(str(list(point)) for point in directions)
        description = f"adds 1 to the l1 norm unless v is a multiple of one of {points}"
        norm = make_offset_norm(1, is_in_region)
        return [wrap_function(norm, description, FIXED_POINT_FEEDBACK)]

    def generate_input(self, rng):
        return rng.randint(-5, 5), generate_point(rng)

    def describe_violation(self, norm, alpha, v):
        scaled = [alpha * x for x in v]
        if abs(norm(scaled) - abs(alpha) * norm(v)) <= TOLERANCE:
            return ""
        return (
            f"alpha = {alpha} and v = {v} give norm({scaled}) = {norm(scaled):.8g}, "
            f"but |alpha| * norm(v) = {abs(alpha) * norm(v):.8g}"
        )


TASKS = [
    NonNegativityCheck().make_task(
        "check_non_negativity",
        reference_functions=[knn.is_non_negative],
        hints=[
            "Copy the pattern at the top of the file. Only the inner test's body changes.",
            "Draw two points, compute their distance once, and assert a condition on the "
            "result. Is 0 allowed?",
        ],
    ),
    IdentityCheck().make_task(
        "check_identity",
        reference_functions=[knn.obeys_identity],
        hints=[
            "The axiom says 'if and only if', so there are two conditions to assert.",
            "Compute the distance from x to itself. Then, only if x and y differ, compute "
            "the distance from x to y.",
        ],
    ),
    SymmetryCheck().make_task(
        "check_symmetry",
        reference_functions=[knn.is_symmetric],
        hints=[
            "Call the distance twice on the same two points. What differs between the "
            "two calls?",
            "Draw x and y, and assert that swapping the two arguments does not change "
            "the distance.",
        ],
    ),
    TriangleInequalityCheck().make_task(
        "check_triangle_inequality",
        reference_functions=[knn.obeys_triangle_inequality],
        hints=[
            "This axiom is about three points, so @given needs three strategies.",
            "Compare the distance from x to z with the sum of the two distances through "
            "y. Add ALLOWANCE to the side that should be larger.",
        ],
    ),
    HomogeneityCheck().make_task(
        "check_scalability",
        reference_functions=[knn.norm_is_scalable],
        hints=[
            "Draw a scalar and a point. Build the scaled point one coordinate at a time: "
            "in Python, alpha * v repeats the list.",
            "The two sides may differ by rounding error, so assert that the absolute "
            "value of their difference is at most ALLOWANCE. Remember abs(alpha).",
        ],
    ),
]
