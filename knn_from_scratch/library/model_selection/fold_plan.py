"""The folds on which `evaluate` and `knn predict` choose k."""

from collections.abc import Iterator
from dataclasses import dataclass

from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import Split

from ..errors import InputValueError
from .folds import StratifiedKFold, split_at_fold
from .group_folds import StratifiedGroupKFold
from .groups import describe_groups, number_by_first_occurrence

DEFAULT_FOLD_COUNT = 10
# About 2,500 validation rows are enough to choose k, so a large table skips some folds.
MAX_ROWS_FOR_ALL_FOLDS = 5000
SUFFICIENT_VALIDATION_ROWS = 2500
MIN_SCORED_FOLDS = 2  # a standard deviation needs two


@dataclass
class FoldPlan:
    """An assignment of rows to folds. Iterating yields the split of each scored fold."""

    fold_by_row: list[int]
    fold_count: int
    scored_fold_count: int
    groups: list[int] | None

    @property
    def validation_row_count(self) -> int:
        """The number of rows in the scored folds."""
        return sum(fold < self.scored_fold_count for fold in self.fold_by_row)

    def __iter__(self) -> Iterator[Split]:
        for fold in range(self.scored_fold_count):
            yield split_at_fold(fold, self.fold_by_row)


def plan_folds(
    labels: list[Label], groups: list[int] | None, fold_count: int | None
) -> FoldPlan:
    """Return stratified folds of rows that are shuffled already.

    A `fold_count` of None means up to 10 folds, of which a large table scores only some.

    >>> plan = plan_folds([0, 1] * 6000, None, None)
    >>> plan.fold_count, plan.scored_fold_count, plan.validation_row_count
    (10, 2, 2400)
    """
    group_count = len(set(groups)) if groups else len(labels)
    if groups and group_count < 2:
        raise InputValueError(
            f"Choosing k needs at least 2 groups to train on. {describe_groups(groups)}"
        )
    scored_fold_count = fold_count
    if fold_count is None:
        fold_count = min(DEFAULT_FOLD_COUNT, group_count)
        if len(labels) > MAX_ROWS_FOR_ALL_FOLDS:
            fraction = SUFFICIENT_VALIDATION_ROWS / len(labels)
            scored_fold_count = max(round(fraction * fold_count), MIN_SCORED_FOLDS)
    splitter = (StratifiedGroupKFold if groups else StratifiedKFold)(fold_count)
    # The splitter takes groups in sorted order, which must not be the file's order.
    groups = groups and number_by_first_occurrence(groups)
    fold_by_row = splitter.assign_folds(labels, labels, groups)
    return FoldPlan(fold_by_row, fold_count, scored_fold_count or fold_count, groups)
