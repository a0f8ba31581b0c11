"""Exercise 4: write the axioms as tests, and let Hypothesis find counterexamples.

Read docs/3-axioms.md. Grade with `knn grade 4`.
Each function takes a distance, and tests one axiom on it. It returns if the axiom
holds, and raises AssertionError if not. The grader calls it with functions that satisfy
that axiom, and with mutants that violate it. Any of them may violate the other axioms,
and a mutant may fail on only some points. So draw every point from the strategy `points`
below, skip none, and keep the default number of examples.

Translation invariance is not an axiom, but its test shows the pattern:

    def check_translation_invariance(distance):
        @given(points, points)      # Hypothesis generates x and y, many times over
        def test(x, y):
            moved = distance([x[0] + 1, x[1]], [y[0] + 1, y[1]])
            assert abs(moved - distance(x, y)) <= ALLOWANCE

        test()                      # without this call, nothing is tested

Write the assertions yourself: do not call the library's predicates.
"""

from collections.abc import Callable

from hypothesis import given
from hypothesis import strategies as st

scalars = st.integers(-5, 5)
points = st.lists(scalars, min_size=2, max_size=2)

# The tolerance for rounding error: values that differ by at most this count as equal.
ALLOWANCE = 1e-9


def check_non_negativity(distance: Callable[..., float]) -> None:
    """Test that d(x, y) >= 0.

    >>> check_non_negativity(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]))
    """
    raise NotImplementedError


def check_identity(distance: Callable[..., float]) -> None:
    """Test both directions: equal points are 0 apart, and different points are not.

    >>> check_identity(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]))
    """
    raise NotImplementedError


def check_symmetry(distance: Callable[..., float]) -> None:
    """Test that d(x, y) = d(y, x). A difference of 0.0001 is a violation.

    >>> check_symmetry(lambda a, b: (a[0] - b[0]) ** 2)
    """
    raise NotImplementedError


def check_triangle_inequality(distance: Callable[..., float]) -> None:
    """Test that d(x, z) <= d(x, y) + d(y, z).

    Use ALLOWANCE as the tolerance. An excess of 0.0001 is a violation.

    >>> check_triangle_inequality(lambda a, b: 0.1 * abs(a[0] - b[0]))
    """
    raise NotImplementedError


def check_scalability(norm: Callable[..., float]) -> None:
    """Test homogeneity: norm(alpha * v) = |alpha| * norm(v), for alpha of either sign.

    A norm takes one point. alpha * v means each coordinate times alpha; draw alpha from
    `scalars`. Use ALLOWANCE as the tolerance. A difference of 0.0001 is a violation.

    >>> check_scalability(lambda v: 0.1 * abs(v[0]) + abs(v[1]))
    """
    raise NotImplementedError
