"""Checks for exercise 9: accuracy."""

import knn_from_scratch as knn
from knn_from_scratch import scores
from knn_from_scratch.grader.task import Task, expect_equal, make_equality_check

from .support.derivations import (
    format_counts,
    format_item,
    format_list,
    format_ratio,
    join_parts,
)
from .support.generators import (
    copy_as_distinct_objects,
    generate_labels,
    generate_length,
)
from .support.preconditions import are_valid_labels
from .support.predictors import INT_LABEL_FEEDBACK
from .support.results import make_rounding_bugs
from .support.voting import find_modes

EXAMPLES = [
    (["cat", "dog", "dog", "dog"], ["cat", "cat", "dog", "dog"]),
    ([1, 11], [11, 1]),
    (["cat", "wildcat"], ["wildcat", "cat"]),
]
IS_OPERATOR_FEEDBACK = (
    "`is` tests whether two labels are the same object. Compare them with == or !=."
)


def generate_prediction_case(rng, size):
    """Return y_true and y_pred."""
    count = generate_length(rng, size)
    labels = generate_labels(rng, size, 2 * count)
    y_true, random_labels = labels[:count], labels[count:]
    y_pred = [
        true_label if rng.random() < 0.3 else random_label
        for true_label, random_label in zip(y_true, random_labels)
    ]
    return y_true, copy_as_distinct_objects(y_pred)


def is_valid_prediction_case(y_true, y_pred):
    return len(y_true) == len(y_pred) and are_valid_labels(y_true + y_pred)


def derive_accuracy(y_true, y_pred):
    indices = [i for i in range(len(y_true)) if y_true[i] == y_pred[i]]
    ratio = format_ratio(len(indices), len(y_true))
    return f"the labels are equal at the indices {format_list(indices)}, so {ratio}"


def derive_error_rate(y_true, y_pred):
    indices = [i for i in range(len(y_true)) if y_true[i] != y_pred[i]]
    ratio = format_ratio(len(indices), len(y_true))
    return f"the labels differ at the indices {format_list(indices)}, so {ratio}"


def make_fraction_bugs(reference):
    """Return the known bugs of `reference`, which returns a fraction of the test rows."""
    return {
        "That is a percentage. Return a fraction, from 0 to 1.": (
            lambda *case: 100 * reference(*case)
        ),
        "That is a count. Divide it by the number of test rows.": (
            lambda *case: reference(*case) * len(case[1])
        ),
        "The result is rounded down to an integer, as by the floor division //. Divide "
        "with /.": lambda *case: int(reference(*case)),
        **make_rounding_bugs(reference),
    }


def score_by_object_identity(y_true, y_pred):
    return sum(a is b for a, b in zip(y_true, y_pred)) / len(y_true)


ACCURACY_TASK = Task(
    "accuracy",
    make_equality_check(knn.accuracy_score),
    examples=EXAMPLES,
    generate_case=generate_prediction_case,
    derive=derive_accuracy,
    is_valid_case=is_valid_prediction_case,
    reference_functions=[knn.accuracy_score, knn.error_rate],
    hints=[
        "Accuracy is a ratio of two counts. Which two?",
        "zip pairs each true label with its prediction. Count the equal pairs, and divide "
        "by the number of pairs.",
    ],
    known_bugs={
        "That is the error rate. Count the predictions that are correct.": knn.error_rate,
        "It tests whether a label occurs anywhere in the other list. Compare the labels "
        "at the same index.": [
            lambda a, b: sum(x in a for x in b) / len(a),
            lambda a, b: sum(x in b for x in a) / len(a),
        ],
        IS_OPERATOR_FEEDBACK: score_by_object_identity,
        "It tests whether one label is a substring of the other. Compare them with ==.": [
            lambda a, b: sum(str(x) in str(y) for x, y in zip(a, b)) / len(a),
            lambda a, b: sum(str(y) in str(x) for x, y in zip(a, b)) / len(a),
        ],
        INT_LABEL_FEEDBACK: lambda a, b: (
            sum(int(x) == int(y) for x, y in zip(a, b)) / len(a)
        ),
        **make_fraction_bugs(knn.accuracy_score),
        "Only the first pair is compared. Is the return statement inside the loop?": (
            lambda a, b: 1 / len(a) if a[0] == b[0] else 0.0
        ),
    },
)

