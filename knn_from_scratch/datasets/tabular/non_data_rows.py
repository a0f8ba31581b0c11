"""Rows that are not examples: unlabelled rows, titles, footnotes and summary rows."""

import math
import re
from typing import NoReturn

from knn_from_scratch.library.errors import InputValueError

from .cells import normalize_text, parse_number
from .lines import Line
from .options import ColumnOptions
from .raw_column import RawColumn, format_list_option
from .raw_table import RawTable

MAX_SUMMARY_ROWS = 8

_SUMMARY_WORD = (
    r"(grand|sub)?totals?|sum|mean|average|avg|median|st(andar)?d\.?(dev|err)\w*"
)
# These could be a feature's categories, so they count only in the label column.
_SUMMARY_LABEL = r"s\.?[de]|std|stdev|var(iance)?|(min|max)(imum)?|count"


def drop_unlabelled_rows(table: RawTable, options: ColumnOptions) -> int:
    """Remove the rows of `table` whose label is missing, and return their number."""
    column = table.extract_column(
        options.label, options.get_missing_tokens(options.label)
    )
    if not column.counts:
        raise InputValueError(
            f"The label {column.name!r} is empty. Choose another column."
        )
    table.rows = [row for row in table.rows if row.cells[column.index] in column.counts]
    if tokens := sorted(set(column.cells) - set(column.counts) - {""}):
        note = f"A label of {' or '.join(tokens)} is a missing value."
        if column.index not in options.column_missing_tokens:
            option = format_list_option("missing", ["?"])
            note += f" If it is a class, list the missing-value tokens: {option}."
        table.notes.append(note)
    unapplied_tokens = [
        token
        for token in options.global_missing_tokens
        if parse_number(token) in column.numbers.values()
    ]
    if unapplied_tokens:
        table.notes.append(
            f"A label of {' or '.join(unapplied_tokens)} is still a class. If it is a "
            f"missing value, pass {column.format_missing_option(unapplied_tokens)}."
        )
    return len(column.cells) - len(table.rows)


def check_no_annotation_rows(columns: list[RawColumn], label_column: RawColumn) -> None:
    """Raise ValueError for a title, a footnote, or a row with a word such as "Total"."""
    for row in label_column.rows[0], label_column.rows[-1]:
        has_only_label = len([cell for cell in row.cells if cell]) == 1
        if has_only_label and label_column.counts[row.cells[label_column.index]] == 1:
            raise InputValueError(
                f"Line {row.number} looks like a title or a footnote. Delete it."
            )
    for column in columns:
        _check_no_summary_word(column, is_label=column is label_column)


def _check_no_summary_word(column: RawColumn, is_label: bool) -> None:
    """Search `column` upwards from its end, and stop at the first frequent value."""
    max_count = 2 if len(column.cells) > 20 else 1
    for row in reversed(column.rows[-MAX_SUMMARY_ROWS:]):
        cell = row.cells[column.index]
        if column.counts[cell] > max_count:
            return
        if cell in column.counts and _is_summary_word(cell, is_label):
            _raise_summary_row(row)


def _is_summary_word(cell: str, is_label: bool) -> bool:
    pattern, parts = _SUMMARY_WORD, [cell]
    if is_label:
        pattern = f"{_SUMMARY_WORD}|{_SUMMARY_LABEL}"
        parts += cell.split()  # as in "cat Average"
    return any(
        re.fullmatch(f"({pattern})[.:]?", normalize_text(part)) for part in parts
    )


def check_no_sum_row(numeric_columns: list[list[float | None]], last_row: Line) -> None:
    """Raise ValueError if the last value of most columns is the sum of the others."""
    is_sum = []
    for *values, last_value in numeric_columns:
        terms = list(filter(None, values))
        if last_value is not None and len(terms) > 3:
            is_sum.append(math.isclose(last_value, sum(terms), rel_tol=1e-3))
    if sum(is_sum) > len(is_sum) / 2:
        _raise_summary_row(last_row)


def _raise_summary_row(row: Line) -> NoReturn:
    raise InputValueError(
        f"Line {row.number} looks like a totals row, not data. Delete every summary row."
    )
