"""Checks for exercise 15: a k-NN class, and a grid search over its hyperparameters."""

from collections import Counter
from itertools import product
from statistics import fmean, median

import knn_from_scratch as knn
from knn_from_scratch import experiments, splitting
from knn_from_scratch.distances import chebyshev, euclidean, manhattan
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    are_close,
    expect_equal,
)

from .support import generators, models
from .support.cross_validation import VALIDATOR_BUGS, score_folds
from .support.derivations import format_number, join_parts
from .support.generators import KNN_EDGE_CASES, measure_last_feature, select_items
from .support.models import SIGNED_LABEL_PAIRS, make_model_class, make_model_classes
from .support.preconditions import (
    are_valid_labels,
    is_valid_dataset,
    is_valid_fold,
    is_valid_split,
)
from .support.predictors import CORRECT_PREDICTORS, PREDICTOR_BUGS
from .support.randomness import shuffle_copy
from .support.results import (
    alias_lists,
    flatten_lists,
    is_sequence,
    is_table,
    make_rounding_bugs,
    select_expected_values,
    transform_results,
    transpose_rows,
)
from .support.splits import (
    build_folds,
    count_class_per_fold,
    expect_folds,
    is_balanced,
    make_fold_bugs,
)
from .support.voting import (
    REFERENCE_SEARCHES,
    has_ties_for_any_query,
    list_possible_accuracies,
)

SCENARIOS = models.make_scenarios("k", "distance")
DISTANCES = [euclidean, manhattan, measure_last_feature, chebyshev]
REFERENCE_FUNCTIONS = [*REFERENCE_SEARCHES, knn.accuracy_score]


def check_model(implementation, *case):
    models.expect_knn_result(implementation(*case), *case)


def generate_model_case(rng, size):
    X, queries, y, y_test = generators.generate_split(rng, size)
    k = generators.generate_k(rng, len(X))
    distance = generators.choose_from_prefix(rng, size, DISTANCES)
    return rng.choice(SCENARIOS), k, distance, X, y, queries, y_test


def make_fixed_k_predictor(fixed_k, predict):
    return lambda X, y, queries, k, distance: predict(X, y, queries, fixed_k, distance)


FOUR_ROWS = [[0], [1], [3], [9]], list("aabb"), [[3], [8]], list("bb")

my_knn = Task(
    "MyKNN",
    check_model,
    examples=[
        *[(scenario, 3, euclidean, *FOUR_ROWS) for scenario in SCENARIOS],
        *[
            (scenario, k, euclidean, X, y, queries, y[-1:])
            for X, y, queries, k in KNN_EDGE_CASES
            for scenario in SCENARIOS[:2]
        ],
        *[
            (scenario, 3, euclidean, [[1], [2], [4]], [b, a, a], [[0], [5]], [a, b])
            for a, b in SIGNED_LABEL_PAIRS
            for scenario in SCENARIOS[:2]
        ],
    ],
    generate_case=generate_model_case,
    derive=models.derive_knn_result,
    is_valid_case=lambda scenario, k, distance, *data: models.is_valid_model_case(
        k, *data
    ),
    is_ambiguous=lambda scenario, k, distance, X, y, queries, _: has_ties_for_any_query(
        X, queries, distance
    ),
    reference_functions=REFERENCE_FUNCTIONS,
    hints=[
        "Each method is a line or two. Which attributes must one method store on self for "
        "the next?",
        "__init__ and fit only store their arguments. predict passes them to your "
        "knn_predict, and score passes predict's labels to your accuracy.",
    ],
    known_bugs={
        **models.make_class_bugs(models.KNN_MIXINS, CORRECT_PREDICTORS),
        models.IGNORED_K_FEEDBACK: make_model_classes(
            make_fixed_k_predictor(k, predict)
            for k in (3, 5)
            for predict in CORRECT_PREDICTORS
        ),
        **{
            feedback: make_model_classes(predictors)
            for feedback, predictors in PREDICTOR_BUGS.items()
        },
    },
)


# With eight labels, even a random tie-break predicts them all only once in 8**8 runs.
DUPLICATE_ROWS = [[0] for _ in range(8)]


