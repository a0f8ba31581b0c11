"""Column types: which columns of a table are numeric, and which are categorical."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..distances import Row
from .errors import InputTypeError

MAX_DIGIT_CODES = 10  # up to this many strings such as "1" and "2" are categories
_NUMBER_STRING = re.compile(
    r"\s*[-+]?[$£€]?(\d+(,\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s?[%€]?\s*"
)


class Category(str):
    """A string that is known to be a category, even if it is numeric."""


def get_observed_columns(rows: list[Row]) -> list[list[Any]]:
    """Return each column of `rows`, without its missing values."""
    return [[x for x in column if x is not None] for column in zip(*rows)]


def check_column_types(columns: list[list[Any]]) -> None:
    """Raise TypeError if a column holds both numbers and strings."""
    for j, column in enumerate(columns):
        if len({issubclass(cls, str) for cls in set(map(type, column))}) > 1:
            raise InputTypeError(
                f"Column {j} of X mixes numbers and strings. Use one type."
            )


def check_numbers_are_parsed(columns: Mapping[int, Iterable[Any]]) -> None:
    """Raise TypeError for columns of numbers that are still strings, as from csv.reader.

    They would be treated as categories. A few digit codes are taken to be categories.
    """
    examples = {}
    for j, column in columns.items():
        strings = {cell for cell in column if type(cell) is str}
        numbers = sorted(filter(_NUMBER_STRING.fullmatch, strings))
        are_codes = len(numbers) <= MAX_DIGIT_CODES and all(
            number.strip(" +-$£€%").isdecimal() for number in numbers
        )
        if not are_codes and 2 * len(numbers) >= len(strings):
            examples[j] = numbers[-1]
    if examples:
        column_list = ", ".join(
            f"column {j} ({cell!r})" for j, cell in examples.items()
        )
        raise InputTypeError(
            f"X holds numbers as strings, which would count as categories: {column_list}. "
            "Convert them with float(), or read the file with load_csv. "
            "If they are categories, put a letter before each."
        )


def check_query_types(rows: list[Row], queries: list[Row]) -> None:
    """Raise TypeError if a column has numbers in one table, and numeric strings in the other.

    "5" differs from 5, so a metric that compares categories would match neither.
    """
    for j, cells in enumerate(zip(rows[0], queries[0])):
        strings = [cell for cell in cells if isinstance(cell, str)]
        if (
            len(strings) == 1
            and _NUMBER_STRING.fullmatch(strings[0])
            and all(
                isinstance(row[j], str) != isinstance(cells[1], str) for row in rows
            )
        ):
            raise InputTypeError(
                f"Column {j} of X holds {cells[1]!r}, but in training it held "
                f"values like {cells[0]!r}. Use the same type."
            )
