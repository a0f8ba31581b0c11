"""Trace each class's decision region as polygons. This module does not draw.

The method is marching squares. Label the nodes of a grid. Wherever two adjacent nodes
differ, a boundary crosses the edge between them. Bisection locates each crossing, and the
crossings are joined into polygons. So a straight boundary is drawn straight.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ..distances import Vector
from ..neighbors import Label
from .coordinates import ORIGIN, Point, Viewport, interpolate_value, subdivide_interval

type Predictor = Callable[[list[Point]], Sequence[Label]]
type Node = tuple[int, int]  # a column index and a row index of the grid
type Edge = tuple[Node, Node]  # two adjacent nodes

MAX_BISECTIONS = 4
SMOOTHING_ITERATIONS = 12


class Regions(NamedTuple):
    """Each label's polygons. An outline runs anticlockwise, and a hole clockwise."""

    polygons: dict[Label, list[list[Point]]]
    viewport: Viewport
    are_wedges: bool = False


def trace_regions(
    predict: Predictor,
    viewport: Viewport,
    column_count: int,
    row_count: int,
    max_bisection_queries: int = 20_000,
) -> Regions:
    """Return the regions of `predict`, from a grid of `column_count` by `row_count` nodes."""
    xs = subdivide_interval(viewport.left, viewport.right, column_count)
    ys = subdivide_interval(viewport.bottom, viewport.top, row_count)
    labels = predict([(x, y) for y in ys for x in xs])
    label_rows = [
        labels[i : i + column_count] for i in range(0, len(labels), column_count)
    ]
    grid = LabelGrid(label_rows, xs, ys)
    if grid.crossings:
        bisection_count = max_bisection_queries // len(grid.crossings)
        for _ in range(min(bisection_count, MAX_BISECTIONS)):
            grid.bisect_crossings(predict)
        grid.resolve_saddles(predict)
    return grid.build_regions()


def trace_wedges(
    predict: Predictor, viewport: Viewport, points_per_side: int
) -> Regions:
    """Return the regions of a `predict` that depends only on direction from the origin.

    A grid would break a thin wedge into fragments. But every direction in `viewport`
    meets its perimeter, so it is enough to label points along the perimeter.
    """
    xs = subdivide_interval(viewport.left, viewport.right, points_per_side)
    ys = subdivide_interval(viewport.bottom, viewport.top, points_per_side)
    perimeter = [(x, viewport.bottom) for x in xs]
    perimeter += [(viewport.right, y) for y in ys]
    perimeter += [(x, viewport.top) for x in reversed(xs)]
    perimeter += [(viewport.left, y) for y in reversed(ys)]
    perimeter = [point for point in perimeter if point != ORIGIN]
    labeled_points = list(zip(perimeter, predict(perimeter)))
    runs = [
        (label, [point for point, _ in run])
        for label, run in groupby(labeled_points, key=lambda pair: pair[1])
    ]
    if len(runs) == 1:
        return Regions({runs[0][0]: [perimeter]}, viewport, are_wedges=True)
    # The perimeter is a cycle, so its first and last runs may be one wedge.
    if runs[0][0] == runs[-1][0]:
        label, points = runs.pop()
        runs[0] = label, points + runs[0][1]
    regions = Regions({}, viewport, are_wedges=True)
    for (label, points), (_, next_points) in zip(runs, runs[1:] + runs[:1]):
        regions.polygons.setdefault(label, []).append([ORIGIN, *points, next_points[0]])
    return regions


@dataclass
class Crossing:
    """The intersection of a boundary with the grid edge from `start` to `end`.

    `low`, `high` and `fraction` are fractions of the edge. The first two bracket the
    intersection, and `fraction` is its current estimate.
    """

    start: Point
    end: Point
    start_label: Label
    low: float = 0.0
    high: float = 1.0
    fraction: float = 0.5

    @property
    def point(self) -> Point:
        x = interpolate_value(self.start[0], self.end[0], self.fraction)
        y = interpolate_value(self.start[1], self.end[1], self.fraction)
        return x, y


