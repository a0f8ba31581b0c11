"""Exercises 15 and 16: a classifier and a study, built from the earlier exercises."""

import math
from random import Random
from typing import Any

import knn_from_scratch as knn
from knn_from_scratch import distances, plots

from .common import (
    CANCER,
    CANCER_SPLIT,
    DISTANCE_NAMES,
    IRIS_LABELS,
    IRIS_ROWS,
    DemoOutput,
    NamedFigure,
    format_table_row,
    set_logarithmic_k_axis,
)

KS = [1, 3, 5, 11, 25, 51, 151]
FRACTIONS = [0.1, 0.3, 0.5, 0.7, 0.9]
REPEAT_COUNT = 10


def show_overfitting(exercise_module: Any) -> DemoOutput:
    """Draw `MyKNN`'s training and test accuracy by k, and the folds of `stratified_k_fold`."""
    X_train, X_test, y_train, y_test = CANCER_SPLIT
    # math.dist is Euclidean distance, compiled. Over a million pairs are measured here.
    model = exercise_module.MyKNN(1, math.dist).fit(X_train, y_train)
    correct_count = round(model.score(X_test, y_test) * len(y_test))
    yield (
        f"Breast cancer: MyKNN(1) classifies {correct_count} of {len(y_test)} test rows "
        "correctly, and scikit-learn 175."
    )
    [prediction] = model.predict(X_test[:1])
    yield (
        f"For the first test row it predicts {CANCER.target_names[prediction]}, "
        f"and the true label is {CANCER.target_names[y_test[0]]}."
    )

    training_scores, test_scores = exercise_module.train_and_test_accuracy(
        *CANCER_SPLIT, KS, math.dist
    )
    scores = {"training rows": list(training_scores), "test rows": list(test_scores)}
    yield format_table_row("k", KS)
    for name, values in scores.items():
        yield format_table_row(name, values, ".3f")
    [ax] = plots.panels(1, width=10, height=6.2)
    plots.plot_accuracy_by_k(KS, scores, title="Breast cancer, one split", ax=ax)
    set_logarithmic_k_axis(ax, KS)
    yield NamedFigure("overfitting", ax)

    X, y = IRIS_ROWS, IRIS_LABELS
    folds = [
        (list(train), list(test))
        for train, test in exercise_module.stratified_k_fold(y, 3)
    ]
    candidates = [getattr(distances, name) for name in DISTANCE_NAMES]
    k, distance = exercise_module.choose_settings(X, y, [1, 5, 15], candidates, folds)
    yield f"Grid search on 3 stratified folds of iris chooses k = {k} and {distance.__name__}."
    splits_by_title = {
        "unstratified folds": knn.KFold(3).split(X),
        "stratified folds": folds,
    }
    axes = plots.panels(2, columns=1, width=11, height=2.8)
    for ax, (title, splits) in zip(axes, splits_by_title.items()):
        plots.plot_folds(splits, y, title=title, ax=ax).label_outer()
    yield NamedFigure("folds", plots.share_legend(ax))
    yield (
        "Notice: k = 1 is perfect on its training rows, and worse than k = 5 on new ones: "
        "that is overfitting. At the largest k both accuracies fall: that is underfitting. "
        "In between, the test rows score higher, by chance in this one split."
    )


def show_hepatitis_study(exercise_module: Any) -> DemoOutput:
    """Draw the learning curves of accuracy and recall, for 3-NN and the default classifier."""
    X, class_indices = knn.load_hepatitis(return_X_y=True)
    y = [["die", "live"][index] for index in class_indices]
    # For each measure and model, the means and the standard deviations.
    curves: dict[str, dict[str, Any]] = {"accuracy": {}, "recall": {}}
    for name, model in [
        ("3-NN", exercise_module.PatientKNN(3)),
        ("default classifier", exercise_module.MyDefault()),
    ]:
        results = exercise_module.study(
            model, X, y, "die", FRACTIONS, 10, REPEAT_COUNT, Random(0)
        )
        for measure, (means, stds) in zip(curves, results):
            curves[measure][name] = list(means), list(stds)

    yield format_table_row("training fraction", FRACTIONS)
    titles = {
        "accuracy": "Hepatitis: all the patients",
        "recall": "The patients who die",
    }
    for ax, (measure, by_model) in zip(plots.panels(2, height=5.4), curves.items()):
        for name, (means, _) in by_model.items():
            yield format_table_row(f"{measure}, {name}", means, ".2f")
        plots.plot_learning_curves(
            by_model, fractions=FRACTIONS, measure=measure, title=titles[measure], ax=ax
        )
        ax.set_ylim(-0.03, 1)
    yield NamedFigure("hepatitis", plots.share_legend(ax))
    yield (
        "Notice: the classes are imbalanced, so accuracy is nearly flat and barely beats "
        "the default classifier's. But 3-NN's recall of the patients who die rises with "
        "more rows, while the default classifier's stays near 0."
    )
