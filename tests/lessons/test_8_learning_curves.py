"""Chapter 8: slide 11's standard deviation, and slide 12's training and test sets.

The last test uses a spy: an object that replaces a real model, and records its calls.
"""

from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.experiments import mean_and_std, repeated_curves

numbers = st.lists(st.integers(0, 100), min_size=2, max_size=8)


def test_standard_deviation_divides_by_n_minus_1():
    mean, std = mean_and_std([74.2, 90.3, 58.1, 80.6, 90.3])
    assert round(mean, 1) == 78.7
    assert round(std, 1) == 13.4  # dividing by n gives 12.0


@given(numbers, st.integers(-9, 9), st.integers(0, 9))
@example([1, 3, 5], 10, 3)  # 2 becomes 6
def test_standard_deviation_of_linearly_transformed_values(values, offset, factor):
    _, original_std = mean_and_std(values)
    _, transformed_std = mean_and_std([factor * value + offset for value in values])
    assert transformed_std == pytest.approx(factor * original_std)


class SpyModel:
    """A model that only records the rows that are passed to fit and predict."""

    def __init__(self):
        self.training_sets, self.test_sets = [], []

    def fit(self, X, y):
        self.training_sets.append(set(X))

    def predict(self, queries):
        self.test_sets.append(set(queries))
        return ["a"] * len(queries)


@given(st.integers(0, 1000))
@example(0)
def test_subsamples_are_nested_and_exclude_test_rows(seed):
    spy, X, y = SpyModel(), list(range(20)), ["a", "b"] * 10
    repeated_curves(spy, X, y, [0.25, 0.5], folds=5, repeats=3, rng=Random(seed))
    assert len(spy.training_sets) == 3 * 5 * 2  # repeats, folds and fractions
    for i in range(0, len(spy.training_sets), 2):
        quarter, half = spy.training_sets[i], spy.training_sets[i + 1]
        assert (len(quarter), len(half)) == (4, 8)  # of 16 training rows
        assert quarter.issubset(half)
        assert spy.test_sets[i] == spy.test_sets[i + 1]
        assert half.isdisjoint(spy.test_sets[i])
