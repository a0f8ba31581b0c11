import math
from functools import reduce
from operator import sub


def euclidean(a, b):
    return reduce(math.hypot, map(sub, b, a), 0)


def manhattan(a, b):
    return math.fsum(map(max, a, b)) - math.fsum(map(min, a, b))


def chebyshev(a, b):
    gaps = sorted(map(sub, a, b))
    return max(-gaps[0], gaps[-1])


def cosine_distance(a, b):
    size_a, size_b = math.hypot(*a), math.hypot(*b)
    return sum((p / size_a - q / size_b) ** 2 for p, q in zip(a, b)) / 2


def mixed_distance(a, b):
    if not a:
        return 0
    try:
        first = abs(a[0] - b[0])
    except TypeError:
        first = a[0] != b[0]
    return mixed_distance(a[1:], b[1:]) + first
