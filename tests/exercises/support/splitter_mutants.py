"""The check of exercise 17's check_splitter: correct splitters, and mutants.

A mutant changes the correct folds only where the result violates exactly one property.
So a test that lets it survive has a weakness in that property, and no other.
"""

from collections import Counter
from itertools import islice, permutations, product

from .properties import FunctionUnderTest, PropertyCheck
from .results import flatten_lists
from .splits import build_folds, count_class_per_fold, is_balanced, list_other_indices

FOLD_COUNT = "there are exactly k pairs"
PARTITION = "each row is in exactly one test list"
COMPLEMENT = "every training list holds exactly the rows that its test list does not"
SIZES = "the largest and the smallest test list differ in size by at most 1"
CLASSES = "for every class, the test lists' counts are within 1 of each other"


def find_violations(folds, y, k):
    """Return a description of each violation by `folds`, keyed by the property."""
    violations = {}
    test_sets = [test for _, test in folds]
    if len(folds) != k:
        violations[FOLD_COUNT] = f"{len(folds)} pairs"
    counts = Counter(flatten_lists(test_sets))
    for i in range(len(y)):
        if counts[i] != 1:
            violations[PARTITION] = (
                f"the test lists {test_sets}, of which {counts[i]} hold row {i}"
            )
    for index, (train, test) in enumerate(folds):
        if sorted(train) != list_other_indices(test, len(y)):
            violations[COMPLEMENT] = f"{(train, test)} as the pair at index {index}"
    if not is_balanced(sizes := [len(test) for test in test_sets]):
        violations[SIZES] = f"test lists of sizes {sizes}"
    for label in find_unbalanced_classes(y, test_sets):
        counts = count_class_per_fold(y, test_sets, label)
        violations[CLASSES] = f"test lists with {counts} rows of class {label!r}"
    return violations


def find_unbalanced_classes(y, test_sets):
    """Return the labels whose counts in `test_sets` differ by more than 1."""
    return [
        label
        for label in dict.fromkeys(y)
        if not is_balanced(count_class_per_fold(y, test_sets, label))
    ]


def make_test_lists(y, k):
    """Return correct test lists: the indices sorted by class, assigned round-robin."""
    order = sorted(range(len(y)), key=lambda i: str(y[i]))
    return [order[fold::k] for fold in range(k)]


def split_correctly(y, k):
    if not 2 <= k <= len(y):
        raise ValueError(f"k must be from 2 to len(y) = {len(y)}, got k = {k}")
    return build_folds(make_test_lists(y, k), len(y))


def split_in_reverse(y, k):
    """Return correct folds, with the rows and the folds in another order."""
    return [
        ([len(y) - 1 - i for i in train], [len(y) - 1 - i for i in test])
        for train, test in reversed(split_correctly(y[::-1], k))
    ]


def make_mutant(violated_property, description, generate_folds):
    """Return a mutant that uses the first suitable candidate of generate_folds(y, k)."""

    def split(y, k):
        correct_folds = split_correctly(y, k)
        for folds in generate_folds(list(y), k):
            if list(find_violations(folds, y, k)) == [violated_property]:
                return folds
        return correct_folds

    feedback = (
        f"The test must assert that {violated_property}. That assertion is missing or "
        "too weak, or the test never generates such an input."
    )
    return FunctionUnderTest(split, description, feedback)


def make_test_list_mutant(violated_property, description, generate_test_lists):
    """Return a mutant from candidate test lists, which get correct training lists."""

    def generate_folds(y, k):
        return (
            build_folds(test_sets, len(y)) for test_sets in generate_test_lists(y, k)
        )

    return make_mutant(violated_property, description, generate_folds)


def make_fold_count_mutant(offset):
    return make_test_list_mutant(
        FOLD_COUNT,
        f"returns k {'+' if offset > 0 else '-'} 1 pairs",
        lambda y, k: [make_test_lists(y, k + offset)],
    )


def make_untested_row_mutant(position, index):
    """Return a mutant that splits all the rows except y[index]."""

    def generate_test_lists(y, k):
        rows = list(range(len(y)))
        del rows[index]
        test_sets = make_test_lists([y[i] for i in rows], k)
        yield [[rows[i] for i in test] for test in test_sets]

    description = f"never tests the {position} row"
    return make_test_list_mutant(PARTITION, description, generate_test_lists)


def duplicate_row(y, k):
    """Yield test lists of which the last also holds a row of another."""
    *others, last = make_test_lists(y, k)
    for i in flatten_lists(others):
        yield [*others, [*last, i]]


