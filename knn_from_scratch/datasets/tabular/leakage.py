"""Columns that are uninformative, or that leak the label.

In a file sorted by class, the row number alone predicts the label. An id that repeats
shows that rows are not independent, and dropping it would hide that. So a column is
excluded only where that is certain, and otherwise the user decides.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap
from operator import gt, lt
from statistics import median
from typing import Any

from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import group_by_class, pick

from .numeric import MAX_CATEGORIES
from .raw_column import RawColumn

MIN_ROWS_FOR_PATTERNS = 20  # in fewer rows, a pattern can occur by chance
MIN_SUBTYPES = 10  # fewer categories may be a real feature that determines the class
MAX_SUBTYPES_PER_CLASS = 5
SIGNIFICANCE_LEVEL = 0.001

# R and pandas leave an index unnamed, and pandas reads that back as "Unnamed: 0".
_INDEX_NAME = re.compile(
    r"(unnamed \d+)?|#|index|idx|row ?(id|index|no|nr|num|number|names?)?"
)
_ID_WORDS = {"id", "uuid"}
# These may name an id, as in "roll no", or a feature, as in "no. of reviews".
_POSSIBLE_ID_NAME = re.compile(
    r"id$|\b(index|idx|no|nr|number|row|roll|key|code|serial|timestamp|date)\b"
)


@dataclass
class RowContext:
    """Row-level data that the leakage rules share across all columns."""

    labels: list[Label]
    groups: list[int] | None
    distinct_indices: list[int]  # of the first of each set of identical lines

    @cached_property
    def singleton_classes(self) -> set[Label]:
        """The classes of one row, which the rules disregard because they may be typos."""
        return {label for label, count in Counter(self.labels).items() if count == 1}


class ColumnProfile:
    """The statistics of a parsed column, without its missing values."""

    def __init__(self, column: RawColumn, values: list[Any], rows: RowContext) -> None:
        self.column = column
        self.rows = rows
        self.row_values = values  # with None for a missing value
        self.value_counts = Counter(values)
        del self.value_counts[None]
        self.distinct_count = len(self.value_counts)
        self.is_small = len(values) < MIN_ROWS_FOR_PATTERNS
        self.is_categorical = isinstance(next(iter(self.value_counts), None), str)
        self.has_header = column.header is not None
        name = _normalize_name(column.header or "")
        self.has_id_name = not _ID_WORDS.isdisjoint(name.split())
        self.has_index_name = self.has_header and bool(_INDEX_NAME.fullmatch(name))
        self.has_possible_id_name = bool(_POSSIBLE_ID_NAME.search(name))

    @cached_property
    def is_integer(self) -> bool:
        return not self.is_categorical and all(map(float.is_integer, self.value_counts))

    @cached_property
    def indices(self) -> list[int]:
        """The rows that have a value, with identical lines counted once."""
        indices: Sequence[int] = self.rows.distinct_indices
        if len(indices) < MIN_ROWS_FOR_PATTERNS:  # a truth table's repeats are data
            indices = range(len(self.row_values))
        values = self.row_values
        return [i for i in indices if values[i] is not None]

    @cached_property
    def values(self) -> list[Any]:
        """The values at `indices`."""
        return pick(self.row_values, self.indices)

    @cached_property
    def is_nearly_unique(self) -> bool:
        return self.distinct_count >= 0.9 * len(self.values)

    @cached_property
    def may_be_row_number(self) -> bool:
        return self.is_integer and self.is_nearly_unique and not self.is_small

    @cached_property
    def has_repeats(self) -> bool:
        """Whether a value occurs in two groups or, without groups, in two distinct lines."""
        row_keys = self.rows.groups or range(len(self.row_values))
        pairs = {(self.row_values[i], row_keys[i]) for i in self.rows.distinct_indices}
        return sum(value is not None for value, _ in pairs) > self.distinct_count

    @cached_property
    def class_by_value(self) -> dict[Any, Label]:
        """Each value's class, if the values determine the class and otherwise empty."""
        classes: dict[Any, Label] = {}
        singleton_classes = self.rows.singleton_classes
        for value, label in zip(self.row_values, self.rows.labels):
            is_relevant = value is not None and label not in singleton_classes
            if is_relevant and classes.setdefault(value, label) != label:
                return {}
        return classes if len(set(classes.values())) > 1 else {}

    @cached_property
    def subdivides_classes(self) -> bool:
        """Whether repeated categories each have one class, as a breed has one species."""
        repeat_count = self.value_counts.total() - self.distinct_count
        has_evidence = self.is_categorical and not self.is_small and repeat_count > 5
        return has_evidence and bool(self.class_by_value)

    @cached_property
    def follows_row_order(self) -> bool:
        """Whether over five values are nearly monotonic, overall or within each class."""
        if self.distinct_count <= 5:
            return False
        values = self.values
        if self.is_categorical:
            # Ranked by first occurrence, dates in any format increase as numbers do.
            ranks = {value: rank for rank, value in enumerate(self.value_counts)}
            values = [ranks[value] for value in values]
        if _are_monotonic([values], min_step_count=5):
            return True
        classes = group_by_class(pick(self.rows.labels, self.indices)).values()
        sequences = [pick(values, indices) for indices in classes]
        return _are_monotonic(sequences, min_step_count=15)


