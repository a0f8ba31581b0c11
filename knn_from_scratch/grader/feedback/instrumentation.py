"""Insert calls of a Recorder into a syntax tree.

sys.monitoring reports which line runs, but not the value of an expression. So each
expression of interest is wrapped in place: `a < b` becomes, in effect,
`record(store_operand(a) < store_operand(b))`. Every wrapper returns its argument, so each
expression is still evaluated once, in the same order.
"""

import ast
import re
from typing import Any, cast

from .function_source import ParsedSource
from .recorder import RESULT, Probe, Recorder

# This constant is replaced by the Recorder in the compiled code.
RECORDER_PLACEHOLDER = "<recorder>"
STATEMENT_PRIORITY, DETAIL_PRIORITY, CONTEXT_PRIORITY = 1, 2, 3
CONTAINER_METHODS = {*dir(list), *dir(dict), *dir(set)}


class Instrumenter(ast.NodeTransformer):
    """Rewrites one file's tree in place, and adds its probes to `recorder`."""

    def __init__(self, recorder: Recorder, filename: str, source: ParsedSource) -> None:
        self.probes, self.filename = recorder.probes, filename
        self.lines = [line.encode() for line in source.lines]  # offsets count bytes
        self.function: Probe | None = None
        self.depth = 0  # of the current block, within the outermost function

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        arguments = node.args.posonlyargs + node.args.args + node.args.kwonlyargs
        names = [argument.arg for argument in arguments]
        code = f"def {node.name}({', '.join(names)}):"
        index = self._add_probe(node, code, STATEMENT_PRIORITY)
        prologue = [_make_statement("count_execution", index)]
        if values := [_load_name(name) for name in names if name != "self"]:
            prologue.append(self._record_statement(index, _pack_values(values)))
        outer_function, self.function = self.function, self.probes[index]
        docstring = node.body[:1] if ast.get_docstring(node) is not None else []
        body = self._instrument_block(node.body[len(docstring) :])
        if node.name != "__init__":
            body.append(self._record_implicit_return(node))
        self.function = outer_function
        node.body = [*docstring, *prologue, *body]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        return self._wrap_subexpression(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        node.body = self._wrap_subexpression(node.body)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        node.test = self._wrap_operands(node.test)
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        node.iter = self.visit(node.iter)
        node.ifs = [self._wrap_operands(condition) for condition in node.ifs]
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp) -> ast.expr:
        node.generators = [self.visit(generator) for generator in node.generators]
        if not isinstance(node.elt, ast.Name | ast.Constant | ast.Starred):
            node.elt = self._wrap_subexpression(node.elt)
        return node

    visit_ListComp = visit_GeneratorExp

    def _record_implicit_return(self, node: ast.FunctionDef) -> ast.stmt:
        """Return a statement whose probe is shown only if the function's end is reached."""
        end = ast.Constant(None, lineno=node.end_lineno or node.lineno)
        code = f"  ({node.name} ends without a return)"
        index = self._add_probe(end, code, STATEMENT_PRIORITY)
        return self._record_statement(index, ast.Constant(None))

    def _instrument_block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        self.depth += 1
        statements = [new for old in block for new in self._instrument_statement(old)]
        self.depth -= 1
        return statements

    def _instrument_statement(self, node: ast.stmt) -> list[ast.stmt]:
        """Return `node` with its probes, between the statements that record it."""
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            return [self.visit(node)]
        index = self._add_probe(node, self._get_header(node), _get_priority(node))
        epilogue: list[ast.stmt] = []
        match node:
            case ast.If() | ast.While() | ast.For():
                self._instrument_branches(index, node)
            case ast.Assert():
                node.test = self._wrap_condition(index, node.test)
            case ast.Assign(targets=[ast.Subscript() as target]):
                epilogue = self._instrument_item_assignment(index, node, target, "=")
            case ast.AugAssign(target=ast.Subscript() as target):
                operator = _format_operator(node.op) + "="
                epilogue = self._instrument_item_assignment(
                    index, node, target, operator
                )
            case (
                ast.AugAssign(target=target)
                | ast.Assign(targets=[ast.Tuple() as target])
            ):
                node.value = self.visit(node.value)
                epilogue = self._record_variable(index, target)
            case ast.Expr(value=ast.Call() as call):
                epilogue = self._instrument_call(index, call)
            case ast.Expr(value=ast.Yield(value=ast.expr() as value) as expression):
                expression.value = self._wrap_value(index, value)
            case ast.Assign() | ast.AnnAssign() | ast.Return() | ast.Expr():
                if node.value:
                    node.value = self._wrap_value(index, node.value)
            case ast.Try():
                node.body = self._instrument_block(node.body)
                for handler in node.handlers:
                    self._instrument_handler(handler)
                node.orelse = self._instrument_block(node.orelse)
                node.finalbody = self._instrument_block(node.finalbody)
            case ast.With():
                node.body = self._instrument_block(node.body)
            case ast.Match():
                node.subject = self._wrap_value(index, node.subject)
                for branch in node.cases:
                    branch.body = self._instrument_block(branch.body)
        counter = ast.copy_location(_make_statement("count_execution", index), node)
        return [
            counter,
            node,
            *(ast.copy_location(statement, node) for statement in epilogue),
        ]

    def _instrument_branches(
        self, index: int, node: ast.If | ast.While | ast.For
    ) -> None:
        prologue = []
        if isinstance(node, ast.For):
            node.iter = self.visit(node.iter)
            prologue = self._record_variable(index, node.target)
        else:
            node.test = self._wrap_condition(index, node.test)
        body_end = node.body[-1].end_lineno or node.lineno
        node.body = [*prologue, *self._instrument_block(node.body)]
        if not node.orelse:
            return
        for line in range(body_end + 1, node.orelse[0].lineno + 1):
            if re.match(rb"\s*else\b", self.lines[line - 1]):
                index = self._add_probe(node.orelse[0], "else:", CONTEXT_PRIORITY)
                self.probes[index].line = line
                counter = _make_statement("count_execution", index)
                node.orelse = [counter, *self._instrument_block(node.orelse)]
                return
        node.orelse = self._instrument_statement(node.orelse[0])  # an elif

    def _instrument_handler(self, node: ast.ExceptHandler) -> None:
        index = self._add_probe(node, self._get_header(node), CONTEXT_PRIORITY)
        counter = _make_statement("count_execution", index)
        node.body = [counter, *self._instrument_block(node.body)]

    def _instrument_item_assignment(
        self,
        index: int,
        node: ast.Assign | ast.AugAssign,
        target: ast.Subscript,
        operator: str,
    ) -> list[ast.stmt]:
        """Record each write as `table[1][2] = 3`, and the container after the last one."""
        node.value = _make_call("store_operand", index, 0, self.visit(node.value))
        template: list[str | int] = [f" {operator} ", 0]
        container: ast.expr = target
        while isinstance(container, ast.Subscript):
            key: str | int = ast.unparse(container.slice)
            if not any(
                isinstance(child, ast.Slice) for child in ast.walk(container.slice)
            ):
                key = len(template)  # an unused operand position
                container.slice = _make_call(
                    "store_operand", index, key, container.slice
                )
            template = ["[", key, "]", *template]
            container = container.value
        self.probes[index].template = [ast.unparse(container), *template]
        code = f"  {ast.unparse(container)}, after the last write"
        state_index = self._add_probe(container, code, DETAIL_PRIORITY)
        self.probes[state_index].keeps_last_only = True
        write = _make_statement("record", index, None)
        return [write, *self._record_variable(state_index, container)]

    def _instrument_call(self, index: int, call: ast.Call) -> list[ast.stmt]:
        """Record the container that `call` mutates, or else its positional arguments."""
        call.args = [
            self._visit_recorded_expression(argument) for argument in call.args
        ]
        call.keywords = [self.visit(keyword) for keyword in call.keywords]
        match call:
            case ast.Call(ast.Attribute(attr="shuffle") | ast.Name("shuffle"), [items]):
                return self._record_variable(index, items)
            case ast.Call(ast.Attribute(value=container, attr=method)):
                if method in CONTAINER_METHODS and method != "append":
                    return self._record_variable(index, container)
        if not call.args or any(
            isinstance(argument, ast.Starred) for argument in call.args
        ):
            return []
        template: list[str | int] = []
        for position, argument in enumerate(call.args):
            call.args[position] = _make_call("store_operand", index, position, argument)
            template += [", ", position]
        is_single = len(call.args) == 1
        self.probes[index].template = [0] if is_single else ["(", *template[1:], ")"]
        return [_make_statement("record", index, None)]

    def _record_variable(self, index: int, variable: ast.expr) -> list[ast.stmt]:
        """Return a statement that records `variable`, if reading it has no side effect."""
        value = _read_variable(variable)
        return [self._record_statement(index, value)] if value else []

    def _record_statement(self, index: int, value: ast.expr) -> ast.stmt:
        self.probes[index].template = [RESULT]
        return _make_statement("record", index, value)

    def _wrap_value(self, index: int, node: ast.expr) -> ast.expr:
        """Return `node` wrapped so that probe `index` records its value."""
        template: list[str | int] = [RESULT]
        if isinstance(node, ast.Compare):
            left, *others = [
                _make_call("store_operand", index, position, self.visit(operand))
                for position, operand in enumerate([node.left, *node.comparators])
            ]
            node.left, node.comparators = left, others
            template = [0]
            for position, operator in enumerate(node.ops, 1):
                template += [f" {_format_operator(operator)} ", position]
            template += [": ", RESULT]
        else:
            node = self._visit_recorded_expression(node)
        self.probes[index].template = template
        return _make_call("record", index, node)

    def _visit_recorded_expression(self, node: ast.expr) -> ast.expr:
        """Visit `node`, whose value is recorded, so a list needs no probe for its items."""
        is_list = isinstance(node, ast.ListComp)
        result = self.generic_visit(node) if is_list else self.visit(node)
        return cast(ast.expr, result)

    def _wrap_condition(self, index: int, node: ast.expr) -> ast.expr:
        if not _is_logical_operation(node):
            return self._wrap_value(index, node)
        # Recording the value of `a and b` itself would call bool(a) twice.
        operation = self._wrap_operands(node)
        outcome = ast.IfExp(operation, ast.Constant(True), ast.Constant(False))
        self.probes[index].template = [RESULT]
        return _make_call("record", index, ast.copy_location(outcome, node))

    def _wrap_operands(self, node: ast.expr) -> ast.expr:
        """Give a probe to each operand of `and`, `or` and `not` in the condition `node`."""
        match node:
            case ast.BoolOp():
                node.values = [self._wrap_operands(value) for value in node.values]
            case ast.UnaryOp(op=ast.Not()):
                node.operand = self._wrap_operands(node.operand)
            case _:
                return self._wrap_subexpression(node)
        return node

    def _wrap_subexpression(self, node: ast.expr) -> ast.expr:
        code = "  " + self._get_code(node, node)
        return self._wrap_value(self._add_probe(node, code, DETAIL_PRIORITY), node)

    def _add_probe(
        self, node: ast.stmt | ast.expr | ast.ExceptHandler, code: str, priority: int
    ) -> int:
        """Append a probe for `node`, and return its index."""
        code = "  " * self.depth + code
        self.probes.append(
            Probe(node, self.filename, node.lineno, code, self.function, priority)
        )
        return len(self.probes) - 1

    def _get_header(self, node: ast.stmt | ast.ExceptHandler) -> str:
        """Return the source of a simple statement, or of a compound one up to its colon."""
        match node:
            case ast.If(test=last) | ast.While(test=last) | ast.For(iter=last):
                suffix = self.lines[(last.end_lineno or 0) - 1][last.end_col_offset :]
                parentheses = suffix.partition(b":")[0].partition(b"#")[0].strip()
                return f"{self._get_code(node, last)}{parentheses.decode()}:"
            case ast.Try() | ast.With() | ast.Match() | ast.ExceptHandler():
                return self.lines[node.lineno - 1].decode().strip()
        return self._get_code(node, node)

    def _get_code(self, first: Any, last: Any) -> str:
        """Return the source from the start of `first` to the end of `last`, on one line."""
        lines = self.lines[first.lineno - 1 : last.end_lineno]
        lines[-1] = lines[-1][: last.end_col_offset]
        lines[0] = lines[0][first.col_offset :]
        return " ".join(line.decode().strip() for line in lines)


