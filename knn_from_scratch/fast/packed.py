"""Measure all rows at once: round them to a grid, and pack each column into lanes.

With x a column and q the query's value, each term of a distance takes a few operations
on whole columns:

    (x - q)^2 = x^2 - 2 q x + q^2        |x - q| = x + 2 max(q - x, 0) - q

The last term is the same for every row, so it is added only to the few that are read.
The grid is coarse, so the result is a list of candidates.
"""

import math
from collections.abc import Sequence

from ..distances import Vector
from .lanes import TOP_BIT, Lanes, pack_lanes, sum_products

# Grid steps along the diagonal of the points' bounding box. A query may be as far away
# again, and its squared distances still fit in a lane.
DIAGONAL_STEPS = 20_000


class PackedGrid:
    """Excludes nearly all distant points, by Manhattan (p = 1) or Euclidean (2) distance.

    `abs_tol` is the absolute error that the points have already.

    >>> PackedGrid([[x, x] for x in range(100)], 2).find_candidates([50.2, 50.2], 2)
    [50, 51]
    """

    def __init__(self, points: Sequence[Vector], p: int, abs_tol: float = 0) -> None:
        columns = list(zip(*points))
        self.p = p
        self.lanes = Lanes(len(points))
        self.origin = [min(column) for column in columns]
        self.diagonal = math.dist(self.origin, [max(column) for column in columns])
        # A step must be well above the tolerance, and within the range of a float.
        min_diagonal = max(DIAGONAL_STEPS * 10 * abs_tol, 1e-300)
        self.is_usable = min_diagonal < self.diagonal < 1e100
        if not self.is_usable:
            return
        self.steps_per_unit = scale = DIAGONAL_STEPS / self.diagonal
        grid = [
            [math.floor((x - low) * scale) for x in column]
            for column, low in zip(columns, self.origin)
        ]
        self.columns = [pack_lanes(column) for column in grid]
        # Rounding changes each coordinate difference by less than one step.
        self.max_error = len(columns) ** (1 / p)
        # A lane holds the point's total without the query's term, plus a bias that keeps
        # it non-negative.
        if p == 2:
            self.bias = math.ceil(DIAGONAL_STEPS + self.max_error + 1) ** 2
            self.base_totals = pack_lanes(
                self.bias + sum_products(cell, cell) for cell in zip(*grid)
            )
        else:
            self.base_totals = sum(self.columns)

    def find_candidates(self, query: Vector, k: int) -> Sequence[int]:
        """Return the k nearest points, and any others within the quantization error."""
        if not self.is_usable or math.dist(query, self.origin) > self.diagonal:
            return range(self.lanes.count)
        cell = [
            math.floor((x - low) * self.steps_per_unit)
            for x, low in zip(query, self.origin)
        ]
        if self.p == 2:
            totals = self.base_totals - self._sum_cross_terms(cell)
            offset = self.bias - sum_products(cell, cell)
        else:
            totals = self.base_totals + 2 * self._sum_excesses(cell)
            offset = sum(cell)

        def add_margin(total: int) -> int:
            """Return the largest total of a point that may be as near as this one."""
            radius = (total - offset) ** (1 / self.p) + 2 * self.max_error + 1
            return int(radius**self.p + offset)

        return [i for _, i in self.lanes.find_smallest_lanes(totals, k, add_margin)]

    def _sum_cross_terms(self, cell: list[int]) -> int:
        """Return each point's sum of 2 q x, where q is a coordinate of `cell`."""
        return sum(2 * q * column for q, column in zip(cell, self.columns) if q)

    def _sum_excesses(self, cell: list[int]) -> int:
        """Return each point's sum of max(q - x, 0), where q is a coordinate of `cell`."""
        total = 0
        for q, column in zip(cell, self.columns):
            if q > 0:
                differences = (TOP_BIT + q) * self.lanes.ones - column
                # Where q >= x, the top bit remains. Turn it into a mask of the other 31.
                flags = differences & self.lanes.top_bits
                total += differences & (flags - (flags >> 31))
        return total
