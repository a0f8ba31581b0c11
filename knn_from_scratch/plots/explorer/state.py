"""The explorer's settings, and the results derived from them. This module does not draw.

Neighbors come from the library's own classifier. Points are always in the data's own
units, and scaling happens inside the model.
"""

import math
from collections import Counter
from dataclasses import dataclass
from random import Random

from knn_from_scratch.distances import Vector
from knn_from_scratch.library.distances.floats import compute_euclidean
from knn_from_scratch.library.distances.registry import find_metric
from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.models.encoder import TableEncoder
from knn_from_scratch.library.models.knn import KNeighborsClassifier, validate_k
from knn_from_scratch.library.models.pipeline import make_pipeline
from knn_from_scratch.library.validation import (
    check_choice,
    validate_integer,
    validate_vector,
)
from knn_from_scratch.neighbors import Label, majority_vote, winner
from knn_from_scratch.scores import accuracy
from knn_from_scratch.splitting import pick, shuffled

from ..coordinates import (
    ORIGIN,
    Point,
    Viewport,
    fit_viewport,
    make_polar_point,
    subdivide_interval,
    trace_unit_ball,
)
from ..regions import Regions, trace_regions, trace_wedges
from .data import MIN_ROWS, PlanarData, check_drawable, split_by_group

METRICS = ["euclidean", "manhattan", "chebyshev", "cosine"]
DEFAULT_K = 5
# These bound the time of a redraw, and the memory of the cache.
GRID_STEPS = 56
MAX_BISECTION_QUERIES = 600
MAX_CACHED_RANKINGS = 30_000


@dataclass
class Vote:
    """The query's neighbors, and the prediction that follows from their labels."""

    neighbors: list[int]  # indices into the data's points, nearest first
    radius: float  # the distance to the last of them
    counts: Counter[Label]
    winner: Label


