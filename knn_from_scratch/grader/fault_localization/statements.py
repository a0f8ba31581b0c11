"""Changes that rewrite, delete, move or add a statement."""

import ast
from collections.abc import Iterator

from .changes import (
    LIKELY,
    POSSIBLE,
    REMOTE,
    Candidates,
    Change,
    Edits,
    Rank,
    assign_rank,
)
from .context import Context
from .expressions import propose_operators, propose_replacements
from .syntax import get_callee_name, parenthesize, replace_fields, unparse_node

Loop = ast.For | ast.While
Variable = ast.Name | ast.Attribute | ast.Subscript


def propose_changes(context: Context) -> Iterator[Change]:
    """Yield every candidate change to the function in `context`."""
    function = context.function
    for node in _walk_mutable_nodes(function):
        if isinstance(node, ast.stmt):
            candidates = _propose_rewrites(node, context)
            yield from _propose_restructurings(node, context)
            yield from _propose_moves(node, context)
            yield from _propose_additions(node, context)
        elif isinstance(node, ast.Slice | ast.Starred):
            continue  # these cannot stand alone, but their parts are changed
        else:
            candidates = propose_replacements(node, context)
        seen = {unparse_node(node), parenthesize(node)}
        for rank, source in sorted(candidates, key=lambda option: option[0]):
            if source not in seen:
                seen.add(source)
                yield Change(rank, context, node, {node: source})
    last = function.body[-1]
    if not isinstance(last, ast.Return):
        for variable in context.locals + context.attributes:
            yield _make_insertion(LIKELY, context, function, last, f"return {variable}")


