def cosine_breaks_identity():
    return [(-0.1, 0.7, 0, 0.3), (-0.3, 2.1, 0, 0.9)]


def cosine_breaks_triangle():
    return (100, 0, -1), (100, 0, 0), (100, 0, 1)


def squared_euclidean_breaks_triangle():
    return [[0.5], [0.49], [-0.25]]


def manhattan_changes_under_rotation():
    return (-2.5, 7), (1, -1), -361
