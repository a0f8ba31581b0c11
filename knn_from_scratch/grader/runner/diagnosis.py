"""Explain a failure: match it with a known bug, shrink its input, and trace the call."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from ..case_run import Call, CaseRun
from ..course import list_tasks
from ..feedback import failures
from ..feedback.known_bugs import BugMatch, have_same_outcome, match_known_bug, run_case
from ..feedback.shrinking import apply_edits, shrink_case
from ..feedback.task_result import CallId, TaskResult
from ..feedback.tracing import Tracer
from ..task import Case, describe_type
from .loading import StudentCode, load_solution
from .monitoring import StepCounter
from .watchdog import Timeout, Watchdog

STAGE_TIMEOUT_SECONDS = 8
TIMEOUT_TRACE_SECONDS = 0.5  # for tracing a call that has timed out already
MAX_SHRINK_STEPS = 400_000
MAX_LINES_PER_SHRINK_CALL = 30_000


class Diagnoser:
    """Explains why the last of `runs` failed. They are the first of `Task.all_cases`."""

    def __init__(
        self,
        code: StudentCode,
        base: TaskResult,
        watchdog: Watchdog,
        runs: list[CaseRun],
    ) -> None:
        self.code, self.base, self.watchdog = code, base, watchdog
        self.runs, self.first_failure, self.task = list(runs), runs[-1], runs[-1].task

    def report_first_failure(self) -> TaskResult:
        """Return the result for the first failure, without running the student's code."""
        call_id = CallId(len(self.runs) - 1, needs_earlier_cases=True)
        return self._report_run(self.first_failure, call_id, self.code)

    def explain(self, result: TaskResult) -> TaskResult:
        """Return `result`, which describes the first failure, with an explanation."""
        failure = self.first_failure
        if result.failure_type == "timeout":
            return self._trace_unfinished_call(
                failures.add_timeout_cause(result, failure)
            )
        if isinstance(failure.error, MemoryError):
            return self._trace_unfinished_call(result)
        if result.is_diagnosed and self.task.uses_hypothesis:
            return result  # another run would be slow, and add nothing
        match = None
        has_cause = failure.check_failure and failure.check_failure.feedback
        if not (result.is_diagnosed or has_cause):
            with self._limit_time(STAGE_TIMEOUT_SECONDS):
                if self._depends_on_state():
                    feedback = failures.STATE_FEEDBACK
                    return replace(result, feedback=feedback, is_diagnosed=True)
                match, failure = self._select_failure()
        case_index = self.runs.index(failure)
        edit_indices: list[int] = []
        with self._limit_time(STAGE_TIMEOUT_SECONDS):
            edit_indices = self._shrink_failure(failure, match)
        with self._limit_time(STAGE_TIMEOUT_SECONDS):
            call_id = CallId(case_index, edit_indices=tuple(edit_indices))
            result = self._trace_failure(failure, call_id) or result
        if match:
            return failures.add_known_bug(result, match.feedback, match.failure)
        return result

    @contextmanager
    def _limit_time(self, timeout_seconds: float) -> Iterator[None]:
        """Abort the block after `timeout_seconds`, since another case may not terminate."""
        with suppress(Timeout):
            self.watchdog.set_timeout(timeout_seconds)
            yield
        self.watchdog.set_timeout(STAGE_TIMEOUT_SECONDS)

    def _depends_on_state(self) -> bool:
        """Return whether the failing case passes alone, and fails after the earlier ones."""
        if len(self.runs) == 1 or self.first_failure.rule:
            return False
        implementation = self.code.reload().implementation
        if run_case(self.task, implementation, self.first_failure.case).failed:
            return False
        # Rule out a random implementation, which would fail on other cases this time.
        implementation = self.code.reload().implementation
        return all(
            have_same_outcome(run, run_case(self.task, implementation, run.case))
            for run in self.runs
        )

    def _select_failure(self) -> tuple[BugMatch | None, CaseRun]:
        """Run the remaining cases, and return any known bug, and the failure to show."""
        if not self.task.known_bugs:
            return None, self.first_failure
        deadline = self.watchdog.deadline
        for case in self.task.cases[len(self.runs) :]:
            remaining_seconds = deadline - self.watchdog.get_time()
            self.watchdog.set_timeout(min(self.task.timeout_seconds, remaining_seconds))
            self.runs.append(run_case(self.task, self.code.implementation, case))
        self.watchdog.set_timeout(STAGE_TIMEOUT_SECONDS)
        if match := match_known_bug(self.runs[: len(self.task.cases)]):
            return match, match.failure
        # An unambiguous case has only one expected value, so it is easier to follow.
        for run in self.runs:
            if run.failed and not self.task.is_ambiguous(*run.case):
                return None, run
        return None, self.first_failure

    def _shrink_failure(self, failure: CaseRun, match: BugMatch | None) -> list[int]:
        """Return the edits that shrink the case of `failure`, keeping its explanation true."""
        task = self.task
        if task.is_valid_case is None:
            return []
        counter = StepCounter(MAX_SHRINK_STEPS)
        allows_ambiguity = task.is_ambiguous(*failure.case)

        def call_with_limit(call: Call, run: CaseRun) -> Any:
            return counter.run(call, MAX_LINES_PER_SHRINK_CALL)

        def is_same_failure(case: Case) -> bool:
            if counter.step_count > MAX_SHRINK_STEPS:
                return False
            if not allows_ambiguity and task.is_ambiguous(*case):
                return False
            run = CaseRun(task, self.code.implementation, case, call_with_limit).run()
            if self._get_signature(run) != self._get_signature(failure):
                return False
            if match and not have_same_outcome(run, run_case(task, match.bug, case)):
                return False
            return not self._run_solution(case).failed

        with counter.monitor():
            return shrink_case(failure.case, task.is_valid_case, is_same_failure)

    def _get_signature(self, run: CaseRun) -> tuple[object, ...]:
        """Return the failure signature that a shrunk case must preserve."""
        stack = traceback.walk_tb(run.error.__traceback__ if run.error else None)
        lines = [
            line for frame, line in stack if frame.f_globals is self.code.namespace
        ]
        feedback = run.check_failure.feedback if run.check_failure else ""
        return run.failure_category, lines[-1:], feedback, run.result is None

    def _trace_failure(self, failure: CaseRun, call_id: CallId) -> TaskResult | None:
        """Return the result for the case `call_id`, with a trace of its failing call.

        The file is reloaded first, so that the student can reproduce the call on its own.
        Return None if the case then does not fail as `failure` did.
        """
        case = apply_edits(failure.case, call_id.edit_indices)
        if call_id.edit_indices:
            failure = run_case(self.task, self.code.implementation, case)
        code = self.code.reload()
        tracer = self._make_tracer(code)
        run = self._run_traced_case(tracer, code, case, failure.call_count)
        is_reproduced = run.call_count == failure.call_count and (
            run.failed and run.failure_category == failure.failure_category
        )
        if tracer.was_aborted and failure.failed:
            result = self._report_run(failure, call_id, self.code)
        elif is_reproduced:
            result = self._report_run(run, call_id, code)
        else:
            return None
        return replace(result, trace=tracer.list_rows())

    def _trace_unfinished_call(self, result: TaskResult) -> TaskResult:
        """Return `result` with a trace of the start of a call that does not finish."""
        failure = self.first_failure
        if result.is_diagnosed or len(self.runs) > len(self.task.cases):
            return result  # on a large case, the code is slow rather than wrong
        tracer = self._make_tracer(self.code)
        with self._limit_time(TIMEOUT_TRACE_SECONDS):
            self._run_traced_case(tracer, self.code, failure.case, failure.call_count)
        return replace(result, trace=tracer.list_rows())

    def _make_tracer(self, code: StudentCode) -> Tracer:
        # If an earlier task of the file fails, that is reported instead of this trace.
        tasks = list_tasks(self.base.exercise)
        excluded = (
            [] if self.base.is_in_notebook else tasks[: tasks.index(self.task.name)]
        )
        return Tracer([code.namespace, *code.helper_namespaces], excluded)

    def _run_traced_case(
        self, tracer: Tracer, code: StudentCode, case: Case, call_number: int
    ) -> CaseRun:
        def call_with_tracer(call: Call, run: CaseRun) -> Any:
            return tracer.trace_call(call) if run.call_count == call_number else call()

        return CaseRun(self.task, code.implementation, case, call_with_tracer).run()

    def _report_run(
        self, run: CaseRun, call_id: CallId, code: StudentCode
    ) -> TaskResult:
        """Return the result for the failed `run`. Raise the check's error if it has a bug."""
        result = failures.report_failed_run(self.base, run, code.namespace)
        result.call_id = call_id._replace(call_number=run.call_count)
        if run.check_error is not None:
            solution_run = self._run_solution(run.case)
            if solution_run.failed or _have_same_shape(run.result, solution_run.result):
                raise run.check_error
        # A check may also call the implementation with arguments other than the case's.
        is_call_of_case = result.call == self.task.format_call(run.case)
        if self.task.derive and (is_call_of_case or run.call_count == 1):
            result.derivation = self.task.derive(*run.case)
        return result

    def _run_solution(self, case: Case) -> CaseRun:
        solution = getattr(load_solution(self.base.exercise), self.task.name)
        return run_case(self.task, solution, case)


def _have_same_shape(a: Any, b: Any) -> bool:
    """Return whether `a` and `b` have the same types and lengths, at every depth."""
    if describe_type(a) != describe_type(b):
        return False
    return not isinstance(a, list | tuple) or all(map(_have_same_shape, a, b))
