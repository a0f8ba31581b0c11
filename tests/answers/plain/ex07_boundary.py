from knn_from_scratch import KNeighborsClassifier, euclidean


def evenly_spaced(low, high, count):
    step = (high - low) / (count - 1)
    numbers = []
    for i in range(count):
        numbers.append(low + i * step)
    return numbers


def predict_grid(X, y, across, up):
    model = KNeighborsClassifier(1).fit(X, y)
    grid = []
    for i in range(len(up)):
        line = []
        for j in range(len(across)):
            line.append(model.predict([[across[j], up[i]]])[0])
        grid.append(line)
    return grid


def find_loner(X, y):
    best, most = None, -float("inf")
    for i in range(len(X)):
        classmate = stranger = float("inf")
        for j in range(len(X)):
            d = euclidean(X[i], X[j])
            if y[j] != y[i]:
                stranger = min(stranger, d)
            elif j != i:
                classmate = min(classmate, d)
        if classmate - stranger > most:
            best, most = i, classmate - stranger
    return best
