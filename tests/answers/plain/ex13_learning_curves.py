from statistics import mean, stdev

from knn_from_scratch import KFold


def pick(items, indices):
    picked = []
    for i in indices:
        picked.append(items[i])
    return picked


def learning_curve(model, X, y, train, test, fractions, rng):
    scores = []
    for fraction in fractions:
        shuffled = list(train)
        rng.shuffle(shuffled)
        chosen = shuffled[: int(fraction * len(train))]
        model.fit(pick(X, chosen), pick(y, chosen))
        scores.append(model.score(pick(X, test), pick(y, test)))
    return scores


def column(table, j):
    values = []
    for i in range(len(table)):
        values.append(table[i][j])
    return values


def repeated_curves(model, X, y, fractions, folds, repeats, rng):
    averages = []
    for _ in range(repeats):
        curves = []
        for train, test in KFold(folds, shuffle=True, random_state=rng).split(X):
            curves.append(learning_curve(model, X, y, train, test, fractions, rng))
        average = []
        for j in range(len(fractions)):
            average.append(mean(column(curves, j)))
        averages.append(average)
    means = []
    deviations = []
    for j in range(len(fractions)):
        means.append(mean(column(averages, j)))
        deviations.append(stdev(column(averages, j)))
    return means, deviations