def check_accuracies(implementation, X_train, X_test, y_train, y_test, ks, distance):
    actual = implementation(X_train, X_test, y_train, y_test, ks, distance)
    train_scores, test_scores = actual if is_sequence(actual, 2) else (None, None)
    has_conflicts = X_train == DUPLICATE_ROWS and len(set(y_train)) == len(y_train)
    if has_conflicts and are_close(train_scores, [1]):
        raise CheckFailure(
            "but a training accuracy of 1 needs 8 different predictions for the row [0]",
            "perfect accuracy",
        )

    def select_expected_scores(scores, X, y):
        options = [
            list_possible_accuracies(X_train, y_train, X, y, k, distance) for k in ks
        ]
        return select_expected_values(scores, options)

    expected_train = select_expected_scores(train_scores, X_train, y_train)
    expect_equal(
        actual, (expected_train, select_expected_scores(test_scores, X_test, y_test))
    )


def derive_accuracies(X_train, X_test, y_train, y_test, ks, distance):
    def format_predictions(X, k):
        return models.format_possible_predictions(X_train, y_train, X, k, distance)

    return join_parts(
        f"k = {k}: training predictions {format_predictions(X_train, k)}, "
        f"test predictions {format_predictions(X_test, k)}"
        for k in ks
    )


def are_valid_ks(ks, row_count):
    return len(ks) > 0 and all(1 <= k <= row_count for k in ks)


def is_valid_sweep_case(X_train, X_test, y_train, y_test, ks, distance):
    is_valid_data = is_valid_split(X_train, X_test, y_train, y_test)
    return is_valid_data and are_valid_ks(ks, len(X_train))


def generate_sweep_case(rng, size):
    X_train, *other_data = generators.generate_split(rng, size)
    possible_ks = range(1, min(len(X_train), 9) + 1)
    k_count = rng.randint(1, min(len(possible_ks), 1 + size, 3))
    distance = generators.choose_from_prefix(rng, size, DISTANCES)
    return X_train, *other_data, rng.sample(possible_ks, k_count), distance


def has_sweep_ties(X_train, X_test, y_train, y_test, ks, distance):
    return has_ties_for_any_query(X_train, X_train + X_test, distance)


def score_both_sets(model, train, test):
    model.fit(*train)
    return model.score(*train), model.score(*test)


def fit_before_each_score(model, train, test):
    return model.fit(*train).score(*train), model.fit(*test).score(*test)


def fit_to_all_rows(model, train, test):
    (X_train, y_train), (X_test, y_test) = train, test
    model.fit(X_train + X_test, y_train + y_test)
    return model.score(*train), model.score(*test)


def score_training_set_twice(model, train, test):
    return score_both_sets(model, train, train)


def score_test_set_twice(model, train, test):
    return [model.fit(*train).score(*test)] * 2


def assume_perfect_1nn(model, train, test):
    train_score, test_score = score_both_sets(model, train, test)
    k, _ = model.parameters
    return 1.0 if k == 1 else train_score, test_score


def score_error_rates(*arguments):
    return [1 - score for score in score_both_sets(*arguments)]


def score_percentages(*arguments):
    return [100 * score for score in score_both_sets(*arguments)]


def make_sweeps(score_model=score_both_sets, select_ks=list, fixed_distance=None):
    """Return an implementation for each tie-break. The defaults give correct ones."""

    def make_sweep(model_class):
        def sweep_ks(X_train, X_test, y_train, y_test, ks, distance):
            train, test = (X_train, y_train), (X_test, y_test)
            return transpose_rows(
                score_model(model_class(k, fixed_distance or distance), train, test)
                for k in select_ks(ks)
            )

        return sweep_ks

    return list(map(make_sweep, make_model_classes(CORRECT_PREDICTORS)))


