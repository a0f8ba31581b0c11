def holdout_split(X, y, n_test, rng):
    order = list(range(len(X)))
    rng.shuffle(order)
    X_train = []
    X_test = []
    y_train = []
    y_test = []
    for place in range(len(order)):
        i = order[place]
        if place < n_test:
            X_test.append(X[i])
            y_test.append(y[i])
        else:
            X_train.append(X[i])
            y_train.append(y[i])
    return X_train, X_test, y_train, y_test


def stratified_split(y, test_fraction, rng):
    classes = []
    for label in y:
        if label not in classes:
            classes.append(label)
    train = []
    test = []
    for label in classes:
        rows = []
        for i in range(len(y)):
            if y[i] == label:
                rows.append(i)
        rng.shuffle(rows)
        n_test = int(test_fraction * len(rows))
        test = test + rows[:n_test]
        train = train + rows[n_test:]
    return train, test
