"""Each exercise's code on real data: a student's in `knn show`, the solution in `knn lecture`.

A demonstration is a generator function of one exercise's module. It yields lines to print,
a NamedFigure for each figure, and last its conclusion. An exercise need not have one.

    neighbors       exercises 1, 7 and 8
    distances       2, 3, 5 and 6
    properties      4 and 17
    experiments     9 to 14
    projects        15 and 16
    variance        18
    common          the data and the helpers that they share
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import distances, experiments, neighbors, projects, properties, variance
from .common import DemoOutput


class Demo(NamedTuple):
    """A demonstration, and the lecture's question that it answers."""

    question: str
    run: Callable[[Any], DemoOutput]


DEMOS = {
    1: Demo(
        "Which class is the flower (6, 3, 4, 2)? What if the table has no exact match?",
        neighbors.show_nearest_neighbor,
    ),
    2: Demo(
        "Which distance makes most sense for flowers? And what if a feature is categorical?",
        distances.show_distances,
    ),
    3: Demo(
        "Does cosine satisfy the four axioms? Is Euclidean a metric without its root?",
        distances.show_counterexamples,
    ),
    4: Demo(
        "Do Manhattan distance and cosine distance satisfy the four metric axioms?",
        properties.show_axiom_tests,
    ),
    5: Demo("How far apart are two words?", distances.show_string_distances),
    6: Demo(
        "What are the norm versions of our distances, and what is p for each?",
        distances.show_norms,
    ),
    7: Demo(
        "What does the decision boundary look like, and which row is the loner?",
        neighbors.show_decision_boundary,
    ),
    8: Demo(
        "How can we deal with the loner? What is k for?", neighbors.show_majority_vote
    ),
    9: Demo(
        "How does training accuracy compare with test accuracy, and with a baseline?",
        experiments.show_accuracy,
    ),
    10: Demo(
        "What if a split is unrepresentative? Why do shuffling and stratifying work?",
        experiments.show_holdout,
    ),
    11: Demo(
        "What happens if one axis is in microns, and one in light years?",
        experiments.show_scaling,
    ),
    12: Demo(
        "What if your data set is too small for one split to be reliable?",
        experiments.show_cross_validation,
    ),
    13: Demo(
        "But is it really learning? Can we see accuracy, learning and variance at once?",
        experiments.show_learning_curves,
    ),
    14: Demo(
        "Which score was cheating? How do we choose k, and what do we use to test?",
        experiments.show_model_selection,
    ),
    15: Demo(
        "How does your algorithm compare with scikit-learn's? What is overfitting?",
        projects.show_overfitting,
    ),
    16: Demo(
        "Is it really learning, on the hepatitis data? Would any classifier do as well?",
        projects.show_hepatitis_study,
    ),
    17: Demo(
        "Does it satisfy the four axioms? Can a test find that out for itself?",
        properties.show_counterexample_search,
    ),
    18: Demo(
        "Which has the higher variance, 1-NN or 15-NN? And which the higher bias?",
        variance.show_bias_and_variance,
    ),
}
