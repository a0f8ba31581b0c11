"""A pipeline: preprocessing steps and a classifier, as one model.

Scaling all the rows before a split leaks the test rows' ranges into training. Inside
a pipeline, every step sees only what `fit` is given.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from knn_from_scratch.distances import Row
from knn_from_scratch.neighbors import Label

from ..distances.registry import uses_angular_metric
from ..errors import InputTypeError, InputValueError
from ..validation import (
    ValidatedRows,
    check_choice,
    export_rows,
    materialize_iterator,
    validate_list,
)
from .base import Classifier, Estimator, Transformer, clone_model


@dataclass(eq=False)
class Pipeline(Classifier):
    """Named steps: transformers, and last a classifier. `make_pipeline` builds one."""

    steps: list[tuple[str, Any]]

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit each step to the output of the one before it."""
        X, y = materialize_iterator(X), materialize_iterator(y)
        for _, step in self.steps[:-1]:
            if isinstance(step, Transformer):
                step.keep_origin = uses_angular_metric(get_final_step(self))
            X = _convert_rows_for_step(step, X)
            step.fit(X, y)
            X = step.transform(X)
        last = self.steps[-1][1]
        last.fit(_convert_rows_for_step(last, X), y)
        return self

    def preprocess(self, X: Any) -> Any:
        """Return the rows of `X` after every step but the last."""
        for _, step in self.steps[:-1]:
            X = step.transform(_convert_rows_for_step(step, X))
        return _convert_rows_for_step(self.steps[-1][1], X)

    def predict(self, X: Any) -> list[Label]:
        """Return a label for each row of `X`."""
        return validate_list(
            self.steps[-1][1].predict(self.preprocess(X)), "predictions"
        )

    def predict_proba(self, X: Any) -> Any:
        """Return each class's fraction of the vote, for each row of `X`."""
        return self.steps[-1][1].predict_proba(self.preprocess(X))

    def transform(self, X: Any) -> Any:
        """Return the rows of `X` after every step, if the last is a transformer too."""
        return _export_if_validated(self.steps[-1][1].transform(self.preprocess(X)))

    @property
    def classes_(self) -> Sequence[Label]:
        """The classes of the last step."""
        return list(self.steps[-1][1].classes_)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the steps and, if `deep`, their parameters, named step__parameter."""
        params = super().get_params()
        for name, step in self.steps:
            if deep and hasattr(step, "get_params"):
                for parameter, value in step.get_params().items():
                    params[f"{name}__{parameter}"] = value
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters by the names that `get_params` gives them."""
        for key, value in params.items():
            check_choice(key, "parameter", self.get_params())
            name, _, parameter = key.partition("__")
            if parameter:
                dict(self.steps)[name].set_params(**{parameter: value})
            else:
                self.steps = value
        return self

    def clone_unfitted(self) -> Self:
        """Return a copy whose steps are unfitted copies too."""
        unfitted = copy.copy(self)
        unfitted.steps = [(name, clone_model(step)) for name, step in self.steps]
        return unfitted

    def validate_input(self, X: Any) -> list[Row]:
        """Return the rows of `X`, validated for the first step."""
        first = self.steps[0][1]
        return (
            first.validate_input(X)
            if isinstance(first, Estimator)
            else validate_list(X, "X")
        )


def _convert_rows_for_step(step: Any, X: Any) -> Any:
    """Return `X` for `step`. A third-party step may modify rows, so it gets plain ones."""
    if isinstance(step, Transformer):
        return step.validate_input(X)
    return X if isinstance(step, Estimator) else _export_if_validated(X)


def _export_if_validated(X: Any) -> Any:
    return export_rows(X, X) if isinstance(X, ValidatedRows) else X


def make_pipeline(*steps: Any) -> Pipeline:
    """Chain transformers and a classifier, each named after its class.

    >>> from knn_from_scratch import KNeighborsClassifier, MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler((-1, 1)), KNeighborsClassifier(1))
    >>> model.fit([[0, 100], [1, 900]], ["a", "b"]).predict([[1, 400]])
    ['b']
    """
    if not steps:
        raise InputValueError("make_pipeline needs at least one step.")
    for i, step in enumerate(steps):
        required_method = "fit" if i == len(steps) - 1 else "transform"
        if isinstance(step, type) or not hasattr(step, required_method):
            raise InputTypeError(
                f"Step {i} is {step!r}, not an object with {required_method}. Write, for "
                "example, make_pipeline(MinMaxScaler(), KNeighborsClassifier())."
            )
    return Pipeline(list(zip(_make_step_names(steps), steps)))


def _make_step_names(steps: tuple[Any, ...]) -> list[str]:
    """Return each step's class name in lower case, numbered if the class is repeated."""
    classes = [type(step).__name__.lower() for step in steps]
    names = []
    for i, name in enumerate(classes):
        number = classes[: i + 1].count(name)
        names.append(name if classes.count(name) == 1 else f"{name}-{number}")
    return names


def get_steps(model: Any) -> list[Any]:
    """Return the steps of a library pipeline, or `[model]` for any other model."""
    return [step for _, step in model.steps] if type(model) is Pipeline else [model]


def is_library_step(step: Any) -> bool:
    """Return whether `step` is a library estimator, and not a caller's subclass."""
    is_one_step = isinstance(step, Estimator) and not isinstance(step, Pipeline)
    return is_one_step and type(step).__module__.startswith("knn_from_scratch.")


def get_final_step(model: Any) -> Any:
    """Return the last step of any library's pipeline, or else `model` itself."""
    return get_final_step(model.steps[-1][1]) if hasattr(model, "steps") else model
