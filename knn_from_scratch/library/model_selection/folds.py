"""The splitters, with scikit-learn's interface and the same rows for a given seed."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import Split, cut_fold, group_by_class, shuffled

from ..errors import InputValueError
from ..validation import validate_integer, validate_nonempty_list, validate_targets
from .seeds import Seed, make_rng


@dataclass
class KFold:
    """Consecutive blocks of rows, whose sizes differ by one at most.

    >>> list(KFold(2).split(range(5)))
    [([3, 4], [0, 1, 2]), ([0, 1, 2], [3, 4])]
    """

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: Seed = None

    def __post_init__(self) -> None:
        name = "The number of folds (n_splits)"
        self.n_splits = validate_integer(self.n_splits, name, minimum=2)
        if self.random_state is not None and not self.shuffle:
            raise InputValueError(
                f"random_state={self.random_state!r} has no effect without shuffle=True."
            )

    def split(
        self, X: Any, y: Sequence[Label] | None = None, groups: Any = None
    ) -> Iterator[Split]:
        """Return an iterator over each fold's training indices and test indices."""
        return self._make_splits(validate_nonempty_list(X, "X"), y, groups)

    def _make_splits(self, rows: list[Any], y: Any, groups: Any) -> Iterator[Split]:
        indices = list(range(len(rows)))
        self._check_fold_count(len(indices), "rows")
        if self.shuffle:
            indices = shuffled(indices, make_rng(self.random_state))
        splits = (cut_fold(indices, self.n_splits, i) for i in range(self.n_splits))
        if not self.shuffle:
            return splits
        return ((sorted(train), sorted(test)) for train, test in splits)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds."""
        return self.n_splits

    def _check_fold_count(self, available_count: int, unit: str) -> None:
        if self.n_splits > available_count:
            raise InputValueError(
                f"There are more folds (n_splits={self.n_splits}) than {unit} "
                f"({available_count}). Use fewer folds."
            )


class StratifiedKFold(KFold):
    """Folds that keep the class proportions, to within one row.

    A class with fewer rows than folds is absent from some test sets.

    >>> y = ["a", "a", "a", "a", "b", "b"]
    >>> [test for _, test in StratifiedKFold(2).split(range(6), y)]
    [[0, 1, 4], [2, 3, 5]]
    """

    def _make_splits(self, rows: list[Any], y: Any, groups: Any) -> Iterator[Split]:
        fold_by_row = self.assign_folds(rows, y, groups)
        return (split_at_fold(fold, fold_by_row) for fold in range(self.n_splits))

    def assign_folds(self, rows: list[Any], y: Any, groups: Any) -> list[int]:
        """Return the index of the fold in which each row is tested."""
        self._check_fold_count(len(rows), "rows")
        rng = make_rng(self.random_state)
        # Each fold gets as many rows of each class as in the lesson. To choose which,
        # scikit-learn shuffles the fold indices, and not the rows.
        fold_by_row = [0] * len(rows)
        offset = 0
        for indices in group_by_class(validate_targets(rows, y)).values():
            folds = sorted((offset + i) % self.n_splits for i in range(len(indices)))
            offset += len(indices)
            if self.shuffle:
                folds = shuffled(folds, rng)
            for index, fold in zip(indices, folds):
                fold_by_row[index] = fold
        return fold_by_row


class LeaveOneOut:
    """A splitter with one fold for each row.

    >>> list(LeaveOneOut().split(range(3)))
    [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]
    """

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Return an iterator over the splits in which one row is the test set."""
        rows = validate_nonempty_list(X, "X")
        return KFold(self.get_n_splits(rows)).split(rows)

    def get_n_splits(self, X: Any, y: Any = None, groups: Any = None) -> int:
        """Return the number of rows in `X`."""
        row_count = len(validate_nonempty_list(X, "X"))
        return validate_integer(row_count, "The number of rows in X", minimum=2)


def split_at_fold(fold: int, fold_by_row: list[int]) -> Split:
    """Return the split whose test set is the rows assigned to `fold`."""
    train = [i for i, row_fold in enumerate(fold_by_row) if row_fold != fold]
    test = [i for i, row_fold in enumerate(fold_by_row) if row_fold == fold]
    return train, test
