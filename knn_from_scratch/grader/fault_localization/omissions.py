"""Changes that add a missing operation to an expression, such as abs or an index."""

import ast

from .changes import LIKELY, POSSIBLE, REMOTE, Candidates, Rank, assign_rank
from .context import LIST_OF, NUMBER, Context
from .syntax import get_callee_name, parenthesize, unparse_node

# In each template, {} is the expression.
OFF_BY_ONE = ("{} - 1", "{} + 1")
POWERS = ("{} ** 0.5", "{} ** 2")
INDEX_LOOPS = ("range(len({}))", "enumerate({})")
ACCESSORS = ("{}[0]", "{}[1]", "{}[-1]", "len({})")
AGGREGATIONS = ("sorted({})", "set({})", "tuple({})", "sum({})", "max({})", "min({})")


def propose_missing_operations(node: ast.expr, context: Context) -> Candidates:
    """Yield `node` inside each operation that suits its type and its role."""
    if context.may_be_number(node):
        yield from _propose_for_number(node, context)
    if context.may_be_collection(node):
        yield from _propose_for_collection(node, context)
    if NUMBER in context.infer_type_tags(node) and not isinstance(node, ast.BinOp):
        yield from _propose_for_index(node, context)
    parent = context.parents[node]
    if isinstance(parent, ast.For | ast.comprehension):
        yield _rank_type_change(node, context), f"range({unparse_node(node)})"
    # A variable may already hold the value that this expression should have.
    is_variable = isinstance(node, ast.Name | ast.Attribute)
    if isinstance(parent, ast.Assign | ast.Return | ast.Call) and not is_variable:
        for variable in context.list_variables(node):
            has_same_type = (
                context.infer_type_tags(node) & context.observed.type_tags[variable]
            )
            yield POSSIBLE if has_same_type else REMOTE, variable


def _fill_templates(
    rank: Rank, templates: tuple[str, ...], node: ast.expr
) -> Candidates:
    return assign_rank(
        rank, (template.format(parenthesize(node)) for template in templates)
    )


def _propose_for_number(node: ast.expr, context: Context) -> Candidates:
    number, parent = parenthesize(node), context.parents[node]
    if context.is_index(node) or get_callee_name(node) == "len":
        rank = LIKELY if get_callee_name(parent) == "range" else POSSIBLE
        yield from _fill_templates(rank, OFF_BY_ONE, node)
    elif not isinstance(parent, ast.Return):
        yield from _fill_templates(REMOTE, OFF_BY_ONE, node)
    if context.is_index(node):
        yield _rank_type_change(node, context), f"int({number})"
        return
    is_difference = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)
    yield LIKELY if is_difference else POSSIBLE, f"abs({number})"
    if context.is_result(node) or isinstance(parent, ast.BinOp):
        yield from _fill_templates(POSSIBLE, POWERS, node)
    if isinstance(parent, ast.Compare):
        yield from assign_rank(POSSIBLE, ["0", "1", f"{number} + 1e-9"])
    if context.is_result(node):
        for variable in context.list_collections(node):
            yield REMOTE, f"{number} / len({variable})"


def _propose_for_collection(node: ast.expr, context: Context) -> Candidates:
    """Yield a copy, the length, an item or an aggregate of the list `node`."""
    parent = context.parents[node]
    if isinstance(parent, ast.For | ast.comprehension):
        if get_callee_name(node) == "range":
            yield from assign_rank(POSSIBLE, context.list_collections(node))
            return
        yield from _fill_templates(POSSIBLE, INDEX_LOOPS, node)
    rank = _rank_type_change(node, context)
    yield from _fill_templates(rank, ACCESSORS, node)
    if not isinstance(parent, ast.Subscript):
        yield (
            POSSIBLE if context.is_result(node) else rank,
            f"list({parenthesize(node)})",
        )
        yield from _fill_templates(REMOTE, AGGREGATIONS, node)


def _propose_for_index(node: ast.expr, context: Context) -> Candidates:
    """Yield the item at the index `node`, or a list's length instead of it."""
    for variable in context.list_collections(node):
        if isinstance(context.parents[node], ast.BinOp):
            yield POSSIBLE, f"len({variable})"
        rank = _rank_type_change(node, context)
        holds_numbers = LIST_OF + NUMBER in context.observed.type_tags[variable]
        if holds_numbers or context.is_result(node):
            rank = POSSIBLE
        yield rank, f"{variable}[{unparse_node(node)}]"


def _rank_type_change(node: ast.expr, context: Context) -> Rank:
    """Return the rank of a change of type. A wrong type usually raises, or is returned."""
    is_returned = isinstance(context.parents[node], ast.Return)
    if is_returned or node.lineno in context.observed.traceback_lines:
        return POSSIBLE
    return REMOTE
