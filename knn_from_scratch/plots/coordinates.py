"""Points and rectangles in the plane. This module does not draw."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..distances import Vector

type Point = tuple[float, float]
ORIGIN = (0.0, 0.0)


class Viewport(NamedTuple):
    """A rectangle of the plane, in data coordinates."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


def fit_viewport(points: Sequence[Vector], margin: float = 0.1) -> Viewport:
    """Return the bounding box of `points`, padded by the fraction `margin` on each side.

    >>> fit_viewport([[0, 5], [10, 5]])
    Viewport(left=-1.0, right=11.0, bottom=4.5, top=5.5)
    """
    limits = []
    for column in zip(*points):
        low, high = min(column), max(column)
        extent = (high - low) or abs(low) or 1  # non-zero even for a constant feature
        limits += [low - margin * extent, high + margin * extent]
    return Viewport(*limits)


def subdivide_interval(low: float, high: float, count: int) -> list[float]:
    """Return `count` evenly spaced numbers from `low` to `high`, both included."""
    return [interpolate_value(low, high, i / (count - 1)) for i in range(count)]


def interpolate_value(start: float, end: float, fraction: float) -> float:
    """Return the linear interpolation from `start` to `end` at `fraction`."""
    return start + (end - start) * fraction


def make_polar_point(radius: float, angle: float) -> Point:
    """Return the point with the polar coordinates `radius` and `angle`, in radians."""
    return radius * math.cos(angle), radius * math.sin(angle)


def trace_unit_ball(norm: Callable[[list[float]], float]) -> list[Point]:
    """Return the points at which `norm` is 1, at intervals of one degree."""
    outline = []
    for degrees in range(361):
        x, y = make_polar_point(1, math.radians(degrees))
        length = norm([x, y])
        outline.append((x / length, y / length))
    return outline
