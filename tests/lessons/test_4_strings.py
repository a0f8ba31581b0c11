"""Chapter 4: Hamming distance and edit distance are metrics, and the edit table is correct.

The distances are integers, so these tests need no tolerance. The later tests use a test
oracle: a slow implementation that is obviously correct, and gives the expected value.
"""

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.strings import edit_distance, edit_path, edit_table, hamming

# With only three letters, two strings often have letters in common.
string = st.text("abc", max_size=5)
four_letters = st.text("abc", min_size=4, max_size=4)  # Hamming needs equal lengths


@given(four_letters, four_letters)
def test_hamming_non_negativity(x, y):
    assert hamming(x, y) >= 0


@given(four_letters, four_letters)
@example("bear", "bear")
@example("bear", "beat")  # a difference in the last letter only
def test_hamming_identity_of_indiscernibles(x, y):
    assert (hamming(x, y) == 0) == (x == y)


@given(four_letters, four_letters)
def test_hamming_symmetry(x, y):
    assert hamming(x, y) == hamming(y, x)


@given(four_letters, four_letters, four_letters)
@example("bear", "beat", "boat")  # 2 <= 1 + 1
def test_hamming_triangle_inequality(x, y, z):
    assert hamming(x, z) <= hamming(x, y) + hamming(y, z)


@given(string, string)
def test_edit_distance_non_negativity(x, y):
    assert edit_distance(x, y) >= 0


@given(string, string)
@example("monk", "monk")
@example("monk", "monkey")  # one is a prefix of the other
def test_edit_distance_identity_of_indiscernibles(x, y):
    assert (edit_distance(x, y) == 0) == (x == y)


@given(string, string)
@example("monk", "monkey")  # two insertions, or two deletions
def test_edit_distance_symmetry(x, y):
    assert edit_distance(x, y) == edit_distance(y, x)


@given(string, string, string)
@example("monkey", "monk", "mink")  # 3 <= 2 + 1
def test_edit_distance_triangle_inequality(x, y, z):
    assert edit_distance(x, z) <= edit_distance(x, y) + edit_distance(y, z)


@given(four_letters, four_letters)
@example("abca", "bcab")  # a shift: 2 edits, but all 4 indices differ
def test_edit_distance_is_at_most_hamming(a, b):
    assert edit_distance(a, b) <= hamming(a, b)


def count_edits_recursively(a, b):
    """Return the edit distance from a to b by its recursive definition: the oracle."""
    if a == "" or b == "":
        return len(a) + len(b)
    delete = count_edits_recursively(a[:-1], b) + 1
    insert = count_edits_recursively(a, b[:-1]) + 1
    substitute = count_edits_recursively(a[:-1], b[:-1]) + (a[-1] != b[-1])
    return min(delete, insert, substitute)


@given(string, string)
@example("lead", "gold")  # 3
def test_edit_distance_equals_its_recursive_definition(a, b):
    assert edit_distance(a, b) == count_edits_recursively(a, b)


@given(string, string)
@example("at", "cat")
def test_edit_table_holds_the_distances_between_prefixes(a, b):
    table = edit_table(a, b)
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            assert table[i][j] == count_edits_recursively(a[:i], b[:j])


@given(string, string)
@example("stable", "tables")  # delete s, keep five letters, insert s
def test_edit_path_has_the_minimum_number_of_edits(a, b):
    path = edit_path(a, b)
    assert path[0] == (0, 0) and path[-1] == (len(a), len(b))
    edit_count = 0
    for (i, j), (next_i, next_j) in zip(path, path[1:]):
        old, new = a[i:next_i], b[j:next_j]  # "" for an insertion, or a deletion
        assert (len(old), len(new)) in [(1, 1), (1, 0), (0, 1)]
        edit_count += old != new
    assert edit_count == edit_distance(a, b)
