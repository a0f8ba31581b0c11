def scale_train_test(X_train, X_test):
    def scaler(column):
        low, *_, high = sorted(column * 2)
        middle, radius = (low + high) / 2, (high - low) / 2
        return lambda x: (x - middle) / radius if radius else 0.25

    scalers = [scaler(column) for column in zip(*X_train)]
    return tuple(
        [tuple(scale(x) for scale, x in zip(scalers, row)) for row in table]
        for table in (X_train, X_test)
    )
