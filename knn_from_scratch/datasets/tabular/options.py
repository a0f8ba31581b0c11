"""The arguments of `load_csv` that name columns, resolved to column indices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.validation import validate_list

from .cells import DEFAULT_MISSING_TOKENS, normalize_text, parse_number
from .raw_table import RawTable

type ColumnName = str | int  # a name in any letter case, or a number from 1
type ColumnNames = Sequence[ColumnName] | ColumnName

MAX_LISTED_COLUMNS = 70


@dataclass
class ColumnOptions:
    """The options for each column, by its index."""

    label: int
    group: int | None
    features: list[int] | None  # in the order given
    ignore: set[int]
    keep: set[int]
    categorical: set[int]
    global_missing_tokens: list[str]
    column_missing_tokens: dict[int, list[str]]

    def get_missing_tokens(self, index: int) -> list[str]:
        """Return a column's tokens. A global numeric token excludes the label and group."""
        tokens = self.global_missing_tokens
        if index in (self.label, self.group):
            tokens = [token for token in tokens if parse_number(token) is None]
        return tokens + self.column_missing_tokens.get(index, [])

    def is_requested_feature(self, index: int) -> bool:
        """Return whether an option makes a column a feature, even if it is like an id."""
        if index in self.keep or index in (self.features or ()):
            return True
        return index in self.categorical and index != self.group

    def is_omitted(self, index: int) -> bool:
        """Return whether `features` was given, and neither it nor `keep` has `index`."""
        if self.features is None:
            return False
        return index not in self.features and index not in self.keep

    def may_be_feature(self, index: int) -> bool:
        """Return whether no option excludes a column from the features."""
        if index in self.ignore or self.is_omitted(index):
            return False
        return index != self.group or self.is_requested_feature(index)


def resolve_options(
    table: RawTable,
    *,
    label: ColumnName,
    group: ColumnName | None,
    features: ColumnNames | None,
    ignore: ColumnNames,
    keep: ColumnNames,
    categorical: ColumnNames,
    missing: Any,
) -> ColumnOptions:
    """Find the named columns in `table`. Raise ValueError if two arguments conflict."""
    global_tokens, column_tokens = _parse_missing_tokens(table, missing)
    options = ColumnOptions(
        label=_find_column(table, label),
        group=None if group is None else _find_column(table, group),
        features=None if features is None else _find_columns(table, features),
        ignore=set(_find_columns(table, ignore)),
        keep=set(_find_columns(table, keep)),
        categorical=set(_find_columns(table, categorical)),
        global_missing_tokens=global_tokens,
        column_missing_tokens=column_tokens,
    )
    if conflicts := options.ignore & options.keep:
        name = table.names[min(conflicts)]
        raise InputValueError(f"The column {name!r} cannot be both ignored and kept.")
    label_name = table.names[options.label]
    if options.label in [*options.keep, *(options.features or ())]:
        raise InputValueError(f"The label {label_name!r} cannot also be a feature.")
    if options.label == options.group:
        raise InputValueError(
            f"The label {label_name!r} cannot also be the group column."
        )
    return options


def _parse_missing_tokens(
    table: RawTable, missing: Any
) -> tuple[list[str], dict[int, list[str]]]:
    """Return the tokens for every column, and the COLUMN=TOKEN entries by column index."""
    global_tokens: list[str] = []
    column_tokens: dict[int, list[str]] = {}
    for entry in map(str, _wrap_in_list(missing, "missing")):
        column, equals_sign, token = entry.partition("=")
        if equals_sign and column.strip():
            index = _find_column(table, column)
            column_tokens.setdefault(index, []).append(token.strip())
        else:
            global_tokens.append(entry.strip())
    if column_tokens and not global_tokens:
        global_tokens = list(DEFAULT_MISSING_TOKENS)
    return global_tokens, column_tokens


def _wrap_in_list(items: Any, name: str) -> list[Any]:
    """Return `items` as a list. A string or a number becomes a list of one item."""
    if isinstance(items, str | int | float):
        return [items]
    return validate_list(items, name)


def _find_column(table: RawTable, column: ColumnName) -> int:
    """Return the index of `column`. A string of digits is tried as a name first."""
    names, key = list(map(normalize_text, table.names)), normalize_text(str(column))
    if isinstance(column, str) and key in names:
        return names.index(key)
    number = parse_number(key) if key.isdecimal() else None
    if number and number <= len(names):
        return int(number) - 1
    raise InputValueError(f"There is no column {column!r}. {describe_columns(table)}")


def _find_columns(table: RawTable, columns: ColumnNames) -> list[int]:
    """Return the distinct indices of `columns`. A string may be a comma-separated list."""
    names = set(map(normalize_text, table.names))
    indices = []
    for item in _wrap_in_list(columns, "columns"):
        if isinstance(item, str) and normalize_text(item) not in names:
            indices += [_find_column(table, part) for part in item.split(",")]
        else:
            indices.append(_find_column(table, item))
    return list(dict.fromkeys(indices))


def describe_columns(table: RawTable) -> str:
    """Return a sentence that lists each column with its number of distinct values."""
    entries = []
    for index, name in enumerate(table.names):
        column = table.extract_column(index, DEFAULT_MISSING_TOKENS)
        values = {
            column.numbers.get(cell, normalize_text(cell)) for cell in column.counts
        }
        title = f"{index + 1} {name[:40]}" if table.header else str(index + 1)
        entries.append(f"{title} ({len(values)})")
    if len(entries) > MAX_LISTED_COLUMNS:
        half = MAX_LISTED_COLUMNS // 2
        entries = [*entries[:half], "...", *entries[-half:]]
    listing = ", ".join(entries)
    return f"The columns, with their numbers of distinct values, are: {listing}."