class LabelGrid:
    """A grid of labels, with label_rows[i][j] at (xs[j], ys[i]), and its boundaries.

    >>> LabelGrid([["a", "b"], ["a", "b"]], [0, 4], [0, 1]).build_regions().polygons["a"]
    [[(2.0, 0.0), (2.0, 1.0), (0, 1), (0, 1), (0, 0), (0, 0)]]
    """

    def __init__(
        self, label_rows: Sequence[Sequence[Label]], xs: Vector, ys: Vector
    ) -> None:
        self.xs, self.ys = xs, ys
        self.labels = {
            (j, i): label
            for i, row in enumerate(label_rows)
            for j, label in enumerate(row)
        }
        self.crossings: dict[Edge, Crossing] = {}
        # A cell is identified by its lower left node.
        self.crossed_edges_by_cell: dict[Node, list[Edge]] = {}
        # For a saddle cell, the label that connects two opposite corners.
        self.saddle_labels: dict[Node, Label] = {}
        for (j, i), label in self.labels.items():
            if j + 1 < len(xs) and label_rows[i][j + 1] != label:
                self._add_crossing((j, i), (j + 1, i), cells=[(j, i), (j, i - 1)])
            if i + 1 < len(ys) and label_rows[i + 1][j] != label:
                self._add_crossing((j, i), (j, i + 1), cells=[(j, i), (j - 1, i)])

    def bisect_crossings(self, predict: Predictor) -> None:
        """Halve the interval that brackets each crossing."""
        crossings = list(self.crossings.values())
        labels = predict([crossing.point for crossing in crossings])
        for crossing, label in zip(crossings, labels):
            if label == crossing.start_label:
                crossing.low = crossing.fraction
            else:
                crossing.high = crossing.fraction
            crossing.fraction = (crossing.low + crossing.high) / 2

    def resolve_saddles(self, predict: Predictor) -> None:
        """Connect two opposite corners of a cell if its center has their label.

        Without this, a thin diagonal region would be drawn as separate fragments.
        """
        saddles = [
            cell
            for cell, edges in self.crossed_edges_by_cell.items()
            if len(edges) == 4
        ]
        centers = [
            _compute_centroid(
                [self._get_point((j, i)), self._get_point((j + 1, i + 1))]
            )
            for j, i in saddles
        ]
        for (j, i), label in zip(saddles, predict(centers) if centers else []):
            diagonal = self.labels[j, i], self.labels[j + 1, i + 1]
            antidiagonal = self.labels[j, i + 1], self.labels[j + 1, i]
            if (label, label) in (diagonal, antidiagonal):
                self.saddle_labels[j, i] = label

    def build_regions(self) -> Regions:
        """Smooth the crossings, and join them into polygons."""
        self._smooth_crossings()
        # Each polygon contains a crossing, unless it is the perimeter of the grid.
        start_edges = [*self.crossings, *((b, a) for a, b in self.crossings)]
        start_edges.append(((0, 0), (-1, 0)))
        viewport = Viewport(min(self.xs), max(self.xs), min(self.ys), max(self.ys))
        regions = Regions({}, viewport)
        visited: set[Edge] = set()
        for start_edge in start_edges:
            if start_edge not in visited:
                outline = self._follow_outline(start_edge)
                visited.update(outline)
                label = self.labels[start_edge[0]]
                regions.polygons.setdefault(label, []).append(
                    self._build_polygon(outline)
                )
        return regions

    def _add_crossing(self, a: Node, b: Node, cells: list[Node]) -> None:
        self.crossings[a, b] = Crossing(
            self._get_point(a), self._get_point(b), self.labels[a]
        )
        for cell in cells:
            self.crossed_edges_by_cell.setdefault(cell, []).append((a, b))

    def _get_point(self, node: Node) -> Point:
        return self.xs[node[0]], self.ys[node[1]]

    def _smooth_crossings(self) -> None:
        """Move each crossing towards the line through the two adjacent ones.

        It stays inside its bracketing interval, so every node keeps its label.
        """
        adjacent_edges: dict[Edge, list[Edge]] = {edge: [] for edge in self.crossings}
        for edges in self.crossed_edges_by_cell.values():
            if len(edges) == 2:
                adjacent_edges[edges[0]].append(edges[1])
                adjacent_edges[edges[1]].append(edges[0])
        movable_edges = {
            edge: pair for edge, pair in adjacent_edges.items() if len(pair) == 2
        }
        for _ in range(SMOOTHING_ITERATIONS):
            for edge, (previous_edge, next_edge) in movable_edges.items():
                crossing = self.crossings[edge]
                fraction = self._intersect_edge(edge, previous_edge, next_edge)
                margin = (crossing.high - crossing.low) / 10
                low, high = crossing.low + margin, crossing.high - margin
                crossing.fraction = min(max(fraction, low), high)

    def _intersect_edge(
        self, edge: Edge, previous_edge: Edge, next_edge: Edge
    ) -> float:
        """Return the fraction of `edge` where the line through two crossings intersects it."""
        (j, i), (next_j, _) = edge
        x1, y1 = self._get_grid_coordinates(previous_edge)
        x2, y2 = self._get_grid_coordinates(next_edge)
        if next_j > j:
            return interpolate_value(x1, x2, (i - y1) / (y2 - y1)) - j
        return interpolate_value(y1, y2, (j - x1) / (x2 - x1)) - i

    def _get_grid_coordinates(self, edge: Edge) -> Point:
        """Return the crossing on `edge`, in units of columns and rows."""
        (j, i), (next_j, _) = edge
        fraction = self.crossings[edge].fraction
        return (j + fraction, i) if next_j > j else (j, i + fraction)

    def _follow_outline(self, start_edge: Edge) -> list[Edge]:
        """Return a region's (inside, outside) edges, in order, with the region on the left."""
        label = self.labels[start_edge[0]]

        def is_inside(node: Node) -> bool:
            return node in self.labels and self.labels[node] == label

        outline = [start_edge]
        while True:
            inside, outside = outline[-1]
            # One step ahead, perpendicular to the edge.
            dj, di = inside[1] - outside[1], outside[0] - inside[0]
            ahead_left = inside[0] + dj, inside[1] + di
            ahead_right = outside[0] + dj, outside[1] + di
            cell = _find_cell([inside, ahead_right])
            is_connected = (
                cell in self.saddle_labels and self.saddle_labels[cell] == label
            )
            if is_inside(ahead_right) and (is_inside(ahead_left) or is_connected):
                edge = ahead_right, outside  # turn right
            elif is_inside(ahead_left):
                edge = ahead_left, ahead_right  # go straight
            else:
                edge = inside, ahead_left  # turn left
            if edge == start_edge:
                return outline
            outline.append(edge)

    def _build_polygon(self, outline: list[Edge]) -> list[Point]:
        polygon = []
        for edge, next_edge in zip(outline, outline[1:] + outline[:1]):
            inside, outside = edge
            if outside in self.labels:
                polygon.append(self.crossings[min(edge), max(edge)].point)
            else:
                polygon.append(self._get_point(inside))
            # Where three or four boundaries enter one cell, they meet at their centroid.
            cell = _find_cell([*edge, *next_edge])
            crossed_edges = self.crossed_edges_by_cell.get(cell, [])
            if len(crossed_edges) > 2 and cell not in self.saddle_labels:
                points = [self.crossings[edge].point for edge in crossed_edges]
                polygon.append(_compute_centroid(points))
        return polygon


def _find_cell(corners: list[Node]) -> Node:
    """Return the lower left node of the cell with `corners`, two of which are opposite."""
    column_indices, row_indices = zip(*corners)
    return min(column_indices), min(row_indices)


def _compute_centroid(points: list[Point]) -> Point:
    xs, ys = zip(*points)
    return sum(xs) / len(xs), sum(ys) / len(ys)
