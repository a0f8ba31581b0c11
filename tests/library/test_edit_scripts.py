"""Edit scripts, on strings and on other sequences."""

import pytest
from hypothesis import given
from strategies import words

import knn_from_scratch as knn


@given(words, words)
def test_replaying_an_edit_script_gives_the_target(a, b):
    script = knn.edit_script(a, b)
    assert knn.apply_edits(a, script) == b
    assert len(script) == knn.edit_distance(a, b)


def test_edit_script_accepts_lists_and_tuples():
    a, b = ["the", "cat", "sat"], ("a", "cat", "sat", "down")
    assert knn.apply_edits(a, knn.edit_script(a, b)) == list(b)
    assert knn.hamming(a, b[:3]) == 1


def test_edit_out_of_range_raises():
    with pytest.raises(ValueError, match=r"script\[0\]"):
        knn.apply_edits("at", [knn.Edit("delete", 2, "x")])
