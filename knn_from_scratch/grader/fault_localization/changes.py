"""A candidate edit of a student's code, with the location to report for it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ..feedback.task_result import Location
from .context import Context
from .syntax import is_target, map_children, parenthesize, unparse_node

# For each node, what replaces it: source code, or a list of statements.
type Edits = dict[ast.AST, str | list[ast.stmt]]


class Rank(IntEnum):
    """The likelihood that a change fixes a bug, rather than compensating for one."""

    LIKELY = 1  # corrects or removes existing code
    POSSIBLE = 2  # mostly adds an operation that beginners often omit
    REMOTE = 3


LIKELY, POSSIBLE, REMOTE = Rank
# (rank, source code) pairs for the replacements of a node.
type Candidates = Iterator[tuple[Rank, str]]


def assign_rank(rank: Rank, sources: Iterable[str]) -> Candidates:
    for source in sources:
        yield rank, source


@dataclass
class Change:
    """Edits of one function, and the node that the message points to."""

    rank: Rank
    context: Context
    location_node: ast.expr | ast.stmt
    edits: Edits
    instruction: str = ""  # needed unless `location_node` is replaced by source code
    insertion_point: str = ""  # if it adds a statement: where, as in Location
    is_repeated: bool = False  # the same edit is made on several lines

    def apply_to(self, root: ast.AST) -> Any:
        """Return a copy of `root` with the edits applied. It shares the unchanged nodes."""
        ancestors = {
            ancestor
            for node in self.edits
            for ancestor in self.context.walk_ancestors(node)
        }

        def rebuild_node(node: ast.AST) -> Any:
            if node in self.edits:
                return _parse_replacement(self.edits[node], node)
            return map_children(node, rebuild_node) if node in ancestors else node

        return rebuild_node(root)

    def list_line_ranges(self) -> list[range]:
        """Return the line range of each edited statement."""
        statements = map(self.context.get_statement, self.edits)
        return [
            range(statement.lineno, (statement.end_lineno or 0) + 1)
            for statement in statements
        ]

    def is_simplifying(self) -> bool:
        """Return whether it removes an operand, as in len(X) for len(X) - 1."""
        new = self.edits.get(self.location_node)
        if not isinstance(self.location_node, ast.BinOp) or not isinstance(new, str):
            return False
        return new in (
            parenthesize(self.location_node.left),
            parenthesize(self.location_node.right),
        )

    def make_location(self, source: str) -> Location:
        """Return the line, the student's code there in `source`, and the instruction."""
        quoted: ast.AST = self.location_node
        # A single name or literal is hard to find in a line, so quote its parent node.
        if isinstance(quoted, ast.Name | ast.Constant | ast.UnaryOp):
            enclosing_nodes = self.context.walk_ancestors(quoted)
            quoted = next(
                node
                for node in enclosing_nodes
                if isinstance(node, ast.expr | ast.stmt)
                and not isinstance(node, ast.Slice | ast.UnaryOp)
            )
        line = self.location_node.lineno
        quote = ast.get_source_segment(source, quoted) or ""
        if "\n" in quote:
            quote = source.split("\n")[line - 1].strip()
        instruction = self.instruction or self._describe_replacement(quoted)
        other_lines = set()
        if self.is_repeated:
            other_lines = {vars(node)["lineno"] for node in self.edits} - {line}
        return Location(
            line, quote, instruction, sorted(other_lines), self.insertion_point
        )

    def _describe_replacement(self, old: ast.AST) -> str:
        new = self.apply_to(old)
        if isinstance(new, list):
            [new] = new
        return f"write `{_unparse_first_line(new)}` instead of `{_unparse_first_line(old)}`"


def _unparse_first_line(node: ast.AST) -> str:
    return unparse_node(node).partition("\n")[0]


def _parse_replacement(
    new: str | list[ast.stmt], old: ast.AST
) -> ast.AST | list[ast.stmt]:
    if isinstance(new, list):
        return new
    if isinstance(old, ast.stmt):
        return ast.parse(new).body
    if is_target(old):
        [assignment] = ast.parse(f"{new} = None").body
        assert isinstance(assignment, ast.Assign)
        return assignment.targets[0]
    return ast.parse(new, mode="eval").body
