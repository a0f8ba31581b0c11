"""The result of grading one task, and the message that the student reads."""

import json
import textwrap
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from ...library.messages import escape_text
from .errors import SkippedStatement
from .trace_layout import TraceRow, format_full_trace, format_short_trace

LINE_WIDTH = 88
MAX_MESSAGE_LINES = 25
MAX_DETAIL_LINES = 10
MAX_DERIVATION_LINES = 4

# "internal_error" is a crash of the grader or of a check, and never the student's fault.
type State = Literal[
    "passed", "failed", "not_started", "missing_file", "internal_error"
]
type FailureType = Literal[
    "wrong",
    "timeout",
    "crashed",
    "load error",
    "missing",
    "delegated",
    "failed dependency",
]


class Location(NamedTuple):
    """A source location where one edit makes the implementation pass."""

    line: int
    quote: str  # the student's code at that location
    instruction: str  # the edit, which only `knn hint` shows
    other_lines: list[int]  # lines that need the same edit
    # If the edit adds a statement: where, as in "above the loop".
    insertion_point: str = ""
    # In a notebook, if the line is not in the task's cell: the helper that contains it.
    helper_name: str = ""

    def describe(self) -> str:
        """Return a noun phrase that locates the edit without revealing it."""
        lines = " and ".join(f"line {n}" for n in [self.line, *self.other_lines])
        if self.helper_name:
            lines += f" of the cell with {self.helper_name}"
        quote = escape_text(self.quote, 70)
        if self.insertion_point:
            return f"one more statement {self.insertion_point} on {lines} (`{quote}`)"
        edit = "the same edit" if self.other_lines else "one edit"
        return f"{edit} on {lines} (`{quote}`)"


class CallId(NamedTuple):
    """Identifies one call of an implementation, so that the debugger can repeat it."""

    case_index: int = 0  # in Task.all_cases
    call_number: int = 1  # a check may make several calls for one case
    edit_indices: tuple[int, ...] = ()  # the edits that shrank the case
    needs_earlier_cases: bool = False  # the call depends on state that they leave


@dataclass(repr=False)
class TaskResult:
    """The result of one task. Its repr is its message."""

    exercise: str
    task: str
    state: State
    line: int = 1
    failure_type: FailureType = "wrong"  # meaningful only if the state is "failed"
    call: str = ""  # the failing call, as source code
    call_id: CallId | None = None
    details: list[str] = field(default_factory=list)
    derivation: str = ""  # how the expected value follows from the arguments
    feedback: str = ""
    # The feedback names the bug, so the message needs no location and no trace.
    is_diagnosed: bool = False
    locations: list[Location] = field(default_factory=list)
    trace: list[TraceRow] = field(default_factory=list)
    note: str = ""
    traceback: str = ""  # of an internal error
    failed_dependency: TaskResult | None = None  # an earlier task to fix first
    is_in_notebook: bool = False
    is_provisional: bool = False  # logged before a call, in case it never returns
    skipped_statements: list[SkippedStatement] = field(default_factory=list)

    @classmethod
    def parse_json(cls, text: str) -> Self:
        """Return the result that a worker serialized as `json.dumps(vars(result))`."""
        result = cls(**json.loads(text))
        result.trace = [TraceRow(*fields) for fields in result.trace]
        result.skipped_statements = [
            SkippedStatement(*fields) for fields in result.skipped_statements
        ]
        if result.call_id:
            result.call_id = CallId(*result.call_id)
        return result

    def needs_location(self) -> bool:
        """Return whether fault localization could add to the message."""
        is_localizable = self.failure_type in ("wrong", "timeout")
        return self.state == "failed" and is_localizable and not self.is_diagnosed

    def format_message(self, *, full_trace: bool = False) -> str:
        """Return the message, in MAX_MESSAGE_LINES lines unless `full_trace` is true.

        The traceback of an internal error is never truncated.
        """
        details = _wrap_paragraphs(self.details)
        if len(details) > MAX_DETAIL_LINES and not full_trace:
            details[MAX_DETAIL_LINES // 2 : 1 - MAX_DETAIL_LINES // 2] = ["    ..."]
        lines = [self._format_heading(), *details]
        lines += _wrap_paragraphs([self.feedback])
        closing_lines = _wrap_paragraphs([self._describe_locations(), self.note])
        if full_trace or not self.is_diagnosed:
            if self.derivation:
                derivation = _wrap_paragraphs([f"Expected: {self.derivation}"])
                lines += derivation if full_trace else derivation[:MAX_DERIVATION_LINES]
            max_lines = MAX_MESSAGE_LINES - len(lines) - len(closing_lines)
            lines += self._format_trace(None if full_trace else max_lines)
        traceback = [f"  {escape_text(line)}" for line in self.traceback.splitlines()]
        return "\n".join([*lines, *closing_lines, *traceback])

    def __repr__(self) -> str:
        return self.format_message()

    def _format_heading(self) -> str:
        file = "your cell" if self.is_in_notebook else f"{self.exercise}.py"
        labels = {
            "passed": "passed",
            "failed": self.failure_type,
            "internal_error": "internal error",
        }
        return (
            f"{file}:{self.line}  {self.task}  {labels.get(self.state, 'not started')}"
        )

    def _describe_locations(self) -> str:
        if not self.locations:
            return ""
        edits = ", or with ".join(location.describe() for location in self.locations)
        return (
            f"It passes with {edits}. That may fix the bug, or only compensate for it."
        )

    def _format_trace(self, max_lines: int | None) -> list[str]:
        if not self.trace:
            return []
        title = "  Your code, with the values that it produced:"
        if max_lines is None:
            return [title, *format_full_trace(self.trace, LINE_WIDTH)]
        command = f"knn grade {self.task} --trace"
        if self.is_in_notebook:
            command = f"check({self.task}, trace=True)"
        footer = f"  For the whole trace: {command}"
        return [
            title,
            *format_short_trace(self.trace, LINE_WIDTH, max_lines - 1, footer),
        ]


def _wrap_paragraphs(paragraphs: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(
        LINE_WIDTH,
        initial_indent="  ",
        subsequent_indent="    ",
        break_on_hyphens=False,
    )
    lines = [line for paragraph in paragraphs for line in paragraph.split("\n")]
    return [part for line in lines for part in wrapper.wrap(escape_text(line))]
