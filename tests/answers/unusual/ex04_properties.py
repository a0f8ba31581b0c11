import math
from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st

scalars = st.integers(-10, 10)
points = st.lists(scalars, min_size=2, max_size=2)

ALLOWANCE = 1e-9


def check_non_negativity(distance):
    @given(st.data())
    def test(data):
        if distance(data.draw(points), data.draw(points)) < 0:
            raise AssertionError("negative")

    test()


def check_identity(distance):
    @given(pair=st.tuples(points, points))
    def test(pair):
        for x in pair:
            for y in pair:
                assert (abs(distance(x, list(y))) <= ALLOWANCE) is (x == y)

    test()


def check_symmetry(distance):
    def test(x, y):
        assert distance(x, y) <= distance(y, x) + ALLOWANCE
        assert distance(y, x) <= distance(x, y) + ALLOWANCE

    given(y=points, x=points)(test)()


def check_triangle_inequality(distance):
    @settings(max_examples=150, deadline=None)
    @given(st.lists(points, min_size=3, max_size=3))
    def test(corners):
        for x, y, z in permutations(corners):
            assert distance(x, z) - distance(x, y) - distance(y, z) <= ALLOWANCE

    test()


def check_scalability(norm):
    @given(points, scalars.map(abs))
    def test(v, size):
        for alpha in (size, -size):
            scaled = norm([alpha * value for value in v])
            assert math.isclose(scaled, size * norm(v), rel_tol=0, abs_tol=ALLOWANCE)

    test()
