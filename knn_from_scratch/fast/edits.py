"""Bit-parallel edit distance (Myers, 1999): a whole column of the table in each step.

Two adjacent cells differ by 1 at most, so a column fits in two integers. Bit i of
`vertical_plus` is set where the column increases below row i, and bit i of
`vertical_minus` where it decreases. A few integer operations give the next column.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..strings import edit_distance

# A column has a bit for each item of `a`, so a much longer `a` is swapped with `b`.
MAX_EXCESS_LENGTH = 100


def compute_edit_distance(a: Sequence[Any], b: Sequence[Any]) -> int:
    """Return `strings.edit_distance(a, b)`, in far less time and memory.

    >>> compute_edit_distance("lucas", "mallori")
    6
    """
    if len(a) > len(b) + MAX_EXCESS_LENGTH:
        a, b = b, a
    all_bits = (1 << len(a)) - 1
    vertical_plus, vertical_minus = all_bits, 0  # the first column is 0, 1, 2, ...
    try:
        match_masks = _build_match_masks(a if isinstance(a, str) else tuple(a))
        for item in b:
            # The cells that equal their diagonal neighbor.
            diagonal_zero = vertical_minus
            if item in match_masks:
                matches = match_masks[item]
                carries = ((matches & vertical_plus) + vertical_plus) ^ vertical_plus
                diagonal_zero |= carries | matches
            # The differences from the previous column to this one.
            # ^ all_bits inverts every bit, and * 2 moves the bits down a row.
            inverted = (diagonal_zero | vertical_plus) ^ all_bits
            horizontal_plus = (vertical_minus | inverted) * 2 + 1
            horizontal_minus = (vertical_plus & diagonal_zero) * 2
            inverted = (diagonal_zero | horizontal_plus) ^ all_bits
            vertical_plus = (horizontal_minus | inverted) & all_bits
            vertical_minus = horizontal_plus & diagonal_zero & all_bits
    except TypeError:  # unhashable items, such as lists
        return edit_distance(a, b)
    # The last column starts at len(b).
    return len(b) + vertical_plus.bit_count() - vertical_minus.bit_count()


@lru_cache(maxsize=1)  # a search compares one query with every row
def _build_match_masks(sequence: Sequence[Any]) -> dict[Any, int]:
    """Map each item of `sequence` to an integer with a bit set at each of its indices."""
    masks: dict[Any, int] = {}
    bit = 1
    for item in sequence:
        masks[item] = masks[item] | bit if item in masks else bit
        bit += bit
    return masks
