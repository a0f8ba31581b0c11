from collections import Counter
from itertools import permutations, product
from statistics import multimode

from hypothesis import given
from hypothesis import strategies as st

from knn_from_scratch.hunter.sealed import SEALED


def hunt_cosine(distance):
    d, points = distance, [p for p in product(range(3, -4, -1), repeat=2) if any(p)]
    return (
        next(p for p in permutations(points, 2) if abs(d(*p)) < 1e-12),
        next(
            (x, y, z)
            for x, z, y in permutations(points, 3)
            if d(x, z) - d(x, y) - d(y, z) > 1e-3
        ),
    )


def broken_axioms():
    points = [list(p) for p in product([0, 0.1, 1, 5], repeat=2)]
    rules = {
        "non-negativity": lambda d, x, y, z: d(x, y) >= 0,
        "identity": lambda d, x, y, z: (d(x, y) == 0) is (x is y),
        "symmetry": lambda d, x, y, z: d(x, y) == d(y, x),
        "triangle": lambda d, x, y, z: d(x, z) < d(x, y) + d(y, z) + 1e-6,
    }
    triples = list(product(points, repeat=3))
    return {
        name: {
            a for a, holds in rules.items() if not all(holds(d, *t) for t in triples)
        }
        for name, d in SEALED.items()
    }


def check_splitter(split):
    @given(st.text("xyzw", min_size=5, max_size=20).map(list), st.data())
    def test(y, data):
        k = data.draw(st.sampled_from([2, 3, 4, 5]))
        trains, tests = zip(*split(y, k))
        rows = Counter(range(len(y)))
        assert len(tests) == k and sum(map(Counter, tests), Counter()) == rows
        assert all(Counter(a) + Counter(b) == rows for a, b in zip(trains, tests))
        for group in [set(y), *y]:
            counts = {sum(y[i] in group for i in test) for test in tests}
            assert counts <= {min(counts), min(counts) + 1}

    test()


def check_classifier(predict):
    points = st.tuples(st.integers(0, 9), st.integers(0, 9))

    @given(
        st.dictionaries(points, st.sampled_from("pq"), min_size=3, max_size=8),
        st.data(),
    )
    def test(table, data):
        X, y = list(map(list, table)), list(table.values())
        k = data.draw(st.integers(1, len(X)))
        assert predict(X, y, X[::-1], 1) == y[::-1]
        assert set(predict(X, y, X, len(X))) <= set(multimode(y))
        assert predict(X, y, X, k) == sum((predict(X, y, [q], k) for q in X), [])

    test()
