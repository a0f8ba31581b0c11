"""Cross-validation and the choice of k, with scikit-learn's interface.

`cv` is a number of stratified folds, a splitter such as `LeaveOneOut()`, or a list of
index pairs. `groups` has a value for each row, and no fold separates equal values.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from knn_from_scratch import experiments
from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import Split, pick

from ..errors import InputTypeError, InputValueError
from ..models.base import Model
from ..models.pipeline import get_final_step
from ..validation import (
    materialize_iterator,
    validate_integer,
    validate_list,
    validate_nonempty_list,
)
from .fitting import Experiment, ProgressCallback
from .fold_plan import FoldPlan
from .folds import KFold, LeaveOneOut, StratifiedKFold
from .group_folds import StratifiedGroupKFold
from .groups import Group, validate_groups

MAX_DEFAULT_K = 25


def cross_val_score(
    model: Model, X: Any, y: Sequence[Label], cv: Any = 5, *, groups: Any = None
) -> list[float]:
    """Return the test accuracy in each fold, of a new model trained on the other folds.

    >>> from knn_from_scratch import KNeighborsClassifier, load_iris
    >>> cross_val_score(KNeighborsClassifier(), *load_iris(return_X_y=True), cv=3)
    [0.98, 0.98, 0.98]
    """
    X, y = materialize_iterator(X), materialize_iterator(y)
    score = Experiment(model, X, y).make_scorer()
    return [score(train, test)[0] for train, test in _generate_splits(cv, X, y, groups)]


def accuracy_by_k(
    model: Model,
    X: Any,
    y: Sequence[Label],
    ks: Iterable[int],
    cv: Any = 5,
    *,
    groups: Any = None,
) -> dict[int, list[float]]:
    """Return each k's accuracy in each fold. Every k is scored on the same folds.

    >>> from knn_from_scratch import KNeighborsClassifier, load_iris
    >>> accuracy_by_k(KNeighborsClassifier(), *load_iris(return_X_y=True), [1, 5], 3)
    {1: [0.98, 0.94, 0.96], 5: [0.98, 0.98, 0.98]}
    """
    return search_k(
        model, X, y, validate_nonempty_list(ks, "ks"), cv, groups
    ).scores_by_k


def choose_k(
    model: Model,
    X: Any,
    y: Sequence[Label],
    ks: Iterable[int] | None = None,
    cv: Any = 5,
    *,
    groups: Any = None,
) -> int:
    """Return the k that cross-validates best. Pass training rows only, never test rows.

    By default it tries the odd k from 1 to 25, as far as the rows allow.

    >>> from knn_from_scratch import KNeighborsClassifier, load_iris
    >>> choose_k(KNeighborsClassifier(), *load_iris(return_X_y=True))
    11
    """
    return search_k(model, X, y, ks, cv, groups).best_k


@dataclass
class KSearch:
    """Each k's accuracy in each fold, and over all folds."""

    scores_by_k: dict[int, list[float]]
    accuracy_by_k: dict[int, float]

    @property
    def best_k(self) -> int:
        """The k with the highest accuracy, to 12 decimal places. A tie goes to the larger."""
        accuracies = self.accuracy_by_k.items()
        return experiments.best_k({k: [round(score, 12)] for k, score in accuracies})


def search_k(
    model: Model,
    X: Any,
    y: Sequence[Label],
    ks: Iterable[int] | None,
    cv: Any,
    groups: Any,
    on_row: ProgressCallback | None = None,
) -> KSearch:
    """Cross-validate each k. Grouped folds differ in size, so their accuracy is pooled."""
    if not hasattr(get_final_step(model), "n_neighbors"):
        raise InputTypeError(
            f"model has no n_neighbors to vary: {model!r}. "
            "Pass a KNeighborsClassifier, or a pipeline that ends in one."
        )
    X, y, groups = (
        materialize_iterator(X),
        materialize_iterator(y),
        materialize_iterator(groups),
    )
    experiment = Experiment(model, X, y, on_row)
    splits: Iterable[Split] = _generate_splits(cv, X, y, groups)
    if ks is None:
        if isinstance(cv, Iterator):
            first_pass: Iterable[Split] = (splits := list(splits))
        else:
            # Leave-one-out's splits are too large to store, so generate them twice.
            first_pass = _generate_splits(cv, X, y, groups)
        min_training_size = min(len(train) for train, _ in first_pass)
        ks = range(1, min(MAX_DEFAULT_K, min_training_size) + 1, 2)
    ks = [validate_integer(k, "Each k in ks") for k in validate_nonempty_list(ks, "ks")]

    score = experiment.make_scorer(ks)
    fold_scores, fold_weights = [], []
    for train, test in splits:
        fold_scores.append(score(train, test))
        fold_weights.append(1 if groups is None else len(test))
    scores_by_k = {k: list(scores) for k, scores in zip(ks, zip(*fold_scores))}
    accuracies = {k: fmean(scores, fold_weights) for k, scores in scores_by_k.items()}
    return KSearch(scores_by_k, accuracies)


def _generate_splits(
    cv: Any, X: Any, y: Sequence[Label], groups: Any
) -> Iterator[Split]:
    """Yield the validated splits of `cv`. Raise ValueError if it has none."""
    if isinstance(cv, type):
        raise InputTypeError(
            f"cv is a class. Call it, to make a splitter: cv={cv.__name__}()."
        )
    if groups is not None:
        groups = validate_groups(groups, y)
    provides_splits = hasattr(cv, "split") or isinstance(cv, Iterable)
    if isinstance(cv, str) or not provides_splits:
        splitter_class = StratifiedKFold if groups is None else StratifiedGroupKFold
        cv = splitter_class(validate_integer(5 if cv is None else cv, "cv", minimum=2))
    pairs = cv
    if hasattr(cv, "split"):
        pairs = cv.split(X, y) if groups is None else cv.split(X, y, groups)
    split_count = 0
    for pair in pairs:
        is_trusted = isinstance(cv, KFold | LeaveOneOut | FoldPlan)
        split = pair if is_trusted else _validate_split(pair, len(y))
        if groups is not None:
            _check_groups_are_whole(split, groups)
        yield split
        split_count += 1
    if split_count == 0:
        raise InputValueError("cv gave no splits. A generator can be used only once.")


def _validate_split(pair: Any, row_count: int) -> Split:
    """Return a caller's split as two lists of row indices."""
    parts = [
        validate_list(part, "Each part of a split")
        for part in validate_list(pair, "A split")
    ]
    if len(parts) != 2 or not all(parts):
        raise InputValueError(
            "Each split in cv must be two non-empty lists, of training and test indices, "
            f"got lists of lengths {[len(part) for part in parts]}."
        )
    train, test = (
        [validate_integer(i, "An index in cv", 0) for i in part] for part in parts
    )
    if max(train + test) >= row_count:
        raise InputValueError(
            f"cv holds the index {max(train + test)}, but X has {row_count} rows."
        )
    return train, test


def _check_groups_are_whole(split: Split, groups: list[Group]) -> None:
    train, test = split
    if separated := set(pick(groups, train)) & set(pick(groups, test)):
        raise InputValueError(
            f"cv puts rows of group {min(separated)!r} in both training and test. With "
            "groups, pass a number of folds as cv, or a StratifiedGroupKFold."
        )
