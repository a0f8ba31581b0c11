"""Extract an implementation that spans several notebook cells into one script.

Fault localization runs on that script in another process, where no mutant can modify the
notebook's variables.
"""

import inspect
import pickle
import sys
import textwrap
from types import FunctionType, ModuleType
from typing import Any

from ..course import get_first_line
from ..feedback.function_source import find_definition, get_first_function, parse_source
from ..feedback.task_result import Location
from ..source_names import find_global_reads


class ExtractionError(Exception):
    """The implementation uses an object that cannot be serialized for another process."""


class Script:
    """The source of `implementation` and its helpers, after code that sets their globals."""

    def __init__(self, implementation: Any) -> None:
        function = get_first_function(implementation)
        if function is None:
            raise ExtractionError(implementation.__name__)
        self._notebook_globals = function.__globals__
        self._task_filename = function.__code__.co_filename  # each cell has its own
        self._header = ["import pickle, sys", f"sys.path += {sys.path!r}"]
        self._lines: list[str] = []
        # For each of those lines, the `line` and `helper_name` of its Location.
        self._origins: list[tuple[int, str]] = []
        self._added_names: set[str] = set()
        self._add_global(implementation.__name__, implementation)

    def get_source(self) -> str:
        return "\n".join([*self._header, *self._lines, ""])

    def map_to_cell(self, location: Location) -> Location:
        """Convert `location` in the script to a location in the notebook."""
        line, helper_name = self._origins[location.line - len(self._header) - 1]
        other_lines = [other - location.line + line for other in location.other_lines]
        return location._replace(
            line=line, other_lines=other_lines, helper_name=helper_name
        )

    def _add_global(self, name: str, value: Any) -> None:
        """Add `value` as source if a cell defines it, and else as an import or a pickle."""
        if name in self._added_names:
            return
        self._added_names.add(name)
        function = get_first_function(value) if callable(value) else None
        if function and function.__globals__ is self._notebook_globals:
            self._add_definition(name, function)
        elif isinstance(value, ModuleType):
            self._header.append(f"import {value.__name__} as {name}")
        else:
            self._header.append(f"{name} = pickle.loads({_pickle_value(value)!r})")

    def _add_definition(self, name: str, function: FunctionType) -> None:
        """Add the function or class `name`, which contains `function`, and its globals."""
        code = function.__code__
        source = parse_source(code)
        definition = source and find_definition(source.tree, name, code.co_firstlineno)
        if not (source and definition):
            raise ExtractionError(name)
        try:
            variables = function.__globals__ | dict(
                inspect.getclosurevars(function).nonlocals
            )
        except ValueError as error:  # a closure variable is unbound
            raise ExtractionError(name) from error
        for other_name in sorted(find_global_reads(definition) & set(variables)):
            self._add_global(other_name, variables[other_name])
        helper_name = "" if code.co_filename == self._task_filename else name
        first_line = get_first_line(definition)
        text = "".join(source.lines[first_line - 1 : definition.end_lineno])
        for number, line in enumerate(textwrap.dedent(text).split("\n"), first_line):
            self._lines.append(line)
            self._origins.append((number, helper_name))


def _pickle_value(value: Any) -> bytes:
    try:
        data = pickle.dumps(value)
    except Exception as error:  # __reduce__ may raise any exception
        raise ExtractionError(type(value)) from error
    if b"__main__" in data:  # it refers to the notebook, which another process lacks
        raise ExtractionError(type(value))
    return data
