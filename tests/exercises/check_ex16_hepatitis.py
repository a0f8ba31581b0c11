"""Checks for exercise 16: the hepatitis study. Those of `study` are in support/study.py."""

from collections import Counter
from itertools import pairwise
from statistics import median

import knn_from_scratch as knn
from knn_from_scratch import scaling, scores
from knn_from_scratch.distances import euclidean, manhattan
from knn_from_scratch.grader.task import Task, make_equality_check

from .support import generators, models
from .support.derivations import (
    derive_prediction,
    derive_vote,
    format_list,
    format_number,
    format_ratio,
    format_sum,
    join_parts,
)
from .support.imputers import (
    IMPUTER_BUGS,
    compute_observed_mean,
    impute_by_all_rows,
    impute_rows,
    impute_separately,
    impute_split,
    list_observed_values,
    make_imputer,
)
from .support.models import SIGNED_LABEL_PAIRS, make_model_class, make_model_classes
from .support.preconditions import are_valid_labels, are_valid_rows
from .support.predictors import (
    CORRECT_PREDICTORS,
    VOTE_FUNCTIONS,
    find_least_frequent,
    find_max_count,
)
from .support.results import (
    flatten_lists,
    make_rounding_bugs,
    transform_results,
    transpose_rows,
)
from .support.scalers import (
    SCALER_BUGS,
    scale_by_all_rows,
    scale_separately,
    scale_split,
)
from .support.study import compute_precision_or_zero, study
from .support.voting import (
    REFERENCE_SEARCHES,
    expect_predictions,
    find_modes,
    has_ties_for_any_query,
    is_tied,
)


def impute_by_row_means(X_train, X_test):
    tables = [transpose_rows(rows) for rows in (X_train, X_test)]
    return [transpose_rows(impute_rows(columns, columns)) for columns in tables]


def impute_by_global_mean(X_train, X_test):
    mean = compute_observed_mean(flatten_lists(X_train))
    return make_imputer(lambda column: mean)(X_train, X_test)


def impute_by_running_means(X_train, X_test):
    values, means = [], []
    for column in zip(*X_train):
        values += column
        means.append(compute_observed_mean(values))
    return impute_rows(X_train, [means]), impute_rows(X_test, [means])


def impute_by_complete_rows(X_train, X_test):
    complete_rows = [row for row in X_train if None not in row]
    fitted_rows = complete_rows or [[0] * len(X_train[0])]
    return impute_rows(X_train, fitted_rows), impute_rows(X_test, fitted_rows)


def drop_incomplete_rows(X_train, X_test):
    return [[row for row in rows if None not in row] for rows in (X_train, X_test)]


def make_rounding_imputer(digits):
    return make_imputer(lambda column: round(compute_observed_mean(column), digits))


def insert_missing_values(rng, rows):
    return [[None if rng.random() < 0.25 else x for x in row] for row in rows]


def generate_incomplete_tables(rng, size):
    train_count = generators.generate_length(rng, size, minimum=2)
    row_count = train_count + 1 + size // 4
    width = generators.generate_small_feature_count(rng, size)
    rows = generators.generate_table(rng, size + 1, row_count, width)
    rows = insert_missing_values(rng, rows)
    return rows[:train_count], rows[train_count:]


def has_empty_column(X_train, X_test):
    return not all(list_observed_values(column) for column in zip(*X_train))


def derive_column_means(X_train, X_test):
    parts = []
    for j, column in enumerate(zip(*X_train)):
        if observed := list_observed_values(column):
            mean = format_number(compute_observed_mean(column))
            parts.append(
                f"column {j}: training sum {format_sum(observed)}, "
                f"count {len(observed)}, mean {mean}"
            )
        else:
            parts.append(f"column {j}: no training value, so 0")
    return join_parts(parts)


