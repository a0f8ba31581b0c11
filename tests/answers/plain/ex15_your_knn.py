from ex08_knn import knn_predict
from ex09_accuracy import accuracy
from ex12_cross_validation import cross_validate


class MyKNN:
    def __init__(self, k, distance):
        self.k = k
        self.distance = distance
        self.rows = []
        self.labels = []

    def fit(self, X, y):
        self.rows = list(X)
        self.labels = list(y)
        return self

    def predict(self, queries):
        return knn_predict(self.rows, self.labels, queries, self.k, self.distance)

    def score(self, X, y):
        predictions = self.predict(X)
        return accuracy(y, predictions)


def train_and_test_accuracy(X_train, X_test, y_train, y_test, ks, distance):
    train_scores = []
    test_scores = []
    for k in ks:
        model = MyKNN(k, distance)
        model.fit(X_train, y_train)
        train_scores.append(model.score(X_train, y_train))
        test_scores.append(model.score(X_test, y_test))
    return train_scores, test_scores


def stratified_k_fold(y, k):
    groups = {}
    for i in range(len(y)):
        if y[i] not in groups:
            groups[y[i]] = []
        groups[y[i]].append(i)
    tests = [[] for _ in range(k)]
    turn = 0
    for label in groups:
        for i in groups[label]:
            tests[turn % k].append(i)
            turn += 1
    folds = []
    for test in tests:
        train = [i for i in range(len(y)) if i not in test]
        folds.append((train, test))
    return folds


def choose_settings(X, y, ks, distances, folds):
    best = None
    best_mean = -1
    for k in ks:
        for distance in distances:
            scores = cross_validate(MyKNN(k, distance), X, y, folds)
            mean = sum(scores) / len(scores)
            if mean > best_mean:
                best_mean = mean
                best = (k, distance)
    return best
