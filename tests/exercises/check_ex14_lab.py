"""Checks for exercise 14: the lab.

A split is (X_train, X_test, y_train, y_test).
"""

import math
from functools import cache
from operator import itemgetter
from random import Random
from statistics import fmean

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier
from knn_from_scratch.distances import euclidean
from knn_from_scratch.experiments import best_k
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    describe_type,
    expect_equal,
    make_equality_check,
)

from .support import scalers
from .support.derivations import format_options, format_ratio, join_parts
from .support.generators import (
    generate_tie_free_table,
    load_cancer_split,
    make_single_feature_rows,
    select_items,
)
from .support.preconditions import is_valid_split
from .support.results import make_constant_function, select_expected_values
from .support.splits import build_folds, has_duplicates
from .support.voting import find_modes, is_tied, list_possible_accuracies

CANCER_DATA = knn.load_breast_cancer(return_X_y=True)
LEAKING_SCORES = {"A", "B", "E"}
FOLD_COUNT = 5
TRAINING_SCORE_FEEDBACK = (
    "That is the accuracy on the training rows. Score the test rows."
)


def check_letters(implementation):
    result = implementation()
    if not isinstance(result, list | tuple | set | str):
        message = f"which is {describe_type(result)}; expected a list of letters"
        raise CheckFailure(message, "shape")
    letters = {str(letter).upper() for letter in result}
    if not letters <= set("ABCDE"):
        message = 'expected one letter from A to E in each item, as in ["A", "E"]'
        raise CheckFailure(message, "shape")
    if false_positives := letters - LEAKING_SCORES:
        letter = min(false_positives)
        raise CheckFailure(f"but {letter} has no data leakage", f"includes {letter}")
    if false_negatives := LEAKING_SCORES - letters:
        message = "but another score has data leakage too"
        raise CheckFailure(message, f"omits {min(false_negatives)}")


WHICH_SCORES_CHEAT_TASK = Task(
    "which_scores_cheat",
    check_letters,
    examples=[()],
    hints=[
        "For each line, ask: was any scored row among the rows passed to fit?",
        "X holds both X_train and X_test. A score can be free of leakage and still be "
        "too noisy to use.",
    ],
    known_bugs={
        "Those test rows were held out from fit, so that is a valid holdout score.": (
            make_constant_function("C")
        ),
        "A score on one row is very noisy, but the model was not fitted to that row.": (
            make_constant_function("A", "B", "D")
        ),
        "A model that is fitted to all of X has no held-out rows.": (
            make_constant_function("B", "E")
        ),
        "A split does not prevent leakage if the scored rows are the training rows.": (
            make_constant_function("A", "E")
        ),
        "X_test is a subset of X.": make_constant_function("A", "B"),
    },
)


def score_holdout(k, X_train, X_test, y_train, y_test):
    return KNeighborsClassifier(k).fit(X_train, y_train).score(X_test, y_test)


def score_scaled_holdout(k, X_train, X_test, y_train, y_test):
    model = knn.make_pipeline(knn.MinMaxScaler((-1, 1)), KNeighborsClassifier(k))
    return model.fit(X_train, y_train).score(X_test, y_test)


def score_training_set(k, X_train, X_test, y_train, y_test):
    return score_holdout(k, X_train, X_train, y_train, y_train)


def score_with_leakage(k, X_train, X_test, y_train, y_test):
    return score_holdout(k, X_train + X_test, X_test, y_train + y_test, y_test)


def score_all_rows(k, X_train, X_test, y_train, y_test):
    return score_holdout(k, X_train, X_train + X_test, y_train, y_train + y_test)


def make_cancer_score(score=score_holdout, **split_options):
    """Return the task's function, which is correct unless an argument is given."""

    @cache
    def compute_accuracy(k, seed):
        options = {"test_size": 0.33, "random_state": seed} | split_options
        return score(k, *knn.train_test_split(*CANCER_DATA, **options))

    return compute_accuracy


compute_cancer_accuracy = make_cancer_score()


def derive_cancer_accuracy(k, seed):
    row_count = len(CANCER_DATA[1])
    test_count = math.ceil(0.33 * row_count)
    correct_count = round(compute_cancer_accuracy(k, seed) * test_count)
    return (
        f"{row_count - test_count} training rows, {test_count} test rows, {correct_count} "
        f"correct predictions, so {format_ratio(correct_count, test_count)}"
    )


