"""Grouped validation: no split separates a group, and no row is deleted."""

import math
from collections import Counter
from itertools import product
from random import Random
from statistics import fmean

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import draw_labels, draw_vectors, seeds

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch.library.model_selection.fold_plan import plan_folds
from knn_from_scratch.library.model_selection.groups import find_groups
from knn_from_scratch.library.model_selection.holdout import split_by_group
from knn_from_scratch.library.model_selection.seeds import make_rng

# Each table has a row count, a column count, and a function that generates a cell.
TABLES = {
    "fine": (80, 4, lambda rng: round(5 * rng.random(), 1)),
    "tiny": (24, 3, Random.random),
    "one column": (24, 1, Random.random),
    "sparse": (60, 30, lambda rng: int(rng.random() < 0.08)),
    "coarse": (100, 4, lambda rng: rng.randrange(4)),
    "binary": (80, 6, lambda rng: rng.randrange(2)),
}
DUPLICATIONS = {
    "twice": lambda rng, rows: rows * 2,
    "ten times": lambda rng, rows: [row for row in rows for _ in range(10)],
    "half": lambda rng, rows: rows + rows[::2],
    "uneven": lambda rng, rows: [row for row in rows for _ in range(rng.randint(1, 5))],
}


def generate_examples(seed, row_count, width, generate_cell):
    rng = Random(seed)
    rows = [[generate_cell(rng) for _ in range(width)] for _ in range(row_count)]
    return [(row, rng.choice("ab")) for row in rows]


def evaluate_1nn(examples, **options):
    return knn.evaluate(KNN(), *zip(*examples), ks=[1], folds=2, **options)


def generate_patients(seed):
    """Return X, y and groups for 60 patients with random labels and 4 noisy rows each."""
    rng = Random(seed)
    patients = generate_examples(seed, 60, 5, Random.random)
    X = [[rng.gauss(x, 0.01) for x in row] for row, _ in patients for _ in range(4)]
    y = [label for _, label in patients for _ in range(4)]
    return X, y, [f"P{i // 4}" for i in range(240)]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("duplication", DUPLICATIONS)
def test_random_labels_score_at_chance_under_duplication(table, duplication):
    results = []
    for seed in range(4):
        originals = generate_examples(seed, *TABLES[table])
        examples = DUPLICATIONS[duplication](Random(seed), originals)
        result = evaluate_1nn(examples)
        assert result.training_rows + result.test_rows == len(examples)
        assert result.new_rows == result.test_rows and result.copies == 0
        results.append(result)
    assert fmean(result.test_accuracy for result in results) < 0.68
    assert sum(result.beats_default for result in results) <= 1


def test_keep_copies_gives_the_row_split_accuracy():
    examples = generate_examples(0, *TABLES["fine"]) * 4
    X, y = zip(*examples)
    X_train, X_test, y_train, y_test = knn.train_test_split(
        X, y, random_state=0, stratify=y
    )
    expected = KNN(1).fit(X_train, y_train).score(X_test, y_test)
    by_row, by_group = evaluate_1nn(examples, keep_copies=True), evaluate_1nn(examples)
    assert by_row.test_accuracy == by_group.row_split_accuracy == expected > 0.9
    assert (by_row.group_count, by_row.row_split_accuracy) == (None, None)
    assert (by_group.group_count, by_group.duplicate_rows) == (80, 240)
    assert "if split by row" in repr(by_group)


@pytest.mark.parametrize("duplicate_count, is_reported", [(10, False), (11, True)])
def test_row_split_accuracy_needs_over_a_tenth_duplicates(duplicate_count, is_reported):
    examples = generate_examples(0, 100 - duplicate_count, 3, Random.random)
    result = evaluate_1nn(examples + examples[:duplicate_count])
    assert (result.row_split_accuracy is not None) == is_reported


def test_interval_and_sign_test_count_a_group_once():
    examples = [([i + 100 * (i >= 40), i / 2], i >= 40) for i in range(80)]
    original, repeated = evaluate_1nn(examples), evaluate_1nn(examples * 10)
    assert repeated.test_rows == 10 * original.test_rows
    assert repeated.test_accuracy == original.test_accuracy == 1
    assert (repeated.test_interval, repeated.p_value) == (
        original.test_interval,
        original.p_value,
    )


def test_truth_table_is_split_by_row():
    examples = [(list(row), sum(row) % 2) for row in product([0, 1], repeat=3)] * 10
    result = evaluate_1nn(examples)
    assert (result.group_count, result.test_accuracy, result.new_rows) == (None, 1, 0)


def test_groups_join_equal_rows_and_equal_group_values():
    rows = [[1, None], [1.0, math.nan], [2.5, 3], [4, 5], [6, 7]]
    assert find_groups(rows, ["a", "b", "c", "b", "d"]) == [0, 0, 1, 0, 2]
    assert find_groups(rows, range(5), group_duplicates=False) is None


