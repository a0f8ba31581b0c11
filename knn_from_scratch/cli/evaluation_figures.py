"""The figures of `knn evaluate --plots`."""

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from statistics import stdev
from typing import Any

from .. import plots
from ..datasets.tabular.reader import FileDataset
from ..library.model_selection.curves import LearningCurves, learning_curves
from ..library.model_selection.evaluation import Evaluation, split_holdout
from ..library.model_selection.fitting import clone_with_k
from ..library.model_selection.folds import StratifiedKFold
from ..library.model_selection.group_folds import StratifiedGroupKFold
from ..library.model_selection.groups import find_groups
from ..library.models.baselines import MajorityClassifier
from ..splitting import pick
from . import data_options
from .console import show_status

MAX_SMALL_TABLE_ROWS = 500


@dataclass
class CurvePlan:
    """The rows, folds and training fractions of a learning curve, and each repeat's seed."""

    indices: list[int]
    fold_count: int
    fractions: list[float]
    seeds: range


def draw_figures(
    data: FileDataset, y: list[int], result: Evaluation, arguments: Namespace
) -> list[str]:
    """Save the figures in the directory `arguments.plots`, and return their file names."""
    show_status("Drawing the figures")
    [k_axes] = plots.panels(1)
    [confusion_axes] = plots.panels(1)
    [learning_axes] = plots.panels(1)

    series_name = "validation folds"
    plots.plot_accuracy_by_k(
        list(result.cv_accuracy_by_k),
        {series_name: list(result.cv_accuracy_by_k.values())},
        deviations={series_name: list(map(stdev, result.scores_by_k.values()))},
        chosen=result.k,
        ax=k_axes,
    )
    plots.plot_confusion_matrix(
        result.confusion_matrix, data.target_names, ax=confusion_axes
    )
    curves = _compute_learning_curves(data, y, result, arguments)
    plots.plot_learning_curves(curves, ax=learning_axes)

    axes_by_file_name = {
        "accuracy-by-k.png": k_axes,
        "confusion-matrix.png": confusion_axes,
        "learning-curve.png": learning_axes,
    }
    for file_name, axes in axes_by_file_name.items():
        plots.save(axes, arguments.plots / file_name)
    show_status()
    return list(axes_by_file_name)


def _compute_learning_curves(
    data: FileDataset, y: list[int], result: Evaluation, arguments: Namespace
) -> dict[str, LearningCurves]:
    """Return the curves of k-NN and of the default classifier, from the training set."""
    groups = find_groups(
        data.data, data.groups, group_duplicates=not arguments.keep_copies
    )
    train, _ = split_holdout(y, groups, arguments.test_size, arguments.seed)
    plan = _plan_curves(train, y, groups, result.k, arguments.seed)
    max_fraction = len(plan.indices) / len(train) * (1 - 1 / plan.fold_count)
    fractions = [fraction * max_fraction for fraction in plan.fractions]
    cv_fraction = 1 - 1 / result.fold_count

    def compute_curves(model: Any, cv_accuracy: float) -> LearningCurves:
        curves = []
        for seed in plan.seeds:
            curves += learning_curves(
                model,
                pick(data.data, plan.indices),
                pick(y, plan.indices),
                plan.fractions,
                plan.fold_count,
                repeats=1,
                random_state=seed,
                groups=groups and pick(groups, plan.indices),
            ).curves
        if len(curves) == 1 and cv_fraction > max_fraction:
            # The search for k has measured the most expensive point already.
            return LearningCurves(
                [*fractions, cv_fraction], [[*curves[0], cv_accuracy]]
            )
        return LearningCurves(fractions, curves)

    model = clone_with_k(data_options.make_model(arguments), result.k)
    majority_fraction = max(Counter(pick(y, train)).values()) / len(train)
    return {
        f"{result.k}-NN": compute_curves(model, result.cv_accuracy_by_k[result.k]),
        "default classifier": compute_curves(MajorityClassifier(), majority_fraction),
    }


def _plan_curves(
    train: list[int], y: list[int], groups: list[int] | None, k: int, seed: int
) -> CurvePlan:
    """Return a plan in which every fit has at least `k` of the shuffled rows in `train`.

    On a large table, the plan at most doubles the time of the command.
    """
    row_groups = groups or list(range(len(y)))
    if len(train) <= MAX_SMALL_TABLE_ROWS:
        plan = CurvePlan(train, 5, [0.1, 0.2, 0.4, 0.7, 1], range(seed, seed + 3))
    else:
        subset = train[: max(len(train) // 2, MAX_SMALL_TABLE_ROWS, 2 * k)]
        largest_group_size = max(Counter(pick(row_groups, subset)).values())
        indices = subset if len(subset) - largest_group_size >= k else train
        plan = CurvePlan(indices, 2, [0.1, 0.35, 1], range(seed, seed + 1))

    # With a fold for each group, every training set has at least k rows, as in the search.
    group_count = len(set(pick(row_groups, plan.indices)))
    plan.fold_count = min(plan.fold_count, group_count)
    training_size = _find_min_training_size(plan, y, groups)
    while training_size < k and plan.fold_count < group_count:
        plan.fold_count = min(2 * plan.fold_count, group_count)
        training_size = _find_min_training_size(plan, y, groups)
    plan.fractions = [f for f in plan.fractions if round(f * training_size) >= k]
    return plan


def _find_min_training_size(
    plan: CurvePlan, y: list[int], groups: list[int] | None
) -> int:
    """Return the smallest training set of the folds that `learning_curves` will make."""
    labels = pick(y, plan.indices)
    splitter_class = StratifiedGroupKFold if groups else StratifiedKFold
    sizes = []
    for seed in plan.seeds:
        splitter = splitter_class(plan.fold_count, shuffle=True, random_state=seed)
        splits = splitter.split(labels, labels, groups and pick(groups, plan.indices))
        sizes += [len(train) for train, _ in splits]
    return min(sizes)
