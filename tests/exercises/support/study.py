"""The check of exercise 16's study: learning curves of accuracy and recall.

The folds are random, so the expected result is computed from the fits that a spy model
recorded. Those are grouped as groups[fraction][repeat][fold].
"""

import random
from collections import Counter
from functools import partial
from statistics import fmean

import knn_from_scratch as knn
from knn_from_scratch import experiments, scores, splitting
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    are_close,
    expect_equal,
)

from . import generators
from .derivations import format_list, format_number, join_parts
from .generators import select_items
from .imputers import impute_rows
from .preconditions import is_valid_dataset
from .randomness import USE_RNG_FEEDBACK, SeededRandom, generate_rng, shuffle_copy
from .results import (
    compute_population_std,
    compute_sample_std,
    flatten_lists,
    is_table,
    round_nested,
    transpose_rows,
)
from .spies import (
    ACCUMULATED_ROWS_FEEDBACK,
    DUPLICATE_ROWS_FEEDBACK,
    MIN_ROWS_FOR_RANDOMNESS_CHECK,
    MISALIGNED_LABELS_FEEDBACK,
    REPLACEMENT_FEEDBACK,
    SpyModel,
    are_distinguishable_fractions,
    expect_every_label,
    expect_seeded_folds,
    group_fits,
    has_duplicate_rows,
    record_fits,
)
from .splits import count_class_per_fold, is_balanced, list_other_indices


def compute_precision_or_zero(y_true, y_pred, label):
    return scores.recall(y_pred, y_true, label) if label in y_pred else 0


def score_pooled(fits, y, label, metric=scores.recall):
    """Return the accuracy and `metric` of the pooled predictions of `fits`."""
    y_true = select_items(y, flatten_lists(fit.test for fit in fits))
    y_pred = flatten_lists(fit.predictions for fit in fits)
    metric_value = metric(y_true, y_pred, label) if label in y_true else 0
    return scores.accuracy(y_true, y_pred), metric_value


def score_repeats(groups, y, label, score=score_pooled):
    """Return an (accuracy, recall) pair for each fraction and repeat."""
    return [[score(fits, y, label) for fits in repeats] for repeats in groups]


def make_summarizer(
    score=score_pooled, compute_std=compute_sample_std, regroup=list, arrange=tuple
):
    """Return a function from the fits to the two curves. The defaults give the correct one."""

    def summarize_fits(groups, y, label):
        table = score_repeats(regroup(groups), y, label, score)
        curves = []
        for metric_index in range(2):
            by_fraction = [[pair[metric_index] for pair in row] for row in table]
            means = list(map(fmean, by_fraction))
            curves.append((means, list(map(compute_std, by_fraction))))
        return arrange(curves)

    return summarize_fits


summarize_correctly = make_summarizer()


def average_over_folds(fits, y, label):
    fold_scores = [score_pooled([fit], y, label) for fit in fits]
    return [fmean(column) for column in zip(*fold_scores)]


def score_against_unshuffled_labels(fits, y, label):
    y_pred = flatten_lists(fit.predictions for fit in fits)
    return scores.accuracy(y, y_pred), scores.recall(y, y_pred, label)


def treat_folds_as_repeats(groups):
    return [[[fit] for fit in flatten_lists(repeats)] for repeats in groups]


def merge_fractions(groups):
    return [flatten_lists(groups)] * len(groups)


def accumulate_fractions(groups):
    return [
        [flatten_lists(fractions) for fractions in zip(*groups[:count])]
        for count in range(1, len(groups) + 1)
    ]


def accumulate_repeats(groups):
    return [
        [flatten_lists(repeats[:count]) for count in range(1, len(repeats) + 1)]
        for repeats in groups
    ]


