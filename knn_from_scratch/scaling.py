"""Scaling: give every feature the same range, so that none dominates the distance.

Goes with slide 24. A feature in microns has much larger differences than one in light
years, so it dominates the distance. Min-max scaling maps each feature onto [-1, 1]. The
ranges are learned from data, so slide 3's rule applies: compute them from the training
rows only, and apply the same ranges to every later row.
"""

from .distances import Vector

type Range = tuple[float, float]  # minimum, maximum


# Read on after exercise 11.


def feature_ranges(X: list[Vector]) -> list[Range]:
    """Return the minimum and the maximum of each feature (column) of X.

    >>> feature_ranges([[1, 500], [3, 100], [2, 900]])
    [(1, 3), (100, 900)]
    """
    columns = zip(*X)  # transpose: every row's first entry, then every second, ...
    return [(min(column), max(column)) for column in columns]


def scale(row: Vector, ranges: list[Range], onto: Range = (-1, 1)) -> list[float]:
    """Return `row` with each feature mapped linearly from its range in `ranges` to `onto`.

    A value outside its training range is not clipped, so it may lie outside `onto`.

    >>> ranges = feature_ranges([[1, 500], [3, 100], [2, 900]])
    >>> scale([1, 500], ranges), scale([4, 700], ranges)
    ([-1.0, 0.0], [2.0, 0.5])
    """
    new_low, new_high = onto
    scaled = []
    for x, (low, high) in zip(row, ranges):
        span = high - low if high > low else 1  # avoid dividing by 0 if it is constant
        # Onto (-1, 1), this is 2 (x - low) / (high - low) - 1.
        scaled.append(new_low + (x - low) / span * (new_high - new_low))
    return scaled


def scale_train_test(
    X_train: list[Vector], X_test: list[Vector]
) -> tuple[list[list[float]], list[list[float]]]:
    """Return X_train and X_test, both scaled with the ranges of X_train only.

    >>> scale_train_test([[0, 10], [4, 30]], [[1, 50]])
    ([[-1.0, -1.0], [1.0, 1.0]], [[-0.5, 3.0]])
    """
    ranges = feature_ranges(X_train)
    scaled_train = [scale(row, ranges) for row in X_train]
    scaled_test = [scale(row, ranges) for row in X_test]
    return scaled_train, scaled_test
