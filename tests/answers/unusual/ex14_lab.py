from knn_from_scratch import (
    KNeighborsClassifier,
    MajorityClassifier,
    MinMaxScaler,
    cross_val_score,
    load_breast_cancer,
    train_test_split,
)


def which_scores_cheat():
    return tuple("EBA")


def match_scikit_learn(k, seed):
    cancer = load_breast_cancer()
    X_train, X_test, y_train, y_test = train_test_split(
        cancer.data, cancer.target, random_state=seed, test_size=0.33
    )
    model = KNeighborsClassifier(k).fit(X_train, y_train)
    wrong = sum(model.predict([row]) != [label] for row, label in zip(X_test, y_test))
    return 1 - wrong / len(y_test)


def tune_and_test(X_train, X_test, y_train, y_test, ks):
    _, best = max(
        (sum(cross_val_score(KNeighborsClassifier(k), X_train, y_train, cv=5)), k)
        for k in ks
    )
    return [
        best,
        KNeighborsClassifier(best).fit(X_train, y_train).score(X_test, y_test),
    ]


def beat_the_baselines(X_train, X_test, y_train, y_test):
    scaler = MinMaxScaler(feature_range=(-1, 1)).fit(X_train)
    train, test = map(scaler.transform, (X_train, X_test))
    models = KNeighborsClassifier(5), MajorityClassifier()
    scores = (model.fit(train, y_train).score(test, y_test) for model in models)
    return *scores, len(dict.fromkeys(y_train)) ** -1
