"""The syntax of one cell: a missing-value token, a number, a quantity or a word."""

import math
import re
import unicodedata
from typing import NamedTuple

DEFAULT_MISSING_TOKENS = ("?", "na", "n/a", "nan", "null", "#n/a", "<na>")
# The additional tokens can be real categories, so they apply only in a numeric column.
NUMERIC_MISSING_TOKENS = {"", *DEFAULT_MISSING_TOKENS, "none", "-", "--", "."}

_MINUS_SIGN = "\N{MINUS SIGN}"
_NUMBER_CHARACTERS = f"0123456789.,+-eE{_MINUS_SIGN}"
_CURRENCY = r"[A-Z]{0,2}[$¢-¥₠-₿]|USD|EUR|GBP"
_GROUPED_DIGITS = r"(?P<grouped>\d{1,3}([,.'’\s]\d{3})+([.,]\d+)?)"
_QUANTITY = re.compile(
    rf"(?P<sign>[-+]?)((?P<prefix>{_CURRENCY})\s?(?P<inner_sign>-?))?"
    rf"(?P<magnitude>{_GROUPED_DIGITS}|[.,]?\d[\d.,]*)(?!th$)"  # 4th is an ordinal
    rf"\s?(?P<suffix>%|{_CURRENCY}|([^\W\d_]|[°/℃℉]){{1,8}}[23]?)?"
)


class Quantity(NamedTuple):
    """A number with a unit, a currency or thousands separators, as in "$1,200.50"."""

    numeral: str  # the sign, the digits and their separators
    unit: str  # "" if there is none


def parse_number(cell: str) -> float | None:
    """Return the finite number in `cell`, or None. A comma is a decimal separator."""
    if cell.strip(_NUMBER_CHARACTERS):  # float() alone would accept "1_0" and "nan"
        return None
    try:
        value = float(cell.replace(",", ".").replace(_MINUS_SIGN, "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def parse_quantity(cell: str) -> Quantity | None:
    """Split `cell` into a numeral and a unit, or return None if it has another form.

    >>> parse_quantity("($1,200.50)"), parse_quantity("2 days")
    (Quantity(numeral='-1,200.50', unit='$'), Quantity(numeral='2', unit='days'))
    """
    is_parenthesized = cell.startswith("(") and cell.endswith(")")
    if is_parenthesized:  # a negative amount, in accounting notation
        cell = f"-{cell[1:-1]}"
    match = _QUANTITY.fullmatch(cell.replace(_MINUS_SIGN, "-"))
    if not match or (is_parenthesized and not match["prefix"]):
        return None
    sign, inner_sign, prefix, suffix = (
        match[name] or "" for name in ("sign", "inner_sign", "prefix", "suffix")
    )
    if not (prefix or suffix or match["grouped"]):
        return None  # a date such as 26.9.2024, or a version
    return Quantity(sign + inner_sign + match["magnitude"], prefix + suffix)


def normalize_unit(unit: str) -> str:
    """Return `unit` in the singular, so that "1 day" and "2 days" have the same unit."""
    return unit.removesuffix("s") if len(unit) > 2 and unit.isalpha() else unit


def normalize_text(text: str) -> str:
    """Return `text` case-folded and without whitespace, for comparison."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def normalize_category(text: str) -> str:
    """Return the key that a category's spellings share: "dream" for " Dream."."""
    key = normalize_text(text)
    return key.rstrip(".,;:!") or key