class ExplorerState:
    """k-NN, trained on a random half of `data`.

    Assign to `query` directly, and change the other settings by their methods.
    """

    def __init__(
        self,
        data: PlanarData,
        k: int | None = None,
        metric: str = "euclidean",
        scale: bool = False,
        query: Vector | None = None,
        seed: int = 0,
    ) -> None:
        self.data = data
        self.k = DEFAULT_K
        self.scale = scale
        self._rng = Random(validate_integer(seed, "seed", minimum=0))
        self._shuffled_indices = shuffled(range(len(data.points)), self._rng)
        self.set_metric(metric)
        if k is not None:
            self.k = validate_k(k, len(self.train))
        self.query = self._choose_query() if query is None else _validate_query(query)

    def set_k(self, k: int) -> None:
        """Set k, clamped to the range from 1 to the number of training rows."""
        self.k = max(1, min(k, len(self.train)))

    def set_metric(self, metric: str) -> None:
        """Refit with `metric`. If it cannot be used, raise ValueError and change nothing."""
        check_choice(metric, "metric", METRICS)
        is_angular = find_metric(metric).measures_angles
        indices = self._shuffled_indices
        if is_angular:
            indices = [i for i in indices if self.data.points[i] != ORIGIN]
            if len(indices) < MIN_ROWS:
                raise InputValueError(
                    f"Cosine needs {MIN_ROWS} rows that are not at (0, 0), got {len(indices)}."
                )
        self.train, self.test = split_by_group(self.data, indices)
        self.metric, self.is_angular = metric, is_angular
        self._fit_model()

    def set_scale(self, scale: bool) -> None:
        self.scale = scale
        self._fit_model()

    def resample_rows(self) -> None:
        """Draw a new split into training and test rows."""
        self._shuffled_indices = shuffled(self._shuffled_indices, self._rng)
        self.set_metric(self.metric)

    def describe_excluded_rows(self) -> str:
        """Return a sentence that counts the excluded rows by cause, or "" if there are none."""
        causes = []
        if self.data.incomplete_row_count:
            causes.append(f"{self.data.incomplete_row_count} with a missing value")
        if self.is_angular and (origin_count := self.data.points.count(ORIGIN)):
            causes.append(f"{origin_count} at (0, 0), with no direction")
        return f"Rows excluded: {'; '.join(causes)}." if causes else ""

    def predict(self, points: list[Point]) -> list[Label]:
        """Return the predicted label of each of `points`."""
        return [majority_vote(labels[: self.k]) for labels in self._rank_labels(points)]

    def compute_accuracy(self, indices: list[int]) -> float:
        """Return the accuracy on the rows at `indices`, such as `train` or `test`."""
        predictions = self.predict(pick(self.data.points, indices))
        return accuracy(pick(self.data.labels, indices), predictions)

    def compute_regions(self, viewport: Viewport) -> Regions:
        """Return each class's decision region within `viewport`."""
        if self.is_angular:
            return trace_wedges(self.predict, viewport, 8 * GRID_STEPS)
        # Where one feature dominates the distance, the regions are thin stripes. So the
        # grid's cells are made square in the classifier's units, within limits.
        x_unit, y_unit = self._compute_units()
        aspect_ratio = (viewport.width / x_unit) / (viewport.height / y_unit)
        factor = min(max(math.sqrt(aspect_ratio), 1 / 4), 4)
        column_count, row_count = round(GRID_STEPS * factor), round(GRID_STEPS / factor)
        return trace_regions(
            self.predict, viewport, column_count, row_count, MAX_BISECTION_QUERIES
        )

    def compute_home_viewport(self) -> Viewport:
        """Return a viewport that contains all the points and the query, for square axes."""
        points = [*self.data.points, self.query]
        if self.is_angular:
            points.append(ORIGIN)
        viewport = fit_viewport(points, margin=0.06)
        # Equal units keep a circle round, unless they confine the data to a narrow band.
        short_side, long_side = sorted([viewport.width, viewport.height])
        if long_side > 3 * short_side:
            return viewport
        x_padding = (long_side - viewport.width) / 2
        y_padding = (long_side - viewport.height) / 2
        return Viewport(
            viewport.left - x_padding,
            viewport.right + x_padding,
            viewport.bottom - y_padding,
            viewport.top + y_padding,
        )

    def compute_vote(self) -> Vote | None:
        """Return the vote at the query, or None if the metric is undefined there."""
        if self.is_angular and self.query == ORIGIN:
            return None
        queries = self._model.preprocess([self.query])
        [distances], [indices] = self._classifier.kneighbors(queries, self.k)
        neighbors = pick(self.train, indices)
        counts = Counter(pick(self.data.labels, neighbors))
        return Vote(neighbors, distances[-1], counts, winner(counts))

    def trace_ball(self, vote: Vote, viewport: Viewport) -> list[Point]:
        """Return the outline of the ball of `vote.radius` around the query."""
        if self.is_angular:
            return self._trace_wedge(self.data.points[vote.neighbors[-1]], viewport)
        distance = find_metric(self.metric).function
        x, y = self.query
        x_unit, y_unit = self._compute_units()
        return [
            (x + vote.radius * dx * x_unit, y + vote.radius * dy * y_unit)
            for dx, dy in trace_unit_ball(lambda v: distance(v, ORIGIN))
        ]

    def _trace_wedge(self, last_neighbor: Point, viewport: Viewport) -> list[Point]:
        """Return cosine's ball, an unbounded wedge, truncated outside `viewport`."""
        x_unit, y_unit = self._compute_units()

        def compute_angle(point: Point) -> float:
            return math.atan2(point[1] / y_unit, point[0] / x_unit)

        query_angle = compute_angle(self.query)
        half_angle = abs(
            math.remainder(compute_angle(last_neighbor) - query_angle, math.tau)
        )
        max_x = max(abs(viewport.left), abs(viewport.right)) / x_unit
        max_y = max(abs(viewport.bottom), abs(viewport.top)) / y_unit
        radius = 2 * compute_euclidean(ORIGIN, (max_x, max_y))
        angles = subdivide_interval(
            query_angle - half_angle, query_angle + half_angle, 30
        )
        arc = [make_polar_point(radius, angle) for angle in angles]
        return [ORIGIN, *((x * x_unit, y * y_unit) for x, y in arc)]

    def _compute_units(self) -> Point:
        """Return the change in each feature that is a change of 1 after preprocessing."""
        # The scaler treats a range of a few ulps as one value, so measure well outside it.
        bounds = fit_viewport(pick(self.data.points, self.train), margin=1)
        corners = [(bounds.left, bounds.bottom), (bounds.right, bounds.top)]
        (left, bottom), (right, top) = self._model.preprocess(corners)
        return bounds.width / (right - left), bounds.height / (top - bottom)

    def _fit_model(self) -> None:
        self.set_k(self.k)
        self._classifier = KNeighborsClassifier(metric=self.metric)
        self._model = make_pipeline(TableEncoder(scale=self.scale), self._classifier)
        self._train_labels = pick(self.data.labels, self.train)
        self._model.fit(pick(self.data.points, self.train), self._train_labels)
        self._ranking_cache: dict[Point, list[Label]] = {}

    def _rank_labels(self, points: list[Point]) -> list[list[Label]]:
        """Return all the training labels, nearest first, for each of `points`.

        The rankings are cached, so that a change of k needs no new search.
        """
        if len(self._ranking_cache) > MAX_CACHED_RANKINGS:
            self._ranking_cache.clear()
        uncached = [point for point in points if point not in self._ranking_cache]
        if uncached:
            rankings = self._classifier.kneighbors(
                self._model.preprocess(uncached), len(self.train), return_distance=False
            )
            for point, indices in zip(uncached, rankings):
                self._ranking_cache[point] = pick(self._train_labels, indices)
        return [self._ranking_cache[point] for point in points]

    def _choose_query(self) -> Point:
        """Return the test point whose winning class has the smallest vote count."""
        points: list[Point] = pick(self.data.points, self.test)
        winning_counts = [
            max(Counter(labels[: self.k]).values())
            for labels in self._rank_labels(points)
        ]
        return points[winning_counts.index(min(winning_counts))]


def _validate_query(query: Vector) -> Point:
    coordinates = validate_vector(query, "query")
    if len(coordinates) != 2:
        raise InputValueError(f"query must have 2 coordinates, got {len(coordinates)}.")
    check_drawable(coordinates, "query")
    return coordinates[0], coordinates[1]