fill_gaps = Task(
    "fill_gaps",
    make_equality_check(impute_split),
    examples=[
        ([[1, None], [3, 5], [None, 8]], [[None, 0]]),
        ([[None]], [[4], [None]]),
        # 0 and -1 are ordinary values, and a mean can be 0.
        ([[-1, 0], [1, 0.0], [None, None], [0, 3]], [[None, -1], [0.0, None]]),
    ],
    generate_case=generate_incomplete_tables,
    cases_per_size=12,
    derive=derive_column_means,
    is_valid_case=are_valid_rows,
    is_ambiguous=has_empty_column,
    reference_functions=[knn.SimpleImputer.transform, knn.TableEncoder.transform],
    hints=[
        "It has the structure of scale_train_test: compute a number for each training "
        "column, then use it on both tables.",
        "zip(*X_train) gives the columns. Keep the values that are not None, and take "
        "their mean. Then build new rows.",
    ],
    known_bugs={
        **IMPUTER_BUGS,
        "The means omit every row that has a missing value in any column. Use every value "
        "of the column that is not None.": impute_by_complete_rows,
        "Rows with missing values are dropped. Keep them, and impute the values.": (
            drop_incomplete_rows
        ),
        "The means are rounded. Keep them at full precision.": [
            make_rounding_imputer(digits) for digits in range(5)
        ],
        "That is the median. Use the mean.": (
            make_imputer(lambda column: median(list_observed_values(column) or [0]))
        ),
        "That is the mean of the missing value's row. Use the mean of its column.": (
            impute_by_row_means
        ),
        "One mean is used for the whole table. Each column needs its own.": (
            impute_by_global_mean
        ),
        "A column's mean includes the earlier columns. Reset the sum and the count for "
        "each column.": impute_by_running_means,
        "A training column that is all None causes a division by zero. Use 0 as its mean.": (
            make_imputer(
                lambda column: (
                    sum(list_observed_values(column))
                    / len(list_observed_values(column))
                )
            )
        ),
        "The test set still has its missing values. Impute them too.": (
            lambda X_train, X_test: (impute_rows(X_train, X_train), X_test)
        ),
    },
)


def count_true_positives(y_true, y_pred, label):
    return sum(true == predicted == label for true, predicted in zip(y_true, y_pred))


def compute_precision(y_true, y_pred, label):
    return count_true_positives(y_true, y_pred, label) / y_pred.count(label)


def divide_by_all_errors(y_true, y_pred, label):
    true_positive_count = count_true_positives(y_true, y_pred, label)
    error_count = sum(true != predicted for true, predicted in zip(y_true, y_pred))
    return true_positive_count / (true_positive_count + error_count)


def generate_recall_case(rng, size):
    row_count = generators.generate_length(rng, size + 1)
    labels = generators.generate_labels(rng, size, 2 * row_count)
    y_true, y_pred = labels[:row_count], labels[row_count:]
    [label] = generators.copy_as_distinct_objects([rng.choice(y_true)])
    return y_true, y_pred, label


def derive_recall(y_true, y_pred, label):
    indices = [i for i, true in enumerate(y_true) if true == label]
    predictions = generators.select_items(y_pred, indices)
    return (
        f"the true label is {label!r} at indices {format_list(indices, 30)}, predicted "
        f"{format_list(predictions)}, so {format_ratio(predictions.count(label), len(indices))}"
    )


def is_valid_recall_case(y_true, y_pred, label):
    is_aligned = len(y_true) == len(y_pred)
    return is_aligned and are_valid_labels(y_true + y_pred) and label in y_true


recall = Task(
    "recall",
    make_equality_check(knn.recall),
    examples=[
        (["die", "die", "live", "live"], ["die", "live", "live", "live"], "die"),
        # The recall of `a` is 1 / 3, and that of `b` is 1 / 2.
        *[([a, a, a, b, b], [a, b, b, b, a], a) for a, b in SIGNED_LABEL_PAIRS],
    ],
    generate_case=generate_recall_case,
    derive=derive_recall,
    is_valid_case=is_valid_recall_case,
    reference_functions=[knn.recall],
    hints=[
        "Consider only the rows whose true label is `label`. For how many of them is the "
        "prediction correct?",
        "Count the indices at which both lists hold the label: the true positives. Divide "
        "by the number of times that y_true holds it.",
    ],
    known_bugs={
        "That is the precision, which divides by the number of predictions of the label. "
        "Divide by its count in y_true.": [
            compute_precision,
            compute_precision_or_zero,
        ],
        "That is the accuracy. Only the rows whose true label is `label` count.": (
            lambda y_true, y_pred, label: scores.accuracy(y_true, y_pred)
        ),
        "It divides by the number of all rows. Divide by the label's count in y_true.": (
            lambda y_true, y_pred, label: (
                count_true_positives(y_true, y_pred, label) / len(y_true)
            )
        ),
        "It counts every prediction of the label, false positives too. Compare the two "
        "lists index by index.": (
            lambda y_true, y_pred, label: y_pred.count(label) / y_true.count(label)
        ),
        "It counts the correct predictions of every class. Count only those of `label`.": (
            lambda y_true, y_pred, label: (
                scores.accuracy(y_true, y_pred) * len(y_true) / y_true.count(label)
            )
        ),
        "The divisor includes errors on rows of other classes. Divide by the label's count "
        "in y_true.": divide_by_all_errors,
        "That is the number of true positives. Divide it by the label's count in y_true.": (
            count_true_positives
        ),
        "That is the fraction of false negatives. Count the correct predictions.": (
            lambda *case: 1 - knn.recall(*case)
        ),
        **make_rounding_bugs(knn.recall),
    },
)

