"""Helpers for syntax trees. None of them mutates its argument."""

import ast
from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any


@cache
def unparse_node(node: ast.AST) -> str:
    """Return the source of `node`, in a standard layout."""
    return ast.unparse(node)


def get_callee_name(node: ast.AST) -> str:
    """Return the last name of the callee, as "sqrt" for math.sqrt(x), or else ""."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_target(node: ast.AST) -> bool:
    """Return whether `node` is the target of an assignment."""
    return isinstance(getattr(node, "ctx", None), ast.Store)


def replace_fields[Node: ast.AST](node: Node, **fields: Any) -> Node:
    """Return a shallow copy of `node` with `fields` replaced. An empty body gets `pass`."""
    node_copy = copy(node)
    vars(node_copy).update(fields)
    if fields.get("body") == []:
        vars(node_copy)["body"] = ast.parse("pass").body
    return node_copy


def map_children[Node: ast.AST](node: Node, function: Callable[[ast.AST], Any]) -> Node:
    """Return a copy of `node`, with each child mapped to a node or to statements."""
    fields: dict[str, Any] = {}
    for name, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            fields[name] = function(value)
        elif isinstance(value, list):
            fields[name] = []
            for item in value:
                new = function(item) if isinstance(item, ast.AST) else item
                fields[name] += new if isinstance(new, list) else [new]
    return replace_fields(node, **fields)


def parenthesize(node: ast.AST) -> str:
    """Return the source of `node` in parentheses, for use as an operand."""
    return f"({unparse_node(node)})"
