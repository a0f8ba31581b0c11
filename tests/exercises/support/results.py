"""List helpers, checks of a result's shape, and known bugs that transform a result."""

import math
from statistics import fmean

from knn_from_scratch.grader.task import CheckFailure, are_close, describe_type


def is_sequence(value, length=None):
    """Return whether `value` is a list or a tuple, of `length` items if that is given."""
    if not isinstance(value, list | tuple):
        return False
    return length is None or len(value) == length


def is_table(value, row_count, column_count):
    """Return whether `value` is a table of this shape. A count of None matches any."""
    return is_sequence(value, row_count) and all(
        is_sequence(row, column_count) for row in value
    )


def expect_length(result, length, description, subject="which"):
    """Return `result`. Raise CheckFailure unless it is a sequence of `length` items.

    The message starts with `subject`, and `description` says what was expected.
    """
    if not is_sequence(result, length):
        message = f"{subject} is {describe_type(result)}; expected {description}"
        raise CheckFailure(message, "shape")
    return result


def select_expected_values(actual, options):
    """Return the correct list that agrees with `actual` at the most indices.

    options[i] lists the correct values of item i.
    """
    expected = [correct_values[0] for correct_values in options]
    if is_sequence(actual, len(options)):
        for index, correct_values in enumerate(options):
            if any(are_close(actual[index], option) for option in correct_values):
                expected[index] = actual[index]
    return expected


def transpose_rows(rows):
    return [list(column) for column in zip(*rows)]


def flatten_lists(lists):
    return [item for items in lists for item in items]


def subtract_vectors(a, b):
    return [x - y for x, y in zip(a, b)]


def compute_sample_std(values):
    """Return statistics.stdev(values), in floating point, which is many times faster."""
    mean = fmean(values)
    return math.sqrt(sum((x - mean) ** 2 for x in values) / (len(values) - 1))


def compute_population_std(values):
    return compute_sample_std(values) * math.sqrt(1 - 1 / len(values))


def round_nested(value, digits):
    if is_sequence(value):
        return [round_nested(item, digits) for item in value]
    return round(value, digits)


def make_constant_function(*result):
    """Return a known bug for a task that takes no arguments."""
    return lambda: result


def make_rounding_bugs(reference):
    """Return the known bugs that round the result of `reference` to 0 to 6 digits."""

    def make_rounding_bug(digits):
        return lambda *case: round_nested(reference(*case), digits)

    feedback = (
        "The result is rounded. Return it at full precision; round only to print."
    )
    return {feedback: [make_rounding_bug(digits) for digits in range(7)]}


def transform_results(transform, implementations):
    """Return each of `implementations`, with `transform` applied to its result."""

    def wrap_implementation(implementation):
        return lambda *case: transform(implementation(*case))

    return list(map(wrap_implementation, implementations))


def make_single_item_bugs(implementations):
    """Return known bugs that return only the first or last item, bare or in a list."""
    transforms = [
        lambda items: items[0],
        lambda items: items[-1],
        lambda items: items[:1],
        lambda items: items[-1:],
    ]
    return flatten_lists(
        transform_results(transform, implementations) for transform in transforms
    )


def alias_lists(two_lists):
    """Return the contents of both lists after a = b = [] and appending to each in turn."""
    interleaved = flatten_lists(zip(*two_lists))
    return interleaved, interleaved
