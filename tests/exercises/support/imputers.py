"""Mean imputation, and the known bugs that fill_gaps shares with PatientKNN.

An imputer is imputer(X_train, X_test), and returns both tables without missing values.
"""

from statistics import fmean


def list_observed_values(values):
    return [x for x in values if x is not None]


def compute_observed_mean(values):
    """Return the mean of the values that are not None, or 0.0 if there is none."""
    observed = list_observed_values(values)
    return fmean(observed) if observed else 0.0


def is_none(x):
    return x is None


def impute_rows(rows, fitted_rows, statistic=compute_observed_mean, is_missing=is_none):
    """Return `rows` with each missing value set to statistic(its `fitted_rows` column)."""
    fill_values = [statistic(column) for column in zip(*fitted_rows)]
    return [
        [fill_value if is_missing(x) else x for x, fill_value in zip(row, fill_values)]
        for row in rows
    ]


def make_imputer(statistic=compute_observed_mean, is_missing=is_none):
    """Return an imputer. The defaults give the correct one."""

    def impute_tables(X_train, X_test):
        return tuple(
            impute_rows(rows, X_train, statistic, is_missing)
            for rows in (X_train, X_test)
        )

    return impute_tables


impute_split = make_imputer()


def impute_by_all_rows(X_train, X_test):
    return impute_rows(X_train, X_train + X_test), impute_rows(X_test, X_train + X_test)


def impute_separately(X_train, X_test):
    return impute_rows(X_train, X_train), impute_rows(X_test, X_test)


def impute_by_test_rows(X_train, X_test):
    return impute_rows(X_train, X_test), impute_rows(X_test, X_test)


def compute_nonzero_mean(column):
    return compute_observed_mean([x for x in column if x != 0])


def is_falsy(x):
    return not x


IMPUTER_BUGS = {
    "The means include the test rows, which is data leakage. Compute them from the "
    "training rows alone.": [impute_by_all_rows],
    "The test set is imputed with its own means. Reuse those of the training set.": [
        impute_separately
    ],
    "The means come from the test set. Compute them from the training set, which is the "
    "first argument.": [impute_by_test_rows],
    "The mean's divisor counts the missing values. Divide by the number of values that "
    "are not None.": [
        make_imputer(lambda column: sum(list_observed_values(column)) / len(column))
    ],
    "A 0 is treated as a missing value. Test with `is None`, not by truthiness.": [
        make_imputer(is_missing=is_falsy),
        make_imputer(compute_nonzero_mean),
        make_imputer(compute_nonzero_mean, is_falsy),
    ],
    "Every missing value becomes 0. Use its column's mean.": [
        make_imputer(lambda column: 0)
    ],
}