SCENARIOS = models.make_scenarios("k")


def preprocess_split(X, queries):
    return scale_split(*impute_split(X, queries))


def check_patient_knn(implementation, scenario, k, X, y, queries, y_test):
    actual = implementation(scenario, k, X, y, queries, y_test)
    X, queries = preprocess_split(X, queries)
    models.expect_knn_result(actual, scenario, k, euclidean, X, y, queries, y_test)


def derive_patient_knn(scenario, k, X, y, queries, y_test):
    X, queries = preprocess_split(X, queries)
    if scenario.name == models.SCORE:
        result = models.derive_knn_result(scenario, k, euclidean, X, y, queries, y_test)
        return join_parts([result, f"scaled queries {format_list(queries)}"])
    parts = [
        f"imputed and scaled, query {index} is {format_list(query, 20)}: "
        f"{derive_prediction(X, y, query, k, euclidean)}"
        for index, query in enumerate(queries)
    ]
    return join_parts([*parts, f"scaled X {format_list(X)}"])


def has_patient_ties(scenario, k, X, y, queries, y_test):
    return has_ties_for_any_query(*preprocess_split(X, queries), euclidean)


def generate_patient_rows(rng, size, train_count, row_count):
    """Return rows whose columns differ in scale. The last is an outlier, to expose leakage."""
    if size <= 6:
        rows = [[rng.randint(0, 9), 10 * rng.randint(0, 9)] for _ in range(row_count)]
    else:
        width = rng.choice([1, 2, 2, 3, 3, 6])
        rows = transpose_rows(
            generators.generate_column(rng, size, row_count) for _ in range(width)
        )
    rows[-1][0] *= 5
    if size > 6 and rng.random() < 0.2:
        # A column that is constant in the training set only.
        for i, row in enumerate(rows):
            row.append(7 if i < train_count else 8)
    return insert_missing_values(rng, rows)


def is_numerically_stable(X, queries):
    """Return whether correct implementations agree here, despite their rounding errors."""
    for column, query_column in zip(zip(*X), zip(*queries)):
        values = set(list_observed_values(column)) or {0}
        if len(values) == 1:
            # The mean of equal non-integers may differ from them in its last digit, and
            # a constant column may be left unscaled, where a large value loses precision.
            [value] = values
            offsets = [abs(x - value) for x in list_observed_values(query_column)]
            if value != int(value) or max(offsets, default=0) > 10:
                return False
    X, queries = preprocess_split(X, queries)
    for query in queries:
        for a, b in pairwise(sorted(euclidean(row, query) for row in X)):
            if b - a < 1e-8 * max(b, 1) and not is_tied(a, b):
                return False
    return True


def is_valid_patient_case(scenario, k, X, y, queries, y_test):
    is_valid_data = models.is_valid_model_case(k, X, y, queries, y_test)
    return is_valid_data and is_numerically_stable(X, queries)


def generate_patient_case(rng, size):
    train_count = 3 + size // 3
    row_count = train_count + 2 + size // 5
    while True:
        rows = generate_patient_rows(rng, size, train_count, row_count)
        X, queries = rows[:train_count], rows[train_count:]
        # Reject a constant column, except the intentional one, whose value is 7.
        distinct_values = [set(list_observed_values(column)) for column in zip(*X)]
        is_varied = all(len(values) > 1 or values == {7} for values in distinct_values)
        if is_varied and is_numerically_stable(X, queries):
            break
    y = generators.generate_labels(rng, size, row_count)
    k = rng.choice([1, 1, 3, rng.randint(2, train_count)])
    return rng.choice(SCENARIOS), k, X, y[:train_count], queries, y[train_count:]


def make_patient_predictors(
    imputer=impute_split, scaler=scale_split, distance=euclidean, fixed_k=None
):
    """Return PatientKNN's predict(X, y, queries, k), for each tie-breaking rule."""

    def add_preprocessing(knn_predict):
        def predict_labels(X, y, queries, k):
            X, queries = scaler(*imputer(X, queries))
            return knn_predict(X, y, queries, fixed_k or k, distance)

        return predict_labels

    return list(map(add_preprocessing, CORRECT_PREDICTORS))


