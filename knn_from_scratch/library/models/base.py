"""The base classes of the models: parameters, `fit`, `score` and `transform`.

As in scikit-learn, an attribute that ends in an underscore is set by `fit`.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Protocol, Self

from knn_from_scratch.distances import Row, Vector
from knn_from_scratch.neighbors import Label

from ..errors import InputValueError
from ..scores import accuracy_score
from ..validation import (
    ValidatedRows,
    are_finite_numbers,
    check_choice,
    export_rows,
    get_column_names,
    materialize_iterator,
    validate_rows,
    validate_targets,
    validate_vector,
)


class Model(Protocol):
    """The interface that an experiment requires of a classifier."""

    def fit(self, X: Any, y: Any, /) -> object: ...

    def predict(self, X: Any, /) -> Any: ...


@dataclass(eq=False)
class Estimator:
    """An object that is fitted to rows. Its dataclass fields are its parameters."""

    # The fitted attributes that are too large to copy for every split of an experiment.
    training_data_attributes: ClassVar[tuple[str, ...]] = ()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name. `deep` applies only to pipelines."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        """Set parameters by name, and return the estimator."""
        for name in params:
            check_choice(name, "parameter", self.get_params())
        vars(self).update(params)
        return self

    def clone_unfitted(self) -> Self:
        """Return a copy with the same parameters, and without the training rows."""
        unfitted = copy.copy(self)
        for name in ("_feature_count", *self.training_data_attributes):
            vars(unfitted).pop(name, None)
        return copy.deepcopy(unfitted)

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X` as plain lists, validated for this estimator."""
        return validate_rows(X)

    def _record_columns(self, X: Any, width: int | None) -> None:
        """Record the columns that later rows must have. A `width` of None allows any."""
        self._feature_count = width
        self._column_names = get_column_names(X)

    def _check_fitted(self) -> None:
        if not hasattr(self, "_feature_count"):
            raise InputValueError(
                f"This {type(self).__name__} is not fitted. Call fit first."
            )

    def _validate_new_rows(self, X: Any) -> list[Row]:
        """Return the validated rows of `X`, which must have the columns seen by `fit`."""
        self._check_fitted()
        rows = self.validate_input(X)
        if self._feature_count is not None and len(rows[0]) != self._feature_count:
            raise InputValueError(
                f"X[0] has {len(rows[0])} features but the training rows have "
                f"{self._feature_count}. Give the same features, in the same order."
            )
        names = get_column_names(X)
        if self._column_names and names and names != self._column_names:
            raise InputValueError(
                f"X has the columns {names} but fit saw {self._column_names}. "
                "Give the same columns, in the same order."
            )
        return rows


class Classifier(Estimator):
    """An estimator that predicts labels, and so can be scored."""

    def fit(self, X: Any, y: Sequence[Label]) -> Self:
        """Fit the classifier to the rows `X` and the labels `y`."""
        raise NotImplementedError("A Classifier subclass must implement fit.")

    def predict(self, X: Any) -> list[Label]:
        """Return a label for each row of `X`."""
        raise NotImplementedError("A Classifier subclass must implement predict.")

    def score(
        self, X: Any, y: Sequence[Label], sample_weight: Vector | None = None
    ) -> float:
        """Return the accuracy on `X`, which is unbiased only if `fit` never saw `X`."""
        predictions = self.predict(X)
        labels = validate_targets(predictions, y)
        return accuracy_score(labels, predictions, sample_weight=sample_weight)


class Transformer(Estimator):
    """An estimator that turns rows into other rows."""

    # A pipeline sets this if its classifier measures angles.
    keep_origin = False
    # Whether, on complete numeric rows, its output depends only on each column's range.
    depends_only_on_ranges = False

    def fit(self, X: Any, y: object = None) -> Self:
        """Fit the transformer to the training rows `X`. `y` is ignored."""
        rows = self.validate_input(X)
        self._fit_rows(rows)
        self._record_columns(X, len(rows[0]))
        return self

    def transform(self, X: Any) -> list[list[Any]]:
        """Return the transformed rows of `X`, using only the statistics from `fit`."""
        rows = self._transform_rows(self._validate_new_rows(X))
        # Within a pipeline, skip the next step's validation, unless a number overflowed.
        if (
            isinstance(X, ValidatedRows)
            and rows[0]
            and are_finite_numbers(map(sum, rows))
        ):
            return ValidatedRows(rows, validate_vector, X)
        return export_rows(rows, X)

    def fit_transform(self, X: Any, y: object = None) -> list[list[Any]]:
        """Fit to `X`, and return its transformed rows. Use it on training rows only."""
        X = materialize_iterator(X)
        return self.fit(X).transform(X)

    def _fit_rows(self, rows: list[Row]) -> None:
        raise NotImplementedError("A Transformer must implement _fit_rows.")

    def _transform_rows(self, rows: list[Row]) -> list[list[float]]:
        raise NotImplementedError("A Transformer must implement _transform_rows.")


def clone_model[T](model: T) -> T:
    """Return an unfitted copy of `model`, so that an experiment does not modify it."""
    if isinstance(model, Estimator):
        return model.clone_unfitted()
    # scikit-learn's models can clone themselves without their fitted state.
    clone = getattr(model, "__sklearn_clone__", None)
    return clone() if clone else copy.deepcopy(model)
