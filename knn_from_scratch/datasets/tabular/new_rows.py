"""Rows to predict, parsed by the same rules as the training rows."""

import csv
from pathlib import Path
from typing import Any

from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.messages import format_option

from .categories import parse_known_categories
from .cells import normalize_text
from .lines import Line
from .numeric import detect_decimal_separator, parse_numbers
from .raw_column import RawColumn, format_list_option, raise_problems
from .raw_table import RawTable, read_table
from .reader import FileDataset, prefix_errors
from .sentinels import check_sentinels, describe_possible_sentinels


def read_new_rows(
    path: Path, training: FileDataset, encoding: str
) -> tuple[RawTable, list[list[Any]]]:
    """Return the unparsed table at `path`, and the features of each of its rows."""
    with prefix_errors(path.name):
        table = read_table(
            path,
            encoding,
            header=training.table.header is not None,
            column_name=training.feature_names[0],
            may_be_one_number=_may_be_one_number(training),
        )
        return table, _parse_features(table, training)


def parse_typed_row(
    words: list[str], training: FileDataset
) -> tuple[list[Any], list[str]]:
    """Return the features of a row from the command line, and notes on it.

    `words` is like ["5.1,3.5"], ["5.1", "3.5"] or ["length=5.1", "width=3.5"].
    """
    cells = words
    if len(words) == 1:
        delimiter = ";" if ";" in words[0] or _may_be_one_number(training) else ","
        cells = next(csv.reader([" ".join(words[0].splitlines())], delimiter=delimiter))
    with prefix_errors("--row"):
        if cells and all("=" in cell for cell in cells):
            header = [cell.partition("=")[0].strip() for cell in cells]
            cells = [cell.partition("=")[2] for cell in cells]
        else:
            # Accept only the features, so that an extra value cannot shift the others.
            header = _match_layout(len(cells), [training.feature_names], training)
        cells = ["" if cell == "?" else cell for cell in map(str.strip, cells)]
        table = RawTable(header, [Line(1, cells)])
        [row] = _parse_features(table, training)
    return row, table.notes


def _may_be_one_number(training: FileDataset) -> bool:
    """Return whether a new row such as 4,1 may be one number with a comma in it."""
    if len(training.feature_names) > 1:
        return False
    has_comma_in_numbers = any(
        "," in (number_format.decimal_separator, number_format.thousands_separator)
        for number_format in training.number_formats.values()
    )
    return has_comma_in_numbers or training.table.delimiter != ","


def _parse_features(table: RawTable, training: FileDataset) -> list[list[Any]]:
    """Return the features of each row of `table`, and add to its notes."""
    names = _get_column_names(table, training)
    columns = _extract_feature_columns(table, names, training)
    decimal_separator = detect_decimal_separator(
        column for column in columns if column.name in training.number_formats
    )
    kept_names = {training.table.names[index] for index in training.options.keep}
    values: dict[RawColumn, list[Any]] = {}
    numeric_values = {}
    for feature_index, column in enumerate(columns):
        if column.name in training.categories:
            known_categories = training.categories[column.name]
            values[column] = parse_known_categories(column, known_categories)
            continue
        training_format = training.number_formats[column.name]
        numbers, _ = parse_numbers(
            column, decimal_separator, table.delimiter, training_format
        )
        if column.name not in kept_names and len(numbers) > 1:
            training_values = [row[feature_index] for row in training.data]
            observed = [value for value in training_values if value is not None]
            check_sentinels(column, numbers, observed)
        values[column] = numeric_values[column] = numbers
    for column in columns:
        if (
            column.problems
            and not table.header
            and column.cells[0] in column.non_numbers
        ):
            column.problems.append("If the first line is a header, delete it.")
        table.notes += column.notes
    raise_problems(columns)
    table.notes += describe_possible_sentinels(numeric_values)
    table.notes += _describe_unused_columns(names, training)
    return list(map(list, zip(*values.values())))


def _extract_feature_columns(
    table: RawTable, names: list[str], training: FileDataset
) -> list[RawColumn]:
    """Return the column of `table` for each feature. `names` are its columns' names."""
    indices = {normalize_text(name): index for index, name in enumerate(names)}
    missing_names = [
        n for n in training.feature_names if normalize_text(n) not in indices
    ]
    if missing_names:
        raise InputValueError(
            f"Columns are matched by name, and these are missing: {', '.join(missing_names)}. "
            "A file needs them in its first line."
        )
    columns = []
    for name in training.feature_names:
        training_index = training.table.names.index(name)
        tokens = training.options.get_missing_tokens(training_index)
        column = table.extract_column(indices[normalize_text(name)], tokens)
        # Options refer to the columns of the training file.
        column.name = name
        column.argument = training.table.get_argument(training_index)
        columns.append(column)
    return columns


def _get_column_names(table: RawTable, training: FileDataset) -> list[str]:
    """Return the names in the header, or those of the training layout of equal width."""
    if table.header:
        return table.names
    all_names = training.table.names
    unlabelled_names = [name for name in all_names if name != training.label_name]
    layouts = [training.feature_names, unlabelled_names, all_names]
    return _match_layout(len(table.names), layouts, training)


def _match_layout(
    width: int, layouts: list[list[str]], training: FileDataset
) -> list[str]:
    """Return the first of `layouts` that has `width` names."""
    features = training.feature_names
    if width == len(features):
        _check_feature_order(training)
    for names in layouts:
        if len(names) == width:
            return names
    message = (
        f"A row has {width} values, but there are {len(features)} features. "
        f"Give these, in order, with ? for a missing value: {', '.join(features)}."
    )
    if training.ignored:
        message += f" Left out in training: {', '.join(training.ignored)}."
    raise InputValueError(message)


def _check_feature_order(training: FileDataset) -> None:
    """Raise ValueError if positional values could follow either of two orders."""
    indices = training.options.features or []
    if indices != sorted(indices):
        arguments = list(map(training.table.get_argument, sorted(indices)))
        raise InputValueError(
            "Values without names are read in the training file's order, but the "
            f"features were listed in another. Pass "
            f"{format_list_option('features', arguments)}, and give the values in this "
            f"order: {', '.join(training.feature_names)}."
        )


def _describe_unused_columns(names: list[str], training: FileDataset) -> list[str]:
    """Return notes on each of `names` that is neither a feature nor the label."""
    used_names = set(
        map(normalize_text, [*training.feature_names, training.label_name])
    )
    ignored = set(map(normalize_text, training.ignored))
    unused = [name for name in names if normalize_text(name) not in used_names]
    notes = []
    if ignored_names := [name for name in unused if normalize_text(name) in ignored]:
        notes.append(
            f"Not used, since training left it out: {', '.join(ignored_names)}. "
            f"To use a column, pass {format_option('keep', 'NAME')}."
        )
    if unknown := [name for name in unused if normalize_text(name) not in ignored]:
        notes.append(
            f"Not used, since training has no such column: {', '.join(unknown)}."
        )
    return notes