def replace_row(y, k):
    """Yield test lists in which one row takes the position of another of its class."""
    test_sets = make_test_lists(y, k)
    for old, new in permutations(range(1, len(y) - 1), 2):
        if y[old] == y[new]:
            yield [[new if i == old else i for i in test] for test in test_sets]


TRAINING_LIST_BUGS = {
    "also holds a test row": lambda train, test: train + test[:1],
    "lacks a row": lambda train, test: train[1:],
    "holds one row twice, and lacks another": lambda train, test: (
        train[:-1] + train[:1]
    ),
}
PAIR_INDICES = {"first": 0, "second": 1, "last": -1}


def make_training_list_mutant(position, description, change):
    """Return a mutant whose pair at `position` trains on change(train, test)."""

    def generate_folds(y, k):
        folds, index = split_correctly(y, k), PAIR_INDICES[position]
        train, test = folds[index]
        folds[index] = change(train, test), test
        # With two pairs, the second is also the last.
        if position != "second" or k > 2:
            yield folds

    description = f"has a {position} training list that {description}"
    return make_mutant(COMPLEMENT, description, generate_folds)


def make_training_list_mutants(position):
    return [
        make_training_list_mutant(position, *bug) for bug in TRAINING_LIST_BUGS.items()
    ]


def move_row(y, k):
    """Yield test lists with a row moved, so that two sizes differ by exactly 2."""
    test_sets = make_test_lists(y, k)
    for source, target in permutations(range(k), 2):
        sizes = [len(test) for test in test_sets]
        sizes[source] -= 1
        sizes[target] += 1
        if max(sizes) - min(sizes) == 2 and min(sizes) > 0:
            for row in test_sets[source]:
                moved = [[i for i in test if i != row] for test in test_sets]
                moved[target].append(row)
                yield moved


def swap_rows(y, k):
    """Yield test lists with two rows swapped, so that a class's counts differ by 2."""
    test_sets = make_test_lists(y, k)
    for first, second in product(test_sets[0], flatten_lists(test_sets[1:])):
        if y[first] != y[second]:
            swap = {first: second, second: first}
            swapped = [[swap.get(i, i) for i in test] for test in test_sets]
            counts = [count_class_per_fold(y, swapped, y[i]) for i in swap]
            if (
                max(max(class_counts) - min(class_counts) for class_counts in counts)
                == 2
            ):
                yield swapped


# Weak tests of balance, and how to describe the counts that they miss.
WEAK_BALANCE_TESTS = {
    "they are not adjacent": lambda counts: all(
        abs(a - b) <= 1 for a, b in zip(counts, counts[1:])
    ),
    "neither is the first": lambda counts: all(abs(c - counts[0]) <= 1 for c in counts),
    "neither is the last": lambda counts: all(abs(c - counts[-1]) <= 1 for c in counts),
}


def reorder_test_lists(generate_test_lists, passes_weak_test):
    """Return a generator of the same test lists, in an order that passes a weak test."""

    def generate_reordered_folds(y, k):
        for test_sets in islice(generate_test_lists(y, k), 3):
            columns = [[len(test) for test in test_sets]]
            columns += [count_class_per_fold(y, test_sets, label) for label in set(y)]
            # Every order of up to five folds, and no more for a larger k.
            for order in islice(permutations(range(k)), 120):
                if all(
                    passes_weak_test([column[i] for i in order]) for column in columns
                ):
                    yield [test_sets[i] for i in order]
                    break

    return generate_reordered_folds


# The classes that a weak test might examine alone.
EXAMINED_CLASSES = {
    "the smallest label": lambda y, k: {min(y)},
    "the largest label": lambda y, k: {max(y)},
    "the first row's class": lambda y, k: {y[0]},
    "the last row's class": lambda y, k: {y[-1]},
    "the last class to appear": lambda y, k: {list(dict.fromkeys(y))[-1]},
    "the most frequent class": lambda y, k: {max(y, key=y.count)},
    "a class whose size divides by k": lambda y, k: {
        label for label in y if y.count(label) % k == 0
    },
}


def keep_classes_balanced(select_classes):
    """Return a generator of unbalanced test lists that balance select_classes(y, k)."""

    def generate_test_lists(y, k):
        balanced = select_classes(y, k)
        for test_sets in swap_rows(y, k):
            if balanced.isdisjoint(find_unbalanced_classes(y, test_sets)):
                yield test_sets

    return generate_test_lists


def move_row_from_short_list(y, k):
    return (test_sets for test_sets in move_row(y, k) if min(map(len, test_sets)) <= 2)


def swap_rows_of_large_class(y, k):
    """Yield unbalanced test lists that each keep a row of every unbalanced class."""
    for test_sets in swap_rows(y, k):
        labels = find_unbalanced_classes(y, test_sets)
        if all(0 not in count_class_per_fold(y, test_sets, label) for label in labels):
            yield test_sets


