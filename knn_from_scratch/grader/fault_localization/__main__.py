"""The search process: fault_localization FILE SKIPPED_JSON TASK CALL_ID_JSON"""

import bdb
import json
import time
from contextlib import suppress
from pathlib import Path

from ..feedback.task_result import CallId
from ..runner.logs import LOCATION_LOG, Log
from ..runner.process import FatalWatchdog, install_loader, run_child
from ..runner.watchdog import Timeout
from .sandbox import forbid_side_effects
from .search import find_locations

# For a step that never terminates. The search's step budget is exhausted much sooner.
TIMEOUT_SECONDS = 10


def ignore_call(*arguments: object, **options: object) -> None:
    pass


def main(file: str, skipped_json: str, task_name: str, call_id_json: str) -> None:
    path, log = Path(file), Log(LOCATION_LOG)
    case_index = CallId(*json.loads(call_id_json)).case_index
    with suppress(Timeout), FatalWatchdog() as watchdog:
        watchdog.set_timeout(TIMEOUT_SECONDS)
        loader = install_loader(path.parent, skipped_json)
        time.sleep = ignore_call
        bdb.Bdb.set_trace = ignore_call  # type: ignore[method-assign]
        forbid_side_effects()
        module, source = loader.load(path.stem), loader.read_source(path.stem)
        for location in find_locations(module, source, task_name, case_index):
            log.write(location)


if __name__ == "__main__":
    run_child(main)
