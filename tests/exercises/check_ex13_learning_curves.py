"""Checks for exercise 13: learning curves.

The results are random, so most known bugs are matched by the rule that they violate.
Their feedback must hold for any code that violates that rule.
"""

import math
import random
from statistics import fmean

import knn_from_scratch as knn
from knn_from_scratch import experiments
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    are_close,
    expect_equal,
)

from .support.derivations import format_list, format_number
from .support.generators import choose_from_prefix, select_items
from .support.preconditions import is_valid_fold
from .support.randomness import (
    USE_RNG_FEEDBACK,
    SeededRandom,
    expect_random_selection,
    expect_reproducible,
    generate_rng,
    shuffle_copy,
)
from .support.results import (
    compute_population_std,
    compute_sample_std,
    flatten_lists,
    transpose_rows,
)
from .support.spies import (
    ACCUMULATED_ROWS_FEEDBACK,
    MIN_ROWS_FOR_RANDOMNESS_CHECK,
    MISALIGNED_LABELS_FEEDBACK,
    REPLACEMENT_FEEDBACK,
    are_distinguishable_fractions,
    expect_seeded_folds,
    expect_valid_fits,
    generate_spy_arguments,
    group_fits,
    has_fraction,
    is_valid_spy_data,
    record_fits,
)

REFERENCE_EXPERIMENTS = [experiments.learning_curve, knn.learning_curves]
# The case with these training indices is also checked for randomness.
SIX_INDICES = list(range(6))


def check_learning_curve(implementation, model, X, y, train, test, fractions, rng):
    case = model, X, y, train, test, fractions
    result, fits = record_fits(implementation, *case, rng)
    expect_valid_fits(fits, X, y)
    for fit in fits:
        if unexpected := sorted(set(fit.train) - set(train)):
            raise CheckFailure(
                f"but it trained on the rows {abbreviate_value(unexpected)}, which are not "
                "in `train`",
                "leakage",
            )
        if sorted(set(fit.test)) != sorted(test):
            raise CheckFailure(
                f"but it scored the rows {abbreviate_value(fit.test)}, not "
                f"{abbreviate_value(test)}",
                "wrong test set",
            )
    if len(fits) < len(fractions):
        message = f"but it fitted {len(fits)} time(s), for {len(fractions)} fraction(s)"
        raise CheckFailure(message, "fit count")
    expected = [
        find_fit(fraction, fits, fractions, train).compute_accuracy(y)
        for fraction in fractions
    ]
    explanation = "that is what its own fits score against the test rows' labels in y"
    expect_equal(result, expected, explanation=explanation, rule="wrong result")
    if train == SIX_INDICES and fractions == [0.5]:

        def select_training_indices(seeded_rng):
            _, fits = record_fits(implementation, *case, seeded_rng)
            return sorted(fits[0].train)

        expect_reproducible(select_training_indices, rng)
        expect_random_selection(select_training_indices, train, "training rows")


def find_fit(fraction, fits, fractions, train):
    """Return the first fit to `fraction` of `train`. Raise CheckFailure if there is none."""
    for fit in fits:
        if has_fraction(fit, fraction, len(train)):
            return fit
    is_nested = are_nested_fractions(fits, fractions, train)
    raise CheckFailure(
        f"but its training sizes were {abbreviate_value([len(fit.train) for fit in fits])}; "
        f"one should be {fraction} * {len(train)} = {format_number(fraction * len(train))}",
        "nested fractions" if is_nested else "training size",
    )


def are_nested_fractions(fits, fractions, train):
    """Return whether each fit has its fraction of the previous fit's training set."""
    available = train
    for fit, fraction in zip(fits, fractions):
        is_subset = set(fit.train) <= set(available)
        if not is_subset or not has_fraction(fit, fraction, len(available)):
            return False
        available = fit.train
    return True


def is_valid_curve_case(model, X, y, train, test, fractions, rng):
    return (
        is_valid_spy_data(X, y)
        and is_valid_fold(train, test, len(X))
        and are_distinguishable_fractions(fractions, len(train))
    )


