def lookup(X, y, query):
    found = []
    for i in range(len(X)):
        if X[i] == query:
            found.append(y[i])
    return found


def nearest_neighbor(X, y, query, distance):
    best = 0
    best_distance = distance(X[0], query)
    for i in range(1, len(X)):
        d = distance(X[i], query)
        if d < best_distance:
            best = i
            best_distance = d
    return y[best]
