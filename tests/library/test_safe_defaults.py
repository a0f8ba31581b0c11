"""No default silently produces a biased or incorrect result."""

import datetime
import pickle
import random
from decimal import Decimal

import pytest

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch import distances

IRIS = knn.load_iris(return_X_y=True)


def generate_noise(n, draw):
    rng = random.Random(0)
    return [[draw(rng) for _ in range(5)] for _ in range(n)], rng.choices("ab", k=n)


def test_row_split_also_scores_the_unseen_rows():
    X, y = generate_noise(150, lambda rng: rng.randrange(3))
    actual = knn.evaluate(KNN(), X, y, ks=[1], keep_copies=True)
    X_train, X_test, y_train, y_test = knn.train_test_split(
        X, y, random_state=0, stratify=y
    )
    unseen_pairs = [pair for pair in zip(X_test, y_test) if pair[0] not in X_train]
    assert actual.copies == 0
    assert actual.new_rows == len(unseen_pairs)
    assert 0 < actual.new_rows < actual.test_rows
    assert actual.new_rows_accuracy == KNN(1).fit(X_train, y_train).score(
        *zip(*unseen_pairs)
    )


def test_evaluation_has_an_interval_recalls_and_a_short_repr():
    model = knn.make_pipeline(knn.TableEncoder(), KNN())
    actual = knn.evaluate(model, *knn.load_hepatitis(return_X_y=True))
    assert actual.test_accuracy == 31 / 39 and actual.recall == [4 / 8, 27 / 31]
    assert actual.test_interval == pytest.approx((0.6447, 0.8922), abs=1e-4)
    for result in (actual, knn.learning_curves(KNN(), *IRIS, repeats=2)):
        assert len(repr(result)) < 300


def test_learning_curves_do_not_depend_on_class_order():
    rng = random.Random(0)
    X = [[rng.randrange(2) for _ in range(3)] for _ in range(400)]
    y = [row[0] if rng.random() < 0.75 else 1 - row[0] for row in X]
    y, X = zip(*sorted(zip(y, X), key=lambda pair: pair[0]))
    curves = knn.learning_curves(KNN(), X, y, [0.1, 0.5, 0.9], 5, 2, random_state=0)
    assert curves.mean == pytest.approx([0.71] * 3, abs=0.06)


def test_distance_weights_tolerate_a_rounded_negative_distance():
    def compute_plain_cosine(a, b):
        return distances.cosine_distance(a, b)

    model = KNN(2, metric=compute_plain_cosine, weights="distance")
    model.fit([[1, 1, 1], [1, 0, 0]], ["first", "second"])
    assert compute_plain_cosine([2, 2, 2], [1, 1, 1]) < 0
    assert model.predict_proba([[2, 2, 2]]) == [[1, 0]]
    with pytest.raises(ValueError, match="non-negative"):
        model.set_params(metric=lambda a, b: -0.5).fit([[0], [1]], [0, 1]).predict(
            [[0]]
        )


@pytest.mark.parametrize(
    "model", [knn.make_pipeline(knn.TableEncoder(), KNN(1)), KNN(1, metric="mixed")]
)
def test_numeric_strings_raise_unless_they_are_a_few_codes(model):
    for numbers in (["1.52", "2", "?"], [str(age) for age in range(20, 31)]):
        with pytest.raises(TypeError, match=r"column 1 \(.*column 2 \(.*float\(\)"):
            model.fit([["u", x, x] for x in numbers], range(len(numbers)))
    codes = [[str(code)] for code in range(10)]
    assert model.fit(codes, range(10)).predict([["7"]]) == [7]


def test_scaling_keeps_cosines_origin():
    model = knn.make_pipeline(knn.TableEncoder(), KNN(1, metric="cosine"))
    model.fit([[1, -4, 0], [2, 2, 0]], [0, 1])
    assert model.preprocess([[0, 0, 0], [1, -4, 0]]) == [[0, 0, 0], [0.5, -1, 0]]