ERROR_RATE_TASK = Task(
    "error_rate",
    make_equality_check(knn.error_rate),
    examples=EXAMPLES,
    generate_case=generate_prediction_case,
    derive=derive_error_rate,
    is_valid_case=is_valid_prediction_case,
    reference_functions=[knn.error_rate],
    hints=[
        "Every prediction is either correct or incorrect.",
        "The accuracy and the error rate sum to 1.",
    ],
    known_bugs={
        "That is the accuracy. Count the predictions that are incorrect.": knn.accuracy_score,
        "The accuracy is a fraction. Subtract it from 1, not from 100.": (
            lambda *case: 100 - knn.accuracy_score(*case)
        ),
        "Labels are categories, so do not subtract them. Count each incorrect prediction "
        "as 1.": lambda a, b: sum(abs(x - y) for x, y in zip(a, b)) / len(a),
        IS_OPERATOR_FEEDBACK: lambda *case: 1 - score_by_object_identity(*case),
        **make_fraction_bugs(knn.error_rate),
    },
)


def compute_frequency(label, labels):
    return labels.count(label) / len(labels)


def compute_default_accuracy(y_train, y_test):
    return compute_frequency(find_modes(y_train)[0], y_test)


def look_up_frequency(y_train, y_test):
    """Raise KeyError if the most frequent training label is not in y_test."""
    frequencies = {label: compute_frequency(label, y_test) for label in y_test}
    return frequencies[find_modes(y_train)[0]]


def check_default_accuracy(implementation, y_train, y_test):
    expected = [compute_frequency(label, y_test) for label in find_modes(y_train)]
    expect_equal(implementation(y_train, y_test), *expected)


def derive_default_accuracy(y_train, y_test):
    options = [
        f"{format_item(label)} and scores {format_ratio(y_test.count(label), len(y_test))}"
        for label in find_modes(y_train)
    ]
    return (
        f"training counts {format_counts(y_train)}, so it predicts "
        f"{join_parts(options, ', or ', 90)}"
    )


def generate_label_split(rng, size):
    """Return y_train and y_test."""
    train_count = generate_length(rng, size + 1)
    labels = generate_labels(rng, size, train_count + generate_length(rng, size))
    return labels[:train_count], labels[train_count:]


DEFAULT_ACCURACY_TASK = Task(
    "default_accuracy",
    check_default_accuracy,
    examples=[(["a", "a", "b"], ["a", "b", "b", "b"])],
    generate_case=generate_label_split,
    derive=derive_default_accuracy,
    is_valid_case=lambda *label_lists: all(map(are_valid_labels, label_lists)),
    is_ambiguous=lambda y_train, y_test: len(find_modes(y_train)) > 1,
    reference_functions=[scores.DefaultClassifier.predict, scores.default_accuracy],
    hints=[
        "There are two steps: one uses only y_train, and the other only y_test.",
        "Find the most frequent training label. The accuracy is the fraction of the test "
        "labels that equal it.",
    ],
    known_bugs={
        "It predicts the most frequent test label, which is data leakage. Take the label "
        "from y_train.": lambda y_train, y_test: compute_default_accuracy(
            y_test, y_test
        ),
        "That is the accuracy on the training labels. Score on y_test.": (
            lambda y_train, y_test: compute_default_accuracy(y_train, y_train)
        ),
        "It divides by the number of training rows. Divide by the number of test rows.": (
            lambda y_train, y_test: y_test.count(find_modes(y_train)[0]) / len(y_train)
        ),
        "That is the predicted label. Return the accuracy of predicting it.": (
            lambda y_train, y_test: find_modes(y_train)[0]
        ),
        "It predicts the largest label, not the most frequent.": (
            lambda y_train, y_test: compute_frequency(max(y_train), y_test)
        ),
        **make_fraction_bugs(compute_default_accuracy),
        "The result is always 0. Check that the prediction is a label, and not a count "
        "or a (label, count) pair, and that matches are counted.": lambda *case: 0.0,
        "The most frequent training label may not occur in y_test. Its count is then 0.": (
            look_up_frequency
        ),
    },
)

TASKS = [ACCURACY_TASK, ERROR_RATE_TASK, DEFAULT_ACCURACY_TASK]