INPUT_REGIONS = {
    **{f"k = {value}": lambda y, k, value=value: k == value for value in range(2, 6)},
    "y has at most 11 labels": lambda y, k: len(y) <= 11,
    "y has at least 12 labels": lambda y, k: len(y) >= 12,
    "len(y) does not divide by k": lambda y, k: len(y) % k != 0,
    "y is not grouped by class": lambda y, k: y != sorted(y, key=y.index),
    "two classes differ in size by 2 or more": lambda y, k: (
        not is_balanced(Counter(y).values())
    ),
    "a class has fewer than k rows": lambda y, k: min(Counter(y).values()) < k,
}


def split_incorrectly(y, k):
    """Return folds that violate every property."""
    split_correctly(y, k)  # validates k
    return [([0], list(range(len(y))))] + [([0], [0])] * k


def make_region_mutant(condition, is_in_region):
    def split(y, k):
        folds = split_correctly(y, k)
        if is_in_region(list(y), k):
            return [(train[1:], test) for train, test in folds]
        return folds

    feedback = (
        "The test never generates such an input, or skips it. Draw lists of 5 to 20 "
        "labels from a few classes, and k from 2 to 5. Do not sort or filter them."
    )
    return FunctionUnderTest(split, f"is wrong only where {condition}", feedback)


UNEVEN_SIZES = "has two test lists that differ in size by 2"
UNEVEN_CLASS = "has two test lists that differ by 2 rows of a class"
MUTANTS = [
    *make_training_list_mutants("first"),
    # These omit a training row, which the test is now known to detect.
    *[make_region_mutant(*region) for region in INPUT_REGIONS.items()],
    *make_training_list_mutants("last"),
    *make_training_list_mutants("second"),
    make_fold_count_mutant(+1),
    make_fold_count_mutant(-1),
    make_untested_row_mutant("first", 0),
    make_untested_row_mutant("last", -1),
    make_test_list_mutant(PARTITION, "tests a row twice", duplicate_row),
    make_test_list_mutant(
        PARTITION, "tests one row twice, and another never", replace_row
    ),
    make_test_list_mutant(SIZES, UNEVEN_SIZES, move_row),
    make_test_list_mutant(
        SIZES,
        f"{UNEVEN_SIZES} where len(y) does not divide by k",
        lambda y, k: move_row(y, k) if len(y) % k else [],
    ),
    make_test_list_mutant(
        SIZES, f"{UNEVEN_SIZES} where one has 1 or 2 rows", move_row_from_short_list
    ),
    make_test_list_mutant(CLASSES, UNEVEN_CLASS, swap_rows),
    make_test_list_mutant(
        CLASSES, f"{UNEVEN_CLASS} that is in every test list", swap_rows_of_large_class
    ),
    *[
        make_test_list_mutant(
            violated_property,
            f"{description}, and {condition}",
            reorder_test_lists(generate_test_lists, passes_weak_test),
        )
        for violated_property, description, generate_test_lists in [
            (SIZES, UNEVEN_SIZES, move_row),
            (CLASSES, UNEVEN_CLASS, swap_rows),
        ]
        for condition, passes_weak_test in WEAK_BALANCE_TESTS.items()
    ],
    *[
        make_test_list_mutant(
            CLASSES,
            f"{UNEVEN_CLASS} other than {classes}",
            keep_classes_balanced(select_classes),
        )
        for classes, select_classes in EXAMINED_CLASSES.items()
    ],
]


class SplitterCheck(PropertyCheck):
    trivial_mutant = FunctionUnderTest(split_incorrectly, "violates every property")
    correct_functions = [
        FunctionUnderTest(
            split_correctly,
            "is correct",
            "This result has all of the docstring's properties. Work through the failing "
            "line by hand with it. Each pair is (training indices, test indices), and "
            "the indices may be in any order.",
            "split",
        ),
        FunctionUnderTest(
            split_in_reverse,
            "is correct",
            "The test accepts one correct splitter, but not this one. The order of the "
            "pairs and of the indices is free, and so is which test lists are larger.",
            "split_in_reverse",
        ),
    ]

    def check_mutant_detection(self, test, recorders):
        self.expect_detected(test, *MUTANTS)

    def generate_input(self, rng):
        labels = "abc"[: rng.randint(2, 3)]
        return rng.choices(labels, k=rng.randint(5, 14)), rng.randint(2, 5)

    def describe_violation(self, split, y, k):
        for violation in find_violations(split(y, k), y, k).values():
            return f"split({y}, {k}) returns {violation}"
        return ""