def find_exclusion_reason(profile: ColumnProfile) -> str | None:
    """Return why a column is certainly not a feature, or None."""
    if profile.distinct_count <= 1:
        return "constant" if profile.distinct_count else "empty"
    if _recodes_label(profile):
        return "a recoded copy of the label"
    if _is_subtype(profile):
        return (
            "a subtype of the label; if its rows are repeated measurements, pass "
            + profile.column.format_options("group")
        )
    reason = _classify_id(profile)
    if reason and (not profile.has_repeats or _is_restarting_index(profile)):
        return reason
    return None


def describe_repeating_id(
    profile: ColumnProfile, row_keys: Sequence[Hashable]
) -> str | None:
    """Return the evidence that a column identifies subjects with several rows, or None.

    Rows with equal `row_keys` are in one group already, so their repeats are no evidence.
    """
    count = profile.distinct_count
    if not profile.has_repeats:
        return None
    if profile.has_id_name:
        return "It is named like an id, but its values repeat."
    if profile.subdivides_classes or _identifies_subjects(profile, row_keys):
        return f"Its {count} values repeat, and each mostly has one class."
    if _classify_id(profile):
        return f"It has {count} values, like an id, but they repeat."
    return None


def has_subject_prefix(profile: ColumnProfile) -> bool:
    """Return whether strings such as P07_1 and P07_2 start with a subject's id."""
    if profile.rows.groups or not profile.is_categorical:
        return False
    prefixes = [v and re.sub("[-_][^-_]*$", "", v) for v in profile.row_values]
    prefix_profile = ColumnProfile(profile.column, prefixes, profile.rows)
    if prefix_profile.distinct_count < 2 * len(set(profile.rows.labels)):
        return False  # the prefix may name the class, as in cat_001.jpg
    return _identifies_subjects(prefix_profile, profile.row_values)


def describe_possible_leak(profile: ColumnProfile) -> str | None:
    """Return the evidence that a column numbers the rows, or None."""
    if profile.is_small:
        return None
    if profile.follows_row_order:
        return "It follows the order of the rows."
    if profile.has_id_name:
        return "It is named like an id."
    if not profile.may_be_row_number:
        return None
    if _is_counter(profile):
        return "It is nearly unique, like shuffled row numbers."
    if not profile.has_header and median(profile.values) >= 100_000:
        return "It holds long integers that are nearly unique."
    if profile.has_possible_id_name:
        return "It is nearly unique, and its name could be an id's."
    return None


def is_consecutive(profile: ColumnProfile) -> bool:
    """Return whether a column has five or more consecutive integers, each once."""
    count = profile.distinct_count
    if not profile.is_integer or count < max(5, len(profile.values)):
        return False
    return bool(max(profile.values) - min(profile.values) == count - 1)


def hides_duplicates(
    id_candidates: list[ColumnProfile], other_columns: list[list[Any]]
) -> bool:
    """Return whether over a tenth of the distinct rows differ only in `id_candidates`."""
    if not id_candidates:
        return False
    labels = id_candidates[0].rows.labels
    combination_count = math.prod(len(set(values)) for values in other_columns)
    if combination_count < 10 * len(labels):
        return False  # the other columns have so few values that rows must repeat
    return len(set(zip(*other_columns, labels))) < 0.9 * len(id_candidates[0].values)


