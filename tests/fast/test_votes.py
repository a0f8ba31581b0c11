"""The optimized votes agree with the lesson's majority vote."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from strategies import draw_labels

from knn_from_scratch.fast.votes import find_certain_winner, find_majority
from knn_from_scratch.neighbors import majority_vote


@given(draw_labels(1, 7), st.integers(1, 7))
def test_certain_winner_wins_every_subset_of_size_k(votes, k):
    k = min(k, len(votes))
    winners = {majority_vote(list(subset)) for subset in combinations(votes, k)}
    winner = find_certain_winner(votes, k)
    assert winner is None or {winner} == winners


@given(draw_labels(1, 9))
def test_find_majority_equals_the_lesson(votes):
    assert find_majority(votes) == majority_vote(votes)
