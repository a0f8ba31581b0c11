"""An implementation that delegates its task to the library, a lesson or numpy fails.

Each task is tested with every library function that could compute its result, so a test
here fails if a task or such a function is added.
"""

import math
import re
from operator import sub

import pytest
from hypothesis import given
from hypothesis import strategies as st
from student_files import ALL_TASKS, flatten_message, grade_in_process

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch import (
    axioms,
    distances,
    experiments,
    neighbors,
    norms,
    scaling,
    scores,
    splitting,
    strings,
    variance,
)
from knn_from_scratch.fast.edits import compute_edit_distance
from knn_from_scratch.fast.tree import VantagePointTree
from knn_from_scratch.grader.case_run import CaseRun
from knn_from_scratch.grader.runner.delegation import DelegationDetector
from knn_from_scratch.hunter.sealed import SEALED

# The package has no version of these, or their docstrings allow its use.
UNRESTRICTED_TASKS = [
    "cosine_breaks_identity",
    "cosine_breaks_triangle",
    "squared_euclidean_breaks_triangle",
    "manhattan_changes_under_rotation",
    "evenly_spaced",
    "predict_grid",
    "find_loner",
    "which_scores_cheat",
    "match_scikit_learn",
    "beat_the_baselines",
    "check_splitter",
    "check_classifier",
]
POINTS = st.lists(st.integers(-5, 5), min_size=2, max_size=2)


def make_property_test(predicate, *strategies):
    def run_test(function):
        @given(st.tuples(*strategies))
        def test(case):
            assert predicate(function, *case)

        test()

    return run_test


def bind_each_algorithm(implementation):
    return [
        lambda *case, a=algorithm: implementation(a, *case)
        for algorithm in ("auto", "brute", "tree")
    ]


def make_fold_function(splitter):
    return lambda n, k: list(splitter(k).split(range(n), [0] * n))


# Implementations that delegate each task. They need not be correct on every case.
DELEGATING = {
    "lookup": [
        lambda X, y, q: knn.LookupTable().fit(X, y).predict([q]),
        neighbors.lookup,
    ],
    "nearest_neighbor": [
        neighbors.nearest_neighbor,
        lambda X, y, q, d: neighbors.knn_predict(X, y, [q], 1, d)[0],
        lambda X, y, q, d: KNN(1).fit(X, y).predict([q])[0],
    ],
    "euclidean": [
        knn.euclidean,
        distances.euclidean,
        lambda *ab: knn.minkowski(*ab, 2),
    ],
    "manhattan": [
        knn.manhattan,
        distances.manhattan,
        lambda *ab: norms.minkowski(*ab, 1),
    ],
    "chebyshev": [knn.chebyshev, distances.chebyshev],
    "cosine_distance": [
        knn.cosine_distance,
        distances.cosine_distance,
        lambda a, b: 1 - distances.cosine_similarity(a, b),
        lambda a, b: 1 - math.cos(knn.angular_distance(a, b)),
    ],
    "mixed_distance": [knn.mixed_distance, distances.mixed_distance],
    **{
        task: [
            make_property_test(getattr(module, name), *strategies)
            for module in (knn, axioms)
        ]
        for task, name, *strategies in [
            ("check_non_negativity", "is_non_negative", POINTS, POINTS),
            ("check_identity", "obeys_identity", POINTS, POINTS),
            ("check_symmetry", "is_symmetric", POINTS, POINTS),
            ("check_triangle_inequality", "obeys_triangle_inequality", *[POINTS] * 3),
            ("check_scalability", "norm_is_scalable", st.integers(-5, 5), POINTS),
        ]
    },
    "hamming": [knn.hamming, strings.hamming],
    "edit_distance": [
        knn.edit_distance,
        strings.edit_distance,
        compute_edit_distance,
        lambda a, b: knn.edit_table(a, b)[-1][-1],
        lambda a, b: len(knn.edit_script(a, b)),
    ],
    "align": [knn.edit_script, knn.edit_path, strings.edit_path, strings.align],
    "p_norm": [
        knn.p_norm,
        norms.p_norm,
        lambda v, p: knn.minkowski(v, [0] * len(v), p),
    ],
    "minkowski": [
        knn.minkowski,
        norms.minkowski,
        lambda a, b, p: knn.p_norm(list(map(sub, a, b)), p),
    ],
    "k_nearest": [
        neighbors.nearest,
        neighbors.k_nearest,
        lambda X, q, k, d: VantagePointTree(X, d).nearest(q, k),
        *bind_each_algorithm(
            lambda a, X, q, k, d: (
                KNN(k, algorithm=a).fit(X, [0] * len(X)).kneighbors([q])
            )
        ),
    ],
    "majority_vote": [
        neighbors.majority_vote,
        lambda y: knn.MajorityClassifier().fit(y, y).predict([0])[0],
    ],
    "knn_predict": [
        neighbors.knn_predict,
        *bind_each_algorithm(
            lambda a, X, y, qs, k, d: (
                KNN(k, metric=d, algorithm=a).fit(X, y).predict(qs)
            )
        ),
    ],
    "accuracy": [
        knn.accuracy_score,
        scores.accuracy,
        lambda *y: 1 - knn.error_rate(*y),
    ],
    "error_rate": [knn.error_rate, scores.error_rate],
    "default_accuracy": [
        lambda a, b: knn.MajorityClassifier().fit(a, a).score(b, b),
        scores.default_accuracy,
    ],
    "holdout_split": [
        lambda X, y, n, rng: knn.train_test_split(X, y, test_size=n, random_state=rng),
        splitting.holdout_split,
    ],
    "stratified_split": [
        splitting.stratified_split,
        lambda y, f, rng: knn.train_test_split(range(len(y)), test_size=f, stratify=y),
    ],
    "scale_train_test": [
        lambda a, b: knn.MinMaxScaler((-1, 1)).fit(a).transform(a + b),
        lambda a, b: knn.TableEncoder().fit(a).transform(a + b),
        scaling.scale_train_test,
    ],
    "k_fold": [
        make_fold_function(knn.KFold),
        make_fold_function(knn.StratifiedKFold),
        splitting.k_fold,
    ],
    "mean_and_std": [experiments.mean_and_std],
    "cross_validate": [
        knn.cross_val_score,
        experiments.cross_validate,
    ],
    "learning_curve": [experiments.learning_curve],
    "repeated_curves": [knn.learning_curves, experiments.repeated_curves],
    "tune_and_test": [lambda X, _, y, __, ks: knn.choose_k(KNN(), X, y, ks)],
    "MyKNN": [
        lambda k, d: KNN(k, metric=d),
        lambda k, d: KNN(k, algorithm="brute"),
        neighbors.KNN,
    ],
    "train_and_test_accuracy": [
        lambda X, X_test, y, y_test, ks, d: KNN(ks[0]).fit(X, y).score(X_test, y_test)
    ],
    "stratified_k_fold": [
        lambda y, k: knn.StratifiedKFold(k).split(y, y),
        splitting.stratified_k_fold,
    ],
    "choose_settings": [
        lambda X, y, ks, ds, folds: knn.choose_k(KNN(), X, y, ks, folds)
    ],
    "fill_gaps": [lambda a, b: knn.SimpleImputer().fit(a).transform(a + b)],
    "recall": [knn.recall, scores.recall],
    "PatientKNN": [lambda k: knn.make_pipeline(knn.TableEncoder(), KNN(k))],
    "MyDefault": [knn.MajorityClassifier, scores.DefaultClassifier],
    "study": [lambda m, X, y, label, *rest: knn.learning_curves(m, X, y, *rest, label)],
    "hunt_cosine": [lambda d: knn.hunt_axioms(d, length=2, tries=5)],
    "broken_axioms": [lambda: knn.hunt_axioms(SEALED["A"], length=2, tries=5)],
    "sample_predictions": [variance.sample_predictions],
    "bias_and_variance": [variance.bias_and_variance],
    "bias_and_variance_by_k": [
        lambda X, X_test, y, y_test, ks, d, *rest: variance.sample_predictions(
            neighbors.KNN(ks[0], d), X, y, X_test, *rest
        )
    ],
}


