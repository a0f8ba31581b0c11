"""The registry of distances, for `metric=`, `--metric` and `knn axioms`.

A new distance needs its lesson, and one entry in METRICS.
"""

import math
import sys
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from knn_from_scratch import distances, norms, strings
from knn_from_scratch.distances import Distance, Row
from knn_from_scratch.fast.edits import compute_edit_distance
from knn_from_scratch.fast.prefilter import MixedPrefilter, Prefilter
from knn_from_scratch.fast.search import PrefilterFactory, Search

from ..errors import InputValueError
from ..validation import (
    RowFromArray,
    RowValidator,
    check_choice,
    inherit_validation,
    is_array_input,
    validate_exponent,
    validate_item,
    validate_mixed_row,
    validate_pair,
    validate_rows,
    validate_sequence,
    validate_vector,
)
from ..wrapping import get_lesson
from . import floats
from .vectors import angular_distance


@dataclass(frozen=True)
class Metric:
    """A distance function, with its input validation and its optimizations."""

    # The lesson's function, or the public one if there is no lesson.
    function: Distance
    # Its replacement, if rounding or overflow can corrupt its result.
    guarded_function: Distance | None = None
    validate_row: RowValidator = validate_vector
    # Whether rows may differ in length.
    ragged: bool = False
    # None if unknown, as for a custom metric.
    obeys_triangle_inequality: bool | None = None
    # From fast/: a faster function with the same results, and a Prefilter factory.
    optimized_function: Distance | None = None
    make_prefilter: PrefilterFactory | None = None
    # Whether, on rows of 0 and 1, it strictly increases with the number of mismatches.
    counts_mismatches: bool = False

    @property
    def distance(self) -> Distance:
        """The distance function for rows that are validated already."""
        return self.guarded_function or self.function

    @property
    def measures_angles(self) -> bool:
        """Whether the metric depends on directions, so is not translation invariant."""
        return self.validate_row is _validate_nonzero_vector

    @property
    def measures_strings(self) -> bool:
        """Whether the metric is defined on strings and other sequences."""
        return self.validate_row is validate_sequence

    def measure(self, a: Row, b: Row) -> float:
        """Validate `a` and `b`, and return their distance."""
        if self.ragged:
            return self.distance(self.validate_row(a, "a"), self.validate_row(b, "b"))
        return self.distance(*validate_pair(a, b, self.validate_row))

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X`, validated for `distance`."""
        rows = validate_rows(X, self.validate_row, ragged=self.ragged)
        if self.validate_row is _validate_opaque_row and is_array_input(rows):
            return inherit_validation(
                rows, [ArrayRow(x) if type(x) is list else x for x in rows]
            )
        return rows

    def make_search(self, rows: list[Row], algorithm: str) -> Search:
        """Return a search of `rows`, with every optimization that `algorithm` allows."""
        if algorithm == "brute":
            return Search(rows, self.distance)
        distance = self.optimized_function or self.distance
        if algorithm == "tree":
            return Search(rows, distance, tree="always")
        return Search(
            rows,
            distance,
            self.make_prefilter,
            tree="auto" if self.obeys_triangle_inequality else "never",
            counts_mismatches=self.counts_mismatches,
        )


def _validate_nonzero_vector(row: Any, name: str) -> list[float]:
    vector = validate_vector(row, name)
    floats.check_nonzero_vector(vector, name)
    return vector


METRICS = {
    "euclidean": Metric(
        distances.euclidean,
        floats.compute_euclidean,
        obeys_triangle_inequality=True,
        make_prefilter=Prefilter,
        counts_mismatches=True,
    ),
    "manhattan": Metric(
        distances.manhattan,
        obeys_triangle_inequality=True,
        make_prefilter=partial(Prefilter, p=1),
        counts_mismatches=True,
    ),
    "chebyshev": Metric(distances.chebyshev, obeys_triangle_inequality=True),
    "squared_euclidean": Metric(
        distances.squared_euclidean,
        obeys_triangle_inequality=False,
        make_prefilter=Prefilter,
        counts_mismatches=True,
    ),
    "cosine": Metric(
        distances.cosine_distance,
        floats.compute_cosine_distance,
        validate_row=_validate_nonzero_vector,
        obeys_triangle_inequality=False,
        make_prefilter=partial(Prefilter, project=floats.normalize_vector),
    ),
    "angular": Metric(
        angular_distance,
        floats.compute_angle,
        validate_row=_validate_nonzero_vector,
        obeys_triangle_inequality=True,
        make_prefilter=partial(Prefilter, project=floats.normalize_vector),
    ),
    "mixed": Metric(
        distances.mixed_distance,
        validate_row=validate_mixed_row,
        make_prefilter=MixedPrefilter.build,
        counts_mismatches=True,
    ),
    "hamming": Metric(
        strings.hamming,
        validate_row=validate_sequence,
        obeys_triangle_inequality=True,
        counts_mismatches=True,
    ),
    "edit": Metric(
        strings.edit_distance,
        validate_row=validate_sequence,
        ragged=True,
        obeys_triangle_inequality=True,
        optimized_function=compute_edit_distance,
    ),
}
# Minkowski distance is a family, with a member for each p. Three have names of their own.
MINKOWSKI_NAMES = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


def list_metric_names(*, for_tables: bool = False) -> list[str]:
    """Return the names that `find_metric` takes, or only those for fixed-length rows."""
    names = [name for name in METRICS if not (for_tables and METRICS[name].ragged)]
    return [*names, "minkowski"]


def find_metric(metric: str | Distance, p: float = 2) -> Metric:
    """Return the Metric for a name, a built-in function, or the caller's own function."""
    function = get_lesson(metric)
    if metric == "minkowski" or function is norms.minkowski:
        return _make_minkowski_metric(validate_exponent(p))
    if not callable(metric):
        check_choice(metric, "metric", list_metric_names())
        return METRICS[metric]
    for registered in METRICS.values():
        if function is registered.function:
            return registered
    return Metric(
        metric, partial(_call_custom_metric, metric), _validate_opaque_row, ragged=True
    )


def uses_angular_metric(model: Any) -> bool:
    """Return whether the distances of `model` change if the origin moves.

    The model may come from another library, with a metric that is not registered.
    """
    metric = getattr(model, "metric", getattr(model, "distance", None))
    if callable(metric) or (isinstance(metric, str) and metric in METRICS):
        return find_metric(metric).measures_angles
    return False


def _make_minkowski_metric(p: float) -> Metric:
    if p in MINKOWSKI_NAMES:
        return METRICS[MINKOWSKI_NAMES[p]]
    lesson, guarded_function = (
        partial(norms.minkowski, p=p),
        partial(floats.compute_minkowski, p),
    )
    return Metric(lesson, guarded_function, obeys_triangle_inequality=p >= 1)


class ArrayRow(list[Any]):
    """A row of the caller's array, which a custom metric receives as an array."""

    def __init__(self, row: list[Any]) -> None:
        super().__init__(row)
        # By default, numpy converts the numbers in a row with strings to strings.
        dtype = object if any(isinstance(x, str) for x in row) else None
        self.array = sys.modules["numpy"].array(
            row, dtype
        )  # the caller has imported it


def _validate_opaque_row(row: Any, name: str) -> Row:
    """Return `row` for a custom metric, which may take any type: a set, a date, a number."""
    row = validate_item(row, name)
    if type(row) in (list, RowFromArray):
        return list(validate_sequence(row, name))
    if type(row) is tuple:
        return tuple(validate_sequence(row, name))
    return row


def _call_custom_metric(function: Any, a: Row, b: Row) -> float:
    """Return `function(a, b)` as a float. Raise ValueError if it is NaN or not a number."""
    distance = function(
        a.array if type(a) is ArrayRow else a, b.array if type(b) is ArrayRow else b
    )
    # The usual case comes first, for speed. Only NaN differs from itself.
    if type(distance) is float and distance == distance:
        return distance
    if not isinstance(distance, (float, int, Real)) or distance != distance:
        raise InputValueError(
            f"metric returned {distance!r} for {a!r} and {b!r}. "
            "Make it return a number."
        )
    return float(distance)
