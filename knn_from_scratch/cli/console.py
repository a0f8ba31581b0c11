"""Terminal output for the commands: color, progress, tables and CSV."""

import io
import math
import os
import sys
import textwrap
import time
from collections.abc import Callable, Sequence
from typing import BinaryIO, TextIO
lazy import csv

from ..library.messages import escape_text
lazy from ..datasets.tabular.cells import parse_number

RED, GREEN = 31, 32  # ANSI codes
LINE_WIDTH = 88
PROGRESS_INTERVAL_SECONDS = 0.2


def colorize(text: str, color: int) -> str:
    """Return `text` in `color` if stdout is a terminal and NO_COLOR is not set."""
    # The legacy Windows console does not interpret ANSI codes.
    supports_color = os.name != "nt" or "WT_SESSION" in os.environ
    if supports_color and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\x1b[{color}m{text}\x1b[0m"
    return text


def show_status(text: str = "") -> None:
    """Overwrite the status line with `text`, if stderr is a terminal. "" clears it."""
    if sys.stderr.isatty():
        print(f"\r{text:<70}", end="\r", file=sys.stderr, flush=True)


def make_progress_callback(
    label: str, total: int, heading: str = "", file: TextIO | None = None
) -> Callable[[], None]:
    """Return a callback for each of `total` steps. It shows the count and remaining time.

    `heading` is printed to `file` at the first step, so it never precedes an input error.
    """
    start_time = last_update_time = time.monotonic()
    step_count = 0

    def record_step() -> None:
        nonlocal step_count, start_time, last_update_time
        step_count += 1
        now = time.monotonic()
        if step_count == 1:
            start_time = (
                now  # the first step includes set-up, and would inflate the estimate
            )
            if heading:
                print(heading, file=file, flush=True)
        if now > last_update_time + PROGRESS_INTERVAL_SECONDS:
            last_update_time = now
            status = f"{label}: {step_count:,} of {total:,}"
            if step_count > 1:
                seconds_per_step = (now - start_time) / (step_count - 1)
                duration = _format_duration(seconds_per_step * (total - step_count))
                status += f", about {duration} left"
            show_status(status)

    return record_step


def _format_duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds > 120 else f"{math.ceil(seconds)} s"


def wrap_lines(lines: list[str]) -> str:
    """Return the non-empty `lines`, escaped and wrapped to LINE_WIDTH."""
    wrapper = textwrap.TextWrapper(
        LINE_WIDTH, subsequent_indent="  ", break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(escape_text(line, 10_000)) for line in lines if line)


def format_table(rows: Sequence[Sequence[object]]) -> str:
    """Return `rows` as indented columns: the first left-aligned, the others right-aligned."""
    cells = [[escape_text(cell, 40) for cell in row] for row in rows]
    first_width, *widths = [max(map(len, column)) for column in zip(*cells)]
    lines = []
    for first, *rest in cells:
        padded = [cell.rjust(width) for cell, width in zip(rest, widths)]
        lines.append("  ".join(["", first.ljust(first_width), *padded]).rstrip())
    return "\n".join(lines)


def write_csv(
    rows: list[list[str]], separator: str = ",", file: BinaryIO | None = None
) -> None:
    """Write `rows` to `file` or stdout, in UTF-8 with LF line endings and formulas escaped."""
    rows = [[_escape_formula(cell) for cell in row] for row in rows]
    # A terminal would interpret control characters.
    if file is None and sys.stdout.isatty():
        show_status()
        rows = [
            [escape_text(cell, max_length=sys.maxsize) for cell in row] for row in rows
        ]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(rows)
    file = file or sys.stdout.buffer
    file.write(buffer.getvalue().encode())
    file.flush()


def _escape_formula(cell: str) -> str:
    """Return `cell`, prefixed with an apostrophe if a spreadsheet would evaluate it."""
    has_formula_prefix = cell.lstrip().startswith(("=", "+", "-", "@"))
    if has_formula_prefix and len(cell) > 1 and parse_number(cell) is None:
        return f"'{cell}"
    return cell
