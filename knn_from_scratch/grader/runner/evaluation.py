"""Grade one implementation in this process: run it on each test case until one fails."""

import random
import sys
import traceback
from bdb import Bdb
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any

from ..case_run import Call, CaseRun
from ..feedback import failures
from ..feedback.task_result import CallId, TaskResult
from ..task import Task
from .delegation import DelegationDetector
from .loading import StudentCode
from .watchdog import Timeout, Watchdog
lazy from .diagnosis import Diagnoser

MIN_TASK_TIMEOUT_SECONDS = 10
CHECK_TIMEOUT_SECONDS = 60  # for the check's own code, between two calls


class Evaluator:
    """Grades `code` on `task`. `base` is a failed result with the task and its line.

    Before each step that may never return, it passes `report_fallback` the result that
    holds if the process is killed.
    """

    def __init__(
        self,
        task: Task,
        code: StudentCode,
        base: TaskResult,
        watchdog: Watchdog,
        report_fallback: Callable[[TaskResult], object] = lambda result: None,
    ) -> None:
        self.task, self.code, self.base = task, code, base
        self.watchdog, self.report_fallback = watchdog, report_fallback
        self._runs: list[CaseRun] = []
        self._timeout_result: TaskResult | None = None

    def evaluate(self) -> TaskResult:
        """Return the task's result. A crash of the grader gives an internal error."""
        random_state = random.getstate()
        try:
            with _skip_breakpoints() as breakpoints:
                result = self._evaluate_cases()
        except Exception, Timeout:
            return failures.report_internal_error(self.base, traceback.format_exc())
        finally:
            self.watchdog.set_timeout(inf)
            random.setstate(random_state)
        return failures.add_breakpoint_note(result) if breakpoints else result

    def _evaluate_cases(self) -> TaskResult:
        detector = DelegationDetector(
            self.task, self.code.implementation, self.code.namespace
        )
        try:
            with detector.monitor():
                self._run_until_failure(detector)
        except Timeout:
            if self._timeout_result is None:
                raise
        self.watchdog.set_timeout(CHECK_TIMEOUT_SECONDS)
        if detector.reference:
            return failures.report_delegation(self.base, detector.reference)
        if self._timeout_result or self._runs[-1].failed:
            diagnoser = Diagnoser(self.code, self.base, self.watchdog, self._runs)
            result = self._timeout_result or diagnoser.report_first_failure()
            self.report_fallback(result)
            result = diagnoser.explain(result)
        else:
            result = replace(self.base, state="passed")
        if detector.package:
            return failures.add_package_use(result, detector.package)
        return result

    def _run_until_failure(self, detector: DelegationDetector) -> None:
        task, watchdog = self.task, self.watchdog
        total_seconds = max(MIN_TASK_TIMEOUT_SECONDS, 3 * task.timeout_seconds)
        deadline = watchdog.get_time() + total_seconds

        def call_with_timeout(call: Call, run: CaseRun) -> Any:
            timeout_seconds = min(task.timeout_seconds, deadline - watchdog.get_time())
            is_total_timeout = timeout_seconds < task.timeout_seconds
            result = failures.report_timeout(self.base, run, is_total_timeout)
            result.call_id = CallId(len(self._runs) - 1, run.call_count, (), True)
            self.report_fallback(replace(result, is_provisional=True))
            try:
                try:
                    watchdog.set_timeout(max(timeout_seconds, 0))
                    return detector.run(call)
                finally:
                    watchdog.set_timeout(CHECK_TIMEOUT_SECONDS)
            except Timeout:  # it may also arrive within the `finally`
                self._timeout_result = result
                raise

        watchdog.set_timeout(CHECK_TIMEOUT_SECONDS)
        for case in task.all_cases:
            run = CaseRun(task, self.code.implementation, case, call_with_timeout)
            self._runs.append(run)
            if run.run().failed or detector.reference:
                return


@contextmanager
def _skip_breakpoints() -> Iterator[list[object]]:
    """Disable breakpoint() and pdb.set_trace(), and yield a list that records their calls."""
    calls: list[object] = []

    def record_call(*arguments: object, **options: object) -> None:
        calls.append(arguments)

    debugger_class: Any = Bdb  # pdb.set_trace() calls its set_trace
    original_hooks = sys.breakpointhook, debugger_class.set_trace
    sys.breakpointhook = debugger_class.set_trace = record_call
    try:
        yield calls
    finally:
        sys.breakpointhook, debugger_class.set_trace = original_hooks
