import math


def p_norm(v, p):
    sizes = []
    for i in range(len(v)):
        sizes.append(abs(v[i]))
    if p == math.inf:
        return max(sizes)
    total = 0
    for size in sizes:
        total += size**p
    return total ** (1 / p)


def minkowski(a, b, p):
    difference = []
    for i in range(len(a)):
        difference.append(a[i] - b[i])
    return p_norm(difference, p)
