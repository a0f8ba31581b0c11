"""Feedback on bugs that are visible in the source of a function that has failed."""

import ast
import traceback
from collections.abc import Iterator
from typing import Any

from ...library.messages import escape_text
from ..source_names import find_global_reads, list_attribute_reads
from ..task import Function
from .function_source import (
    find_definition,
    get_first_function,
    parse_source,
    spans_line,
)

IN_PLACE_METHODS = (
    "shuffle",
    "sort",
    "reverse",
    "append",
    "extend",
    "insert",
    "remove",
)
# On these objects, a method with one of those names may return a value.
NON_LIST_OWNERS = ("np", "numpy", "self")


def explain_none_error(error: BaseException, namespace: dict[str, Any]) -> str:
    """Return feedback if `error` comes from using an in-place method's None, else "".

    `namespace` is the globals of the student's code.
    """
    if "NoneType" not in escape_text(error):
        return ""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        source = parse_source(frame.f_code) if frame.f_globals is namespace else None
        for definition in source.tree.body if source else []:
            if not spans_line(definition, line):
                continue
            for call in filter(_is_in_place_call, _walk_used_values(definition)):
                return (
                    f"{escape_text(ast.unparse(call), 60)} changes the list in place, and "
                    "returns None. Call it on a line of its own, and then use the list."
                )
    return ""


def _walk_used_values(definition: ast.stmt) -> Iterator[ast.AST]:
    for node in ast.walk(definition):
        if not isinstance(node, ast.Expr | ast.Lambda | ast.ListComp | ast.IfExp):
            yield from ast.iter_child_nodes(node)


def _is_in_place_call(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr=method)):
            is_list = ast.unparse(owner) not in NON_LIST_OWNERS
            return is_list and method in IN_PLACE_METHODS
        case ast.Call(func=ast.Name(id="shuffle")):
            return True
    return False


def filters_inputs(implementation: Function) -> bool:
    """Return whether `implementation` has a Hypothesis test that discards inputs."""
    definition = _parse_definition(implementation)
    if definition is None:
        return False
    names = find_global_reads(definition)
    names |= {attribute for _, attribute in list_attribute_reads(definition)}
    return "given" in names and not names.isdisjoint(["assume", "filter"])


def explain_given_misuse(implementation: Function) -> str:
    """Return why a @given test in `implementation` cannot run, or ""."""
    definition = _parse_definition(implementation)
    if definition is None:
        return ""
    for test, decorator in _walk_given_tests(definition):
        calls = _list_calls(definition, test.name)
        if calls and calls == _list_calls(test, test.name):
            return (
                f"The call {test.name}() on line {calls[0].lineno} is inside "
                f"{test.name} itself, so the test never starts. Unindent the call, to "
                f"line up with `def {test.name}`."
            )
        strategy_count = len(decorator.args) + len(decorator.keywords)
        names = [argument.arg for argument in test.args.args]
        is_complete = strategy_count == len(names)
        if is_complete and any(call.args or call.keywords for call in calls):
            return f"Call {test.name}() with no arguments: @given supplies them all."
        keywords = {keyword.arg for keyword in decorator.keywords if keyword.arg}
        if is_complete and (unknown := sorted(keywords - set(names))):
            return f"@given names {unknown[0]}, which is no parameter of {test.name}."
        has_fixed_arity = not (
            any(isinstance(argument, ast.Starred) for argument in decorator.args)
            or any(keyword.arg is None for keyword in decorator.keywords)
            or any(call.args or call.keywords for call in calls)
            or (test.args.vararg or test.args.kwarg or test.args.kwonlyargs)
            or test.args.defaults
        )
        if has_fixed_arity and not is_complete:
            noun = "strategy" if strategy_count == 1 else "strategies"
            return (
                f"@given on line {decorator.lineno} has {strategy_count} {noun}, but "
                f"{test.name}({', '.join(names)}) needs {len(names)}: one for each "
                "parameter."
            )
    return ""


def _parse_definition(implementation: Function) -> ast.AST | None:
    function = get_first_function(implementation)
    source = parse_source(function.__code__) if function else None
    if not (function and source):
        return None
    code = function.__code__
    return find_definition(source.tree, code.co_name, code.co_firstlineno)


def _walk_given_tests(tree: ast.AST) -> Iterator[tuple[ast.FunctionDef, ast.Call]]:
    """Yield each function in `tree` that has a @given(...) decorator, with that call."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            for decorator in node.decorator_list:
                match decorator:
                    case ast.Call(ast.Name(id="given") | ast.Attribute(attr="given")):
                        yield node, decorator


def _list_calls(tree: ast.AST, name: str) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func) == name]
