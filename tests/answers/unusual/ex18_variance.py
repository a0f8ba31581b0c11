from collections import Counter
from copy import deepcopy
from fractions import Fraction
from random import Random

from ex15_your_knn import MyKNN


def sample_predictions(model, X, y, queries, size, samples, rng):
    models = []
    for _ in range(samples):
        picked = set()
        while len(picked) < size:
            picked.add(rng.randrange(len(X)))
        rows, labels = zip(*[(X[i], y[i]) for i in sorted(picked)])
        models.append(deepcopy(model).fit(rows, labels))
    return tuple(
        tuple(label for query in queries for label in fitted.predict([query]))
        for fitted in models
    )


def bias_and_variance(y_true, predictions):
    winners = [Counter(column[::-1]).most_common(1)[0] for column in zip(*predictions)]
    right = sum(label == truth for (label, _), truth in zip(winners, y_true))
    agreeing = sum(Fraction(votes, len(predictions)) for _, votes in winners)
    return [1 - Fraction(right, len(y_true)), 1 - agreeing / len(y_true)]


def bias_and_variance_by_k(
    X_train, X_test, y_train, y_test, ks, distance, size, samples, rng
):
    seed = rng.random()
    by_k = {}
    for k in sorted(ks):
        predictions = sample_predictions(
            MyKNN(k, distance), X_train, y_train, X_test, size, samples, Random(seed)
        )
        by_k[k] = bias_and_variance(y_test, predictions)
    return zip(*(by_k[k] for k in ks))
