"""Changes that fix one bug on several lines, as is needed after code is copied."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from .changes import Change, Edits, Rank
from .syntax import unparse_node

MAX_REPEATS = 4
NAME_PATTERN = re.compile(r"[A-Za-z_]\w*")


def combine_repeated_changes(changes: list[Change]) -> Iterator[Change]:
    """Yield one change for each group of `changes` that differ only in their variables."""
    groups: dict[object, list[Change]] = defaultdict(list)
    for change in changes:
        is_replacement = isinstance(change.edits.get(change.location_node), str)
        if is_replacement and change.rank < Rank.REMOTE:
            groups[change.context, _normalize_change(change)].append(change)
    for group in groups.values():
        if 2 <= len(group) <= MAX_REPEATS:
            first = min(group, key=lambda change: change.location_node.lineno)
            edits: Edits = {
                change.location_node: change.edits[change.location_node]
                for change in group
            }
            less_likely = Rank(first.rank + 1)
            yield replace(first, rank=less_likely, edits=edits, is_repeated=True)


def _normalize_change(change: Change) -> str:
    """Return the changed line and its edit, with the variables replaced by numbers."""
    location_node, context = change.location_node, change.context
    statement = context.get_statement(location_node)
    line = unparse_node(statement).partition("\n")[0]
    names = dict.fromkeys(NAME_PATTERN.findall(line))
    numbers = {name: f"#{n}" for n, name in enumerate(names) if name in context.locals}
    signature = f"{line}\n{unparse_node(location_node)}\n{change.edits[location_node]}"
    return NAME_PATTERN.sub(lambda name: numbers.get(name[0], name[0]), signature)
