"""The known bugs of cross-validation, which exercises 12 and 15 share.

A validator is validator(model, X, y, folds), and returns a score for each fold.
"""

from .generators import select_items
from .results import flatten_lists


def score_folds(model, X, y, folds):
    scores = []
    for train, test in folds:
        model.fit(select_items(X, train), select_items(y, train))
        scores.append(model.score(select_items(X, test), select_items(y, test)))
    return scores


def make_validator(transform):
    """Return a validator that replaces each fold by transform(train, test, all indices)."""

    def score_transformed_folds(model, X, y, folds):
        indices = list(range(len(X)))
        return score_folds(model, X, y, [transform(*fold, indices) for fold in folds])

    return score_transformed_folds


def score_folds_with_one_fit(model, X, y, folds):
    first_train, _ = folds[0]
    return score_folds(model, X, y, [(first_train, test) for _, test in folds])


def make_accumulating_validator(accumulate_train, accumulate_test):
    """Return a validator whose lists of rows are initialized before the loop over folds."""

    def score_accumulated_folds(model, X, y, folds):
        accumulated_folds = []
        for fold_count, (train, test) in enumerate(folds, 1):
            training_sets, test_sets = zip(*folds[:fold_count])
            if accumulate_train:
                train = flatten_lists(training_sets)
            if accumulate_test:
                test = flatten_lists(test_sets)
            accumulated_folds.append((train, test))
        return score_folds(model, X, y, accumulated_folds)

    return score_accumulated_folds


VALIDATOR_BUGS = {
    "The model is fitted to the test rows too, which is data leakage. In each fold, fit "
    "it to that fold's training rows alone.": [
        make_validator(lambda train, test, indices: (train + test, test)),
        make_validator(lambda train, test, indices: (indices, test)),
    ],
    "The model is scored on the training rows. Score the fold's test rows.": [
        make_validator(lambda train, test, indices: (train, train))
    ],
    "The model is scored on the training rows too. Score the fold's test rows alone.": [
        make_validator(lambda train, test, indices: (train, train + test)),
        make_validator(lambda train, test, indices: (train, indices)),
    ],
    "Training and test rows are swapped. A fold is (training indices, test indices).": [
        make_validator(lambda train, test, indices: (test, train))
    ],
    "The model is fitted only once. Fit it again in every fold.": [
        score_folds_with_one_fit
    ],
    "Rows accumulate from fold to fold. Create new lists inside the loop.": [
        make_accumulating_validator(accumulate_train=True, accumulate_test=False),
        make_accumulating_validator(accumulate_train=False, accumulate_test=True),
        make_accumulating_validator(accumulate_train=True, accumulate_test=True),
    ],
    "It trains on every row that is not tested. Use the fold's own training indices.": [
        make_validator(
            lambda train, test, indices: ([i for i in indices if i not in test], test)
        )
    ],
    "It selects rows 0, 1, 2 and so on. Select the rows whose indices are in the fold.": [
        make_validator(
            lambda train, test, indices: (indices[: len(train)], indices[: len(test)])
        )
    ],
}
