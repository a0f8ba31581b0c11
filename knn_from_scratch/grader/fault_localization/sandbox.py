"""Run mutants of a student's code, any of which may loop or allocate without bound.

Work is counted in steps and not in seconds, so a search ends at the same point on every
run. This protects against runaway code, and not against malicious code.
"""

import ast
import gc
import os
import sys
from functools import cache
from typing import Any

from ..case_run import Call
from ..runner.monitoring import StepCounter, StepLimitExceeded
from .syntax import get_callee_name, map_children, replace_fields

ITEMS_PER_STEP = 20
MAX_INTEGER_BITS = 100_000
MAX_ITEMS = 1_000_000
SANDBOX_GLOBAL = "_sandbox"  # the name through which guarded code finds the Sandbox
FILE_EVENTS = ("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate")
PROCESS_EVENTS = ("os.system", "os.fork", "os.exec", "os.kill", "subprocess.Popen")


class Sandbox(StepCounter):
    """A StepCounter that also limits single operations, which could exhaust memory."""

    def run(self, call: Call, max_lines: int) -> Any:
        gc.disable()  # it runs finalizers, whose steps would count at varying times
        try:
            return super().run(call, max_lines)
        finally:
            gc.enable()

    def compute_power(self, base: Any, exponent: Any) -> Any:
        are_integers = isinstance(base, int) and isinstance(exponent, int)
        if are_integers and (base.bit_length() - 1) * exponent > MAX_INTEGER_BITS:
            raise StepLimitExceeded
        return base**exponent

    def compute_product(self, a: Any, b: Any) -> Any:
        for value, factor in (a, b), (b, a):
            if isinstance(factor, int):
                if factor.bit_length() > MAX_INTEGER_BITS:
                    raise StepLimitExceeded
                if isinstance(value, list | tuple | str):
                    self._add_item_steps(len(value) * factor)
        return a * b

    def count_copy_steps(self, value: Any) -> Any:
        """Count the steps of copying `value` if it is a sequence, and return it."""
        if isinstance(value, list | tuple | str | range):
            self._add_item_steps(len(value))
        return value

    def _add_item_steps(self, item_count: int) -> None:
        if item_count > MAX_ITEMS:
            raise StepLimitExceeded
        self.line_count += max(item_count, 0) // ITEMS_PER_STEP


@cache
def add_guards(node: ast.AST) -> Any:
    """Return a copy of `node` whose unbounded operations call the Sandbox."""
    if not node._fields or isinstance(node, ast.Name | ast.Constant):
        return node
    guarded_node = map_children(node, add_guards)
    match guarded_node:
        case ast.BinOp(op=ast.Pow() | ast.Mult() as op, left=left, right=right):
            method = "compute_power" if isinstance(op, ast.Pow) else "compute_product"
            return _make_sandbox_call(method, guarded_node, left, right)
        case ast.AugAssign(op=ast.Pow() | ast.Mult() as op, target=target):
            method = "compute_power" if isinstance(op, ast.Pow) else "compute_product"
            target_load = replace_fields(target, ctx=ast.Load())
            value = _make_sandbox_call(
                method, guarded_node, target_load, guarded_node.value
            )
            return ast.copy_location(ast.Assign([target], value), guarded_node)
        case ast.BinOp(op=ast.Add()) if not isinstance(
            guarded_node.right, ast.Constant
        ):
            guarded_node.right = _make_sandbox_call(
                "count_copy_steps", guarded_node, guarded_node.right
            )
        case ast.AugAssign(op=ast.Add()) if not isinstance(
            guarded_node.value, ast.Constant
        ):
            guarded_node.value = _make_sandbox_call(
                "count_copy_steps", guarded_node, guarded_node.value
            )
        case ast.Call(func=ast.Name(id="pow"), args=[base, exponent]):
            return _make_sandbox_call("compute_power", guarded_node, base, exponent)
        case ast.Call(func=ast.Name(id="range")):
            return _make_sandbox_call("count_copy_steps", guarded_node, guarded_node)
        case ast.Call(args=[items]) if get_callee_name(guarded_node) == "extend":
            guarded_node.args = [
                _make_sandbox_call("count_copy_steps", guarded_node, items)
            ]
    return guarded_node


def _make_sandbox_call(
    method: str, location: ast.AST, *arguments: ast.expr
) -> ast.expr:
    sandbox = ast.copy_location(ast.Name(SANDBOX_GLOBAL, ast.Load()), location)
    function = ast.copy_location(ast.Attribute(sandbox, method, ast.Load()), location)
    return ast.copy_location(ast.Call(function, list(arguments), []), location)


def forbid_side_effects() -> None:
    """Forbid this process to start others, or to write outside its working directory."""
    working_directory = os.getcwd() + os.sep

    def check_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            paths = [path] if flags & (os.O_WRONLY | os.O_RDWR) else []
        elif event in FILE_EVENTS:
            paths = list(arguments[:2])
        elif event in PROCESS_EVENTS:
            raise PermissionError(event)
        else:
            return
        for path in paths:
            if not isinstance(path, str | bytes | os.PathLike):
                continue  # a file descriptor, or a mode
            if not os.path.abspath(os.fsdecode(path)).startswith(working_directory):
                raise PermissionError(path)

    sys.addaudithook(check_event)
