"""Checks for exercise 11: scaling."""

from itertools import accumulate

from knn_from_scratch import scaling
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    expect_equal,
    is_number,
)

from .support.derivations import derive_scaling
from .support.generators import (
    generate_column,
    generate_length,
    generate_small_feature_count,
    select_items,
)
from .support.preconditions import are_valid_rows
from .support.results import expect_length, is_table, make_rounding_bugs, transpose_rows
from .support.scalers import (
    SCALER_BUGS,
    find_constant_columns,
    make_scaler,
    scale_by_global_range,
    scale_min_max,
    scale_rows,
    scale_split,
)


def check_scaling(implementation, X_train, X_test):
    result = implementation(X_train, X_test)
    train, test = expect_length(result, 2, "two tables: training, test")
    expected_train, expected_test = scale_split(X_train, X_test)
    width = len(X_train[0])
    if is_table(train, len(X_train), width) and is_table(test, len(X_test), width):
        # The student chooses a constant column's value: validate it, then expect it.
        for j in find_constant_columns(X_train):
            expect_constant_in_range([row[j] for row in train], j)
            for actual, expected in zip(
                [*train, *test], expected_train + expected_test
            ):
                expected[j] = actual[j] if is_number(actual[j]) else 0.0
    expect_equal((train, test), (expected_train, expected_test))


def expect_constant_in_range(column, index):
    """Raise CheckFailure unless `column` repeats one number from -1 to 1."""
    if not all(is_number(x) and abs(x) <= 1 and x == column[0] for x in column):
        raise CheckFailure(
            f"but the constant training column {index} became "
            f"{abbreviate_value(column, 60)}; expected one value from -1 to 1"
        )


def generate_scaling_case(rng, size):
    """Return X_train and X_test, with a distribution for each column.

    At large sizes, training column 0 is constant with probability 0.2.
    """
    train_count = generate_length(rng, size, minimum=2)
    row_count = train_count + rng.randint(1, 1 + size // 4)
    width = generate_small_feature_count(rng, size)
    X = transpose_rows(
        generate_column(rng, max(size, 2), row_count) for _ in range(width)
    )
    if size > 6 and rng.random() < 0.2:
        for row in X[:train_count]:
            row[0] = 7
    return X[:train_count], X[train_count:]


def has_constant_column(X_train, X_test):
    return bool(find_constant_columns(X_train) or find_constant_columns(X_test))


def skip_constant_columns(X_train, X_test):
    train, test = scale_split(X_train, X_test)
    for j in find_constant_columns(X_train):
        for scaled_row, row in zip(train + test, X_train + X_test):
            scaled_row[j] = row[j]
    return train, test


def drop_constant_columns(X_train, X_test):
    constant_columns = find_constant_columns(X_train)
    columns = [j for j in range(len(X_train[0])) if j not in constant_columns]
    tables = scale_split(X_train, X_test)
    return [[select_items(row, columns) for row in table] for table in tables]


def scale_each_row(X_train, X_test):
    tables = [transpose_rows(rows) for rows in (X_train, X_test)]
    return [transpose_rows(scale_rows(columns, columns)) for columns in tables]


def scale_by_cumulative_range(X_train, X_test):
    lows = accumulate(map(min, zip(*X_train)), min)
    highs = accumulate(map(max, zip(*X_train)), max)
    bounds = [list(lows), list(highs)]
    return scale_rows(X_train, bounds), scale_rows(X_test, bounds)


def compute_range(column):
    return max(column) - min(column)


def make_epsilon_bug(epsilon):
    """Return a scaler that adds `epsilon` to its denominator."""
    return make_scaler(
        lambda x, column: 2 * (x - min(column)) / (compute_range(column) + epsilon) - 1
    )


SCALE_TRAIN_TEST_TASK = Task(
    "scale_train_test",
    check_scaling,
    examples=[([[0, 10], [4, 30]], [[1, 50]]), ([[5], [5]], [[5]]), ([[5]], [[6]])],
    generate_case=generate_scaling_case,
    cases_per_size=12,
    derive=derive_scaling,
    is_valid_case=are_valid_rows,
    is_ambiguous=has_constant_column,
    reference_functions=[scaling.scale],
    hints=[
        "First compute two numbers for each column. Which rows may you use for that?",
        "(x - low) / (high - low) runs from 0 to 1. Multiply and shift that, so that it "
        "runs from -1 to 1.",
        "zip(*X_train) gives the columns. Write one helper that scales a row, and use it "
        "for both tables. Where high equals low, do not divide.",
    ],
    known_bugs={
        **SCALER_BUGS,
        "One minimum and maximum are used for the whole table. Each column needs its "
        "own.": scale_by_global_range,
        "Each row is scaled by its own values. Scale each column, by its training values.": (
            scale_each_row
        ),
        "The minimum and maximum are kept from the previous columns. Reset them for each "
        "column.": scale_by_cumulative_range,
        "A constant column is left unchanged. Give it a value from -1 to 1, such as 0.": (
            skip_constant_columns
        ),
        "A constant column is dropped. Keep it, with a value from -1 to 1, such as 0.": (
            drop_constant_columns
        ),
        "That maps to [0, 1]. Double it and subtract 1.": (
            make_scaler(lambda x, column: (scale_min_max(x, column) + 1) / 2)
        ),
        "That maps to [0, 2]. Subtract 1.": (
            make_scaler(lambda x, column: scale_min_max(x, column) + 1)
        ),
        "The minimum is not subtracted before the division.": (
            make_scaler(lambda x, column: 2 * x / compute_range(column) - 1)
        ),
        **make_rounding_bugs(scale_split),
        "A small constant in the denominator changes the result for columns with a small "
        "range. Test for a constant column instead.": [
            make_epsilon_bug(10.0**-power) for power in range(6, 13)
        ],
        "The tables are transposed. Return lists of rows, like the arguments.": (
            lambda *case: list(map(transpose_rows, scale_split(*case)))
        ),
    },
)

TASKS = [SCALE_TRAIN_TEST_TASK]
