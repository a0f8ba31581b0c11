"""Exercise 7: the notebook's big exercise. Classify every point of a plane.

Read docs/5-boundaries-and-k.md. Grade with `knn grade 7`.
Distances are Euclidean, and you may use the imports below. Leave the arguments
unchanged. When you are done, `python exercises/ex07_boundary.py` draws your own
picture of the iris data, which is not graded.
Use plain lists, not numpy.
"""

from typing import Any

from knn_from_scratch import KNeighborsClassifier, euclidean, load_iris


def evenly_spaced(low: float, high: float, count: int) -> list[float]:
    """`count` evenly spaced numbers from low to high, both included. count is 2 or more.

    >>> evenly_spaced(4, 5, 3)
    [4.0, 4.5, 5.0]
    """
    raise NotImplementedError


def predict_grid(
    X: list[list[float]], y: list[Any], across: list[float], up: list[float]
) -> list[list[Any]]:
    """The 1-NN label of each point of a grid. The rows of X have two features.

    grid[i][j] is the label for the point [across[j], up[i]], so there is one inner list
    for each value in `up`. In a tie, any nearest row will do. You may use
    KNeighborsClassifier(1).fit(X, y), whose predict takes a list of points.

    >>> predict_grid([[0, 0], [9, 0]], ["a", "b"], across=[1, 2, 8], up=[0, 5])
    [['a', 'a', 'b'], ['a', 'a', 'b']]
    """
    raise NotImplementedError


def find_loner(X: list[list[float]], y: list[Any]) -> int:
    """The index of the strongest outlier, the notebook's loner. In a tie, any will do.

    A row's outlier score is the distance to the nearest other row with the same label,
    minus the distance to the nearest row with a different label. The loner has the highest
    score. There are at most 150 rows, in two or more classes of two or more.

    >>> find_loner([[0], [1], [10], [11], [12]], ["a", "a", "b", "a", "b"])  # 10 - 1
    3
    """
    raise NotImplementedError


if __name__ == "__main__":
    from knn_from_scratch.plots import plot_grid, save

    iris = load_iris()
    X = [[row[0], row[2]] for row in iris.data]
    y = [iris.target_names[label] for label in iris.target]
    across, up = evenly_spaced(4, 8.2, 100), evenly_spaced(0.5, 7.2, 100)
    ax = plot_grid(
        predict_grid(X, y, across, up),
        across,
        up,
        X,
        y,
        feature_names=[iris.feature_names[0], iris.feature_names[2]],
        loner=find_loner(X, y),
    )
    save(ax, "my_boundary.png")
    print("Wrote my_boundary.png")