def test_random_seed_controls_unseeded_objects():
    def collect_random_results(seed):
        random.seed(seed)
        random_classifier = knn.RandomClassifier(None).fit(*IRIS)
        folds = list(knn.KFold(2, shuffle=True).split(range(20)))
        return (
            knn.train_test_split(range(20)),
            folds,
            random_classifier.predict(IRIS[0]),
        )

    assert collect_random_results(0) == collect_random_results(0) and all(
        a != b for a, b in zip(collect_random_results(0), collect_random_results(1))
    )


@pytest.mark.parametrize(
    "make", [knn.MinMaxScaler, knn.StandardScaler, knn.TableEncoder]
)
def test_column_that_differs_only_by_rounding_is_constant(make):
    for unit in (1, 2.0**80, 2.0**-80):
        column = [[0.3 * unit], [(0.1 + 0.2) * unit], [0.3 * unit]]
        assert len({x for [x] in make().fit_transform(column)}) == 1
    for column in ([[1e-20], [3e-20]], [[2.0**52], [2.0**52 + 1]]):
        assert len({x for [x] in make().fit_transform(column)}) == 2


def test_decimals_are_numbers():
    assert knn.mixed_distance([Decimal("1.5")], [Decimal(40)]) == 38.5


def test_most_frequent_strategy_imputes_strings():
    imputed_rows = knn.SimpleImputer(strategy="most_frequent").fit_transform(
        [["a"], [None], ["a"]]
    )
    assert imputed_rows == [["a"]] * 3


@pytest.mark.parametrize("metric", ["minkowski", "cosine", "hamming", knn.chebyshev])
def test_fitted_model_can_be_pickled(metric):
    for model in (
        KNN(metric=metric, p=3),
        knn.make_pipeline(knn.TableEncoder(), KNN(metric=metric)),
    ):
        # Enough queries to build its search structures.
        predictions = model.fit(*IRIS).predict(IRIS[0])
        assert pickle.loads(pickle.dumps(model)).predict(IRIS[0]) == predictions


def test_model_whose_fit_returns_nothing_can_be_evaluated():
    class ClassifierWithoutReturn(KNN):
        def fit(self, X, y):
            super().fit(X, y)

    assert knn.evaluate(ClassifierWithoutReturn(), *IRIS, ks=[3]).test_accuracy > 0.9


@pytest.mark.parametrize(
    "words, call",
    [
        (
            "include a class of y_true",
            lambda: knn.confusion_matrix([0, 1], [0, 1], labels=["a", "b"]),
        ),
        (
            "words themselves",
            lambda: KNN(1, metric="edit").fit([["cat"], ["dog"]], [0, 1]),
        ),
        (
            "words themselves",
            lambda: KNN(1, metric="edit").fit(["a"], [0]).predict([["cat"]]),
        ),
        (
            "holds '5.1', but in training",
            lambda: (
                KNN(1, metric="mixed").fit([[5.1, "u"]], [0]).predict([["5.1", "u"]])
            ),
        ),
        (
            "holds 1, but in training",
            lambda: KNN(1, metric="hamming").fit([["1", "0"]], [0]).predict([[1, 0]]),
        ),
        (
            r"numbers as strings.*column 0.*column 1",
            lambda: knn.TableEncoder().fit([["8.9%", "$1,200.50"], ["7.5%", "$80.25"]]),
        ),
        ("cosine_distance", lambda: KNN(metric=knn.cosine_similarity).fit(*IRIS)),
        (
            "cosine_distance",
            lambda: knn.cross_val_score(KNN(metric=distances.cosine_similarity), *IRIS),
        ),
        (
            r"X\[0\]\[1\] is 2020-01-02, a date",
            lambda: knn.TableEncoder().fit([["a", datetime.date(2020, 1, 2)]]),
        ),
        (r"cv=KFold\(\)", lambda: knn.cross_val_score(KNN(), *IRIS, cv=knn.KFold)),
        (
            "Use fewer folds",
            lambda: knn.learning_curves(KNN(), *IRIS, folds=60, recall_of=0),
        ),
    ],
)
def test_plausible_misuse_raises(words, call):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
