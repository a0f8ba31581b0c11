"""Task, and helpers for writing the checks in tests/exercises/.

A check is a function check(implementation, *case). It calls the implementation, and
raises CheckFailure if the result is incorrect. Test cases come from a seeded generator,
so they are the same on every run and every machine.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from importlib import import_module
from random import Random
from typing import Any

from ..library.messages import escape_text

type Function = Callable[..., Any]
type Case = tuple[Any, ...]  # a test case: the arguments of one call

MAX_CASE_SIZE = 12  # generated cases have the sizes 1 to MAX_CASE_SIZE
# Matches a number with many digits, or a non-ASCII character.
COMPLEX_LITERAL_PATTERN = re.compile(r"\d{3}|\.\d\d|\de|\*\*|[^ -~]")


class CheckFailure(Exception):
    """An incorrect result. `message` continues the sentence "f(x) returned y,".

    `rule` names the violated requirement. Known bugs are then matched by rule and not by
    result, which is necessary if results are random. `feedback` states the cause, if the
    check has established it, and replaces the matching of known bugs.
    """

    def __init__(self, message: str, rule: str = "", feedback: str = "") -> None:
        super().__init__(message)
        self.rule, self.feedback = rule, feedback


class ImplementationError(Exception):
    """The implementation raised `error`. A check that expects this may catch it."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


@dataclass(frozen=True)
class ModelScenario:
    """A sequence of calls on a model class. It is the first item of a test case.

    `run` takes the class and the other items. `code_template` is the equivalent code for
    messages, with {model} for the class and each of `parameter_names` in braces.
    """

    name: str
    code_template: str
    parameter_names: tuple[str, ...]
    run: Function


@dataclass
class Task:
    """One function or class to implement, with its check, test cases and feedback."""

    name: str
    check: Function
    examples: list[Case]  # the first is typical
    hints: list[str]  # from weakest to strongest
    # Maps each feedback message to the incorrect implementations that should get it.
    known_bugs: dict[str, Function | list[Function]]
    generate_case: Callable[[Random, int], Case] | None = None
    cases_per_size: int = 16
    # Run last and in order, and not used to match known bugs.
    large_cases: list[Case] = field(default_factory=list)
    # Explains in a line or two how the expected value follows from a case's arguments.
    derive: Callable[..., str] | None = None
    # Whether a case meets the docstring's preconditions. Shrinking tries only those that
    # do. Without it, a failing case is not shrunk.
    is_valid_case: Callable[..., bool] | None = None
    uses_hypothesis: bool = False
    # Whether one bug can give different results on a case, for example because of a tie.
    is_ambiguous: Function = lambda *case: False
    # The package's functions to which an implementation must not delegate.
    reference_functions: Sequence[Function] = ()
    requires_return_value: bool = True
    timeout_seconds: float = 2  # for one call
    timeout_feedback: str = "Look for a loop that never ends."

    @cached_property
    def cases(self) -> list[Case]:
        """The distinct examples and generated cases, the simplest first."""
        cases = self.examples + self.generate_cases(seed=0)
        case_by_text = {format_value(case): case for case in cases}
        return [case_by_text[text] for text in sorted(case_by_text, key=_get_sort_key)]

    @property
    def all_cases(self) -> list[Case]:
        """Every test case, in the order of grading."""
        return self.cases + self.large_cases

    def generate_cases(self, seed: int) -> list[Case]:
        """Return `cases_per_size` random cases of each size, the smallest first."""
        if not self.generate_case:
            return []
        rng = Random(seed)
        return [
            self.generate_case(rng, size)
            for size in range(1, MAX_CASE_SIZE + 1)
            for _ in range(self.cases_per_size)
        ]

    def format_call(self, case: Case) -> str:
        """Return the source code of the call with the arguments in `case`."""
        formatted_arguments = [abbreviate_value(value) for value in case]
        if case and isinstance(case[0], ModelScenario):
            arguments = dict(zip(case[0].parameter_names, formatted_arguments[1:]))
            return case[0].code_template.format(model=self.name, **arguments)
        return f"{self.name}({', '.join(formatted_arguments)})"

    def list_known_bugs(self) -> list[tuple[str, Function]]:
        """Return a (feedback, implementation) pair for each known bug."""
        return [
            (feedback, bug)
            for feedback, bugs in self.known_bugs.items()
            for bug in (bugs if isinstance(bugs, list) else [bugs])
        ]


