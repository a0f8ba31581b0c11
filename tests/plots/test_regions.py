"""Traced regions contain the points of their label, and have smooth boundaries."""

import math
from itertools import pairwise
from random import Random

import pytest

from knn_from_scratch.plots.coordinates import Viewport
from knn_from_scratch.plots.regions import LabelGrid, trace_regions, trace_wedges

UNIT_SQUARE = Viewport(0, 1, 0, 1)


def make_predictor(function):
    return lambda points: [function(*point) for point in points]


def list_edges(polygons):
    return [edge for polygon in polygons for edge in pairwise([*polygon, polygon[0]])]


def compute_area(polygons):
    """Return the signed area, by the shoelace formula. A hole counts as negative."""
    return sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in list_edges(polygons)) / 2


def find_labels_at(regions, point):
    """Return the labels whose polygons have a non-zero winding number at `point`."""
    labels = []
    for label, polygons in regions.polygons.items():
        total_angle = 0
        for a, b in list_edges(polygons):
            start, end = (math.atan2(y - point[1], x - point[0]) for x, y in (a, b))
            total_angle += math.remainder(end - start, math.tau)
        if abs(total_angle) > 1:
            labels.append(label)
    return labels


@pytest.mark.parametrize("seed", range(5))
def test_regions_partition_the_grid_and_preserve_node_labels(seed):
    rng = Random(seed)
    label_rows = [rng.choices("aabc", k=7) for _ in range(6)]
    grid = LabelGrid(label_rows, range(7), range(6))
    if seed % 2:
        grid.resolve_saddles(make_predictor(lambda x, y: rng.choice("abc")))
    regions = grid.build_regions()
    assert sum(map(compute_area, regions.polygons.values())) == pytest.approx(6 * 5)
    for i in range(1, 5):
        for j in range(1, 6):
            assert find_labels_at(regions, (j, i)) == [label_rows[i][j]]


def test_straight_boundary_has_subcell_accuracy():
    def compute_residual(x, y):
        return y - 0.21 - 0.37 * x

    def compute_max_error(regions):
        [polygon] = regions.polygons[True]
        return max(
            abs(compute_residual(x, y)) for x, y in polygon if 0.1 < x < 0.9 and y < 1
        )

    predict, cell_size = make_predictor(lambda x, y: compute_residual(x, y) > 0), 1 / 20
    assert (
        compute_max_error(trace_regions(predict, UNIT_SQUARE, 21, 21)) < cell_size / 20
    )
    assert (
        compute_max_error(
            trace_regions(predict, UNIT_SQUARE, 21, 21, max_bisection_queries=0)
        )
        < cell_size / 4
    )


def test_thin_diagonal_region_is_connected():
    regions = trace_regions(
        make_predictor(lambda x, y: abs(x - y) < 0.03), UNIT_SQUARE, 11, 11
    )
    assert len(regions.polygons[True]) == 1
    assert compute_area(regions.polygons[True]) == pytest.approx(0.059, abs=0.005)


@pytest.mark.parametrize("limits", [(-1, 9, -1, 9), (0, 9, 0, 9), (1, 9, 0.2, 5)])
def test_thin_wedge_is_connected_for_any_origin_position(limits):
    predict = make_predictor(lambda x, y: 0.5 * x < y < 0.52 * x)
    regions = trace_wedges(predict, Viewport(*limits), 500)
    for x in (1.5, 4, 8):
        assert find_labels_at(regions, (x, 0.51 * x)) == [True]
        assert find_labels_at(regions, (x, 0.55 * x)) == [False]
