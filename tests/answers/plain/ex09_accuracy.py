def accuracy(y_true, y_pred):
    right = 0
    for i in range(len(y_true)):
        if y_true[i] == y_pred[i]:
            right += 1
    return right / len(y_true)


def error_rate(y_true, y_pred):
    return 1 - accuracy(y_true, y_pred)


def default_accuracy(y_train, y_test):
    commonest = y_train[0]
    for label in y_train:
        if y_train.count(label) > y_train.count(commonest):
            commonest = label
    return y_test.count(commonest) / len(y_test)
