"""The lectures' three data sets. Each is a CSV file beside its description."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..neighbors import Label

CLASS_NAMES = {
    "iris": ["setosa", "versicolor", "virginica"],
    "breast_cancer": ["malignant", "benign"],
    "hepatitis": ["die", "live"],
}


@dataclass(repr=False)
class Dataset:
    """The rows (`data`), their labels (`target`), and the feature and class names.

    >>> Dataset([[1.0]], ["cat"], ["weight"], ["cat"])
    <Dataset: 1 rows, 1 features, 1 classes>
    """

    data: list[list[Any]]
    target: list[Label]
    feature_names: list[str]
    target_names: list[Label]
    DESCR: str = ""

    def __repr__(self) -> str:
        return (
            f"<Dataset: {len(self.data)} rows, {len(self.feature_names)} features, "
            f"{len(self.target_names)} classes>"
        )


def load_iris(*, return_X_y: bool = False) -> Any:
    """Return Fisher's 150 flowers: four measurements in cm, and the species as 0, 1 or 2.

    >>> iris = load_iris()
    >>> iris.data[52], iris.target_names[iris.target[52]]
    ([6.9, 3.1, 4.9, 1.5], 'versicolor')
    """
    return _load_bundled("iris", return_X_y)


def load_breast_cancer(*, return_X_y: bool = False) -> Any:
    """Return 569 tumours: 30 features of cell nuclei, and 0 (malignant) or 1 (benign).

    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> len(X), len(X[0]), sum(y)
    (569, 30, 357)
    """
    return _load_bundled("breast_cancer", return_X_y)


def load_hepatitis(*, return_X_y: bool = False) -> Any:
    """Return 155 patients: 19 features, None where missing, and 0 (die) or 1 (live).

    >>> X, y = load_hepatitis(return_X_y=True)
    >>> sum(row.count(None) for row in X), y.count(0), y.count(1)
    (167, 32, 123)
    """
    return _load_bundled("hepatitis", return_X_y)


def _load_bundled(name: str, return_X_y: bool) -> Any:
    path, classes = get_bundled_path(name), list(CLASS_NAMES[name])
    header, *lines = csv.reader(path.read_text("utf-8").splitlines())
    data = [[float(cell) if cell else None for cell in line[:-1]] for line in lines]
    target = [classes.index(line[-1]) for line in lines]
    if return_X_y:
        return data, target
    description = path.with_suffix(".txt").read_text("utf-8")
    return Dataset(data, target, header[:-1], classes, description)


def get_bundled_path(name: str) -> Path:
    """Return the CSV file of the data set `name`. Its last column is the label."""
    return Path(__file__).with_name(f"{name}.csv")
