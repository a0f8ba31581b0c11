import math


def euclidean(a, b):
    total = 0
    for i in range(len(a)):
        total = total + (a[i] - b[i]) ** 2
    return math.sqrt(total)


def manhattan(a, b):
    total = 0
    for i in range(len(a)):
        total = total + abs(a[i] - b[i])
    return total


def chebyshev(a, b):
    biggest = 0
    for i in range(len(a)):
        gap = abs(a[i] - b[i])
        if gap > biggest:
            biggest = gap
    return biggest


def cosine_distance(a, b):
    dot = 0
    aa = 0
    bb = 0
    for i in range(len(a)):
        dot += a[i] * b[i]
        aa += a[i] * a[i]
        bb += b[i] * b[i]
    return 1 - dot / (math.sqrt(aa) * math.sqrt(bb))


def mixed_distance(a, b):
    total = 0
    for i in range(len(a)):
        if isinstance(a[i], str):
            if a[i] != b[i]:
                total += 1
        else:
            total += abs(a[i] - b[i])
    return total
