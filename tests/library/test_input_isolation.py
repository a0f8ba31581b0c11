"""Results do not depend on the input's container type, and inputs are never mutated."""

import copy

import pytest

import knn_from_scratch as knn
from knn_from_scratch import KNeighborsClassifier as KNN
from knn_from_scratch.library.models.base import clone_model

X, Y = [[i, i % 3] for i in range(20)], ["a"] * 10 + ["b"] * 10
EXPERIMENTS = {
    "cross_val_score": knn.cross_val_score,
    "leave one out": lambda *case: knn.cross_val_score(*case, knn.LeaveOneOut()),
    "accuracy_by_k": lambda *case: knn.accuracy_by_k(*case, [1, 3]),
    "choose_k": knn.choose_k,
    "learning_curves": lambda *case: knn.learning_curves(*case, [1], 2, 1, 0).curves,
    "evaluate": lambda *case: vars(knn.evaluate(*case)),
}
for_each_experiment = pytest.mark.parametrize(
    "run", EXPERIMENTS.values(), ids=EXPERIMENTS
)


@for_each_experiment
def test_experiment_reads_an_iterator_once(run):
    assert run(KNN(), zip(*zip(*X)), iter(Y)) == run(KNN(), X, Y)


class IdentityStep:
    def fit(self, X, y):
        self.seen = list(X), list(y)

    def transform(self, X):
        return list(X)


def test_transformers_pipelines_and_splitters_read_an_iterator_once():
    scaler = knn.MinMaxScaler()
    assert scaler.fit_transform(iter(X)) == scaler.fit_transform(X)
    assert (
        knn.make_pipeline(IdentityStep(), KNN(1)).fit(iter(X), iter(Y)).predict(X) == Y
    )
    assert len(list(knn.LeaveOneOut().split(iter(X)))) == len(X)


class MutatingStep:
    """A step that adds 100 to the first cell of the rows that it is given, in place."""

    def fit(self, X, y):
        pass

    def transform(self, X):
        for row in X:
            row[0] += 100
        return X


class MutatingKNN(KNN):
    def fit(self, X, y):
        return super().fit(MutatingStep().transform(X), y)

    def predict(self, X):
        return super().predict(MutatingStep().transform(X))


@for_each_experiment
@pytest.mark.parametrize(
    "model", [MutatingKNN(), knn.make_pipeline(MutatingStep(), KNN())]
)
def test_mutating_model_affects_neither_later_folds_nor_X(run, model):
    given = copy.deepcopy(X)
    assert run(model, given, Y) == run(KNN(), X, Y)
    assert given == X


def test_mutating_model_does_not_affect_evaluation_statistics():
    class ZeroingKNN(KNN):
        def fit(self, X, y):
            super().fit(X, y)
            for row in X:
                row[0] = 0
            y.clear()

    X, y = [[0], [1]] * 8, ["a", "b"] * 8
    actual = knn.evaluate(ZeroingKNN(), X, y, ks=[1], folds=2)
    assert actual.new_rows == 0 and actual.test_accuracy == 1


def test_nested_mutation_does_not_change_X():
    class PoppingClassifier:
        def fit(self, X, y):
            for row in X:
                row[0].pop()

        def predict(self, X):
            return ["a"] * len(X)

    images = [[[i]] for i in range(20)]
    assert knn.cross_val_score(PoppingClassifier(), images, Y) == [0.5] * 5
    assert images == [[[i]] for i in range(20)]


def test_clone_of_a_fitted_pipeline_is_unfitted():
    model = knn.make_pipeline(knn.MinMaxScaler(), KNN(1)).fit(X, Y)
    unfitted = clone_model(model)
    assert not {"rows_", "labels_", "search_"} & set(vars(unfitted.steps[-1][1]))
    with pytest.raises(ValueError, match="not fitted"):
        unfitted.predict(X)
    assert unfitted.fit(X, Y).predict(X) == model.predict(X) == Y


@pytest.mark.parametrize(
    "model", [KNN(1), knn.make_pipeline(knn.MinMaxScaler(), KNN(1))]
)
def test_frame_keeps_its_column_names_through_a_split(model):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(X, columns=["p", "q"])
    X_train, X_test, y_train, _ = knn.train_test_split(frame, Y, random_state=0)
    X_fit, _, y_fit, _ = knn.train_test_split(X_train, y_train, random_state=0)
    _, swapped = knn.train_test_split(frame[["q", "p"]], random_state=0)
    for rows, labels in [(X_train, y_train), (X_fit[:8], y_fit[:8])]:
        model.fit(rows, labels)
        assert len(model.predict(frame) + model.predict(X_test)) == 25
        for reordered_frame in [frame[["q", "p"]], swapped]:
            with pytest.raises(ValueError, match="columns"):
                model.predict(reordered_frame)


def test_split_may_test_on_its_training_rows():
    all_indices = list(range(len(X)))
    assert knn.cross_val_score(KNN(1), X, Y, [(all_indices, all_indices)]) == [1.0]
