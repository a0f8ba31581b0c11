"""Exercise 5: distances between strings.

Read docs/4-strings-and-norms.md. Grade with `knn grade 5`.
Strings may be empty. Every character counts, and "A" differs from "a".
Do the work yourself: no numpy, and not the library's own version of the task.
"""

from knn_from_scratch import edit_table


def hamming(a: str, b: str) -> int:
    """The number of indices where a and b differ. Raise ValueError if lengths differ.

    >>> hamming("cat", "cog")
    2
    """
    # zip would stop at the shorter string, and ignore the rest of the longer one.
    if len(a) != len(b):
        raise ValueError(f"a and b must have equal lengths, got {len(a)} and {len(b)}.")
    return sum(x != y for x, y in zip(a, b))


def edit_distance(a: str, b: str) -> int:
    """The fewest insertions, deletions and substitutions that turn a into b.

    Each costs 1. It must do 200 letters in 2 seconds, which plain recursion cannot.
    Build the table yourself: `edit_table` is imported for `align` only. Two of the
    notebook's examples are miscounted: see docs/errata.md.

    >>> edit_distance("lead", "gold")  # gead, goad, gold
    3
    """
    # table[i, j] is the distance from the first i letters of a to the first j of b.
    table: dict[tuple[int, int], int] = {}
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            if i == 0 or j == 0:
                table[i, j] = i + j  # one prefix is empty: 1 edit for each letter
            else:
                table[i, j] = min(
                    table[i - 1, j] + 1,  # delete a[i - 1]
                    table[i, j - 1] + 1,  # insert b[j - 1]
                    table[i - 1, j - 1] + (a[i - 1] != b[j - 1]),  # substitute or keep
                )
    return table[len(a), len(b)]


def align(a: str, b: str) -> list[tuple[str, str]]:
    """An optimal alignment of a and b, as (old letter, new letter) from left to right.

    ("a", "a") keeps a letter, ("a", "o") substitutes, ("a", "") deletes and ("", "o")
    inserts. Any with the fewest edits will do. Call edit_table(a, b), whose cell [i][j]
    is the distance from a[:i] to b[:j], and trace back from its last cell.

    >>> align("at", "cat")
    [('', 'c'), ('a', 'a'), ('t', 't')]
    """
    table = edit_table(a, b)
    i, j = len(a), len(b)
    pairs = []
    # At each cell, move to an adjacent cell from which its cost can be derived.
    while i > 0 or j > 0:
        if i > 0 and table[i][j] == table[i - 1][j] + 1:
            pairs.append((a[i - 1], ""))
            i -= 1
        elif j > 0 and table[i][j] == table[i][j - 1] + 1:
            pairs.append(("", b[j - 1]))
            j -= 1
        else:
            pairs.append((a[i - 1], b[j - 1]))
            i -= 1
            j -= 1
    pairs.reverse()  # the traceback yields the last pair first
    return pairs
