"""Sort the rows by an approximate distance, and resolve near-ties with the exact one.

math.dist is compiled, but may differ from the lesson in the last digits, which is enough
to swap two tied rows. So rows whose distances agree to 9 digits are measured again.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import repeat
from operator import le
from typing import Self

from ..distances import Distance, Row, Vector
from .packed import PackedGrid
from .tree import ROUNDING_MARGIN, VantagePointTree

type Projection = Callable[[Vector], Vector]

# The sizes from which building a grid or a tree saves time.
MIN_GRID_QUERIES = 20
MIN_GRID_POINTS = 100
MIN_TREE_QUERIES = 500
MIN_TREE_POINTS_PER_ORTHANT = 250
MAX_ONE_HOT_CELLS = 10_000_000


class Prefilter:
    """Finds neighbors by Manhattan distance (p = 1), or by Euclidean distance (p = 2).

    With p = 2, `distance` need only grow with the Euclidean distance from project(a) to
    project(b). Cosine distance does, if `project` normalizes each row to length 1.

    >>> from knn_from_scratch.distances import euclidean
    >>> Prefilter([[3, 4], [5, 0], [1, 1]], euclidean).find_neighbors([0, 0], 2)
    [2, 0]
    """

    def __init__(
        self,
        rows: Sequence[Row],
        distance: Distance,
        project: Projection = tuple,
        p: int = 2,
    ) -> None:
        self.distance, self.project, self.p = distance, project, p
        self.approximate_distance: Distance = math.dist if p == 2 else distance
        # Duplicate rows are measured once, as one point.
        indices_by_row: dict[Row, list[int]] = {}
        for i, row in enumerate(rows):
            indices_by_row.setdefault(tuple(row), []).append(i)
        self.distinct_rows = list(indices_by_row)
        self.row_indices = list(indices_by_row.values())
        self.points = [tuple(project(row)) for row in self.distinct_rows]
        orthant_count = 2 ** len(rows[0])
        self.is_dense = len(self.points) >= MIN_TREE_POINTS_PER_ORTHANT * orthant_count
        # The absolute error of an approximate distance. Projecting a row rounds it.
        self.abs_tol = 1e-150 if project is tuple else 1e-13
        # A moving average of the fraction of the points that the grid returns.
        self.candidate_fraction = 0.0
        self.grid: PackedGrid | None = None
        self.tree: VantagePointTree | None = None

    def build_indexes(self, query_count: int) -> None:
        """Build the grid and the tree, if `query_count` queries justify their cost."""
        is_large = len(self.points) >= MIN_GRID_POINTS
        if not self.grid and is_large and query_count >= MIN_GRID_QUERIES:
            vectors = list(map(self._encode_point, self.points))
            self.grid = PackedGrid(vectors, self.p, self.abs_tol)
        if not self.tree and self.is_dense and query_count >= MIN_TREE_QUERIES:
            self.tree = VantagePointTree(self.points, self.approximate_distance)

    def find_neighbors(self, query: Row, k: int) -> list[int]:
        """Return the indices of the k nearest rows."""
        point = tuple(self.project(query))
        candidates = self._find_candidates(point, k)
        points = map(self.points.__getitem__, candidates)
        distances = list(map(self.approximate_distance, repeat(point), points))
        neighbors: list[int] = []
        near_ties: list[int] = []
        error_bound = math.inf
        for position in sorted(range(len(distances)), key=distances.__getitem__):
            if distances[position] > error_bound:
                neighbors += self._sort_exactly(query, near_ties, k)
                if len(neighbors) >= k:
                    return neighbors[:k]
                near_ties = []
            near_ties.append(candidates[position])
            error_bound = self._compute_error_bound(distances[position])
        return (neighbors + self._sort_exactly(query, near_ties, k))[:k]

    def may_have_ties(self, query: Row, ranking: Sequence[int]) -> bool:
        """Return whether two rows of `ranking`, which is sorted by distance, may tie."""
        point = tuple(self.project(query))
        points = map(self._points_by_row.__getitem__, ranking)
        distances = list(map(self.approximate_distance, repeat(point), points))
        return any(map(le, distances[1:], map(self._compute_error_bound, distances)))

    @cached_property
    def _points_by_row(self) -> dict[int, Row]:
        pairs = zip(self.points, self.row_indices)
        return {i: point for point, indices in pairs for i in indices}

    def _encode_point(self, point: Row) -> Vector:
        """Return the coordinates of `point` on the grid's axes."""
        return tuple(point)

    def _find_candidates(self, point: Row, k: int) -> Sequence[int]:
        """Return the indices of some points that include the k nearest."""
        point_count = len(self.points)
        if not self.grid or 4 * k >= point_count:
            return range(point_count)
        # A point costs 15 times as much in the tree as in the grid, and 3 times as much as
        # a candidate.
        break_even_fraction = 1 / 15 + self.candidate_fraction / 3
        if self.tree and self.tree.measures_less_than(break_even_fraction):
            neighbors = self.tree.nearest(point, k + 3)
            kth_distance, last_distance = neighbors[k - 1][0], neighbors[-1][0]
            if last_distance > self._compute_error_bound(kth_distance):
                return [j for _, j in neighbors]
        candidates = self.grid.find_candidates(self._encode_point(point), k)
        fraction = len(candidates) / point_count
        self.candidate_fraction += (fraction - self.candidate_fraction) / 20
        # Outliers make the grid coarse, and do not affect a tree.
        if not self.tree and self.candidate_fraction > 0.5:
            self.tree = VantagePointTree(self.points, self.approximate_distance)
        return candidates

    def _sort_exactly(self, query: Row, point_indices: list[int], k: int) -> list[int]:
        """Return up to k rows at each of these points, in the lesson's order."""
        if len(point_indices) == 1:
            return self.row_indices[point_indices[0]][:k]
        neighbors = []
        for j in point_indices:
            distance = self.distance(query, self.distinct_rows[j])
            neighbors += [(distance, i) for i in self.row_indices[j][:k]]
        return [i for _, i in sorted(neighbors)]

    def _compute_error_bound(self, approximate_distance: float) -> float:
        """Return the approximate distance beyond which a point is certainly farther."""
        if approximate_distance >= 1e100:  # squares may overflow, and so tie
            return math.inf
        return approximate_distance * ROUNDING_MARGIN + self.abs_tol


