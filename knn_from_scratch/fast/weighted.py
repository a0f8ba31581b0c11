"""One grid for every split, since a scaler only changes the weight of each column.

However a split's scaler rescales the columns, the squared Euclidean distance is

    the sum over the columns of  weight * (x - q)^2

with x and q as they were before scaling. So round the unscaled rows to a grid once, as
packed.py does, and give it new weights for each split. Finding the candidate neighbors
then requires no row to be scaled.
"""

import math
from bisect import bisect_right
from operator import mul

from ..distances import Vector
from .lanes import Lanes, pack_lanes, sum_products

# Weights must be integers, so they are scaled to this mean, and rounded up.
MEAN_WEIGHT = 48
# If that rounding can change a distance by a larger factor, there are too many candidates.
MAX_DISTORTION = 1.1
# Every total is below this, and it is added to the rows outside the training set.
EXCLUSION_PENALTY = 2**30


class WeightedGrid:
    """Finds each test row's candidate neighbors, for any scaling of the columns.

    >>> grid = WeightedGrid([[0, 0], [1, 0], [0, 1], [1, 1]])
    >>> grid.select_split([1, 2], spans=[1, 2]), grid.find_candidates(0, [1])
    (True, [[1]])
    >>> grid.select_split([1, 2], spans=[2, 1]), grid.find_candidates(0, [1])
    (True, [[2]])
    """

    def __init__(self, rows: list[Vector]) -> None:
        self.lanes = Lanes(len(rows))
        self.total_weight = MEAN_WEIGHT * len(rows[0])
        max_weight_sum = self.total_weight + len(rows[0]) + 1
        step_count = math.isqrt((EXCLUSION_PENALTY - 1) // max_weight_sum)
        grid = []
        for column in zip(*rows):
            low = min(column)
            span = (max(column) - low) or 1
            grid.append([math.floor((x - low) / span * step_count) for x in column])
        self.cells = list(zip(*grid))
        self.columns = [pack_lanes(column) for column in grid]
        self.squared_columns = [pack_lanes(map(mul, column, column)) for column in grid]

    def select_split(self, train: list[int], spans: list[float]) -> bool:
        """Search the rows in `train` from now on. Return whether the grid is usable.

        `spans` holds the range of each whole column, after this split's scaling.
        """
        diagonal = math.hypot(*spans)
        if not 1e-100 < diagonal < 1e100:
            return False
        exact_weights = [(span / diagonal) ** 2 * self.total_weight for span in spans]
        self.weights = [math.ceil(weight) for weight in exact_weights]
        ratios = [math.ceil(weight) / weight for weight in exact_weights if weight > 0]
        self.distortion = math.sqrt(max(ratios))
        # The grid changes each coordinate difference by less than one step, and a scaler's
        # rounding changes it by far less.
        self.max_error = 1.01 * math.sqrt(sum(self.weights))
        penalties = [EXCLUSION_PENALTY] * self.lanes.count
        for i in train:
            penalties[i] = 0
        squares = sum_products(self.weights, self.squared_columns)
        self.base_totals = squares + pack_lanes(penalties)
        return self.distortion < MAX_DISTORTION

    def find_candidates(self, query: int, ks: list[int]) -> list[list[int]]:
        """Return, for each k, training rows that include the k nearest to row `query`."""
        cell = self.cells[query]
        weighted_cell = list(map(mul, self.weights, cell))
        query_term = sum_products(weighted_cell, cell) * self.lanes.ones
        cross_terms = 2 * sum_products(weighted_cell, self.columns)
        pairs = self.lanes.find_smallest_lanes(
            self.base_totals + query_term - cross_terms, max(ks), self._add_margin
        )
        totals, indices = [total for total, _ in pairs], [i for _, i in pairs]
        return [
            indices[: bisect_right(totals, self._add_margin(totals[k - 1]))] for k in ks
        ]

    def _add_margin(self, total: int) -> int:
        """Return the largest total of a row that may be as near as one with `total`."""
        if total >= EXCLUSION_PENALTY:
            return total
        radius = self.distortion * (math.sqrt(total) + self.max_error) + self.max_error
        return min(int(radius * radius), EXCLUSION_PENALTY - 1)
