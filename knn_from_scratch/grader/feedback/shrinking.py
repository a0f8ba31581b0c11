"""Reduce a failing test case to a smaller one that fails in the same way.

The search is greedy and deterministic. It knows nothing about any task: it proposes edits
of the arguments, and the task's `is_valid_case` rejects those that break a precondition.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from ..task import Case

MAX_ATTEMPTS = 300  # valid cases that are run
MAX_PROPOSALS = 5_000

type Edit = Callable[[Case], Case]
# An argument's index, and a depth in it: 0 for its items, 1 for its items' items.
type Axis = tuple[int, int]


def shrink_case(
    case: Case, is_valid: Callable[..., bool], still_fails: Callable[[Case], bool]
) -> list[int]:
    """Return the indices of the edits that shrink `case`, for `apply_edits`.

    Unlike a case, which may contain functions, indices can be sent to another process.
    """
    edit_indices = []
    edits = list_edits(case)
    index = attempt_count = rejection_count = 0
    for _ in range(MAX_PROPOSALS):
        if rejection_count >= len(edits) or attempt_count == MAX_ATTEMPTS:
            break
        # After an accepted edit, continue at the same index and wrap around.
        index %= len(edits)
        candidate = edits[index](case)
        if is_valid(*candidate):
            attempt_count += 1
            if still_fails(candidate):
                edit_indices.append(index)
                case, edits, rejection_count = candidate, list_edits(candidate), 0
                continue
        index += 1
        rejection_count += 1
    return edit_indices


def apply_edits(case: Case, edit_indices: Sequence[int]) -> Case:
    """Return `case` after the edits that `shrink_case` chose."""
    for index in edit_indices:
        case = list_edits(case)[index](case)
    return case


def list_edits(case: Case) -> list[Edit]:
    """Return the edits that make `case` strictly simpler, the largest deletions first."""
    return [*_propose_deletions(case), *_propose_replacements(case)]


def _propose_deletions(case: Case) -> Iterator[Edit]:
    """Yield edits that delete the same indices from any axes of equal length.

    That covers the rows of X together with y, and a column of X together with a query.
    """
    # For each length, the axes of that length in each argument.
    axes_by_length: dict[int, dict[int, list[Axis]]] = defaultdict(dict)
    for index, argument in enumerate(case):
        for depth, length in enumerate(_get_shape(argument)):
            axes_by_length[length].setdefault(index, []).append((index, depth))
    for length in sorted(filter(None, axes_by_length), reverse=True):
        options = [[*axes, None] for axes in axes_by_length[length].values()]
        selections = [list(filter(None, choice)) for choice in product(*options)]
        # Half of the length, a quarter, and so on down to 1.
        chunk_sizes = [length >> shift for shift in range(1, length.bit_length())] or [
            1
        ]
        for chunk_size in chunk_sizes:
            for start in reversed(range(0, length, chunk_size)):
                for axes in filter(None, selections):
                    yield partial(_delete_range, axes, start, start + chunk_size)


def _get_shape(value: Any) -> list[int]:
    """Return the length of a list or string, and that of its rows if it is a table."""
    if not isinstance(value, list | str):
        return []
    is_table = all(isinstance(row, list) for row in value)
    widths = {len(row) for row in value} if is_table else set()
    return [len(value), *widths] if len(widths) == 1 else [len(value)]


def _delete_range(axes: list[Axis], start: int, stop: int, case: Case) -> Case:
    arguments = list(case)
    for index, depth in axes:
        if depth == 0:
            arguments[index] = case[index][:start] + case[index][stop:]
        else:
            arguments[index] = [row[:start] + row[stop:] for row in case[index]]
    return tuple(arguments)


def _propose_replacements(case: Case) -> Iterator[Edit]:
    """Yield edits that replace a number with a simpler one.

    In lists, every occurrence is replaced, by a number that does not occur yet. Distinct
    values therefore stay distinct, and can be told apart in a trace.
    """
    list_indices = [i for i, argument in enumerate(case) if isinstance(argument, list)]
    groups = [[index] for index in range(len(case)) if _is_finite_number(case[index])]
    for indices in [*groups, list_indices]:
        numbers = dict.fromkeys(_walk_numbers([case[index] for index in indices]))
        unused = (n for n in range(len(numbers) + 2) if n not in numbers)
        small_numbers = [next(unused), next(unused), -1, 0.5]
        for old in numbers:
            rounded_values = [round(old), round(old, 1), int(old / 2), round(old) - 1]
            for new in dict.fromkeys(small_numbers + rounded_values):
                if new not in numbers and _get_complexity(new) < _get_complexity(old):
                    yield partial(_replace_in_arguments, indices, old, new)


def _is_finite_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _walk_numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _walk_numbers(item)
    elif _is_finite_number(value):
        yield value


def _get_complexity(number: float) -> tuple[int, float]:
    return len(repr(number)), abs(number)


def _replace_in_arguments(
    indices: list[int], old: float, new: float, case: Case
) -> Case:
    def replace_number(value: Any) -> Any:
        if isinstance(value, list):
            return [replace_number(item) for item in value]
        return new if _is_finite_number(value) and value == old else value

    return tuple(
        replace_number(argument) if index in indices else argument
        for index, argument in enumerate(case)
    )
