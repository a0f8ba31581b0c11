"""Exercises 1, 7 and 8: from a lookup table to k neighbors."""

import math
from functools import partial
from typing import Any

from knn_from_scratch import plots
from knn_from_scratch.distances import euclidean
from knn_from_scratch.plots.coordinates import Point, Viewport
from knn_from_scratch.splitting import pick
lazy from knn_from_scratch.plots.plane import plot_regions
lazy from knn_from_scratch.plots.regions import trace_regions

from . import common
from .common import (
    IRIS_AXIS_NAMES,
    IRIS_LABELS,
    IRIS_POINTS,
    IRIS_QUERY,
    IRIS_ROWS,
    LONER_INDEX,
    DemoOutput,
    NamedFigure,
    count_leave_one_out_correct,
)


def show_nearest_neighbor(exercise_module: Any) -> DemoOutput:
    """Compare `lookup` with `nearest_neighbor` on iris."""
    lookup = exercise_module.lookup

    def predict_by_lookup(X: Any, y: Any, query: Any) -> Any:
        matches = list(lookup(X, y, query))
        return matches[0] if matches else None

    def predict_by_neighbor(X: Any, y: Any, query: Any) -> Any:
        return exercise_module.nearest_neighbor(X, y, query, euclidean)

    yield "A sample is one flower, and its features are its four measurements."
    yield f"lookup returns the labels {list(lookup(IRIS_ROWS, IRIS_LABELS, IRIS_QUERY))}."
    label = predict_by_neighbor(IRIS_ROWS, IRIS_LABELS, IRIS_QUERY)
    yield f"nearest_neighbor predicts {label}."
    labels = list(lookup(IRIS_POINTS, IRIS_LABELS, [6.3, 4.9]))
    yield f"Duplicate rows can conflict: sepal length 6.3 and petal length 4.9 give {labels}."
    yield (
        "Leave-one-out, correct predictions of 150: "
        f"{count_leave_one_out_correct(predict_by_lookup)} by lookup, "
        f"{count_leave_one_out_correct(predict_by_neighbor)} by 1-NN."
    )
    yield "Notice: measurements hardly ever repeat. Only the nearest neighbour generalises."


def show_decision_boundary(exercise_module: Any) -> DemoOutput:
    """Draw the grid of `predict_grid` on iris, with the outlier of `find_loner`."""
    X, y = IRIS_POINTS, IRIS_LABELS
    loner_index = exercise_module.find_loner(X, y)
    label, point = y[loner_index], X[loner_index]
    yield f"The loner, an outlier, is row {loner_index}: a {label} at {point}."
    xs = list(exercise_module.evenly_spaced(2, 10, 2 * common.GRID_STEPS))
    ys = list(exercise_module.evenly_spaced(0.6, 7.3, 2 * common.GRID_STEPS))
    grid = exercise_module.predict_grid(X, y, xs, ys)
    [ax] = plots.panels(1, width=9, height=8)
    options = {"feature_names": IRIS_AXIS_NAMES, "loner": loner_index, "title": "1-NN"}
    plots.plot_grid(grid, xs, ys, X, y, ax=ax, **options)
    yield NamedFigure("boundary", plots.share_legend(ax))
    yield (
        "Notice: one flower decides the class of a large area. Is it a measurement error, a "
        "wrong label, or an unusual plant? 1-NN cannot tell, and fits it."
    )


def show_majority_vote(exercise_module: Any) -> DemoOutput:
    """Show the vote at the outlier, and draw the decision regions, for several k."""
    X, y = IRIS_POINTS, IRIS_LABELS
    query = X[LONER_INDEX]
    for k in (1, 3, 15):
        votes = pick(y, exercise_module.k_nearest(X, query, k, euclidean))
        label = exercise_module.majority_vote(votes)
        yield f"k = {k}: a flower at {query} is {label}, by {votes.count(label)} of {k}."

    def predict_labels(points: list[Point], k: int) -> list[str]:
        queries = [list(point) for point in points]
        # math.dist is Euclidean distance, compiled. Millions of pairs are measured here.
        return list(exercise_module.knn_predict(X, y, queries, k, math.dist))

    steps = common.GRID_STEPS
    viewport = Viewport(left=3.3, right=8.8, bottom=0.6, top=7.3)
    for ax, k in zip(plots.panels(2, width=6, height=7.6), (1, 15)):
        regions = trace_regions(partial(predict_labels, k=k), viewport, steps, steps)
        options = {"feature_names": IRIS_AXIS_NAMES, "loner": LONER_INDEX}
        plot_regions(regions, X, y, title=f"k = {k}", ax=ax, **options)
        ax.label_outer()
    yield NamedFigure("boundaries-by-k", plots.share_legend(ax))
    yield "Notice: as k grows the loner is outvoted, and the decision boundary gets smoother."
