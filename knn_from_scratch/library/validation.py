"""Input validation: convert a caller's arguments to plain lists, or raise an error.

The library validates each argument once, so that the lessons can trust theirs.
"""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Set, Sized
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from ..distances import Row
from ..neighbors import Label
from .columns import Category
from .errors import InputTypeError, InputValueError

type RowValidator = Callable[[Any, str], Row]  # takes a row and its name


class ValidatedRows(list[Row]):
    """Rows that have passed `validate_row`, so that no step or fold validates them again."""

    columns: list[Any]  # their names, if the rows came from a DataFrame

    def __init__(
        self, rows: Iterable[Row], validate_row: RowValidator, source: Any
    ) -> None:
        super().__init__(rows)
        self.validate_row = validate_row
        self.is_from_arrays = is_array_input(source)


def inherit_validation(source: list[Row], rows: list[Row]) -> list[Row]:
    """Return `rows`, a subset of `source`, marked as validated if `source` is."""
    if isinstance(source, ValidatedRows):
        return ValidatedRows(rows, source.validate_row, source)
    return rows


class RowFromArray(list[Any]):
    """A row of the caller's array, returned to the caller as a list."""

    columns: list[Any]  # their names, if the row came from a DataFrame


def is_array_input(X: Any) -> bool:
    """Return whether `X` came from an array, a DataFrame or a list of arrays."""
    if isinstance(X, ValidatedRows) and X.is_from_arrays:
        return True
    first = X[0] if isinstance(X, list | tuple) and X else X
    return type(first) is RowFromArray or hasattr(first, "__array__")


def get_column_names(X: Any) -> list[Any]:
    """Return the column names of a DataFrame or of its split rows, or else []."""
    if hasattr(X, "columns"):
        return list(X.columns)
    if isinstance(X, list | tuple) and X and type(X[0]) is RowFromArray:
        return list(getattr(X[0], "columns", []))
    return []


def export_rows(rows: list[Any], source: Any) -> list[Any]:
    """Return `rows` as a plain list, marked as array rows if `source` held arrays."""
    if not is_array_input(source):
        return list(rows)
    return [RowFromArray(row) if type(row) is list else row for row in rows]


def materialize_iterator(values: Any) -> Any:
    """Return `values` as a list if it is an iterator, and otherwise unchanged."""
    return list(values) if isinstance(values, Iterator) else values


def validate_list(values: Any, name: str) -> list[Any]:
    """Return the items of a list, tuple, range, array, Series or DataFrame as a list."""
    if type(values) in (list, tuple, RowFromArray):
        return list(values)
    if isinstance(values, ValidatedRows):
        return values
    _check_is_dense(values, name)
    if hasattr(values, "to_numpy"):  # looping over a frame would give its column names
        values = values.to_numpy()
    if hasattr(values, "tolist"):
        values = values.tolist()
    is_unsupported = isinstance(values, str | bytes | Mapping | Set)
    if is_unsupported or not isinstance(values, Iterable):
        raise InputTypeError(f"{name} must be a list, not {reprlib.repr(values)}.")
    return list(values)


def _check_is_dense(values: Any, name: str) -> None:
    if hasattr(values, "toarray"):
        raise InputTypeError(
            f"{name} is a sparse matrix, which is not supported. "
            "Convert it with its toarray() method."
        )


def validate_nonempty_list(values: Any, name: str) -> list[Any]:
    """Return `values` as a list. Raise ValueError if it is empty."""
    items = validate_list(values, name)
    if not items:
        raise InputValueError(f"{name} is empty. Give it at least one item.")
    return items


def is_missing(value: Any) -> bool:
    """Return whether `value` is None, NaN, or pandas's NA or NaT."""
    if isinstance(value, float | Decimal | Real):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def validate_item(value: Any, name: str) -> Any:
    """Return `value` as a Python object. Raise ValueError if it is missing or infinite."""
    _check_is_dense(value, name)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if is_missing(value):
        raise InputValueError(
            f"{name} is {value!r}, a missing value. "
            "Drop that row, or impute it with SimpleImputer."
        )
    if value in (math.inf, -math.inf):
        raise InputValueError(f"{name} is {value!r}. Replace it with a finite number.")
    return value


def validate_number(value: Any, name: str) -> float:
    """Return `value` as a finite float. Raise TypeError if it is not a real number."""
    if type(value) is not int:
        value = validate_item(value, name)
    if not isinstance(value, int | Real | Decimal):
        raise InputTypeError(_describe_non_number(value, name))
    try:
        return float(value)
    except OverflowError:
        raise InputValueError(
            f"{name} is too large for a float. Scale it down."
        ) from None


def _describe_non_number(value: Any, name: str) -> str:
    if isinstance(value, date | time | timedelta):
        return (
            f"{name} is {value}, a date or time, not a real number. "
            "Convert it to one, such as a count of days."
        )
    message = f"{name} is {reprlib.repr(value)}, not a real number."
    if isinstance(value, str):
        return f"{message} Convert it with float(), or use TableEncoder for categories."
    return f"{message} Convert this {type(value).__name__} to one."


def are_finite_numbers(values: Iterable[Any]) -> bool:
    """Return whether the sum of `values` is a finite float, so each is a finite number."""
    try:
        total = sum(values, 0.0)
    except TypeError, OverflowError:
        return False
    return type(total) is float and math.isfinite(total)


def validate_vector(values: Any, name: str) -> list[float]:
    """Return `values` as a non-empty list of finite floats."""
    items = validate_nonempty_list(values, name)
    if are_finite_numbers(items):
        return list(map(float, items))
    return [validate_number(item, f"{name}[{i}]") for i, item in enumerate(items)]


