"""Shared plotting helpers: styles, axes, labels, legends and saving."""

import math
import os
import sys
from pathlib import Path
from typing import Any, BinaryIO, cast

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import ScaledTranslation
lazy from matplotlib import pyplot

from ..library.files import stage_file
from ..library.messages import escape_text
from ..library.validation import validate_integer

# Okabe and Ito's palette is safe for color blindness. Markers and line styles vary too.
COLORS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000"]
MARKERS = "os^DvP"
LINE_STYLES = ["-", "--", ":", "-."]
FONT_SIZE = 14  # legible when projected
SAVED_DPI = 160


def get_color(index: int) -> str:
    """Return the color of the class or line at `index`."""
    return COLORS[index % len(COLORS)]


def get_marker_style(index: int) -> dict[str, Any]:
    """Return the `color` and `marker` keywords of the class or line at `index`."""
    return {"color": get_color(index), "marker": MARKERS[index % len(MARKERS)]}


def get_line_style(index: int) -> dict[str, Any]:
    """Return the `color` and `linestyle` keywords of the line at `index`."""
    return {
        "color": get_color(index),
        "linestyle": LINE_STYLES[index % len(LINE_STYLES)],
    }


def panels(
    count: int, columns: int = 2, height: float = 4.8, width: float = 6.2
) -> list[Axes]:
    """Return `count` axes on a new figure, each `width` by `height` inches.

    The figure needs no display. A notebook shows it. In a script, pass an axes to `save`.

    >>> len(panels(4))
    4
    """
    column_count = min(
        validate_integer(count, "count"), validate_integer(columns, "columns")
    )
    row_count = math.ceil(count / column_count)
    figure = _create_figure(
        width * column_count, height * row_count, use_pyplot=_is_in_notebook()
    )
    return [figure.add_subplot(row_count, column_count, i + 1) for i in range(count)]


def _is_in_notebook() -> bool:
    return "ipykernel" in sys.modules


def _create_figure(width: float, height: float, use_pyplot: bool) -> Figure:
    """Return a new figure. Only pyplot's can be shown, but pyplot may need a display."""
    layout = ConstrainedLayoutEngine(hspace=0.05, compress=True)
    if use_pyplot:
        return pyplot.figure(figsize=(width, height), layout=layout)
    return Figure((width, height), layout=layout)


def save(ax: Axes, path: str | os.PathLike[str] | BinaryIO) -> None:
    """Write the whole figure that contains `ax` to `path`, cropped to its content."""
    write_figure(cast(Figure, ax.figure), path, bbox_inches="tight")


def write_figure(
    figure: Figure, path: str | os.PathLike[str] | BinaryIO, **options: Any
) -> None:
    """Call `figure.savefig` with `options`. Replace the file at `path` atomically.

    As in matplotlib, `path` may be an open file, and one with no suffix gets the default.
    """
    if not isinstance(path, str | os.PathLike):
        figure.savefig(path, dpi=SAVED_DPI, **options)
        return
    destination = Path(path)
    if destination.suffix in ("", "."):
        destination = destination.with_suffix(f".{rcParams['savefig.format']}")
    with stage_file(destination, overwrite=True) as staged_path:
        figure.savefig(staged_path, dpi=SAVED_DPI, **options)


def prepare_axes(ax: Axes | None, x_label: str, y_label: str, title: str = "") -> Axes:
    """Set the labels and the title of `ax`, or of new axes if it is None, and return it."""
    if ax is None:
        use_pyplot = _is_in_notebook() or "matplotlib.pyplot" in sys.modules
        ax = _create_figure(7, 5.6, use_pyplot).add_subplot()
    ax.set_xlabel(escape_label(x_label), fontsize=FONT_SIZE + 2)
    ax.set_ylabel(escape_label(y_label), fontsize=FONT_SIZE + 2)
    ax.set_title(escape_label(title), fontsize=FONT_SIZE + 4)
    ax.tick_params(labelsize=FONT_SIZE)
    return ax


def add_legend_below(ax: Axes, column_count: int = 1) -> Axes:
    """Add a legend under the x label of `ax`, where it covers no data. Return `ax`."""
    offset = ScaledTranslation(0, -0.55, ax.figure.dpi_scale_trans)
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + offset,
        ncols=column_count,
        fontsize=FONT_SIZE,
        columnspacing=1,
        frameon=False,
    )
    return ax


def share_legend(ax: Axes, columns: int = 4) -> Axes:
    """Replace the legends of all the panels in the figure of `ax` with one, below them.

    >>> from knn_from_scratch.plots import plot_points
    >>> for ax in panels(2):
    ...     _ = plot_points([[0, 0], [1, 1]], ["a", "b"], ax=ax)
    >>> [text.get_text() for text in share_legend(ax).figure.legends[0].texts]
    ['a', 'b']
    """
    handles_by_label = {}
    for panel in ax.figure.axes:
        for handle, label in zip(*panel.get_legend_handles_labels()):
            handles_by_label[label] = handle
        if legend := panel.get_legend():
            legend.remove()
    ax.figure.legend(
        list(handles_by_label.values()),
        list(handles_by_label),
        loc="outside lower center",
        ncols=columns,
        fontsize=FONT_SIZE,
        columnspacing=1.5,
        frameon=False,
    )
    return ax


def escape_label(text: object, max_length: int = 70) -> str:
    """Return `text`, truncated to `max_length`, in a form that matplotlib draws literally.

    Otherwise a $ would start a formula, and a leading _ would hide a legend entry.
    """
    escaped = escape_text(text, max_length).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped
