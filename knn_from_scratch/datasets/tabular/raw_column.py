"""One column of strings. Parsing it records notes, and problems that stop the read."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from knn_from_scratch.library.errors import InputValueError
from knn_from_scratch.library.messages import (
    ON_COMMAND_LINE,
    escape_text,
    format_option,
)

from .cells import (
    NUMERIC_MISSING_TOKENS,
    Quantity,
    normalize_unit,
    parse_number,
    parse_quantity,
)
from .lines import Line

MAX_CODES_PER_SUFFIX = 5  # so 3G, 4G and 5G are categories
MAX_WORDS_IN_NUMERIC_COLUMN = 20
MAX_ORDINAL_LEVELS = 10

# "4G" and "36 months" may be categories. "5.1cm" and "70 kg" are always measurements.
_POSSIBLE_CODE = re.compile(r"-?(\d+[^\W\d]|[\d.,]+\s?[^\W\d][\w/]{4}).*")


@dataclass(eq=False)
class RawColumn:
    """The cells of one column. Its properties classify each distinct cell once."""

    index: int
    name: str
    header: str | None  # None if the file has no header
    argument: str  # the name or number by which an option refers to this column
    cells: list[str]
    rows: list[Line]  # the source of each cell
    missing_tokens: Collection[str] = ()
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @cached_property
    def missing_numbers(self) -> set[float | None]:
        """The values of the numeric tokens, so that the token -1 also matches -1.0."""
        return set(map(parse_number, self.missing_tokens)) - {None}

    @cached_property
    def counts(self) -> Counter[str]:
        """The number of occurrences of each cell that is not a missing value."""
        counts = Counter(self.cells)
        tokens = {"", *(token.lower() for token in self.missing_tokens)}
        missing_cells = [cell for cell in counts if cell.lower() in tokens]
        if self.missing_numbers:
            missing_cells += [
                cell for cell in counts if parse_number(cell) in self.missing_numbers
            ]
        for cell in missing_cells:
            del counts[cell]
        return counts

    @cached_property
    def numbers(self) -> dict[str, float]:
        """The value of each cell that is a plain number."""
        return {
            cell: value
            for cell in self.counts
            if (value := parse_number(cell)) is not None
        }

    @cached_property
    def non_numbers(self) -> list[str]:
        """The other distinct cells, except those that mean missing among numbers."""
        return [
            cell
            for cell in self.counts
            if cell not in self.numbers and cell.lower() not in NUMERIC_MISSING_TOKENS
        ]

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """The numeral and unit of each cell that is a formatted number."""
        return {
            cell: quantity
            for cell in self.non_numbers
            if (quantity := parse_quantity(cell))
        }

    @cached_property
    def is_numeric(self) -> bool:
        """Whether numbers make up most of the cells, or most of the distinct cells."""
        units = {cell: normalize_unit(q.unit) for cell, q in self.quantities.items()}
        unit_counts = Counter(units.values())
        words = [
            cell
            for cell in self.non_numbers
            if cell not in units
            or (
                unit_counts[units[cell]] <= MAX_CODES_PER_SUFFIX
                and _POSSIBLE_CODE.fullmatch(cell)
            )
        ]
        if len(words) > MAX_WORDS_IN_NUMERIC_COLUMN:
            return False
        values = [*self.numbers, *self.non_numbers]
        if not words:
            return bool(values)
        cell_count = sum(self.counts[value] for value in values)
        word_counts = [self.counts[word] for word in words]
        # Ordinal levels such as 2, 4 and "more": the words are too frequent to be typos.
        if (
            len(values) <= MAX_ORDINAL_LEVELS
            and min(word_counts) > 2 + cell_count / 20
            and all(value.isdigit() or value in words for value in values)
        ):
            return False
        return len(words) < len(values) / 2 or sum(word_counts) < cell_count / 2

    def describe_cell(self, cell: str) -> str:
        """Return `cell` in quotes, with the line number of its first occurrence."""
        return f"{cell[:40]!r} on line {self.rows[self.cells.index(cell)].number}"

    def format_options(self, *option_names: str) -> str:
        """Return the named options, applied to this column, as alternatives."""
        return " or ".join(
            format_list_option(name, [self.argument]) for name in option_names
        )

    def format_missing_option(self, tokens: Iterable[str]) -> str:
        """Return the option that makes `tokens` missing values in this column."""
        return format_list_option(
            "missing", [f"{self.argument}={token}" for token in tokens]
        )


def format_list_option(name: str, values: list[str]) -> str:
    """Return an option with one or more values, quoted for a shell or for Python."""
    if ON_COMMAND_LINE.get():
        return format_option(name, shlex.join(values))
    return format_option(name, values[0] if len(values) == 1 else values)


def raise_problems(columns: Iterable[RawColumn]) -> None:
    """Raise one ValueError with a line for each of `columns` that has a problem."""
    lines = []
    for column in sorted(columns, key=lambda column: column.index):
        if column.problems:
            name = "" if column.header is None else f" ({column.name[:40]})"
            line = f"Column {column.index + 1}{name}: {' '.join(column.problems)}"
            lines.append(escape_text(line, max_length=10_000))
    if len(lines) > 1:
        lines.insert(0, f"{len(lines)} columns need a decision.")
    if lines:
        raise InputValueError("\n  ".join(lines))
