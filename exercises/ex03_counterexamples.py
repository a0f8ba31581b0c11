"""Exercise 3: one counterexample is enough to disprove an axiom.

Read docs/3-axioms.md. Grade with `knn grade 3`.
Work on paper, then return the points that you found. A point is a list of numbers,
and the points of one answer have the same length. For example:

    return [5, 1], [2, 7]

A difference so small that it could be rounding error (1e-9) does not count.
"""

Point = list[float]


def cosine_breaks_identity() -> tuple[Point, Point]:
    """Two different points x, y whose cosine distance is 0. Neither may be all zeros.

    For example, [1, 0] and [0, 1] do not show it: they differ, but are 1 apart.
    The notebook lists the four conditions under cosine too: see docs/errata.md.
    """
    raise NotImplementedError


def cosine_breaks_triangle() -> tuple[Point, Point, Point]:
    """Points x, y, z with d(x, z) > d(x, y) + d(y, z) under cosine distance.

    None may be all zeros. For example, [1, 0], [0, 1], [-1, 0] do not show it: they
    give 2 on the left and 1 + 1 on the right.
    """
    raise NotImplementedError


def squared_euclidean_breaks_triangle() -> tuple[Point, Point, Point]:
    """Points x, y, z with d(x, z) > d(x, y) + d(y, z), for Euclidean without its root.

    For example, [0, 0], [3, 0], [3, 4] do not show it: they give 25 on the left and
    9 + 16 on the right. Slide 16 says that there are none: see docs/errata.md.
    """
    raise NotImplementedError


def manhattan_changes_under_rotation() -> tuple[Point, Point, float]:
    """Points x, y and an angle in degrees, such that rotation changes their distance.

    The points have two coordinates. Both are rotated anticlockwise about the origin,
    and their Manhattan distance is measured before and after. For example,
    [0, 0], [1, 0], 90 does not show it: [1, 0] rotates to [0, 1], and is still 1 away.
    """
    raise NotImplementedError
