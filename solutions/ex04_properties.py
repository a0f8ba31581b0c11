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

    @given(points, points)
    def test_non_negativity(x: list[int], y: list[int]) -> None:
        # >= and not >, because d(x, x) is 0.
        assert distance(x, y) >= 0

    test_non_negativity()


def check_identity(distance: Callable[..., float]) -> None:
    """Test both directions: equal points are 0 apart, and different points are not.

    >>> check_identity(lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1]))
    """

    @given(points, points)
    def test_identity_of_indiscernibles(x: list[int], y: list[int]) -> None:
        # The generated points might never be equal, so test d(x, x) explicitly.
        assert distance(x, x) == 0
        if x != y:
            assert distance(x, y) != 0

    test_identity_of_indiscernibles()


def check_symmetry(distance: Callable[..., float]) -> None:
    """Test that d(x, y) = d(y, x). A difference of 0.0001 is a violation.

    >>> check_symmetry(lambda a, b: (a[0] - b[0]) ** 2)
    """

    @given(points, points)
    def test_symmetry(x: list[int], y: list[int]) -> None:
        assert abs(distance(x, y) - distance(y, x)) <= ALLOWANCE

    test_symmetry()


def check_triangle_inequality(distance: Callable[..., float]) -> None:
    """Test that d(x, z) <= d(x, y) + d(y, z).

    Use ALLOWANCE as the tolerance. An excess of 0.0001 is a violation.

    >>> check_triangle_inequality(lambda a, b: 0.1 * abs(a[0] - b[0]))
    """

    @given(points, points, points)
    def test_triangle_inequality(x: list[int], y: list[int], z: list[int]) -> None:
        # If y lies between x and z, the two sides are equal but for rounding error.
        assert distance(x, z) <= distance(x, y) + distance(y, z) + ALLOWANCE

    test_triangle_inequality()


def check_scalability(norm: Callable[..., float]) -> None:
    """Test homogeneity: norm(alpha * v) = |alpha| * norm(v), for alpha of either sign.

    A norm takes one point. alpha * v means each coordinate times alpha; draw alpha from
    `scalars`. Use ALLOWANCE as the tolerance. A difference of 0.0001 is a violation.

    >>> check_scalability(lambda v: 0.1 * abs(v[0]) + abs(v[1]))
    """

    @given(scalars, points)
    def test_absolute_homogeneity(alpha: int, v: list[int]) -> None:
        # In Python, alpha * v would repeat the list.
        scaled = [alpha * x for x in v]
        assert abs(norm(scaled) - abs(alpha) * norm(v)) <= ALLOWANCE

    test_absolute_homogeneity()
