"""Exercises 2, 3, 5 and 6: distances, counterexamples, strings and norms."""

import math
from functools import partial
from typing import Any

import knn_from_scratch as knn
from knn_from_scratch import plots
from knn_from_scratch.distances import Distance
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.library.distances.violations import count_distinguishing_digits
from knn_from_scratch.neighbors import nearest_neighbor
from knn_from_scratch.plots.coordinates import Point, Viewport
lazy from knn_from_scratch.plots.distances import draw_edit_table
lazy from knn_from_scratch.plots.plane import plot_regions
lazy from knn_from_scratch.plots.regions import Regions, trace_regions, trace_wedges

from . import common
from .common import (
    DISTANCE_NAMES,
    IRIS_AXIS_NAMES,
    IRIS_LABELS,
    IRIS_POINTS,
    IRIS_QUERY,
    IRIS_ROWS,
    DemoOutput,
    NamedFigure,
    count_leave_one_out_correct,
)

VOCABULARY = (
    "accuracy axiom boundary classifier cosine distance feature flower fold holdout "
    "label metric nearest neighbour norm query sample symmetry training triangle"
)


def show_distances(exercise_module: Any) -> DemoOutput:
    """Compare 1-NN on iris under the four distances, and draw their decision regions."""
    a, b = [1, 2, 3, 4], [5, 6, 7, 8]
    yield f"{'':16}{a} to {b}   1-NN at {IRIS_QUERY}   leave-one-out"
    for name in DISTANCE_NAMES:
        distance = getattr(exercise_module, name)
        label = nearest_neighbor(IRIS_ROWS, IRIS_LABELS, IRIS_QUERY, distance)
        count = count_leave_one_out_correct(
            partial(nearest_neighbor, distance=distance)
        )
        yield f"{name:16}{float(distance(a, b)):<31.9g}{label:23}{count} of 150"
    rows = [1.5, "red", "round"], [4, "green", "round"]
    yield f"mixed_distance{rows} = {float(exercise_module.mixed_distance(*rows)):g}"

    for ax, name in zip(plots.panels(4, width=6, height=6.1), DISTANCE_NAMES):
        trace = (
            _trace_cosine_regions
            if name == "cosine_distance"
            else _trace_metric_regions
        )
        regions = trace(getattr(exercise_module, name))
        title = f"1-NN, {name.removesuffix('_distance').title()} distance"
        options = {"feature_names": IRIS_AXIS_NAMES, "title": title}
        plot_regions(regions, IRIS_POINTS, IRIS_LABELS, ax=ax, **options)
    yield NamedFigure("boundaries-by-metric", plots.share_legend(ax))
    yield (
        "Notice: all four have about the same leave-one-out accuracy. Yet cosine, which "
        "depends only on proportions, predicts another class for the new flower."
    )


def _trace_metric_regions(distance: Distance) -> Regions:
    # A tree finds the same neighbor much faster, but needs the triangle inequality.
    tree = VantagePointTree(IRIS_POINTS, distance)

    def predict_labels(points: list[Point]) -> list[str]:
        neighbors = [tree.nearest(list(point), 1) for point in points]
        return [IRIS_LABELS[index] for [(_, index)] in neighbors]

    viewport = Viewport(left=2.6, right=9.4, bottom=0.5, top=7.3)
    return trace_regions(predict_labels, viewport, common.GRID_STEPS, common.GRID_STEPS)


def _trace_cosine_regions(distance: Distance) -> Regions:
    def predict_labels(points: list[Point]) -> list[str]:
        return [
            nearest_neighbor(IRIS_POINTS, IRIS_LABELS, list(point), distance)
            for point in points
        ]

    viewport = Viewport(left=-0.4, right=8.2, bottom=-0.4, top=8.2)
    return trace_wedges(predict_labels, viewport, 5 * common.GRID_STEPS)


