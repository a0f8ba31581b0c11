"""The public string distances, and edit scripts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from knn_from_scratch import strings
from knn_from_scratch.fast.edits import compute_edit_distance

from ..errors import InputValueError
from ..validation import validate_list, validate_pair, validate_sequence
from ..wrapping import wrap_lesson


@wrap_lesson(strings.hamming)
def hamming(a: Sequence[Any], b: Sequence[Any]) -> int:
    return strings.hamming(*validate_pair(a, b, validate_sequence))


@wrap_lesson(strings.edit_distance)
def edit_distance(a: Sequence[Any], b: Sequence[Any]) -> int:
    if (
        type(a) is str and type(b) is str
    ):  # validation would add a tenth to a short call
        return compute_edit_distance(a, b)
    return compute_edit_distance(validate_sequence(a, "a"), validate_sequence(b, "b"))


@wrap_lesson(strings.edit_table)
def edit_table(a: Sequence[Any], b: Sequence[Any]) -> list[list[int]]:
    return strings.edit_table(validate_sequence(a, "a"), validate_sequence(b, "b"))


@wrap_lesson(strings.edit_path)
def edit_path(a: Sequence[Any], b: Sequence[Any]) -> list[tuple[int, int]]:
    return strings.edit_path(validate_sequence(a, "a"), validate_sequence(b, "b"))


class Edit(NamedTuple):
    """One edit. `position` is an index into the sequence after the earlier edits.

    >>> Edit("insert", 0, "c").item
    'c'
    """

    action: str  # "insert", "delete" or "substitute"
    position: int
    item: Any  # the new item, or for "delete" the removed one


def edit_script(a: Sequence[Any], b: Sequence[Any]) -> list[Edit]:
    """Return a shortest list of edits that turns `a` into `b`, from left to right.

    >>> edit_script("at", "cat")
    [Edit(action='insert', position=0, item='c')]
    """
    a, b = validate_sequence(a, "a"), validate_sequence(b, "b")
    script = []
    for (i, j), (next_i, next_j) in pairwise(strings.edit_path(a, b)):
        if next_i == i:
            script.append(Edit("insert", j, b[j]))
        elif next_j == j:
            script.append(Edit("delete", j, a[i]))
        elif a[i] != b[j]:
            script.append(Edit("substitute", j, b[j]))
    return script


def apply_edits(a: Sequence[Any], script: Sequence[Edit]) -> Sequence[Any]:
    """Return `a` after the edits in `script`: a string for a string, or else a list.

    >>> apply_edits("lead", edit_script("lead", "gold"))
    'gold'
    """
    items = list(validate_sequence(a, "a"))
    for i, edit in enumerate(validate_list(script, "script")):
        match edit:
            case ("insert", int(position), item) if 0 <= position <= len(items):
                items.insert(position, item)
            case ("delete", int(position), _) if 0 <= position < len(items):
                del items[position]
            case ("substitute", int(position), item) if 0 <= position < len(items):
                items[position] = item
            case _:
                raise InputValueError(
                    f"script[{i}] is {edit!r}, which is not a valid edit of a."
                )
    return "".join(items) if isinstance(a, str) else items
