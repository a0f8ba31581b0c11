"""Variance and bias: which errors come from the training set, and which from the model?

Goes with slides 10 and 11, and slide 24's question of what k does. Fit a model to many
training sets from one source, and predict the same queries each time. Disagreement
between the predictions is variance. Agreement on a wrong label is bias.
"""

from random import Random
from statistics import fmean as mean
from typing import Any

from .distances import Row
from .neighbors import Label, majority_vote
from .scores import error_rate
from .splitting import pick, shuffled

# Read on after exercise 18.


def sample_predictions(
    model: Any,
    X: list[Row],
    y: list[Label],
    queries: list[Row],
    size: int,
    samples: int,
    rng: Random,
) -> list[list[Label]]:
    """Return the predictions for `queries` from each of `samples` random training sets.

    Each training set is `size` rows of X, drawn without replacement.

    >>> from knn_from_scratch.neighbors import KNN
    >>> model = KNN(1, lambda a, b: abs(a - b))
    >>> sample_predictions(model, [0, 4, 9], ["a", "a", "b"], [1, 6], 2, 3, Random(0))
    [['a', 'b'], ['a', 'a'], ['a', 'a']]
    """
    predictions = []
    for _ in range(samples):
        train = shuffled(range(len(X)), rng)[:size]
        model.fit(pick(X, train), pick(y, train))
        predictions.append(model.predict(queries))
    return predictions


def bias_and_variance(
    y_true: list[Label], predictions: list[list[Label]]
) -> tuple[float, float]:
    """Return the bias and the variance of `predictions`, one list per training set.

    A query's main prediction is its most frequent one. The bias is the error rate of the
    main predictions. The variance is the fraction of predictions that differ from them.
    Unlike for squared error, the two need not add up to the error rate.

    >>> bias_and_variance(["a", "a"], [["a", "b"], ["a", "a"], ["a", "b"], ["a", "b"]])
    (0.5, 0.125)
    """
    # zip(*predictions) gives the columns: all the predictions for one query.
    main_predictions = [majority_vote(list(labels)) for labels in zip(*predictions)]
    bias = error_rate(y_true, main_predictions)
    variance = mean([error_rate(main_predictions, y_pred) for y_pred in predictions])
    return bias, variance
