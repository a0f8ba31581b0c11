from operator import ne
from statistics import fmean, multimode


def accuracy(y_true, y_pred):
    return 1 - error_rate(y_true, y_pred)


def error_rate(y_true, y_pred):
    return fmean(map(ne, y_pred, y_true))


def default_accuracy(y_train, y_test):
    guess = multimode(y_train)[-1]
    return sum(1 / len(y_test) for label in y_test if label == guess)
