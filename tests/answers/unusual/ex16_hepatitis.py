import math
from statistics import fmean, multimode, stdev

import ex15_your_knn as mine


def means_of(rows):
    return [fmean([x for x in column if x is not None] or [0]) for column in zip(*rows)]


def fill_gaps(X_train, X_test):
    means = means_of(X_train)
    return [
        [tuple(m if x is None else x for x, m in zip(row, means)) for row in table]
        for table in (X_train, X_test)
    ]


def recall(y_true, y_pred, label):
    return fmean(
        guess == label for truth, guess in zip(y_true, y_pred) if truth == label
    )


class PatientKNN:
    def __init__(self, k):
        self.inner = mine.MyKNN(k, math.dist)

    def prepare(self, rows):
        filled = fill_gaps(self.seen, rows)[1]
        return [[x / (span or 1) for x, span in zip(row, self.spans)] for row in filled]

    def fit(self, X, y):
        self.seen = X
        self.spans = [max(c) - min(c) for c in zip(*fill_gaps(X, [])[0])]
        self.inner.fit(self.prepare(X), y)
        return self

    def predict(self, queries):
        return tuple(self.inner.predict(self.prepare(queries)))

    def score(self, X, y):
        return self.inner.score(self.prepare(X), y)


class MyDefault:
    def fit(self, X, y):
        self.predict = lambda queries: multimode(y)[-1:] * len(queries)
        return self


def study(model, X, y, label, fractions, folds, repeats, rng):
    def hands():
        deck = sorted(range(len(y)), key=lambda i: (y[i], rng.random()))
        return [deck[i::folds] for i in range(folds)]

    def guesses(fraction, tests):
        found = {}
        for test in tests:
            train = [i for i in range(len(y)) if i not in test]
            part = sorted(rng.sample(train, math.ceil(fraction * len(train))))
            model.fit([X[i] for i in part], [y[i] for i in part])
            found |= {i: model.predict([X[i]])[0] for i in test}
        return [found[i] for i in range(len(y))]

    cuts = [hands() for _ in range(repeats)]
    found = [[guesses(fraction, tests) for tests in cuts] for fraction in fractions]
    return [
        [[summary(map(measure, runs)) for runs in found] for summary in (fmean, stdev)]
        for measure in (
            lambda g: fmean(a == b for a, b in zip(y, g)),
            lambda g: recall(y, g, label),
        )
    ]
