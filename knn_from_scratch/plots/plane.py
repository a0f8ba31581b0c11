"""Figures of rows with two features, and of a classifier's decision regions."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..distances import Vector
from ..library.distances.registry import uses_angular_metric
from ..library.errors import InputTypeError, InputValueError
from ..library.models.base import clone_model
from ..library.models.encoder import TableEncoder
from ..library.models.pipeline import get_final_step
from ..library.validation import (
    check_same_length,
    validate_integer,
    validate_list,
    validate_rows,
    validate_targets,
    validate_vector,
)
from ..neighbors import Label
from .canvas import (
    add_legend_below,
    escape_label,
    get_color,
    get_marker_style,
    prepare_axes,
)
from .coordinates import ORIGIN, Point, fit_viewport
from .regions import LabelGrid, Predictor, Regions, trace_regions, trace_wedges

DEFAULT_FEATURE_NAMES = ("first feature", "second feature")
# Equal units on both axes show distances undistorted, unless the plot gets this narrow.
MAX_EQUAL_ASPECT_RATIO = 5


def plot_points(
    X: Any,
    y: Sequence[Label],
    *,
    feature_names: Sequence[str] | None = None,
    loner: int | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows of `X`, styled by class. Circle the outlier at the index `loner`.

    >>> plot_points([[0, 0], [1, 1]], ["a", "b"]).get_xlabel()
    'first feature'
    """
    rows = _validate_planar_rows(X)
    labels = validate_targets(rows, y)
    if feature_names is None:
        feature_names = list(getattr(X, "columns", DEFAULT_FEATURE_NAMES))
    check_same_length(rows[0], "X[0]", feature_names, "feature_names")
    ax = prepare_axes(ax, feature_names[0], feature_names[1], title)
    classes = sorted(set(labels))
    for label, markers in zip(classes, draw_rows(ax, rows, labels, classes)):
        markers.set_label(escape_label(label))
    if loner is not None:
        if validate_integer(loner, "loner", minimum=0) >= len(rows):
            raise InputValueError(
                f"loner must be below len(X)={len(rows)}, got {loner}."
            )
        loner_x, loner_y = rows[loner]
        ring_style: dict[str, Any] = {"facecolors": "none", "edgecolors": "k", "lw": 2}
        ax.scatter(loner_x, loner_y, 330, label="the loner (outlier)", **ring_style)
    return add_legend_below(ax, column_count=2)


def plot_grid(
    grid: Sequence[Sequence[Label]],
    across: Vector,
    up: Vector,
    X: Any,
    y: Sequence[Label],
    **options: Any,
) -> Axes:
    """Draw `plot_points`, with `options`, over grid[i][j]: the label at [across[j], up[i]].

    >>> ax = plot_grid([["a", "b"], ["a", "b"]], [0, 1], [0, 1], [[0, 0], [1, 1]], ["a", "b"])
    """
    xs, ys = validate_vector(across, "across"), validate_vector(up, "up")
    grid_rows = validate_rows(grid, validate_list)
    check_same_length(grid_rows, "grid", ys, "up")
    check_same_length(grid_rows[0], "grid[0]", xs, "across")
    return plot_regions(LabelGrid(grid_rows, xs, ys).build_regions(), X, y, **options)


def plot_decision_boundary(
    model: Any, X: Any, y: Sequence[Label], *, steps: int = 100, **options: Any
) -> Axes:
    """Color each point of the plane by its predicted class. `options` go to `plot_points`.

    `model` has fit and predict, and a copy of it is fitted to X and y. Or it is a
    function from one point to its label. A region that is thinner than a cell of the
    `steps` by `steps` grid may be missed.

    >>> ax = plot_decision_boundary(lambda point: point[0] > 1, [[0, 0], [2, 1]], [0, 1])
    """
    rows = _validate_planar_rows(X)
    labels = validate_targets(rows, y)
    steps = validate_integer(steps, "steps", minimum=2)
    if options.get("feature_names") is None:
        options["feature_names"] = list(getattr(X, "columns", DEFAULT_FEATURE_NAMES))
    predict = _make_predictor(model, rows, labels)
    if _depends_only_on_direction(model):
        regions = trace_wedges(predict, fit_viewport([*rows, ORIGIN]), 10 * steps)
    else:
        regions = trace_regions(predict, fit_viewport(rows), steps, steps)
    return plot_regions(regions, rows, labels, **options)


