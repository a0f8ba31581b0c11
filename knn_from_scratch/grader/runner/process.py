"""The set-up, the resource limits and the exit of a process that runs a student's code."""

import faulthandler
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NoReturn

from ..feedback.errors import SkippedStatement
from .loading import ExerciseLoader
from .logs import CRASH_LOG, STACK_LOG, Log
from .watchdog import Watchdog

if sys.platform != "win32":
    import resource

MAX_MEMORY_BYTES = 512 * 2**20
RECURSION_LIMIT = 2500  # enough for a memoized recursion over 200 + 200 letters
GRACE_SECONDS = 1
WINDOWS_POLL_TIMEOUT_SECONDS = 15


class FatalWatchdog(Watchdog):
    """Also logs the stack and exits, if the deadline is exceeded by GRACE_SECONDS.

    That happens if the code catches every Timeout, or if one long operation, such as
    9**9**9, blocks all threads. A timer outside the interpreter handles the latter.
    """

    def __init__(self) -> None:
        super().__init__()
        self._stack_file = Log(STACK_LOG).file
        if sys.platform != "win32":
            faulthandler.register(signal.SIGPROF, self._stack_file, chain=True)

    def set_timeout(self, timeout_seconds: float) -> None:
        super().set_timeout(timeout_seconds)
        if sys.platform != "win32":  # this timer counts CPU time, and 0 cancels it
            delay = max(timeout_seconds, 0) + GRACE_SECONDS
            signal.setitimer(signal.ITIMER_PROF, delay if delay < inf else 0)

    def poll(self) -> None:
        if sys.platform == "win32":  # it has no CPU timer, so exit if the polls stop
            faulthandler.dump_traceback_later(
                WINDOWS_POLL_TIMEOUT_SECONDS, exit=True, file=self._stack_file
            )
        if self.get_time() > self.deadline + GRACE_SECONDS:
            self.abort_process()
        super().poll()

    def abort_process(self) -> NoReturn:
        """Log the stack, which signals a timeout to the parent process, and exit."""
        faulthandler.dump_traceback(self._stack_file)
        _exit_immediately()


def run_child(main: Callable[..., None]) -> NoReturn:
    """Call `main` with the command-line arguments, log any crash, and exit."""
    crash_log = Log(CRASH_LOG)
    try:
        _limit_memory()
        main(*sys.argv[1:])
    except Exception:
        traceback.print_exc(file=crash_log.file)
        crash_log.file.flush()
    _exit_immediately()


def install_loader(directory: Path, skipped_json: str) -> ExerciseLoader:
    """Make this process import the exercises in `directory`, and return their loader.

    `skipped_json` lists the top-level statements that must not run.
    """
    sys.path += [str(directory), str(directory.parent)]  # for the student's own modules
    sys.setrecursionlimit(RECURSION_LIMIT)
    if sys.pycache_prefix is None:  # leave no __pycache__ in the student's directory
        sys.dont_write_bytecode = True
    skipped = [SkippedStatement(*fields) for fields in json.loads(skipped_json)]
    loader = ExerciseLoader(directory, skipped)
    loader.install()
    return loader


def _limit_memory() -> None:
    """Make allocations beyond MAX_MEMORY_BYTES raise MemoryError, where supported."""
    if sys.platform != "win32":
        with suppress(ValueError, OSError):  # already lower, or unsupported
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES,) * 2)


def _exit_immediately() -> NoReturn:
    """Exit without waiting for threads or processes that the student's code started."""
    if multiprocessing := sys.modules.get("multiprocessing"):
        for child in multiprocessing.active_children():
            child.kill()
    os._exit(0)
