"""Descriptions of exceptions in a student's code, and feedback on the common ones."""

import re
import sys
import traceback
from types import ModuleType
from typing import NamedTuple, Self

from ...library.messages import escape_text

PYTHON_VERSION = f"Python {sys.version_info.major}.{sys.version_info.minor}"
FILTERING_FEEDBACK = (
    "Hypothesis discards each input that assume or filter rejects, and here nearly all "
    "are rejected. Construct the input instead: for equal points, use one point twice."
)
FEEDBACK_BY_EXCEPTION_TYPE = {
    "SystemExit": "That would end the whole program. Use return to give a result.",
    "EOFError": "All the input of a task is in its arguments.",
    "RecursionError": "A recursion needs a base case, and each call must get nearer to it.",
    "MemoryError": "Look for a loop that keeps adding to a list.",
    "Unsatisfiable": FILTERING_FEEDBACK,
}
# Python's messages when a list is used as if it were a numpy array.
ARRAY_ERROR_PATTERN = re.compile(
    r"unsupported operand type\(s\) for (-|/|\*\* or pow\(\)): 'list' and 'list'"
    r"|can't multiply sequence by non-int of type 'list'"
    r"|list indices must be integers or slices, not tuple"
    r"|'list' object has no attribute '(shape|size|T|sum|mean|std|min|max|arg\w+|dot)'"
)
# These have a second common cause: a row is used where one of its items was meant.
LIST_OPERAND_PATTERN = re.compile(
    r"unsupported operand type\(s\) for (-|/|\*\* or pow\(\)): 'list'"
    r"|bad operand type for (abs\(\)|unary -): 'list'"
)


class SkippedStatement(NamedTuple):
    """A top-level statement that raised an exception or did not finish."""

    exercise: str
    line: int
    reason: str  # a predicate, such as "did not finish."

    def __str__(self) -> str:
        return f"Line {self.line} of {self.exercise}.py was skipped: it {self.reason}"


def describe_exception(error: BaseException) -> str:
    """Return a predicate for the code that raised `error`, such as "called exit()."."""
    if isinstance(error, SystemExit):
        return "called exit()."
    if isinstance(error, EOFError):
        return "called input(), but there is no input during grading."
    if isinstance(error, RecursionError):
        return "exceeded the recursion limit."
    if isinstance(error, MemoryError):
        return "ran out of memory."
    text = f"raised {type(error).__name__}"
    if message := escape_text(error, 160):
        text += f": {message}"
    if isinstance(error, SyntaxError) or _is_missing_from_stdlib(error):
        text += f" (in {PYTHON_VERSION})"
    return text


def _is_missing_from_stdlib(error: BaseException) -> bool:
    """Return whether `error` is about a name that another Python version may have."""
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        module = error.obj.__name__
    elif isinstance(error, ImportError):
        module = error.name or ""
    else:
        return False
    return module.partition(".")[0] in sys.stdlib_module_names


def explain_exception(error: BaseException, source_line: str) -> str:
    """Return feedback if `error` has one usual cause, and otherwise "".

    `source_line` is the student's line that raised it, or "" if none had started.
    """
    message = escape_text(error)
    if isinstance(error, AttributeError) and error.obj is Self:
        return "Self, with a capital, is a type for annotations. Write `return self`."
    if "unhashable type: 'list'" in message and _is_raised_by_hypothesis(error):
        return "unique=True cannot compare lists. For rows, use unique_by=tuple."
    if not source_line and re.search(r"\w\.\w+\(\) takes \d+ positional", message):
        return (
            "A method's first parameter is self, and the stub's parameters follow it."
        )
    if not source_line and message.endswith("() takes no arguments"):
        return (
            "The class has no __init__. Check its spelling: two underscores each side."
        )
    if ARRAY_ERROR_PATTERN.search(message):
        return (
            "Lists are not arrays: no operation applies to all their items at once. "
            "Loop over the items, or over zip(a, b) for two lists."
        )
    if LIST_OPERAND_PATTERN.search(message):
        return "One operand is a list, and this operation needs a single number."
    if message == "'bool' object is not iterable" and re.search("[=!]=", source_line):
        return (
            "Lists are not arrays: == and != give one Boolean for two whole lists. "
            "Compare the items one pair at a time, with zip."
        )
    return FEEDBACK_BY_EXCEPTION_TYPE.get(type(error).__name__, "")


def _is_raised_by_hypothesis(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return str(frames[-1].f_globals.get("__name__")).startswith("hypothesis")
