def cosine_breaks_identity():
    return [1, 2], [3, 6]


def cosine_breaks_triangle():
    return [2, 0], [3, 3], [0, 5]


def squared_euclidean_breaks_triangle():
    return [0, 0], [1, 1], [2, 2]


def manhattan_changes_under_rotation():
    return [0, 0], [1, 0], 45
