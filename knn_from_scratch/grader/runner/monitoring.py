"""Observe running code with sys.monitoring: its origin, and its step count."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from math import inf
from pathlib import PurePath
from types import CodeType, FrameType
from typing import Any

from ..case_run import Call
from ..course import CHECKS_DIRECTORY, PACKAGE_DIRECTORY

EVENTS = sys.monitoring.events
TOOL_ID = 4  # not reserved by Python, and Hypothesis uses 3
# The origins of code, other than the name of a third-party package.
STUDENT, COURSE, STDLIB = "<student>", "<course>", "<stdlib>"
# A line of the student's code is one step. In other code, only calls are counted.
STEPS_PER_STUDENT_CALL = 3
STEPS_PER_LIBRARY_CALL = 5


@cache
def get_origin(filename: str) -> str:
    """Return STUDENT, COURSE, STDLIB, or the third-party package that has `filename`."""
    if filename.startswith((f"{PACKAGE_DIRECTORY}{os.sep}", str(CHECKS_DIRECTORY))):
        return COURSE
    parts = PurePath(filename).parts
    for directory, name in zip(parts, parts[1:]):
        if directory in ("site-packages", "dist-packages"):
            return name.partition(".")[0]
    is_stdlib = filename.startswith((os.path.dirname(os.__file__), "<frozen "))
    return STDLIB if is_stdlib else STUDENT


@contextmanager
def monitor_events(callbacks: dict[int, Callable[..., object]]) -> Iterator[None]:
    """Register the callback for each sys.monitoring event in `callbacks`."""
    sys.monitoring.use_tool_id(TOOL_ID, "knn_from_scratch")
    try:
        for event, callback in callbacks.items():
            sys.monitoring.register_callback(TOOL_ID, event, callback)
        sys.monitoring.restart_events()  # an earlier use may have disabled some
        sys.monitoring.set_events(TOOL_ID, sum(callbacks))
        yield
    finally:
        sys.monitoring.free_tool_id(TOOL_ID)


class StepLimitExceeded(BaseException):
    """The code ran for too many steps, or was about to allocate too much."""


class StepCounter:
    """Limits the calls of `run` by steps. Unlike a timeout, that is reproducible."""

    def __init__(self, max_steps: float = inf) -> None:
        self.max_steps = max_steps  # once it is exceeded, every run raises
        self.step_count = 0  # of all runs
        self.line_count = 0  # of the student's code, in the latest run
        self.on_line: Callable[[FrameType], None] | None = None
        self._max_lines = 0.0
        self._running_thread: int | None = None

    @contextmanager
    def monitor(self) -> Iterator[None]:
        """Enable counting, which is too slow to enable for each run."""
        callbacks: dict[int, Callable[..., object]] = {
            EVENTS.PY_START: self._count_call,
            EVENTS.LINE: self._count_line,
            EVENTS.JUMP: self._count_line,  # a loop on one line has no LINE events
        }
        with monitor_events(callbacks):
            yield

    def run(self, call: Call, max_lines: int) -> Any:
        """Return `call()`. Raise StepLimitExceeded after `max_lines` student lines."""
        self.line_count = 0
        self._max_lines = min(max_lines, self.max_steps - self.step_count)
        self._running_thread = threading.get_ident()
        try:
            return call()
        finally:
            self._running_thread = None
            self.step_count += self.line_count

    def _count_call(self, code: CodeType, offset: int) -> None:
        if self._running_thread != threading.get_ident():
            return
        if get_origin(code.co_filename) == STUDENT:
            self.step_count += STEPS_PER_STUDENT_CALL
        else:
            self.step_count += STEPS_PER_LIBRARY_CALL
        if self.step_count > self.max_steps:
            raise StepLimitExceeded

    def _count_line(self, code: CodeType, *_: int) -> object:
        if get_origin(code.co_filename) != STUDENT:
            return sys.monitoring.DISABLE
        if self._running_thread is not None:
            self.line_count += 1
            if self.line_count > self._max_lines:
                raise StepLimitExceeded
            if self.on_line:
                self.on_line(sys._getframe(1))
        return None
