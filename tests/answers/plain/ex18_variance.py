from ex08_knn import majority_vote
from ex15_your_knn import MyKNN


def sample_predictions(model, X, y, queries, size, samples, rng):
    result = []
    for _ in range(samples):
        order = list(range(len(X)))
        rng.shuffle(order)
        rows = []
        labels = []
        for i in range(size):
            rows.append(X[order[i]])
            labels.append(y[order[i]])
        model.fit(rows, labels)
        result.append(model.predict(queries))
    return result


def bias_and_variance(y_true, predictions):
    wrong = 0
    different = 0
    total = 0
    for q in range(len(y_true)):
        column = []
        for s in range(len(predictions)):
            column.append(predictions[s][q])
        commonest = majority_vote(column)
        if commonest != y_true[q]:
            wrong += 1
        for label in column:
            total += 1
            if label != commonest:
                different += 1
    return wrong / len(y_true), different / total


def bias_and_variance_by_k(
    X_train, X_test, y_train, y_test, ks, distance, size, samples, rng
):
    biases = []
    variances = []
    for k in ks:
        model = MyKNN(k, distance)
        predictions = sample_predictions(
            model, X_train, y_train, X_test, size, samples, rng
        )
        result = bias_and_variance(y_test, predictions)
        biases.append(result[0])
        variances.append(result[1])
    return biases, variances
