"""Argument types for numeric options. With these, argparse names the option in an error."""

import math
from argparse import ArgumentTypeError
from collections.abc import Callable


def make_integer_parser(minimum: int) -> Callable[[str], int]:
    """Return an argument type that accepts an integer of at least `minimum`."""

    def parse_integer(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < minimum:
            raise ArgumentTypeError(
                f"must be an integer of at least {minimum}, got {text!r}"
            )
        return int(text)

    return parse_integer


def parse_finite_number(text: str) -> float:
    """Return `text` as a float. Raise ArgumentTypeError unless it is finite."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ArgumentTypeError(f"must be a finite number, got {text!r}")
    return value
