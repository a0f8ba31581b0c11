import math


def p_norm(v, p):
    largest = max(map(abs, v))
    if largest == 0 or math.isinf(p):
        return largest
    return largest * math.fsum(abs(x / largest) ** p for x in reversed(v)) ** (1 / p)


def minkowski(a, b, p):
    return p_norm(tuple(q - r for q, r in zip(b, a)), p)
