"""The process that grades one file: worker.py FILE SKIPPED_JSON TASK...

The process may be killed at any moment, so it logs each step before running it: the
top-level statement that is about to run, or the result that holds if a call never ends.
"""

import ast
from contextlib import redirect_stdout
from dataclasses import replace
from math import inf
from pathlib import Path
from types import ModuleType

from ..case_run import OutputCapture
from ..course import Definition, is_unimplemented, parse_definitions
from ..feedback import failures
from ..feedback.task_result import TaskResult
from ..task import load_tasks
from .evaluation import Evaluator
from .loading import StudentCode, is_bound_to_definition
from .logs import RESULT_LOG, STATEMENT_LOG, Log
from .process import FatalWatchdog, install_loader, run_child
from .watchdog import Timeout

LOAD_TIMEOUT_SECONDS = 5


class Worker:
    """Grades tasks of the file at `path`, and logs their results."""

    def __init__(self, path: Path, skipped_json: str) -> None:
        self.exercise = path.stem
        self.tasks = load_tasks(self.exercise)
        self.watchdog = FatalWatchdog()
        self.result_log = Log(RESULT_LOG)
        statement_log = Log(STATEMENT_LOG)
        self.loader = install_loader(path.parent, skipped_json)
        self.loader.on_statement = lambda name, line: statement_log.write([name, line])

    def grade_tasks(self, task_names: list[str]) -> None:
        source = self.loader.read_source(self.exercise)
        try:
            self.watchdog.set_timeout(LOAD_TIMEOUT_SECONDS)
            module = self._load_module()
            self.watchdog.set_timeout(inf)
        except Timeout:
            self.watchdog.abort_process()  # the parent restarts without that statement
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            for name in task_names:
                base = TaskResult(self.exercise, name, "failed")
                self._log_result(failures.report_load_error(base, error, source))
            return
        definitions = parse_definitions(source)
        for name in task_names:
            self._log_result(self._grade_task(module, name, definitions.get(name)))

    def _grade_task(
        self, module: ModuleType, name: str, definition: Definition | None
    ) -> TaskResult:
        line = definition.lineno if definition else 1
        base = TaskResult(self.exercise, name, "failed", line)
        source = self.loader.read_source(self.exercise)
        if not callable(getattr(module, name, None)):
            return failures.report_missing(base, source)
        is_stub = definition and is_unimplemented(definition)
        if definition and is_stub and is_bound_to_definition(module, definition):
            cause = failures.explain_hidden_definitions(ast.parse(source)).get(name)
            note = f"Your {name} is {cause}." if cause else ""
            return replace(base, state="not_started", note=note)
        code = self._get_code(module, name)
        evaluator = Evaluator(
            self.tasks[name], code, base, self.watchdog, self._log_result
        )
        return evaluator.evaluate()

    def _get_code(self, module: ModuleType, name: str) -> StudentCode:
        def reload_code() -> StudentCode:
            # The file may have side effects that keep a second load from defining `name`.
            fresh_module = self._load_module()
            return self._get_code(
                fresh_module if hasattr(fresh_module, name) else module, name
            )

        helpers = self.loader.helper_namespaces
        return StudentCode(getattr(module, name), vars(module), helpers, reload_code)

    def _load_module(self) -> ModuleType:
        with redirect_stdout(OutputCapture()):
            return self.loader.load(self.exercise)

    def _log_result(self, result: TaskResult) -> None:
        skipped = self.loader.skipped_statements
        self.result_log.write(vars(failures.add_skipped_statements(result, skipped)))


def main(file: str, skipped_json: str, *task_names: str) -> None:
    worker = Worker(Path(file), skipped_json)
    with worker.watchdog:
        worker.grade_tasks(list(task_names))


if __name__ == "__main__":
    run_child(main)
