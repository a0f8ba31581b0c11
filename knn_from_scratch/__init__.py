"""Nearest-neighbor classification in plain Python, written to be read.

The files beside this one are the lessons. They hold the answers to the exercises, so
each chapter in docs/ says when to read which:

    distances, axioms, strings, norms           what "near" means
    neighbors, scaling                          classifying
    scores, splitting, experiments, variance    judging a classifier

The subpackages are data and tooling, and need not be read. The names below come from the
library, which adds input validation and scikit-learn's interface. It is tested equal to
the lessons, and a name that it shares with a lesson has the same signature. The imports
are lazy, so importing a lesson loads only lessons.
"""

lazy from .datasets.bundled import (
    Dataset,
    load_breast_cancer,
    load_hepatitis,
    load_iris,
)
lazy from .datasets.tabular.reader import load_csv
lazy from .library.counterexamples import hunt_axioms
lazy from .library.distances.axioms import (
    is_non_negative,
    is_symmetric,
    norm_is_non_negative,
    norm_is_scalable,
    norm_is_zero_only_at_zero,
    norm_obeys_triangle_inequality,
    obeys_identity,
    obeys_triangle_inequality,
)
lazy from .library.distances.strings import (
    Edit,
    apply_edits,
    edit_distance,
    edit_path,
    edit_script,
    edit_table,
    hamming,
)
lazy from .library.distances.vectors import (
    angular_distance,
    chebyshev,
    cosine_distance,
    cosine_similarity,
    euclidean,
    l1_norm,
    l2_norm,
    manhattan,
    max_norm,
    minkowski,
    mixed_distance,
    p_norm,
    squared_euclidean,
)
lazy from .library.model_selection.cross_validation import (
    accuracy_by_k,
    choose_k,
    cross_val_score,
)
lazy from .library.model_selection.curves import LearningCurves, learning_curves
lazy from .library.model_selection.evaluation import evaluate
lazy from .library.model_selection.folds import KFold, LeaveOneOut, StratifiedKFold
lazy from .library.model_selection.group_folds import StratifiedGroupKFold
lazy from .library.model_selection.holdout import train_test_split
lazy from .library.models.baselines import (
    LookupTable,
    MajorityClassifier,
    RandomClassifier,
)
lazy from .library.models.encoder import TableEncoder
lazy from .library.models.imputer import SimpleImputer
lazy from .library.models.knn import KNeighborsClassifier
lazy from .library.models.pipeline import make_pipeline
lazy from .library.models.scalers import MinMaxScaler, StandardScaler
lazy from .library.scores import accuracy_score, confusion_matrix, error_rate, recall

__all__ = [
    "Dataset",
    "Edit",
    "KFold",
    "KNeighborsClassifier",
    "LearningCurves",
    "LeaveOneOut",
    "LookupTable",
    "MajorityClassifier",
    "MinMaxScaler",
    "RandomClassifier",
    "SimpleImputer",
    "StandardScaler",
    "StratifiedGroupKFold",
    "StratifiedKFold",
    "TableEncoder",
    "accuracy_by_k",
    "accuracy_score",
    "angular_distance",
    "apply_edits",
    "chebyshev",
    "choose_k",
    "confusion_matrix",
    "cosine_distance",
    "cosine_similarity",
    "cross_val_score",
    "edit_distance",
    "edit_path",
    "edit_script",
    "edit_table",
    "error_rate",
    "euclidean",
    "evaluate",
    "hamming",
    "hunt_axioms",
    "is_non_negative",
    "is_symmetric",
    "l1_norm",
    "l2_norm",
    "learning_curves",
    "load_breast_cancer",
    "load_csv",
    "load_hepatitis",
    "load_iris",
    "make_pipeline",
    "manhattan",
    "max_norm",
    "minkowski",
    "mixed_distance",
    "norm_is_non_negative",
    "norm_is_scalable",
    "norm_is_zero_only_at_zero",
    "norm_obeys_triangle_inequality",
    "obeys_identity",
    "obeys_triangle_inequality",
    "p_norm",
    "recall",
    "squared_euclidean",
    "train_test_split",
]
