"""Check every cell of chapter 3's table of distances against the metric axioms."""

import inspect
import re
from ast import literal_eval
from functools import partial
from itertools import product
from pathlib import Path

import pytest

import knn_from_scratch as knn
from knn_from_scratch import distances, norms, strings

CHAPTER = (Path(__file__).parents[1] / "docs/3-axioms.md").read_text("utf-8")
TABLE = {
    name: cells.split(" | ")
    for name, cells in re.findall(r"(?m)^\| (`\w+`.*?) \| (.*) \|$", CHAPTER)
}
AXIOMS = ["non-negativity", "identity", "symmetry", "triangle inequality"]
TOLERANCE = 1e-9

POINTS = [[x, y] for x, y in product([-1, 0, 1, 2], repeat=2)]
NONZERO_POINTS = [point for point in POINTS if any(point)]
MIXED_ROWS = list(map(list, product([-1, 0, 2.5], ["red", "green", "blue"])))
THREE_LETTERS = list(map("".join, product("ab", repeat=3)))
STRINGS = ["", "a", "b", "ab", "ba", "abab", "baba", *THREE_LETTERS]
# For each table row: its functions, and the inputs on which to check them exhaustively.
DOMAINS = {
    "`euclidean`": ([distances.euclidean], POINTS),
    "`manhattan`": ([distances.manhattan], POINTS),
    "`chebyshev`": ([distances.chebyshev], POINTS),
    "`mixed_distance`": ([distances.mixed_distance], MIXED_ROWS),
    "`squared_euclidean`": ([distances.squared_euclidean], POINTS),
    "`cosine_distance`": ([distances.cosine_distance], NONZERO_POINTS),
    "`cosine_similarity`": ([distances.cosine_similarity], NONZERO_POINTS),
    "`angular_distance`": ([knn.angular_distance], NONZERO_POINTS),
    "`hamming`": ([strings.hamming], THREE_LETTERS),
    "`edit_distance`": ([strings.edit_distance], STRINGS),
    "`minkowski`, p ≥ 1": (
        [partial(norms.minkowski, p=p) for p in (1, 1.5, 7)],
        POINTS,
    ),
    "`minkowski`, p = 0.5": ([partial(norms.minkowski, p=0.5)], POINTS),
}


def find_violated_axioms(distance, points):
    """Return the axioms that `distance` violates on any choice from `points`."""
    d = [[distance(x, y) for y in points] for x in points]
    indices = range(len(points))
    pairs, triples = list(product(indices, repeat=2)), product(indices, repeat=3)
    results = [
        all(d[i][j] >= -TOLERANCE for i, j in pairs),
        all((abs(d[i][j]) <= TOLERANCE) == (points[i] == points[j]) for i, j in pairs),
        all(abs(d[i][j] - d[j][i]) <= TOLERANCE for i, j in pairs),
        all(d[i][k] <= d[i][j] + d[j][k] + TOLERANCE for i, j, k in triples),
    ]
    return [axiom for axiom, holds in zip(AXIOMS, results) if not holds]


def get_counterexamples(name):
    cells = zip(AXIOMS, TABLE[name], strict=True)
    return {axiom: cell for axiom, cell in cells if cell != "holds"}


def test_table_lists_every_public_distance():
    expected = set()
    for name in knn.__all__:
        signature = inspect.signature(getattr(knn, name))
        takes_two_rows = list(signature.parameters)[:2] == ["a", "b"]
        if takes_two_rows and signature.return_annotation in (int, float):
            expected.add(name)
    assert {name.split("`")[1] for name in TABLE} == expected
    assert f"| distance | {' | '.join(AXIOMS)} |" in CHAPTER


@pytest.mark.parametrize("name", TABLE)
def test_exhaustive_search_agrees_with_each_cell(name):
    functions, points = DOMAINS[name]
    for distance in functions:
        assert find_violated_axioms(distance, points) == list(get_counterexamples(name))


@pytest.mark.parametrize(
    "name, axiom",
    [(name, axiom) for name in TABLE for axiom in get_counterexamples(name)],
)
def test_counterexample_violates_its_axiom_with_the_stated_values(name, axiom):
    [d], _ = DOMAINS[name]
    arguments, values = re.split(r"\) = |: ", get_counterexamples(name)[axiom])
    points = literal_eval(arguments.removeprefix("d("))
    assert axiom in find_violated_axioms(d, points)
    if axiom == "triangle inequality":
        x, y, z = points
        assert values == f"{d(x, z):.3g} > {d(x, y):.3g} + {d(y, z):.3g}"
        assert d(x, z) > d(x, y) + d(y, z) + TOLERANCE
    else:
        assert values == f"{d(*points):.3g}"