def make_patient_classes(**options):
    return make_model_classes(make_patient_predictors(**options))


def make_preprocessing_bugs(step_name, bugs):
    """Return known bugs whose `step_name`, "imputer" or "scaler", is one of `bugs`."""
    return {
        feedback: flatten_lists(
            make_patient_classes(**{step_name: step}) for step in steps
        )
        for feedback, steps in bugs.items()
    }


def make_overwriting_class(knn_predict):
    """Return a model class whose predict replaces the stored rows by the scaled ones."""

    class Model(make_model_class(None)):
        def predict(self, queries):
            self.X, queries = preprocess_split(self.X, queries)
            return knn_predict(self.X, self.y, queries, *self.parameters, euclidean)

    return Model


def make_double_scaling_predictor(knn_predict):
    """Return a predictor that takes its means and ranges from rows that fit has scaled."""

    def predict_labels(X, y, queries, k):
        stored_rows, _ = preprocess_split(X, [])
        X, queries = preprocess_split(stored_rows, queries)
        return knn_predict(X, y, queries, k, euclidean)

    return predict_labels


def skip_scaling(X, queries):
    return X, queries


def make_unscaled_score_class(correct_class, unscaled_class):
    class Model(correct_class):
        def score(self, X, y):
            return unscaled_class(*self.parameters).fit(self.X, self.y).score(X, y)

    return Model


THREE_ROWS = [[0, 100], [1, 900], [None, 200]], list("aba")
TWO_QUERIES = [[1, 500], [None, 300]], list("bb")
PREDICT = SCENARIOS[0]
AB = list("ab")

patient_knn = Task(
    "PatientKNN",
    check_patient_knn,
    examples=[
        *[(scenario, 1, *THREE_ROWS, *TWO_QUERIES) for scenario in SCENARIOS],
        (PREDICT, 1, [[-9, 0], [-8, 9]], AB, [[-8, 3]], ["b"]),
    ],
    generate_case=generate_patient_case,
    cases_per_size=12,
    large_cases=[
        # Each query is nearer to one row by about 1e-7, which any rounding loses.
        (PREDICT, 1, [[0, 0], [1, 1e-7]], AB, [[0.9999999, 0], [1.0000001, 0]], AB),
        (PREDICT, 1, [[0, None], [9, None]], AB, [[1, 5], [8, None]], AB),
        *[
            (PREDICT, k, X, y, queries, y[-1:])
            for X, y, queries, k in generators.KNN_EDGE_CASES
        ],
        # Scaling does not bound the distances of a query far outside the training range.
        (PREDICT, 3, [[2], [1], [0]], list("abb"), [[10**7]], ["b"]),
        *[
            (scenario, 3, [[1], [2], [4]], [b, a, a], [[0], [5]], [a, b])
            for a, b in SIGNED_LABEL_PAIRS
            for scenario in SCENARIOS[:2]
        ],
    ],
    derive=derive_patient_knn,
    is_valid_case=is_valid_patient_case,
    is_ambiguous=has_patient_ties,
    reference_functions=[
        *REFERENCE_SEARCHES,
        *fill_gaps.reference_functions,
        scaling.scale,
    ],
    hints=[
        "Your fill_gaps and scale_train_test each take the training rows and the queries "
        "together. In which method do you have both?",
        "Let fit only store the rows. In predict, impute both tables, scale both, and pass "
        "them to a MyKNN. Do not overwrite what fit has stored.",
    ],
    known_bugs={
        **models.make_class_bugs(models.KNN_MIXINS, make_patient_predictors()),
        **make_preprocessing_bugs("imputer", IMPUTER_BUGS),
        **make_preprocessing_bugs("scaler", SCALER_BUGS),
        "The features are not each scaled by their own range, so the one with the largest "
        "range dominates the distance.": make_patient_classes(scaler=skip_scaling),
        "The queries are imputed and scaled by their own means and ranges. Use those of the "
        "training set.": make_patient_classes(
            imputer=impute_separately, scaler=scale_separately
        ),
        "The means and the ranges include the queries, which is data leakage. Compute both "
        "from the training set alone.": make_patient_classes(
            imputer=impute_by_all_rows, scaler=scale_by_all_rows
        ),
        "The queries get the means and ranges of rows that are already scaled. Store the "
        "rows as fit receives them.": (
            make_model_classes(map(make_double_scaling_predictor, CORRECT_PREDICTORS))
        ),
        "predict overwrites the stored rows, so a second call is wrong. Keep the scaled "
        "rows in local variables.": list(
            map(make_overwriting_class, CORRECT_PREDICTORS)
        ),
        "score does not scale the rows, as predict does. Let it call predict.": [
            make_unscaled_score_class(*classes)
            for classes in zip(
                make_patient_classes(), make_patient_classes(scaler=skip_scaling)
            )
        ],
        "It uses Manhattan distance. Use Euclidean distance.": (
            make_patient_classes(distance=manhattan)
        ),
        models.IGNORED_K_FEEDBACK: flatten_lists(
            make_patient_classes(fixed_k=k) for k in (1, 3, 5)
        ),
    },
)

