"""Test each candidate change against a task's check, the likeliest first."""

import traceback
from functools import cache
from importlib.util import decode_source
from types import FrameType, ModuleType
from typing import Any

from ..case_run import Call, CaseRun
from ..course import list_functions, parse_definitions
from ..feedback.task_result import Location
from ..runner.delegation import DelegationDetector
from ..runner.loading import is_bound_to_definition
from ..runner.monitoring import StepLimitExceeded
from ..task import Case, Function, Task, load_tasks
from .changes import Change
from .context import Context, Observations
from .program import DefinitionError, Program
from .repeats import combine_repeated_changes
from .sandbox import Sandbox
from .statements import propose_changes

STEP_BUDGET = 2_600_000  # about a second. After that, no further change is tested.
# A correct change must run every case, so the current change may continue to this limit.
MAX_STEPS = 6_000_000
STEPS_FOR_SECOND_LOCATION = 150_000
STEPS_PER_CHANGE = 500  # the cost of building a mutant
STEPS_PER_CHECK = 150  # the cost of each call of the implementation
LINES_PER_TIMEOUT_SECOND = 5_000  # a call's line limit is proportional to its timeout
MAX_LINES_FOR_LARGE_CASE = 2_500_000
MAX_OBSERVATION_STEPS = 250_000
MAX_TYPE_RECORDING_STEPS = 100_000  # in one run, since recording types is slow
MAX_OBSERVED_CASES = 40
MAX_LOCATIONS = 2


def find_locations(
    module: ModuleType, source: bytes, task_name: str, case_index: int = 0
) -> list[Location]:
    """Return up to MAX_LOCATIONS locations where one change makes `task_name` pass.

    `case_index` is a case that is known to fail, which saves searching for one.
    """
    tasks = load_tasks(module.__name__)
    task, definition = tasks[task_name], parse_definitions(source).get(task_name)
    if definition is None or not is_bound_to_definition(module, definition):
        return []
    if task.cases == [()]:  # the task has no input, so a search would reveal its answer
        return []
    sandbox = Sandbox(MAX_STEPS)
    program = Program(module, source, task_name, sandbox)
    search = Search(task, program)
    search.move_to_front(case_index)
    try:
        with sandbox.monitor():
            if not search.find_failure():
                return []
            # If the task uses another that fails, the bug is in that one.
            faulty_name = task_name
            for name in program.list_used_definitions(task_name)[1:]:
                if name in tasks and Search(tasks[name], program).find_failure():
                    faulty_name = name
            search.observe_runs()
            names = program.list_used_definitions(faulty_name, excluded=tasks)
            changes = search.select_passing_changes(search.list_changes(names))
    except DefinitionError:  # the unchanged code depends on the order of its statements
        return []
    return [
        change.make_location(decode_source(source))
        for change in changes
        if not _delegates_task(task, program.build_implementation(task_name, change))
    ]


def _delegates_task(task: Task, implementation: Function) -> bool:
    namespace = getattr(implementation, "__globals__", {})
    detector = DelegationDetector(task, implementation, namespace)
    with detector.monitor():
        CaseRun(
            task, implementation, task.examples[0], lambda call, _: detector.run(call)
        ).run()
    return bool(detector.reference or detector.package)


