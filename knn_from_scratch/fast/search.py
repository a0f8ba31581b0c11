"""Select a search algorithm for a training set, by its row type and the query count."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Literal

from ..distances import Distance, Row
from ..neighbors import nearest
from .matches import MatchCounter, is_binary
from .prefilter import Prefilter
from .tree import VantagePointTree

type PrefilterFactory = Callable[[Sequence[Row], Distance], Prefilter | None]

# Building a tree costs about ten brute-force queries, and may save nothing.
MIN_TREE_QUERIES = 100
# A tree that measures a larger fraction of the rows is slower than brute force.
MAX_MEASURED_FRACTION = 0.75


class Search:
    """Finds the rows that `neighbors.nearest` finds, in the same order.

    It takes the first method that applies: match counts, if `counts_mismatches` says that
    the distance grows with them; the prefilter; a tree, which for `tree="auto"` is kept
    while it prunes enough rows; and the lesson's brute force.

    >>> list(Search([10, 20, 30], lambda a, b: abs(a - b)).find_neighbors([22, 0], 2))
    [[1, 2], [0, 1]]
    """

    def __init__(
        self,
        rows: Sequence[Row],
        distance: Distance,
        make_prefilter: PrefilterFactory | None = None,
        tree: Literal["always", "auto", "never"] = "never",
        counts_mismatches: bool = False,
    ) -> None:
        self.rows, self.distance = rows, distance
        self.make_prefilter, self.tree_policy = make_prefilter, tree
        self.match_counter = MatchCounter.build(rows) if counts_mismatches else None
        self.query_count = 0

    @cached_property
    def prefilter(self) -> Prefilter | None:
        """The prefilter, if the distance has one that suits the rows."""
        return (
            self.make_prefilter(self.rows, self.distance)
            if self.make_prefilter
            else None
        )

    @cached_property
    def tree(self) -> VantagePointTree:
        """A tree of all the rows."""
        return VantagePointTree(self.rows, self.distance)

    def find_neighbors(self, queries: Sequence[Row], k: int) -> Iterator[list[int]]:
        """Return an iterator over each query's list of its k nearest row indices."""
        k = min(k, len(self.rows))
        self.query_count += len(queries)
        return (self._search_query(query, k) for query in queries)

    def _search_query(self, query: Row, k: int) -> list[int]:
        if self.match_counter and is_binary(query):
            return self.match_counter.find_neighbors(query, k)
        if self.prefilter:
            self.prefilter.build_indexes(self.query_count)
            return self.prefilter.find_neighbors(query, k)
        if self._should_use_tree():
            return [i for _, i in self.tree.nearest(query, k)]
        return [i for _, i in nearest(self.rows, query, k, self.distance)]

    def _should_use_tree(self) -> bool:
        if self.tree_policy == "auto" and self.query_count >= MIN_TREE_QUERIES:
            return self.tree.measures_less_than(MAX_MEASURED_FRACTION)
        return self.tree_policy == "always"
