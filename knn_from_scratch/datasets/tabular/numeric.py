"""From a column of strings to numbers: units, decimal and thousands separators."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .cells import normalize_unit, parse_number
from .raw_column import MAX_WORDS_IN_NUMERIC_COLUMN, RawColumn

MAX_CATEGORIES = 100
DECIMAL_POINT_CURRENCIES = {"$", "£"}  # so the comma in $1,200 separates thousands

_OTHER_SEPARATOR = {".": ",", ",": "."}
_AMBIGUOUS_NUMERAL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # as in 1,234
# By decimal separator: a numeral with one kind of thousands separator.
_GROUPED_NUMERAL = {
    decimal: re.compile(
        rf"[-+]?[1-9]\d{{0,2}}(?P<separator>[{thousands}'’\s])\d{{3}}"
        rf"((?P=separator)\d{{3}})*([{decimal}]\d+)?"
    )
    for decimal, thousands in _OTHER_SEPARATOR.items()
}


@dataclass
class NumberFormat:
    """The format of a numeric column. A field is "" if the column has no such part."""

    unit: str = ""
    decimal_separator: str = ""
    thousands_separator: str = ""


def detect_decimal_separator(columns: Iterable[RawColumn]) -> str:
    """Return the decimal separator that most `columns` show unambiguously, or ""."""
    votes = Counter(
        separator for column in columns for separator in _find_decimal_examples(column)
    )
    return max(votes, key=lambda separator: (votes[separator], separator), default="")


def _find_decimal_examples(column: RawColumn) -> dict[str, str]:
    """Return each decimal separator that `column` implies, with a cell that implies it."""
    examples = {}
    for separator in _OTHER_SEPARATOR:
        for cell in column.numbers:
            if separator in cell and not _AMBIGUOUS_NUMERAL.fullmatch(cell):
                examples[separator] = cell
                break
    for cell, (numeral, _) in column.quantities.items():
        separators = re.findall("[.,]", numeral)
        if separators and not _AMBIGUOUS_NUMERAL.fullmatch(numeral):
            last = separators[-1]
            is_decimal = separators.count(last) == 1  # false for 1,200,000
            examples.setdefault(last if is_decimal else _OTHER_SEPARATOR[last], cell)
    return examples


def parse_numbers(
    column: RawColumn,
    decimal_separator: str,
    delimiter: str,
    training_format: NumberFormat | None = None,
) -> tuple[list[float | None], NumberFormat]:
    """Return each row's number, or None if it is missing or invalid, and the format.

    `decimal_separator` and `delimiter` are the file's. For new rows, `training_format` is
    that of the training column. Each invalid cell is recorded in `column.problems`.
    """
    # In new rows the column is a feature, so no option can drop it or change its type.
    alternatives = [] if training_format else ["ignore"]
    if alternatives and len(column.counts) <= MAX_CATEGORIES:
        alternatives.append("categorical")
    suffix = f", or pass {column.format_options(*alternatives)}" if alternatives else ""

    unit = _check_units(column, training_format, suffix)
    numerals = {cell: cell for cell in column.numbers}
    numerals |= {cell: numeral for cell, (numeral, _) in column.quantities.items()}
    if decimal_separator:
        _check_decimal_separator(column, decimal_separator, suffix)
    else:
        decimal_separator = _resolve_ambiguous_separator(
            column, numerals, unit, delimiter, training_format, suffix
        )
    number_format = NumberFormat(unit, decimal_separator)

    values: dict[str, float | None] = dict(column.numbers)
    thousands_separator = _OTHER_SEPARATOR[decimal_separator or "."]
    for cell, numeral in numerals.items():
        if cell in column.quantities or thousands_separator in cell:
            if match := _GROUPED_NUMERAL[decimal_separator or "."].fullmatch(numeral):
                number_format.thousands_separator = match["separator"]
                numeral = numeral.replace(match["separator"], "")
            values[cell] = parse_number(numeral)

    if invalid := [cell for cell in column.non_numbers if values.get(cell) is None]:
        _record_invalid_cells(column, invalid, alternatives)
    if column.missing_numbers:  # the token 0 also matches $0
        values = {c: v for c, v in values.items() if v not in column.missing_numbers}
    return list(map(values.get, column.cells)), number_format


def _record_invalid_cells(
    column: RawColumn, invalid_cells: list[str], alternatives: list[str]
) -> None:
    options = [column.format_options(name) for name in alternatives]
    if len(invalid_cells) <= MAX_WORDS_IN_NUMERIC_COLUMN:
        options.insert(0, column.format_missing_option(invalid_cells))
    suffix = f", or pass {' or '.join(options)}" if options else ""
    column.problems.append(
        f"{column.describe_cell(invalid_cells[0])} is not a number, in a numeric "
        f"column. Correct it{suffix}."
    )


def _check_units(
    column: RawColumn, training_format: NumberFormat | None, suffix: str
) -> str:
    """Return the unit of `column`. Record a problem if a cell has another unit."""
    cells_by_unit: dict[str, list[str]] = {}
    if column.numbers:
        cells_by_unit[""] = list(column.numbers)
    for cell, (_, unit) in column.quantities.items():
        cells_by_unit.setdefault(normalize_unit(unit), []).append(cell)

    if training_format:
        unit = training_format.unit
        for other_unit, cells in cells_by_unit.items():
            if other_unit not in ("", normalize_unit(unit)):
                expected = f"the unit {unit!r}" if unit else "no unit"
                column.problems.append(
                    f"{column.describe_cell(cells[0])} has another unit than the "
                    f"training rows, which have {expected}. Convert it."
                )
                break
        return unit

    examples = [cells[0] for cells in sorted(cells_by_unit.values(), key=len)]
    if len(examples) > 1:
        column.problems.append(
            f"{column.describe_cell(examples[0])} and "
            f"{column.describe_cell(examples[-1])} have different units. "
            f"Convert the column to one unit{suffix}."
        )
    if examples and examples[-1] in column.quantities:
        return column.quantities[examples[-1]].unit
    return ""


def _check_decimal_separator(column: RawColumn, expected: str, suffix: str) -> None:
    """Record a problem if `column` implies another decimal separator than `expected`."""
    unexpected = _OTHER_SEPARATOR[expected]
    if cell := _find_decimal_examples(column).get(unexpected):
        column.problems.append(
            f"{column.describe_cell(cell)} implies the decimal separator "
            f"{unexpected!r}, but other numbers have {expected!r}. "
            f"Save the file with decimal points{suffix}."
        )


def _resolve_ambiguous_separator(
    column: RawColumn,
    numerals: dict[str, str],
    unit: str,
    delimiter: str,
    training_format: NumberFormat | None,
    suffix: str,
) -> str:
    """Return the decimal separator of a column that has only numerals like 850 and 1,200.

    Record a problem unless the training rows or the currency determine it. A point is
    taken as decimal, except in a file with semicolons or in a column with hundreds.
    """
    for separator in ",.":
        cell = next(
            (c for c, numeral in numerals.items() if separator in numeral), None
        )
        if cell:
            break
    else:
        return ""
    if training_format and separator == training_format.decimal_separator:
        return separator
    if training_format and separator == training_format.thousands_separator:
        return _OTHER_SEPARATOR[separator]
    if unit in DECIMAL_POINT_CURRENCIES:
        return "."
    has_hundreds = any(re.fullmatch(r"-?\d{3}", text) for text in numerals.values())
    if separator == "," or delimiter == ";" or has_hundreds:
        column.problems.append(
            f"{column.describe_cell(cell)} could have a decimal or thousands separator. "
            f"Append a 0 to one decimal, or remove the thousands separators{suffix}."
        )
    return "."
