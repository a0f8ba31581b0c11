"""Hypothesis strategies for the library's property tests.

Random floats are almost never equal, collinear or near underflow, the edge cases in
which a distance loses accuracy. These strategies generate such cases explicitly.
"""

import math
from functools import partial
from random import Random

from hypothesis import strategies as st

import knn_from_scratch as knn

SCALES = st.sampled_from([1.0, 1e-200, 1e200, 3e-162, 1e154])
moderate_floats = st.integers(-5, 5).map(float) | st.floats(-100, 100).map(
    lambda x: x if abs(x) > 1e-20 else 0.0
)
# Mixes magnitudes from 1e-200 to 1e200. The most extreme exponents are excluded, where
# the exact result itself overflows or underflows.
extreme_floats = st.builds(lambda x, scale: x * scale, moderate_floats, SCALES)
complex_numbers = st.builds(complex, extreme_floats, extreme_floats)


def draw_vectors(size, entries=extreme_floats):
    return st.lists(entries, min_size=size, max_size=size)


@st.composite
def draw_points(draw, count):
    """Draw points of one dimension: independent, equal, one ulp apart, or collinear."""
    size, scale = draw(st.integers(1, 4)), draw(SCALES)
    one_scale = draw_vectors(size, moderate_floats.map(lambda x: x * scale))
    points = [draw(one_scale | draw_vectors(size))]
    while len(points) < count:
        relation = draw(
            st.sampled_from(["new", "mixed", "equal", "nearly", "collinear"])
        )
        last = points[-1]
        if relation == "equal":
            points.append(list(last))
        elif relation == "nearly":
            adjacent = math.nextafter(last[0], math.inf) if last[0] else 1e-200
            points.append([adjacent, *last[1:]])
        elif relation == "collinear":
            start = points[-2] if len(points) > 1 else [0.0] * size
            step = draw(st.sampled_from([0.5, 1.0, 3.0]))
            points.append([b + step * (b - a) for a, b in zip(start, last)])
        else:
            points.append(draw(one_scale if relation == "new" else draw_vectors(size)))
    return points


def draw_nonzero_points(count):
    """Return a strategy for `count` points, none of which is the zero vector."""
    return draw_points(count).filter(lambda points: all(map(any, points)))


def draw_with_repeats(count, strategy):
    """Return a strategy for `count` values, among which duplicates are likely."""
    pool = st.lists(strategy, min_size=1, max_size=count)
    return st.tuples(*[strategy] * count) | pool.flatmap(
        lambda items: st.tuples(*[st.sampled_from(items)] * count)
    )


words = st.text("abc", max_size=6) | st.text(max_size=4)


def draw_equal_length_words(count):
    return st.integers(0, 5).flatmap(
        lambda n: draw_with_repeats(count, st.text("abc", min_size=n, max_size=n))
    )


def draw_mixed_rows(count):
    """Return a strategy for rows with a number, a category and another number."""
    return draw_with_repeats(
        count,
        st.tuples(extreme_floats, st.sampled_from(["red", "blue"]), moderate_floats),
    )


def draw_labels(min_size, max_size):
    """Return a strategy for lists of labels: all numbers, or all strings."""
    return st.sampled_from([[0, 1], [7, -2, 3, 10], ["b", "a", "C"]]).flatmap(
        lambda classes: st.lists(
            st.sampled_from(classes), min_size=min_size, max_size=max_size
        )
    )


@st.composite
def draw_tied_dataset(draw, min_rows=4, max_rows=30):
    """Draw labelled rows on a small grid, with many duplicates and equal distances."""
    y = draw(draw_labels(min_rows, max_rows))
    row = draw_vectors(draw(st.integers(1, 3)), st.integers(1, 4))
    return draw(draw_vectors(len(y), row)), y


seeds = st.integers(0, 2**32 - 1)

# Each metric, with the strategy that draws points for it.
METRICS = {
    "euclidean": (knn.euclidean, draw_points),
    "manhattan": (knn.manhattan, draw_points),
    "chebyshev": (knn.chebyshev, draw_points),
    **{
        f"minkowski-{p}": (partial(knn.minkowski, p=p), draw_points)
        for p in [1, 1.5, 3, 1000, math.inf]
    },
    "hamming": (knn.hamming, draw_equal_length_words),
    "edit": (knn.edit_distance, partial(draw_with_repeats, strategy=words)),
    "mixed": (knn.mixed_distance, draw_mixed_rows),
}

# Functions that generate one cell from a random generator and the feature index.
CELL_GENERATORS = {
    "duplicates": lambda rng, j: float(rng.randint(1, 3)),
    "near ties": lambda rng, j: rng.randint(-9, 9) / 10 + 0.05,
    "a few floats apart": lambda rng, j: 1 + rng.randint(0, 9) * 2.0**-52,
    "nearly parallel": lambda rng, j: (j + 1) * (1 + rng.random() * 1e-7),
    "finer than the grid": lambda rng, j: rng.randint(1, 2) + rng.random() / 3000,
    "outliers": lambda rng, j: rng.gauss() * 10 ** rng.choice([0] * 30 + [1, 5, 160]),
    "plain": lambda rng, j: rng.gauss(),
}


@st.composite
def draw_adversarial_rows(draw, count):
    """Draw rows from one of CELL_GENERATORS, at an ordinary or an extreme scale."""
    rng, width = Random(draw(seeds)), draw(st.integers(1, 6))
    generate_cell = CELL_GENERATORS[draw(st.sampled_from(list(CELL_GENERATORS)))]
    scale = draw(st.just(1.0) | SCALES | st.sampled_from([1e-6, 1e-143, 1e99, 1e-320]))
    if generate_cell is CELL_GENERATORS["outliers"]:
        scale = min(scale, 1e140)  # so that an outlier of 1e160 stays finite
    rows = [[generate_cell(rng, j) * scale for j in range(width)] for _ in range(count)]
    multipliers = draw(st.sampled_from([[1], [1, 3]]))
    factors = rng.choices(multipliers, k=count)
    return [[x * factor for x in row] for row, factor in zip(rows, factors)]