def validate_cells(values: Any, name: str, allow_strings: bool = False) -> list[Any]:
    """Return a non-empty list of finite floats, None for missing values, and any strings."""
    cells = validate_nonempty_list(values, name)
    for j, cell in enumerate(cells):
        if cell is None or (type(cell) is float and math.isfinite(cell)):
            continue
        if allow_strings and isinstance(cell, str):
            if type(cell) not in (str, Category):
                cells[j] = str(cell)
        else:
            cells[j] = (
                None if is_missing(cell) else validate_number(cell, f"{name}[{j}]")
            )
    return cells


def validate_table_row(values: Any, name: str) -> list[Any]:
    """Return `values` as a list of finite floats, strings, and None for missing values."""
    return validate_cells(values, name, allow_strings=True)


def validate_sequence(values: Any, name: str) -> Any:
    """Return a string unchanged, and any other sequence as a list of validated items."""
    if isinstance(values, str | bytes):
        return values
    items = validate_list(values, name)
    if are_finite_numbers(items):
        return items
    return [validate_item(item, f"{name}[{i}]") for i, item in enumerate(items)]


def validate_mixed_row(values: Any, name: str) -> list[Any]:
    """Return `values` as a list of categories and numbers, with every number a float."""
    if isinstance(values, str | bytes):
        values = list(values)
    cells = validate_list(values, name)
    for j, cell in enumerate(cells):
        if type(cell) is str or (type(cell) is float and math.isfinite(cell)):
            continue
        cells[j] = validate_item(cell, f"{name}[{j}]")
        if isinstance(cells[j], Real | Decimal):
            cells[j] = validate_number(cells[j], f"{name}[{j}]")
    return cells


def validate_pair(
    a: Row, b: Row, validate_row: RowValidator = validate_vector
) -> tuple[Row, Row]:
    """Return `a` and `b` as validated rows. Raise ValueError if their lengths differ."""
    a, b = validate_row(a, "a"), validate_row(b, "b")
    check_same_length(a, "a", b, "b")
    return a, b


def validate_rows(
    X: Any, validate_row: RowValidator = validate_vector, *, ragged: bool = False
) -> list[Row]:
    """Return the validated rows of `X`, which must have equal lengths unless `ragged`."""
    if isinstance(X, ValidatedRows) and X.validate_row is validate_row:
        return X
    rows = validate_list(X, "X")
    if not rows:
        raise InputValueError("X has no rows. Give it at least one.")
    if not ragged and isinstance(rows[0], Real):
        raise InputTypeError(
            f"X[0] is {rows[0]!r}, not a row. X is a list of rows: "
            "write [[1, 2]] for one row, or [[1], [2]] for one feature."
        )
    rows = ValidatedRows(
        [validate_row(row, f"X[{i}]") for i, row in enumerate(rows)], validate_row, X
    )
    if names := get_column_names(X):
        rows.columns = names
    if not ragged and len(set(map(len, rows))) > 1:
        for i, row in enumerate(rows):
            check_same_length(rows[0], "X[0]", row, f"X[{i}]")
    return rows


def validate_labels(values: Any, name: str = "y") -> list[Label]:
    """Return `values` as a non-empty list of only numbers, or only strings."""
    labels = validate_nonempty_list(values, name)
    if set(map(type, labels)) in ({int}, {str}):
        return labels
    for i, label in enumerate(labels):
        if is_missing(label):
            raise InputValueError(
                f"{name}[{i}] is {label!r}. Give that row a value, or drop it."
            )
        label = validate_item(label, f"{name}[{i}]")
        labels[i] = label
        if not isinstance(label, Real | str):
            raise InputTypeError(
                f"{name}[{i}] is {reprlib.repr(label)}. "
                "Give each row one label: a number or a string."
            )
        if isinstance(label, str) != isinstance(labels[0], str):
            raise InputTypeError(
                f"{name}[0] is {labels[0]!r} but {name}[{i}] is {label!r}. "
                "Make the labels all numbers or all strings."
            )
    return labels


def validate_targets(rows: Sized, y: Any) -> list[Label]:
    """Return `y` as a list of labels. Raise ValueError unless it has one for each row."""
    labels = validate_labels(y)
    check_same_length(rows, "X", labels, "y")
    return labels


def validate_integer(value: Any, name: str, minimum: int = 1) -> int:
    """Return `value` as an int. Raise ValueError if it is below `minimum`."""
    message = f"{name} must be an integer of at least {minimum}, not {value!r}."
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputTypeError(message)
    if int(value) < minimum:
        raise InputValueError(message)
    return int(value)


def validate_exponent(p: Any) -> float:
    """Return the `p` of a p-norm as a float. It must be positive, and may be infinite."""
    message = f"p must be a positive number or math.inf, not {p!r}."
    if isinstance(p, bool) or not isinstance(p, Real):
        raise InputTypeError(message)
    if math.isnan(p) or float(p) <= 0:
        raise InputValueError(message)
    return float(p)


def check_same_length(a: Sized, a_name: str, b: Sized, b_name: str) -> None:
    """Raise ValueError if `a` and `b` have different lengths."""
    if len(a) != len(b):
        raise InputValueError(
            f"{a_name} has length {len(a)} but {b_name} has length {len(b)}. "
            "Give them the same length."
        )


def check_choice(value: Any, name: str, choices: Iterable[str]) -> None:
    """Raise ValueError if `value` is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputValueError(
            f"Unknown {name} {value!r}. Use one of: {', '.join(choices)}."
        )
