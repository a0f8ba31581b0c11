"""Bit-parallel edit distance agrees with the lesson's table."""

import tracemalloc

from hypothesis import example, given
from hypothesis import strategies as st
from strategies import words

import knn_from_scratch as knn
from knn_from_scratch import strings


@given(words, words, st.integers(1, 30))
@example("a", "b", 101)  # the longest string that is not swapped
@example("a", "b", 102)
@example("abcab", "cabcba", 30)
def test_edit_distance_on_unequal_lengths(a, b, repeat_count):
    a *= repeat_count
    assert knn.edit_distance(a, b) == strings.edit_distance(a, b)


def test_unhashable_items_use_the_lesson():
    assert knn.edit_distance([[1], [2]], [[2]]) == 1


def test_long_against_short_sequence_uses_little_memory():
    long_sequence = list(range(20_000))
    tracemalloc.start()
    actual = (
        knn.edit_distance(long_sequence, [7]),
        knn.edit_distance([7], long_sequence),
    )
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert actual == (19_999, 19_999) and peak_bytes < 2e6