def _normalize_name(header: str) -> str:
    """Return `header` as lower-case words: "patient id" for "PatientID"."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower())) or header


def _classify_id(profile: ColumnProfile) -> str | None:
    """Return the type of id that a column resembles, or None."""
    count = profile.distinct_count
    if profile.is_categorical:
        is_id = (
            count == len(profile.values)
            or count > min(MAX_CATEGORIES, max(10, profile.value_counts.total() / 2))
            or (count >= MIN_SUBTYPES and profile.subdivides_classes)
        )
        return "an id or free text" if is_id else None
    if not profile.is_integer:
        return None
    if profile.has_index_name:
        has_pattern = profile.follows_row_order or count > 10
        return "row numbers" if profile.is_nearly_unique or has_pattern else None
    if (profile.has_id_name or not profile.has_header) and _is_counter(profile):
        return "row numbers"
    return "an id, by its name" if profile.has_id_name else None


def _recodes_label(profile: ColumnProfile) -> bool:
    """Return whether the values and the classes correspond one to one."""
    if profile.is_small or profile.distinct_count >= profile.value_counts.total() / 1.5:
        return False
    classes = profile.class_by_value.values()
    return 0 < len(classes) == len(set(classes))


def _is_subtype(profile: ColumnProfile) -> bool:
    """Return whether each class has a few categories of its own, named without digits."""
    max_count = min(MAX_CATEGORIES, profile.value_counts.total() / 2)
    if not MIN_SUBTYPES <= profile.distinct_count <= max_count:
        return False
    if profile.has_id_name or not profile.subdivides_classes:
        return False
    subtype_counts = Counter(profile.class_by_value.values())
    has_digits = re.search(r"\d", "".join(profile.value_counts))
    return max(subtype_counts.values()) <= MAX_SUBTYPES_PER_CLASS and not has_digits


def _is_restarting_index(profile: ColumnProfile) -> bool:
    """Return whether a column numbers the rows of several concatenated tables."""
    if not profile.has_index_name or not profile.is_integer or profile.class_by_value:
        return False  # a number that keeps its class may be the same subject each time
    values = profile.values
    return bool(sum(map(lt, values, values[1:])) >= 0.8 * (len(values) - 1))


def _identifies_subjects(profile: ColumnProfile, row_keys: Sequence[Hashable]) -> bool:
    """Return whether the class varies far less within a value than between values."""
    min_count = MIN_SUBTYPES if profile.is_categorical else 6
    is_discrete = profile.is_categorical or profile.is_integer
    if profile.is_small or not is_discrete or profile.distinct_count < min_count:
        return False
    row_counts = set(profile.value_counts.values())
    if max(row_counts) > len(profile.row_values) / 3:
        return False  # one dominant value, such as an amount that is usually 0
    classes: dict[Any, Counter[Label]] = defaultdict(Counter)
    for value, label, _ in set(zip(profile.row_values, profile.rows.labels, row_keys)):
        if value is not None:
            classes[value][label] += 1
    samples = [classes[value] for value in sorted(classes)]
    repeat_count = sum(sample.total() - 1 for sample in samples)
    # The Gini impurity within a value, weighted so that it is unbiased for few rows.
    impurity = sum(s.total() * _compute_disagreement(s, s) for s in samples)
    within_disagreement = impurity / max(repeat_count, 1)
    class_counts = Counter(profile.rows.labels)
    between_disagreement = _compute_disagreement(class_counts, class_counts)
    # Subjects that are numbered class by class have equal row counts, or an id-like name.
    may_be_sorted = len(row_counts) == 1 or profile.has_possible_id_name
    if profile.is_integer and not (may_be_sorted and len(samples) > 10):
        change_count = sum(starmap(_compute_disagreement, pairwise(samples)))
        if change_count <= max(
            len(class_counts), between_disagreement * len(samples) / 2
        ):
            return False  # the class changes only at a few thresholds
    if within_disagreement >= between_disagreement / 4:
        return False
    # The Chernoff bound on the probability of so few disagreements by chance.
    ratio = (between_disagreement / (within_disagreement or 1)) ** within_disagreement
    ratio *= ((1 - between_disagreement) / (1 - within_disagreement)) ** (
        1 - within_disagreement
    )
    return bool(ratio**repeat_count < SIGNIFICANCE_LEVEL)


def _compute_disagreement(a: Counter[Label], b: Counter[Label]) -> float:
    """Return the probability that a label drawn from `a` differs from one from `b`."""
    return 1 - sum(a[label] * b[label] for label in a) / (a.total() * b.total())


def _is_counter(profile: ColumnProfile) -> bool:
    """Return whether integers are so dense that measurements would repeat far more often."""
    if not profile.is_nearly_unique:
        return False
    n = len(profile.values)
    if n >= 5 and profile.values in (list(range(n)), list(range(1, n + 1))):
        return True
    differences = [b - a for a, b in pairwise(sorted(map(int, profile.value_counts)))]
    # The birthday problem: n draws from m values give about n * n / (2 * m) repeats.
    possible_value_count = n * (median(differences) / math.gcd(*differences))
    expected_repeat_count = n * n / (2 * possible_value_count)
    repeat_count = n - profile.distinct_count
    return expected_repeat_count >= 10 and repeat_count <= expected_repeat_count / 10


def _are_monotonic(sequences: list[list[Any]], min_step_count: int) -> bool:
    """Return whether about 19 steps in 20 have one direction. A tie is not a step."""
    increase_count = sum(sum(map(lt, values, values[1:])) for values in sequences)
    decrease_count = sum(sum(map(gt, values, values[1:])) for values in sequences)
    step_count: int = increase_count + decrease_count
    reversal_count: int = min(increase_count, decrease_count)
    return step_count >= min_step_count and reversal_count <= round(step_count / 20)
