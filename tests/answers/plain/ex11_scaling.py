def scale_table(table, lows, highs):
    scaled = []
    for row in table:
        new_row = []
        for j in range(len(row)):
            if highs[j] == lows[j]:
                new_row.append(0)
            else:
                new_row.append(2 * (row[j] - lows[j]) / (highs[j] - lows[j]) - 1)
        scaled.append(new_row)
    return scaled


def scale_train_test(X_train, X_test):
    lows = []
    highs = []
    for j in range(len(X_train[0])):
        column = []
        for i in range(len(X_train)):
            column.append(X_train[i][j])
        lows.append(min(column))
        highs.append(max(column))
    return scale_table(X_train, lows, highs), scale_table(X_test, lows, highs)
