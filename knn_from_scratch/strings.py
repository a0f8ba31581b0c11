"""Distances between strings, or any other sequences.

Goes with the notebook's Hamming distance and edit distance, which is also called
Levenshtein distance. An edit inserts, deletes or substitutes one letter.
"""

from collections.abc import Sequence
from typing import Any

# Read on after exercise 5.


def hamming(a: Sequence[Any], b: Sequence[Any]) -> int:
    """Return the number of indices at which a and b, of equal length, differ.

    >>> hamming("cat", "cog")
    2
    """
    mismatch_count = 0
    for x, y in zip(a, b, strict=True):  # strict: unequal lengths are an error
        if x != y:
            mismatch_count += 1
    return mismatch_count


def edit_distance(a: Sequence[Any], b: Sequence[Any]) -> int:
    """Return the minimum number of edits from a to b: the last cell of `edit_table`.

    The notebook counts 4 from lead to gold, but 3 suffice: gead, goad, gold.

    >>> edit_distance("monkey", "monk"), edit_distance("lead", "gold")
    (2, 3)
    """
    return edit_table(a, b)[len(a)][len(b)]


def edit_table(a: Sequence[Any], b: Sequence[Any]) -> list[list[int]]:
    """Return the table whose cell [i][j] is the edit distance from a[:i] to b[:j].

    This is dynamic programming. The last step deletes a[i - 1], inserts b[j - 1], or
    pairs the two. Each case leaves shorter prefixes, whose cell is already filled.

    >>> edit_table("at", "cat")
    [[0, 1, 2, 3], [1, 1, 1, 2], [2, 2, 2, 1]]
    """
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        table[i][0] = i  # from i letters to none: i deletions
    for j in range(len(b) + 1):
        table[0][j] = j  # from no letters to j: j insertions
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            delete = table[i - 1][j] + 1
            insert = table[i][j - 1] + 1
            substitute = table[i - 1][j - 1] + (0 if a[i - 1] == b[j - 1] else 1)
            table[i][j] = min(delete, insert, substitute)
    return table


def edit_path(a: Sequence[Any], b: Sequence[Any]) -> list[tuple[int, int]]:
    """Return the cells (i, j) on a minimum-cost path through edit_table(a, b).

    Trace back from the last cell: move to the cell from which each cost was computed.

    >>> edit_path("at", "cat")  # insert c, keep a, keep t
    [(0, 0), (0, 1), (1, 2), (2, 3)]
    """
    table = edit_table(a, b)
    i, j = len(a), len(b)
    path = [(i, j)]
    while i > 0 or j > 0:
        cost = table[i][j]
        if i > 0 and j > 0 and cost == table[i - 1][j - 1] + (a[i - 1] != b[j - 1]):
            i, j = i - 1, j - 1  # a substitution (True counts as 1), or a match
        elif i > 0 and cost == table[i - 1][j] + 1:
            i -= 1  # a deletion
        else:
            j -= 1  # an insertion
        path.append((i, j))
    path.reverse()
    return path


def align(a: str, b: str) -> list[tuple[str, str]]:
    """Return each step of edit_path(a, b) as (old letter, new letter), with "" for none.

    >>> align("at", "cat")
    [('', 'c'), ('a', 'a'), ('t', 't')]
    """
    path = edit_path(a, b)
    pairs = []
    for (i, j), (next_i, next_j) in zip(path, path[1:]):
        pairs.append((a[i:next_i], b[j:next_j]))
    return pairs