def _get_sort_key(case_text: str) -> tuple[bool, int, str]:
    """Return a key that sorts cases with simple literals first, then by length."""
    return bool(COMPLEX_LITERAL_PATTERN.search(case_text)), len(case_text), case_text


@cache
def load_tasks(exercise: str) -> dict[str, Task]:
    """Return the TASKS of tests/exercises/check_<exercise>.py, by name."""
    module = import_module(f"{__package__}.exercise_checks.check_{exercise}")
    return {task.name: task for task in module.TASKS}


def make_equality_check(compute_expected: Function) -> Function:
    """Return a check that the result equals `compute_expected(*case)`."""

    def check_result(implementation: Function, *case: Any) -> None:
        expect_equal(implementation(*case), compute_expected(*case))

    return check_result


def expect_equal(
    actual: Any,
    *expected: Any,
    explanation: str = "",
    rule: str = "",
    feedback: str = "",
) -> None:
    """Raise CheckFailure unless `actual` is close to one of the `expected` values."""
    if any(are_close(actual, value) for value in expected):
        return
    options = " or ".join(list(dict.fromkeys(map(abbreviate_value, expected)))[:3])
    options = re.sub(r"\.0\b", "", options)  # an int is accepted for a float
    actual_type, expected_type = describe_type(actual), describe_type(expected[0])
    message = f"expected {options}"
    if actual is not None and actual_type != expected_type:
        message = f"which is {actual_type}; expected {expected_type}: {options}"
    if explanation:
        message += f"; {explanation}"
    raise CheckFailure(message, rule, feedback)


def are_close(a: Any, b: Any) -> bool:
    """Return whether `a` equals `b` within a tolerance, recursing into sequences."""
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(are_close, a, b))
    if is_number(a) and is_number(b):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-10)
    return bool(a == b)


def is_number(value: Any) -> bool:
    """Return whether `value` is a real number within the range of a finite float."""
    return isinstance(value, int | float | Fraction) and -1e308 < value < 1e308


def describe_type(value: Any) -> str:
    """Return a noun phrase for the type of `value`, with the length of a sequence."""
    if isinstance(value, list | tuple):
        return f"a sequence of {len(value)}" if value else "an empty sequence"
    if isinstance(value, bool):
        return "a Boolean"
    if isinstance(value, int | float | Fraction):
        return "a number"
    phrases = {str: "a string", complex: "a complex number", type(None): "None"}
    return phrases.get(type(value), f"a {type(value).__name__}")


def format_value(value: Any) -> str:
    """Return `value` as source code, with floats rounded to 12 significant digits."""
    if isinstance(value, list):
        return "[" + ", ".join(map(format_value, value)) + "]"
    if isinstance(value, tuple) and len(value) == 1:
        return f"({format_value(value[0])},)"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(format_value, value)) + ")"
    if isinstance(value, float):
        return "math.inf" if value == math.inf else repr(float(f"{value:.12g}"))
    if isinstance(value, int) and not is_number(value):
        return "an integer of over 300 digits"
    if isinstance(value, int) and value and value % 10**9 == 0:
        return f"{value // 10**9} * 10**9"
    if isinstance(value, ModelScenario):
        return value.code_template
    return getattr(value, "__name__", None) or repr(value)


def abbreviate_value(value: Any, max_length: int = 130) -> str:
    """Return `format_value(value)`, truncated to `max_length` characters."""
    text = format_value(value)
    if len(text) > max_length and isinstance(value, list | str):
        return f"{escape_text(text, 40)} ({len(value)} in all)"
    return escape_text(text, max_length)
