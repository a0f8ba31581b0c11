"""Scenarios that use a student's model class, and the known bugs of such a class."""

from knn_from_scratch.grader.task import ModelScenario, expect_equal

from .derivations import (
    derive_predictions,
    format_list,
    format_options,
    format_ratio,
    join_parts,
)
from .preconditions import is_valid_split
from .voting import (
    expect_predictions,
    list_possible_accuracies,
    list_possible_predictions,
)

# The name of each scenario that ends in a call of score. The others end in predict.
SCORE = "score"
# Pairs of labels that a test of truthiness or sign, or a sentinel of -1, would confuse.
SIGNED_LABEL_PAIRS = [(0, -1), (-1, 0), (-1, 1), (1, -1), (-2, -1), (0, 1)]


def expect_knn_result(actual, scenario, k, distance, X, y, queries, y_test):
    """Raise CheckFailure unless `actual` is k-NN's score or predictions in `scenario`."""
    if scenario.name == SCORE:
        accuracies = list_possible_accuracies(X, y, queries, y_test, k, distance)
        expect_equal(actual, *accuracies)
    else:
        expect_predictions(actual, X, y, queries, k, distance)


def format_possible_predictions(X, y, queries, k, distance):
    """Return text such as "['a', 'a' or 'b']", with the options for each query."""
    options = (list_possible_predictions(X, y, row, k, distance) for row in queries)
    return f"[{join_parts(map(format_options, options), ', ', 30)}]"


def derive_knn_result(scenario, k, distance, X, y, queries, y_test):
    """Return the values that lead to k-NN's score or predictions in `scenario`."""
    if scenario.name != SCORE:
        return derive_predictions(X, y, queries, k, distance)
    ratios = [
        format_ratio(round(accuracy * len(queries)), len(queries))
        for accuracy in list_possible_accuracies(X, y, queries, y_test, k, distance)
    ]
    return (
        f"predicted {format_possible_predictions(X, y, queries, k, distance)}, "
        f"true {format_list(y_test, 30)}, so {join_parts(ratios, ' or ', 50)}"
    )


def is_valid_model_case(k, X, y, queries, y_test):
    return is_valid_split(X, queries, y, y_test) and 1 <= k <= len(X)


def fit_and_predict(model_class, parameters, X, y, queries, y_test):
    return model_class(*parameters).fit(X, y).predict(queries)


def fit_and_score(model_class, parameters, X, y, queries, y_test):
    return model_class(*parameters).fit(X, y).score(queries, y_test)


def fit_twice(model_class, parameters, X, y, queries, y_test):
    model = model_class(*parameters)
    model.fit(queries, y_test)
    model.fit(X, y)
    return model.predict(queries)


def fit_another_model(model_class, parameters, X, y, queries, y_test):
    model = model_class(*parameters).fit(X, y)
    # The first hyperparameter, if there is one, is k.
    other_parameters = [1, *parameters[1:]] if parameters else []
    model_class(*other_parameters).fit(queries, y_test)
    return model.predict(queries)


def predict_twice(model_class, parameters, X, y, queries, y_test):
    model = model_class(*parameters).fit(X, y)
    # list() runs predict to its end if it is a generator.
    list(model.predict(X[:1]))
    return model.predict(queries)


def score_twice(model_class, parameters, X, y, queries, y_test):
    model = model_class(*parameters).fit(X, y)
    model.score(X[:1], y[:1])
    return model.score(queries, y_test)


def make_scenarios(*hyperparameter_names):
    """Return the scenarios for a class whose constructor takes these hyperparameters."""
    parameter_names = (*hyperparameter_names, "X", "y", "queries", "y_test")

    def make_scenario(name, run_steps, code_template):
        def run_scenario(model_class, *case):
            *parameters, X, y, queries, y_test = case
            return run_steps(model_class, parameters, X, y, queries, y_test)

        return ModelScenario(name, code_template, parameter_names, run_scenario)

    # The code that the student is shown, with the parameter names in braces.
    arguments = ", ".join("{" + name + "}" for name in hyperparameter_names)
    model = "{model}(" + arguments + ")"
    other_model = model.replace("{k}", "1")
    fit = ".fit({X}, {y})"
    other_fit = ".fit({queries}, {y_test})"
    predict = ".predict({queries})"
    score = ".score({queries}, {y_test})"
    setup = "X = {X}; y = {y}; m = " + model + ".fit(X, y)"
    return [
        make_scenario("predict", fit_and_predict, model + fit + predict),
        make_scenario(SCORE, fit_and_score, model + fit + score),
        make_scenario(
            "second fit", fit_twice, f"m = {model}; m{other_fit}; m{fit}; m{predict}"
        ),
        make_scenario(
            "second model",
            fit_another_model,
            f"m = {model}{fit}; {other_model}{other_fit}; m{predict}",
        ),
        make_scenario(
            "second predict", predict_twice, f"{setup}; m.predict(X[:1]); m{predict}"
        ),
        make_scenario(SCORE, score_twice, f"{setup}; m.score(X[:1], y[:1]); m{score}"),
    ]


