"""Checks for exercise 18: bias and variance.

As in the stubs, `size` is the number of rows in a training set, and `samples` is the
number of training sets.
"""

import random
from itertools import batched, combinations, combinations_with_replacement, pairwise
from statistics import fmean

from knn_from_scratch import variance as lesson
from knn_from_scratch.distances import euclidean
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    are_close,
    expect_equal,
)

from .support import generators
from .support.derivations import format_list, format_options, format_ratio, join_parts
from .support.generators import make_single_feature_rows, select_items
from .support.models import SIGNED_LABEL_PAIRS, make_model_class
from .support.preconditions import are_valid_labels, are_valid_rows, is_valid_split
from .support.predictors import CORRECT_PREDICTORS, VOTE_FUNCTIONS
from .support.randomness import (
    USE_RNG_FEEDBACK,
    SeededRandom,
    generate_rng,
    shuffle_copy,
)
from .support.results import (
    alias_lists,
    flatten_lists,
    is_table,
    make_rounding_bugs,
    transform_results,
    transpose_rows,
)
from .support.spies import (
    ACCUMULATED_ROWS_FEEDBACK,
    DUPLICATE_ROWS_FEEDBACK,
    MISALIGNED_LABELS_FEEDBACK,
    REPLACEMENT_FEEDBACK,
    SpyModel,
    expect_every_label,
    expect_valid_fits,
    has_duplicate_rows,
    is_valid_spy_data,
    record_fits,
)
from .support.voting import REFERENCE_SEARCHES, find_modes, list_possible_predictions

MIN_SAMPLES_FOR_RANDOMNESS_CHECK = 9
SEED_COUNT = 12
IGNORED_SEED_FEEDBACK = (
    "The result does not depend on rng's seed. Draw with rng itself, and do not create or "
    "seed a generator."
)


def check_sample_predictions(implementation, model, X, y, queries, size, samples, rng):
    result, fits = record_fits(implementation, model, X, y, queries, size, samples, rng)
    if len(fits) != samples:
        rule = "one fit" if len(fits) == 1 else "fit count"
        message = f"but it fitted {len(fits)} time(s), not samples = {samples}"
        raise CheckFailure(message, rule)
    if has_duplicate_rows(X):
        expect_every_label(fits, y)
        return
    expect_valid_fits(fits, X, y)
    for fit in fits:
        if len(fit.train) != size:
            rule = "all rows" if len(fit.train) == len(X) else "training size"
            message = f"but it fitted to {len(fit.train)} row(s), not size = {size}"
            raise CheckFailure(message, rule)
    expected = [[fit.predict_label(query[0]) for query in queries] for fit in fits]
    rule = "predictions"
    if are_close(result, transpose_rows(expected)):
        rule = "transposed"
    elif are_close(result, flatten_lists(expected)):
        rule = "flattened"
    explanation = "those are the model's predictions for the queries after each fit"
    expect_equal(result, expected, explanation=explanation, rule=rule)
    if samples >= MIN_SAMPLES_FOR_RANDOMNESS_CHECK:
        expect_random_training_sets(implementation, model, X, y, queries, size, samples)


def expect_random_training_sets(implementation, model, X, *other_arguments):
    """Raise CheckFailure unless the training sets are uniform, independent and seeded."""

    def list_training_sets(seed):
        arguments = model, X, *other_arguments, SeededRandom(seed)
        _, fits = record_fits(implementation, *arguments)
        return [frozenset(fit.train) for fit in fits]

    runs = [list_training_sets(seed) for seed in range(SEED_COUNT)]
    if all(len(set(run)) == 1 for run in runs):
        message = f"but every training set has the rows {sorted(runs[-1][0])}"
        raise CheckFailure(message, "one training set")
    if list_training_sets(0) != runs[0]:
        message = "but another call with the same seed selected other rows"
        raise CheckFailure(message, "not reproducible")
    if all(run == runs[0] for run in runs):
        message = f"and selects the same training sets for all {SEED_COUNT} seeds tried"
        raise CheckFailure(message, "seed ignored")
    training_sets = flatten_lists(runs)
    for row in range(len(X)):
        count = sum(row in train for train in training_sets)
        if count in (0, len(training_sets)):
            message = (
                f"but row {row} is in {count} of {len(training_sets)} training sets"
            )
            raise CheckFailure(message, "biased")
    distinct_count = len(set(training_sets))
    if distinct_count <= 2 * len(X):
        raise CheckFailure(
            f"but only {distinct_count} of {len(training_sets)} training sets differ",
            "few subsets",
        )
    overlaps = {len(a & b) for run in runs for a, b in pairwise(run)}
    if len(overlaps) == 1:
        raise CheckFailure(
            f"but each training set shares exactly {min(overlaps)} row(s) with the next",
            "dependent",
        )
    if all(first.isdisjoint(second) for first, second, *_ in runs):
        raise CheckFailure(
            f"but for all {SEED_COUNT} seeds, the first two training sets share no row",
            "dependent",
        )


