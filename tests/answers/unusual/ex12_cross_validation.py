import copy
import math


def k_fold(n, k):
    rows = range(n - 1, -1, -1)
    return [
        (
            tuple(i for i in rows if i * k // n != fold),
            tuple(i for i in rows if i * k // n == fold),
        )
        for fold in reversed(range(k))
    ]


def mean_and_std(values):
    # Welford's running update.
    mean = squares = 0
    for count, value in enumerate(reversed(values), 1):
        step = value - mean
        mean += step / count
        squares += step * (value - mean)
    return [mean, math.sqrt(squares / (count - 1))]


def cross_validate(model, X, y, folds):
    def pick(indices):
        return zip(*((X[i], y[i]) for i in sorted(indices, reverse=True)))

    scores = []
    for train, test in reversed(folds):
        fresh = copy.deepcopy(model)
        fresh.fit(*pick(train))
        scores.insert(0, fresh.score(*pick(test)))
    return scores