def show_counterexamples(exercise_module: Any) -> DemoOutput:
    """Print the distances at each counterexample, and draw cosine's triangle."""
    x, y = exercise_module.cosine_breaks_identity()
    yield f"cosine_distance: {x} to {y} is {knn.cosine_distance(x, y):.3f}, though they differ."
    cosine_points = list(exercise_module.cosine_breaks_triangle())
    for d, (x, y, z) in [
        (knn.cosine_distance, cosine_points),
        (knn.squared_euclidean, exercise_module.squared_euclidean_breaks_triangle()),
    ]:
        direct_distance, indirect_distance = _format_unequal_numbers(
            d(x, z), d(x, y) + d(y, z)
        )
        yield (
            f"{d.__name__}: {x} to {z} is {direct_distance}, "
            f"but through {y} only {indirect_distance}."
        )
    x, y, degrees = exercise_module.manhattan_changes_under_rotation()
    before, after = _format_unequal_numbers(
        knn.manhattan(x, y),
        knn.manhattan(_rotate_point(x, degrees), _rotate_point(y, degrees)),
    )
    yield f"manhattan: {x} to {y} is {before}, but {after} when rotated by {degrees} degrees."
    if len(cosine_points[0]) == 2:
        [ax] = plots.panels(1, width=10, height=6)
        plots.plot_cosine_triangle(*cosine_points, ax=ax)
        yield NamedFigure("cosine-triangle", ax)
    yield "Notice: one counterexample disproves an axiom. No number of examples can prove it."


def _format_unequal_numbers(a: float, b: float) -> tuple[str, str]:
    """Return `a` and `b` with enough significant digits to show that they differ."""
    digits = count_distinguishing_digits(a, b, minimum=3)
    return f"{a:.{digits}g}", f"{b:.{digits}g}"


def _rotate_point(point: list[float], degrees: float) -> list[float]:
    x, y = point
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [x * cos - y * sin, x * sin + y * cos]


def show_string_distances(exercise_module: Any) -> DemoOutput:
    """Print the lecture's string distances, correct some typos, and draw an edit table."""
    edit_distance = exercise_module.edit_distance
    for a, b in [("bear", "beat"), ("cat", "cog"), ("01101010", "01011011")]:
        yield f"hamming({a}, {b}) = {exercise_module.hamming(a, b)}"
    for a, b in [("lead", "gold"), ("monkey", "monk"), ("lucas", "mallori")]:
        yield f"edit_distance({a}, {b}) = {edit_distance(a, b)}"
    yield "Two of these differ from the notebook's: see docs/errata.md."
    yield "In each correction, [old>new] is one edit. An empty side is no letter."
    words = VOCABULARY.split()
    for typo in ("nieghbor", "clasifyer", "trangel"):
        word = nearest_neighbor(words, words, typo, edit_distance)
        alignment = exercise_module.align(typo, word)
        edits = [old if old == new else f"[{old}>{new}]" for old, new in alignment]
        yield f"{typo} is nearest to {word}: {''.join(edits)}"
    yield _draw_edit_table(exercise_module, "lucas", "mallori")
    yield "Notice: a spelling corrector is 1-NN under edit (Levenshtein) distance."


def _draw_edit_table(exercise_module: Any, a: str, b: str) -> NamedFigure:
    """Draw the table with cells from the module's `edit_distance`, and its `align`'s path."""
    table = [
        [int(exercise_module.edit_distance(a[:i], b[:j])) for j in range(len(b) + 1)]
        for i in range(len(a) + 1)
    ]
    path = [(0, 0)]
    for old, new in exercise_module.align(a, b):
        i, j = path[-1]
        path.append((i + len(old), j + len(new)))
    [ax] = plots.panels(1, width=10, height=6)
    return NamedFigure("edit-table", draw_edit_table(a, b, table, path, ax))


def show_norms(exercise_module: Any) -> DemoOutput:
    """Print the lecture's norms, test `minkowski` against the library, and draw unit balls."""

    def compute_norm(v: list[float], p: float) -> float:
        return float(exercise_module.p_norm(v, p)) if p >= 1 else knn.p_norm(v, p)

    vectors: list[list[float]] = [[1, 3, 1, -4], [2, 0, 1, -2]]
    for v in vectors:
        norms = (f"{compute_norm(v, p):.4g} at p = {p}" for p in (1, 2, 10, math.inf))
        yield f"{v} has norm {', '.join(norms)}."
    a, b = IRIS_ROWS[0], IRIS_ROWS[100]
    for p, distance in [
        (1, knn.manhattan),
        (2, knn.euclidean),
        (math.inf, knn.chebyshev),
    ]:
        yield (
            f"Two flowers are {float(exercise_module.minkowski(a, b, p)):.4g} apart at "
            f"p = {p}, and {distance(a, b):.4g} by {distance.__name__}."
        )
    [ax] = plots.panels(1, width=10, height=6.5)
    yield NamedFigure("unit-balls", plots.plot_unit_balls(norm=compute_norm, ax=ax))
    yield "Your p_norm drew them all but p = 0.5, which the exercise does not ask for."
    yield "Notice: as p grows, the entry with the largest absolute value dominates the norm."
