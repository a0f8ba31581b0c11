"""Checks for exercise 3: counterexamples to the axioms.

The tasks take no arguments, so they have no case to shrink and no value to derive.
"""

from math import cos, radians, sin

import knn_from_scratch as knn
from knn_from_scratch.grader.task import CheckFailure, Task, abbreviate_value, is_number

from .support.results import expect_length, is_sequence, make_constant_function

TOLERANCE = 1e-9


def expect_points(points):
    """Return `points`. Raise CheckFailure unless they are vectors of one length."""
    for point in points:
        if not is_sequence(point) or not point or not all(map(is_number, point)):
            message = f"but {abbreviate_value(point)} is not a list of numbers"
            raise CheckFailure(message, "not a point")
    lengths = [len(point) for point in points]
    if len(set(lengths)) > 1:
        raise CheckFailure(
            f"but the points have different lengths: {lengths}", "ragged"
        )
    return points


def expect_nonzero_points(points):
    """Return `points`. Raise CheckFailure unless they are non-zero vectors of one length."""
    for point in expect_points(points):
        if not any(point):
            message = f"but {abbreviate_value(point)} is the zero vector"
            raise CheckFailure(message, "zero vector")
    return points


def check_identity_counterexample(implementation):
    x, y = expect_nonzero_points(expect_length(implementation(), 2, "two points: x, y"))
    if knn.chebyshev(x, y) <= TOLERANCE:
        raise CheckFailure("but the two points are equal", "equal points")
    # Test the angle: cosine distance is tiny even for directions that clearly differ.
    if knn.angular_distance(x, y) > TOLERANCE:
        distance = knn.cosine_distance(x, y)
        rule = "non-zero distance"
        if distance > 2 - TOLERANCE:
            rule = "opposite"
        elif abs(distance - 1) < TOLERANCE:
            rule = "orthogonal"
        raise CheckFailure(f"but their cosine distance is {distance:.4g}, not 0", rule)


def make_triangle_check(distance, validate_points):
    """Return the check that three points violate the triangle inequality of `distance`."""

    def check_triangle_counterexample(implementation):
        points = expect_length(implementation(), 3, "three points: x, y, z")
        x, y, z = validate_points(points)
        d_xz, d_xy, d_yz = distance(x, z), distance(x, y), distance(y, z)
        if d_xz > (d_xy + d_yz) * (1 + 1e-12) + TOLERANCE:
            return
        rule = "inequality holds"
        if abs(d_xy - d_yz) > d_xz + TOLERANCE:
            rule = "wrong order"
        elif min(d_xz, d_xy, d_yz) < TOLERANCE:
            rule = "zero distance"
        raise CheckFailure(
            f"but d(x, z) = {d_xz:.4g} does not exceed "
            f"d(x, y) + d(y, z) = {d_xy:.4g} + {d_yz:.4g}",
            rule,
        )

    return check_triangle_counterexample


def rotate_point(point, degrees):
    x, y = point
    angle = radians(degrees)
    return [x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)]


def check_rotation_counterexample(implementation):
    *points, degrees = expect_length(implementation(), 3, "two points and an angle")
    if len(expect_points(points)[0]) != 2 or not is_number(degrees):
        raise CheckFailure(
            "expected two points of two coordinates, then a number", "shape"
        )
    before = knn.manhattan(*points)
    after = knn.manhattan(*[rotate_point(point, degrees) for point in points])
    if abs(after - before) <= TOLERANCE * max(1, before):
        rule = "same distance"
        if before == 0:
            rule = "equal points"
        elif degrees % 90 == 0:
            rule = "multiple of 90"
        message = (
            f"but their distance is {before:.4g} both before and after the rotation"
        )
        raise CheckFailure(message, rule)


ZERO_VECTOR_FEEDBACK = (
    "The zero vector has no direction, so its cosine distance is undefined."
)
WRONG_ORDER_FEEDBACK = (
    "These points violate the inequality in another order. y must be the "
    "intermediate point."
)
NOT_A_POINT_FEEDBACK = (
    "A point is a list of one or more numbers, even in one dimension: [3], not 3."
)

TASKS = [
    Task(
        "cosine_breaks_identity",
        check_identity_counterexample,
        examples=[()],
        hints=[
            "Cosine distance depends on one property of a vector, and ignores another.",
            "Draw a vector from the origin. Which other points lie in the same direction?",
        ],
        known_bugs={
            "Distance 0 between equal points satisfies the axiom. Find two different "
            "points at distance 0.": make_constant_function([1, 1], [1, 1]),
            "At right angles the similarity is 0, so the distance is 1.": (
                make_constant_function([1, 0], [0, 1])
            ),
            "Opposite directions have the maximum cosine distance, 2.": (
                make_constant_function([1, 1], [-1, -1])
            ),
            ZERO_VECTOR_FEEDBACK: make_constant_function([0, 0], [1, 1]),
            NOT_A_POINT_FEEDBACK: make_constant_function(1, 2),
        },
    ),
    Task(
        "cosine_breaks_triangle",
        make_triangle_check(knn.cosine_distance, expect_nonzero_points),
        examples=[()],
        hints=[
            "Up to a right angle, half the angle gives less than half the cosine distance.",
            "Put x and z at right angles, and look for a y between them.",
        ],
        known_bugs={
            WRONG_ORDER_FEEDBACK: make_constant_function([1, 0], [0, 1], [1, 1]),
            "Two of the points have the same direction, so their cosine distance is 0. "
            "Use three directions.": make_constant_function([1, 1], [2, 2], [0, 1]),
            ZERO_VECTOR_FEEDBACK: make_constant_function([1, 0], [0, 0], [0, 1]),
        },
    ),
    Task(
        "squared_euclidean_breaks_triangle",
        make_triangle_check(knn.squared_euclidean, expect_points),
        examples=[()],
        hints=[
            "For positive s and t, (s + t) ** 2 is greater than s ** 2 + t ** 2.",
            "One dimension is enough. Put y halfway between the other two.",
        ],
        known_bugs={
            WRONG_ORDER_FEEDBACK: make_constant_function([0], [2], [1]),
            "Two of the points are at distance 0. Use three clearly different points.": (
                make_constant_function([0], [0], [2])
            ),
            NOT_A_POINT_FEEDBACK: make_constant_function(0, 1, 2),
        },
    ),
    Task(
        "manhattan_changes_under_rotation",
        check_rotation_counterexample,
        examples=[()],
        hints=[
            "Manhattan distance equals Euclidean distance only along an axis.",
            "Start with two points on one axis, and rotate them onto a diagonal.",
        ],
        known_bugs={
            "A rotation by a multiple of 90 degrees maps axes onto axes, which preserves "
            "the distance. Try another angle.": make_constant_function(
                [0, 0], [1, 0], 90
            ),
            "Equal points stay equal under rotation. Use two different points.": (
                make_constant_function([1, 1], [1, 1], 45)
            ),
        },
    ),
]
