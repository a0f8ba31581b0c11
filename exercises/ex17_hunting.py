"""Exercise 17, a project: counterexample search with Hypothesis.

Read docs/10-projects.md. Grade with `knn grade 17`, then watch it work: `knn show 17`.
In exercise 4 the strategy was given. Here you write your own, and what you find
depends on its range. find(strategy, condition) returns a simple value from the
strategy for which condition(value) is true, and raises NoSuchExample if it finds none.
Do the work yourself: not with hunt_axioms, nor with the library's predicates.
"""

from collections.abc import Callable
from typing import Any

from hypothesis import find, given
from hypothesis import strategies as st

from knn_from_scratch.hunter.sealed import SEALED

Point = list[float]

# The tolerance for rounding error: values that differ by at most this count as equal.
ALLOWANCE = 1e-9


def hunt_cosine(distance: Callable[..., float]) -> tuple[list[Point], list[Point]]:
    """Let Hypothesis find two counterexamples, and return them: [x, y], [x, y, z].

    The first are different points that are 0 apart. The second have
    d(x, z) > d(x, y) + d(y, z) + ALLOWANCE. `distance` is cosine distance, or a variant
    that fails on other points, so no fixed answer will do. Points of two integers
    from -3 to 3 are enough. At [0, 0] it raises ZeroDivisionError: exclude that point.

    >>> from knn_from_scratch.distances import cosine_distance
    >>> pair, triple = hunt_cosine(cosine_distance)
    >>> len(pair), len(triple)
    (2, 3)
    """
    raise NotImplementedError


def broken_axioms() -> dict[str, list[str]]:
    """For each sealed distance, from "A" to "E", the axioms that it breaks.

    SEALED["A"](x, y) measures two points, each a list of two numbers from -100 to 100,
    integer or not. Do not read its source: search. The axioms are "non-negativity",
    "identity", "symmetry" and "triangle". One violation needs points that a naive strategy
    never draws. A search that finds nothing takes a second or two, so it is best run in a
    script of your own, and here just return what you found, as in:

        return {"A": ["symmetry", "triangle"], "B": [], ...}
    """
    raise NotImplementedError


def check_splitter(split: Callable[..., Any]) -> None:
    """Test split(y, k), which should do what stratified_k_fold does in exercise 15.

    As in exercise 4, return if it is correct, and raise AssertionError if not.
    Draw lists of 5 to 20 labels from a few classes, and k from 2 to 5. Test that:

    - there are k pairs of (training indices, test indices);
    - each row is in exactly one test list;
    - a pair's training list holds exactly the rows that its test list does not;
    - the test lists' sizes are within one of each other, and so are their numbers of
      rows of any one class.

    >>> from ex15_your_knn import stratified_k_fold
    >>> check_splitter(stratified_k_fold)
    """
    raise NotImplementedError


def check_classifier(predict: Callable[..., Any]) -> None:
    """Test predict(X, y, queries, k), which should give k-NN's label for each query.

    It measures Euclidean distance, and may break ties in any way. Draw 3 to 8 different
    rows of two small integers, with labels from a few classes. Without writing k-NN
    again, test that:

    - with k = 1, each training row gets its own label;
    - with k = len(X), every query gets a most frequent label;
    - for any k, a query gets the same label alone as it does among other queries.

    Check the prediction for every query that you pass, and include tied votes.

    >>> from ex02_distances import euclidean
    >>> from ex08_knn import knn_predict
    >>> check_classifier(lambda *arguments: knn_predict(*arguments, euclidean))
    """
    raise NotImplementedError
