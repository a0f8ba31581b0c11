"""Slide 12's learning curves, with validated arguments and scikit-learn's seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import sub
from statistics import fmean
from typing import Any

from knn_from_scratch import experiments
from knn_from_scratch.distances import Vector
from knn_from_scratch.neighbors import Label
from knn_from_scratch.scores import accuracy, recall
from knn_from_scratch.splitting import pick, shuffled

from ..errors import InputValueError
from ..models.base import Model
from ..validation import materialize_iterator, validate_integer, validate_vector
from .fitting import Experiment, ScoreFunction, SplitScorer
from .folds import StratifiedKFold
from .group_folds import StratifiedGroupKFold
from .seeds import Seed, make_rng

DEFAULT_FRACTIONS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(repr=False)
class LearningCurves:
    """One curve for each repeat, with one accuracy for each fraction.

    >>> LearningCurves([0.5, 1.0], [[0.5, 1.0], [1.0, 1.0]]).mean
    [0.75, 1.0]
    """

    fractions: list[float]
    curves: list[list[float]]

    def __repr__(self) -> str:
        rows = {"fraction": self.fractions, "mean": self.mean}
        if len(self.curves) > 1:
            rows["std"] = self.std
        lines = [f"LearningCurves over {len(self.curves)} repeat(s):"]
        for name, values in rows.items():
            lines.append(name.ljust(9) + " ".join(f"{x:.3f}" for x in values))
        return "\n".join(lines)

    @property
    def mean(self) -> list[float]:
        """The mean over the repeats, at each fraction."""
        return experiments.mean_curve(self.curves)

    @property
    def std(self) -> list[float]:
        """The sample standard deviation over the repeats (n - 1, as on slide 11)."""
        validate_integer(
            len(self.curves), "For a standard deviation, repeats", minimum=2
        )
        # Measured from the first curve, so that equal scores give exactly 0.
        shifted = [list(map(sub, curve, self.curves[0])) for curve in self.curves]
        return experiments.deviation_curve(shifted)


def learning_curves(
    model: Model,
    X: Any,
    y: Sequence[Label],
    fractions: Vector = DEFAULT_FRACTIONS,
    folds: int = 10,
    repeats: int = 10,
    random_state: Seed = None,
    recall_of: Label = None,
    *,
    groups: Any = None,
) -> LearningCurves:
    """Return the accuracy for each fraction of each fold's training rows.

    With `recall_of`, the curves show the recall of that label instead. With `groups`,
    no fold separates rows that have the same value in it.

    >>> from knn_from_scratch import KNeighborsClassifier, load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = KNeighborsClassifier()
    >>> result = learning_curves(model, X, y, [0.1, 0.9], random_state=0)
    >>> [round(accuracy, 2) for accuracy in result.mean]
    [0.81, 0.96]
    """
    fractions = _validate_fractions(fractions)
    folds, repeats = (
        validate_integer(folds, "folds", minimum=2),
        validate_integer(repeats, "repeats"),
    )
    experiment = Experiment(model, X, y)
    score_function: ScoreFunction = accuracy
    if recall_of is not None:
        count = experiment.labels.count(recall_of)
        if count < folds:
            raise InputValueError(
                f"y has {count} rows with the label {recall_of!r}, so some of the "
                f"{folds} folds would have no recall. Use fewer folds."
            )
        score_function = partial(recall, label=recall_of)
    score = experiment.make_scorer(score_function=score_function)
    rng = make_rng(random_state)
    groups, labels = materialize_iterator(groups), experiment.labels
    splitter_class = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = splitter_class(folds, shuffle=True, random_state=rng)
    curves = []
    for _ in range(repeats):
        fold_curves, fold_weights = [], []
        for train, test in splitter.split(experiment.rows, labels, groups):
            y_true = pick(labels, test)
            scored_count = len(test) if recall_of is None else y_true.count(recall_of)
            if scored_count:
                fold_curves.append(
                    _compute_curve(score, shuffled(train, rng), test, fractions)
                )
                # Grouped folds differ in size, so their scores are pooled.
                fold_weights.append(1 if groups is None else scored_count)
        curves.append([fmean(scores, fold_weights) for scores in zip(*fold_curves)])
    return LearningCurves(fractions, curves)


def _compute_curve(
    score: SplitScorer, train: list[int], test: list[int], fractions: list[float]
) -> list[float]:
    """Return the score for each fraction of `train`, which is in random order."""
    curve = []
    for fraction in fractions:
        size = round(fraction * len(train))
        try:
            curve.append(score(train[:size], test)[0])
        except InputValueError as error:
            raise InputValueError(
                f"At the fraction {fraction}, with {size} training rows: {error}"
            ) from error
    return curve


def _validate_fractions(values: Any) -> list[float]:
    fractions = validate_vector(values, "fractions")
    for fraction in fractions:
        if not 0 < fraction <= 1:
            raise InputValueError(
                f"fractions must be above 0 and at most 1, not {fraction}."
            )
    return fractions
