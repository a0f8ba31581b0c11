from hypothesis import given
from hypothesis import strategies as st

scalars = st.integers(-5, 5)
points = st.lists(scalars, min_size=2, max_size=2)

ALLOWANCE = 1e-9


def check_non_negativity(distance):
    @given(points, points)
    def test(x, y):
        assert distance(x, y) >= 0

    test()


def check_identity(distance):
    @given(points, points)
    def test(x, y):
        assert distance(x, x) == 0
        if x != y:
            assert distance(x, y) != 0

    test()


def check_symmetry(distance):
    @given(points, points)
    def test(x, y):
        there = distance(x, y)
        back = distance(y, x)
        assert abs(there - back) <= ALLOWANCE

    test()


def check_triangle_inequality(distance):
    @given(points, points, points)
    def test(x, y, z):
        direct = distance(x, z)
        detour = distance(x, y) + distance(y, z)
        assert direct <= detour + ALLOWANCE

    test()


def check_scalability(norm):
    @given(points, scalars)
    def test(v, alpha):
        stretched = [alpha * v[0], alpha * v[1]]
        assert abs(norm(stretched) - abs(alpha) * norm(v)) <= ALLOWANCE

    test()
