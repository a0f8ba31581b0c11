"""Distances have 12 correct digits where the naive formula overflows, underflows or cancels."""

import math
import sys
from decimal import Decimal, localcontext

import pytest
from hypothesis import given, settings
from pytest import approx
from strategies import draw_nonzero_points, draw_points

import knn_from_scratch as knn


def is_accurate_to_12_digits(actual, exact):
    if 0 < exact < sys.float_info.min or exact > sys.float_info.max:
        return True  # no normal float holds the exact result
    return math.isclose(actual, float(exact), rel_tol=1e-12)


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, 1000])
@given(pair=draw_points(2))
def test_minkowski_agrees_with_decimal_arithmetic(p, pair):
    powers = [abs(Decimal(x) - Decimal(y)) ** Decimal(p) for x, y in zip(*pair)]
    exact = sum(powers) ** (1 / Decimal(p))
    assert is_accurate_to_12_digits(knn.minkowski(*pair, p), exact)
    if p == 2:
        assert is_accurate_to_12_digits(knn.euclidean(*pair), exact)


def compute_exact_cosine_distance(a, b):
    with localcontext(prec=5000):
        a, b = [list(map(Decimal, v)) for v in (a, b)]
        squares = sum(x * x for x in a) * sum(y * y for y in b)
        return 1 - sum(x * y for x, y in zip(a, b)) / squares.sqrt()


@settings(max_examples=150)
@given(draw_nonzero_points(2))
def test_cosine_and_angle_agree_with_decimal_arithmetic(pair):
    exact = compute_exact_cosine_distance(*pair)
    assert is_accurate_to_12_digits(knn.cosine_distance(*pair), exact)
    half_chord, half_supplementary_chord = (
        float((exact / 2).sqrt()),
        float((1 - exact / 2).sqrt()),
    )
    angle = 2 * math.atan2(half_chord, half_supplementary_chord)
    assert is_accurate_to_12_digits(knn.angular_distance(*pair), angle)


@pytest.mark.parametrize("digits", range(16))
def test_cosine_is_accurate_for_nearly_parallel_vectors(digits):
    a, b = [0.3, 0.7, 1.1], [0.9, 2.1, 3.3 + 10.0**-digits]
    assert is_accurate_to_12_digits(
        knn.cosine_distance(a, b), compute_exact_cosine_distance(a, b)
    )


def test_cosine_is_exact_for_the_same_and_the_opposite_direction():
    assert knn.cosine_distance([1, 1, 1], [1, 1, 1]) == 0
    assert knn.cosine_distance([1, 1], [1, 1]) == 0
    assert knn.cosine_distance([1, 2], [-1, -2]) == 2


def test_large_p_neither_overflows_nor_underflows():
    assert knn.minkowski([0, 0], [3, 5], 1000) == approx(5)
    assert knn.minkowski([0, 0], [0.03, 0.05], 1000) == approx(0.05)


@pytest.mark.parametrize("x", [1e-200, 3e-162, 1e200, 10**200])
def test_euclidean_from_zero_is_the_number_itself(x):
    assert knn.euclidean([0], [x]) == float(x)


@pytest.mark.parametrize("scaler", [knn.MinMaxScaler((-1, 1)), knn.StandardScaler()])
def test_scalers_distinguish_constant_from_extreme_columns(scaler):
    [[first], [second], [third]] = scaler.fit_transform([[0.1], [0.1], [0.1]])
    assert first == second == third and first in (-1, 0)
    for unit in (1e-20, 1e-200, 1e200):
        assert scaler.fit_transform([[unit], [3 * unit]]) == [approx([-1]), approx([1])]