DEFAULT_SCENARIOS = [
    scenario for scenario in models.make_scenarios() if scenario.name != models.SCORE
]


def check_default_classifier(implementation, scenario, X, y, queries, y_test):
    # This is k-NN with k = len(X), so each query may get any most frequent label.
    actual = implementation(scenario, X, y, queries, y_test)
    expect_predictions(actual, X, y, queries, len(X), lambda a, b: 0)


def generate_default_case(rng, size):
    train_count = generators.generate_length(rng, size + 1)
    row_count = train_count + 1 + size // 4
    rows = generators.make_single_feature_rows(range(row_count))
    y = generators.generate_labels(rng, size, row_count)
    train, test = slice(train_count), slice(train_count, None)
    return rng.choice(DEFAULT_SCENARIOS), rows[train], y[train], rows[test], y[test]


def make_constant_predictor(vote):
    return lambda X, y, queries: [vote(y)] * len(queries)


def make_single_label_predictor(vote):
    return lambda X, y, queries: vote(y)


def make_training_length_predictor(vote):
    return lambda X, y, queries: [vote(y)] * len(X)


def make_default_classes(*votes):
    return make_model_classes(map(make_constant_predictor, votes))


SINGLE_LABEL_PREDICTORS = list(map(make_single_label_predictor, VOTE_FUNCTIONS))
THREE_PATIENTS = [[1], [2], [3]], ["live", "die", "live"], [[4], [9]], ["die", "die"]

my_default = Task(
    "MyDefault",
    check_default_classifier,
    examples=[
        *[(scenario, *THREE_PATIENTS) for scenario in DEFAULT_SCENARIOS],
        (DEFAULT_SCENARIOS[0], [[0], [1], [2], [3], [4]], list("bcdaa"), [[9]], ["b"]),
        *[
            (DEFAULT_SCENARIOS[0], [[1], [2], [3]], [b, a, a], [[9]], [b])
            for a, b in [(11, 1), *SIGNED_LABEL_PAIRS]
        ],
        # The second fit must replace a stored label of 0, and be able to store one.
        *[
            (DEFAULT_SCENARIOS[1], [[1]], [a], [[9]], [b])
            for a, b in SIGNED_LABEL_PAIRS[:2]
        ],
    ],
    generate_case=generate_default_case,
    cases_per_size=8,
    derive=lambda scenario, X, y, queries, _: (
        f"{derive_vote(y)}, once for each query ({len(queries)} in all)"
    ),
    is_valid_case=lambda scenario, *data: models.is_valid_model_case(1, *data),
    is_ambiguous=lambda scenario, X, y, *test_set: len(find_modes(y)) > 1,
    reference_functions=[scores.DefaultClassifier.predict],
    hints=[
        "fit does not use X, and predict uses only the number of queries.",
        "In fit, store your majority_vote of y. In predict, repeat that label.",
    ],
    known_bugs={
        **models.make_class_bugs(
            models.MODEL_MIXINS, list(map(make_constant_predictor, VOTE_FUNCTIONS))
        ),
        "That is one label. Return a list with that label once for each query.": (
            make_model_classes(
                SINGLE_LABEL_PREDICTORS
                + transform_results(lambda label: [label], SINGLE_LABEL_PREDICTORS)
            )
        ),
        "That is a label for each training row. Return one for each query.": (
            make_model_classes(map(make_training_length_predictor, VOTE_FUNCTIONS))
        ),
        "That is the largest label, not the most frequent.": make_default_classes(max),
        "That is the least frequent label. Take the most frequent.": (
            make_default_classes(find_least_frequent)
        ),
        "That is the highest count. Store the label that has it.": (
            make_default_classes(find_max_count)
        ),
        "The label is chosen by its position in y, whatever the counts. Is the best count "
        "so far being updated?": make_default_classes(
            lambda y: y[0], lambda y: y[-1], lambda y: list(Counter(y))[-1]
        ),
    },
)

TASKS = [fill_gaps, recall, patient_knn, my_default, study]
