"""Checks for exercise 5: distances between strings."""

from itertools import pairwise, zip_longest
from random import Random

import knn_from_scratch as knn
from knn_from_scratch.fast.edits import compute_edit_distance
from knn_from_scratch.grader.task import (
    CheckFailure,
    ImplementationError,
    Task,
    abbreviate_value,
    describe_type,
    expect_equal,
    make_equality_check,
)

from .support.derivations import format_item, format_list, join_parts
from .support.generators import generate_length
from .support.results import is_sequence

# CPython caches the ints up to 1024, so `is` in place of == fails only above that.
UNCACHED_LENGTH = 1030
SPECIAL_CHARACTER_CASES = [
    ("a cat", "a-cat"),
    (" cat", "cat "),
    ("no!", "no?"),
    ("café", "cafe"),
]


def are_strings(a, b):
    return isinstance(a, str) and isinstance(b, str)


def generate_string(rng, size, length):
    alphabet = "ab" if size < 4 else rng.choice(["ab", "abc", "aAb", "αβγ", "01"])
    return "".join(rng.choices(alphabet, k=length))


def generate_string_pair(rng, size):
    letters = generate_string(rng, size, 20)
    # Short enough for plain recursion to finish, so that only a large case times out.
    max_length = min(size // 2 + 1, 6)
    a, b = letters[:10], letters[10:]
    return a[: rng.randint(0, max_length)], b[: rng.randint(0, max_length)]


def generate_hamming_case(rng, size):
    """Return two strings, whose lengths differ with probability 1/3."""
    length = generate_length(rng, size)
    length_difference = rng.choice([0, 0, 0, 0, 1, -1])
    letters = generate_string(rng, size, 2 * length + length_difference)
    return letters[:length], letters[length:]


def check_hamming(implementation, a, b):
    if len(a) == len(b):
        expect_equal(implementation(a, b), knn.hamming(a, b))
        return
    try:
        result = implementation(a, b)
    except ImplementationError as raised:
        if isinstance(raised.error, ValueError):
            return
        raise
    rule = "exception returned" if "ValueError" in repr(result) else ""
    raise CheckFailure("expected it to raise ValueError", rule)


def derive_hamming(a, b):
    if len(a) != len(b):
        return f"the lengths are {len(a)} and {len(b)}, so ValueError"
    indices = [i for i in range(len(a)) if a[i] != b[i]]
    return (
        f"the strings differ at the indices {format_list(indices)}, so {len(indices)}"
    )


def count_mismatches(a, b):
    return sum(x != y for x, y in zip(a, b))


def make_hamming(count, handle_unequal_lengths=None):
    """Return a function that gives count(a, b) for strings of equal length.

    For others it gives handle_unequal_lengths(a, b), or by default raises ValueError.
    """

    def compute_hamming(a, b):
        if len(a) == len(b):
            return count(a, b)
        if handle_unequal_lengths:
            return handle_unequal_lengths(a, b)
        raise ValueError

    return compute_hamming


HAMMING_TASK = Task(
    "hamming",
    check_hamming,
    examples=[
        ("cat", "cog"),
        ("", ""),
        ("cat", "cats"),
        ("cattle", "cat"),
        ("01101010", "01011011"),
        *SPECIAL_CHARACTER_CASES,
    ],
    generate_case=generate_hamming_case,
    large_cases=[("a" * UNCACHED_LENGTH, "b" * UNCACHED_LENGTH)],
    derive=derive_hamming,
    is_valid_case=are_strings,
    reference_functions=[knn.hamming],
    hints=[
        "Handle unequal lengths first. Then loop over both strings together.",
        "Use raise, not return, for the ValueError. zip pairs the letters; count the "
        "pairs that differ.",
    ],
    known_bugs={
        "Unequal lengths are not rejected. Compare the lengths first, and raise "
        "ValueError if they differ.": [
            count_mismatches,
            lambda a, b: sum(a[i] != b[i] for i in range(len(a))),
        ],
        "Hamming distance is undefined for unequal lengths. Raise ValueError.": [
            lambda a, b: sum(x != y for x, y in zip_longest(a, b)),
            make_hamming(count_mismatches, lambda a, b: None),
            make_hamming(count_mismatches, lambda a, b: -1),
        ],
        "It counts the indices where the letters are equal. Count those where they "
        "differ.": make_hamming(lambda a, b: len(a) - count_mismatches(a, b)),
        "That is the fraction of indices that differ. Return the count.": [
            make_hamming(lambda a, b: count_mismatches(a, b) / len(a)),
            make_hamming(lambda a, b: count_mismatches(a, b) / max(len(a), 1)),
        ],
        "The comparison must be case-sensitive: 'A' differs from 'a'.": (
            make_hamming(lambda a, b: count_mismatches(a.lower(), b.lower()))
        ),
        "`is` tests whether two letters are the same object. Compare them with !=.": (
            make_hamming(lambda a, b: sum(x is not y for x, y in zip(a, b)))
        ),
        "An exception must be raised, not returned: raise ValueError(...).": (
            make_hamming(count_mismatches, lambda a, b: ValueError)
        ),
    },
)


def derive_edit_distance(a, b):
    """Return a shortest sequence of edits, and the last row of the table."""
    strings = dict.fromkeys(b[:j] + a[i:] for i, j in knn.edit_path(a, b))
    edits = join_parts(map(format_item, strings), " -> ", 70)
    last_row = format_list(knn.edit_table(a, b)[-1], 30)
    return (
        f"{edits} takes {len(strings) - 1} edit(s); the table's last row is {last_row}"
    )


def make_edit_distance(
    first_row_step=1,
    first_column_step=1,
    substitution_cost=1,
    match_cost=0,
    indel_cost=1,
    choose=min,
    result_offset=0,
):
    """Return a dynamic-programming edit distance, correct unless an argument is given.

    `indel_cost` is the cost of an insertion or a deletion. The result is read
    `result_offset` cells up the diagonal from the last cell.
    """

    def compute_distance(a, b):
        table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
        for i in range(len(a) + 1):
            table[i][0] = i * first_column_step
        for j in range(len(b) + 1):
            table[0][j] = j * first_row_step
        for i, x in enumerate(a, 1):
            for j, y in enumerate(b, 1):
                table[i][j] = choose(
                    table[i - 1][j - 1] + (match_cost if x == y else substitution_cost),
                    table[i - 1][j] + indel_cost,
                    table[i][j - 1] + indel_cost,
                )
        return table[len(a) - result_offset][len(b) - result_offset]

    return compute_distance


def make_aliased_rows_bug(fills_column_first, copies_diagonal):
    """Return an edit distance on the table [[0] * m] * n, whose rows are one list.

    Its results depend on whether the first column is filled before the first row, and
    on whether equal letters copy the diagonal cell without taking a minimum.
    """

    def compute_distance(a, b):
        row = list(range(len(b) + 1))
        row[0] = 0 if fills_column_first else len(a)
        for x in a:
            for j, y in enumerate(b, 1):
                if copies_diagonal and x == y:
                    row[j] = row[j - 1]
                else:
                    cost = 0 if x == y else 1
                    row[j] = min(row[j - 1] + cost, row[j] + 1)
        return row[-1]

    return compute_distance


def index_out_of_range(a, b):
    if a and b:
        raise IndexError("string index out of range")
    return len(a) + len(b)


LONG_STRINGS = tuple(generate_string(Random(seed), 1, 200 - seed) for seed in (0, 1))
WORD_PAIRS = [("lead", "gold"), ("monkey", "monk"), ("lucas", "mallori"), ("ab", "ba")]

EDIT_DISTANCE_TASK = Task(
    "edit_distance",
    make_equality_check(knn.edit_distance),
    examples=WORD_PAIRS + SPECIAL_CHARACTER_CASES,
    generate_case=generate_string_pair,
    large_cases=[LONG_STRINGS, ("a" * 200, "b" * 200)],
    derive=derive_edit_distance,
    is_valid_case=are_strings,
    reference_functions=[knn.edit_distance, knn.edit_table, compute_edit_distance],
    timeout_feedback=(
        "Plain recursion recomputes the same prefixes exponentially often. Store the "
        "results in a table, or a cache. If you do already, look for an infinite loop."
    ),
    hints=[
        "Use dynamic programming: solve every pair of prefixes, shortest first. What is "
        "the distance from a prefix to ''?",
        "Use a table with len(a) + 1 rows and len(b) + 1 columns. Its first row and first "
        "column are 0, 1, 2 and so on.",
        "Every other cell is the minimum of three: above + 1, left + 1, and the diagonal "
        "+ 1, or + 0 if the two letters match. Row i corresponds to the letter a[i - 1].",
    ],
    known_bugs={
        "The table's first row or column is all zeros. From '' to j letters takes j "
        "edits, so both must be 0, 1, 2 and so on.": [
            make_edit_distance(first_row_step=0),
            make_edit_distance(first_column_step=0),
            make_edit_distance(first_row_step=0, first_column_step=0),
        ],
        "A substitution costs 2 here, as a deletion and an insertion. It should cost 1.": (
            make_edit_distance(substitution_cost=2)
        ),
        "The table's rows are all the same list: [[0] * m] * n does not copy. Create a "
        "new list for each row.": [
            make_aliased_rows_bug(fills_column_first, copies_diagonal)
            for fills_column_first in (True, False)
            for copies_diagonal in (True, False)
        ],
        "Matching letters cost 1 here. Keeping a letter should cost 0.": (
            make_edit_distance(match_cost=1)
        ),
        "A substitution costs 0 here. Different letters should cost 1.": (
            make_edit_distance(substitution_cost=0)
        ),
        "Insertions and deletions cost 0 here. Each should cost 1.": (
            make_edit_distance(indel_cost=0)
        ),
        "Each cell takes the maximum of the three costs. Take the minimum.": (
            make_edit_distance(choose=max)
        ),
        "It returns the wrong cell. The distance is at [len(a)][len(b)].": (
            make_edit_distance(result_offset=1)
        ),
        "It compares letters index by index. One insertion shifts all later letters, so "
        "you need the table.": lambda a, b: (
            count_mismatches(a, b) + abs(len(a) - len(b))
        ),
        "That is the whole table. Return its last cell.": knn.edit_table,
        "An index is out of range. The table has len(a) + 1 rows and len(b) + 1 columns, "
        "and cell [i][j] compares a[i - 1] with b[j - 1].": index_out_of_range,
    },
)


def is_letter_pair(pair):
    """Return whether `pair` is two letters, or a letter and ''."""
    if not is_sequence(pair, 2) or not any(pair):
        return False
    return all(isinstance(letter, str) and len(letter) <= 1 for letter in pair)


def check_alignment(implementation, a, b):
    pairs = implementation(a, b)
    if not is_sequence(pairs):
        message = f"which is {describe_type(pairs)}; expected a list of pairs"
        raise CheckFailure(message, "shape")
    for pair in pairs:
        if not is_letter_pair(pair):
            message = (
                f"but {abbreviate_value(pair)} is not two letters, or a letter and ''"
            )
            raise CheckFailure(message, "invalid pair")
    source, target = "".join(x for x, _ in pairs), "".join(y for _, y in pairs)
    if (source, target) != (a, b):
        raise CheckFailure(
            f"but those pairs turn {abbreviate_value(source, 60)} into "
            f"{abbreviate_value(target, 60)}",
            classify_misalignment(a, b, source, target, pairs),
        )
    cost, min_cost = sum(x != y for x, y in pairs), knn.edit_distance(a, b)
    if cost > min_cost:
        message = f"which makes {cost} edits, but the minimum is {min_cost}"
        raise CheckFailure(message, "not optimal")


def classify_misalignment(a, b, source, target, pairs):
    """Return the rule for `pairs` that align `source` with `target`, and not a with b.

    Return "" if no specific rule applies, so that known bugs must match the exact result.
    """
    if (source[::-1], target[::-1]) == (a, b):
        return "reversed"
    if (target, source) == (a, b):
        return "swapped"
    if a.endswith(source) and b.endswith(target) and (source == a or target == b):
        return "missing prefix"
    if (source.replace("-", ""), target.replace("-", "")) == (a, b):
        return "dash"
    if all(x != y for x, y in pairs) and len(pairs) == knn.edit_distance(a, b):
        return "edits only"
    return ""


def compute_alignment(a, b, stop_at_edge=False):
    """Return an optimal alignment. `stop_at_edge` omits steps in row 0 and column 0."""
    pairs = []
    for (i, j), (next_i, next_j) in pairwise(knn.edit_path(a, b)):
        is_on_edge = next_i == 0 or next_j == 0
        if not (stop_at_edge and is_on_edge):
            pairs.append((a[i:next_i], b[j:next_j]))
    return pairs


def make_unbounded_traceback(steps):
    """Return a traceback with no bounds checks, which tries `steps` in order.

    Each step is (rows up, columns left).
    """

    def trace_alignment(a, b):
        table, pairs = knn.edit_table(a, b), []
        i, j = len(a), len(b)
        while i > 0 or j > 0:
            for up, left in steps:
                old = a[i - 1] if up else ""
                new = b[j - 1] if left else ""
                cost = 0 if old == new else 1
                if table[i][j] == table[i - up][j - left] + cost:
                    break
            pairs.insert(0, (old, new))
            i, j = i - up, j - left
        return pairs

    return trace_alignment


ALIGN_TASK = Task(
    "align",
    check_alignment,
    examples=[
        ("at", "cat"),
        ("xy", "bybxy"),
        ("bybxy", "xy"),
        *WORD_PAIRS,
        *SPECIAL_CHARACTER_CASES,
    ],
    generate_case=generate_string_pair,
    cases_per_size=30,
    large_cases=[
        LONG_STRINGS,
        ("a" * UNCACHED_LENGTH, "b"),
        ("b", "a" * UNCACHED_LENGTH),
    ],
    derive=lambda a, b: (
        f"one optimal alignment is {abbreviate_value(compute_alignment(a, b))}"
    ),
    is_valid_case=are_strings,
    reference_functions=[knn.edit_path],
    timeout_feedback="Does every iteration of your loop decrease i or j?",
    hints=[
        "Start in the last cell. From which adjacent cell was its value computed?",
        "A step up deletes a[i - 1], a step left inserts b[j - 1], and a diagonal step "
        "pairs the two. Take a step only if that cell's value plus the step's cost equals "
        "this cell's value.",
        "Continue until both i and j are 0, and never leave the table: an index of -1 "
        "means the last item. Then reverse the list.",
    ],
    known_bugs={
        "The pairs run from the end of the strings to the start. Reverse them.": (
            lambda a, b: compute_alignment(a, b)[::-1]
        ),
        "The items of each pair are swapped. The letter of a comes first.": (
            lambda a, b: compute_alignment(b, a)
        ),
        "The first letters of one string are missing. The traceback must continue until "
        "both i and j are 0.": lambda a, b: compute_alignment(a, b, stop_at_edge=True),
        "The alignment is valid, but not optimal. Step only to a cell whose value plus "
        "the step's cost equals this cell's value.": (
            lambda a, b: list(zip_longest(a, b, fillvalue=""))
        ),
        "An insertion or a deletion uses the empty string '', not a dash.": (
            lambda a, b: [(x or "-", y or "-") for x, y in compute_alignment(a, b)]
        ),
        "The unchanged letters are missing. They are pairs too, as in ('a', 'a').": (
            lambda a, b: [(x, y) for x, y in compute_alignment(a, b) if x != y]
        ),
        "The traceback leaves the table. In row 0 it can only go left, and in column 0 "
        "only up: test i > 0 and j > 0.": [
            make_unbounded_traceback([(1, 1), (1, 0), (0, 1)]),
            make_unbounded_traceback([(1, 1), (0, 1), (1, 0)]),
        ],
    },
)

TASKS = [HAMMING_TASK, EDIT_DISTANCE_TASK, ALIGN_TASK]
