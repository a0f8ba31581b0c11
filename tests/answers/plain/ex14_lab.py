from statistics import mean

from knn_from_scratch import (
    KNeighborsClassifier,
    MajorityClassifier,
    MinMaxScaler,
    cross_val_score,
    load_breast_cancer,
    make_pipeline,
    train_test_split,
)


def which_scores_cheat():
    return ["A", "B", "E"]


def match_scikit_learn(k, seed):
    X, y = load_breast_cancer(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.33, random_state=seed
    )
    model = KNeighborsClassifier(k)
    model.fit(X_train, y_train)
    return model.score(X_test, y_test)


def tune_and_test(X_train, X_test, y_train, y_test, ks):
    best_k = ks[0]
    best_score = -1
    for k in ks:
        score = mean(cross_val_score(KNeighborsClassifier(k), X_train, y_train, cv=5))
        if score > best_score:
            best_k = k
            best_score = score
    model = KNeighborsClassifier(best_k)
    model.fit(X_train, y_train)
    return best_k, model.score(X_test, y_test)


def beat_the_baselines(X_train, X_test, y_train, y_test):
    model = make_pipeline(MinMaxScaler((-1, 1)), KNeighborsClassifier(5))
    model.fit(X_train, y_train)
    default = MajorityClassifier()
    default.fit(X_train, y_train)
    guessing = 1 / len(set(y_train))
    return model.score(X_test, y_test), default.score(X_test, y_test), guessing
