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
    raise NotImplementedError


def edit_distance(a: str, b: str) -> int:
    """The fewest insertions, deletions and substitutions that turn a into b.

    Each costs 1. It must do 200 letters in 2 seconds, which plain recursion cannot.
    Build the table yourself: `edit_table` is imported for `align` only. Two of the
    notebook's examples are miscounted: see docs/errata.md.

    >>> edit_distance("lead", "gold")  # gead, goad, gold
    3
    """
    raise NotImplementedError


def align(a: str, b: str) -> list[tuple[str, str]]:
    """An optimal alignment of a and b, as (old letter, new letter) from left to right.

    ("a", "a") keeps a letter, ("a", "o") substitutes, ("a", "") deletes and ("", "o")
    inserts. Any with the fewest edits will do. Call edit_table(a, b), whose cell [i][j]
    is the distance from a[:i] to b[:j], and trace back from its last cell.

    >>> align("at", "cat")
    [('', 'c'), ('a', 'a'), ('t', 't')]
    """
    raise NotImplementedError