def plot_regions(regions: Regions, X: Any, y: Sequence[Label], **options: Any) -> Axes:
    """Draw `plot_points`, with `options`, over `regions`."""
    ax = plot_points(X, y, **options)
    draw_regions(ax, regions, sorted(set(validate_list(y, "y"))))
    if regions.are_wedges:
        draw_origin(ax)
        add_legend_below(ax, column_count=2)
    viewport = regions.viewport
    ax.set(xlim=(viewport.left, viewport.right), ylim=(viewport.bottom, viewport.top))
    short_side, long_side = sorted([viewport.width, viewport.height])
    if long_side < MAX_EQUAL_ASPECT_RATIO * short_side:
        ax.set_aspect("equal")
    return ax


def draw_rows(
    ax: Axes, rows: Sequence[Vector], labels: list[Label], classes: list[Label]
) -> list[PathCollection]:
    """Draw `rows`, and return the markers of each of `classes`."""
    markers = []
    for i, class_label in enumerate(classes):
        members = [row for row, label in zip(rows, labels) if label == class_label]
        xs, ys = [row[0] for row in members], [row[1] for row in members]
        style = get_marker_style(i)
        markers.append(ax.scatter(xs, ys, 42, edgecolors="white", lw=0.5, **style))
    return markers


def draw_regions(ax: Axes, regions: Regions, classes: list[Label]) -> list[PathPatch]:
    """Draw the region of each of `classes`, and return the patches.

    The region of any other label, such as a lookup table's None, stays white.
    """
    patches = []
    for i, label in enumerate(classes):
        if label in regions.polygons:
            paths = [
                Path([*polygon, polygon[0]], closed=True)
                for polygon in regions.polygons[label]
            ]
            patch = PathPatch(
                Path.make_compound_path(*paths),
                facecolor=to_rgba(get_color(i), 0.25),
                edgecolor="0.25",
                # A wedge can be so thin that a thick outline would cover it.
                linewidth=0.15 if regions.are_wedges else 0.8,
                joinstyle="round",
                zorder=0,
            )
            # add_patch would iterate over the outline in Python, to update the limits.
            ax.add_artist(patch)
            patches.append(patch)
    return patches


def draw_origin(ax: Axes) -> PathCollection:
    """Draw a cross at the origin, from which angles are measured, and return it."""
    return ax.scatter(0, 0, 160, "k", marker="+", lw=2.5, label="the origin")


def _make_predictor(
    model: Any, rows: list[list[float]], labels: list[Label]
) -> Predictor:
    """Return a Predictor for `model`: a classifier, or a function of one point."""
    if not hasattr(model, "predict") and not callable(model):
        raise InputTypeError(
            f"model must have a predict method or be callable, got {model!r}."
        )
    if hasattr(model, "fit"):
        model = clone_model(model)
        model.fit(rows, labels)

    def predict_labels(points: list[Point]) -> list[Label]:
        queries = [list(point) for point in points]
        if hasattr(model, "predict"):
            return validate_list(model.predict(queries), "predictions")
        return [model(query) for query in queries]

    return predict_labels


def _depends_only_on_direction(model: Any) -> bool:
    """Return whether `model` measures angles at the data's own origin.

    Any transformer but TableEncoder may shift the origin.
    """
    transformers = [step for _, step in getattr(model, "steps", [])[:-1]]
    preserves_origin = all(isinstance(step, TableEncoder) for step in transformers)
    return preserves_origin and uses_angular_metric(get_final_step(model))


def _validate_planar_rows(X: Any) -> list[list[float]]:
    """Return `X` as a list of rows. Raise ValueError unless it has two features."""
    rows = validate_rows(X)
    if len(rows[0]) != 2:
        raise InputValueError(
            f"X must have 2 features, got {len(rows[0])}. Select two columns."
        )
    return rows
