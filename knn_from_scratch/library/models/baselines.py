"""The lookup table and the two baselines, with scikit-learn's interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random, getrandbits
from typing import Any, Self

from knn_from_scratch.distances import Row
from knn_from_scratch.neighbors import Label, majority_vote
from knn_from_scratch.scores import DefaultClassifier, RandomGuesser

from ..validation import (
    validate_integer,
    validate_list,
    validate_nonempty_list,
    validate_rows,
    validate_sequence,
    validate_targets,
)
from .base import Classifier


class LookupTable(Classifier):
    """Predicts the stored label of a training row, and None for any other row.

    Where equal rows disagree, their most frequent label wins.

    >>> table = LookupTable().fit([[37.0], [39.0]], ["well", "ill"])
    >>> table.predict([[39.0], [39.1]])
    ['ill', None]
    """

    training_data_attributes = ("table_",)

    def fit(self, X: Any, y: Sequence[Label]) -> Self:
        """Store the most frequent label of each distinct row."""
        rows = self.validate_input(X)
        labels = validate_targets(rows, y)
        labels_by_row: dict[Row, list[Label]] = {}
        for row, label in zip(rows, labels):
            labels_by_row.setdefault(tuple(row), []).append(label)
        self.table_ = {
            row: majority_vote(row_labels) for row, row_labels in labels_by_row.items()
        }
        self.classes_ = sorted(set(labels))
        self._record_columns(X, None if _are_strings(rows) else len(rows[0]))
        return self

    def predict(self, X: Any) -> list[Label]:
        """Return the stored label of each row of `X`, or None."""
        return [self.table_.get(tuple(row)) for row in self._validate_new_rows(X)]

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X`: lists of numbers and strings, or strings of any length."""
        rows = validate_list(X, "X")
        return validate_rows(rows, validate_sequence, ragged=_are_strings(rows))


def _are_strings(rows: list[Row]) -> bool:
    return all(isinstance(row, str) for row in rows)


class Baseline(Classifier):
    """A classifier that is fitted to the labels alone, and ignores the features."""

    def validate_input(self, X: Any) -> list[Row]:
        """Return `X` as a non-empty list of rows of any type."""
        return validate_nonempty_list(X, "X")

    def _fit_lesson(self, lesson: Any, X: Any, y: Sequence[Label]) -> Self:
        rows = self.validate_input(X)
        labels = validate_targets(rows, y)
        lesson.fit(rows, labels)
        self._lesson, self.classes_ = lesson, sorted(set(labels))
        self._record_columns(X, None)
        return self


class MajorityClassifier(Baseline):
    """The default classifier: it always predicts the most frequent training label.

    >>> MajorityClassifier().fit([[1], [2], [3]], ["a", "b", "b"]).predict([[1], [9]])
    ['b', 'b']
    """

    def fit(self, X: Any, y: Sequence[Label]) -> Self:
        """Find the most frequent label in `y`."""
        return self._fit_lesson(DefaultClassifier(), X, y)

    def predict(self, X: Any) -> list[Label]:
        """Return the most frequent training label for each row of `X`."""
        rows = self._validate_new_rows(X)
        return list(self._lesson.predict(rows))


@dataclass(eq=False)
class RandomClassifier(Baseline):
    """Predicts a class uniformly at random, so its expected accuracy is 1 / classes.

    >>> model = RandomClassifier(random_state=0).fit([[1], [2]], ["a", "b"])
    >>> round(model.score([[1]] * 1000, ["a"] * 1000), 1)
    0.5
    """

    random_state: int | None = 0

    def fit(self, X: Any, y: Sequence[Label]) -> Self:
        """Store the classes of `y`."""
        return self._fit_lesson(RandomGuesser(Random(0)), X, y)

    def predict(self, X: Any) -> list[Label]:
        """Return a random class for each row. The seed and the rows determine them."""
        rows = self._validate_new_rows(X)
        if self.random_state is None:
            # Drawn from `random`, so that random.seed repeats it.
            self._lesson.rng.seed(getrandbits(64))
        else:
            # With the seed alone, every fold would get the same sequence of labels.
            seed = validate_integer(self.random_state, "random_state", 0)
            self._lesson.rng.seed(f"{seed} {rows}")
        return list(self._lesson.predict(rows))
