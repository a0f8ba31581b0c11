"""Find the winner of a majority vote without a full count."""

from ..neighbors import Label, majority_vote


def find_majority(labels: list[Label]) -> Label:
    """Return `majority_vote(labels)`. The first label usually has over half the votes.

    >>> find_majority(["b", "a", "b"]), find_majority(["b", "a"])
    ('b', 'a')
    """
    if 2 * labels.count(labels[0]) > len(labels):
        return labels[0]
    return majority_vote(labels)


def find_certain_winner(labels: list[Label], k: int) -> Label | None:
    """Return the label that wins the vote of any k of `labels`, or None if none does.

    >>> find_certain_winner(list("aaab"), 3), find_certain_winner(list("aabb"), 3)
    ('a', None)
    """
    mode = find_majority(labels)
    excluded_count = len(labels) - k
    if excluded_count == 0:
        return mode
    # In the worst case, every excluded label is a vote for the mode.
    min_votes = labels.count(mode) - excluded_count
    other_labels = set(labels) - {mode}
    return (
        mode if all(labels.count(label) < min_votes for label in other_labels) else None
    )