@pytest.mark.parametrize("test_size", [0.1, 0.25])
def test_two_groups_in_each_class_are_enough_for_a_holdout(test_size):
    y, groups = list("ab" * 20), [i % 4 for i in range(40)]
    train, test = split_by_group(y, groups, test_size, make_rng(0))
    assert (
        Counter(y[i] for i in train)
        == Counter(y[i] for i in test)
        == {"a": 10, "b": 10}
    )


def test_too_few_groups_raise_an_error_that_offers_keep_copies():
    with pytest.raises(ValueError, match="20 rows form 2 group.*keep_copies=True"):
        evaluate_1nn([([1.5, 2.5], "a"), ([3.5, 4.5], "b")] * 10)


SCORERS = {
    "cross_val_score": lambda *data, **options: fmean(
        knn.cross_val_score(KNN(1), *data, **options)
    ),
    "accuracy_by_k": lambda *data, **options: fmean(
        knn.accuracy_by_k(KNN(), *data, [1], **options)[1]
    ),
    "learning_curves": lambda *data, **options: knn.learning_curves(
        KNN(1), *data, [1], 5, 1, 0, **options
    ).mean[0],
    "recall curves": lambda *data, **options: knn.learning_curves(
        KNN(1), *data, [1], 40, 1, 0, "a", **options
    ).mean[0],
    "evaluate": lambda *data, **options: knn.evaluate(
        KNN(), *data, [1], **options
    ).cv_accuracy_by_k[1],
}


@pytest.mark.parametrize("score", SCORERS.values(), ids=SCORERS)
def test_groups_remove_the_leak_between_rows_of_one_patient(score):
    X, y, groups = generate_patients(0)
    X, y, groups = zip(*Random(0).sample(list(zip(X, y, groups)), len(X)))
    assert score(X, y) > 0.9 and score(X, y, groups=iter(groups)) < 0.68


def test_choose_k_pools_uneven_folds():
    X, y, _ = generate_patients(4)
    groups = [max(i // 4, 40) for i in range(240)]  # one group has 164 rows
    splits = list(knn.StratifiedGroupKFold(5).split(X, y, groups))
    scores = knn.accuracy_by_k(KNN(), X, y, range(1, 26, 2), splits)
    sizes = [len(test) for _, test in splits]
    expected = max(scores, key=lambda k: (round(fmean(scores[k], sizes), 12), k))
    assert knn.choose_k(KNN(), X, y, groups=groups) == expected
    assert knn.choose_k(KNN(), X, y, cv=splits) != expected


@pytest.mark.parametrize(
    "message, options",
    [
        ("in both training and test", {"cv": knn.KFold(7), "groups": [0, 1] * 120}),
        ("than groups", {"groups": [0, 1] * 120}),
        ("groups has length 2", {"groups": [0, 1]}),
        ("groups must be a list", {"cv": knn.StratifiedGroupKFold()}),
    ],
)
def test_invalid_groups_raise(message, options):
    X, y, _ = generate_patients(0)
    with pytest.raises((ValueError, TypeError), match=message):
        knn.cross_val_score(KNN(), X, y, **options)


@given(
    draw_labels(30, 30), draw_vectors(30, st.integers(0, 11)), st.integers(2, 8), seeds
)
def test_grouped_splits_partition_the_groups(y, groups, fold_count, seed):
    assume(len(set(groups)) >= fold_count)
    splitter = knn.StratifiedGroupKFold(fold_count, shuffle=True, random_state=seed)
    folds = list(splitter.split(y, y, groups))
    holdout = split_by_group(y, groups, 0.3, make_rng(seed))
    assert all(test for _, test in folds)
    assert sorted(i for _, test in folds for i in test) == list(range(30))
    assert {y[i] for i in holdout[0]} == set(y)
    for train, test in [*folds, holdout]:
        assert sorted(train + test) == list(range(30))
        assert {groups[i] for i in train}.isdisjoint(groups[i] for i in test)


@pytest.mark.parametrize("test_size", [30, 31, 75])
def test_grouped_holdout_has_the_requested_size_and_class_proportions(test_size):
    result = knn.evaluate(
        KNN(), *knn.load_iris(return_X_y=True), [1], test_size=test_size
    )
    assert (result.group_count, result.test_rows) == (149, test_size)
    assert all(abs(sum(row) - test_size / 3) < 1 for row in result.confusion_matrix)


@pytest.mark.parametrize(
    "row_count, fold_count, expected",
    [
        (5000, None, 10),
        (5001, None, 5),
        (12_000, None, 2),
        (36_000, None, 2),
        (6000, 10, 10),
    ],
)
def test_large_table_scores_only_some_folds_by_default(row_count, fold_count, expected):
    labels = [i % 2 for i in range(row_count)]
    plan = plan_folds(labels, None, fold_count)
    tested = Counter(i for _, test in plan for i in test)
    assert (plan.fold_count, plan.scored_fold_count) == (10, expected)
    assert len(tested) == tested.total() == plan.validation_row_count
