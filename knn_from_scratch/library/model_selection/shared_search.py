"""k-NN's predictions for many splits and many k, with shared neighbor searches.

One search for the largest k serves every smaller k. If the steps before k-NN only impute
and rescale, the splits share work too:

    a split scales the rows as the whole table would     cached rankings (fast/rankings.py)
    it does not, and the distance is Euclidean           one grid (fast/weighted.py)

Any test row that those leave undecided is predicted by a model fitted to the split.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from knn_from_scratch.distances import Row
from knn_from_scratch.fast.rankings import RankingCache
from knn_from_scratch.fast.votes import find_certain_winner
from knn_from_scratch.fast.weighted import WeightedGrid
from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import pick

from ..distances.registry import METRICS, find_metric
from ..models.base import Model, clone_model
from ..models.knn import KNeighborsClassifier, validate_k
from ..models.pipeline import Pipeline, get_steps
from .shared_preprocessing import SharedPreprocessing

type RowGetter = Callable[[list[int]], tuple[list[Row], list[Label]]]
# Pairs of a test row's index, and the label that each k predicts for it.
type Predictions = Iterator[tuple[int, list[Label]]]
# For each test row and each k, training rows that include the k nearest.
type Candidates = Iterator[list[list[int]]]

# With more votes than this in a split, fitting a model costs less than using candidates.
MAX_CANDIDATE_VOTES = 150
# Scaling and ranking all the rows saves time only if several splits use the rankings.
SPLITS_BEFORE_RANKING = 3


class SharedSearch:
    """Predicts for the library's k-NN, alone or as the last step of a pipeline."""

    def __init__(
        self,
        model: Model,
        rows: list[Row],
        labels: list[Label],
        take_rows: RowGetter,
        ks: list[int],
    ) -> None:
        self.model, self.rows, self.labels = model, rows, labels
        self.take_rows, self.ks = take_rows, ks
        *self.steps, self.knn = get_steps(clone_model(model))
        self.knn.check_parameters()
        self.metric = find_metric(self.knn.metric, self.knn.p)
        self.preprocessing = SharedPreprocessing.build(self.steps, rows, self.metric)
        self.full_range_split_count = 0

    def predict(self, train: list[int], test: list[int]) -> Predictions:
        """Yield the predictions of the model as fitted to `train`, in any order."""
        validate_k(max(self.ks), len(train))
        undecided_indices = dict.fromkeys(test)
        for query, predictions in self._predict_with_shared_work(
            train, list(undecided_indices)
        ):
            del undecided_indices[query]
            yield query, predictions
        if undecided_indices:
            yield from self._fit_and_predict(train, list(undecided_indices))

    def _fit_and_predict(self, train: list[int], test: list[int]) -> Predictions:
        model: Any = clone_model(self.model)
        model.fit(*self.take_rows(train))
        queries, _ = self.take_rows(test)
        if isinstance(model, Pipeline):
            queries = model.preprocess(queries)
        return zip(test, get_steps(model)[-1].predict_for_each_k(queries, self.ks))

    def _predict_with_shared_work(
        self, train: list[int], test: list[int]
    ) -> Predictions:
        """Yield predictions for as many of the test rows as shared work can decide."""
        if not self.steps:
            return self._predict_from_rankings(train, test)
        preprocessing = self.preprocessing
        if not preprocessing or not preprocessing.select_split(train):
            return iter([])
        can_rank = False
        if preprocessing.scales_like_whole_table:
            self.full_range_split_count += 1
            can_rank = self.full_range_split_count > SPLITS_BEFORE_RANKING
        # An imputed value changes with the split, so its row is in no shared search.
        queries = [i for i in test if i not in preprocessing.incomplete_rows]
        complete_train = preprocessing.complete_train
        if can_rank and len(complete_train) == len(train):
            return self._predict_from_rankings(train, queries)

        has_few_votes = len(test) * len(self.ks) <= MAX_CANDIDATE_VOTES
        if not has_few_votes or len(complete_train) < max(*self.ks, 0.75 * len(train)):
            return iter([])
        if can_rank:
            candidates = self._find_candidates_by_rank(complete_train, queries)
        else:
            candidates = self._find_candidates_by_grid(preprocessing, queries)
        return self._predict_from_candidates(preprocessing, queries, candidates)

    def _predict_from_rankings(self, train: list[int], test: list[int]) -> Predictions:
        knn, cache = self._ranking_cache
        neighbor_lists = cache.find_neighbors(train, test, max(self.ks))
        for neighbors, query in zip(neighbor_lists, test):
            yield query, knn.find_winners(knn.rows_[query], neighbors, self.ks)

    def _find_candidates_by_rank(self, train: list[int], test: list[int]) -> Candidates:
        _, cache = self._ranking_cache
        for neighbors in cache.find_neighbors(train, test, max(self.ks)):
            yield [neighbors[:k] for k in self.ks]

    def _find_candidates_by_grid(
        self, preprocessing: SharedPreprocessing, test: list[int]
    ) -> Candidates:
        if self.metric is not METRICS["euclidean"]:
            return
        spans = preprocessing.compute_scaled_spans()
        if spans and self._grid.select_split(preprocessing.complete_train, spans):
            for query in test:
                yield self._grid.find_candidates(query, self.ks)

    def _predict_from_candidates(
        self,
        preprocessing: SharedPreprocessing,
        test: list[int],
        candidates: Candidates,
    ) -> Predictions:
        """Decide each vote from the candidates' labels, or else by an exact search of them."""
        train, imputed = preprocessing.train, preprocessing.incomplete_train
        undecided_indices: list[int] = []
        search_rows = set(imputed)
        for candidates_by_k, query in zip(candidates, test):
            winners = [
                self._find_certain_winner(indices + imputed, k)
                for indices, k in zip(candidates_by_k, self.ks)
            ]
            if None not in winners:
                yield query, winners
                continue
            undecided_indices.append(query)
            search_rows.update(chain(*candidates_by_k))
            # Outliers, duplicates or many columns can make the grid too coarse to help.
            if len(search_rows) > len(train) / 2:
                return
        if undecided_indices:
            indices = [i for i in train if i in search_rows]
            self.knn.fit(preprocessing.transform(indices), pick(self.labels, indices))
            queries = preprocessing.transform(undecided_indices)
            yield from zip(
                undecided_indices, self.knn.predict_for_each_k(queries, self.ks)
            )

    def _find_certain_winner(self, candidates: list[int], k: int) -> Label | None:
        labels = pick(self.labels, candidates)
        if self.knn.weights == "uniform":
            return find_certain_winner(labels, k)
        return labels[0] if len(set(labels)) == 1 else None

    @cached_property
    def _complete_rows(self) -> list[Row]:
        """All the rows, with a placeholder for each missing value."""
        return self.preprocessing.placeholder_rows if self.preprocessing else self.rows

    @cached_property
    def _ranking_cache(self) -> tuple[KNeighborsClassifier, RankingCache]:
        """k-NN as fitted to all the rows, and a cache of their rankings."""
        model = clone_model(self.model)
        model.fit(self._complete_rows, self.labels)
        knn = get_steps(model)[-1]
        return knn, RankingCache(knn.search_)

    @cached_property
    def _grid(self) -> WeightedGrid:
        return WeightedGrid(self._complete_rows)
