"""A vantage-point tree: the triangle inequality lets a search skip rows.

Pick a row v, and sort the others by their distance from it. If a row x is within
`radius` of a query q, the triangle inequality says that

    d(v, x) <= d(v, q) + radius    and    d(v, q) <= d(v, x) + radius

So one measurement, d(v, q), rules out every row that fails either test. The tree never
reads a row's features, so it supports any metric, edit distance included.
"""

import sys
from bisect import insort
from collections.abc import Sequence
from math import inf

from ..distances import Distance, Row
from ..neighbors import Neighbor

# The bounds are widened by a factor, and the radius by the smallest normal float,
# so that rounding hides no neighbor.
ROUNDING_MARGIN = 1 + 1e-9
MIN_NORMAL_FLOAT = sys.float_info.min


class Node:
    """A subtree whose distances to the parent's vantage point are in [`low`, `high`].

    A leaf keeps them in `members`, each as (that distance, row index). Any other node
    takes one as its own `vantage`, and splits the rest into a near and a far child.
    """

    def __init__(self, members: list[Neighbor], tree: VantagePointTree) -> None:
        rows, distance = tree.rows, tree.distance
        self.low, self.high = members[0][0], members[-1][0]
        if len(members) <= tree.leaf_size:
            self.members = members
            return
        self.members = []
        self.vantage = rows[members[-1][1]]  # the farthest row spreads distances most
        self.duplicates: list[int] = []  # the rows equal to it, measured once
        remaining = []
        for _, i in members:
            if rows[i] == self.vantage:
                self.duplicates.append(i)
            else:
                remaining.append((distance(self.vantage, rows[i]), i))
        remaining.sort()
        # Halving by count keeps the tree shallow, however the distances tie.
        children = remaining[: len(remaining) // 2], remaining[len(remaining) // 2 :]
        self.children: list[Node] = [Node(child, tree) for child in children if child]


class VantagePointTree:
    """Returns the same neighbors as `neighbors.nearest`, if the distance is a metric.

    >>> tree = VantagePointTree(range(1000), lambda a, b: abs(a - b))
    >>> tree.nearest(500.25, 2)
    [(0.25, 500), (0.75, 501)]
    """

    def __init__(
        self, rows: Sequence[Row], distance: Distance, leaf_size: int = 16
    ) -> None:
        self.rows, self.distance, self.leaf_size = rows, distance, leaf_size
        self.root = Node([(0.0, i) for i in range(len(rows))], self)
        self.query_count = 0
        self.measured = 0

    def measures_less_than(self, fraction: float) -> bool:
        """Return whether the average search measures less than `fraction` of the rows.

        It tolerates three extra full scans, so that a few slow queries do not dominate.
        """
        return self.measured < (fraction * self.query_count + 3) * len(self.rows)

    def nearest(self, query: Row, k: int) -> list[Neighbor]:
        """Return the k nearest rows, each as (distance, row index)."""
        rows, distance = self.rows, self.distance
        neighbors = [(inf, len(rows))] * k  # sentinels, farther than any row
        radius = inf  # no row farther than this can join `neighbors`
        stack = [(self.root, 0.0)]  # each with d(query, its parent's vantage row)
        measured = 0
        while stack:
            node, query_to_parent = stack.pop()
            # Rows outside this ring around the parent's vantage row fail one of the tests.
            inner_bound = query_to_parent / ROUNDING_MARGIN - radius
            outer_bound = (query_to_parent + radius) * ROUNDING_MARGIN
            if inner_bound == inf:  # a distance that overflowed rules nothing out
                inner_bound = 0
            if node.high < inner_bound or node.low > outer_bound:
                continue
            if node.members:
                for row_to_parent, i in node.members:
                    if row_to_parent < inner_bound or row_to_parent > outer_bound:
                        continue
                    d = distance(query, rows[i])
                    measured += 1
                    if d <= radius:
                        radius = _insert_neighbor(neighbors, d, i)
                continue
            d = distance(query, node.vantage)
            measured += 1
            if d <= radius:
                for i in node.duplicates[:k]:
                    radius = _insert_neighbor(neighbors, d, i)
            # Visit the nearer child first, so that the radius shrinks early.
            children = node.children
            if children and d < children[-1].low:
                children = children[::-1]
            for child in children:
                stack.append((child, d))
        self.query_count += 1
        self.measured += measured
        return neighbors


def _insert_neighbor(neighbors: list[Neighbor], distance: float, i: int) -> float:
    """Insert row `i`, drop the farthest of `neighbors`, and return the new radius."""
    insort(neighbors, (distance, i))
    neighbors.pop()
    return neighbors[-1][0] + MIN_NORMAL_FLOAT
