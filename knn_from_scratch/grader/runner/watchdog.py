"""Timeouts that a busy or suspended machine does not trigger.

The clock counts this process's CPU time, plus the time for which it is idle, as in a
sleep. Waiting to be scheduled does not count, and a suspension counts as one poll.
"""

import signal
import sys
import threading
import time
from math import inf
from typing import Any, Self

POLL_SECONDS = 0.1
MAX_IDLE_CPU_FRACTION = 0.02  # a process that uses less of the CPU than this is idle


class Timeout(KeyboardInterrupt):
    """The deadline has passed. As a KeyboardInterrupt, it is not caught by Hypothesis."""


class Watchdog:
    """Within `with`, raises Timeout in the main thread while the deadline has passed.

    It raises at every poll, in case a bare `except:` catches the exception. It has no
    effect if `with` is entered by another thread, which cannot be interrupted.
    """

    def __init__(self) -> None:
        self.deadline = inf
        self._idle_seconds = 0.0
        self._has_sent_signal = False
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._run_polls, daemon=True)
        self._previous_handler: Any = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            self._previous_handler = signal.signal(signal.SIGINT, self._handle_signal)
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.set_timeout(inf)
        if self._thread.is_alive():
            self._stop_event.set()
            self._thread.join()
            signal.signal(signal.SIGINT, self._previous_handler or signal.SIG_DFL)

    def get_time(self) -> float:
        return time.process_time() + self._idle_seconds

    def set_timeout(self, timeout_seconds: float) -> None:
        """Set the deadline to `timeout_seconds` from now."""
        self.deadline = self.get_time() + timeout_seconds

    def poll(self) -> None:
        """Interrupt the main thread if the deadline has passed."""
        if self.get_time() <= self.deadline:
            return
        self._has_sent_signal = True
        # A real signal also wakes the thread from a sleep.
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _run_polls(self) -> None:
        previous_time = time.process_time()
        while not self._stop_event.wait(POLL_SECONDS):
            cpu_seconds = time.process_time() - previous_time
            if cpu_seconds < MAX_IDLE_CPU_FRACTION * POLL_SECONDS:
                self._idle_seconds += POLL_SECONDS
            previous_time = time.process_time()
            self.poll()

    def _handle_signal(self, *_: object) -> None:
        if not self._has_sent_signal:
            raise KeyboardInterrupt  # the user pressed Ctrl-C
        self._has_sent_signal = False
        if self.get_time() > self.deadline:  # it may have been moved since the poll
            raise Timeout
