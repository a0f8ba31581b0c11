"""The lectures' evaluation procedure: holdout, choice of k, and test accuracy.

Hold out a test set, choose k by cross-validation on the training rows, and score the test
rows once, beside the baselines. No split separates the rows of a group.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import batched
from operator import eq
from typing import Any

from knn_from_scratch.neighbors import Label
from knn_from_scratch.scores import accuracy, recall
from knn_from_scratch.splitting import Split, pick

from ..errors import InputValueError
from ..messages import escape_text
from ..models.baselines import MajorityClassifier
from ..scores import confusion_matrix, validate_predictions
from ..validation import inherit_validation, materialize_iterator
from . import significance
from .cross_validation import KSearch, search_k
from .fitting import Experiment, ProgressCallback, clone_with_k
from .fold_plan import FoldPlan, plan_folds
from .groups import (
    describe_groups,
    find_groups,
    make_row_key,
)
from .holdout import split_by_group, train_test_split
from .seeds import make_rng

# Takes the number of rows to predict, and returns a callback to call after each one.
type ProgressFactory = Callable[[int], ProgressCallback]

SIGNIFICANCE_LEVEL = 0.05
# Above this fraction of duplicate rows, the accuracy of a split by row is also reported.
MAX_NEGLIGIBLE_DUPLICATE_FRACTION = 0.1
PREDICTION_BATCH_SIZE = 100


@dataclass(repr=False)
class Evaluation:
    """The result of `evaluate`. `recall` and the confusion matrix follow `classes`."""

    classes: list[Label]
    duplicate_rows: int  # rows whose features equal those of an earlier row
    group_count: int | None  # None if the split was by row
    training_rows: int
    test_rows: int
    fold_count: int  # on a large table, `scores_by_k` covers only the first folds
    scores_by_k: dict[int, list[float]]
    cv_accuracy_by_k: dict[int, float]
    k: int
    test_accuracy: float
    test_interval: tuple[float, float]  # 95%
    new_rows: int  # test rows that equal no training row
    new_rows_accuracy: float | None
    majority_accuracy: float  # of the default classifier
    random_accuracy: float  # the expected accuracy of a uniformly random prediction
    wins: int  # test groups on which k-NN is more accurate than the default classifier
    losses: int  # test groups on which it is less accurate
    p_value: float  # of the sign test on `wins` and `losses`
    recall: list[float | None]  # None for a class with no test row
    confusion_matrix: list[list[int]]
    # The test accuracy with keep_copies=True, if the table has many duplicate rows.
    row_split_accuracy: float | None = None
    copies: int = 0  # deleted rows: a released field, which is always 0

    @property
    def beats_default(self) -> bool:
        """Whether k-NN is significantly more accurate than the default classifier."""
        is_more_accurate = (
            self.test_accuracy > self.majority_accuracy and self.wins > self.losses
        )
        return is_more_accurate and self.p_value < SIGNIFICANCE_LEVEL

    def describe_significance(self) -> str:
        """Return a sentence that compares k-NN with the default classifier."""
        if self.test_accuracy <= self.majority_accuracy:
            return "k-NN does not beat the default classifier here."
        if self.wins < self.losses:
            return "k-NN beats the default classifier in fewer groups than it loses in."
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        outcome = "significant" if self.beats_default else "not significant"
        return (
            f"k-NN's margin over the default classifier is {outcome} (sign test, {p})."
        )

    def get_recall_counts(self) -> list[tuple[int, int]]:
        """Return each class's number of correctly predicted test rows, and its total."""
        return [(row[i], sum(row)) for i, row in enumerate(self.confusion_matrix)]

    def __repr__(self) -> str:
        low, high = self.test_interval
        split = (
            f"; split by group ({self.group_count} groups)" if self.group_count else ""
        )
        lines = [
            f"k = {self.k}, chosen on {self.training_rows} training rows{split}",
            f"test accuracy {self.test_accuracy:.3f} on {self.test_rows} rows "
            f"(95% interval {low:.3f} to {high:.3f})",
        ]
        if self.row_split_accuracy is not None:
            lines.append(
                f"{self.row_split_accuracy:.3f} if split by row, which applies if the "
                f"{self.duplicate_rows} duplicate rows are independent examples"
            )
        if 0 < self.new_rows < self.test_rows:
            score = f"{self.new_rows_accuracy:.3f}"
            lines.append(f"{score} on the {self.new_rows} that equal no training row")
        recalls = ", ".join(
            f"{escape_text(label, 20)} {correct / total:.2f} ({correct} of {total})"
            for label, (correct, total) in zip(self.classes, self.get_recall_counts())
            if total
        )
        lines += [
            f"default classifier {self.majority_accuracy:.3f}, "
            f"random classifier {self.random_accuracy:.3f}",
            self.describe_significance(),
            f"recall: {escape_text(recalls, 200)}",
        ]
        return "\n".join(lines)


