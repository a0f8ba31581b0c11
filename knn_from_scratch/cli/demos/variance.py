"""Exercise 18: the effect of k on bias and variance."""

import math
from functools import partial
from importlib import import_module
from random import Random
from typing import Any, Self

lazy from matplotlib.colors import to_rgba

import knn_from_scratch as knn
from knn_from_scratch import plots
from knn_from_scratch.plots.coordinates import Point, Viewport
lazy from knn_from_scratch.plots.canvas import prepare_axes
lazy from knn_from_scratch.plots.plane import draw_regions, plot_regions
lazy from knn_from_scratch.plots.regions import trace_regions

from . import common
from .common import (
    CANCER,
    CANCER_LABELS,
    CANCER_SPLIT,
    DemoOutput,
    NamedFigure,
    format_table_row,
)

KS = [1, 5, 15, 51, 75]
TRAINING_SET_SIZE = 100
TRAINING_SET_COUNT = 20
OVERLAY_COUNT = 6
VIEWPORT = Viewport(left=6, right=26, bottom=9, top=33)


def show_bias_and_variance(exercise_module: Any) -> DemoOutput:
    """Print the bias and variance by k on breast cancer, and draw the varying boundaries."""
    X_train, X_test, y_train, y_test = CANCER_SPLIT
    scaler = knn.MinMaxScaler((-1, 1)).fit(X_train)
    split = scaler.transform(X_train), scaler.transform(X_test), y_train, y_test
    # math.dist is Euclidean distance, compiled. Nearly two million pairs are measured.
    biases, variances = exercise_module.bias_and_variance_by_k(
        *split, KS, math.dist, TRAINING_SET_SIZE, TRAINING_SET_COUNT, Random(0)
    )
    yield (
        f"Scaled breast cancer, {TRAINING_SET_COUNT} training sets "
        f"of {TRAINING_SET_SIZE} rows:"
    )
    yield format_table_row("k", KS)
    yield format_table_row("variance", variances, ".3f")
    yield format_table_row("bias", biases, ".3f")
    yield _draw_boundaries(exercise_module)
    yield "The figure has two of the features, unscaled, and the same training sets for both k."
    yield (
        f"Notice: the variance is lowest at k = {_find_minimizing_k(variances)}, and the bias "
        f"at k = {_find_minimizing_k(biases)}. 1-NN fits the noise in its training set. But a "
        "larger k does not always lower the variance: to win any vote at k = 75, a training "
        "set needs 38 malignant rows, and only about half of them have that many."
    )


def _find_minimizing_k(values: list[float]) -> int:
    _, k = min(zip(values, KS))
    return k


def _draw_boundaries(exercise_module: Any) -> NamedFigure:
    """Draw a row of panels for each k: two training sets, and then an overlay of several."""
    MyKNN = import_module("ex15_your_knn").MyKNN
    names = CANCER.feature_names[:2]
    X = [row[:2] for row in CANCER.data]
    spy = TrainingSetSpy()
    exercise_module.sample_predictions(
        spy, X, CANCER_LABELS, X[:1], TRAINING_SET_SIZE, OVERLAY_COUNT, Random(0)
    )
    steps = common.GRID_STEPS // 2
    axes = plots.panels(6, columns=3, width=4.2, height=5.2)
    for k, (*single_axes, overlay_ax) in [(1, axes[:3]), (15, axes[3:])]:
        prepare_axes(
            overlay_ax, names[0], names[1], f"k = {k}, {OVERLAY_COUNT} training sets"
        )
        overlay_ax.set(
            xlim=(VIEWPORT.left, VIEWPORT.right),
            ylim=(VIEWPORT.bottom, VIEWPORT.top),
            aspect="equal",
        )
        for i, (rows, labels) in enumerate(spy.training_sets):
            model = MyKNN(k, math.dist).fit(rows, labels)
            regions = trace_regions(
                partial(_predict_labels, model), VIEWPORT, steps, steps
            )
            for patch in draw_regions(overlay_ax, regions, sorted(set(labels))):
                patch.set_facecolor(
                    to_rgba(patch.get_facecolor(), 0.25 / OVERLAY_COUNT)
                )
            if i < len(single_axes):
                options = {
                    "feature_names": names,
                    "title": f"k = {k}, training set {i + 1}",
                }
                plot_regions(regions, rows, labels, ax=single_axes[i], **options)
    for ax in axes:
        ax.label_outer()
    return NamedFigure("variance", plots.share_legend(ax))


def _predict_labels(model: Any, points: list[Point]) -> list[str]:
    return list(model.predict([list(point) for point in points]))


class TrainingSetSpy:
    """A model that records each training set that it is fitted to."""

    def __init__(self) -> None:
        self.training_sets: list[tuple[list[Any], list[str]]] = []

    def fit(self, X: list[Any], y: list[str]) -> Self:
        self.training_sets.append((list(X), list(y)))
        return self

    def predict(self, queries: list[Any]) -> list[str]:
        return [CANCER_LABELS[0] for _ in queries]
