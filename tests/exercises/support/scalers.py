"""Min-max scaling to [-1, 1], and the known bugs that exercises 11 and 16 share.

A scaler is scaler(X_train, X_test), and returns both tables.
"""

from statistics import fmean

from .results import compute_population_std, compute_sample_std, flatten_lists


def scale_min_max(x, column):
    low, high = min(column), max(column)
    return 2 * (x - low) / (high - low) - 1


def is_constant(column):
    return min(column) == max(column)


def find_constant_columns(X):
    return [j for j, column in enumerate(zip(*X)) if is_constant(column)]


def scale_rows(rows, fitted_rows, formula=scale_min_max):
    """Map each cell x to formula(x, its column in `fitted_rows`), or 0 if that is constant."""
    columns = list(zip(*fitted_rows))
    return [
        [
            0.0 if is_constant(column) else formula(x, column)
            for x, column in zip(row, columns)
        ]
        for row in rows
    ]


def make_scaler(formula):
    """Return a scaler that maps each cell x to formula(x, its training column)."""

    def scale_tables(X_train, X_test):
        return scale_rows(X_train, X_train, formula), scale_rows(
            X_test, X_train, formula
        )

    return scale_tables


scale_split = make_scaler(scale_min_max)


def scale_by_all_rows(X_train, X_test):
    return scale_rows(X_train, X_train + X_test), scale_rows(X_test, X_train + X_test)


def scale_separately(X_train, X_test):
    return scale_rows(X_train, X_train), scale_rows(X_test, X_test)


def scale_by_test_rows(X_train, X_test):
    return scale_rows(X_train, X_test), scale_rows(X_test, X_test)


def scale_by_global_range(X_train, X_test):
    cells, width = flatten_lists(X_train), len(X_train[0])
    bounds = [[min(cells)] * width, [max(cells)] * width]
    return scale_rows(X_train, bounds), scale_rows(X_test, bounds)


def scale_training_rows_only(X_train, X_test):
    return scale_rows(X_train, X_train), X_test


def scale_without_zero_check(X_train, X_test):
    if find_constant_columns(X_train):
        raise ZeroDivisionError("division by zero")
    return scale_split(X_train, X_test)


def scale_and_clip(x, column):
    return max(-1, min(1, scale_min_max(x, column)))


def scale_with_zero_initial_bounds(x, column):
    """Scale x as if the running minimum and maximum were initialized to 0."""
    return scale_min_max(x, [0, *column])


def scale_with_zero_initial_max(x, column):
    """Scale x as if the running maximum were initialized to 0."""
    return scale_min_max(x, [min(column), max(0, *column)])


def make_z_score_scaler(compute_std):
    return make_scaler(lambda x, column: (x - fmean(column)) / compute_std(column))


UNSCALED_TEST_SET_FEEDBACK = (
    "The training set is scaled, but the test set is not. Apply the same transformation "
    "to both."
)

# These change which rows are nearest, so they change predictions too.
SCALER_BUGS = {
    "The minimum and maximum include the test rows, which is data leakage. Compute them "
    "from the training rows alone.": [scale_by_all_rows],
    "The test set is scaled by its own minimum and maximum. Reuse those of the training "
    "set.": [scale_separately],
    "The minimum and maximum come from the test set. Compute them from the training "
    "set, which is the first argument.": [scale_by_test_rows],
    "Each column is only divided by its largest absolute value. Map its minimum to -1, "
    "and its maximum to 1.": [make_scaler(lambda x, column: x / max(map(abs, column)))],
    UNSCALED_TEST_SET_FEEDBACK: [scale_training_rows_only],
    "Test values are clipped to [-1, 1]. They may lie outside that range.": [
        make_scaler(scale_and_clip)
    ],
    "A constant column causes a division by zero. When its maximum equals its minimum, "
    "use any one value, such as 0.": [scale_without_zero_check],
    "The minimum or maximum is initialized to 0, which may not be in the column. "
    "Initialize it to the column's first value, or use min and max.": [
        make_scaler(scale_with_zero_initial_bounds),
        make_scaler(scale_with_zero_initial_max),
    ],
    "Those are z-scores, from the mean and the standard deviation. Min-max scaling uses "
    "the minimum and the maximum.": [
        make_z_score_scaler(compute_population_std),
        make_z_score_scaler(compute_sample_std),
    ],
}
