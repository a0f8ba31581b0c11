from ex02_distances import euclidean
from ex08_knn import majority_vote
from ex09_accuracy import accuracy
from ex11_scaling import scale_train_test
from ex12_cross_validation import mean_and_std
from ex15_your_knn import MyKNN, stratified_k_fold


def fill_gaps(X_train, X_test):
    new_train = [list(row) for row in X_train]
    new_test = [list(row) for row in X_test]
    for j in range(len(X_train[0])):
        total = 0
        count = 0
        for row in X_train:
            if row[j] is not None:
                total += row[j]
                count += 1
        mean = total / count if count > 0 else 0
        for row in new_train + new_test:
            if row[j] is None:
                row[j] = mean
    return new_train, new_test


def recall(y_true, y_pred, label):
    found = 0
    for i in range(len(y_true)):
        if y_true[i] == label and y_pred[i] == label:
            found += 1
    return found / y_true.count(label)


class PatientKNN:
    def __init__(self, k):
        self.k = k

    def fit(self, X, y):
        self.X = X
        self.y = y
        return self

    def predict(self, queries):
        train, test = fill_gaps(self.X, queries)
        train, test = scale_train_test(train, test)
        model = MyKNN(self.k, euclidean)
        model.fit(train, self.y)
        return model.predict(test)

    def score(self, X, y):
        return accuracy(y, self.predict(X))


class MyDefault:
    def fit(self, X, y):
        self.y = y
        return self

    def predict(self, queries):
        predictions = []
        for _ in queries:
            predictions.append(majority_vote(self.y))
        return predictions


def study(model, X, y, label, fractions, folds, repeats, rng):
    accuracies = {}
    recalls = {}
    for _ in range(repeats):
        order = list(range(len(X)))
        rng.shuffle(order)
        truths = {fraction: [] for fraction in fractions}
        guesses = {fraction: [] for fraction in fractions}
        for train, test in stratified_k_fold([y[i] for i in order], folds):
            train = [order[i] for i in train]
            test = [order[i] for i in test]
            rng.shuffle(train)
            for fraction in fractions:
                part = train[: int(fraction * len(train))]
                model.fit([X[i] for i in part], [y[i] for i in part])
                guesses[fraction] += model.predict([X[i] for i in test])
                truths[fraction] += [y[i] for i in test]
        for f in fractions:
            accuracies.setdefault(f, []).append(accuracy(truths[f], guesses[f]))
            recalls.setdefault(f, []).append(recall(truths[f], guesses[f], label))
    curves = []
    for scores in (accuracies, recalls):
        means = []
        deviations = []
        for fraction in fractions:
            mean, deviation = mean_and_std(scores[fraction])
            means.append(mean)
            deviations.append(deviation)
        curves.append((means, deviations))
    return curves[0], curves[1]
