"""From lines of cells to a table of strings: its width, its title and its header."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.messages import escape_text, format_option

from .cells import (
    DEFAULT_MISSING_TOKENS,
    NUMERIC_MISSING_TOKENS,
    normalize_text,
    normalize_unit,
    parse_number,
    parse_quantity,
)
from .lines import Line, read_lines
from .raw_column import RawColumn

HEADER_SAMPLE_SIZE = 1000  # the lines that header detection examines


@dataclass
class RawTable:
    """Rows of equal width, whose cells are still strings."""

    header: list[str] | None
    rows: list[Line]
    delimiter: str = ","
    notes: list[str] = field(default_factory=list)

    @cached_property
    def names(self) -> list[str]:
        """A unique name for each column. An empty or repeated name gets its number."""
        header = self.header or [""] * len(self.rows[0].cells)
        counts = Counter(map(normalize_text, header))
        names = []
        for number, name in enumerate(header, 1):
            if not name or counts[normalize_text(name)] > 1:
                name = f"{name} column {number}"
            names.append(" ".join(name.split()))
        return names

    @cached_property
    def _name_set(self) -> set[str]:
        return set(self.names)

    def get_argument(self, index: int) -> str:
        """Return the name or number by which an option can refer to a column."""
        name, number = self.names[index], str(index + 1)
        is_shell_safe = re.fullmatch(r"\w[\w.-]*", name)
        # An option reads digits as a name if it can, so a number may be unusable.
        return name if is_shell_safe or number in self._name_set else number

    def extract_column(self, index: int, missing_tokens: Collection[str]) -> RawColumn:
        """Return the column at `index`, in which `missing_tokens` are missing values."""
        return RawColumn(
            index,
            self.names[index],
            header=self.header[index] if self.header else None,
            argument=self.get_argument(index),
            cells=[row.cells[index] for row in self.rows],
            rows=self.rows,
            missing_tokens=missing_tokens,
        )


def read_table(
    path: Path,
    encoding: str,
    header: bool | None,
    column_name: str,
    may_be_one_number: bool = False,
) -> RawTable:
    """Return the table at `path`. If `header` is None, `column_name` helps to detect one."""
    lines, delimiter = read_lines(
        path, encoding, may_be_one_number, column_name if header else ""
    )
    width = _detect_width(lines)

    notes = []
    start = next((i for i, line in enumerate(lines) if not _is_title(line, width)), 0)
    if start > 0 and header is not False and _detect_header(lines[start:], column_name):
        notes.append(f"Skipped a title: the header is line {lines[start].number}.")
        lines = lines[start:]

    for line in lines:
        _check_quotes(line, width, delimiter)
        _check_width(line, width, is_first=line is lines[0])
        del line.cells[width:]

    first, *body = lines
    if header is None:
        header = _detect_header(lines, column_name) if width > 1 else False
    if header is None:
        raise InputValueError(
            f"Line {first.number} ({escape_text(', '.join(first.cells), 80)}) could be "
            f"a header or a row of data. Pass {format_option('header', True)} or "
            f"{format_option('header', False)}. If it is a title, delete it."
        )
    if not header:
        return RawTable(None, lines, delimiter, notes)
    if not body:
        raise InputValueError(
            "The file has one line. It needs a header, and rows below it."
        )
    for line in body:
        if line.cells == first.cells:
            raise InputValueError(f"Line {line.number} repeats the header. Delete it.")
    return RawTable(first.cells, body, delimiter, notes)


def _detect_width(lines: list[Line]) -> int:
    """Return the most frequent cell count, less any empty column at the end."""
    # Count from the bottom, so that a title or a header loses a tie.
    widths = Counter(len(line.cells) for line in reversed(lines))
    [(modal_width, _)] = widths.most_common(1)
    return min(modal_width, max(map(_measure_trimmed_width, lines)))


def _measure_trimmed_width(line: Line) -> int:
    """Return the number of cells in `line`, without its trailing empty cells."""
    width = len(line.cells)
    while not line.cells[width - 1]:
        width -= 1
    return width


def _is_title(line: Line, width: int) -> bool:
    """Return whether `line` is a comment, or mostly empty."""
    if line.cells[0].startswith("# ") and len(line.cells) != width:
        return True
    nonempty_count = len([cell for cell in line.cells if cell])
    return nonempty_count < min(width, 2) or nonempty_count < width / 2


def _check_quotes(line: Line, width: int, delimiter: str) -> None:
    """Raise ValueError if a quoted cell of `line` contains a whole row."""
    for cell in line.cells:
        if "\n" in cell and width > 1:
            parts = [cell, *cell.split("\n")]
            if any(part.count(delimiter) == width - 1 for part in parts):
                raise InputValueError(
                    f"Line {line.number} opens a quote and does not close it."
                )


def _check_width(line: Line, width: int, is_first: bool) -> None:
    """Raise ValueError unless `line` has `width` cells, apart from trailing empty ones."""
    if len(line.cells) < width:
        cell_count = len(line.cells)
    elif (cell_count := _measure_trimmed_width(line)) <= width:
        return
    if is_first:
        hint = "If it is the header, give every column one name. If it is a title"
    else:
        hint = "Write ? for a missing value, and check its quotes. If it is a footnote"
    raise InputValueError(
        f"Line {line.number} has {cell_count} cell(s), but most lines have {width}. "
        f"{hint}, delete it."
    )


def _detect_header(lines: list[Line], column_name: str) -> bool | None:
    """Return whether the first of `lines` is a header, or None if that is ambiguous."""
    first = lines[0].cells
    body = [
        line
        for line in lines[:HEADER_SAMPLE_SIZE]
        if line.cells != first and len(line.cells) >= len(first)
    ]
    table = RawTable(first, body)
    first_numeric_cells = []  # the first cell of each numeric column
    first_cell_is_number = []  # for each of those, whether it is formatted like the cells below
    first_cell_repeats = []  # for each categorical column, whether its first cell is a category
    for index, top in enumerate(first):
        column = table.extract_column(index, missing_tokens=())
        if column.is_numeric:
            if top.lower() not in NUMERIC_MISSING_TOKENS:
                first_numeric_cells.append(top)
                first_cell_is_number.append(_fits_numeric_column(top, column))
        elif top and top.lower() not in DEFAULT_MISSING_TOKENS:
            categories = set(map(normalize_text, set(column.cells)))
            if body and len(categories) <= len(body) / 2:
                first_cell_repeats.append(normalize_text(top) in categories)

    # pandas writes 0, 1, 2, ... for columns that have no names.
    indices = list(range(len(first_numeric_cells)))
    are_indices = (
        len(indices) > 2 and list(map(parse_number, first_numeric_cells)) == indices
    )
    no_first_cell_repeats = bool(first_cell_repeats) and not any(first_cell_repeats)
    resembles_header = (
        not all(first_cell_is_number) or are_indices or no_first_cell_repeats
    )
    resembles_data = (
        any(first_cell_is_number)
        or sum(first_cell_repeats) > len(first_cell_repeats) / 2
    )
    if resembles_header != resembles_data:
        return resembles_header
    is_word = column_name != "" and parse_number(column_name) is None
    if is_word and normalize_text(column_name) in map(normalize_text, first):
        return True
    return None


def _fits_numeric_column(cell: str, column: RawColumn) -> bool:
    """Return whether `cell` is a number, with no unit or with a unit of `column`.

    So "100m" is a name above plain numbers, and a value above "400m".
    """
    if parse_number(cell) is not None:
        return True
    quantity = parse_quantity(cell)
    units = {"", *(normalize_unit(unit) for _, unit in column.quantities.values())}
    return quantity is not None and normalize_unit(quantity.unit) in units