# Bugs that make the correct fits, but compute the wrong curves from them.
SUMMARIZER_BUGS = {
    "The scores are computed for each fold. Collect all the folds' predictions first, and "
    "score them together.": [
        make_summarizer(average_over_folds),
        make_summarizer(regroup=treat_folds_as_repeats),
    ],
    "Only the last fold is scored. Create the lists of predictions before the loop over "
    "the folds.": [
        make_summarizer(lambda fits, *labels: score_pooled(fits[-1:], *labels))
    ],
    "Earlier predictions are scored again. Create new lists for each fraction of each "
    "repeat.": [
        make_summarizer(regroup=accumulate_fractions),
        make_summarizer(regroup=accumulate_repeats),
    ],
    "All the fractions share one list of scores, as after [[]] * n. Create a list for "
    "each.": [make_summarizer(regroup=merge_fractions)],
    "The result is rounded. Return it at full precision; round only to print.": [
        make_summarizer(arrange=partial(round_nested, digits=digits))
        for digits in (2, 3, 4)
    ],
    "That is the precision. recall takes the true labels first, then the predictions.": [
        make_summarizer(partial(score_pooled, metric=compute_precision_or_zero))
    ],
    "The standard deviation divides by n. The sample standard deviation divides by n - 1.": [
        make_summarizer(compute_std=compute_population_std)
    ],
    "That is the variance. The standard deviation is its square root.": [
        make_summarizer(compute_std=lambda values: compute_sample_std(values) ** 2)
    ],
    "The two curves are swapped. Accuracy comes first.": [
        make_summarizer(arrange=lambda curves: curves[::-1])
    ],
    "That is a pair for each fraction. A curve is two lists: all the means, and all the "
    "standard deviations.": [
        make_summarizer(arrange=lambda curves: list(map(transpose_rows, curves)))
    ],
    "That is both lists of means, then both of standard deviations. Each curve is its own "
    "means and standard deviations.": [make_summarizer(arrange=transpose_rows)],
    "Those are four lists. Return two curves, each a pair of lists.": [
        make_summarizer(arrange=flatten_lists)
    ],
}
MISALIGNED_SCORE_FEEDBACK = (
    "The predictions are compared with other rows' labels. Collect the true labels along "
    "with them, from the same rows and in the same order."
)


class LookupModel(SpyModel):
    """A spy model that predicts classes[i] for row i."""

    def fit(self, X, y):
        super().fit(X, y).last_fit.predict_label = self.classes.__getitem__
        return self


def compares_misaligned_labels(implementation, model, X, y, label, fractions, *other):
    """Return whether the accuracy is correct for a constant model, but not a perfect one."""

    def has_accuracy(predictions, accuracy):
        result = implementation(
            LookupModel(predictions), X, y, label, fractions, *other
        )
        return is_table(result, 2, 2) and are_close(
            result[0][0], [accuracy] * len(fractions)
        )

    constant_accuracy = y.count(label) / len(y)
    return has_accuracy([label] * len(y), constant_accuracy) and not has_accuracy(y, 1)


def find_summarizer_bug(result, groups, y, label):
    """Return the feedback of the known bug that gives `result`, or else "result"."""
    for feedback, summarizers in SUMMARIZER_BUGS.items():
        if any(
            are_close(result, summarize(groups, y, label)) for summarize in summarizers
        ):
            return feedback
    return "result"


def check_study(implementation, *case):
    _, X, y, label, fractions, fold_count, repeat_count, _ = case
    result, fits = record_fits(implementation, *case)
    if has_duplicate_rows(X):
        expect_every_label(fits, y)
        return
    groups = group_fits(fits, X, y, fractions, fold_count, repeat_count)
    for repeat in flatten_lists(groups):
        expect_stratified_folds(repeat, y)
    if len(X) >= MIN_ROWS_FOR_RANDOMNESS_CHECK and 0.5 in fractions:
        expect_mixed_classes(flatten_lists(groups[fractions.index(0.5)]), y)
    expected = summarize_correctly(groups, y, label)
    if not are_close(result, expected):
        explanation = join_parts(
            f"at fraction {format_number(fraction)}, its repeats' pooled predictions have "
            f"accuracies {format_list([accuracy for accuracy, _ in pairs])} and recalls "
            f"{format_list([recall for _, recall in pairs])}"
            for fraction, pairs in zip(fractions, score_repeats(groups, y, label))
        )
        rule = find_summarizer_bug(result, groups, y, label)
        if rule == "result" and compares_misaligned_labels(implementation, *case):
            rule = "misaligned scores"
        # The message shows the latest call, so repeat the one that failed.
        implementation(*case)
        expect_equal(result, expected, explanation=explanation, rule=rule)
    if len(X) >= MIN_ROWS_FOR_RANDOMNESS_CHECK:
        expect_seeded_folds(implementation, *case)


def expect_stratified_folds(fits, y):
    for label in dict.fromkeys(y):
        counts = count_class_per_fold(y, [fit.test for fit in fits], label)
        if not is_balanced(counts):
            raise CheckFailure(
                f"but one repeat's folds test {counts} rows of class {label!r}, and those "
                "counts may differ by at most 1",
                "not stratified",
            )


