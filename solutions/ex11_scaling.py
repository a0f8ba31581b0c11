"""Exercise 11: min-max scaling, for microns and light years.

Read docs/7-scaling-and-cross-validation.md. Grade with `knn grade 11`.
Do the work yourself: no numpy, and not the library's own version of the task.
"""


def scale_train_test(
    X_train: list[list[float]], X_test: list[list[float]]
) -> tuple[list[list[float]], list[list[float]]]:
    """Both tables scaled, as new lists. Leave the arguments unchanged, and do not round.

    In each column, a linear map takes the smallest training value to -1 and the
    largest to 1. Test rows get that same map, so they may land outside [-1, 1]: do not
    clip them. A column that is constant in training may become any one value from -1
    to 1, and its test cells any finite numbers.

    >>> scale_train_test([[0, 10], [4, 30]], [[1, 50]])
    ([[-1.0, -1.0], [1.0, 1.0]], [[-0.5, 3.0]])
    """
    # Compute the ranges from X_train only: using X_test would be data leakage.
    lows = [min(column) for column in zip(*X_train)]
    highs = [max(column) for column in zip(*X_train)]

    def scale_row(row: list[float]) -> list[float]:
        return [
            2 * (x - low) / (high - low) - 1 if high > low else 0.0
            for x, low, high in zip(row, lows, highs)
        ]

    return [scale_row(row) for row in X_train], [scale_row(row) for row in X_test]
