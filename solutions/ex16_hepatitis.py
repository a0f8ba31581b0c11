"""Exercise 16, a project: slides 8 to 13 on real patients.

Read docs/10-projects.md. Grade with `knn grade 16`, then watch it work: `knn show 16`.
Build it from your own earlier answers, which are imported below. A missing value is
None. Labels are numbers or strings, and ties may go either way. Do not round, and leave
the lists that you are given unchanged.
Do the work yourself: no numpy, and nothing from the library but its data.
"""

from random import Random
from typing import Any, Self

from ex02_distances import euclidean
from ex08_knn import majority_vote
from ex09_accuracy import accuracy
from ex11_scaling import scale_train_test
from ex12_cross_validation import mean_and_std
from ex15_your_knn import MyKNN, stratified_k_fold

Rows = list[list[Any]]
Curve = tuple[list[float], list[float]]  # means, standard deviations


def fill_gaps(X_train: Rows, X_test: Rows) -> tuple[Rows, Rows]:
    """Both tables as new lists, with each None replaced by its column's mean.

    That is the mean of the values that the training rows have in that column. If they
    have none at all, use 0.

    >>> fill_gaps([[1, None], [3, 5], [None, 8]], [[None, 0]])
    ([[1, 6.5], [3, 5], [2.0, 8]], [[2.0, 0]])
    """
    means = []
    for column in zip(*X_train):
        # Test "is not None" and not truthiness, because 0 is not a missing value.
        observed = [x for x in column if x is not None]
        means.append(sum(observed) / len(observed) if observed else 0)

    def impute_row(row: list[Any]) -> list[Any]:
        return [mean if x is None else x for x, mean in zip(row, means)]

    return [impute_row(row) for row in X_train], [impute_row(row) for row in X_test]


def recall(y_true: list[Any], y_pred: list[Any], label: Any) -> float:
    """Of the rows whose true label is `label`, the fraction that are predicted to be.

    There is at least one such row.

    >>> recall(["die", "die", "live", "live"], ["die", "live", "live", "live"], "die")
    0.5
    """
    # Rows with any other true label are ignored, whatever their prediction.
    predictions = [
        predicted for true, predicted in zip(y_true, y_pred) if true == label
    ]
    return predictions.count(label) / len(predictions)


class PatientKNN:
    """A model that imputes missing values, scales to [-1, 1], then lets k neighbors vote.

    It measures Euclidean distance. The means and the ranges come from the rows that
    `fit` was given, and no others. So it is safe in any fold: nothing can leak.

    >>> model = PatientKNN(1).fit([[0, 100], [1, 900], [None, 200]], ["a", "b", "a"])
    >>> model.predict([[1, 500], [None, 300]])
    ['b', 'a']
    """

    def __init__(self, k: int) -> None:
        """Store k."""
        self.k = k

    def fit(self, X: Rows, y: list[Any]) -> Self:
        """Store the training rows, in place of any earlier ones. Return the model."""
        self.X = X
        self.y = y
        return self

    def predict(self, queries: Rows) -> list[Any]:
        """A label for each query. Queries have missing values too."""
        # Both steps are fitted to their first argument only, and transform both.
        X, queries = fill_gaps(self.X, queries)
        X, queries = scale_train_test(X, queries)
        return MyKNN(self.k, euclidean).fit(X, self.y).predict(queries)

    def score(self, X: Rows, y: list[Any]) -> float:
        """The fraction of these rows for which it predicts the label in y."""
        return accuracy(y, self.predict(X))


class MyDefault:
    """Slide 8's default classifier, as a model: it always gives the most frequent label.

    >>> MyDefault().fit([[1], [2], [3]], ["live", "die", "live"]).predict([[2], [9]])
    ['live', 'live']
    """

    def fit(self, X: Rows, y: list[Any]) -> Self:
        """Store the most frequent label of y, replacing any earlier one. Return the model."""
        self.label = majority_vote(y)
        return self

    def predict(self, queries: Rows) -> list[Any]:
        """That label, once for each query."""
        return [self.label] * len(queries)


def study(
    model: Any,
    X: Rows,
    y: list[Any],
    label: Any,
    fractions: list[float],
    folds: int,
    repeats: int,
    rng: Random,
) -> tuple[Curve, Curve]:
    """Slide 12 twice over: a curve of accuracy, and a curve of the recall of `label`.

    `folds` is the number of folds: an integer, not a list as in exercises 12 and 15.
    Each repeat shuffles the rows with `rng`, and cuts them into new stratified folds. For
    each fraction and each fold, fit the model once, on that fraction of the fold's
    training rows (rounded either way, picked at random), and predict the fold's test
    rows. That gives every row one prediction. Take the accuracy and the recall of all of
    them together, since one fold alone may have no row with `label`.

    Each curve is a list of means and a list of sample standard deviations over the
    repeats, with an entry for each fraction. repeats is 2 or more. The model has fit and
    predict.

    >>> X, y = [[0]] * 8, ["die"] * 2 + ["live"] * 6
    >>> study(MyDefault(), X, y, "die", [1], 2, 3, Random(0))
    (([0.75], [0.0]), ([0.0], [0.0]))
    """
    accuracies: list[list[float]] = [[] for _ in fractions]
    recalls: list[list[float]] = [[] for _ in fractions]
    for _ in range(repeats):
        order = rng.sample(range(len(X)), len(X))
        rows, labels = [X[i] for i in order], [y[i] for i in order]
        splits = stratified_k_fold(labels, folds)
        for fraction_index, fraction in enumerate(fractions):
            y_true, y_pred = [], []
            for train, test in splits:
                subset = rng.sample(train, round(fraction * len(train)))
                model.fit([rows[i] for i in subset], [labels[i] for i in subset])
                y_pred += model.predict([rows[i] for i in test])
                y_true += [labels[i] for i in test]
            accuracies[fraction_index].append(accuracy(y_true, y_pred))
            recalls[fraction_index].append(recall(y_true, y_pred, label))

    def summarize_scores(scores: list[list[float]]) -> Curve:
        pairs = [mean_and_std(values) for values in scores]
        return [mean for mean, _ in pairs], [std for _, std in pairs]

    return summarize_scores(accuracies), summarize_scores(recalls)