def _get_priority(node: ast.stmt) -> int:
    match node:
        case ast.Assign(targets=[ast.Name()], value=ast.Constant() | ast.List(elts=[])):
            return CONTEXT_PRIORITY
        case (
            ast.Try() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Nonlocal()
        ):
            return CONTEXT_PRIORITY
    return STATEMENT_PRIORITY


def _is_logical_operation(node: ast.expr) -> bool:
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return is_negation or isinstance(node, ast.BoolOp)


def _format_operator(operator: ast.operator | ast.cmpop) -> str:
    blank = _load_name("")
    if isinstance(operator, ast.cmpop):
        return ast.unparse(ast.Compare(blank, [operator], [blank])).strip()
    return ast.unparse(ast.BinOp(blank, operator, blank)).strip()


def _read_variable(node: ast.expr) -> ast.expr | None:
    """Return an expression for `name`, `name.attribute` or a tuple of those, else None."""
    match node:
        case ast.Name(id=name) | ast.Starred(value=ast.Name(id=name)):
            return _load_name(name)
        case ast.Attribute(value=ast.Name(id=name), attr=attribute):
            return _make_call("get_attribute", _load_name(name), attribute)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            values = [value for item in items if (value := _read_variable(item))]
            return _pack_values(values) if len(values) == len(items) else None
    return None


def _load_name(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _pack_values(values: list[ast.expr]) -> ast.expr:
    return values[0] if len(values) == 1 else ast.Tuple(values, ast.Load())


def _make_call(method: str, *arguments: ast.expr | int | str | None) -> ast.expr:
    """Return a call of the Recorder's `method`, at the location of its last argument."""
    function = ast.Attribute(ast.Constant(RECORDER_PLACEHOLDER), method, ast.Load())
    nodes = [
        argument if isinstance(argument, ast.expr) else ast.Constant(argument)
        for argument in arguments
    ]
    return ast.copy_location(ast.Call(function, nodes, []), nodes[-1])


def _make_statement(method: str, *arguments: ast.expr | int | None) -> ast.stmt:
    return ast.Expr(_make_call(method, *arguments))
