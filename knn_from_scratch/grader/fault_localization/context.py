"""Static and dynamic information about one function: its variables and their types.

A type tag is an approximate type, such as "number" or "list of string". Tags determine
which changes are plausible, so that those are tried first.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any, NamedTuple

from ..course import list_functions
from ..source_names import COMPREHENSION_TYPES
from .syntax import get_callee_name, is_target, unparse_node

NUMBER = "number"
LIST_OF = "list of "
ATTRIBUTE_PATTERN = re.compile(r"self\.\w+")
NUMERIC_FUNCTIONS = ("len", "abs", "sum", "int", "float", "round", "sqrt", "count")


def classify_value(value: Any, depth: int = 3) -> str:
    """Return the type tag of `value`, looking into at most `depth` nested lists."""
    if isinstance(value, int | float):
        return NUMBER
    if isinstance(value, str):
        return "string"
    if isinstance(value, list | tuple | range) and value and depth:
        return LIST_OF + classify_value(value[0], depth - 1)
    return "function" if callable(value) else type(value).__name__


class Observations:
    """The lines that the unchanged code executed, and the type tags of its variables."""

    def __init__(self) -> None:
        self.type_tags: dict[str, set[str]] = defaultdict(set)
        self.traceback_lines: set[int] = set()  # of the first failure, if it raised
        # The executed lines of each run.
        self.failing: list[set[int]] = []
        self.passing: list[set[int]] = []

    def record_types(self, frame: FrameType) -> None:
        variables = dict(frame.f_locals)
        for name, value in getattr(variables.get("self"), "__dict__", {}).items():
            variables[f"self.{name}"] = value
        for name, value in variables.items():
            if value is not None:
                self.type_tags[name].add(classify_value(value))

    def compute_suspiciousness(self, lines: range) -> float:
        """Return the fraction of the runs that executed `lines` which failed.

        Return 0 if a failing run executed none of them: no change there can fix it.
        """
        if any(run.isdisjoint(lines) for run in self.failing):
            return 0
        passing = sum(not run.isdisjoint(lines) for run in self.passing)
        return len(self.failing) / (len(self.failing) + passing)


class Binding(NamedTuple):
    """An assignment to a variable."""

    name: str
    line: int
    block: ast.AST  # the innermost function, loop or comprehension around it


class Context:
    """One function or method, inside the top-level `definition`."""

    def __init__(
        self,
        function: ast.FunctionDef,
        definition: ast.FunctionDef | ast.ClassDef,
        observed: Observations,
    ) -> None:
        self.function, self.definition = function, definition
        self.observed = observed
        self.parents = {
            child: node
            for node in ast.walk(definition)
            for child in ast.iter_child_nodes(node)
        }
        targets = map(unparse_node, filter(is_target, ast.walk(definition)))
        self.attributes = sorted(set(filter(ATTRIBUTE_PATTERN.fullmatch, targets)))
        self.methods = []
        if isinstance(definition, ast.ClassDef):
            self.methods = [method.name for method in list_functions(definition)]
        self._assigned = {
            unparse_node(name)
            for node in ast.walk(function)
            if isinstance(node, ast.Assign)
            for target in node.targets
            for name in ast.walk(target)
        }
        self._bindings = list(self._find_bindings())
        self.locals = list(dict.fromkeys(binding.name for binding in self._bindings))

    def walk_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def get_statement(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that is or contains `node`."""
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node

    def _find_bindings(self) -> Iterator[Binding]:
        blocks = (ast.FunctionDef, ast.Lambda, ast.For, ast.While, *COMPREHENSION_TYPES)
        for node in ast.walk(self.function):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                    block = next(
                        a for a in self.walk_ancestors(node) if isinstance(a, blocks)
                    )
                    # A comprehension uses its variable above the line that binds it.
                    line = node.lineno if isinstance(block, ast.stmt) else 0
                    yield Binding(name, line, block)

    def list_variables(self, node: ast.expr | ast.stmt) -> list[str]:
        """Return the variables in scope at `node`, including the attributes of self.

        Those that belong to a finished loop are excluded.
        """
        blocks = set(self.walk_ancestors(node))
        names = [
            binding.name
            for binding in self._bindings
            if binding.block in blocks and binding.line <= node.lineno
        ]
        return [name for name in dict.fromkeys(names + self.attributes) if name != "_"]

    def is_bound_above(self, name: str, node: ast.stmt) -> bool:
        return any(b.name == name and b.line < node.lineno for b in self._bindings)

    def list_numbers(self, node: ast.expr | ast.stmt) -> list[str]:
        """Return the variables in scope at `node` that held a number."""
        return [
            v for v in self.list_variables(node) if NUMBER in self.observed.type_tags[v]
        ]

    def list_collections(self, node: ast.expr | ast.stmt) -> list[str]:
        """Return the variables in scope at `node` that held a value with a length."""
        return [
            v
            for v in self.list_variables(node)
            if _has_length(self.observed.type_tags[v])
        ]

    def is_assigned(self, variable: str) -> bool:
        """Return whether `variable` is the target of `=`, and not only of `for` or a call."""
        return variable in self._assigned

    def infer_type_tags(self, node: ast.expr) -> set[str]:
        """Return the type tags that `node` had, or an empty set if they are unknown."""
        match node:
            case ast.Name() | ast.Attribute():
                return self.observed.type_tags[unparse_node(node)]
            case ast.Constant(value=value):
                return {classify_value(value)}
            case ast.Subscript(value=value, slice=ast.Slice()) | ast.BinOp(left=value):
                return self.infer_type_tags(value)
            case ast.Subscript(value=value):
                lists = [
                    type_tag
                    for type_tag in self.infer_type_tags(value)
                    if type_tag.startswith(LIST_OF)
                ]
                return {type_tag.removeprefix(LIST_OF) for type_tag in lists}
            case ast.List() | ast.ListComp() | ast.Tuple():
                return {"list"}
        return {NUMBER} if get_callee_name(node) in NUMERIC_FUNCTIONS else set()

    def is_result(self, node: ast.expr) -> bool:
        """Return whether the value of `node` is stored or returned."""
        parent = self.parents[node]
        storing_types = ast.Assign | ast.AugAssign | ast.Return
        return isinstance(parent, storing_types) or get_callee_name(parent) == "append"

    def is_callee(self, node: ast.expr) -> bool:
        parent = self.parents[node]
        return isinstance(parent, ast.Call) and node is parent.func

    def is_condition(self, node: ast.expr) -> bool:
        parent = self.parents[node]
        if isinstance(parent, ast.comprehension):
            return node in parent.ifs
        return isinstance(parent, ast.BoolOp) or node is getattr(parent, "test", None)

    def is_index(self, node: ast.expr) -> bool:
        """Return whether `node` is an index, or a bound of a slice or a range."""
        parent = self.parents[node]
        if isinstance(parent, ast.Subscript):
            return node is parent.slice
        return isinstance(parent, ast.Slice) or get_callee_name(parent) == "range"

    def may_be_number(self, node: ast.expr) -> bool:
        return not self.infer_type_tags(node) or NUMBER in self.infer_type_tags(node)

    def may_be_collection(self, node: ast.expr) -> bool:
        return not self.infer_type_tags(node) or _has_length(self.infer_type_tags(node))


def _has_length(type_tags: Iterable[str]) -> bool:
    return any(
        type_tag.startswith(("list", "string", "dict", "set", "Counter"))
        for type_tag in type_tags
    )