def generate_sampling_case(rng, case_size):
    if case_size >= 11:
        row_count, size = 10, rng.randint(4, 6)
        samples = MIN_SAMPLES_FOR_RANDOMNESS_CHECK
    else:
        row_count = rng.randint(2, 3 + case_size)
        size, samples = rng.randint(1, row_count), rng.randint(1, 2 + case_size // 3)
    rows = make_single_feature_rows(range(row_count + rng.randint(1, 4)))
    classes = [0, -1] if case_size in (9, 10) else "ab"
    X, y, queries = (
        rows[:row_count],
        rng.choices(classes, k=row_count),
        rows[row_count:],
    )
    return SpyModel(classes), X, y, queries, size, samples, generate_rng(rng)


# X, y, queries, size, samples. A lookup by row value never finds a label "b".
DUPLICATE_ROWS_DATA = [[0], [0], [1], [1]], list("abab"), [[4]], 2, 20


def is_valid_sampling_case(model, X, y, queries, size, samples, rng):
    if (X, y, queries, size, samples) == DUPLICATE_ROWS_DATA:
        return True
    if not (is_valid_spy_data(X, y) and are_valid_rows(X, queries)):
        return False
    # With fewer possible subsets, the checks of randomness could fail by chance.
    if samples >= MIN_SAMPLES_FOR_RANDOMNESS_CHECK and (
        len(X) < 10 or not 4 <= size <= 6
    ):
        return False
    are_new_rows = all(index >= len(X) for [index] in queries)
    return are_new_rows and 1 <= size <= len(X) and samples >= 1


def draw_subset(row_count, size, rng, previous_subset):
    return rng.sample(range(row_count), size)


def make_sampler(draw_rows=draw_subset, draw_labels=None):
    """Return a sample_predictions whose training indices come from `draw_rows`."""

    def predict_from_subsets(model, X, y, queries, size, samples, rng):
        predictions, subset = [], []
        for _ in range(samples):
            subset = label_indices = draw_rows(len(X), size, rng, subset)
            if draw_labels:
                label_indices = draw_labels(len(X), size, rng, subset)
            model.fit(select_items(X, subset), select_items(y, label_indices))
            predictions.append(model.predict(queries))
        return predictions

    return predict_from_subsets


sample_correctly = make_sampler()


def draw_with_replacement(row_count, size, rng, previous_subset):
    return rng.choices(range(row_count), k=size)


def reuse_first_subset(row_count, size, rng, previous_subset):
    return previous_subset or rng.sample(range(row_count), size)


def draw_and_accumulate(row_count, size, rng, previous_subset):
    return previous_subset + rng.sample(range(row_count), size)


def draw_contiguous_block(row_count, size, rng, previous_subset):
    start = rng.randint(0, row_count - size)
    return range(start, start + size)


def draw_unused_rows_first(row_count, size, rng, previous_subset):
    order = shuffle_copy(range(row_count), rng)
    return sorted(order, key=lambda i: i in previous_subset)[:size]


def draw_with_global_random(row_count, size, rng, previous_subset):
    return random.sample(range(row_count), size)


def sample_from_shrinking_pool(*case):
    pool = []

    def draw_from_pool(row_count, size, rng, previous_subset):
        if len(pool) < size:
            pool[:] = shuffle_copy(range(row_count), rng)
        return [pool.pop() for _ in range(size)]

    return make_sampler(draw_from_pool)(*case)


def sample_labels_by_row_value(model, X, y, *other_arguments):
    return sample_correctly(model, X, [y[X.index(row)] for row in X], *other_arguments)


def sample_once(model, X, y, queries, size, samples, rng):
    return sample_correctly(model, X, y, queries, size, 1, rng)


def sample_all_rows(model, X, y, queries, size, samples, rng):
    return sample_correctly(model, X, y, queries, len(X), samples, rng)


def fix_seed(implementation):
    return lambda *case: implementation(*case[:-1], SeededRandom(0))


FOUR_SPY_ROWS = [[0], [1], [2], [3]], list("aabb")

sample_predictions = Task(
    "sample_predictions",
    check_sample_predictions,
    examples=[
        (SpyModel(), *FOUR_SPY_ROWS, [[4], [5]], 3, 3, SeededRandom(0)),
        (SpyModel(), *DUPLICATE_ROWS_DATA, SeededRandom(0)),
    ],
    generate_case=generate_sampling_case,
    cases_per_size=4,
    is_valid_case=is_valid_sampling_case,
    reference_functions=[lesson.sample_predictions],
    hints=[
        "Write the code for one training set first: select the rows, fit, predict. Then put "
        "that in a loop.",
        "rng.sample(range(len(X)), size) gives distinct indices. Use the same ones for "
        "X and for y. Append each list of predictions to the result.",
    ],
    # These match by rule, so each feedback describes the symptom and not the code.
    known_bugs={
        REPLACEMENT_FEEDBACK: make_sampler(draw_with_replacement),
        MISALIGNED_LABELS_FEEDBACK: make_sampler(draw_labels=draw_subset),
        ACCUMULATED_ROWS_FEEDBACK: make_sampler(draw_and_accumulate),
        DUPLICATE_ROWS_FEEDBACK: sample_labels_by_row_value,
        "A training set depends on the previous one. Draw each independently, from all of "
        "X.": [make_sampler(draw_unused_rows_first), sample_from_shrinking_pool],
        "Every training set is the same. Draw a new one with rng inside the loop, and do "
        "not seed a generator there.": make_sampler(reuse_first_subset),
        USE_RNG_FEEDBACK: make_sampler(draw_with_global_random),
        IGNORED_SEED_FEEDBACK: fix_seed(sample_correctly),
        "Only a few of the possible training sets ever occur. Any `size` rows must be "
        "possible, as with rng.sample.": make_sampler(draw_contiguous_block),
        "The model is fitted only once. Fit it once for each training set, and return "
        "after the last.": sample_once,
        "The model is fitted to all the rows. Fit it to only the `size` selected rows.": (
            sample_all_rows
        ),
        "That is a list for each query. Return a list for each training set.": (
            transform_results(transpose_rows, [sample_correctly])
        ),
        "The predictions are concatenated into one list. Append each training set's list "
        "as one item.": transform_results(flatten_lists, [sample_correctly]),
    },
)


def count_errors_and_disagreements(y_true, predictions):
    """Return the possible counts of incorrect main predictions, and of disagreements.

    A tied vote can change the first count, but not the second.
    """
    min_errors = max_errors = disagreement_count = 0
    for true_label, column in zip(y_true, zip(*predictions)):
        modes = find_modes(column)
        min_errors += true_label not in modes
        max_errors += modes != [true_label]
        disagreement_count += len(column) - column.count(modes[0])
    return range(min_errors, max_errors + 1), disagreement_count


def list_possible_results(y_true, predictions):
    """Return every correct (bias, variance)."""
    error_counts, disagreement_count = count_errors_and_disagreements(
        y_true, predictions
    )
    variance = disagreement_count / (len(y_true) * len(predictions))
    return [(error_count / len(y_true), variance) for error_count in error_counts]


def check_bias_and_variance(implementation, y_true, predictions):
    actual = implementation(y_true, predictions)
    expect_equal(actual, *list_possible_results(y_true, predictions))


def derive_bias_and_variance(y_true, predictions):
    error_counts, disagreement_count = count_errors_and_disagreements(
        y_true, predictions
    )
    modes = (format_options(find_modes(column)) for column in zip(*predictions))
    biases = (format_ratio(count, len(y_true)) for count in error_counts)
    return (
        f"main predictions [{join_parts(modes, ', ', 30)}]; "
        f"wrong for {join_parts(biases, ' or ', 35)} of the queries; "
        f"{format_ratio(disagreement_count, len(y_true) * len(predictions))} of the "
        "predictions differ from them"
    )


def is_valid_predictions_case(y_true, predictions):
    is_rectangular = are_valid_rows([y_true], predictions)
    return is_rectangular and all(map(are_valid_labels, [y_true, *predictions]))


def generate_predictions_case(rng, case_size):
    query_count = generators.generate_length(rng, case_size)
    samples = generators.generate_length(rng, case_size + 1)
    labels = generators.generate_labels(rng, case_size, query_count * (samples + 1))
    y_true, *predictions = map(list, batched(labels, query_count, strict=True))
    return y_true, predictions


def has_tied_vote(y_true, predictions):
    return any(len(find_modes(column)) > 1 for column in zip(*predictions))


def list_main_predictions(predictions):
    return [VOTE_FUNCTIONS[0](column) for column in zip(*predictions)]


def compute_mismatch_rate(labels, predictions):
    """Return the fraction of all `predictions` that differ from their query's label."""
    return fmean(a != b for row in predictions for a, b in zip(row, labels))


def compute_bias(y_true, predictions):
    return compute_mismatch_rate(y_true, [list_main_predictions(predictions)])


def compute_variance(y_true, predictions):
    return compute_mismatch_rate(list_main_predictions(predictions), predictions)


def make_scorer(bias=compute_bias, variance=compute_variance):
    """Return a bias_and_variance. The defaults give the correct one."""
    return lambda *case: (bias(*case), variance(*case))


def make_wrong_divisor_scorer(compute_factor):
    """Return a scorer whose variance is multiplied by compute_factor(queries, samples)."""

    def compute_scaled_variance(y_true, predictions):
        factor = compute_factor(len(y_true), len(predictions))
        return factor * compute_variance(y_true, predictions)

    return make_scorer(variance=compute_scaled_variance)


def compute_split_vote_rate(y_true, predictions):
    return fmean(len(set(column)) > 1 for column in zip(*predictions))


def score_as_counts(y_true, predictions):
    bias, variance = make_scorer()(y_true, predictions)
    return bias * len(y_true), variance * len(y_true) * len(predictions)


def score_with_accumulated_votes(y_true, predictions):
    votes, main_predictions, disagreement_count = [], [], 0
    for column in zip(*predictions):
        votes += column
        main_predictions.append(VOTE_FUNCTIONS[0](votes))
        disagreement_count += len(votes) - votes.count(main_predictions[-1])
    bias = compute_mismatch_rate(y_true, [main_predictions])
    return bias, disagreement_count / len(votes)


def score_against(main_predictions, y_true, predictions):
    bias = compute_mismatch_rate(y_true, [main_predictions])
    return bias, compute_mismatch_rate(main_predictions, predictions)


def score_against_global_mode(y_true, predictions):
    mode = find_modes(flatten_lists(predictions))[0]
    return score_against([mode] * len(y_true), y_true, predictions)


def score_against_row_modes(y_true, predictions):
    modes = [find_modes(row)[0] for row in predictions]
    error_count = sum(modes[index] != label for index, label in enumerate(y_true))
    return error_count / len(y_true), compute_mismatch_rate(modes, predictions)


bias_and_variance = Task(
    "bias_and_variance",
    check_bias_and_variance,
    examples=[
        (["a", "b"], [["a", "a"], ["a", "a"], ["a", "b"], ["b", "a"]]),
        ([11], [[1], [11], [11]]),
    ],
    generate_case=generate_predictions_case,
    cases_per_size=10,
    large_cases=[
        ([a, a, b], [[b, a, a], [a, b, a], [a, b, a]]) for a, b in SIGNED_LABEL_PAIRS
    ],
    derive=derive_bias_and_variance,
    is_valid_case=is_valid_predictions_case,
    is_ambiguous=has_tied_vote,
    reference_functions=[lesson.bias_and_variance],
    hints=[
        "Take one query at a time. What did each training set's model predict for it?",
        "For each query, collect its predictions, and take your majority_vote. Count the "
        "queries where that is wrong, and the predictions that differ from it. The two "
        "counts have different divisors.",
    ],
    known_bugs={
        "The two values are swapped. The bias comes first.": (
            make_scorer(compute_variance, compute_bias)
        ),
        "That bias is the error rate of all the predictions. Compare only each query's "
        "main prediction with its true label.": make_scorer(bias=compute_mismatch_rate),
        "That variance compares the predictions with the true labels. Compare them with "
        "their query's main prediction.": make_scorer(variance=compute_mismatch_rate),
        "That variance counts the queries on which the models disagree. Count each "
        "prediction that differs.": make_scorer(variance=compute_split_vote_rate),
        "The variance has the wrong divisor. There is a prediction for each training set "
        "and each query, so multiply those two counts.": [
            make_wrong_divisor_scorer(lambda queries, samples: samples),
            make_wrong_divisor_scorer(lambda queries, samples: queries),
            make_wrong_divisor_scorer(lambda queries, samples: queries * samples),
        ],
        "Those are counts. Divide the first by the number of queries, and the second by "
        "the number of predictions.": score_as_counts,
        "That bias counts the correct main predictions. Count the wrong ones.": (
            make_scorer(bias=lambda *case: 1 - compute_bias(*case))
        ),
        "That variance counts the predictions that agree. Count those that differ.": (
            make_scorer(variance=lambda *case: 1 - compute_variance(*case))
        ),
        "One label is used as the main prediction of all the queries. Each query has its "
        "own.": score_against_global_mode,
        "The votes accumulate from query to query. Create a new list for each query.": (
            score_with_accumulated_votes
        ),
        "The first training set's predictions are used as the main predictions. Take a vote "
        "over all the training sets.": (
            lambda y_true, predictions: score_against(
                predictions[0], y_true, predictions
            )
        ),
        "The vote is over one training set's list. Vote over one query's predictions: "
        "predictions[s][q] for every s.": score_against_row_modes,
        **make_rounding_bugs(make_scorer()),
    },
)


def generate_subset_predictions(X_train, X_test, y_train, k, distance, size):
    """Yield, for every subset of `size` rows, the possible predictions of each test row."""
    for subset in combinations(zip(X_train, y_train), size):
        X, y = zip(*subset)
        yield [list_possible_predictions(X, y, row, k, distance) for row in X_test]


def list_prediction_lists(*arguments):
    """Return the distinct lists of predictions of all subsets. There must be no ties."""
    return list(
        dict.fromkeys(
            tuple(options[0] for options in predictions)
            for predictions in generate_subset_predictions(*arguments)
        )
    )


def generate_possible_results(
    X_train, X_test, y_train, y_test, k, distance, size, samples
):
    """Yield the (bias, variance) of every choice of `samples` training sets."""
    prediction_lists = list_prediction_lists(
        X_train, X_test, y_train, k, distance, size
    )
    for predictions in combinations_with_replacement(prediction_lists, samples):
        yield from list_possible_results(y_test, predictions)


def check_by_k(
    implementation, X_train, X_test, y_train, y_test, ks, distance, size, samples, rng
):
    data = X_train, X_test, y_train, y_test
    result = implementation(*data, ks, distance, size, samples, rng)
    options_by_k = [
        generate_possible_results(*data, k, distance, size, samples) for k in ks
    ]
    if size == len(X_train):
        expect_equal(result, tuple(transpose_rows(map(next, options_by_k))))
        return
    if not is_table(result, 2, len(ks)):
        raise CheckFailure(f"expected two lists, each of {len(ks)} number(s)")
    for k, pair, options in zip(ks, zip(*result), options_by_k):
        if not any(are_close(pair, option) for option in options):
            raise CheckFailure(
                f"but at k = {k}, no {samples} training set(s) of {size} row(s) give "
                f"(bias, variance) = {abbreviate_value(pair)}"
            )
    if samples >= MIN_SAMPLES_FOR_RANDOMNESS_CHECK:
        expect_random_results(implementation, *data, ks, distance, size, samples)


def expect_random_results(implementation, *arguments):
    """Raise CheckFailure unless the variance can be positive, and rng decides the result."""
    results = [
        implementation(*arguments, SeededRandom(seed)) for seed in range(SEED_COUNT)
    ]
    if not any(any(variances) for _, variances in results):
        message = f"and every variance is 0 for all {SEED_COUNT} seeds tried"
        raise CheckFailure(message, "no variance")
    for seed in range(6):
        if not are_close(implementation(*arguments, SeededRandom(seed)), results[seed]):
            raise CheckFailure(
                "but another call with the same seed returned "
                f"{abbreviate_value(results[seed])}",
                "not reproducible",
            )
    if all(result == results[0] for result in results):
        message = f"and returns the same for all {SEED_COUNT} seeds tried"
        raise CheckFailure(message, "seed ignored")


def derive_by_k(X_train, X_test, y_train, y_test, ks, distance, size, samples, rng):
    parts = []
    for k in ks:
        lists = list_prediction_lists(X_train, X_test, y_train, k, distance, size)
        options = join_parts([format_list(labels, 24) for labels in lists], " or ", 60)
        parts.append(f"at k = {k}, every training set predicts {options}")
    return join_parts([*parts, f"the true labels are {format_list(y_test, 24)}"])


def is_tie_free(X_train, X_test, y_train, ks, distance, size):
    """Return whether no tie could change a prediction from any subset of `size` rows."""
    return all(
        len(options) == 1
        for k in ks
        for predictions in generate_subset_predictions(
            X_train, X_test, y_train, k, distance, size
        )
        for options in predictions
    )


# Each of these is X_train, X_test, y_train, y_test.
FOUR_ROWS = [[0], [1], [3], [9]], [[8]], list("aaab"), ["b"]
SIX_ROWS = [[0], [1], [3], [7], [12], [20]], [[2.5], [15]], list("ababab"), list("ab")
RANDOMNESS_CASE = *SIX_ROWS, [1, 3], euclidean, 3, MIN_SAMPLES_FOR_RANDOMNESS_CHECK


def is_valid_by_k_case(*case):
    X_train, X_test, y_train, y_test, ks, distance, size, samples, _ = case
    # Other data could have no variance, and so fail expect_random_results.
    if samples >= MIN_SAMPLES_FOR_RANDOMNESS_CHECK:
        return case[:-1] == RANDOMNESS_CASE
    return (
        is_valid_split(X_train, X_test, y_train, y_test)
        and len(ks) > 0
        and all(1 <= k <= size <= len(X_train) for k in ks)
        and samples >= 1
        # The check enumerates every subset.
        and (size == len(X_train) or len(X_train) <= 6)
        and is_tie_free(X_train, X_test, y_train, ks, distance, size)
    )


def generate_by_k_case(rng, case_size):
    """Return a case with few enough rows to enumerate every subset."""
    train_count = rng.randint(3, 5)
    size = rng.choice([train_count, rng.randint(1, train_count - 1)])
    ks = rng.choice([ks for ks in [[1], [1, 3], [3, 1], [5, 1, 3]] if max(ks) <= size])
    distances = [euclidean, *generators.DISTANCES[1:]]
    distance = generators.choose_from_prefix(rng, case_size, distances)
    train, test = slice(train_count), slice(train_count, None)
    while True:
        row_count = train_count + rng.randint(1, 3)
        width = generators.generate_feature_count(rng, case_size)
        X = generators.generate_table(rng, max(case_size, 4), row_count, width)
        y = generators.generate_labels(rng, case_size, row_count)
        if is_tie_free(X[train], X[test], y[train], ks, distance, size):
            break
    data = X[train], X[test], y[train], y[test]
    return *data, ks, distance, size, rng.randint(2, 4), generate_rng(rng)


def has_random_result(X_train, X_test, y_train, y_test, ks, distance, size, *other):
    return size < len(X_train)


CorrectKNN = make_model_class(CORRECT_PREDICTORS[0])


def make_sweep(
    select_ks=list,
    draw_rows=draw_subset,
    predicts_training_set=False,
    fixed_distance=None,
):
    """Return a bias_and_variance_by_k. The defaults give the correct one."""

    def sweep_ks(X_train, X_test, y_train, y_test, ks, distance, size, samples, rng):
        queries, y_true = (
            (X_train, y_train) if predicts_training_set else (X_test, y_test)
        )
        results = []
        for k in select_ks(ks):
            model = CorrectKNN(k, fixed_distance or distance)
            predictions = make_sampler(draw_rows)(
                model, X_train, y_train, queries, size, samples, rng
            )
            results.append(make_scorer()(y_true, predictions))
        return transpose_rows(results)

    return sweep_ks


bias_and_variance_by_k = Task(
    "bias_and_variance_by_k",
    check_by_k,
    examples=[
        (*FOUR_ROWS, [1, 3], euclidean, 3, 5, SeededRandom(0)),
        (*RANDOMNESS_CASE, SeededRandom(0)),
    ],
    generate_case=generate_by_k_case,
    cases_per_size=8,
    large_cases=[
        (X, queries, y, y[-1:], [k], euclidean, len(X), 2, SeededRandom(0))
        for X, y, queries, k in [
            *generators.KNN_EDGE_CASES,
            *[([[1], [2], [4]], [b, a, a], [[0]], 3) for a, b in SIGNED_LABEL_PAIRS],
        ]
    ],
    derive=derive_by_k,
    is_valid_case=is_valid_by_k_case,
    is_ambiguous=has_random_result,
    reference_functions=[
        *REFERENCE_SEARCHES,
        lesson.sample_predictions,
        lesson.bias_and_variance,
    ],
    hints=[
        "You have all the parts: a model for each k, its predictions, and their two scores.",
        "Create two empty lists. For each k, pass a MyKNN to your sample_predictions, with "
        "the test rows as the queries. Pass the result to your bias_and_variance.",
    ],
    known_bugs={
        "The two lists are swapped. The biases come first.": (
            transform_results(reversed, [make_sweep()])
        ),
        "That is a pair for each k. Return two lists: all the biases, then all the "
        "variances.": transform_results(transpose_rows, [make_sweep()]),
        "Both names refer to one list, as after a = b = []. Create two lists.": (
            transform_results(alias_lists, [make_sweep()])
        ),
        "The results are sorted by k. Keep the order of ks.": make_sweep(sorted),
        "The lists hold the scores of only one k. Create them before the loop, append "
        "inside it, and return after it.": [
            make_sweep(lambda ks: ks[:1]),
            make_sweep(lambda ks: ks[-1:]),
        ],
        "Every entry is for the same k. Create a new model for each k, inside the loop.": [
            make_sweep(lambda ks: ks[:1] * len(ks)),
            make_sweep(lambda ks: ks[-1:] * len(ks)),
            make_sweep(lambda ks: [1] * len(ks)),
        ],
        "The models predict the training rows. Let them predict the test rows.": (
            make_sweep(predicts_training_set=True)
        ),
        "The distance argument is ignored. Pass it to your model.": (
            make_sweep(fixed_distance=euclidean)
        ),
        "The variance is always 0, although different training sets give different "
        "predictions here. Each k needs `samples` random subsets of `size` rows.": (
            make_sweep(draw_rows=reuse_first_subset)
        ),
        USE_RNG_FEEDBACK: make_sweep(draw_rows=draw_with_global_random),
        IGNORED_SEED_FEEDBACK: fix_seed(make_sweep()),
    },
)

TASKS = [sample_predictions, bias_and_variance, bias_and_variance_by_k]
