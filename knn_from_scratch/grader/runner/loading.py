"""Import a student's exercises from their source, one top-level statement at a time."""

import __future__

import ast
import inspect
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from ..case_run import disable_input, print_until_full
from ..course import SOLUTIONS_DIRECTORY, Definition, get_first_line, list_exercises
from ..feedback.errors import SkippedStatement, describe_exception
from ..feedback.task_result import TaskResult
from ..task import Function


@dataclass
class StudentCode:
    """An implementation, with the globals of its module and of its helper modules."""

    implementation: Function
    namespace: dict[str, Any]
    helper_namespaces: Sequence[dict[str, Any]] = ()
    reload_code: Callable[[], StudentCode] | None = None

    def reload(self) -> StudentCode:
        """Return the code in its state before the first call. Notebook code is not reloaded."""
        return self.reload_code() if self.reload_code else self


class ExerciseLoader:
    """Within `with`, `from ex08_knn import ...` imports the file in `directory`.

    Each file is read once. A normal import could use stale bytecode, or a file that is
    partly saved.

    A top-level statement that raises is added to `skipped_statements`, and the rest of its
    file still runs. That also holds for the student's helper modules in `directory`. The
    statements in the argument `skipped_statements` are not run at all.
    """

    def __init__(
        self, directory: Path, skipped_statements: Iterable[SkippedStatement] = ()
    ) -> None:
        self.directory = directory
        self.skipped_statements = list(skipped_statements)
        self.helper_namespaces: list[dict[str, Any]] = []
        # Called with the module name and the line of each statement, before it runs.
        self.on_statement: Callable[[str, int], object] = lambda name, line: None
        self._excluded = {(name, line) for name, line, _ in self.skipped_statements}
        # Listing the exercises may import a module, so find_spec must not do it.
        self._exercises = list_exercises()
        self._sources: dict[str, bytes] = {}

    @classmethod
    def from_results(cls, directory: Path, results: Iterable[TaskResult]) -> Self:
        """Return a loader that skips the statements that grading skipped in `results`."""
        skipped = {
            statement for result in results for statement in result.skipped_statements
        }
        return cls(directory, sorted(skipped))

    def install(self) -> None:
        """Handle the imports for the rest of this process, as an alternative to `with`."""
        sys.meta_path.insert(0, self)

    def __enter__(self) -> Self:
        self.install()
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self._unload_exercises()

    def load(self, exercise: str) -> ModuleType:
        """Re-execute the file of `exercise`, with the exercises that it imports."""
        self._unload_exercises()
        return import_module(exercise)

    def read_source(self, name: str) -> bytes:
        """Return the source of the module `name`, as it was when first read."""
        if name not in self._sources:
            self._sources[name] = Path(self._get_filename(name)).read_bytes()
        return self._sources[name]

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        filename = self._get_filename(name)
        if not Path(filename).is_file():
            return None
        if name in self._exercises or _resolves_to_file(name, filename):
            # The type stubs still require load_module, which Python 3.15 has removed.
            return spec_from_file_location(name, filename, loader=self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Return None, so that the import system creates a default module."""

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        filename, source = self._get_filename(name), self.read_source(name)
        # A `from __future__ import annotations` must apply to each later statement.
        module_code = compile(source, filename, "exec", dont_inherit=True)
        flags = module_code.co_flags & __future__.annotations.compiler_flag
        # Messages must quote the source that ran, even if the file is saved meanwhile.
        lines = [f"{line}\n" for line in decode_source(source).split("\n")]
        linecache.cache[filename] = 0, None, lines, filename
        vars(module)["print"] = print_until_full
        if name not in self._exercises:
            self.helper_namespaces.append(vars(module))
        for statement in _split_statements(ast.parse(source)):
            if (name, statement.lineno) in self._excluded:
                continue
            tree = ast.Module([statement], type_ignores=[])
            code = compile(tree, filename, "exec", flags, dont_inherit=True)
            self.on_statement(name, statement.lineno)
            try:
                with disable_input():
                    exec(code, vars(module))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self._record_skipped_statement(
                    name, statement.lineno, describe_exception(error)
                )

    def _get_filename(self, name: str) -> str:
        return str(self.directory / f"{name}.py")

    def _record_skipped_statement(self, name: str, line: int, reason: str) -> None:
        if all(skipped[:2] != (name, line) for skipped in self.skipped_statements):
            self.skipped_statements.append(SkippedStatement(name, line, reason))

    def _unload_exercises(self) -> None:
        for name in self._exercises:
            sys.modules.pop(name, None)


@cache
def load_solution(exercise: str) -> ModuleType:
    """Return the solution of `exercise`, leaving the student's modules imported."""
    imported = {
        name: sys.modules[name] for name in list_exercises() if name in sys.modules
    }
    try:
        with ExerciseLoader(SOLUTIONS_DIRECTORY) as loader:
            return loader.load(exercise)
    finally:
        sys.modules.update(imported)


def is_bound_to_definition(module: ModuleType, definition: Definition) -> bool:
    """Return False if a later statement, such as `f = g`, has rebound `definition.name`."""
    value = getattr(module, definition.name, None)
    if inspect.isclass(value):
        line = vars(value).get("__firstlineno__")
    elif callable(value) and inspect.isfunction(value := inspect.unwrap(value)):
        line = value.__code__.co_firstlineno
    else:
        return False
    return value.__module__ == module.__name__ and line == get_first_line(definition)


def _resolves_to_file(name: str, filename: str) -> bool:
    """Return whether a normal `import name` would load `filename`."""
    spec = None if name in sys.stdlib_module_names else PathFinder.find_spec(name)
    return spec is not None and spec.origin == filename


def _split_statements(module: ast.Module) -> Iterator[ast.stmt]:
    """Yield the top-level statements. `import a, b` becomes two, since one may fail."""
    for statement in module.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                single_import = copy(statement)
                single_import.names = [alias]
                yield single_import
        else:
            yield statement
