from hypothesis import find, given
from hypothesis import strategies as st

ALLOWANCE = 1e-9


def hunt_cosine(distance):
    number = st.integers(-3, 3)
    point = st.lists(number, min_size=2, max_size=2).filter(lambda p: p != [0, 0])
    pair = find(
        st.lists(point, min_size=2, max_size=2),
        lambda p: p[0] != p[1] and distance(p[0], p[1]) < ALLOWANCE,
    )

    def broken(p):
        detour = distance(p[0], p[1]) + distance(p[1], p[2])
        return distance(p[0], p[2]) > detour + ALLOWANCE

    triple = find(st.lists(point, min_size=3, max_size=3), broken)
    return pair, triple


def broken_axioms():
    return {
        "A": ["triangle"],
        "B": [],
        "C": ["symmetry"],
        "D": ["identity"],
        "E": ["symmetry", "identity", "non-negativity"],
    }


def check_splitter(split):
    @given(st.lists(st.integers(0, 2), min_size=5, max_size=20), st.integers(2, 5))
    def test(y, k):
        folds = split(y, k)
        assert len(folds) == k
        for i in range(len(y)):
            count = 0
            for train, test in folds:
                count += test.count(i)
                assert (i in train) != (i in test)
            assert count == 1
        for _, first in folds:
            for _, second in folds:
                assert len(first) - len(second) <= 1
                for label in y:
                    a = len([i for i in first if y[i] == label])
                    b = len([i for i in second if y[i] == label])
                    assert a - b <= 1

    test()


def check_classifier(predict):
    row = st.lists(st.integers(-3, 3), min_size=2, max_size=2)
    rows = st.lists(row, min_size=3, max_size=8, unique_by=tuple)
    labels = st.lists(st.sampled_from([0, 1, 2]), min_size=8, max_size=8)

    @given(rows, labels, st.lists(row, min_size=2, max_size=4))
    def test(X, y, queries):
        y = y[: len(X)]
        assert predict(X, y, X, 1) == y
        most = max(y.count(label) for label in y)
        for label in predict(X, y, queries, len(X)):
            assert y.count(label) == most
        for k in range(1, len(X) + 1):
            together = predict(X, y, queries, k)
            for i in range(len(queries)):
                assert predict(X, y, [queries[i]], k) == [together[i]]

    test()
