"""The files in its working directory through which a child reports, one record a line."""

import json
from pathlib import Path

STATEMENT_LOG = "statements.jsonl"  # the exercise and line of each top-level statement
RESULT_LOG = "results.jsonl"  # the last record for each task counts
LOCATION_LOG = "locations.jsonl"
STACK_LOG = "stack.txt"  # written only if the watchdog kills the process
CRASH_LOG = "crash.txt"  # the traceback of an exception in the grader's own code
STDERR_LOG = "stderr.txt"


class Log:
    """A log file. It is opened at once, since the student's code may call chdir."""

    def __init__(self, name: str) -> None:
        self.file = Path(name).open("w")  # noqa: SIM115

    def write(self, record: object) -> None:
        print(json.dumps(record), file=self.file, flush=True)


def read_lines(path: Path) -> list[str]:
    """Return the complete lines of a log. A killed writer may leave a partial one."""
    if not path.is_file():
        return []
    return path.read_text("utf-8", "replace").split("\n")[:-1]


def read_crash(directory: Path) -> str:
    """Return the traceback if the child that logged to `directory` crashed, else ""."""
    if (directory / CRASH_LOG).exists():
        return "\n".join(read_lines(directory / CRASH_LOG))
    # The child creates that log first, so it could not even start.
    return "\n".join(read_lines(directory / STDERR_LOG)) or "The process did not start."
