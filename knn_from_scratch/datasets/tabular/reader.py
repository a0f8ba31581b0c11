"""Read a user's data file. docs/your-own-data.md states the rules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knn_from_scratch.library.errors import InputTypeError, InputValueError
from knn_from_scratch.library.messages import escape_text, format_option
from knn_from_scratch.neighbors import Label

from ..bundled import Dataset
from .categories import parse_categories, parse_groups, parse_labels
from .cells import DEFAULT_MISSING_TOKENS, normalize_text
from .features import select_features
from .leakage import RowContext
from .non_data_rows import (
    check_no_annotation_rows,
    check_no_sum_row,
    drop_unlabelled_rows,
)
from .numeric import NumberFormat, detect_decimal_separator, parse_numbers
from .options import (
    ColumnName,
    ColumnNames,
    ColumnOptions,
    describe_columns,
    resolve_options,
)
from .raw_column import RawColumn, raise_problems
from .raw_table import RawTable, read_table
from .sentinels import describe_possible_sentinels


@dataclass(repr=False, kw_only=True)
class FileDataset(Dataset):
    """A Dataset with a record of how it was read. `target` has the labels as written."""

    table: RawTable  # the labelled rows as strings, with their line numbers
    options: ColumnOptions
    groups: list[int] | None  # each row's group, if a group column was named
    ignored: dict[str, str]  # each excluded column, with the reason
    unlabelled: int  # the number of rows that were dropped for a missing label
    categories: dict[str, set[str]]  # of each categorical feature
    number_formats: dict[str, NumberFormat]  # of each numeric feature
    notes: list[str]  # on skipped lines, merged spellings, conversions and outliers

    @property
    def label_name(self) -> str:
        return self.table.names[self.options.label]

    @property
    def group_name(self) -> str | None:
        index = self.options.group
        return None if index is None else self.table.names[index]

    @property
    def requested_features(self) -> list[str] | None:
        """The names in the `features` argument, in the order given."""
        if self.options.features is None:
            return None
        return [self.table.names[index] for index in self.options.features]


def load_csv(
    path: str | Path,
    label: ColumnName | None = None,
    *,
    group: ColumnName | None = None,
    features: ColumnNames | None = None,
    ignore: ColumnNames = (),
    keep: ColumnNames = (),
    categorical: ColumnNames = (),
    missing: Sequence[Any] | str = DEFAULT_MISSING_TOKENS,
    header: bool | None = None,
    encoding: str = "utf-8",
    return_X_y: bool = False,
) -> Any:
    """Return the table at `path`, with `label` as its target. A cell is a float, str or None.

    Rows with the same value in the `group` column get the same number in the result's
    `groups`. Ids are excluded from the features, unless `keep` or `features` names them.
    `categorical` columns are read verbatim. `missing` lists the missing-value tokens, for
    every column or as "COLUMN=TOKEN". One ValueError lists every ambiguous column.

    >>> from knn_from_scratch.datasets.bundled import get_bundled_path
    >>> load_csv(get_bundled_path("iris"), label="Class", ignore=[1, 2]).data[0]
    [1.4, 0.2]
    """
    if not isinstance(path, str | Path):
        raise InputTypeError(f"path must be a str or a Path, got {path!r}.")
    if return_X_y and group is not None:
        raise InputValueError(
            f"return_X_y=True would discard the groups of group={group!r}. Omit it."
        )
    path = Path(path)
    with prefix_errors(path.name):
        table = read_table(path, encoding, header, str(label or ""))
        if len(table.names) < 2:
            raise InputValueError(
                "Only one column was found. "
                "Separate the cells with commas, semicolons, tabs, bars or spaces."
            )
        if label is None:
            raise InputValueError(
                f"Name the label column with {format_option('label', 'NAME')}. "
                f"{describe_columns(table)}"
            )
        options = resolve_options(
            table,
            label=label,
            group=group,
            features=features,
            ignore=ignore,
            keep=keep,
            categorical=categorical,
            missing=missing,
        )
        dataset = _build_dataset(table, options)
    dataset.DESCR = f"Read from {path.name}"
    return (dataset.data, dataset.target) if return_X_y else dataset


@contextmanager
def prefix_errors(source_name: str) -> Iterator[None]:
    """Start the message of any InputValueError with `source_name`."""
    try:
        yield
    except InputValueError as error:
        raise InputValueError(f"{escape_text(source_name)}: {error}") from None


def _build_dataset(table: RawTable, options: ColumnOptions) -> FileDataset:
    unlabelled_count = drop_unlabelled_rows(table, options)
    columns = [
        table.extract_column(index, options.get_missing_tokens(index))
        for index in range(len(table.names))
    ]
    label_column = columns[options.label]
    check_no_annotation_rows(columns, label_column)
    labels = parse_labels(label_column, verbatim=options.label in options.categorical)
    groups = None
    if options.group is not None:
        groups = parse_groups(
            columns[options.group], verbatim=options.group in options.categorical
        )

    columns.remove(label_column)
    values, formats = _parse_columns(columns, table.delimiter, options)
    check_no_sum_row([values[column] for column in formats], table.rows[-1])
    rows = RowContext(labels, groups, _find_distinct_rows(table))
    features, ignored, selection_notes = select_features(values, rows, options)
    raise_problems(
        [label_column, *(c for c in columns if options.may_be_feature(c.index))]
    )
    if not features:
        reasons = "".join(f" {name}: {reason}." for name, reason in ignored.items())
        raise InputValueError(
            f"No feature column is left.{reasons} Check the delimiter, or pass "
            f"{format_option('keep', 'NAME')} to use a column anyway."
        )

    numeric_values = {c: values[c] for c in features if c in formats}
    number_formats = {column.name: formats[column] for column in numeric_values}
    notes = [
        *table.notes,
        *(note for column in [label_column, *features] for note in column.notes),
        *_describe_number_formats(number_formats),
        *describe_possible_sentinels(numeric_values),
        *selection_notes,
    ]
    return FileDataset(
        data=list(map(list, zip(*(values[column] for column in features)))),
        target=labels,
        feature_names=[column.name for column in features],
        target_names=sorted(set(labels), key=_make_case_insensitive_key),
        table=table,
        options=options,
        groups=groups,
        ignored=ignored,
        unlabelled=unlabelled_count,
        categories={
            column.name: set(values[column]) - {None}
            for column in features
            if column not in formats
        },
        number_formats=number_formats,
        notes=notes,
    )


def _parse_columns(
    columns: list[RawColumn], delimiter: str, options: ColumnOptions
) -> tuple[dict[RawColumn, list[Any]], dict[RawColumn, NumberFormat]]:
    """Return the values of every column, and the format of each numeric one."""
    numeric_columns = {
        column
        for column in columns
        if not column.counts
        or (column.index not in options.categorical and column.is_numeric)
    }
    decimal_separator = detect_decimal_separator(
        column for column in numeric_columns if options.may_be_feature(column.index)
    )
    values: dict[RawColumn, list[Any]] = {}
    formats = {}
    for column in columns:
        if column in numeric_columns:
            values[column], formats[column] = parse_numbers(
                column, decimal_separator, delimiter
            )
        else:
            verbatim = column.index in options.categorical
            values[column] = parse_categories(column, verbatim)
    return values, formats


def _find_distinct_rows(table: RawTable) -> list[int]:
    """Return the index of the first of each set of identical lines."""
    first_indices: dict[tuple[str, ...], int] = {}
    for index, row in enumerate(table.rows):
        first_indices.setdefault(tuple(row.cells), index)
    return list(first_indices.values())


def _describe_number_formats(formats: dict[str, NumberFormat]) -> list[str]:
    """Return notes that name the columns with a unit or with thousands separators."""
    notes = []
    if units := [f"{name} ({f.unit})" for name, f in formats.items() if f.unit]:
        notes.append(f"Read as numbers, without the unit: {', '.join(units)}.")
    if names := [name for name, f in formats.items() if f.thousands_separator]:
        notes.append(f"Read with thousands separators: {', '.join(names)}.")
    return notes


def _make_case_insensitive_key(label: Label) -> tuple[Label, Label]:
    return (normalize_text(label) if isinstance(label, str) else label, label)