train_and_test_accuracy = Task(
    "train_and_test_accuracy",
    check_accuracies,
    examples=[
        ([[0], [1], [3], [7]], [[1.5]], list("abaa"), ["a"], [1, 3], euclidean),
        (DUPLICATE_ROWS, [[1]], list("abcdefgh"), ["a"], [1], euclidean),
        *[
            (X, queries, y, y[-1:], [k], euclidean)
            for X, y, queries, k in KNN_EDGE_CASES
        ],
    ],
    generate_case=generate_sweep_case,
    cases_per_size=8,
    large_cases=[
        (*generators.load_cancer_split(40), [1, 9, 30], euclidean),
        *[
            ([[1], [2], [4]], [[0]], [b, a, a], [a], [1, 3], euclidean)
            for a, b in SIGNED_LABEL_PAIRS
        ],
    ],
    derive=derive_accuracies,
    is_valid_case=is_valid_sweep_case,
    is_ambiguous=has_sweep_ties,
    reference_functions=REFERENCE_FUNCTIONS,
    hints=[
        "Use one model for each k. Fit it once, and score it twice.",
        "Create two empty lists. For each k, fit a MyKNN to the training set. Append its "
        "score on the training set to one list, and on the test set to the other.",
    ],
    known_bugs={
        "At k = 1 the training accuracy need not be 1: duplicate rows can have different "
        "labels. Score the training set for every k.": make_sweeps(assume_perfect_1nn)[
            0
        ],
        "The two lists are swapped. The training accuracies come first.": (
            transform_results(reversed, make_sweeps())
        ),
        "That is a pair for each k. Return two lists: all the training accuracies, then all "
        "the test accuracies.": transform_results(transpose_rows, make_sweeps()),
        "Both names refer to one list, as after a = b = []. Create two lists.": (
            transform_results(alias_lists, make_sweeps())
        ),
        "The model is fitted again on the test set, which is data leakage. Fit it on the "
        "training set alone.": make_sweeps(fit_before_each_score),
        "The model is fitted on all the rows, which is data leakage. Fit it on the training "
        "set alone.": make_sweeps(fit_to_all_rows),
        "Both lists hold the scores of the same rows. Score the training set for one, "
        "and the test set for the other.": (
            make_sweeps(score_training_set_twice) + make_sweeps(score_test_set_twice)
        ),
        "Those are percentages. Return fractions, from 0 to 1.": (
            make_sweeps(score_percentages)
        ),
        "Those are error rates. Return the accuracies.": make_sweeps(score_error_rates),
        "The results are sorted by k. Keep the order of ks.": make_sweeps(
            select_ks=sorted
        ),
        "The lists hold the scores of only one k. Create them before the loop, append "
        "inside it, and return after it.": (
            make_sweeps(select_ks=lambda ks: ks[:1])
            + make_sweeps(select_ks=lambda ks: ks[-1:])
        ),
        "Every entry is for the same k. Create a new model for each k, inside the loop.": (
            make_sweeps(select_ks=lambda ks: ks[:1] * len(ks))
            + make_sweeps(select_ks=lambda ks: ks[-1:] * len(ks))
        ),
        "It uses k = 1, 2, 3 and so on. Take each k from ks.": (
            make_sweeps(select_ks=lambda ks: range(1, len(ks) + 1))
            + make_sweeps(select_ks=lambda ks: range(1, max(ks) + 1))
        ),
        "The distance argument is ignored. Pass it to your model.": (
            make_sweeps(fixed_distance=euclidean)
        ),
        **make_rounding_bugs(make_sweeps()[0]),
    },
)


def expect_indices_not_labels(test_sets, y):
    """Raise CheckFailure if `test_sets` holds y[i] or y.index(y[i]) in place of each i."""
    if not all(map(is_sequence, test_sets)):
        return
    entries = flatten_lists(test_sets)
    labels = Counter(repr(label) for label in y)
    first_indices = Counter(repr(y.index(label)) for label in y)
    if Counter(map(repr, entries)) in (labels, first_indices):
        raise CheckFailure(
            f"but its test lists hold {abbreviate_value(entries, 50)}, not each index "
            f"from 0 to {len(y) - 1}",
            "labels for indices",
        )