def evaluate(
    model: Any,
    X: Any,
    y: Sequence[Label],
    ks: Sequence[int] | None = None,
    *,
    groups: Any = None,
    folds: int | None = None,
    test_size: float = 0.25,
    seed: int = 0,
    keep_copies: bool = False,
    progress: ProgressFactory | None = None,
) -> Evaluation:
    """Hold out a test set, choose k by cross-validation, and score the test set once.

    `model` is a KNeighborsClassifier, or a pipeline that ends in one.

    Rows with equal features are never split between training and test, unless
    `keep_copies` is true. Nor are rows that have the same value in `groups`.

    >>> from knn_from_scratch import KNeighborsClassifier, load_iris
    >>> result = evaluate(KNeighborsClassifier(), *load_iris(return_X_y=True))
    >>> result.test_rows, round(result.majority_accuracy, 2), result.beats_default
    (38, 0.32, True)
    """
    ks, groups = materialize_iterator(ks), materialize_iterator(groups)
    experiment = Experiment(model, X, y)
    rows, labels = experiment.rows, experiment.labels
    row_keys = list(map(make_row_key, rows))
    duplicate_count = len(rows) - len(set(row_keys))

    groupings = [find_groups(rows, groups, group_duplicates=not keep_copies)]
    if duplicate_count > MAX_NEGLIGIBLE_DUPLICATE_FRACTION * len(rows):
        row_grouping = find_groups(rows, groups, group_duplicates=False)
        if row_grouping != groupings[0]:
            groupings.append(row_grouping)
    splits = [
        split_holdout(labels, grouping, test_size, seed) for grouping in groupings
    ]
    fold_plans = [
        plan_folds(pick(labels, train), grouping and pick(grouping, train), folds)
        for grouping, (train, _) in zip(groupings, splits)
    ]
    query_count = sum(len(test) for _, test in splits)
    query_count += sum(plan.validation_row_count for plan in fold_plans)
    on_row = progress(query_count) if progress else None

    results = []
    for grouping, (train, test), plan in zip(groupings, splits, fold_plans):
        X_train, y_train = experiment.take_rows(train)
        search = search_k(model, X_train, y_train, ks, plan, plan.groups, on_row)
        classifier = clone_with_k(model, search.best_k)
        classifier.fit(*experiment.take_rows(train))
        queries, y_true = experiment.take_rows(test)
        if on_row:
            predictions = predict_in_batches(classifier, queries, on_row)
        else:
            predictions = classifier.predict(queries)
        y_pred = validate_predictions(predictions, y_true)
        results.append(
            _build_evaluation(
                row_keys, labels, grouping, (train, test), plan, search, y_pred
            )
        )
    result, *row_split_results = results
    if row_split_results:
        result.row_split_accuracy = row_split_results[0].test_accuracy
    return result


def _build_evaluation(
    row_keys: list[Any],
    labels: list[Label],
    groups: list[int] | None,
    split: Split,
    plan: FoldPlan,
    search: KSearch,
    y_pred: list[Label],
) -> Evaluation:
    """Score `y_pred`, the predictions for the test rows of `split`."""
    train, test = split
    y_true = pick(labels, test)
    test_groups = pick(groups, test) if groups else test
    test_accuracy = accuracy(y_true, y_pred)
    sample_size = significance.compute_effective_sample_size(test_groups)

    y_default = MajorityClassifier().fit(train, pick(labels, train)).predict(test)
    wins, losses = significance.count_wins_and_losses(
        list(map(eq, y_true, y_pred)), list(map(eq, y_true, y_default)), test_groups
    )

    training_keys = set(pick(row_keys, train))
    unseen = [
        i for i, key in enumerate(pick(row_keys, test)) if key not in training_keys
    ]
    unseen_accuracy = None
    if unseen:
        unseen_accuracy = accuracy(pick(y_true, unseen), pick(y_pred, unseen))

    classes = sorted(set(labels))
    return Evaluation(
        classes=classes,
        duplicate_rows=len(row_keys) - len(set(row_keys)),
        group_count=len(set(groups)) if groups else None,
        training_rows=len(train),
        test_rows=len(test),
        fold_count=plan.fold_count,
        scores_by_k=search.scores_by_k,
        cv_accuracy_by_k=search.accuracy_by_k,
        k=search.best_k,
        test_accuracy=test_accuracy,
        test_interval=significance.compute_wilson_interval(test_accuracy, sample_size),
        new_rows=len(unseen),
        new_rows_accuracy=unseen_accuracy,
        majority_accuracy=accuracy(y_true, y_default),
        random_accuracy=1 / len(classes),
        wins=wins,
        losses=losses,
        p_value=significance.compute_sign_test(wins, losses),
        recall=[recall(y_true, y_pred, c) if c in y_true else None for c in classes],
        confusion_matrix=confusion_matrix(y_true, y_pred, labels=classes),
    )


def split_holdout(
    labels: list[Label], groups: list[int] | None, test_size: float, seed: int
) -> Split:
    """Return a stratified holdout. A class of one row, or one group, stays in training."""
    if groups:
        train, test = split_by_group(labels, groups, test_size, make_rng(seed))
        if not test:
            raise InputValueError(
                "No group can be held out, since each holds all the rows of some class. "
                + describe_groups(groups)
            )
        return train, test
    class_sizes = Counter(labels)
    singletons = [i for i, label in enumerate(labels) if class_sizes[label] == 1]
    others = [i for i, label in enumerate(labels) if class_sizes[label] > 1]
    if not others:
        raise InputValueError(
            f"Each of the {len(labels)} classes has one row, so none can be tested. "
            "Add more rows."
        )
    train, test = train_test_split(
        others, test_size=test_size, random_state=seed, stratify=pick(labels, others)
    )
    return train + singletons, test


def predict_in_batches(
    model: Any, rows: list[Any], on_row: ProgressCallback
) -> list[Label]:
    """Return the model's predictions, and call `on_row` once for each row."""
    predictions = []
    for batch in batched(rows, PREDICTION_BATCH_SIZE, strict=False):
        predictions += model.predict(inherit_validation(rows, list(batch)))
        for _ in batch:
            on_row()
    return predictions