def unpack_dataset(k, seed):
    X, y = knn.load_breast_cancer()
    return X, y


MATCH_SCIKIT_LEARN_TASK = Task(
    "match_scikit_learn",
    make_equality_check(compute_cancer_accuracy),
    examples=[(1, 42), (5, 42), (1, 0), (3, 7)],
    derive=derive_cancer_accuracy,
    # With an even k, the result depends on how a tied vote is broken.
    is_valid_case=lambda k, seed: k >= 1 and k % 2 == 1 and seed >= 0,
    timeout_seconds=5,
    hints=[
        "Four steps: load, split, fit, score. Chapter 8 has them all, under 'The lab'.",
        "load_breast_cancer(return_X_y=True) gives X and y. train_test_split gives "
        "X_train, X_test, y_train, y_test, in that order.",
    ],
    known_bugs={
        TRAINING_SCORE_FEEDBACK: make_cancer_score(score_training_set),
        "The model is fitted to all the rows, including the test rows, which is data "
        "leakage.": make_cancer_score(score_with_leakage),
        "That is the accuracy on all the rows. Score the test rows.": (
            make_cancer_score(score_all_rows)
        ),
        "The model is fitted to the test rows. Fit it to the training rows.": (
            make_cancer_score(
                lambda k, X, X_test, y, y_test: score_training_set(
                    k, X_test, X, y_test, y
                )
            )
        ),
        "The features are scaled. The notebook leaves them unscaled.": (
            make_cancer_score(score_scaled_holdout)
        ),
        "It uses the default test size, 0.25. Pass test_size=0.33.": (
            make_cancer_score(test_size=None)
        ),
        "It always uses the seed 42. Pass random_state=seed.": (
            make_cancer_score(random_state=42)
        ),
        "The split is stratified. The notebook does not stratify.": (
            make_cancer_score(stratify=CANCER_DATA[1])
        ),
        "It ignores k. Pass it to KNeighborsClassifier.": [
            make_cancer_score(lambda k, *split: score_holdout(1, *split)),
            make_cancer_score(lambda k, *split: score_holdout(5, *split)),
        ],
        "Pass return_X_y=True to get X and y, or use .data and .target.": unpack_dataset,
        "The split's order is X_train, X_test, y_train, y_test.": make_cancer_score(
            lambda k, first, second, *_: KNeighborsClassifier(k).fit(first, second)
        ),
    },
)


