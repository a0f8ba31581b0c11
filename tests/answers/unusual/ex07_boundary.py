import math


def evenly_spaced(low, high, count):
    shares = (i / (count - 1) for i in range(count))
    return [low * (1 - share) + high * share for share in shares]


def predict_grid(X, y, across, up):
    def label(point):
        places = {complex(*row): name for row, name in zip(X, y)}
        return places[min(reversed(places), key=lambda place: abs(place - point))]

    columns = [[label(complex(a, u)) for u in up] for a in across]
    return [list(row) for row in zip(*columns)]


def find_loner(X, y):
    def loneliness(i):
        ranked = sorted((math.dist(X[i], X[j]), j) for j in range(len(X)) if j != i)
        first = {y[j] == y[i]: d for d, j in reversed(ranked)}
        return first[True] - first[False]

    return sorted(range(len(X)), key=loneliness)[-1]
