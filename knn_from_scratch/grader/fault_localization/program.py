"""The definitions in a student's file that one task uses, and their mutants."""

import __future__

import ast
import pickle
from collections import deque
from collections.abc import Container
from contextlib import suppress
from functools import cache
from random import Random
from types import CodeType, ModuleType
from typing import Any

from ..course import parse_definitions
from ..source_names import find_global_reads
from ..task import Function
from .changes import Change
from .sandbox import SANDBOX_GLOBAL, Sandbox, add_guards

STEPS_PER_NODE = 4  # to compile it
BYTES_PER_STEP = 20  # to copy a global


class DefinitionError(Exception):
    """A definition does not compile, or raises when it is executed."""


class Program:
    """A task's definition, and those that it uses. The module itself is never mutated."""

    def __init__(self, module: ModuleType, source: bytes, task: str, sandbox: Sandbox):
        self.file, self.sandbox = module.__file__ or "", sandbox
        self.all_definitions = parse_definitions(source)
        used_definitions = self.list_used_definitions(task)
        in_order = sorted(self.all_definitions.values(), key=lambda node: node.lineno)
        self.definitions = {
            node.name: node for node in in_order if node.name in used_definitions
        }
        self.namespace: dict[str, Any] = dict(vars(module))
        self.namespace |= {SANDBOX_GLOBAL: sandbox, "print": lambda *_, **__: None}
        # Each mutant gets its own copy of the mutable globals, from this pickle.
        self._state = b""
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            self._state = pickle.dumps(self._get_mutable_globals())

    def list_used_definitions(
        self, name: str, excluded: Container[str] = ()
    ) -> list[str]:
        """Return `name`, then the definitions that it uses, except through `excluded`."""
        used_names = [name]
        # A breadth-first search: the list grows as it is read.
        for used_name in used_names:
            for other in sorted(find_global_reads(self.all_definitions[used_name])):
                is_included = other in self.all_definitions and other not in excluded
                if is_included and other not in used_names:
                    used_names.append(other)
        return used_names

    def build_implementation(self, name: str, change: Change | None = None) -> Function:
        """Return the definition `name` with new globals, and with `change` applied."""
        namespace = dict(self.namespace)
        if self._state:
            namespace |= pickle.loads(self._state)
            self.sandbox.step_count += len(self._state) // BYTES_PER_STEP
        try:
            for node in self.definitions.values():
                exec(_compile_cached(node, self.file), namespace)
            if change:
                self._apply_change(change, namespace)
        except Exception as error:
            raise DefinitionError(name) from error
        implementation: Function = namespace[name]
        return implementation

    def _apply_change(self, change: Change, namespace: dict[str, Any]) -> None:
        """Recompile only the function or method in `change`, since compiling is slow."""
        function, definition = change.context.function, change.context.definition
        self.sandbox.step_count += STEPS_PER_NODE * _count_nodes(function)
        code = _compile_definition(change.apply_to(function), self.file)
        if function is definition:
            exec(code, namespace)
        else:
            methods: dict[str, Any] = {}
            exec(code, namespace, methods)
            setattr(namespace[definition.name], function.name, methods[function.name])

    def _get_mutable_globals(self) -> dict[str, Any]:
        names = [
            name
            for node in self.definitions.values()
            for name in find_global_reads(node)
        ]
        return {
            name: self.namespace[name]
            for name in names
            if isinstance(self.namespace.get(name), list | dict | set | deque | Random)
        }


def _compile_definition(node: ast.stmt, file: str) -> CodeType:
    tree = ast.Module([add_guards(node)], type_ignores=[])
    code: CodeType = compile(tree, file, "exec", __future__.annotations.compiler_flag)
    return code


_compile_cached = cache(_compile_definition)


@cache
def _count_nodes(node: ast.AST) -> int:
    return len(list(ast.walk(node)))
