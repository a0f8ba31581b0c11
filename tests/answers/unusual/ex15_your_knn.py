from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import product


@dataclass
class MyKNN:
    k: int
    distance: object

    def fit(self, X, y):
        self.pairs = [(tuple(row), label) for row, label in zip(X, y)][::-1]
        return self

    def predict(self, queries):
        for query in queries:
            ranked = sorted(self.pairs, key=lambda pair: self.distance(query, pair[0]))
            votes = Counter(label for _, label in ranked[: self.k])
            yield max(votes, key=lambda label: (votes[label], label))

    def score(self, X, y):
        return Fraction(sum(a == b for a, b in zip(self.predict(X), y)), len(y))


def train_and_test_accuracy(X_train, X_test, y_train, y_test, ks, distance):
    models = [MyKNN(k, distance).fit(X_train, y_train) for k in ks]
    return [
        tuple(float(model.score(*part)) for model in models)
        for part in [(X_train, y_train), (X_test, y_test)]
    ]


def stratified_k_fold(y, k):
    tests = [set() for _ in range(k)]
    for label in Counter(y):
        for i in (i for i, x in enumerate(y) if x == label):
            min(tests, key=lambda t: (sum(y[j] == label for j in t), len(t))).add(i)
    return tuple([sorted(set(range(len(y))) - test), sorted(test)] for test in tests)


def choose_settings(X, y, ks, distances, folds):
    def errors(pair):
        return sum(
            1
            - MyKNN(*pair)
            .fit([X[i] for i in train], [y[i] for i in train])
            .score([X[i] for i in test], [y[i] for i in test])
            for train, test in folds
        )

    return list(min(reversed(list(product(ks, distances))), key=errors))
