"""Exercise 14: the lab. The whole method, on the breast cancer data.

Read docs/8-learning-curves.md, and keep chapters 6 and 7 at hand.
Grade with `knn grade 14`.
Now you are the library's user: build your answers from the imports below, which
docs/api.md lists. The last two tasks are also tried on small synthetic tables. Do not
round, and leave the arguments unchanged.
Use no other library, and not choose_k.
"""

from statistics import mean
from typing import Any

from knn_from_scratch import (
    KNeighborsClassifier,
    MajorityClassifier,
    MinMaxScaler,
    cross_val_score,
    load_breast_cancer,
    make_pipeline,
    train_test_split,
)

Rows = list[list[float]]


def which_scores_cheat() -> list[str]:
    """The letters of the scores that cheat, in any order, as in ["A", "E"].

    A score cheats (data leakage) if its test rows had any part in making the model. X was
    split into X_train and X_test, and the model is 1-NN.

    A  fit on X, score on X
    B  fit on X_train, score on X_train
    C  fit on X_train, score on X_test
    D  fit on X_train, score on the first row of X_test alone
    E  fit on X, score on X_test
    """
    # In A, B and E, each scored row is a training row. D is leakage-free, but noisy.
    return ["A", "B", "E"]


def match_scikit_learn(k: int, seed: int) -> float:
    """The test accuracy of k-NN on unscaled breast cancer data, as in the notebook.

    Split with test_size=0.33 and random_state=seed, without stratifying. With k = 1 and
    the seed 42, scikit-learn gets 175 of the 188 test rows right, and so should you.

    >>> match_scikit_learn(1, 42) == 175 / 188
    True
    """
    X, y = load_breast_cancer(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.33, random_state=seed
    )
    return KNeighborsClassifier(k).fit(X_train, y_train).score(X_test, y_test)


def tune_and_test(
    X_train: Rows, X_test: Rows, y_train: list[Any], y_test: list[Any], ks: list[int]
) -> tuple[int, float]:
    """The best of `ks`, chosen without touching the test rows, and its test accuracy.

    The best k has the highest mean of cross_val_score, with cv=5, on the training rows.
    In a tie, any will do. Then fit that k to all the training rows, and score the test
    rows. Do not scale.

    >>> X_train, y_train = [[x] for x in range(10)], ["a"] * 5 + ["b"] * 5
    >>> tune_and_test(X_train, [[2], [7]], y_train, ["a", "b"], [1, 8])
    (1, 1.0)
    """

    def compute_validation_accuracy(k: int) -> float:
        return mean(cross_val_score(KNeighborsClassifier(k), X_train, y_train, cv=5))

    # Choosing k is part of training. Choosing it on X_test would inflate the test score.
    k = max(ks, key=compute_validation_accuracy)
    return k, KNeighborsClassifier(k).fit(X_train, y_train).score(X_test, y_test)


def beat_the_baselines(
    X_train: Rows, X_test: Rows, y_train: list[Any], y_test: list[Any]
) -> tuple[float, float, float]:
    """Three accuracies: of scaled 5-NN, of the default classifier, and of a random one.

    The first two are trained on the training rows and scored on the test rows. Scale to
    [-1, 1], and use KNeighborsClassifier(5) and MajorityClassifier. For the random
    classifier, give its expected accuracy: 1 / the number of classes in y_train.

    >>> X_train, y_train = [[x] for x in range(9)], ["a"] * 5 + ["b"] * 4
    >>> beat_the_baselines(X_train, [[1], [7], [8], [9]], y_train, ["a", "b", "b", "b"])
    (1.0, 0.25, 0.5)
    """
    # In a pipeline, the scaler is fitted only to the rows that are passed to fit.
    model = make_pipeline(MinMaxScaler((-1, 1)), KNeighborsClassifier(5))
    return (
        model.fit(X_train, y_train).score(X_test, y_test),
        MajorityClassifier().fit(X_train, y_train).score(X_test, y_test),
        1 / len(set(y_train)),
    )
