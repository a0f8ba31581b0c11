from itertools import compress


def lookup(X, y, query):
    return list(compress(y, (tuple(row) == tuple(query) for row in X)))


def nearest_neighbor(X, y, query, distance):
    def winner(low, high):
        if high - low == 1:
            return low
        middle = (low + high) // 2
        left, right = winner(low, middle), winner(middle, high)
        return left if distance(X[left], query) < distance(X[right], query) else right

    return y[winner(0, len(X))]
