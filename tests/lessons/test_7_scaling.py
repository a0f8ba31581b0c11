"""Chapter 7: after min-max scaling, a feature's unit no longer matters."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.scaling import feature_ranges, scale, scale_train_test

row = st.lists(st.integers(-50, 50), min_size=2, max_size=2)
rows = st.lists(row, min_size=2, max_size=8)


@given(rows)
@example([[1, 500], [3, 100], [2, 900]])
def test_scaled_training_features_range_from_minus_1_to_1(X):
    ranges = feature_ranges(X)
    scaled = [scale(row, ranges) for row in X]
    for (low, high), scaled_range in zip(ranges, feature_ranges(scaled)):
        assert scaled_range == ((-1, 1) if low < high else (-1, -1))


@given(rows, st.sampled_from([1e6, 1e-16]))
@example([[1, 5], [3, 1], [2, 9]], 1e6)  # from meters to microns
def test_scaling_is_invariant_to_units(X, unit_factor):
    converted = [[first * unit_factor, second] for first, second in X]
    for original_row, converted_row in zip(X, converted):
        expected = scale(original_row, feature_ranges(X))
        actual = scale(converted_row, feature_ranges(converted))
        assert actual == pytest.approx(expected)


@given(st.integers(11, 100))
@example(15)  # scaled to 2
def test_value_outside_the_training_range_is_not_clipped(x):
    _, [scaled] = scale_train_test([[0], [10]], [[x]])
    assert scaled[0] > 1
