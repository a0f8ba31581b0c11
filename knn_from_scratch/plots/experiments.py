"""Figures of experiments: accuracy by k, folds, learning curves and the confusion matrix."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..distances import Vector
from ..library.errors import InputTypeError, InputValueError
from ..library.model_selection.curves import LearningCurves
from ..library.validation import (
    check_same_length,
    validate_labels,
    validate_nonempty_list,
    validate_rows,
    validate_vector,
)
from ..neighbors import Label
from ..splitting import Split
from .canvas import (
    FONT_SIZE,
    add_legend_below,
    escape_label,
    get_color,
    get_line_style,
    get_marker_style,
    prepare_axes,
)

MAX_ANNOTATED_CLASSES = 20


def plot_accuracy_by_k(
    ks: Sequence[int],
    scores: Mapping[str, Sequence[Any]],
    *,
    deviations: Mapping[str, Vector] | None = None,
    chosen: int | None = None,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each entry of `scores`: one accuracy, or a list of them, for each k.

    Lists get a band of one standard deviation. For plain means, `deviations` can give it.

    >>> ax = plot_accuracy_by_k([1, 3], {"cv": [0.7, 0.8]}, deviations={"cv": [0.1, 0.05]})
    """
    _check_series(scores, "scores")
    ax = prepare_axes(ax, "k (number of neighbours)", "accuracy", title)
    for i, (name, values) in enumerate(scores.items()):
        means, stds = _summarize_scores(values, name)
        if deviations and name in deviations:
            stds = deviations[name]
        _draw_curve(ax, i, name, ks, means, stds)
    if chosen is not None:
        ax.axvline(chosen, color="grey", ls=":", label=f"chosen: k = {chosen}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return add_legend_below(ax)


def plot_learning_curves(
    curves: Mapping[str, Any],
    *,
    fractions: Vector | None = None,
    measure: str = "accuracy",
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw each entry of `curves`: its mean, in a band of one standard deviation.

    An entry is a result of `learning_curves`. With `fractions`, it may also be a list of
    means, or a pair of lists: (means, standard deviations).

    >>> ax = plot_learning_curves({"3-NN": ([0.6, 0.8], [0.1, 0.05])}, fractions=[0.5, 1])
    """
    _check_series(curves, "curves")
    ax = prepare_axes(ax, "fraction of the training rows used", measure, title)
    for i, (name, curve) in enumerate(curves.items()):
        if isinstance(curve, LearningCurves):
            means, stds = _summarize_scores(zip(*curve.curves), name)
            _draw_curve(ax, i, name, curve.fractions, means, stds)
        elif fractions is None:
            raise InputValueError(
                f"fractions is required, since curves[{name!r}] is not a LearningCurves."
            )
        elif len(curve) == 2 and isinstance(curve[0], Iterable):
            means, stds = curve
            _draw_curve(ax, i, name, fractions, means, stds)
        else:
            _draw_curve(ax, i, name, fractions, curve, None)
    return add_legend_below(ax)


def _check_series(series: Any, name: str) -> None:
    if not isinstance(series, Mapping) or not series:
        raise InputTypeError(
            f"{name} must be a non-empty dict from line name to scores, "
            f"got {reprlib.repr(series)}."
        )


def _summarize_scores(entries: Any, name: str) -> tuple[Vector, Vector | None]:
    """Return the means and standard deviations of `entries`: scores, or lists of scores.

    The standard deviations are None if any entry has only one score.
    """
    score_lists = []
    for entry in validate_nonempty_list(entries, name):
        scores = entry if isinstance(entry, Iterable) else [entry]
        score_lists.append(validate_vector(scores, name))
    means = [fmean(scores) for scores in score_lists]
    if any(len(scores) == 1 for scores in score_lists):
        return means, None
    return means, [stdev(scores) for scores in score_lists]


def _draw_curve(
    ax: Axes,
    style_index: int,
    name: str,
    xs: Vector,
    means: Vector,
    stds: Vector | None,
) -> None:
    """Draw `means` in ascending order of `xs`, in a band of `stds` if they are given."""
    xs, means = validate_vector(xs, "ks or fractions"), validate_vector(means, name)
    check_same_length(xs, "ks or fractions", means, repr(name))
    order = sorted(range(len(xs)), key=lambda j: xs[j])
    sorted_xs = [xs[j] for j in order]
    if stds is not None:
        stds = validate_vector(stds, "deviations")
        check_same_length(xs, "ks or fractions", stds, "deviations")
        lower = [max(means[j] - stds[j], 0) for j in order]
        upper = [means[j] + stds[j] for j in order]
        color = get_color(style_index)
        ax.fill_between(sorted_xs, lower, upper, color=color, alpha=0.2, linewidth=0)
        name = f"{name} (mean ± standard deviation)"
    ax.plot(
        sorted_xs,
        [means[j] for j in order],
        label=escape_label(name),
        linewidth=2.5,
        markersize=7,
        **(get_marker_style(style_index) | get_line_style(style_index)),
    )
    ax.grid(alpha=0.3)


def plot_folds(
    splits: Iterable[Split],
    y: Sequence[Label],
    *,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw a line for each of `splits`, with its test rows marked by their class in `y`.

    >>> ax = plot_folds([([1], [0]), ([0], [1])], ["a", "b"])
    """
    labels = validate_labels(y)
    splits = validate_nonempty_list(splits, "splits")
    test_points = []  # (row index, fold number) for every test row
    for fold, (_, test) in enumerate(splits, start=1):
        test_points += [(index, fold) for index in test]
    max_index = len(labels) - 1
    if not test_points or not all(0 <= index <= max_index for index, _ in test_points):
        raise InputValueError(
            f"splits must have test indices from 0 to {max_index}, the last index of y, "
            f"got {reprlib.repr([index for index, _ in test_points])}."
        )
    folds = range(1, len(splits) + 1)
    ax = prepare_axes(ax, "row index", "fold", title)
    ax.hlines(folds, 0, max_index, colors="0.85", lw=4, zorder=0, label="training rows")
    marker_size = min(60, 4500 / len(labels))
    for i, label in enumerate(sorted(set(labels))):
        points = [
            (index, fold) for index, fold in test_points if labels[index] == label
        ]
        xs, ys = [index for index, _ in points], [fold for _, fold in points]
        legend_label = escape_label(f"test: {label}")
        ax.scatter(xs, ys, marker_size, label=legend_label, **get_marker_style(i))
    ax.set(yticks=folds, ylim=(len(folds) + 0.5, 0.5))
    return add_legend_below(ax, column_count=2)


def plot_confusion_matrix(
    matrix: Sequence[Sequence[int]], classes: Sequence[Label], *, ax: Axes | None = None
) -> Axes:
    """Draw `matrix`, a result of `confusion_matrix`, as a heat map.

    >>> ax = plot_confusion_matrix([[5, 1], [0, 6]], ["cat", "dog"])
    """
    counts = validate_rows(matrix)
    names = [escape_label(name) for name in validate_labels(classes, "classes")]
    check_same_length(counts, "matrix", names, "classes")
    check_same_length(counts[0], "matrix[0]", names, "classes")
    ax = prepare_axes(ax, "predicted class", "true class")
    image = ax.imshow(counts, cmap="Blues", vmin=0)
    ax.figure.colorbar(image, ax=ax, label="test rows", ticks=MaxNLocator(integer=True))
    if len(names) <= MAX_ANNOTATED_CLASSES:
        _annotate_cells(ax, counts)
    ax.set_xticks(range(len(names)), names, rotation=30, ha="right")
    ax.set_yticks(range(len(names)), names)
    return ax


def _annotate_cells(ax: Axes, counts: list[list[float]]) -> None:
    """Write each count in its cell, in white on the darker half of the color scale."""
    all_counts = [count for row in counts for count in row]
    midpoint = (min(all_counts) + max(all_counts)) / 2
    for i, row in enumerate(counts):
        for j, count in enumerate(row):
            color = "white" if count > midpoint else "black"
            text = f"{count:.10g}"
            ax.text(j, i, text, ha="center", va="center", color=color, size=FONT_SIZE)
