"""Cached rankings: an experiment need not search for a row's neighbors twice.

Folds, fractions and repeats change which rows are for training, but not the distance
between two rows. So cache a prefix of each row's ranking of all the rows. In any split,
its k nearest training rows are the first k in the ranking that are in the training set.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from operator import ne

from ..distances import Row
from .search import Search

MAX_RANKING_LENGTH = 600  # beyond this, a search of the training rows is cheaper


class RankingCache:
    """Finds each test row's nearest training rows, for any number of splits.

    >>> cache = RankingCache(Search([0, 1, 3, 7], lambda a, b: abs(a - b)))
    >>> list(cache.find_neighbors(train=[0, 3], test=[1, 2], k=1))
    [[0], [0]]
    """

    def __init__(self, search: Search) -> None:
        self.search = search
        self.rankings = [array("I")] * len(search.rows)
        # The result of `_find_tie_ranks`, for each ranking that has needed it.
        self.tie_ranks: dict[int, array[int] | None] = {}

    def find_neighbors(
        self, train: list[int], test: list[int], k: int
    ) -> Iterator[list[int]]:
        """Yield each test row's k nearest training rows, until a ranking gets too long.

        Of equally distant rows, the one that comes earlier in `train` is nearer.
        """
        rows = self.search.rows
        training_set = set(train)
        if len(training_set) < len(train):  # a ranking cannot repeat a training row
            return
        # A ranking breaks ties by row index, which suits only a sorted `train`.
        positions = (
            None if train == sorted(train) else {i: n for n, i in enumerate(train)}
        )
        # With a margin of 8 training rows, a prefix this long nearly always holds k.
        expected_length = (k + 8) * len(rows) // len(train) - 5
        for query in test:
            while True:
                ranking = self.rankings[query]
                neighbors = list(islice(filter(training_set.__contains__, ranking), k))
                if len(neighbors) == k and positions:
                    neighbors = self._break_ties(query, neighbors, positions)
                if len(neighbors) == k:
                    break
                length = max(expected_length, 2 * len(ranking))
                if min(length, len(rows)) > MAX_RANKING_LENGTH:
                    return
                [longer_ranking] = self.search.find_neighbors([rows[query]], length)
                self.rankings[query] = array("I", longer_ranking)
                self.tie_ranks.pop(query, None)
            yield neighbors

    def _break_ties(
        self, query: int, neighbors: list[int], positions: dict[int, int]
    ) -> list[int]:
        """Return the neighbors with ties broken by `positions`, and not by row index.

        Return [] if rows beyond the end of the ranking may tie with the last neighbor.
        """
        ranking, rows = self.rankings[query], self.search.rows
        if query not in self.tie_ranks:
            self.tie_ranks[query] = self._find_tie_ranks(rows[query], ranking)
        tie_ranks = self.tie_ranks[query]
        is_complete = len(ranking) == len(rows)
        if tie_ranks is None:
            return neighbors if is_complete or neighbors[-1] != ranking[-1] else []
        end = bisect_right(tie_ranks, tie_ranks[ranking.index(neighbors[-1])])
        if end == len(ranking) and not is_complete:
            return []
        candidates = [
            (tie_rank, positions[i], i)
            for tie_rank, i in zip(tie_ranks, ranking[:end])
            if i in positions
        ]
        return [i for _, _, i in sorted(candidates)[: len(neighbors)]]

    def _find_tie_ranks(self, query: Row, ranking: array[int]) -> array[int] | None:
        """Return the dense rank of each row's distance, or None if no two are equal."""
        search = self.search
        if search.prefilter and not search.prefilter.may_have_ties(query, ranking):
            return None
        distances = [search.distance(query, search.rows[i]) for i in ranking]
        return array("H", accumulate(map(ne, distances, distances[1:]), initial=0))
