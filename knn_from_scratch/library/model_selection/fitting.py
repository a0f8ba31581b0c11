"""One step of an experiment: fit a model to a split's training rows, and score it."""

import copy
import sys
from collections.abc import Callable, Sequence
from typing import Any

from knn_from_scratch.distances import Row
from knn_from_scratch.neighbors import Label
from knn_from_scratch.scores import accuracy
from knn_from_scratch.splitting import pick

from ..errors import InputTypeError, InputValueError
from ..models.base import Estimator, Model, clone_model
from ..models.knn import KNeighborsClassifier
from ..models.pipeline import get_final_step, get_steps, is_library_step
from ..scores import validate_predictions
from ..validation import (
    get_column_names,
    inherit_validation,
    validate_list,
    validate_targets,
)
from .shared_search import SharedSearch

type ProgressCallback = Callable[[], object]
type ScoreFunction = Callable[[list[Label], list[Label]], float]  # of y_true and y_pred
# From the training and the test indices to a score for each k.
type SplitScorer = Callable[[list[int], list[int]], list[float]]

# scikit-learn's base classes for models that are not classifiers, and what they predict.
NOT_CLASSIFIERS = {"RegressorMixin": "continuous values", "ClusterMixin": "clusters"}


class Experiment:
    """A model and its validated data. k-NN calls `on_row` after each test row."""

    def __init__(
        self,
        model: Model,
        X: Any,
        y: Sequence[Label],
        on_row: ProgressCallback | None = None,
    ) -> None:
        _check_model(model)
        self.model, self.on_row = model, on_row
        if isinstance(model, Estimator):
            self.rows = model.validate_input(X)
        else:
            self.rows = validate_list(X, "X")
        self.labels = validate_targets(self.rows, y)
        self._copy_row = _get_row_copier(model, self.rows)
        self._frame = _get_dataframe(model, X)

    def take_rows(self, indices: list[int]) -> tuple[Any, list[Label]]:
        """Return the rows and labels at `indices`, copied if the model may modify them."""
        if self._frame is not None:
            return self._frame.iloc[indices].copy(), pick(self.labels, indices)
        rows = pick(self.rows, indices)
        if self._copy_row:
            rows = [self._copy_row(row) for row in rows]
        return inherit_validation(self.rows, rows), pick(self.labels, indices)

    def make_scorer(
        self, ks: list[int] | None = None, score_function: ScoreFunction = accuracy
    ) -> SplitScorer:
        """Return a function that scores a split: once, or for each k in `ks`."""
        knn = get_final_step(self.model)
        # A subclass may override predict, and "brute" disables every optimization.
        if not _ends_in_library_knn(self.model) or knn.algorithm == "brute":
            models = [clone_with_k(self.model, k) for k in ks] if ks else [self.model]
            return self._make_refitting_scorer(models, score_function)
        return self._make_shared_scorer(ks or [knn.n_neighbors], score_function)

    def _make_refitting_scorer(
        self, models: list[Model], score_function: ScoreFunction
    ) -> SplitScorer:
        def score(train: list[int], test: list[int]) -> list[float]:
            y_true = pick(self.labels, test)
            return [
                score_function(y_true, self._predict(model, train, test))
                for model in models
            ]

        return score

    def _make_shared_scorer(
        self, ks: list[int], score_function: ScoreFunction
    ) -> SplitScorer:
        search = SharedSearch(self.model, self.rows, self.labels, self.take_rows, ks)

        def score(train: list[int], test: list[int]) -> list[float]:
            predictions_by_row = {}
            for query, predictions in search.predict(train, test):
                predictions_by_row[query] = predictions
                if self.on_row:
                    self.on_row()
            y_true = pick(self.labels, test)
            predictions_by_k = zip(*(predictions_by_row[query] for query in test))
            return [score_function(y_true, list(y_pred)) for y_pred in predictions_by_k]

        return score

    def _predict(self, model: Model, train: list[int], test: list[int]) -> list[Label]:
        """Fit a copy of `model` to `train`, and return its validated predictions."""
        model = clone_model(model)
        model.fit(*self.take_rows(train))
        queries, y_true = self.take_rows(test)
        y_pred = validate_predictions(model.predict(queries), y_true)
        floats = {prediction for prediction in y_pred if isinstance(prediction, float)}
        if floats and not floats.issubset(self.labels):
            unexpected = min(floats.difference(self.labels))
            raise InputValueError(
                f"model predicts {unexpected}, which is not a label in y. Use a classifier."
            )
        return y_pred


def clone_with_k(model: Model, k: int) -> Model:
    """Return an unfitted copy of `model`, with its n_neighbors set to `k`."""
    model = clone_model(model)
    get_final_step(model).n_neighbors = k
    return model


def _check_model(model: Any) -> None:
    has_methods = hasattr(model, "fit") and hasattr(model, "predict")
    if isinstance(model, type) or not has_methods:
        raise InputTypeError(
            "model must be an object with fit and predict, such as "
            f"KNeighborsClassifier(), not {model!r}."
        )
    for base in type(get_final_step(model)).__mro__:
        if base.__name__ in NOT_CLASSIFIERS:
            output_type = NOT_CLASSIFIERS[base.__name__]
            raise InputTypeError(
                f"model must be a classifier, and {model!r} predicts {output_type}."
            )


def _ends_in_library_knn(model: Model) -> bool:
    return type(get_steps(model)[-1]) is KNeighborsClassifier


def _get_dataframe(model: Model, X: Any) -> Any:
    """Return X as a DataFrame if it came from one and scikit-learn reads it first.

    scikit-learn's steps can select columns by name. Other models get lists.
    """
    if not hasattr(get_steps(model)[0], "__sklearn_clone__") or not get_column_names(X):
        return None
    if hasattr(X, "iloc"):
        return X
    pandas = sys.modules.get("pandas")
    return pandas and pandas.DataFrame(
        validate_list(X, "X"), columns=get_column_names(X)
    )


def _get_row_copier(model: Model, rows: list[Row]) -> Callable[[Row], Row] | None:
    """Return a function that copies a row, or None if `model` never modifies rows."""
    if all(is_library_step(step) for step in get_steps(model)):
        return None
    # A deep copy is slow, and a flat list of numbers and strings does not need one.
    if all(isinstance(row, list) for row in rows):
        cell_types = {type(cell) for row in rows for cell in row}
        if cell_types <= {int, float, bool, str, type(None)}:
            return copy.copy
    return copy.deepcopy