def generate_noisy_split(rng, size):
    """Return a small split in which the first feature determines 70% of the labels."""
    train_count, test_count = 10 + size // 2, 2 + size // 3
    X = generate_tie_free_table(
        rng, train_count + test_count, width=2 if size > 2 else 1
    )
    median_row = sorted(X)[len(X) // 2]
    classes = "abc" if size % 2 else "ab"
    y = []
    for row in X:
        noiseless_label = "b" if row < median_row else "a"
        y.append(noiseless_label if rng.random() < 0.7 else rng.choice(classes))
    return X[:train_count], X[train_count:], y[:train_count], y[train_count:]


@cache
def compute_fold_scores(k, X, y, make_folds, is_scaled):
    """Return cross_val_score's result. X and y must be tuples, so that it can be cached."""
    model = KNeighborsClassifier(k)
    if is_scaled:
        model = knn.make_pipeline(knn.MinMaxScaler(), model)
    return knn.cross_val_score(
        model, X, y, make_folds(len(X)) if make_folds else FOLD_COUNT
    )


def make_cv_score(summarize=fmean, make_folds=None, is_scaled=False):
    """Return a function of (k, *split) that summarizes the training set's fold scores.

    The folds are make_folds(row_count), or by default stratified.
    """

    def score_k(k, X_train, X_test, y_train, y_test):
        X, y = tuple(map(tuple, X_train)), tuple(y_train)
        return summarize(compute_fold_scores(k, X, y, make_folds, is_scaled))

    return score_k


score_by_cv = make_cv_score()


def find_best_ks(split, ks):
    """Return every k with the highest mean cross-validation score."""
    best_score = max(score_by_cv(k, *split) for k in ks)
    return [k for k in ks if is_tied(score_by_cv(k, *split), best_score)]


def check_tuning(implementation, *case):
    *split, ks = case
    expected = [(k, score_holdout(k, *split)) for k in find_best_ks(split, ks)]
    expect_equal(implementation(*case), *expected)


def is_valid_tuning_case(X_train, X_test, y_train, y_test, ks):
    min_training_size = len(X_train) - math.ceil(len(X_train) / FOLD_COUNT)
    return (
        is_valid_split(X_train, X_test, y_train, y_test)
        and len(X_train) >= FOLD_COUNT
        and len(ks) > 0
        and not has_duplicates(ks)
        and all(1 <= k <= min_training_size for k in ks)
    )


def derive_tuning(*case):
    *split, ks = case
    test_count = len(split[-1])
    means = ", ".join(f"{score_by_cv(k, *split):.5g} for k = {k}" for k in ks)
    options = []
    for k in find_best_ks(split, ks):
        correct_count = round(score_holdout(k, *split) * test_count)
        options.append(f"{format_ratio(correct_count, test_count)} for k = {k}")
    return f"validation means {means}; test accuracy {join_parts(options, ', or ', 60)}"


def score_all_rows_by_cv(k, X_train, X_test, y_train, y_test):
    return score_by_cv(k, X_train + X_test, [], y_train + y_test, [])


def make_rounded_cv_score(digits):
    return make_cv_score(lambda scores: round(fmean(scores), digits))


def make_tuners(*criteria, choose=max, report=score_holdout):
    """Return two tuners for each criterion, which break a tie for the first and last k.

    A tuner chooses k by criterion(k, *split), and returns it with report(k, *split).
    """

    def make_tuner(criterion, order):
        def tune_k(*case):
            *split, ks = case
            k = choose(order(ks), key=lambda k: criterion(k, *split))
            return k, report(k, *split)

        return tune_k

    return [
        make_tuner(criterion, order)
        for criterion in criteria
        for order in (list, reversed)
    ]


def choose_last_k(*case):
    *split, ks = case
    return ks[-1], score_holdout(ks[-1], *split)


def stop_at_first_decrease(*case):
    *split, ks = case
    best = ks[0]
    for k in ks[1:]:
        if score_by_cv(k, *split) <= score_by_cv(best, *split):
            break
        best = k
    return best, score_holdout(best, *split)


def make_last_score_bug(tune):
    return lambda *case: (tune(*case)[0], choose_last_k(*case)[1])


def make_index_bug(tune):
    def return_index(*case):
        k, accuracy = tune(*case)
        return case[-1].index(k), accuracy

    return return_index


def make_near_tie_split():
    """Return a split on which the scores of k = 3 and k = 5 agree to 4 decimal places."""
    rng = Random(29)
    X = make_single_feature_rows(rng.sample(range(10**5), 254))
    y = [rng.choice("aab") for _ in X]
    return X[:252], X[252:], y[:252], y[252:]


def make_contiguous_folds(row_count):
    return knn.KFold(FOLD_COUNT).split(range(row_count))


def make_round_robin_folds(row_count):
    test_sets = [list(range(fold, row_count, FOLD_COUNT)) for fold in range(FOLD_COUNT)]
    return build_folds(test_sets, row_count)


def generate_tuning_case(rng, size):
    return *generate_noisy_split(rng, size), rng.choice([[1, 3, 5], [7, 1], [3, 5]])


TEN_ROW_SPLIT = (
    make_single_feature_rows(range(10)),
    [[2], [7]],
    list("aaaaabbbbb"),
    ["a", "b"],
)
TWO_CLUSTER_SPLIT = (
    make_single_feature_rows([0, 1, 2, 3, 4, 20, 21, 22, 23, 24]),
    *TEN_ROW_SPLIT[1:],
)
# Every k scores below a random classifier.
BELOW_CHANCE_SPLIT = (
    make_single_feature_rows([0, 4, 27, 35, 46, 59, 62, 67, 71, 87]),
    [[1]],
    list("bbabababaa"),
    ["b"],
)

TUNE_AND_TEST_TASK = Task(
    "tune_and_test",
    check_tuning,
    examples=[
        (*TEN_ROW_SPLIT, [1, 8]),
        (*TEN_ROW_SPLIT, [8, 1]),
        (*TWO_CLUSTER_SPLIT, [2]),
        (*BELOW_CHANCE_SPLIT, [1, 3]),
        (*BELOW_CHANCE_SPLIT, [3, 1]),
        (*make_near_tie_split(), [3, 5]),
        (*make_near_tie_split(), [5, 3]),
    ],
    generate_case=generate_tuning_case,
    cases_per_size=3,
    large_cases=[(*load_cancer_split(120), [1, 3, 9])],
    derive=derive_tuning,
    is_valid_case=is_valid_tuning_case,
    reference_functions=[best_k],
    timeout_seconds=5,
    hints=[
        "X_test and y_test should appear only once, in the last step.",
        "For each k, take the mean of cross_val_score on the training rows, and keep the "
        "best k. Then fit a new model with that k, and score it.",
    ],
    known_bugs={
        "k is chosen by its test accuracy, which is data leakage. Choose it by "
        "cross-validation on the training rows.": make_tuners(score_holdout),
        "k is chosen by its training accuracy, which is always highest for k = 1. Use "
        "cross_val_score.": make_tuners(score_training_set),
        "The cross-validation includes the test rows. Use the training rows alone.": (
            make_tuners(score_all_rows_by_cv)
        ),
        "Those folds are not stratified, as the folds of cross_val_score with cv=5 are.": (
            make_tuners(
                make_cv_score(make_folds=make_contiguous_folds),
                make_cv_score(make_folds=make_round_robin_folds),
            )
        ),
        "The means are rounded, so a slightly worse k can tie with the best.": (
            make_tuners(*map(make_rounded_cv_score, (0, 1, 2, 4)))
        ),
        "k is chosen by one fold's score. Take the mean of all five.": (
            make_tuners(*map(make_cv_score, (max, min, itemgetter(0), itemgetter(-1))))
        ),
        "The lists of scores are compared item by item, so the first fold dominates. "
        "Compare their means.": make_tuners(make_cv_score(list)),
        "It always chooses the last k. Is the highest mean so far updated?": choose_last_k,
        "It stops at the first k that is no better. A later one may be, so try them all.": (
            stop_at_first_decrease
        ),
        "The features are scaled. This task leaves them unscaled.": [
            *make_tuners(score_by_cv, report=score_scaled_holdout),
            *make_tuners(make_cv_score(is_scaled=True)),
            *make_tuners(make_cv_score(is_scaled=True), report=score_scaled_holdout),
        ],
        "That k has the lowest mean score. Take the highest.": (
            make_tuners(score_by_cv, choose=min)
        ),
        "That is the cross-validation score. Fit the chosen k, and score the test rows.": (
            make_tuners(score_by_cv, report=score_by_cv)
        ),
        TRAINING_SCORE_FEEDBACK: make_tuners(score_by_cv, report=score_training_set),
        "The final model is fitted to the test rows too, which is data leakage. Fit it to "
        "the training rows alone.": make_tuners(score_by_cv, report=score_with_leakage),
        "The accuracy is that of the last k tried. Fit a new model with the best k.": (
            list(map(make_last_score_bug, make_tuners(score_by_cv)))
        ),
        "That is the index of the best k in ks. Return the k itself.": (
            list(map(make_index_bug, make_tuners(score_by_cv)))
        ),
    },
)


def score_default_classifier(y_train, y_test):
    return y_test.count(min(find_modes(y_train))) / len(y_test)


def make_baselines(
    scale=scalers.scale_split,
    score_knn=score_holdout,
    score_default=score_default_classifier,
    score_random=lambda y_train, y_test: 1 / len(set(y_train)),
):
    """Return the task's function, which is correct unless an argument is given."""

    def compute_accuracies(X_train, X_test, y_train, y_test):
        return (
            score_knn(5, *scale(X_train, X_test), y_train, y_test),
            score_default(y_train, y_test),
            score_random(y_train, y_test),
        )

    return compute_accuracies


def list_baseline_options(X_train, X_test, y_train, y_test):
    """Return the correct values of each of the three accuracies, however ties are broken."""
    train, test = scalers.scale_split(X_train, X_test)
    return [
        list_possible_accuracies(train, y_train, test, y_test, 5, euclidean),
        [y_test.count(label) / len(y_test) for label in find_modes(y_train)],
        [1 / len(set(y_train))],
    ]


def check_baselines(implementation, *split):
    actual = implementation(*split)
    expected = select_expected_values(actual, list_baseline_options(*split))
    expect_equal(actual, tuple(expected))


def is_valid_baselines_case(X_train, X_test, y_train, y_test):
    return (
        is_valid_split(X_train, X_test, y_train, y_test)
        and len(X_train) >= 5
        and not scalers.find_constant_columns(X_train)
    )


def derive_baselines(X_train, X_test, y_train, y_test):
    options = list_baseline_options(X_train, X_test, y_train, y_test)
    knn_counts, default_counts = [
        format_options(round(accuracy * len(y_test)) for accuracy in accuracies)
        for accuracies in options[:2]
    ]
    return (
        f"of {len(y_test)} test row(s), scaled 5-NN gets {knn_counts} correct, and the "
        f"default ({format_options(find_modes(y_train))}) gets {default_counts}; "
        f"y_train has {len(set(y_train))} class(es)"
    )


def generate_baselines_case(rng, size):
    """Return a split with unequal feature ranges, and an outlier that exposes leakage."""
    X_train, X_test, y_train, y_test = generate_noisy_split(rng, size + 2)
    for row in X_train + X_test:
        row[1] *= 10
    X_test[-1][0] *= 10
    if size % 3 == 0:
        codes = {"a": 1, "b": 2, "c": 7}
        y_train, y_test = select_items(codes, y_train), select_items(codes, y_test)
    return X_train, X_test, y_train, y_test


BEAT_THE_BASELINES_TASK = Task(
    "beat_the_baselines",
    check_baselines,
    examples=[
        ([[x] for x in range(9)], [[1], [7], [8], [9]], list("aaaaabbbb"), list("abbb"))
    ],
    generate_case=generate_baselines_case,
    cases_per_size=4,
    large_cases=[tuple(load_cancer_split(200))],
    derive=derive_baselines,
    is_valid_case=is_valid_baselines_case,
    timeout_seconds=5,
    hints=[
        "Two models, each fitted and scored in the same way, and one division.",
        "make_pipeline joins MinMaxScaler((-1, 1)) and the classifier into one model, so "
        "that the scaler is fitted to the training rows alone.",
    ],
    known_bugs={
        "The classifier gets unscaled features. Put a MinMaxScaler before it, and fit "
        "and score on the scaler's output.": make_baselines(lambda *tables: tables),
        "The scaler is fitted to all the rows, which is data leakage. Fit it to the "
        "training rows alone.": make_baselines(scalers.scale_by_all_rows),
        "The scaler is fitted again to the test rows. Only transform those.": (
            make_baselines(scalers.scale_separately)
        ),
        scalers.UNSCALED_TEST_SET_FEEDBACK: make_baselines(
            scalers.scale_training_rows_only
        ),
        "The test set is scaled, but the training set is not. Apply the same "
        "transformation to both.": (
            make_baselines(lambda X, X_test: (X, scalers.scale_rows(X_test, X)))
        ),
        "The default classifier is fitted to the test labels. Fit it to the training rows.": (
            make_baselines(score_default=lambda _, y: score_default_classifier(y, y))
        ),
        "The default classifier is scored on the training rows. Score the test rows.": (
            make_baselines(score_default=lambda y, _: score_default_classifier(y, y))
        ),
        "A random classifier scores 0.5 only with two classes. Count the classes in "
        "y_train.": make_baselines(score_random=lambda y_train, y_test: 0.5),
        "A random classifier's accuracy depends on the number of classes, not of rows.": (
            make_baselines(score_random=lambda y_train, y_test: 1 / len(y_train))
        ),
        "It counts classes in y_test. Count those in y_train alone.": [
            make_baselines(score_random=lambda y_train, y_test: 1 / len(set(y_test))),
            make_baselines(
                score_random=lambda y_train, y_test: 1 / len({*y_train, *y_test})
            ),
        ],
        "5-NN is scored on the training rows. Score the test rows.": (
            make_baselines(score_knn=score_training_set)
        ),
        "The range is one argument, a tuple: MinMaxScaler((-1, 1)).": (
            lambda *case: knn.MinMaxScaler(-1, 1)
        ),
    },
)

TASKS = [
    WHICH_SCORES_CHEAT_TASK,
    MATCH_SCIKIT_LEARN_TASK,
    TUNE_AND_TEST_TASK,
    BEAT_THE_BASELINES_TASK,
]
