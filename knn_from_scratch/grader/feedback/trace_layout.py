"""Format the rows of a trace: the line number, the code, and the values it produced."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ...library.messages import escape_text

MAX_CODE_COLUMN_WIDTH = 46
MIN_VALUES_WIDTH = 24
CONTINUATION_INDENT = " " * 11


class TraceRow(NamedTuple):
    """A statement or subexpression of the student's, with the values that it produced."""

    line: int
    code: str
    values: list[str]  # the first of its `value_count` values
    value_count: int
    last_value: str  # empty if it was not recorded
    note: str  # such as "never ran"
    priority: int  # a trace that is too long omits the highest numbers first


def format_full_trace(rows: list[TraceRow], width: int) -> list[str]:
    """Return every row with all its recorded values, wrapped to `width` columns."""
    lines = []
    for row, prefix in zip(rows, _format_prefixes(rows)):
        text = _format_values(row, max_length=10**6)
        if len(prefix.rstrip()) > width:
            *first_lines, last_line = _wrap_text(prefix, "", width)
            lines += first_lines
            prefix = f"{last_line}  "
        if len(prefix + text) <= width:
            lines.append((prefix + text).rstrip())
        else:
            lines.append(prefix.rstrip())
            lines += _wrap_text(text, CONTINUATION_INDENT, width)
    return lines


def format_short_trace(
    rows: list[TraceRow], width: int, max_lines: int, footer: str
) -> list[str]:
    """Return at most `max_lines` lines, which end in `footer` if they omit anything."""
    full_trace = format_full_trace(rows, width)
    if len(full_trace) <= min(max_lines, 2 * len(rows)):
        return full_trace
    # Among rows of equal priority, those in the middle are omitted first.
    ranking = sorted(
        range(len(rows)), key=lambda i: (rows[i].priority, min(i, len(rows) - 1 - i))
    )
    shown = ranking[: max(max_lines - 1, 0)]
    remaining_line_count = max_lines - 1 - len(shown)
    prefixes = _format_prefixes(rows)
    lines_by_index = {}
    for index in shown:
        row, prefix = rows[index], prefixes[index]
        text = _format_values(row, width - len(CONTINUATION_INDENT))
        if remaining_line_count and len(prefix + text) > width:
            remaining_line_count -= 1
            code_line = escape_text(prefix.rstrip(), width)
            lines_by_index[index] = [code_line, CONTINUATION_INDENT + text]
        else:
            max_prefix_length = width - min(len(text), MIN_VALUES_WIDTH)
            if len(prefix) > max_prefix_length:
                prefix = escape_text(prefix.rstrip(), max_prefix_length - 2) + "  "
            text = _format_values(row, width - len(prefix))
            lines_by_index[index] = [(prefix + text).rstrip()]
    lines = [line for index in sorted(shown) for line in lines_by_index[index]]
    return [*lines, footer]


def _format_prefixes(rows: list[TraceRow]) -> list[str]:
    """Return each row's line number and code, padded to the column of the values."""
    codes = [escape_text(row.code) for row in rows]
    lengths = [len(code) for code in codes if len(code) <= MAX_CODE_COLUMN_WIDTH]
    code_width = max(lengths, default=0)
    return [f"{row.line:>5}  {code:<{code_width}}  " for row, code in zip(rows, codes)]


def _format_values(row: TraceRow, max_length: int) -> str:
    """Return the longest format of the values and note of `row` within `max_length`."""
    for values in _abbreviate_values(row):
        text = "; then ".join(filter(None, [values, row.note]))
        if len(text) <= max_length:
            return escape_text(text, max_length)
    return escape_text(row.note or ", ".join(row.values), max_length)


def _abbreviate_values(row: TraceRow) -> Iterator[str]:
    """Yield the values of `row` as strings of decreasing length."""
    if len(row.values) == row.value_count:
        yield ", ".join(row.values)
    trailing_values = ["...", row.last_value] if row.last_value else ["..."]
    for count in range(min(len(row.values), row.value_count - 2), 0, -1):
        yield f"{', '.join(row.values[:count] + trailing_values)} ({row.value_count} values)"
    if row.value_count > 1:
        yield f"{row.values[0]}, ..."


def _wrap_text(text: str, indent: str, width: int) -> list[str]:
    return textwrap.wrap(
        text, width, initial_indent=indent, subsequent_indent=CONTINUATION_INDENT
    )
