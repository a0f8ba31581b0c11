"""Start the processes that run a student's code, a few at a time, and kill them."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from ..course import PACKAGE_DIRECTORY
from .logs import STDERR_LOG

GRADER_PACKAGE = "knn_from_scratch.grader"


class Launcher:
    """Runs the grader's modules as processes. All its methods are thread-safe."""

    def __init__(self) -> None:
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._is_canceled = False
        self._lock = threading.Lock()

    @contextmanager
    def run(self, module: str, *arguments: str) -> Iterator[Path]:
        """Run `module` of GRADER_PACKAGE to completion, and yield its log directory."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
            with self._lock, Path(directory, STDERR_LOG).open("wb") as stderr:
                if self._is_canceled:
                    raise InterruptedError
                process = subprocess.Popen(
                    [sys.executable, "-m", f"{GRADER_PACKAGE}.{module}", *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=stderr,
                    cwd=directory,
                    env=make_environment() | {"PYTHONBREAKPOINT": "0"},
                    start_new_session=True,
                )
                self._processes.add(process)
            process.wait()
            with self._lock:
                self._processes.remove(process)
                _kill_process_group(process)
            yield Path(directory)

    def cancel(self) -> None:
        """Kill the running processes, and make `run` raise InterruptedError."""
        with self._lock:
            self._is_canceled = True
            for process in self._processes:
                _kill_process_group(process)


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def map_in_parallel[Item, Result](
    function: Callable[[Item, Launcher], Result],
    items: Sequence[Item],
    max_threads: int,
) -> Iterator[Result]:
    """Yield `function(item, launcher)` for each item, in order. Ctrl-C cancels them all."""
    launcher = Launcher()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, max_threads)) as pool:
        try:
            for future in [pool.submit(function, item, launcher) for item in items]:
                # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
                while not future.done():
                    wait([future], timeout=0.1)
                yield future.result()
        finally:
            launcher.cancel()


def make_environment() -> dict[str, str]:
    """Return the environment variables for a process that runs a student's code."""
    search_paths = [str(PACKAGE_DIRECTORY.parent), os.environ.get("PYTHONPATH")]
    return (
        os.environ
        | {
            "PYTHONPATH": os.pathsep.join(filter(None, search_paths)),
            "PYTHONHASHSEED": "0",  # sets of strings keep one order, so results are repeatable
            "PYTHONOPTIMIZE": "",  # exercise 4 needs its asserts
            "PYTHONWARNINGS": "ignore",
            "MPLBACKEND": "Agg",  # plt.show() must not wait for a window to close
            "OPENBLAS_NUM_THREADS": "1",  # each thread's buffer counts against the memory limit
        }
    )
