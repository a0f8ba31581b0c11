"""Exercises 9 to 14: classifier evaluation."""

from random import Random
from statistics import fmean
from typing import Any

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier, plots
from knn_from_scratch.splitting import pick

from .common import (
    CANCER,
    CANCER_LABELS,
    CANCER_SPLIT,
    IRIS,
    IRIS_LABELS,
    IRIS_ROWS,
    DemoOutput,
    NamedFigure,
    set_logarithmic_k_axis,
)

FRACTIONS = [0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
REPEAT_COUNT = 5
SPLIT_COUNT = 1000
MICRONS_PER_CM = 1e4
LIGHT_YEARS_PER_CM = 1.057e-18
KS = [1, 3, 5, 11, 25, 51, 101]


def show_accuracy(exercise_module: Any) -> DemoOutput:
    """Print 1-NN's training and test accuracy on breast cancer, and the baseline's."""
    X_train, X_test, y_train, y_test = CANCER_SPLIT
    model = KNeighborsClassifier(1).fit(X_train, y_train)
    for name, X, y in [("training", X_train, y_train), ("test", X_test, y_test)]:
        y_pred = model.predict(X)
        yield (
            f"1-NN on breast cancer, {name} rows: "
            f"accuracy {exercise_module.accuracy(y, y_pred):.3f}, "
            f"error rate {exercise_module.error_rate(y, y_pred):.3f}"
        )
    baseline = exercise_module.default_accuracy(y_train, y_test)
    yield f"The default classifier, test rows: accuracy {baseline:.3f}"
    yield (
        "Notice: training accuracy measures memorisation. Compare the test accuracy with "
        "the baseline's."
    )


def show_holdout(exercise_module: Any) -> DemoOutput:
    """Compare unshuffled, shuffled and stratified splits."""
    holdout_split = exercise_module.holdout_split
    stratified_split = exercise_module.stratified_split
    # A row that holds its own index shows where holdout_split has put it.
    index_rows = [[i] for i in range(150)]
    _, shuffled_test_rows, _, _ = holdout_split(index_rows, IRIS_LABELS, 50, Random(0))
    _, stratified_test = stratified_split(IRIS_LABELS, 1 / 3, Random(0))
    for name, test in [
        ("the last third", list(range(100, 150))),
        ("holdout_split", [row[0] for row in shuffled_test_rows]),
        ("stratified_split", stratified_test),
    ]:
        train = sorted(set(range(150)) - set(test))
        model = KNeighborsClassifier().fit(
            pick(IRIS_ROWS, train), pick(IRIS_LABELS, train)
        )
        y_test = pick(IRIS_LABELS, test)
        counts = [y_test.count(label) for label in IRIS.target_names]
        score = model.score(pick(IRIS_ROWS, test), y_test)
        yield f"Iris, {name}: test rows per class {counts}, accuracy {score:.2f}"

    colors = ["red"] * 4 + ["green"] * 16
    shuffled_failure_count = stratified_failure_count = 0
    for seed in range(SPLIT_COUNT):
        _, _, training_colors, _ = holdout_split(
            index_rows[:20], colors, 10, Random(seed)
        )
        if "red" not in training_colors:
            shuffled_failure_count += 1
        train, _ = stratified_split(colors, 0.5, Random(seed))
        if "red" not in pick(colors, train):
            stratified_failure_count += 1
    yield "Of 20 apples, 4 are red, and half are held out. Training sets with no red apple:"
    yield (
        f"  {shuffled_failure_count} of {SPLIT_COUNT:,} when shuffled, "
        f"and {stratified_failure_count} when stratified by colour."
    )
    yield (
        "Notice: shuffling preserves the proportions on average. Stratifying preserves "
        "them every time, and works on a feature as well as on the label."
    )


def show_scaling(exercise_module: Any) -> DemoOutput:
    """Compare 5-NN with and without `scale_train_test`, and draw two scaled features."""
    mixed_unit_rows = [
        [a, b * MICRONS_PER_CM, c * LIGHT_YEARS_PER_CM, d] for a, b, c, d in IRIS_ROWS
    ]
    for name, X, y in [
        ("Iris in centimetres", IRIS_ROWS, IRIS_LABELS),
        ("Iris with microns and light years", mixed_unit_rows, IRIS_LABELS),
        ("Breast cancer", CANCER.data, CANCER.target),
    ]:
        raw_scores, scaled_scores = [], []
        model = KNeighborsClassifier(5)
        for train, test in knn.StratifiedKFold(10).split(X, y):
            X_train, X_test = pick(X, train), pick(X, test)
            y_train, y_test = pick(y, train), pick(y, test)
            raw_scores.append(model.fit(X_train, y_train).score(X_test, y_test))
            X_train, X_test = exercise_module.scale_train_test(X_train, X_test)
            scaled_scores.append(model.fit(X_train, y_train).score(X_test, y_test))
        raw_mean, scaled_mean = fmean(raw_scores), fmean(scaled_scores)
        yield f"{name}, 5-NN: {raw_mean:.3f} unscaled, {scaled_mean:.3f} scaled"

    names = CANCER.feature_names[3:5]
    raw_rows = [row[3:5] for row in CANCER.data]
    scaled_rows, _ = exercise_module.scale_train_test(raw_rows, raw_rows)
    rows_by_title = {"unscaled": raw_rows, "min-max scaled to [-1, 1]": scaled_rows}
    for ax, (title, rows) in zip(plots.panels(2, height=5.8), rows_by_title.items()):
        plots.plot_points(rows, CANCER_LABELS, feature_names=names, title=title, ax=ax)
        ax.set_aspect(
            "equal", adjustable="datalim"
        )  # keeps Euclidean distances undistorted
    yield NamedFigure("scaling", plots.share_legend(ax))
    yield "Notice: after min-max scaling, the accuracy on iris does not depend on the units."


def show_cross_validation(exercise_module: Any) -> DemoOutput:
    """Print the fold scores of 5-NN on iris, with their mean and standard deviation."""
    folds = [
        (list(train), list(test)) for train, test in exercise_module.k_fold(150, 10)
    ]
    order = Random(0).sample(range(150), 150)  # iris is sorted by class
    X, y = pick(IRIS_ROWS, order), pick(IRIS_LABELS, order)
    scores = list(exercise_module.cross_validate(KNeighborsClassifier(5), X, y, folds))
    yield f"Iris, 5-NN, 10 folds: {' '.join(f'{score:.2f}' for score in scores)}"
    mean, std = exercise_module.mean_and_std(scores)
    yield f"Mean {mean:.3f}, standard deviation {std:.3f}."
    slide_scores = [74.2, 90.3, 58.1, 80.6, 90.3]
    mean, std = exercise_module.mean_and_std(slide_scores)
    yield f"Slide 11's {slide_scores}: mean {mean:.1f}, standard deviation {std:.1f}."
    yield "Notice: any one fold could have been your only test set."


def show_learning_curves(exercise_module: Any) -> DemoOutput:
    """Draw the learning curves of 3-NN and of both baselines on iris."""
    curves = {}
    for name, model in [
        ("3-NN", KNeighborsClassifier(3)),
        ("default classifier", knn.MajorityClassifier()),
        ("random classifier", knn.RandomClassifier()),
    ]:
        curve = curves[name] = _compute_stratified_curves(exercise_module, model)
        yield (
            f"Iris, {name}: {curve.mean[0]:.2f} +- {curve.std[0]:.2f} from 4 rows, "
            f"{curve.mean[-1]:.2f} +- {curve.std[-1]:.2f} from 122"
        )
    [ax] = plots.panels(1, width=10, height=6.5)
    plots.plot_learning_curves(curves, title="Iris, 10 stratified folds", ax=ax)
    ax.set_ylim(0, 1)
    yield NamedFigure("learning-curve", ax)

    means, _ = exercise_module.repeated_curves(
        knn.MajorityClassifier(), IRIS_ROWS, IRIS_LABELS, [0.9], 10, 5, Random(0)
    )
    yield (
        "Those folds are stratified. On the unstratified folds of repeated_curves, the "
        f"default classifier scores {means[0]:.2f} from 122 rows, which is below chance: the "
        "most frequent class in training tends to be the least frequent in the test fold."
    )
    yield "Notice: to learn is to improve with more data, and neither baseline does."


def _compute_stratified_curves(exercise_module: Any, model: Any) -> knn.LearningCurves:
    """Return the module's `learning_curve`, averaged over stratified folds in each repeat."""
    X, y = IRIS_ROWS, IRIS_LABELS
    curves = []
    for seed in range(REPEAT_COUNT):
        rng = Random(seed)
        splitter = knn.StratifiedKFold(10, shuffle=True, random_state=seed)
        fold_curves = [
            exercise_module.learning_curve(model, X, y, train, test, FRACTIONS, rng)
            for train, test in splitter.split(X, y)
        ]
        curves.append([fmean(scores) for scores in zip(*fold_curves)])
    return knn.LearningCurves(FRACTIONS, curves)


def show_model_selection(exercise_module: Any) -> DemoOutput:
    """Choose k on breast cancer, and compare the test accuracy with both baselines."""
    letters = sorted(exercise_module.which_scores_cheat())
    yield f"The scores that cheat, by data leakage: {', '.join(letters)}."
    correct_count = round(exercise_module.match_scikit_learn(1, 42) * 188)
    yield f"1-NN classifies {correct_count} of the 188 test rows correctly."
    k, score = exercise_module.tune_and_test(*CANCER_SPLIT, KS)
    yield f"Cross-validation on the training rows chooses k = {k}: test accuracy {score:.3f}."
    knn_score, default_score, random_score = exercise_module.beat_the_baselines(
        *CANCER_SPLIT
    )
    yield (
        f"Scaled 5-NN {knn_score:.3f}, the default classifier {default_score:.3f}, "
        f"the random classifier {random_score:.3f}."
    )
    yield _draw_accuracy_by_k(exercise_module, chosen_k=k)
    yield (
        "Notice: fit is learning, and scoring held-out rows is validation. Inference is "
        "predict on a row whose label is unknown."
    )


def _draw_accuracy_by_k(exercise_module: Any, chosen_k: int) -> NamedFigure:
    """Draw the scores that selected `chosen_k`: the same rows, folds and values of k."""
    X, _, y, _ = CANCER_SPLIT

    def compute_accuracy(k: int, train: list[int], test: list[int]) -> float:
        # With only one candidate, tune_and_test returns that k's test accuracy.
        split = pick(X, train), pick(X, test), pick(y, train), pick(y, test)
        _, accuracy = exercise_module.tune_and_test(*split, [k])
        return float(accuracy)

    folds = list(knn.StratifiedKFold(5).split(X, y))
    all_indices = list(range(len(X)))
    scores: dict[str, list[Any]] = {
        "training rows": [compute_accuracy(k, all_indices, all_indices) for k in KS],
        "5 validation folds": [
            [compute_accuracy(k, *fold) for fold in folds] for k in KS
        ],
    }
    [ax] = plots.panels(1, width=10, height=6.5)
    title = f"Breast cancer, {len(X)} training rows"
    plots.plot_accuracy_by_k(KS, scores, chosen=chosen_k, title=title, ax=ax)
    set_logarithmic_k_axis(ax, KS)
    return NamedFigure("accuracy-by-k", ax)
