"""From a column of strings to categories, class labels or groups."""

from collections import Counter
from typing import Any

from knn_from_scratch.library.columns import Category
from knn_from_scratch.neighbors import Label

from .cells import normalize_category, parse_number
from .raw_column import RawColumn

MAX_LISTED_SPELLINGS = 4


def parse_categories(column: RawColumn, verbatim: bool) -> list[str | None]:
    """Return each row's category. Unless `verbatim`, merge the spellings of a category."""
    return _map_to_categories(column, {} if verbatim else _merge_spellings(column))


def parse_known_categories(
    column: RawColumn, known_categories: set[str]
) -> list[str | None]:
    """Return each row's category, spelled as its only match in `known_categories`, if any."""
    key_counts = Counter(map(normalize_category, known_categories))
    spellings = {
        key: name
        for name in known_categories
        if key_counts[key := normalize_category(name)] == 1
    }
    return _map_to_categories(column, _find_replacements(column, spellings))


def _map_to_categories(
    column: RawColumn, replacements: dict[str, str]
) -> list[str | None]:
    categories = {}
    for cell in column.counts:
        name = replacements.get(cell, cell)
        # Models reject a column of numeric strings, unless they are of this type.
        categories[cell] = Category(name) if any(map(str.isdigit, name)) else name
    return list(map(categories.get, column.cells))


def _merge_spellings(column: RawColumn) -> dict[str, str]:
    """Return the most frequent spelling of each cell that is spelled otherwise."""
    spellings = {}
    # The last assignment wins. Ties must not depend on the order of the rows.
    for cell in sorted(column.counts, key=lambda c: (column.counts[c], -len(c), c)):
        spellings[normalize_category(cell)] = " ".join(cell.split())
    if len(spellings) == 1:  # as in AA, Aa and aa, where the letter case is the data
        return {}
    hint = f" If they differ, pass {column.format_options('categorical')}."
    return _find_replacements(column, spellings, hint)


def _find_replacements(
    column: RawColumn, spellings: dict[str, str], hint: str = ""
) -> dict[str, str]:
    """Return the cells that `spellings` changes, and note them. Its keys are normalized."""
    replacements = {
        cell: spelling
        for cell in column.counts
        if (spelling := spellings.get(normalize_category(cell), cell)) != cell
    }
    changes = [f"{old!r} as {new!r}" for old, new in replacements.items()]
    if len(changes) > MAX_LISTED_SPELLINGS:
        changes[MAX_LISTED_SPELLINGS:] = ["and so on"]
    if changes:
        column.notes.append(f"In {column.name}, read {', '.join(changes)}.{hint}")
    return replacements


def parse_groups(column: RawColumn, verbatim: bool) -> list[int]:
    """Return each row's group number. A row with a missing value is a group of its own.

    The numbers follow the sorted values, so they do not depend on the order of the rows.
    """
    keys = {}
    for cell in column.counts:
        if verbatim:
            keys[cell] = cell
        elif cell in column.numbers and not cell.isdecimal():
            keys[cell] = repr(column.numbers[cell]).removesuffix(".0")
        else:  # a long integer stays a string, because a float would round it
            keys[cell] = normalize_category(cell).lstrip("0") or "0"
    numbers = {key: number for number, key in enumerate(sorted(set(keys.values())))}
    return [
        numbers[keys[cell]] if cell in keys else len(numbers) + row_index
        for row_index, cell in enumerate(column.cells)
    ]


def parse_labels(column: RawColumn, verbatim: bool) -> list[Label]:
    """Return each row's label: a number if all are numbers, and otherwise a string."""
    are_numbers = len(column.numbers) == len(column.counts)
    labels: list[Label]
    if verbatim:
        labels = column.cells
    elif are_numbers:
        labels = _parse_numeric_labels(column)
    else:
        _check_no_word_among_numbers(column)
        replacements = _merge_spellings(column)
        labels = [replacements.get(cell, cell) for cell in column.cells]

    class_count = len(set(labels))
    is_mostly_unique = class_count > max(len(labels) / 2, 2)
    if class_count == 1:
        column.problems.append(
            f"The label has a single class, {labels[0]!r}. "
            "Choose another column, or add rows of another class."
        )
    elif not verbatim and (is_mostly_unique or _is_measurement(labels)):
        likely_type = "a measurement or an id" if are_numbers else "an id or free text"
        column.problems.append(
            f"The label has {class_count} distinct values in {len(labels)} rows, like "
            f"{likely_type}, not a class. Choose another column, or bin its values. "
            f"If each value is a class, pass {column.format_options('categorical')}."
        )
    return labels


def _parse_numeric_labels(column: RawColumn) -> list[Label]:
    values = column.numbers.values()
    non_integers = [value for value in values if not value.is_integer()]
    if len(set(non_integers)) < len(non_integers):
        return column.cells  # 3.1 and 3.10 are names, as of sections or versions
    if len(set(values)) < len(values):
        column.notes.append(
            f"In {column.name}, equal numbers such as 01 and 1 are one class. "
            f"If they differ, pass {column.format_options('categorical')}."
        )
    labels: dict[str, Any] = {
        cell: int(value) if value.is_integer() else value
        for cell, value in column.numbers.items()
    }
    return [labels[cell] for cell in column.cells]


def _check_no_word_among_numbers(column: RawColumn) -> None:
    """Record a problem if a numeric label column has words that occur once."""
    if not column.is_numeric:
        return
    key_counts = Counter(map(normalize_category, column.cells))
    words = [
        cell
        for cell in column.counts
        if cell not in column.numbers and key_counts[normalize_category(cell)] == 1
    ]
    if words:
        column.problems.append(
            f"{column.describe_cell(words[0])} is a word among numbered classes. "
            f"Correct it, or pass {column.format_options('categorical')}."
        )


def _is_measurement(labels: list[Label]) -> bool:
    """Return whether `labels` has over ten numbers that are unlike numbered classes."""
    distinct_labels = set(labels)
    values = {parse_number(str(label)) for label in distinct_labels}
    if None in values or len(values) <= 10:
        return False
    if any(isinstance(label, float) for label in distinct_labels):
        return True
    if len(labels) / len(values) < 5:
        return True
    is_numbering = values in (set(range(len(values))), set(range(1, len(values) + 1)))
    return len(values) > 50 and not is_numbering