class MixedPrefilter(Prefilter):
    """A prefilter for mixed distance, on columns of either floats or strings.

    Give each category an axis, on which its rows lie at 0.5. Two different categories are
    then at Manhattan distance 1, as they are under mixed distance.
    """

    def __init__(
        self, rows: Sequence[Row], distance: Distance, categories: dict[int, set[str]]
    ) -> None:
        super().__init__(rows, distance, p=1)
        self.categories = categories
        self.numeric_columns = [j for j in range(len(rows[0])) if j not in categories]
        pairs = [(j, name) for j, names in categories.items() for name in sorted(names)]
        self.axes = {pair: axis for axis, pair in enumerate(pairs)}

    @classmethod
    def build(cls, rows: Sequence[Row], distance: Distance) -> Self | None:
        """Return a prefilter, or None for other column types or too many categories."""
        categories = {}
        for j, column in enumerate(zip(*rows)):
            cell_types = set(map(type, column))
            if all(issubclass(cell_type, str) for cell_type in cell_types):
                categories[j] = set(column)
            elif cell_types != {float}:
                return None
        if len(rows) * sum(map(len, categories.values())) > MAX_ONE_HOT_CELLS:
            return None
        return cls(rows, distance, categories)

    def _encode_point(self, point: Row) -> Vector:
        one_hot = [0.0] * len(self.axes)
        for j in self.categories:
            # An unseen category adds the same amount to every distance.
            if (j, point[j]) in self.axes:
                one_hot[self.axes[j, point[j]]] = 0.5
        return one_hot + [point[j] for j in self.numeric_columns]

    def _find_candidates(self, point: Row, k: int) -> Sequence[int]:
        for j, cell in enumerate(point):
            if not isinstance(cell, str if j in self.categories else float):
                return range(len(self.points))  # the triangle inequality may fail
        return super()._find_candidates(point, k)
