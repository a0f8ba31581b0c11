"""Run one call in pdb, with no timeout: debugger.py FILE SKIPPED_JSON TASK CALL_ID_JSON"""

import json
import pdb
import sys
from bdb import BdbQuit
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import FrameType
from typing import Any

from ...library.messages import escape_text
from ..case_run import Call, CaseRun
from ..feedback.shrinking import apply_edits
from ..feedback.task_result import CallId
from ..task import abbreviate_value, load_tasks
from .loading import ExerciseLoader
from .process import install_loader


class Debugger(pdb.Pdb):
    """Stops only in the student's exercises and helper modules."""

    def stop_here(self, frame: FrameType) -> bool:
        is_student_code = isinstance(frame.f_globals.get("__loader__"), ExerciseLoader)
        return is_student_code and super().stop_here(frame)

    def dispatch_call(self, frame: FrameType, arg: Any) -> Any:
        if self.botframe is None or self.stop_here(frame):
            # pdb would stop at the def. Continue to the function's first line instead.
            self.botframe = self.botframe or frame.f_back
            return self.trace_dispatch
        return super().dispatch_call(frame, arg)


def debug_call(path: Path, skipped_json: str, task_name: str, call_id: CallId) -> None:
    """Stop at the first line of the call `call_id`, and again if it raises."""
    task = load_tasks(path.stem)[task_name]
    terminal = sys.stdout  # a CaseRun redirects it
    debugger = Debugger(stdout=terminal)
    sys.breakpointhook = lambda *_, **__: None
    module = install_loader(path.parent, skipped_json).load(path.stem)
    implementation = getattr(module, task_name)
    if call_id.needs_earlier_cases:
        for case in task.all_cases[: call_id.case_index]:
            CaseRun(task, implementation, case).run()

    def call_in_debugger(call: Call, run: CaseRun) -> Any:
        if run.call_count != call_id.call_number:
            return call()
        sys.breakpointhook = sys.__breakpointhook__
        with redirect_stdout(terminal), redirect_stderr(terminal):
            print(task.format_call(run.arguments))
            print("n: next line, s: step in, p x: print x, q: quit")
            try:
                debugger.runcall(
                    lambda: print(f"It returned {abbreviate_value(call())}")
                )
            except BdbQuit:
                pass
            except Exception as error:
                print(escape_text(f"{type(error).__name__}: {error}", 200))
                debugger.reset()
                debugger.interaction(None, error.__traceback__)
        raise KeyboardInterrupt  # ends the check, which would catch other exceptions

    case = apply_edits(task.all_cases[call_id.case_index], call_id.edit_indices)
    CaseRun(task, implementation, case, call_in_debugger).run()


if __name__ == "__main__":
    file, skipped_json, task_name, call_id_json = sys.argv[1:]
    with suppress(KeyboardInterrupt):
        debug_call(
            Path(file), skipped_json, task_name, CallId(*json.loads(call_id_json))
        )