def _walk_mutable_nodes(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """Yield the statements and expressions in `node` that may be changed."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "msg", "decorator_list"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if not isinstance(child, ast.AST) or _is_exempt(child):
                continue
            if isinstance(child, ast.expr | ast.stmt):
                yield child
            yield from _walk_mutable_nodes(child)


def _is_exempt(node: ast.AST) -> bool:
    """Return whether `node` is an f-string, a docstring or a call of print."""
    match node:
        case ast.JoinedStr() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Call():
            return get_callee_name(node) == "print"
    return False


def _propose_rewrites(node: ast.stmt, context: Context) -> Candidates:
    """Yield simple statements that could replace `node`."""
    match node:
        case ast.Assign(targets=[target]) if isinstance(target, Variable):
            name, value = unparse_node(target), unparse_node(node.value)
            if not isinstance(target, ast.Name) or context.is_bound_above(name, node):
                yield LIKELY, f"{name} += {value}"
                yield POSSIBLE, f"{name}.append({value})"
            if isinstance(node.value, Variable):
                yield LIKELY, f"{value} = {name}"
            if isinstance(node.value, ast.Call):
                yield LIKELY, value  # as in rows = rng.shuffle(rows)
        case ast.AugAssign(target=target):
            name, value = unparse_node(target), unparse_node(node.value)
            yield LIKELY, f"{name} = {value}"
            for rank, symbol in propose_operators(node.op):
                yield rank, f"{name} {symbol}= {value}"
        case ast.Expr(value=expression):
            yield from assign_rank(LIKELY, _propose_uses(expression))
        case ast.Return(value=ast.expr() as expression):
            yield POSSIBLE, f"raise {unparse_node(expression)}"
            yield POSSIBLE, f"assert {unparse_node(expression)}"
        case ast.Break() | ast.Pass():
            yield LIKELY, "continue"
        case ast.Continue():
            yield LIKELY, "break"


def _propose_uses(node: ast.expr) -> Iterator[str]:
    """Yield statements that use the value of the expression statement `node`."""
    yield f"return {unparse_node(node)}"
    match node:
        case ast.Call(func=ast.Name(id="print"), args=[*_, last]):
            yield f"return {unparse_node(last)}"
        case ast.Call(func=ast.Name(), args=[ast.Name(id=name), *_]):
            yield f"{name} = {unparse_node(node)}"
        case ast.BinOp(left=left):
            yield f"{unparse_node(left)} = {unparse_node(node)}"
        case ast.Compare(left=left, comparators=[right]):
            yield f"{unparse_node(left)} = {unparse_node(right)}"
            yield f"assert {unparse_node(node)}"
    if get_callee_name(node).endswith("Error"):
        yield f"raise {unparse_node(node)}"


def _propose_restructurings(node: ast.stmt, context: Context) -> Iterator[Change]:
    """Yield changes that delete `node`, or alter which of its branches are exclusive."""
    if not isinstance(node, ast.FunctionDef | Loop):
        yield Change(POSSIBLE, context, node, {node: []}, "delete it")
    if not isinstance(node, ast.If):
        return
    yield Change(POSSIBLE, context, node, {node: node.body}, "drop the condition")
    inner = node.body[-1]
    if isinstance(inner, ast.If) and inner.orelse and not node.orelse:
        body = [*node.body[:-1], replace_fields(inner, orelse=[])]
        outer = replace_fields(node, body=body, orelse=inner.orelse)
        instruction = "unindent its `else`"
        yield Change(LIKELY, context, inner.orelse[0], {node: [outer]}, instruction)
    for next_statement in _list_following_statements(node, context)[:1]:
        if not node.orelse:
            node_with_else = replace_fields(node, orelse=[next_statement])
            keyword = "elif" if isinstance(next_statement, ast.If) else "else"
            edits: Edits = {node: [node_with_else], next_statement: []}
            yield Change(
                POSSIBLE, context, next_statement, edits, f"use `{keyword}` for it"
            )


def _propose_moves(node: ast.stmt, context: Context) -> Iterator[Change]:
    """Yield changes that move a statement into or out of a block, or swap two."""
    following_statements = _list_following_statements(node, context)
    if isinstance(node, Loop | ast.If):
        yield from _propose_moves_out(node, context)
        for count in range(1, len(following_statements) + 1):
            extended_node = _replace_last_block(
                node, _get_last_block(node) + following_statements[:count]
            )
            edits: Edits = {moved: [] for moved in following_statements[:count]}
            edits[node] = [extended_node]
            rank = LIKELY if count == 1 else POSSIBLE
            yield Change(
                rank,
                context,
                following_statements[0],
                edits,
                _describe_move("indent", count),
            )
    if isinstance(node, ast.Assign | ast.Expr):
        # A statement that runs once, but belongs in each iteration of a later loop.
        for loop in following_statements:
            if isinstance(loop, Loop):
                edits = {
                    node: [],
                    loop: [replace_fields(loop, body=[node, *loop.body])],
                }
                instruction = "move it to the start of the loop below"
                yield Change(LIKELY, context, node, edits, instruction)
    if following_statements:
        edits = {node: [following_statements[0]], following_statements[0]: [node]}
        yield Change(POSSIBLE, context, node, edits, "swap it with the next statement")


def _propose_moves_out(node: Loop | ast.If, context: Context) -> Iterator[Change]:
    block = _get_last_block(node)
    for index in range(1, len(block)):
        kept, moved = block[:index], block[index:]
        edits: Edits = {node: [_replace_last_block(node, kept), *moved]}
        rank = LIKELY if len(moved) == 1 else POSSIBLE
        yield Change(
            rank, context, moved[0], edits, _describe_move("unindent", len(moved))
        )
    if isinstance(node, ast.If):
        return
    for statement in node.body:
        other_statements = [other for other in node.body if other is not statement]
        if isinstance(statement, ast.Assign | ast.Expr):
            edits = {node: [statement, replace_fields(node, body=other_statements)]}
            yield Change(LIKELY, context, statement, edits, "move it above the loop")
    last = node.body[-1]
    if isinstance(last, Loop | ast.If):
        # Two levels too deep, as is a return in the last branch inside a loop.
        *kept, innermost_statement = _get_last_block(last)
        body = [*node.body[:-1], _replace_last_block(last, kept)]
        edits = {node: [replace_fields(node, body=body), innermost_statement]}
        yield Change(
            POSSIBLE, context, innermost_statement, edits, "move it below the loop"
        )


def _get_last_block(node: Loop | ast.If) -> list[ast.stmt]:
    return node.orelse or node.body


def _replace_last_block(node: Loop | ast.If, block: list[ast.stmt]) -> ast.stmt:
    return (
        replace_fields(node, orelse=block)
        if node.orelse
        else replace_fields(node, body=block)
    )


def _propose_additions(node: ast.stmt, context: Context) -> Iterator[Change]:
    """Yield changes that add a statement to the block `node`."""
    if isinstance(node, ast.If):
        yield from _propose_additions_to_if(node, context)
    elif isinstance(node, Loop):
        yield from _propose_resets(node, context)
    else:
        return
    # A counter that is never updated.
    loops = [
        a for a in [node, *context.walk_ancestors(node)] if isinstance(a, ast.While)
    ]
    tested = {unparse_node(part) for loop in loops for part in ast.walk(loop.test)}
    ends: list[tuple[ast.stmt, ast.stmt]] = [(node, node.body[-1])]
    if node.orelse and not isinstance(node.orelse[-1], ast.If):
        ends.append((node.orelse[-1], node.orelse[-1]))
    for location_node, end in ends:
        numbers = context.list_numbers(end)
        for counter in filter(context.is_assigned, numbers):
            rank = LIKELY if counter in tested else REMOTE
            yield _make_insertion(rank, context, location_node, end, f"{counter} += 1")
            yield _make_insertion(rank, context, location_node, end, f"{counter} -= 1")
            for step in numbers if isinstance(node, Loop) else []:
                yield _make_insertion(
                    REMOTE, context, location_node, end, f"{counter} += {step}"
                )


def _propose_additions_to_if(node: ast.If, context: Context) -> Iterator[Change]:
    last = node.body[-1]
    # A running minimum or maximum is compared, but never updated.
    for compare in ast.walk(node.test):
        if isinstance(compare, ast.Compare):
            a, b = compare.left, compare.comparators[0]
            for target, value in [(a, b), (b, a)]:
                if isinstance(target, ast.Name):
                    line = f"{target.id} = {unparse_node(value)}"
                    yield _make_insertion(POSSIBLE, context, node, last, line)
    if node.orelse:
        return
    # The else branch is missing.
    match last:
        case ast.Assign(targets=[target]):
            line = f"{unparse_node(target)} = 0"
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="append") as append)):
            line = f"{unparse_node(append)}(0)"
        case _:
            return
    edits: Edits = {node: [replace_fields(node, orelse=ast.parse(line).body)]}
    yield Change(
        POSSIBLE, context, node, edits, f"add `else: {line}`", "below the block"
    )


def _propose_resets(loop: Loop, context: Context) -> Iterator[Change]:
    """Yield changes that reinitialize an accumulator before `loop`."""
    for node in ast.walk(context.function):
        match node:
            case ast.Assign(value=ast.Constant() | ast.List(elts=[])):
                if node.lineno < loop.lineno:
                    instruction = f"add `{unparse_node(node)}` above it"
                    edits: Edits = {loop: [node, loop]}
                    yield Change(
                        POSSIBLE, context, loop, edits, instruction, "above the loop"
                    )


def _make_insertion(
    rank: Rank, context: Context, block: ast.stmt, last: ast.stmt, line: str
) -> Change:
    """Return a change that inserts `line` after `last`, and is reported at `block`."""
    edits: Edits = {last: [last, *ast.parse(line).body]}
    insertion_point, position_text = (
        "at the end of the block",
        "at the end of its block",
    )
    if block is last:
        insertion_point, position_text = "below the statement", "below it"
    return Change(
        rank, context, block, edits, f"add `{line}` {position_text}", insertion_point
    )


def _list_following_statements(node: ast.stmt, context: Context) -> list[ast.stmt]:
    """Return the statements that follow `node` in its block."""
    for _, block in ast.iter_fields(context.parents[node]):
        if isinstance(block, list) and node in block:
            return block[block.index(node) + 1 :]
    return []


def _describe_move(verb: str, count: int) -> str:
    if count == 1:
        return f"{verb} it"
    return f"{verb} {count} statements, from this one on"
