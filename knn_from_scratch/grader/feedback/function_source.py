"""Find and parse the source of a function that a file or a notebook cell defines."""

import ast
import inspect
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ..course import Definition, get_first_line


class ParsedSource(NamedTuple):
    lines: list[str]
    tree: ast.Module


def get_first_function(implementation: Any) -> FunctionType | None:
    """Return the undecorated function, or the first method if it is a class."""
    if inspect.isclass(implementation):
        return next(filter(inspect.isfunction, vars(implementation).values()), None)
    function = inspect.unwrap(implementation)
    return function if inspect.isfunction(function) else None


def parse_source(code: CodeType) -> ParsedSource | None:
    """Return the file or cell that defines `code`, or None if it is unavailable."""
    try:
        lines, _ = inspect.findsource(code)
        return ParsedSource(lines, ast.parse("".join(lines)))
    except OSError, SyntaxError:
        return None


def find_definition(tree: ast.Module, name: str, line: int) -> Definition | None:
    """Return the function or class in `tree` that is called `name` and spans `line`."""
    definitions = (node for node in ast.walk(tree) if isinstance(node, Definition))
    for node in definitions:
        if node.name == name and spans_line(node, line):
            return node
    return None


def spans_line(statement: ast.stmt, line: int) -> bool:
    """Return whether `line` is one of the lines of `statement` or of its decorators."""
    return get_first_line(statement) <= line <= (statement.end_lineno or 0)