class Search:
    """The mutant search for one task. Call its public methods in definition order."""

    def __init__(self, task: Task, program: Program) -> None:
        self.task, self.program, self.sandbox = task, program, program.sandbox
        self.cases = task.all_cases  # reordered, so that a failing case comes early
        self.observed = Observations()
        self.max_lines = int(LINES_PER_TIMEOUT_SECOND * task.timeout_seconds)
        # Of the latest run: the line count of its longest call, and any exception.
        self._line_count = 0
        self._error: Exception | None = None

    def move_to_front(self, case_index: int) -> None:
        self.cases.insert(0, self.cases.pop(case_index))

    def find_failure(self) -> bool:
        """Return whether the unchanged code fails, and move that case to the front."""
        implementation = self.program.build_implementation(self.task.name)
        failing_index = self._find_failing_index(implementation, self.cases)
        if failing_index is None:
            return False
        self.move_to_front(failing_index)
        return True

    def observe_runs(self) -> None:
        """Record the unchanged code on its failing case, a typical case, and a few more."""
        implementation = self.program.build_implementation(self.task.name)
        failing_case, *other_cases = self.cases
        limit = self._get_line_limit(failing_case, self.max_lines)
        self._observe_run(implementation, failing_case, limit, records_types=True)
        if self._error is not None:
            stack = traceback.extract_tb(self._error.__traceback__)
            self.observed.traceback_lines = {
                frame.lineno or 0
                for frame in stack
                if frame.filename == self.program.file
            }
        if self._line_count < limit:
            self.max_lines += 3 * self._line_count
        typical_case = self.task.examples[0]
        self._observe_run(
            implementation, typical_case, self.max_lines, records_types=True
        )
        last_step = self.sandbox.step_count + MAX_OBSERVATION_STEPS
        for case in other_cases[:MAX_OBSERVED_CASES]:
            if self.sandbox.step_count < last_step:
                self._observe_run(
                    implementation, case, self.max_lines, records_types=False
                )

    def _observe_run(
        self, implementation: Function, case: Case, max_lines: int, records_types: bool
    ) -> None:
        lines = set()
        last_step = self.sandbox.step_count + MAX_TYPE_RECORDING_STEPS

        def record_line(frame: FrameType) -> None:
            if frame.f_code.co_filename == self.program.file:
                lines.add(frame.f_lineno)
                step = self.sandbox.step_count + self.sandbox.line_count
                if records_types and step < last_step:
                    self.observed.record_types(frame)

        self.sandbox.on_line = record_line
        run = self._run_case(implementation, case, max_lines)
        self.sandbox.on_line = None
        if not run.failed:
            self.observed.passing.append(lines)
        elif case is self.cases[0] or not isinstance(run.error, StepLimitExceeded):
            self.observed.failing.append(lines)

    def list_changes(self, names: list[str]) -> list[Change]:
        """Return the relevant changes to the definitions in `names`, the likeliest first."""
        changes: list[Change] = []
        for name in names:
            definition = self.program.definitions[name]
            for function in list_functions(definition):
                changes += propose_changes(Context(function, definition, self.observed))
        changes += list(combine_repeated_changes(changes))
        score_lines = cache(self.observed.compute_suspiciousness)

        def score_change(change: Change) -> float:
            return max(map(score_lines, change.list_line_ranges()))

        def get_sort_key(change: Change) -> tuple[int, bool, float, bool]:
            is_in_traceback = (
                change.location_node.lineno in self.observed.traceback_lines
            )
            return (
                change.rank,
                not is_in_traceback,
                -score_change(change),
                not change.is_simplifying(),
            )

        return sorted(filter(score_change, changes), key=get_sort_key)

    def select_passing_changes(self, changes: list[Change]) -> list[Change]:
        """Return the passing `changes` of the best rank that has any, one for each line."""
        change_by_line: dict[int, Change] = {}
        step_budget = STEP_BUDGET
        for change in changes:
            if (
                self.sandbox.step_count > step_budget
                or len(change_by_line) == MAX_LOCATIONS
            ):
                break
            if any(change.rank > other.rank for other in change_by_line.values()):
                break
            line = change.location_node.lineno
            if line not in change_by_line and self._passes_with_change(change):
                change_by_line[line] = change
                # A second location is rare, so it gets only a small budget.
                step_budget = min(
                    step_budget, self.sandbox.step_count + STEPS_FOR_SECOND_LOCATION
                )
        return [change_by_line[line] for line in sorted(change_by_line)]

    def _passes_with_change(self, change: Change) -> bool:
        self.sandbox.step_count += STEPS_PER_CHANGE
        try:
            mutant = self.program.build_implementation(self.task.name, change)
        except DefinitionError:
            return False
        failing_index = self._find_failing_index(mutant, self.cases)
        if failing_index is not None:
            # A case that kills one mutant is likely to kill the next.
            if failing_index > 1 and not self._is_large(self.cases[failing_index]):
                self.cases.insert(1, self.cases.pop(failing_index))
            return False
        # Of thousands of mutants, one may pass the usual cases by chance. Run unseen ones.
        unseen_cases = self.task.generate_cases(seed=1)[::3]
        return self._find_failing_index(mutant, unseen_cases) is None

    def _find_failing_index(
        self, implementation: Function, cases: list[Case]
    ) -> int | None:
        """Return the index of the first of `cases` that fails or exceeds its line limit."""
        max_lines = self.max_lines
        for index, case in enumerate(cases):
            limit = self._get_line_limit(case, max_lines)
            if self._run_case(implementation, case, limit).failed:
                return index
            # After a passing case, raise max_lines to 20 times the lines executed.
            max_lines = max(max_lines, 10 * self.max_lines, 20 * self._line_count)
        return None

    def _get_line_limit(self, case: Case, default: int) -> int:
        return MAX_LINES_FOR_LARGE_CASE if self._is_large(case) else default

    def _is_large(self, case: Case) -> bool:
        return any(case is large_case for large_case in self.task.large_cases)

    def _run_case(
        self, implementation: Function, case: Case, max_lines: int
    ) -> CaseRun:
        def call_with_limit(call: Call, run: CaseRun) -> Any:
            self.sandbox.step_count += STEPS_PER_CHECK
            try:
                return self.sandbox.run(call, max_lines)
            except Exception as error:
                self._error = error  # the check may catch it
                raise
            finally:
                self._line_count = max(self._line_count, self.sandbox.line_count)

        self._line_count, self._error = 0, None
        return CaseRun(self.task, implementation, case, call_with_limit).run()
