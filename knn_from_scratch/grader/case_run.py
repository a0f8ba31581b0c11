"""Run a task's check on one implementation and one test case, and record the outcome."""

import copy
import io
import random
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, Self

from .task import (
    Case,
    CheckFailure,
    Function,
    ImplementationError,
    ModelScenario,
    Task,
    abbreviate_value,
)

type Call = Callable[[], Any]
# Makes each call of the implementation, to time, monitor or trace it.
type CallWrapper = Callable[[Call, CaseRun], Any]

MAX_OUTPUT_LENGTH = 300
MAX_RESULT_LENGTH = 10_000  # a returned iterator may be infinite
MUTATION_FEEDBACK = (
    "The caller still needs that list, so build a new one. "
    "A shallow copy of a list of rows shares its rows with the original."
)


class OutputCapture(io.StringIO):
    """A stream that keeps about the first MAX_OUTPUT_LENGTH characters."""

    def write(self, text: str) -> int:
        if not self.is_full():
            super().write(text[:MAX_OUTPUT_LENGTH])
        return len(text)

    def reconfigure(self, **options: object) -> None:
        """Ignore `options`. A student's file may set the encoding of sys.stdout."""

    def is_full(self) -> bool:
        return self.tell() >= MAX_OUTPUT_LENGTH


def print_until_full(*values: Any, **options: Any) -> None:
    """Call `print`, unless sys.stdout is a full OutputCapture."""
    if not (isinstance(sys.stdout, OutputCapture) and sys.stdout.is_full()):
        print(*values, **options)


@contextmanager
def disable_input() -> Iterator[None]:
    """Make input() raise EOFError, and keep exit() from closing the real stdin."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = stdin


def call_directly(call: Call, case_run: CaseRun) -> Any:
    return call()


@dataclass(eq=False)
class CaseRun:
    """One check on one case. `arguments`, `result` and `output` are of the last call."""

    task: Task
    implementation: Function
    case: Case
    wrapper: CallWrapper = call_directly
    call_count: int = 0
    arguments: Case = ()
    result: Any = None
    output: str = ""
    error: BaseException | None = None  # raised by the implementation
    check_failure: CheckFailure | None = None
    # Raised by the check: the result is malformed, or else the check has a bug.
    check_error: Exception | None = None

    def run(self) -> Self:
        """Run the check, with the global random generator seeded."""
        random.seed(0)
        try:
            self.task.check(self._call_implementation, *self.case)
        except CheckFailure as failure:
            self.check_failure = failure
        except ImplementationError as wrapped:
            self.error = wrapped.error
            if isinstance(self.error, MemoryError):
                traceback.clear_frames(self.error.__traceback__)  # frees the memory
        except Exception as error:
            if not self.call_count:
                raise
            self.check_error = error
            self.check_failure = CheckFailure(
                "which is not in the form that the docstring describes"
            )
        return self

    def _call_implementation(self, *arguments: Any) -> Any:
        """Call the implementation on copies of `arguments`, which it must not mutate."""
        self.arguments, self.result = arguments, None
        self.call_count += 1
        copies, capture = _copy_value(list(arguments)), OutputCapture()

        def make_call() -> Any:
            if arguments and isinstance(arguments[0], ModelScenario):
                result = arguments[0].run(self.implementation, *copies[1:])
            else:
                result = self.implementation(*copies)
            return _normalize_result(result)

        try:
            with redirect_stdout(capture), redirect_stderr(capture):
                self.result = self.wrapper(make_call, self)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise ImplementationError(error) from None
        finally:
            self.output = capture.getvalue()
        for before, after in zip(arguments, copies):
            if isinstance(before, list) and after != before:
                raise CheckFailure(
                    f"but changed its argument from {abbreviate_value(before, 80)} "
                    f"to {abbreviate_value(after, 80)}",
                    "changed",
                    MUTATION_FEEDBACK,
                )
        return self.result

    @property
    def failed(self) -> bool:
        return self.check_failure is not None or self.error is not None

    @property
    def rule(self) -> str:
        return self.check_failure.rule if self.check_failure else ""

    @property
    def failure_category(self) -> str:
        """The exception's type, the violated rule or "result". Empty if it passed."""
        if self.error is not None:
            return type(self.error).__name__
        if self.check_error is not None:
            return "malformed result"
        return self.rule or ("result" if self.check_failure else "")


def _copy_value(value: Any) -> Any:
    """Return a deep copy of `value`. On lists of numbers it is faster than deepcopy."""
    if isinstance(value, list):
        return [_copy_value(item) for item in value]
    if isinstance(value, int | float | str | ModelScenario):
        return value
    return copy.deepcopy(value)


def _normalize_result(value: Any) -> Any:
    """Return `value` with its arrays, ranges, deques and iterators converted to lists."""
    if value is None or type(value) in (int, float, str):
        return value
    if hasattr(value, "tolist"):
        return _normalize_result(value.tolist())
    if isinstance(value, tuple):
        return tuple(map(_normalize_result, value))
    if isinstance(value, list | range | deque | Iterator):
        return [_normalize_result(item) for item in islice(value, MAX_RESULT_LENGTH)]
    return float(value) if isinstance(value, Decimal) else value
