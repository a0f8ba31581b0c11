"""k-NN with scikit-learn's interface, and votes that are weighted by distance."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from knn_from_scratch.distances import Distance, Row
from knn_from_scratch.fast.votes import find_majority
from knn_from_scratch.neighbors import Label, knn_predict, winner

from ..columns import check_numbers_are_parsed, check_query_types
from ..distances.registry import METRICS, Metric, find_metric
from ..errors import InputValueError
from ..validation import check_choice, validate_integer, validate_targets
from .base import Classifier

# A caller's formula can round a distance of 0 to slightly below it.
NEGATIVE_DISTANCE_TOLERANCE = 1e-9


@dataclass(eq=False)
class KNeighborsClassifier(Classifier):
    """k-NN with scikit-learn's interface. The algorithm is in knn_from_scratch.neighbors.

    `weights` is "uniform" or "distance". `metric` is a name, or any function of two
    rows; `p` belongs to "minkowski". `algorithm` changes only the speed: it is "auto",
    "tree", or "brute", which runs the lesson alone.

    >>> model = KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"])
    >>> model.predict([[1.5], [8]])
    ['a', 'b']
    >>> model.kneighbors([[8]])
    ([[1.0, 6.0, 7.0]], [[3, 2, 1]])
    """

    n_neighbors: int = 5
    _: KW_ONLY
    weights: str = "uniform"
    metric: str | Distance = "minkowski"
    p: float = 2
    algorithm: str = "auto"

    training_data_attributes = ("rows_", "labels_", "search_")

    def fit(self, X: Any, y: Sequence[Label]) -> Self:
        """Store the training rows and labels. k-NN has no other training step."""
        self.check_parameters()
        metric = find_metric(self.metric, self.p)
        rows = metric.validate_input(X)
        _check_string_rows(rows, metric)
        if metric is METRICS["mixed"]:
            check_numbers_are_parsed(dict(enumerate(zip(*rows))))
        self.rows_, self.labels_ = rows, validate_targets(rows, y)
        self.classes_ = sorted(set(self.labels_))
        self.metric_ = metric
        self.search_ = metric.make_search(rows, self.algorithm)
        self._fitted_parameters = (self.metric, self.p, self.algorithm)
        self._record_columns(X, None if metric.ragged else len(rows[0]))
        return self

    def predict(self, X: Any) -> list[Label]:
        """Return, for each row of `X`, the label that wins its neighbors' vote."""
        if self.algorithm == "brute" and self.weights == "uniform":
            queries, k = self.validate_queries(X, self.n_neighbors)
            distance = self.metric_.distance
            return knn_predict(self.rows_, self.labels_, queries, k, distance)
        return [label for [label] in self.predict_for_each_k(X, [self.n_neighbors])]

    def predict_for_each_k(self, X: Any, ks: list[int]) -> Iterator[list[Label]]:
        """Yield, for each row of `X`, the label that each k in `ks` predicts."""
        queries, max_k = self.validate_queries(X, max(ks))
        for query, indices in zip(queries, self.search_.find_neighbors(queries, max_k)):
            yield self.find_winners(query, indices, ks)

    def predict_proba(self, X: Any) -> list[list[float]]:
        """Return, for each row of `X`, each class's fraction of the vote, as in `classes_`."""
        queries, k = self.validate_queries(X, self.n_neighbors)
        probabilities = []
        for query, indices in zip(queries, self.search_.find_neighbors(queries, k)):
            labels = [self.labels_[i] for i in indices]
            votes: Mapping[Label, float] = Counter(labels)
            if self.weights == "distance":
                votes = _count_weighted_votes(
                    self._compute_distances(query, indices), labels
                )
            total = sum(votes.values())
            probabilities.append(
                [votes.get(label, 0) / total for label in self.classes_]
            )
        return probabilities

    def kneighbors(
        self,
        X: Any = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> Any:
        """Return the distances and the indices of each row's neighbors, nearest first.

        Without X, each training row is a query, and is not its own neighbor.
        """
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if X is not None:
            queries, k = self.validate_queries(X, k)
            neighbor_lists = list(self.search_.find_neighbors(queries, k))
        else:
            self._check_fitted()
            k = validate_k(k, len(self.rows_) - 1, "other training rows")
            queries, _ = self.validate_queries(self.rows_, k)
            # A row is excluded by its index: with duplicates, it need not come first.
            neighbor_lists = [
                [i for i in indices if i != own_index][:k]
                for own_index, indices in enumerate(
                    self.search_.find_neighbors(queries, k + 1)
                )
            ]
        if not return_distance:
            return neighbor_lists
        return list(
            map(self._compute_distances, queries, neighbor_lists)
        ), neighbor_lists

    def kneighbors_graph(
        self, X: Any = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> list[list[float]]:
        """Return a matrix with a row for each query and a column for each training row.

        A neighbor's cell holds 1, or its distance if `mode` is "distance".
        """
        check_choice(mode, "mode", ["connectivity", "distance"])
        graph = []
        for distances, indices in zip(*self.kneighbors(X, n_neighbors)):
            cells = [0.0] * len(self.rows_)
            for distance, i in zip(distances, indices):
                cells[i] = distance if mode == "distance" else 1.0
            graph.append(cells)
        return graph

    def find_winners(
        self, query: Row, indices: list[int], ks: list[int]
    ) -> list[Label]:
        """Return, for each k in `ks`, the winning label among the first k of `indices`."""
        labels = [self.labels_[i] for i in indices]
        # A unanimous vote needs no count. A custom metric's weights are still validated.
        if labels.count(labels[0]) == len(labels) and not callable(self.metric):
            return [labels[0]] * len(ks)
        if self.weights == "uniform":
            return [find_majority(labels[:k]) for k in ks]
        distances = self._compute_distances(query, indices)
        return [winner(_count_weighted_votes(distances[:k], labels)) for k in ks]

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X`, validated for this model's metric."""
        return find_metric(self.metric, self.p).validate_input(X)

    def validate_queries(self, X: Any, k: Any) -> tuple[list[Row], int]:
        """Return the rows of `X` and `k`, validated against the fitted model."""
        queries = self._validate_new_rows(X)
        if isinstance(self.rows_[0], str):
            _check_string_rows(queries, self.metric_)
        if queries and self.metric_ in (METRICS["mixed"], METRICS["hamming"]):
            check_query_types(self.rows_, queries)
        self.check_parameters()
        if self._fitted_parameters != (self.metric, self.p, self.algorithm):
            raise InputValueError(
                f"(metric, p, algorithm) has changed from {self._fitted_parameters} to "
                f"{self.metric, self.p, self.algorithm}. Call fit again."
            )
        return queries, validate_k(k, len(self.rows_))

    def check_parameters(self) -> None:
        """Raise ValueError for an unknown parameter value, or an invalid combination."""
        metric = find_metric(self.metric, self.p)
        if getattr(self.metric, "__name__", None) == "cosine_similarity":
            raise InputValueError(
                "metric is cosine_similarity, which is largest for the nearest rows. "
                'Pass cosine_distance, or "cosine".'
            )
        validate_integer(self.n_neighbors, "k (n_neighbors)")
        check_choice(self.weights, "weights", ["uniform", "distance"])
        check_choice(self.algorithm, "algorithm", ["auto", "brute", "tree"])
        if self.algorithm == "tree" and metric.obeys_triangle_inequality is False:
            raise InputValueError(
                'algorithm="tree" needs the triangle inequality, which this metric violates '
                f'(metric={self.metric!r}, p={self.p}). Use algorithm="brute".'
            )

    def _compute_distances(self, query: Row, indices: list[int]) -> list[float]:
        return [float(self.search_.distance(query, self.rows_[i])) for i in indices]


def _check_string_rows(rows: list[Row], metric: Metric) -> None:
    """Raise ValueError if edit distance would compare one-item lists, and not letters."""
    if metric is METRICS["edit"] and all(
        isinstance(row, list) and len(row) == 1 and isinstance(row[0], str)
        for row in rows
    ):
        raise InputValueError(
            f"Each row of X is a list of one word, such as {rows[0]!r}. For edit distance, "
            'pass the words themselves: ["cat", "dog"], or one column of a frame.'
        )


def _count_weighted_votes(
    distances: list[float], labels: list[Label]
) -> dict[Label, float]:
    """Return each label's sum of 1 / distance. `distances` must be sorted.

    >>> _count_weighted_votes([0.5, 2.0, 4.0], ["b", "a", "a"])
    {'b': 2.0, 'a': 0.75}
    """
    min_distance = distances[0]
    if min_distance < -NEGATIVE_DISTANCE_TOLERANCE:
        raise InputValueError(
            f"metric returned {min_distance}. weights='distance' needs it non-negative."
        )
    if min_distance < 0:
        min_distance, distances = 0.0, [max(distance, 0.0) for distance in distances]
    # Where 1/distance is infinite or 0, the nearest neighbors vote alone.
    if not 1e-300 < min_distance < math.inf:
        distances = [1.0] * distances.count(min_distance)
    votes: dict[Label, float] = {}
    for distance, label in zip(distances, labels):
        votes[label] = votes.get(label, 0) + 1 / distance
    return votes


def validate_k(k: Any, available_count: int, description: str = "training rows") -> int:
    """Return `k` as an int. Raise ValueError unless it is from 1 to `available_count`."""
    count = validate_integer(k, "k (n_neighbors)")
    if count > available_count:
        raise InputValueError(
            f"k (n_neighbors) is {k}, but the number of {description} is "
            f"{available_count}. Lower k, or train on more rows."
        )
    return count
