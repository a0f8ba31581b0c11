"""Store the values that instrumented code passes to its probes.

Each value is converted to a string at once, since the code may mutate it later. The
conversion runs none of the student's code, and advances no iterator.
"""

import ast
import inspect
import sys
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from types import FunctionType
from typing import Any

MAX_EVENTS = 100_000  # at this count, the traced call is aborted
MAX_VALUE_LENGTH = 200
MAX_SHOWN_ITEMS = 50  # for a longer sequence, only its length is shown
MAX_VALUES_PER_PROBE = 200
# After this many characters in total, a probe records only its first few values.
MAX_TOTAL_LENGTH = 100_000
MIN_VALUES_PER_PROBE = 3
RESULT = -1  # in a template, the position of the value that is passed to `record`
SCALAR_TYPES = (type(None), bool, complex, range, Fraction, Decimal)
CONTAINER_TEMPLATES: dict[Any, str] = {
    list: "[%s]",
    tuple: "(%s)",
    deque: "[%s]",
    set: "{%s}",
    frozenset: "{%s}",
}


class TraceLimitExceeded(BaseException):
    """The traced call reached MAX_EVENTS."""


@dataclass(eq=False)
class Probe:
    """A statement or a subexpression, with the values that it produced."""

    node: ast.stmt | ast.expr | ast.ExceptHandler
    filename: str
    line: int
    code: str
    function: Probe | None  # the probe of the enclosing function
    priority: int  # a trace that is too long omits the highest numbers first
    # The format of a value: literal strings, and positions of operands. Empty if the
    # probe only counts executions.
    template: list[str | int] = field(default_factory=list)
    keeps_last_only: bool = False
    execution_count: int = 0
    first_event: int = 0
    values: list[str] = field(default_factory=list)
    value_count: int = 0
    last_value: str = ""  # empty if it was not recorded


class Recorder:
    """The object that instrumented code calls, with the index of a probe."""

    def __init__(self) -> None:
        self.probes: list[Probe] = []
        self.is_active = False
        self._event_count = 0
        self._total_length = 0
        # By frame, since an operand may call the same function recursively.
        self._operands: dict[tuple[int, int], dict[int, Any]] = defaultdict(dict)

    def count_execution(self, index: int) -> None:
        """Count one execution of the statement of probe `index`."""
        probe = self.probes[index]
        self._count_event()
        probe.execution_count += 1
        probe.first_event = probe.first_event or self._event_count

    def store_operand(self, index: int, position: int, value: Any) -> Any:
        """Keep `value` until the next `record` on probe `index`, and return it."""
        if self._is_recording(self.probes[index]):
            snapshot = value if type(value) is float else format_snapshot(value)
            self._operands[id(sys._getframe(1)), index][position] = snapshot
        return value

    def record(self, index: int, value: Any) -> Any:
        """Add `value` and the stored operands to probe `index`, and return `value`."""
        probe = self.probes[index]
        self._count_event()
        probe.last_value = ""
        if self._is_recording(probe):
            operands = self._operands.pop((id(sys._getframe(1)), index), {})
            texts = _format_operands(operands) | {RESULT: format_snapshot(value)}
            probe.last_value = "".join(
                # A chained comparison may skip an operand.
                part if isinstance(part, str) else texts.get(part, "...")
                for part in probe.template
            )
            self._total_length += len(probe.last_value) + 10
            if probe.value_count == len(probe.values) < MAX_VALUES_PER_PROBE:
                probe.values.append(probe.last_value)
        probe.value_count += 1
        return value

    def get_attribute(self, owner: Any, name: str) -> Any:
        """Return the attribute `name` of `owner`, without running a property."""
        return inspect.getattr_static(owner, name, None)

    def _is_recording(self, probe: Probe) -> bool:
        has_capacity = self._total_length < MAX_TOTAL_LENGTH
        return has_capacity or probe.value_count < MIN_VALUES_PER_PROBE

    def _count_event(self) -> None:
        self._event_count += 1
        if self._event_count > MAX_EVENTS and self.is_active:
            raise TraceLimitExceeded


def _format_operands(operands: dict[int, str | float]) -> dict[int, str]:
    """Format the floats in `operands`, with all digits if rounding would hide a difference."""
    numbers = {value for value in operands.values() if isinstance(value, float)}
    formatted_values = {
        position: value if isinstance(value, str) else format_snapshot(value)
        for position, value in operands.items()
    }
    distinct_texts = {text.removesuffix(".0") for text in formatted_values.values()}
    if numbers and len(distinct_texts) < len(formatted_values):
        return {position: str(value) for position, value in operands.items()}
    return formatted_values


def format_snapshot(value: Any, max_length: int = MAX_VALUE_LENGTH) -> str:
    """Return `value` as about `max_length` characters at most, without calling its methods."""
    value_type = type(value)
    if value_type in SCALAR_TYPES:
        return str(value)
    if issubclass(value_type, int):
        return int.__repr__(value) if int.bit_length(value) < 200 else "<large int>"
    if issubclass(value_type, float):
        number = float.__float__(value)
        return repr(float(f"{number:.4g}" if abs(number) < 100 else f"{number:.12g}"))
    if issubclass(value_type, str):
        return repr(str.__getitem__(value, slice(max(max_length, 10))))
    if issubclass(value_type, dict):
        return "{" + _format_items(dict.items(value), max_length, is_dict=True) + "}"
    for base, template in CONTAINER_TEMPLATES.items():
        if issubclass(value_type, base):
            if base.__len__(value) > MAX_SHOWN_ITEMS:
                return f"<{base.__name__} of {base.__len__(value)} items>"
            text = template % _format_items(base.__iter__(value), max_length)
            if value_type is list and _has_aliased_rows(value):
                return f"<one list, {len(value)} times> {text}"
            return text
    if value_type is FunctionType:
        return str(value.__name__)
    if value_type is type:  # a custom metaclass could run the student's code
        return str(value.__name__)
    name = inspect.getattr_static(value, "__name__", None)
    return name if type(name) is str else f"<{value_type.__name__}>"


def _format_items(items: Iterable[Any], max_length: int, is_dict: bool = False) -> str:
    texts = []
    for item in items:
        if max_length <= 0:
            texts.append("...")
            break
        parts = item if is_dict else [item]
        # The length decreases with the depth, so a list that contains itself is finite.
        texts.append(": ".join(format_snapshot(part, max_length - 8) for part in parts))
        max_length -= len(texts[-1]) + 2
    return ", ".join(texts)


def _has_aliased_rows(table: list[Any]) -> bool:
    """Return whether every row of `table` is the same list, as in [[0] * m] * n."""
    is_table = len(table) > 1 and type(table[0]) is list
    return is_table and all(row is table[0] for row in table)
