"""Figures of distances: unit balls, cosine's triangle, and the edit table."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from ..distances import Vector
from ..library.distances.strings import edit_path, edit_table
from ..library.distances.vectors import cosine_distance, p_norm
from ..library.distances.violations import count_distinguishing_digits
from ..library.errors import InputValueError
from ..library.validation import validate_nonempty_list
from .canvas import COLORS, FONT_SIZE, escape_label, get_line_style, prepare_axes
from .coordinates import (
    ORIGIN,
    Point,
    make_polar_point,
    subdivide_interval,
    trace_unit_ball,
)

CENTERED: dict[str, Any] = {"ha": "center", "va": "center"}
COORDINATE_LABELS = ("first coordinate", "second coordinate")


def plot_unit_balls(
    ps: Vector = (0.5, 1, 2, math.inf),
    *,
    norm: Callable[[list[float], float], float] = p_norm,
    ax: Axes | None = None,
) -> Axes:
    """Draw the points v with norm(v, p) = 1, for each p. Below p = 1 it is not convex.

    >>> len(plot_unit_balls([1, 2]).lines)
    2
    """
    ax = prepare_axes(ax, *COORDINATE_LABELS, title="Unit balls of the p-norms")

    def trace_outline(p: float) -> list[Point]:
        return trace_unit_ball(lambda v: norm(v, p))

    for i, p in enumerate(validate_nonempty_list(ps, "ps")):
        xs, ys = zip(*trace_outline(p))
        label = "p = ∞" if p == math.inf else f"p = {p:g}"
        if p < 1:
            label += " (not a norm)"
        ax.plot(xs, ys, linewidth=3, label=label, **get_line_style(i))
    ticks = [-1, -0.5, 0, 0.5, 1]
    ax.set(aspect="equal", xticks=ticks, yticks=ticks)
    return _add_legend_beside(ax)


def plot_cosine_triangle(
    x: Vector = (1, 0),
    y: Vector = (1, 1),
    z: Vector = (0, 1),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw the directions of `x`, `y` and `z`, and the cosine distance of each pair.

    >>> plot_cosine_triangle().get_title()
    'd(x, z) = 1 and d(x, y) + d(y, z) = 0.586'
    """
    left_side = cosine_distance(x, z)
    right_side = cosine_distance(x, y) + cosine_distance(y, z)
    if len(x) != 2:
        raise InputValueError(f"x must have 2 coordinates, got {len(x)}.")
    digits = count_distinguishing_digits(left_side, right_side, minimum=3)
    title = f"d(x, z) = {left_side:.{digits}g} and d(x, y) + d(y, z) = {right_side:.{digits}g}"
    ax = prepare_axes(ax, *COORDINATE_LABELS, title=title)
    vectors = {"x": x, "y": y, "z": z}
    angles = {name: math.atan2(v[1], v[0]) for name, v in vectors.items()}

    # Cosine distance ignores length, so every arrow is a unit vector.
    arrow_style = {"arrowstyle": "-|>", "color": "0.3", "linewidth": 2}
    for name, angle in angles.items():
        ax.annotate("", make_polar_point(1, angle), ORIGIN, arrowprops=arrow_style)
        ax.text(*make_polar_point(1.1, angle), name, size=FONT_SIZE + 4, **CENTERED)
        ax.update_datalim([ORIGIN, make_polar_point(1, angle)])

    arcs = [("x", "z", 0.45), ("x", "y", 0.75), ("y", "z", 0.85)]
    for i, (start, end, radius) in enumerate(arcs):
        rotation = math.remainder(angles[end] - angles[start], math.tau)
        arc_angles = subdivide_interval(angles[start], angles[start] + rotation, 41)
        xs, ys = zip(*(make_polar_point(radius, angle) for angle in arc_angles))
        distance = cosine_distance(vectors[start], vectors[end])
        degrees = abs(math.degrees(rotation))
        label = f"d({start}, {end}) = {distance:.{digits}g}, at {degrees:.3g}°"
        ax.plot(xs, ys, linewidth=3, label=label, **get_line_style(i))
    ax.margins(0.2)
    ax.set(aspect="equal", xticks=[0], yticks=[0])
    return _add_legend_beside(ax, title="cosine distance")


def plot_edit_table(
    a: Sequence[Any], b: Sequence[Any], *, ax: Axes | None = None
) -> Axes:
    """Draw the edit table from `a` to `b`, with a shortest edit script and its path.

    >>> plot_edit_table("lead", "gold").get_title()
    'Edit distance: 3'
    """
    return draw_edit_table(a, b, edit_table(a, b), edit_path(a, b), ax)


def draw_edit_table(
    a: Sequence[Any],
    b: Sequence[Any],
    table: list[list[int]],
    path: list[tuple[int, int]],
    ax: Axes | None,
) -> Axes:
    """Draw the caller's `table`, and its `path` of (row, column), as `plot_edit_table` does."""
    title = f"Edit distance: {table[-1][-1]}"
    ax = prepare_axes(ax, "target string", "source string", title)
    for i, row in enumerate(table):
        for j, cost in enumerate(row):
            weight = "bold" if (i, j) in path else "normal"
            ax.text(j, i, str(cost), size=FONT_SIZE + 1, weight=weight, **CENTERED)
    for i, j in path:
        corner = j - 0.5, i - 0.5
        ax.add_patch(Rectangle(corner, 1, 1, color=COLORS[1], alpha=0.55, linewidth=0))

    legend_handles = []
    for (i, j), (next_i, next_j) in pairwise(path):
        if next_i == i:
            arrow, edit = "→", f"insert {b[j]}"
        elif next_j == j:
            arrow, edit = "↓", f"delete {a[i]}"
        elif a[i] == b[j]:
            arrow, edit = "↘", f"keep {a[i]}"
        else:
            arrow, edit = "↘", f"substitute {a[i]} with {b[j]}"
        ax.text((j + next_j) / 2, (i + next_i) / 2, arrow, size=FONT_SIZE, **CENTERED)
        legend_handles.append(
            Patch(visible=False, label=escape_label(f"{arrow} {edit}"))
        )

    ax.set_xticks(range(len(b) + 1), ["", *map(escape_label, b)])
    ax.set_yticks(range(len(a) + 1), ["", *map(escape_label, a)])
    ax.set(xlim=(-0.5, len(b) + 0.5), ylim=(len(a) + 0.5, -0.5), aspect="equal")
    ax.xaxis.set_ticks_position("top")
    ax.xaxis.set_label_position("top")
    return _add_legend_beside(
        ax, handles=legend_handles, handlelength=0, title="a shortest edit script"
    )


def _add_legend_beside(ax: Axes, **options: Any) -> Axes:
    ax.legend(
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        fontsize=FONT_SIZE,
        title_fontsize=FONT_SIZE,
        frameon=False,
        **options,
    )
    return ax
