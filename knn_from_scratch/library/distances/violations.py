"""Check the metric axioms at given points, and describe each violation."""

import copy
import math
import reprlib
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from numbers import Real
from traceback import TracebackException
from typing import Any

from knn_from_scratch.distances import Distance, Row

from . import axioms

# Plain formulas give 2e-16 for 0, and acos turns that into 2e-8. Neither is a violation.
ABSOLUTE_TOLERANCE = 1e-6
MIN_SIGNIFICANT_DIGITS = 8
MAX_SIGNIFICANT_DIGITS = 17

NON_NEGATIVITY = "non-negativity"
IDENTITY = "identity"
SYMMETRY = "symmetry"
TRIANGLE_INEQUALITY = "triangle inequality"
AXIOMS = (NON_NEGATIVITY, IDENTITY, SYMMETRY, TRIANGLE_INEQUALITY)
TOTALITY = "a value for every pair"


@dataclass
class AxiomResult:
    """The search's result for one axiom. `points` is the counterexample, or None.

    >>> AxiomResult("symmetry", tries=1000).points is None
    True
    """

    axiom: str
    points: tuple[Row, ...] | None = None
    arithmetic: str = ""  # the distances that show the violation
    tries: int = 0  # the number of triples on which the distance had a value


class _UndefinedDistanceError(Exception):
    """The distance is undefined for a pair of points. The argument is an AxiomResult."""


class AxiomChecker:
    """Checks the metric axioms on one distance, within the tolerance for rounding.

    >>> [violation] = AxiomChecker(lambda a, b: (a - b) ** 2).list_violations(0, 1, 2)
    >>> print(violation.arithmetic)
    d(0, 2) = 4, but
    d(0, 1) + d(1, 2) = 1 + 1 = 2
    """

    def __init__(self, distance: Distance) -> None:
        self._distance = distance
        # Hypothesis replays examples, and needs the same outcome even if `distance` is
        # not deterministic. So each pair is measured once. A string describes a failure.
        self._outcomes: dict[str, Fraction | str] = {}

    def list_violations(self, x: Row, y: Row, z: Row) -> list[AxiomResult]:
        """Return a result for each violation at the points `x`, `y` and `z`."""
        d, format_distance = self._measure, self._format_distance
        violations = []
        try:
            if not axioms.is_non_negative(d, x, y, ABSOLUTE_TOLERANCE):
                text = f"{format_distance(x, y)}, which is below 0"
                violations.append(AxiomResult(NON_NEGATIVITY, (x, y), text))
            for other, relation in [(x, "are equal"), (y, "differ")]:
                if not axioms.obeys_identity(d, x, other, ABSOLUTE_TOLERANCE):
                    text = f"{format_distance(x, other)}, though the points {relation}"
                    violations.append(AxiomResult(IDENTITY, (x, other), text))
            if not axioms.is_symmetric(d, x, y, ABSOLUTE_TOLERANCE):
                digits = count_distinguishing_digits(d(x, y), d(y, x))
                text = f"{format_distance(x, y, digits)}, but {format_distance(y, x, digits)}"
                violations.append(AxiomResult(SYMMETRY, (x, y), text))
            if not axioms.obeys_triangle_inequality(d, x, y, z, ABSOLUTE_TOLERANCE):
                text = self._format_triangle(x, y, z)
                violations.append(AxiomResult(TRIANGLE_INEQUALITY, (x, y, z), text))
        except _UndefinedDistanceError as error:
            violations.append(error.args[0])
        return violations

    def _measure(self, a: Row, b: Row) -> Any:
        """Return the distance as a Fraction, or raise _UndefinedDistanceError."""
        call = _format_call(a, b)
        if call not in self._outcomes:
            self._outcomes[call] = _call_distance(self._distance, a, b)
        outcome = self._outcomes[call]
        if isinstance(outcome, str):
            violation = AxiomResult(TOTALITY, (a, b), f"{call} {outcome}")
            raise _UndefinedDistanceError(violation)
        return outcome

    def _format_distance(
        self, a: Row, b: Row, digits: int = MIN_SIGNIFICANT_DIGITS
    ) -> str:
        return f"{_format_call(a, b)} = {_format_number(self._measure(a, b), digits)}"

    def _format_triangle(self, x: Row, y: Row, z: Row) -> str:
        d = self._measure
        terms = [d(x, y), d(y, z), d(x, y) + d(y, z)]
        digits = count_distinguishing_digits(d(x, z), terms[-1])
        first, second, total = (_format_number(term, digits) for term in terms)
        return (
            f"{self._format_distance(x, z, digits)}, but\n"
            f"{_format_call(x, y)} + {_format_call(y, z)} = {first} + {second} = {total}"
        )


def count_distinguishing_digits(
    a: float | Fraction, b: float | Fraction, minimum: int = MIN_SIGNIFICANT_DIGITS
) -> int:
    """Return the significant digits, at least `minimum`, at which `a` and `b` differ.

    >>> count_distinguishing_digits(1.0, 1.00002, minimum=3)
    6
    """
    for digits in range(minimum, MAX_SIGNIFICANT_DIGITS + 1):
        if _format_number(a, digits) != _format_number(b, digits):
            return digits
    return minimum


def _call_distance(distance: Distance, a: Row, b: Row) -> Fraction | str:
    """Return the exact value of distance(a, b), or a description of why it has none."""
    try:
        value: Any = distance(copy.copy(a), copy.copy(b))
    except (Exception, SystemExit) as error:
        # Unlike str(error), this conversion cannot raise.
        message = str(TracebackException(type(error), error, None))
        return f"raised {type(error).__name__}: {message}"
    if getattr(value, "shape", None) == ():  # a numpy scalar
        value = value.item()
    if isinstance(value, int | Fraction):
        return Fraction(value)
    if isinstance(value, Decimal) and value.is_finite():
        return Fraction(value)
    if isinstance(value, Real) and math.isfinite(value):
        return Fraction(float(value))
    return f"returned {reprlib.repr(value)}, which is not a real number"


def _format_call(a: Row, b: Row) -> str:
    return f"d({a!r}, {b!r})"


def _format_number(value: float | Fraction, digits: int) -> str:
    """Return `value` to `digits` significant digits, even if no float can hold it."""
    if isinstance(value, float) or value == 0 or 1e-300 < abs(value) < 1e300:
        return f"{float(value):.{digits}g}"
    context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return f"{context.normalize(context.divide(*value.as_integer_ratio())):g}"