def expect_mixed_classes(fits, y):
    """Raise CheckFailure if every subsample matches a prefix of a class-sorted list."""
    if len(fits) > 5 and all(has_all_or_none_of_a_class(fit, y) for fit in fits):
        raise CheckFailure(
            f"but each of {len(fits)} subsamples has all or none of a class's training "
            f"rows, as in {abbreviate_value(fits[0].labels, 70)}",
            "class prefix",
        )


def has_all_or_none_of_a_class(fit, y):
    available = Counter(select_items(y, list_other_indices(fit.test, len(y))))
    return any(
        fit.labels.count(label) in (0, count) for label, count in available.items()
    )


def is_valid_study_case(model, X, y, label, fractions, fold_count, repeat_count, rng):
    if not (is_valid_dataset(X, y) and label in y and repeat_count >= 2):
        return False
    # Smaller classes would let a random subsample fail expect_mixed_classes by chance.
    class_sizes = Counter(y).values()
    if len(class_sizes) < 2 or min(class_sizes) < max(2, len(y) // 4):
        return False
    if not 2 <= fold_count <= len(y) // 3:
        return False
    if has_duplicate_rows(X):
        return fractions == [1] and all(row == [0] for row in X)
    test_sizes = {len(y) // fold_count, -(-len(y) // fold_count)}
    return all(row[0] == i for i, row in enumerate(X)) and all(
        are_distinguishable_fractions(fractions, len(y) - size) for size in test_sizes
    )


def generate_study_case(rng, size):
    row_count = rng.randint(8, 9) if size < 4 else rng.randint(17, 20 + size)
    label_sets = ["ab", [0, 1], ["cat", "wildcat"], [1, 0, 11], [-1, 1]]
    classes = label_sets[0] if size < 4 else label_sets[size % len(label_sets)]
    # The last class has half the rows or more.
    y = list(classes[:-1]) * (row_count // (len(classes) + 1))
    y += [classes[-1]] * (row_count - len(y))
    y = generators.copy_as_distinct_objects(shuffle_copy(y, rng))
    # From size 4 on, the rows have missing values, which only the model may impute.
    X = [[i] if size < 4 else [i, rng.choice([None, 1])] for i in range(row_count)]
    fraction_lists = [[1], [0.5, 1], [1, 0.5, 0.25]]
    fractions = generators.choose_from_prefix(rng, 2 if size < 4 else 3, fraction_lists)
    fold_count, repeat_count = [rng.randint(2, 2 + size // 4) for _ in range(2)]
    options = rng.choice(classes), fractions, fold_count, repeat_count
    return SpyModel(classes), X, y, *options, generate_rng(rng)


class Study:
    """A correct implementation. Each step is a method, which a known bug overrides."""

    def __init__(self, summarize=summarize_correctly):
        self.summarize = summarize

    def __call__(self, model, X, y, label, fractions, fold_count, repeat_count, rng):
        self.X, self.y, self.rng, self.previous_subset = X, y, rng, []
        groups = [[] for _ in fractions]
        for _ in range(repeat_count):
            folds = self.make_folds(fold_count)
            for group, fraction in zip(groups, fractions):
                group.append([self.fit_fold(model, fraction, *fold) for fold in folds])
        return self.summarize(groups, y, label)

    def order_indices(self):
        order = shuffle_copy(range(len(self.y)), self.rng)
        return sorted(order, key=lambda i: self.y[i])

    def make_folds(self, fold_count):
        order = self.order_indices()
        test_sets = [order[fold::fold_count] for fold in range(fold_count)]
        return [([i for i in order if i not in test], test) for test in test_sets]

    def select_subset(self, train, fraction):
        return self.rng.sample(train, round(fraction * len(train)))

    def select_rows(self, indices):
        return select_items(self.X, indices)

    def select_labels(self, indices):
        return select_items(self.y, indices)

    def fit_fold(self, model, fraction, train, test):
        subset = self.previous_subset = self.select_subset(train, fraction)
        model.fit(self.select_rows(subset), self.select_labels(subset))
        model.predict(self.select_rows(test))
        return model.last_fit


class UnstratifiedFolds(Study):
    def order_indices(self):
        return shuffle_copy(range(len(self.y)), self.rng)


class UnshuffledFolds(Study):
    def order_indices(self):
        return sorted(range(len(self.y)), key=lambda i: self.y[i])


class GlobalRandomState(Study):
    def order_indices(self):
        self.rng = random
        return super().order_indices()


class FixedSeed(Study):
    def __call__(self, *case):
        return super().__call__(*case[:-1], SeededRandom(0))


class PrefixSubset(Study):
    def select_subset(self, train, fraction):
        return train[: round(fraction * len(train))]


class SubsetWithReplacement(Study):
    def select_subset(self, train, fraction):
        return self.rng.choices(train, k=round(fraction * len(train)))


class FloatSampleSize(Study):
    def select_subset(self, train, fraction):
        return self.rng.sample(train, fraction * len(train))


class FloatSliceBound(Study):
    def select_subset(self, train, fraction):
        return shuffle_copy(train, self.rng)[: fraction * len(train)]


class AccumulatedSubset(Study):
    def select_subset(self, train, fraction):
        earlier_rows = self.previous_subset[: 2 * len(self.y)]
        return earlier_rows + super().select_subset(train, fraction)


class SubsetOfAllRows(Study):
    def select_subset(self, train, fraction):
        return self.rng.sample(range(len(self.y)), round(fraction * len(train)))


class IgnoredFraction(Study):
    def select_subset(self, train, fraction):
        return train


class ImputedBeforeSplit(Study):
    def select_rows(self, indices):
        return impute_rows(super().select_rows(indices), self.X)


class MisalignedLabels(Study):
    def select_labels(self, indices):
        return self.rng.sample(self.y, len(indices))


class LabelsByRowValue(Study):
    def select_labels(self, indices):
        return [self.y[self.X.index(self.X[i])] for i in indices]


ROWS = generators.make_single_feature_rows(range(24))

study = Task(
    "study",
    check_study,
    examples=[
        (SpyModel(), ROWS, list("abb" * 8), "a", [0.5, 1], 3, 3, SeededRandom(1)),
        (SpyModel(), [[0]] * 8, list("aabbbbbb"), "a", [1], 2, 3, SeededRandom(0)),
    ],
    generate_case=generate_study_case,
    cases_per_size=3,
    large_cases=[
        (SpyModel([a, b]), ROWS[:9], [a, b, b] * 3, a, [1], 3, 2, SeededRandom(0))
        for a, b in [(0, -1), (-1, 0)]
    ],
    is_valid_case=is_valid_study_case,
    reference_functions=[
        experiments.learning_curve,
        knn.learning_curves,
        splitting.cut_fold,
        splitting.stratified_k_fold,
    ],
    hints=[
        "Write the innermost step first: for one fraction and one set of folds, collect "
        "every row's true label and its prediction in two lists.",
        "Your stratified_k_fold has no rng, so shuffle X and y together before each "
        "repeat. Draw the subsample with rng.sample: a training list may be sorted by class.",
        "For each fraction, keep a list of the repeats' accuracies and one of their "
        "recalls. Your mean_and_std turns each into a mean and a standard deviation.",
    ],
    # These match by rule, so each feedback describes the symptom and not the code.
    known_bugs={
        "The folds are not stratified. Compute them from the labels in the same order as "
        "the rows that their indices select.": UnstratifiedFolds(),
        "Every repeat has the same folds. In each repeat, shuffle the rows again, and split "
        "the shuffled rows.": UnshuffledFolds(),
        USE_RNG_FEEDBACK: GlobalRandomState(),
        "The subsamples are not random: they take one class first, as a prefix of a list "
        "sorted by class does. Draw them with rng.sample.": PrefixSubset(),
        REPLACEMENT_FEEDBACK: SubsetWithReplacement(),
        ACCUMULATED_ROWS_FEEDBACK: AccumulatedSubset(),
        DUPLICATE_ROWS_FEEDBACK: LabelsByRowValue(),
        "The folds do not depend on rng's seed. Shuffle with rng itself, and do not create "
        "or seed a generator.": FixedSeed(),
        MISALIGNED_LABELS_FEEDBACK: MisalignedLabels(),
        "The model predicts rows that it was fitted to, which is data leakage. Fit it to "
        "indices from the fold's training list, and predict its test list.": (
            SubsetOfAllRows()
        ),
        "Each fit must have fraction * len(train) rows, rounded up or down.": (
            IgnoredFraction()
        ),
        "The model must receive the rows of X unchanged. It imputes and scales them "
        "itself, which avoids data leakage.": ImputedBeforeSplit(),
        MISALIGNED_SCORE_FEEDBACK: Study(
            make_summarizer(score_against_unshuffled_labels)
        ),
        "A number of rows must be an integer, but this line uses a float. Mind that "
        "fraction * len(train) needs round(), and that / gives a float.": [
            FloatSampleSize(),
            FloatSliceBound(),
        ],
        # One implementation is enough for each, since its feedback is also its rule.
        **{feedback: Study(bugs[0]) for feedback, bugs in SUMMARIZER_BUGS.items()},
    },
)
