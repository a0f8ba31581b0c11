"""Changes that replace a name, number, operator or argument in an expression.

Each function yields a rank, and the source code that would replace the expression.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from .changes import LIKELY, POSSIBLE, REMOTE, Candidates, assign_rank
from .context import Context
from .omissions import propose_missing_operations
from .syntax import (
    get_callee_name,
    is_target,
    parenthesize,
    replace_fields,
    unparse_node,
)

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitXor: "^",
}
# Within each group, one is easily confused with another.
CONFUSED_OPERATORS = [
    ("+", "-"),
    ("+", "*"),
    ("*", "/"),
    ("*", "**"),
    ("/", "//", "%"),
    ("^", "**"),
]
CONFUSED_COMPARISONS = [
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn, ast.Eq, ast.NotEq),
]
CONFUSED_NAMES = [
    ("min", "max", "sum"),
    ("sum", "len"),
    ("any", "all"),
    ("int", "round", "float", "abs"),
    ("floor", "ceil"),
    ("list", "set", "sorted", "tuple"),
    ("append", "extend"),
    ("index", "count"),
    ("pop", "remove"),
    ("sort", "reverse"),
    ("keys", "values", "items"),
    ("sample", "choices"),
    ("randint", "randrange"),
    ("stdev", "pstdev", "variance"),
    ("mean", "median"),
    ("fit_transform", "transform"),
    ("predict", "score"),
]
INITIAL_VALUES = ("float('inf')", "-float('inf')", "[]")
DOTTED_NAME_PATTERN = re.compile(r"[\w.]*\w")


def propose_replacements(node: ast.expr, context: Context) -> Candidates:
    """Yield every candidate replacement for the expression `node`."""
    match node:
        case ast.Tuple() | ast.List():
            for items in _swap_each_pair(node.elts):
                yield LIKELY, unparse_node(replace_fields(node, elts=items))
        case ast.Name() | ast.Attribute():
            yield from _propose_names(node, context)
        case ast.Subscript():
            yield from _propose_subscripts(node)
        case ast.Constant():
            yield from _propose_constants(node, context)
        case ast.BinOp():
            yield from _propose_arithmetic(node)
            yield from _propose_regroupings(node)
        case ast.Compare():
            yield from _propose_comparisons(node)
        case ast.BoolOp():
            other = ast.Or() if isinstance(node.op, ast.And) else ast.And()
            yield LIKELY, unparse_node(replace_fields(node, op=other))
        case ast.UnaryOp():
            yield LIKELY, unparse_node(node.operand)
        case ast.Call():
            yield from _propose_calls(node, context)
    if is_target(node) or context.is_callee(node):
        return
    if isinstance(context.parents[node], ast.stmt):
        yield from _propose_name_swaps(node, context)
    if context.is_condition(node):
        yield from _propose_conditions(node)
    elif not isinstance(node, ast.Constant | ast.Compare | ast.Lambda):
        yield from propose_missing_operations(node, context)


def propose_operators(op: ast.operator) -> Candidates:
    symbol = SYMBOLS.get(type(op), "")
    confusable_operators = _list_confusable_items(symbol, CONFUSED_OPERATORS)
    for other in SYMBOLS.values():
        if other not in (symbol, "^"):
            yield LIKELY if other in confusable_operators else POSSIBLE, other


def _propose_names(node: ast.Name | ast.Attribute, context: Context) -> Candidates:
    """Yield other variables, attributes and functions for the name `node`."""
    name = node.id if isinstance(node, ast.Name) else node.attr
    prefix = "" if isinstance(node, ast.Name) else f"{parenthesize(node.value)}."
    for other in _list_confusable_items(name, CONFUSED_NAMES):
        yield LIKELY, prefix + other
    if prefix == "(self).":
        yield LIKELY, name
    elif prefix:
        return
    if name in context.methods or is_target(node):
        yield LIKELY, f"self.{name}"
    is_len_argument = get_callee_name(context.parents[node]) == "len"
    type_tags = context.infer_type_tags(node)
    for variable in context.list_variables(node):
        variable_tags = context.observed.type_tags[variable]
        if context.is_callee(node) and "function" not in variable_tags:
            continue
        if is_len_argument and variable in context.list_collections(node):
            yield LIKELY, variable
        elif type_tags and variable_tags and type_tags.isdisjoint(variable_tags):
            yield REMOTE, variable
        else:
            yield POSSIBLE if is_target(node) else LIKELY, variable


def _propose_name_swaps(node: ast.expr, context: Context) -> Candidates:
    """Yield `node` with two names swapped at each of their occurrences."""
    source, type_tags = unparse_node(node), context.observed.type_tags

    def rename_variables(names: dict[str, str]) -> str:
        return DOTTED_NAME_PATTERN.sub(
            lambda match: names.get(match[0], match[0]), source
        )

    names = DOTTED_NAME_PATTERN.findall(source)
    used_variables = [
        variable for variable in context.list_variables(node) if variable in names
    ]
    for a, b in combinations(used_variables, 2):
        if type_tags[a] & type_tags[b]:
            yield POSSIBLE, rename_variables({a: b, b: a})
    for a, b in ("train", "test"), ("test", "train"):
        yield (
            POSSIBLE,
            rename_variables({name: name.replace(a, b) for name in used_variables}),
        )


def _propose_constants(node: ast.Constant, context: Context) -> Candidates:
    value, parent = node.value, context.parents[node]
    if isinstance(value, bool):
        yield LIKELY, str(not value)
    elif isinstance(value, int | float):
        yield from _propose_numbers(node, value, context)
    else:
        yield from assign_rank(LIKELY, ["''", "0", "[]", "None"])
    is_initial_value = isinstance(parent, ast.Assign | ast.UnaryOp | ast.Tuple)
    if is_initial_value or isinstance(parent, ast.Return):
        yield from assign_rank(LIKELY, INITIAL_VALUES)
        yield from assign_rank(POSSIBLE, context.list_variables(node))


def _propose_numbers(node: ast.Constant, value: float, context: Context) -> Candidates:
    """Yield other numbers, and variables, for the literal `node`."""
    is_index = context.is_index(node)
    others = [value + 1, value - 1, 1, -1]
    # Adding 0 is equivalent to deleting the statement, which is a separate change.
    if not isinstance(context.parents[node], ast.AugAssign):
        others.insert(0, 0)
    yield from assign_rank(LIKELY, map(repr, others))
    if not is_index:
        yield from assign_rank(POSSIBLE, ["2", "0.5", "1e-9"])
    yield from assign_rank(LIKELY if is_index else POSSIBLE, context.list_numbers(node))
    for variable in context.list_collections(node):
        yield POSSIBLE, f"len({variable})"


def _propose_arithmetic(node: ast.BinOp) -> Candidates:
    left, right = parenthesize(node.left), parenthesize(node.right)
    for rank, symbol in propose_operators(node.op):
        yield rank, f"{left} {symbol} {right}"
    if not isinstance(node.op, ast.Mult):
        yield (
            LIKELY,
            unparse_node(replace_fields(node, left=node.right, right=node.left)),
        )
    yield LIKELY if isinstance(node.right, ast.Constant) else POSSIBLE, left
    yield LIKELY if isinstance(node.left, ast.Constant) else POSSIBLE, right
    match node:
        case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult()):
            # [[0] * n] * m holds one row, m times.
            yield LIKELY, f"[{unparse_node(item)} for _ in range({right})]"


def _propose_regroupings(node: ast.BinOp) -> Candidates:
    """Yield `node` with a pair of parentheses added or moved."""
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):
        inner = replace_fields(node, left=left.right)
        yield LIKELY, unparse_node(replace_fields(left, right=inner))
        # The bug may be in the last two terms, as in total + a - b**2.
        for rank, terms in _propose_regroupings(inner):
            yield rank, f"{parenthesize(left.left)} + ({terms})"
    if isinstance(right, ast.BinOp):
        inner = replace_fields(node, right=right.left)
        yield LIKELY, unparse_node(replace_fields(right, left=inner))
    if isinstance(left, ast.Call) and len(left.args) == 1:
        # From abs(a) - b, or from abs(a) - abs(b), to abs(a - b).
        inner = replace_fields(node, left=left.args[0])
        if (
            isinstance(right, ast.Call)
            and get_callee_name(right) == get_callee_name(left)
            and right.args
        ):
            inner.right = right.args[0]
        yield LIKELY, unparse_node(replace_fields(left, args=[inner]))


def _propose_comparisons(node: ast.Compare) -> Candidates:
    for index, op in enumerate(node.ops):
        for other in _list_confusable_items(type(op), CONFUSED_COMPARISONS):
            ops = [*node.ops[:index], other(), *node.ops[index + 1 :]]
            yield LIKELY, unparse_node(replace_fields(node, ops=ops))
    # Both indices are off by one, as is common in a table with a border.
    match node:
        case ast.Compare(left=ast.Subscript() as a, comparators=[ast.Subscript() as b]):
            if not any(isinstance(side.slice, ast.Slice) for side in (a, b)):
                yield (
                    POSSIBLE,
                    f"{_format_previous_item(a)} == {_format_previous_item(b)}",
                )
                yield (
                    POSSIBLE,
                    f"{_format_previous_item(a)} != {_format_previous_item(b)}",
                )


def _format_previous_item(node: ast.Subscript) -> str:
    return f"{parenthesize(node.value)}[{parenthesize(node.slice)} - 1]"


def _propose_conditions(node: ast.expr) -> Candidates:
    if isinstance(node, ast.UnaryOp):
        yield LIKELY, f"{parenthesize(node.operand)} is None"
    elif not isinstance(node, ast.Compare):
        yield LIKELY, f"{parenthesize(node)} is not None"
        yield POSSIBLE, f"not {parenthesize(node)}"


def _propose_calls(node: ast.Call, context: Context) -> Candidates:
    """Yield `node` with arguments swapped, removed or added, or without the call."""
    name = get_callee_name(node)
    arguments = [unparse_node(argument) for argument in node.args + node.keywords]

    def format_call(*arguments: str) -> str:
        return f"{unparse_node(node.func)}({', '.join(arguments)})"

    for swapped in _swap_each_pair(node.args):
        yield LIKELY, unparse_node(replace_fields(node, args=swapped))
    if len(arguments) > 1 or name not in ("len", "range", "append"):
        for index in range(len(arguments)):
            yield LIKELY, format_call(*arguments[:index], *arguments[index + 1 :])
        rank = LIKELY if len(node.args) == 1 else POSSIBLE
        yield from assign_rank(rank, map(unparse_node, node.args[:2]))
    if name == "len":
        yield from assign_rank(POSSIBLE, context.list_numbers(node))
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr="sort")):
            yield LIKELY, f"sorted({', '.join([unparse_node(owner), *arguments])})"
        case ast.Call(func=ast.Name(id="range"), args=[_]):
            yield POSSIBLE, format_call("1", *arguments)
        case ast.Call(func=ast.Name(id="range"), args=[_, ast.BinOp() as stop]):
            yield (
                LIKELY,
                format_call(unparse_node(stop.left)),
            )  # from range(1, n + 1) to range(n)
        case (
            ast.Call(func=ast.Attribute(value=table, attr="copy"))
            | ast.Call(func=ast.Name(id="list"), args=[table])
        ):
            yield POSSIBLE, f"[list(row) for row in {parenthesize(table)}]"
    if name in ("sorted", "sort", "min", "max"):
        keys = ["abs", "lambda pair: pair[0]", "lambda pair: pair[1]"]
        for variable in context.list_collections(node):
            keys += [f"{variable}.count", f"lambda key: {variable}[key]"]
        extras = [
            "reverse=True",
            *context.list_numbers(node),
            *(f"key={key}" for key in keys),
        ]
        for extra in extras:
            yield POSSIBLE, format_call(*arguments, extra)


def _propose_subscripts(node: ast.Subscript) -> Candidates:
    value, index = parenthesize(node.value), node.slice
    if isinstance(index, ast.Slice):
        yield LIKELY, value
        swapped_slice = replace_fields(index, lower=index.upper, upper=index.lower)
        yield LIKELY, f"{value}[{unparse_node(swapped_slice)}]"
        return
    yield POSSIBLE, value
    if isinstance(node.value, ast.Subscript):
        table, row = parenthesize(node.value.value), node.value.slice
        yield LIKELY, f"{table}[{unparse_node(index)}][{unparse_node(row)}]"


def _list_confusable_items[Item](
    item: Item, groups: Iterable[Sequence[Item]]
) -> list[Item]:
    others = [other for group in groups if item in group for other in group]
    return [other for other in dict.fromkeys(others) if other != item]


def _swap_each_pair[Item](items: list[Item]) -> Iterator[list[Item]]:
    for i, j in combinations(range(min(len(items), 8)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield swapped