def test_every_task_has_reference_functions_or_is_unrestricted():
    restricted_tasks = {
        name for name, task in ALL_TASKS.items() if task.reference_functions
    }
    assert set(DELEGATING) == restricted_tasks
    assert set(ALL_TASKS) - restricted_tasks == set(UNRESTRICTED_TASKS)


@pytest.mark.parametrize("name", DELEGATING)
def test_delegation_to_the_library_is_detected(name):
    task = ALL_TASKS[name]
    for implementation in DELEGATING[name]:
        detector = DelegationDetector(task, implementation, {})
        with detector.monitor():
            run = CaseRun(task, implementation, task.examples[0])
            run.wrapper = lambda call, _, detector=detector: detector.run(call)
            run.run()
        assert detector.reference == "knn_from_scratch"


CORRECT = "gives correct results, but delegates its work to "
LOOP = "sum(abs(x - y) for x, y in zip(a, b))"
# For each source, a phrase that the message for manhattan must contain.
PACKAGE_USES = {
    "def manhattan(a, b): return np.sum(np.abs(np.subtract(a, b)))": CORRECT + "numpy",
    "def manhattan(a, b): return sum(np.abs(np.subtract(a, b)).tolist())": CORRECT
    + "numpy",
    "def manhattan(a, b): return (np.array(a) - b).sum()": "expected 1 .* numpy is not allowed",
    f"def manhattan(a, b): return np.sum([{LOOP}]) if len(a) > 4 else {LOOP}": CORRECT,
    "from scipy.spatial.distance import cityblock as manhattan": CORRECT + "scipy",
    "from my_scipy_helper import manhattan": CORRECT + "scipy",
    "from functools import partial\nfrom scipy.spatial.distance import minkowski\n"
    "manhattan = partial(minkowski, p=1)": "scipy is not allowed",
    "def manhattan(a, b): return sum(np.abs(x - y) for x, y in zip(a, b))": "passed",
    f"def manhattan(a, b):\n cells = np.zeros(1)\n cells[0] = {LOOP}\n"
    " return cells.tolist()[0]": "passed",
}


@pytest.mark.parametrize("source", PACKAGE_USES)
def test_third_party_package_may_only_allocate_or_compute_on_scalars(
    tmp_path, monkeypatch, source
):
    pytest.importorskip("scipy.spatial", exc_type=ImportError)
    (tmp_path / "my_scipy_helper.py").write_text(
        "from scipy.spatial import distance\n"
        "def manhattan(a, b): return distance.cityblock(a, b)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    result = grade_in_process(tmp_path, "manhattan", f"import numpy as np\n{source}")
    assert re.search(PACKAGE_USES[source], flatten_message(result)), result
    assert (result.state == "passed") == (PACKAGE_USES[source] == "passed")


def test_delegation_of_one_step_to_the_library_fails(tmp_path):
    source = """
        def minkowski(a, b, p):
            import knn_from_scratch
            return knn_from_scratch.p_norm([x - y for x, y in zip(a, b)], p)
    """
    result = grade_in_process(tmp_path, "minkowski", source)
    assert (result.state, result.failure_type) == ("failed", "delegated")
