import math


def learning_curve(model, X, y, train, test, fractions, rng):
    # One order serves every fraction, so a larger sample holds the smaller ones.
    order = sorted(train, key=lambda _: rng.random())

    def score(fraction):
        chosen = sorted(order[: math.ceil(fraction * len(order))])
        model.fit([X[i] for i in chosen], [y[i] for i in chosen])
        return sum(model.score([X[i]], [y[i]]) for i in test) / len(test)

    return [score(fraction) for fraction in reversed(fractions)][::-1]


def repeated_curves(model, X, y, fractions, folds, repeats, rng):
    orders = [rng.sample(range(len(X)), len(X)) for _ in range(repeats)]
    totals = [[0] * repeats for _ in fractions]
    for fold in range(folds):
        for repeat, order in enumerate(orders):
            test = order[fold::folds]
            train = [i for i in order if i not in test]
            curve = learning_curve(model, X, y, train, test, fractions, rng)
            for scores, score in zip(totals, curve):
                scores[repeat] += score / folds
    means = [math.fsum(scores) / repeats for scores in totals]
    deviations = [
        math.dist(scores, [mean] * repeats) / math.sqrt(repeats - 1)
        for scores, mean in zip(totals, means)
    ]
    return means, deviations
