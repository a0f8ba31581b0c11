def holdout_split(X, y, n_test, rng):
    held = set(rng.sample(range(len(X)), n_test))
    return [
        [item for i, item in enumerate(table) if (i in held) == testing]
        for table in ([list(row) for row in X], y)
        for testing in (False, True)
    ]


def stratified_split(y, test_fraction, rng):
    # Line the rows up by class, and take them at even steps from a random start.
    line = sorted(range(len(y)), key=lambda i: (y[i], rng.random()))
    train, test, owed = [], [], rng.random()
    for i in line:
        owed += test_fraction
        if owed >= 1:
            owed -= 1
            test.append(i)
        else:
            train.append(i)
    return tuple(sorted(train)), tuple(sorted(test, reverse=True))