def check_stratified_folds(implementation, y, k):
    result = implementation(y, k)
    if is_table(result, k, 2) and len(set(y)) < len(y):
        expect_indices_not_labels([test for _, test in result], y)
    tests = [test for _, test in expect_folds(result, len(y), k)]
    for label in dict.fromkeys(y):
        counts = count_class_per_fold(y, tests, label)
        if not is_balanced(counts):
            raise CheckFailure(
                f"but the test lists have {abbreviate_value(counts)} rows of class "
                f"{label!r}, and those counts may differ by at most 1",
                "not stratified",
            )


def generate_labels_and_k(rng, size):
    row_count = rng.randint(2 + size // 2, 3 + size * size // 4)
    y = generators.generate_labels(rng, size, row_count)
    if rng.random() < 0.3:
        y.sort()
    return y, rng.randint(2, min(row_count, 2 + size // 2))


def make_splitter(make_test_lists):
    """Return a splitter whose test lists are make_test_lists(indices by class, k)."""

    def split_labels(y, k):
        indices_by_class = [
            [i for i in range(len(y)) if y[i] == label] for label in sorted(set(y))
        ]
        return build_folds(make_test_lists(indices_by_class, k), len(y))

    return split_labels


def partition_round_robin(indices, k):
    return [indices[fold::k] for fold in range(k)]


def partition_into_blocks(indices, k):
    count = len(indices)
    return [indices[fold * count // k : (fold + 1) * count // k] for fold in range(k)]


def partition_without_remainder(indices, k):
    return partition_into_blocks(indices[: len(indices) // k * k], k)


def make_class_order_splitter(partition):
    return make_splitter(lambda classes, k: partition(flatten_lists(classes), k))


def make_index_order_splitter(partition):
    return make_splitter(
        lambda classes, k: partition(sorted(flatten_lists(classes)), k)
    )


def make_per_class_splitter(partition):
    def make_test_lists(indices_by_class, k):
        partitions = [partition(indices, k) for indices in indices_by_class]
        return [flatten_lists(fold) for fold in zip(*partitions)]

    return make_splitter(make_test_lists)


split_stratified = make_class_order_splitter(partition_round_robin)


def split_into_labels(y, k):
    return [
        (select_items(y, train), select_items(y, test))
        for train, test in split_stratified(y, k)
    ]


stratified_k_fold = Task(
    "stratified_k_fold",
    check_stratified_folds,
    examples=[(list("ababaa"), 2), (list("aaabbb"), 2), (list("aab"), 3)],
    generate_case=generate_labels_and_k,
    cases_per_size=10,
    large_cases=[
        ([0] * 32 + [1] * 123, 10),
        (list("abc") * 100, 7),
        (list("abcdefg") * 7, 49),
        *[([a, b] * 4, 2) for a, b in SIGNED_LABEL_PAIRS],
    ],
    is_valid_case=lambda y, k: are_valid_labels(y) and 2 <= k <= len(y),
    reference_functions=[
        splitting.cut_fold,
        splitting.stratified_k_fold,
        knn.KFold.split,
    ],
    hints=[
        "Assigning indices to the folds in turn (round-robin) balances the folds' sizes. "
        "Which order of the indices would also balance each class?",
        "Sort the indices by their labels. Assign that list to the folds in turn, from its "
        "start to its end.",
    ],
    # These match by rule, so each feedback describes the symptom and one remedy.
    known_bugs={
        "The folds are not stratified. One method is to sort the indices by class, and "
        "assign them one at a time to each fold in turn.": [
            make_index_order_splitter(partition_round_robin),
            make_index_order_splitter(partition_into_blocks),
            make_class_order_splitter(partition_into_blocks),
        ],
        "The test lists' sizes are unbalanced. If you assign rows to the folds in turn, "
        "each class must start at the fold after the previous class's last.": (
            make_per_class_splitter(partition_round_robin)
        ),
        "Some rows are in no test list. Every row of every class must be assigned, even if "
        "the class's size does not divide by k.": (
            make_per_class_splitter(partition_without_remainder)
        ),
        "The test lists have the same entry for all rows of a class. Store each row's own "
        "index i: not y[i], and not y.index(label).": split_into_labels,
        **make_fold_bugs(split_stratified),
    },
)


def compute_accuracy_bounds(X, y, ks, distances, folds):
    """Return each (k, distance)'s min and max mean accuracy, over all tie-breaks."""
    bounds = {}
    for pair in product(ks, distances):
        accuracies_by_fold = [
            list_possible_accuracies(
                select_items(X, train),
                select_items(y, train),
                select_items(X, test),
                select_items(y, test),
                *pair,
            )
            for train, test in folds
        ]
        bounds[pair] = [fmean(map(bound, accuracies_by_fold)) for bound in (min, max)]
    return bounds


def check_grid_search(implementation, *case):
    actual = implementation(*case)
    bounds = compute_accuracy_bounds(*case)
    best_minimum = max(low for low, _ in bounds.values())
    best_pairs = [
        pair for pair, (_, high) in bounds.items() if high > best_minimum - 1e-9
    ]
    if not (is_sequence(actual) and tuple(actual) in best_pairs):
        expect_equal(actual, *best_pairs)


def derive_mean_accuracies(*case):
    """Return the mean accuracy of each pair, from the highest to the lowest."""
    bounds = compute_accuracy_bounds(*case)
    # Use more digits only where different means would look equal.
    means = flatten_lists(bounds.values())
    has_close_means = any(1e-9 < a - b < 0.001 for a, b in product(means, repeat=2))
    format_mean = "{:.7f}".format if has_close_means else format_number
    parts = [
        f"{' to '.join(dict.fromkeys(map(format_mean, bounds[pair])))} for "
        f"{abbreviate_value(pair)}"
        for pair in sorted(bounds, key=bounds.get, reverse=True)
    ]
    return "mean accuracy " + join_parts(parts, ", ", 145)


def is_valid_grid_case(X, y, ks, distances, folds):
    return (
        is_valid_dataset(X, y)
        and len(distances) > 0
        and len(folds) > 0
        and all(is_valid_fold(train, test, len(X)) for train, test in folds)
        and all(are_valid_ks(ks, len(train)) for train, _ in folds)
    )


def generate_grid_case(rng, size):
    """Return a case with few ties: mostly two classes, odd k, and well-separated rows."""
    row_count = 7 + size // 2
    unit = generators.choose_from_prefix(rng, max(1, size - 6), [1, -1, 1e-7, 10**9])
    width = generators.choose_from_prefix(rng, size // 2 + 1, [2, 2, 2, 3, 1, 5])
    X = [[unit * rng.randint(0, 99) for _ in range(width)] for _ in range(row_count)]
    y = generators.generate_labels(rng, rng.choice([1, 1, size]), row_count)
    # Two or three folds, of different sizes.
    order = shuffle_copy(range(row_count), rng)
    first_size = rng.randint(1, row_count - 5)
    tests = [order[:first_size], order[-2:], order[first_size : first_size + 1]]
    fold_count = 2 if size < 7 else 3
    folds = build_folds(map(sorted, tests[:fold_count]), row_count)
    if size > 6:
        # Omit one row from each fold, so that train is not the complement of test.
        folds = [
            (train[1:] if len(train) > 5 else train, test) for train, test in folds
        ]
    ks = rng.sample([1, 3, 5], 3 if size % 4 == 0 else 2)
    distances = rng.sample(DISTANCES, 3 if size % 4 == 2 else 2)
    return X, y, ks, distances, folds


DISTANCE_ORDERS = [[euclidean, measure_last_feature], [measure_last_feature, euclidean]]


def make_edge_grid_cases(X, y, queries, k):
    """Return cases in which the prediction for a k-NN edge case decides the distance.

    The query is the only test row, and Euclidean distance classifies it correctly. An
    added last feature makes measure_last_feature find k rows of another class. A k-NN
    that fails the edge case scores 0 under both distances, so both orders are returned.
    """
    distant_rows = [[-(10**13)] * len(X[0]) + [0] for _ in range(k)]
    rows = [[*row, 1e-9] for row in X] + distant_rows + [[*queries[0], 0]]
    labels = y + ["other"] * k + y[-1:]
    folds = build_folds([[len(rows) - 1]], len(rows))
    return [(rows, labels, [k], distances, folds) for distances in DISTANCE_ORDERS]


def make_close_mean_cases():
    """Return cases whose two means differ by 2e-7, which rounding to six digits loses.

    Both distances predict "a" for [0, 0]. For [0, 1], Euclidean distance predicts "a" and
    measure_last_feature predicts "b", so such a row's label decides which is correct.
    """
    X, y, folds = [[0, 0], [9, 1]], ["a", "b"], []
    # Each fold's number of test rows, and the labels of its rows [0, 1].
    fold_contents = [
        (7, "a" * 2),
        (9, "a" * 4),
        (17, "a" * 12),
        (29, "b" * 22),
        (31, "b" * 21),
    ]
    for test_size, deciding_labels in fold_contents:
        folds.append(([0, 1], list(range(len(X), len(X) + test_size))))
        other_count = test_size - len(deciding_labels)
        X += [[0, 1]] * len(deciding_labels) + [[0, 0]] * other_count
        y += list(deciding_labels) + ["a"] * other_count
    return [(X, y, [1], distances, folds) for distances in DISTANCE_ORDERS]


CorrectKNN = make_model_class(CORRECT_PREDICTORS[0])


def make_grid_searches(
    validator=score_folds, aggregate=fmean, select_best=max, make_pairs=product
):
    """Return two implementations, which keep the first and the last of the best pairs.

    The defaults give correct ones.
    """

    def make_grid_search(order_pairs):
        def search_grid(X, y, ks, distances, folds):
            def score_pair(pair):
                return aggregate(validator(CorrectKNN(*pair), X, y, folds))

            pairs = order_pairs(list(make_pairs(ks, distances)))
            return select_best(pairs, key=score_pair)

        return search_grid

    return [make_grid_search(list), make_grid_search(reversed)]


find_best_pair, _ = make_grid_searches()


def make_rounding_searches(digits):
    return make_grid_searches(aggregate=lambda scores: round(fmean(scores), digits))


def count_correct_per_fold(model, X, y, folds):
    scores = score_folds(model, X, y, folds)
    return [score * len(test) for score, (_, test) in zip(scores, folds)]


def search_k_then_distance(X, y, ks, distances, folds):
    k, _ = find_best_pair(X, y, ks, distances[:1], folds)
    return find_best_pair(X, y, [k], distances, folds)


def search_distance_then_k(X, y, ks, distances, folds):
    _, distance = find_best_pair(X, y, ks[:1], distances, folds)
    return find_best_pair(X, y, ks, [distance], folds)


def make_accumulating_search(aggregate):
    """Return a search whose list of scores is created before the loop over the pairs."""

    def search_grid(X, y, ks, distances, folds):
        scores, totals = [], {}
        for pair in product(ks, distances):
            scores += score_folds(CorrectKNN(*pair), X, y, folds)
            totals[pair] = aggregate(scores)
        return max(totals, key=totals.get)

    return search_grid


def return_last_distance(X, y, ks, distances, folds):
    k, _ = find_best_pair(X, y, ks, distances, folds)
    return k, distances[-1]


def return_last_k(X, y, ks, distances, folds):
    _, distance = find_best_pair(X, y, ks, distances, folds)
    return ks[-1], distance


def return_distance_index(X, y, ks, distances, folds):
    k, distance = find_best_pair(X, y, ks, distances, folds)
    return k, distances.index(distance)


def return_distance_name(*case):
    k, distance = find_best_pair(*case)
    return k, distance.__name__


def list_scored_pairs(X, y, ks, distances, folds):
    return [
        (fmean(score_folds(CorrectKNN(*pair), X, y, folds)), *pair)
        for pair in product(ks, distances)
    ]


def return_pair_and_mean(*case):
    mean, k, distance = max(list_scored_pairs(*case), key=lambda triple: triple[0])
    return k, distance, mean


def compare_whole_tuples(*case):
    _, k, distance = max(list_scored_pairs(*case))
    return k, distance


ONE_FOLD = [([0, 1, 2, 3], [4])]

choose_settings = Task(
    "choose_settings",
    check_grid_search,
    examples=[
        ([[0], [2], [3], [9], [5]], list("aabaa"), [1, 3], [euclidean], ONE_FOLD),
        # The best mean is 0.
        ([[0], [1], [3]], list("aab"), [1], [euclidean], [([0, 1], [2])]),
        *make_close_mean_cases(),
    ],
    generate_case=generate_grid_case,
    cases_per_size=8,
    large_cases=flatten_lists(make_edge_grid_cases(*case) for case in KNN_EDGE_CASES),
    derive=derive_mean_accuracies,
    is_valid_case=is_valid_grid_case,
    reference_functions=[
        *REFERENCE_FUNCTIONS,
        experiments.best_k,
        experiments.cross_validate,
    ],
    hints=[
        "Each pair of a k and a distance defines one model, and you can already "
        "cross-validate a model.",
        "In two nested loops, take the mean of your cross_validate for a MyKNN with that k "
        "and distance. Keep the best mean so far, and the pair that gave it.",
    ],
    known_bugs={
        "That pair has the lowest mean accuracy. Take the highest.": (
            make_grid_searches(select_best=min)
        ),
        "Only one fold's accuracy decides. Take the mean over all the folds.": [
            *make_grid_searches(aggregate=lambda scores: scores[0]),
            *make_grid_searches(aggregate=lambda scores: scores[-1]),
        ],
        "The best single fold decides. Take the mean over the folds.": (
            make_grid_searches(aggregate=max)
        ),
        "Lists are compared item by item, so the first fold decides. Compare the means.": (
            make_grid_searches(aggregate=list)
        ),
        "The means are rounded, so a slightly worse pair can tie with the best.": (
            flatten_lists(map(make_rounding_searches, [1, 2, 4]))
        ),
        "That pair has the best median accuracy. Take the mean.": (
            make_grid_searches(aggregate=median)
        ),
        "The folds are weighted by their sizes. Take the plain mean of their accuracies.": (
            make_grid_searches(count_correct_per_fold)
        ),
        "A pair's score includes those of earlier pairs. Reset the sum for each pair.": [
            make_accumulating_search(fmean),
            make_accumulating_search(sum),
        ],
        "The result always has the first k, or always the last. Is every k tried, and is the "
        "best mean kept from one k to the next?": [
            *make_grid_searches(make_pairs=lambda ks, ds: product(ks[:1], ds)),
            *make_grid_searches(make_pairs=lambda ks, ds: product(ks[-1:], ds)),
        ],
        "The result always has the first distance, or always the last. Is every distance "
        "tried, and is the best mean kept from one to the next?": [
            *make_grid_searches(make_pairs=lambda ks, ds: product(ks, ds[:1])),
            *make_grid_searches(make_pairs=lambda ks, ds: product(ks, ds[-1:])),
        ],
        "Each k is paired only with the distance at the same index. Try every pair, in two "
        "nested loops.": make_grid_searches(make_pairs=zip),
        "One hyperparameter is chosen first, and then the other. The best k under one "
        "distance need not be the best under another: try every pair.": [
            search_k_then_distance,
            search_distance_then_k,
        ],
        "One of the two values is the last that was tried, not the best. Store both "
        "whenever a mean is the best so far.": [return_last_distance, return_last_k],
        "The last pair is always returned. Is the best mean so far ever updated?": (
            lambda X, y, ks, distances, folds: (ks[-1], distances[-1])
        ),
        "The mean is returned too. Return only the k and the distance.": (
            return_pair_and_mean
        ),
        "If two means and two ks are equal, comparing the tuples compares two functions, "
        "which is a TypeError. Compare the means alone.": compare_whole_tuples,
        "The two values are swapped. k comes first.": (
            transform_results(reversed, make_grid_searches())
        ),
        "Return the distance function itself, not its name or its index.": [
            return_distance_index,
            return_distance_name,
        ],
        **{
            feedback: [make_grid_searches(validator)[0] for validator in validators]
            for feedback, validators in VALIDATOR_BUGS.items()
        },
    },
)

TASKS = [my_knn, train_and_test_accuracy, stratified_k_fold, choose_settings]
