"""Detect an implementation that has other code compute its results.

The delegate is the task's reference function in the package or a lesson, a solution, or a
third-party package. One rule holds for all such packages: the student's code, in any of
its modules, may call them only to allocate an array or for arithmetic on a single number.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Number
from pathlib import Path
from types import CodeType
from typing import Any

from ...library.wrapping import get_lesson
from ..case_run import Call
from ..course import is_exercise
from ..task import Function, Task
from .monitoring import COURSE, EVENTS, STDLIB, STUDENT, get_origin, monitor_events

# These test, debug or display, and compute no result.
ALLOWED_PACKAGES = (
    *("hypothesis", "pytest", "_pytest", "typing_extensions"),
    *("IPython", "ipykernel", "debugpy", "matplotlib", "tqdm"),
)
ARRAY_STORAGE_FUNCTIONS = ("zeros", "ones", "empty", "full", "tolist", "item")


class DelegationDetector:
    """Finds delegation in the calls of `run`. `namespace` is the student's globals."""

    def __init__(
        self, task: Task, implementation: Function, namespace: dict[str, Any]
    ) -> None:
        self.reference = ""  # "knn_from_scratch" or "the solution", if one was called
        self.package = _get_forbidden_package(implementation)
        self._directory = Path(namespace.get("__file__", "")).parent
        # A public function counts together with the lesson that it wraps.
        reference_codes = [
            function.__code__
            for public_function in task.reference_functions
            for function in (public_function, get_lesson(public_function))
        ]
        self._reference_ids = set(map(id, reference_codes))
        self._reference_names = set(map(_get_qualified_name, reference_codes))
        self._is_running = False

    @contextmanager
    def monitor(self) -> Iterator[None]:
        """Enable detection. Each permitted call site is checked only once."""
        callbacks: dict[int, Callable[..., object]] = {
            EVENTS.PY_START: self._check_function,
            EVENTS.CALL: self._check_call,  # compiled functions have no PY_START
        }
        with monitor_events(callbacks):
            yield

    def run(self, call: Call) -> Any:
        """Return `call()`, and record any delegation during it."""
        self._is_running = True
        try:
            return call()
        finally:
            self._is_running = False

    def _check_function(self, code: CodeType, offset: int) -> object:
        reference, origin = self._identify_reference(code), get_origin(code.co_filename)
        if not reference and not _is_forbidden(origin):
            return sys.monitoring.DISABLE
        if not self._is_running:
            return None
        if reference:
            self.reference = self.reference or reference
        elif code.co_name not in ARRAY_STORAGE_FUNCTIONS:
            caller = sys._getframe(2).f_code
            if get_origin(caller.co_filename) in (STUDENT, COURSE):
                self.package = self.package or origin
        return None

    def _check_call(
        self, code: CodeType, offset: int, callee: Any, first_argument: Any
    ) -> object:
        if get_origin(code.co_filename) != STUDENT:
            return sys.monitoring.DISABLE
        package = _get_forbidden_package(callee)
        if not package or getattr(callee, "__name__", "") in ARRAY_STORAGE_FUNCTIONS:
            return sys.monitoring.DISABLE
        is_elementwise = type(callee).__name__ == "ufunc"
        if self._is_running and not (
            is_elementwise and isinstance(first_argument, Number)
        ):
            self.package = self.package or package
        return None

    def _identify_reference(self, code: CodeType) -> str:
        """Return the origin of `code` if the task must not be delegated to it, else ""."""
        if f"lessons{os.sep}" in code.co_filename:  # a course directory's copy
            is_reference = _get_qualified_name(code) in self._reference_names
        else:
            is_reference = id(code) in self._reference_ids
        if is_reference:
            return "knn_from_scratch"
        if "solutions" not in code.co_filename:
            return ""
        file = Path(code.co_filename)
        is_solution = file.parent.name == "solutions" and is_exercise(file.stem)
        return "the solution" if is_solution and file.parent != self._directory else ""


def _is_forbidden(origin: str) -> bool:
    return origin not in (STUDENT, COURSE, STDLIB, *ALLOWED_PACKAGES)


def _get_forbidden_package(function: Any) -> str:
    """Return the forbidden third-party package that defines `function`, or ""."""
    owners = [function, getattr(function, "__objclass__", None), type(function)]
    for owner in owners:
        module_name = getattr(owner, "__module__", None)
        # A launcher, such as pytest, may be the module __main__.
        if isinstance(module_name, str) and module_name != "__main__":
            filename = getattr(sys.modules.get(module_name), "__file__", None)
            if filename and _is_forbidden(origin := get_origin(filename)):
                return origin
    return ""


def _get_qualified_name(code: CodeType) -> tuple[str, str]:
    return os.path.basename(code.co_filename), code.co_qualname
