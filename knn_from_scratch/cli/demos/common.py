"""The data and the helpers that the demonstrations share."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from knn_from_scratch.datasets import load_breast_cancer, load_iris
from knn_from_scratch.library.model_selection.holdout import train_test_split

if TYPE_CHECKING:  # NamedTuple would resolve a lazy import
    from matplotlib.axes import Axes


class NamedFigure(NamedTuple):
    """A figure to save: its file name without .png, and any of its axes."""

    name: str
    ax: Axes


type DemoOutput = Iterator[str | NamedFigure]

IRIS = load_iris()
IRIS_ROWS = IRIS.data
IRIS_LABELS = [IRIS.target_names[label] for label in IRIS.target]
# Sepal length and petal length, as in the lecture's figures.
IRIS_POINTS = [[row[0], row[2]] for row in IRIS_ROWS]
IRIS_AXIS_NAMES = [IRIS.feature_names[0], IRIS.feature_names[2]]
IRIS_QUERY = [6, 3, 4, 2]
LONER_INDEX = 106  # the outlier that exercise 7 finds

CANCER = load_breast_cancer()
CANCER_LABELS = [CANCER.target_names[label] for label in CANCER.target]
# X_train, X_test, y_train and y_test, as in the notebook's lab.
CANCER_SPLIT = train_test_split(
    CANCER.data, CANCER.target, test_size=0.33, random_state=42
)

DISTANCE_NAMES = ["euclidean", "manhattan", "chebyshev", "cosine_distance"]
GRID_STEPS = 90  # nodes along each side of a figure of decision regions


def count_leave_one_out_correct(
    predict: Callable[[list[Any], list[Any], Any], Any],
) -> int:
    """Return how many iris rows predict(X, y, query) labels correctly under leave-one-out."""
    correct_count = 0
    for i, row in enumerate(IRIS_ROWS):
        X, y = (
            IRIS_ROWS[:i] + IRIS_ROWS[i + 1 :],
            IRIS_LABELS[:i] + IRIS_LABELS[i + 1 :],
        )
        if predict(X, y, row) == IRIS_LABELS[i]:
            correct_count += 1
    return correct_count


def format_table_row(name: str, values: Iterable[float], format_spec: str = "g") -> str:
    """Return `name` and `values` in fixed-width columns."""
    return f"{name:30}" + "".join(f"{float(value):7{format_spec}}" for value in values)


def set_logarithmic_k_axis(ax: Axes, ks: list[int]) -> None:
    """Make the x axis of `ax` logarithmic, with a tick at each of `ks`."""
    ax.set_xscale("log")
    ax.set_xticks(ks, [str(k) for k in ks])
    ax.minorticks_off()
