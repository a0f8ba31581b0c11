import math


def k_fold(n, k):
    folds = []
    for fold in range(k):
        train = []
        test = []
        for i in range(n):
            if i % k == fold:
                test.append(i)
            else:
                train.append(i)
        folds.append((train, test))
    return folds


def mean_and_std(values):
    n = len(values)
    mean = sum(values) / n
    total = 0
    for i in range(n):
        total += (values[i] - mean) ** 2
    return mean, math.sqrt(total / (n - 1))


def pick(items, indices):
    picked = []
    for i in indices:
        picked.append(items[i])
    return picked


def cross_validate(model, X, y, folds):
    scores = []
    for train, test in folds:
        model.fit(pick(X, train), pick(y, train))
        scores.append(model.score(pick(X, test), pick(y, test)))
    return scores