def make_model_class(predict_labels):
    """Return a correct model class around predict_labels(X, y, queries, *parameters)."""

    class Model:
        def __init__(self, *parameters):
            self.parameters, self.X, self.y = parameters, [], []

        def fit(self, X, y):
            self.X, self.y = X, y
            return self

        def predict(self, queries):
            return predict_labels(self.X, self.y, queries, *self.parameters)

        def score(self, X, y):
            return sum(a == b for a, b in zip(self.predict(X), y)) / len(X)

    return Model


def make_model_classes(predictors):
    return list(map(make_model_class, predictors))


# Each of these mixins adds one bug to a correct model class.


class FitReturnsNone:
    def fit(self, X, y):
        super().fit(X, y)


class FitAppendsRows:
    def fit(self, X, y):
        return super().fit(self.X + X, self.y + y)


class RefitIsIgnored:
    def fit(self, X, y):
        return super().fit(self.X or X, self.y or y)


class ClassLevelRows:
    def fit(self, X, y):
        type(self).training_set = X, y
        return self

    def predict(self, queries):
        self.X, self.y = type(self).training_set
        return super().predict(queries)


class ClassLevelParameters:
    def __init__(self, *parameters):
        type(self).parameters = parameters


class ClassLevelState(ClassLevelParameters, ClassLevelRows):
    pass


class PredictionsAccumulate:
    predictions = ()

    def predict(self, queries):
        self.predictions = [*self.predictions, *super().predict(queries)]
        return self.predictions


class ScoreRefits:
    def score(self, X, y):
        self.fit(X, y)
        return super().score(X, y)


class ScoreUsesTrainingSet:
    def score(self, X, y):
        return super().score(self.X, self.y)


class ScoreUsesTrainingLabels:
    def score(self, X, y):
        return super().score(X, self.y)


class ScoreCountAccumulates:
    correct_count = 0

    def score(self, X, y):
        self.correct_count += super().score(X, y) * len(X)
        return self.correct_count / len(X)


class ScoreReturnsCount:
    def score(self, X, y):
        return super().score(X, y) * len(X)


class ScoreReturnsPercentage:
    def score(self, X, y):
        return super().score(X, y) * 100


class ScoreDividesByTrainingSize:
    def score(self, X, y):
        return super().score(X, y) * len(X) / len(self.X)


class ScoreReturnsErrorRate:
    def score(self, X, y):
        return 1 - super().score(X, y)


IGNORED_K_FEEDBACK = (
    "The constructor's k is ignored. Store it on self, and use it in predict."
)
SHARED_STATE_FEEDBACK = (
    "All instances share their state. Store the hyperparameters and the rows on self, "
    "not on the class or in a global variable."
)
MODEL_MIXINS = {
    "fit must end with `return self`, so that calls can be chained.": [FitReturnsNone],
    "A second fit adds to the training set of the first. It must replace it.": [
        FitAppendsRows
    ],
    "A second fit has no effect. It must replace the training set of the first.": [
        RefitIsIgnored
    ],
    SHARED_STATE_FEEDBACK: [ClassLevelRows],
    "predict appends to the result of its previous call. Create a new list in each call.": [
        PredictionsAccumulate
    ],
}
# For a class that also has hyperparameters and a score method.
KNN_MIXINS = {
    **MODEL_MIXINS,
    SHARED_STATE_FEEDBACK: [ClassLevelRows, ClassLevelParameters, ClassLevelState],
    "score fits the model to the rows that it scores, which is data leakage. Only predict "
    "them.": [ScoreRefits],
    "score ignores its arguments, and scores the training set.": [ScoreUsesTrainingSet],
    "score compares the predictions with the training labels. Use its own argument y.": [
        ScoreUsesTrainingLabels
    ],
    "score adds to the count of its previous call. Start from 0 in each call.": [
        ScoreCountAccumulates
    ],
    "score returns a count. Divide it by the number of rows.": [ScoreReturnsCount],
    "score returns a percentage. Return a fraction, from 0 to 1.": [
        ScoreReturnsPercentage
    ],
    "score divides by the number of training rows. Divide by the number of rows that it "
    "scores.": [ScoreDividesByTrainingSize],
    "score returns the error rate. Count the correct predictions.": [
        ScoreReturnsErrorRate
    ],
}


def make_class_bugs(mixins_by_feedback, predictors):
    """Return known bugs: each mixin, in a class around each of the correct `predictors`."""
    return {
        feedback: [
            type("Model", (mixin, make_model_class(predictor)), {})
            for mixin in mixins
            for predictor in predictors
        ]
        for feedback, mixins in mixins_by_feedback.items()
    }