def derive_learning_curve(model, X, y, train, test, fractions, rng):
    """Return the training sizes. The scores depend on the sampled training sets."""
    sizes = format_list([fraction * len(train) for fraction in fractions])
    return (
        f"{len(fractions)} fit(s), to {sizes} of the {len(train)} training rows (rounded "
        f"up or down), each scored on the rows {format_list(test)}"
    )


def generate_curve_case(rng, size):
    train_count = rng.randint(8, 8 + 2 * size) if size > 3 else 4
    order = shuffle_copy(range(train_count + 1 + size // 2), rng)
    options = [[0.5], [0.5, 1], [1, 0.25], [0.25, 0.5, 0.75]]
    fractions = choose_from_prefix(rng, size + 1, options)
    train, test = order[:train_count], order[train_count:]
    if size > 4:
        test = test[1:]  # one row is in neither list
    model, X, y = generate_spy_arguments(rng, len(order))
    return model, X, y, train, test, fractions, generate_rng(rng)


def make_learning_curve(
    subsample=lambda train, count, rng: rng.sample(train, count),
    select_scored=lambda subset, test: test,
    select_labeled=lambda subset: subset,
    accumulate_rows=False,
):
    """Return a learning curve, which is correct unless an argument is given.

    Each fit has the rows `subset`, with the labels of the rows select_labeled(subset).
    It is scored on the rows select_scored(subset, test).
    """

    def compute_curve(model, X, y, train, test, fractions, rng):
        curve, subset = [], []
        for fraction in fractions:
            selected = subsample(train, round(fraction * len(train)), rng)
            subset = subset + selected if accumulate_rows else selected
            model.fit(select_items(X, subset), select_items(y, select_labeled(subset)))
            scored = select_scored(subset, test)
            curve.append(model.score(select_items(X, scored), select_items(y, scored)))
        return curve

    return compute_curve


compute_learning_curve = make_learning_curve()


def overwrite_train(model, X, y, train, test, fractions, rng):
    curve = []
    for fraction in fractions:
        train = rng.sample(train, max(1, round(fraction * len(train))))
        curve += compute_learning_curve(model, X, y, train, test, [1], rng)
    return curve


def use_first_fraction_only(model, X, y, train, test, fractions, rng):
    return compute_learning_curve(model, X, y, train, test, fractions[:1], rng)


LEARNING_CURVE_TASK = Task(
    "learning_curve",
    check_learning_curve,
    examples=[
        (
            *generate_spy_arguments(SeededRandom(0), 8),
            SIX_INDICES,
            [6, 7],
            [0.5],
            SeededRandom(1),
        )
    ],
    generate_case=generate_curve_case,
    cases_per_size=5,
    derive=derive_learning_curve,
    is_valid_case=is_valid_curve_case,
    reference_functions=REFERENCE_EXPERIMENTS,
    hints=[
        "It is one fit and one score for each fraction. Only the training rows change.",
        "Shuffle a copy of train. For each fraction, take a slice of that fraction of its "
        "length, and look up those indices in X and y.",
    ],
    known_bugs={
        "It selects the same training rows for every seed. In a sorted file those could "
        "all be one class, so select them at random, with the rng argument.": (
            make_learning_curve(lambda train, count, rng: train[:count])
        ),
        REPLACEMENT_FEEDBACK: (
            make_learning_curve(lambda train, count, rng: rng.choices(train, k=count))
        ),
        ACCUMULATED_ROWS_FEEDBACK: make_learning_curve(accumulate_rows=True),
        MISALIGNED_LABELS_FEEDBACK: (
            make_learning_curve(select_labeled=lambda subset: range(len(subset)))
        ),
        "The model must be fitted only to rows whose indices are in `train`, and scored "
        "only on rows whose indices are in `test`.": [
            make_learning_curve(select_scored=lambda subset, test: subset),
            make_learning_curve(
                lambda train, count, rng: rng.sample(range(len(train)), count)
            ),
        ],
        "Every fit must be scored on all of `test`, and on no other rows.": (
            make_learning_curve(select_scored=lambda subset, test: test[:1])
        ),
        "Each fit must have fraction * len(train) rows.": (
            make_learning_curve(lambda train, count, rng: shuffle_copy(train, rng))
        ),
        "Each training set is a fraction of the previous one. Take every fraction of the "
        "whole of `train`, which must stay unchanged.": overwrite_train,
        "There are fewer fits than fractions. Fit once for each fraction, and return "
        "after the last.": use_first_fraction_only,
        USE_RNG_FEEDBACK: (
            make_learning_curve(lambda train, count, rng: random.sample(train, count))
        ),
        "A row count must be an int. Use round(fraction * len(train)).": [
            make_learning_curve(lambda train, count, rng: train[: float(count)]),
            make_learning_curve(
                lambda train, count, rng: rng.sample(train, float(count))
            ),
        ],
    },
)


def compute_repeat_means(repeats):
    return [fmean(fold_scores) for fold_scores in repeats]


def make_summary(
    compute_std=compute_sample_std, reduce_folds=compute_repeat_means, arrange=tuple
):
    """Return a function from scores[fraction][repeat][fold] to the task's result.

    It is correct unless an argument is given.
    """

    def summarize_scores(scores):
        values_by_fraction = [reduce_folds(repeats) for repeats in scores]
        means = [fmean(values) for values in values_by_fraction]
        stds = [compute_std(values) for values in values_by_fraction]
        return arrange([means, stds])

    return summarize_scores


def compute_standard_error(values):
    return compute_sample_std(values) / len(values) ** 0.5


def compute_cumulative_means(repeats):
    return [
        fmean(flatten_lists(repeats[:count])) for count in range(1, len(repeats) + 1)
    ]


# The fits are correct, but their scores are summarized incorrectly.
SUMMARY_BUGS = {
    "The standard deviation divides by n. Use the sample standard deviation, stdev.": (
        make_summary(compute_population_std)
    ),
    "That is the standard error. Do not divide the standard deviation by sqrt(n).": (
        make_summary(compute_standard_error)
    ),
    "The standard deviation is over all the folds. Average each repeat's folds into one "
    "curve first.": make_summary(reduce_folds=flatten_lists),
    "A repeat's curve is that of its last fold. Average all its folds.": (
        make_summary(reduce_folds=lambda repeats: [scores[-1] for scores in repeats])
    ),
    "A repeat's curve is the sum over its folds. Divide by the number of folds.": (
        make_summary(reduce_folds=lambda repeats: [sum(scores) for scores in repeats])
    ),
    "Each repeat's average includes the folds of earlier repeats. Create a new list for "
    "each repeat.": make_summary(reduce_folds=compute_cumulative_means),
    "Those are pairs. Return two lists: all the means, and all the standard deviations.": (
        make_summary(arrange=transpose_rows)
    ),
}


def classify_summary(result, scores):
    """Return as a rule the key of the SUMMARY_BUGS entry that gives `result`, if any."""
    for feedback, summarize in SUMMARY_BUGS.items():
        if are_close(result, summarize(scores)):
            return feedback
    return "wrong result"


def check_repeated_curves(implementation, model, X, y, fractions, folds, repeats, rng):
    case = model, X, y, fractions, folds, repeats, rng
    result, fits = record_fits(implementation, *case)
    scores = [
        [[fit.compute_accuracy(y) for fit in repeat] for repeat in group]
        for group in group_fits(fits, X, y, fractions, folds, repeats)
    ]
    expected = make_summary()(scores)
    if not are_close(result, expected):
        means = format_list(map(compute_repeat_means, scores), 100)
        explanation = f"at each fraction, its own repeats averaged {means}"
        rule = classify_summary(result, scores)
        expect_equal(result, expected, explanation=explanation, rule=rule)
    if len(X) >= MIN_ROWS_FOR_RANDOMNESS_CHECK:
        expect_seeded_folds(implementation, *case)


def is_valid_experiment_case(model, X, y, fractions, folds, repeats, rng):
    # With one row in each fold, every repeat would have the same folds.
    if not is_valid_spy_data(X, y) or repeats < 2 or not 2 <= folds <= len(X) // 2:
        return False
    test_sizes = len(X) // folds, math.ceil(len(X) / folds)
    return all(
        are_distinguishable_fractions(fractions, len(X) - size) for size in test_sizes
    )


def derive_repeated_curves(model, X, y, fractions, folds, repeats, rng):
    """Return the number of values at each step. The scores depend on the random folds."""
    return (
        f"{repeats} x {folds} = {repeats * folds} scores at each fraction, which average to "
        f"{repeats} values, one for each repeat; then their mean and standard deviation"
    )


def generate_experiment_case(rng, size):
    row_count = rng.randint(8, 9) if size < 4 else rng.randint(16, 20 + size)
    options = [[1], [0.5, 1], [0.25, 0.5, 1]]
    fractions = choose_from_prefix(rng, 2 if size < 4 else 3, options)
    folds, repeats = rng.randint(2, 2 + size // 4), rng.randint(2, 2 + size // 4)
    model, X, y = generate_spy_arguments(rng, row_count)
    return model, X, y, fractions, folds, repeats, generate_rng(rng)


def make_repeated_curves(
    summarize=None, get_fold_rng=lambda rng: rng, get_subsample_rng=lambda rng: rng
):
    """Return repeated learning curves, which are correct unless an argument is given."""

    def compute_curves(model, X, y, fractions, folds, repeats, rng):
        scores = [[] for _ in fractions]
        for _ in range(repeats):
            splitter = knn.KFold(folds, shuffle=True, random_state=get_fold_rng(rng))
            curves = [
                compute_learning_curve(
                    model, X, y, *fold, fractions, get_subsample_rng(rng)
                )
                for fold in splitter.split(X)
            ]
            for group, accuracies in zip(scores, zip(*curves)):
                group.append(accuracies)
        return (summarize or make_summary())(scores)

    return compute_curves


REPEATED_CURVES_TASK = Task(
    "repeated_curves",
    check_repeated_curves,
    examples=[
        (
            *generate_spy_arguments(SeededRandom(0), MIN_ROWS_FOR_RANDOMNESS_CHECK),
            [0.5, 1],
            2,
            3,
            SeededRandom(1),
        )
    ],
    generate_case=generate_experiment_case,
    cases_per_size=3,
    derive=derive_repeated_curves,
    is_valid_case=is_valid_experiment_case,
    reference_functions=REFERENCE_EXPERIMENTS,
    hints=[
        "Write one repeat first: a curve for each fold, averaged index by index.",
        "Given a list of curves, the scores at fraction i are curve[i] for each curve. "
        "You need that twice: over the folds, and then over the repeats.",
    ],
    known_bugs={
        **{
            feedback: make_repeated_curves(summarize)
            for feedback, summarize in SUMMARY_BUGS.items()
        },
        "Every repeat has the same folds, which underestimates the variance. Make new "
        "folds in each repeat, with shuffle=True and random_state=rng.": (
            make_repeated_curves(get_fold_rng=lambda rng: 0)
        ),
        "The result is not determined by rng's seed. Take all randomness from rng: pass "
        "it to KFold as random_state, and to your learning_curve.": (
            make_repeated_curves(get_fold_rng=lambda rng: random.randrange(10**9))
        ),
        "Every fold's subsample takes the same positions of its training list. Draw each "
        "one at random from the rng argument, without seeding it again.": (
            make_repeated_curves(get_subsample_rng=lambda rng: SeededRandom(0))
        ),
        "The folds do not depend on the seed. Pass the rng argument to KFold as "
        "random_state, without seeding it again.": (
            lambda *case: make_repeated_curves()(*case[:-1], SeededRandom(0))
        ),
    },
)

TASKS = [LEARNING_CURVE_TASK, REPEATED_CURVES_TASK]
