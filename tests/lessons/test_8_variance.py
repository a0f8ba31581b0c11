"""Chapter 8: variance is disagreement between training sets, and bias is their shared error."""

from random import Random

from hypothesis import example, given
from hypothesis import strategies as st

from knn_from_scratch.distances import euclidean
from knn_from_scratch.neighbors import KNN
from knn_from_scratch.scores import error_rate
from knn_from_scratch.variance import bias_and_variance, sample_predictions

labels = st.lists(st.sampled_from(["a", "b", "c"]), min_size=4, max_size=4)

TOLERANCE = 1e-9  # floats have rounding error, so results this close count as equal


@given(labels, labels)
@example(["a", "a", "b", "b"], ["a", "a", "a", "a"])  # a bias of 0.5
def test_identical_predictions_have_zero_variance(y_true, y_pred):
    bias, variance = bias_and_variance(y_true, [y_pred] * 5)
    assert (bias, variance) == (error_rate(y_true, y_pred), 0)


@given(labels, st.lists(labels, min_size=1, max_size=5))
@example(["a"], [["b"], ["b"], ["a"]])  # an error of 2/3, which is less than 1 + 1/3
def test_mean_error_is_at_most_bias_plus_variance(y_true, predictions):
    error_rates = [error_rate(y_true, y_pred) for y_pred in predictions]
    bias, variance = bias_and_variance(y_true, predictions)
    assert sum(error_rates) / len(error_rates) <= bias + variance + TOLERANCE


def test_larger_k_has_lower_variance_on_noisy_labels():
    X = [[x] for x in range(100)]
    y = ["noise" if x % 5 == 0 else "signal" for x in range(100)]
    variances = {}
    for k in (1, 9):
        predictions = sample_predictions(KNN(k, euclidean), X, y, X, 30, 10, Random(0))
        _, variances[k] = bias_and_variance(y, predictions)
    assert variances[1] > 5 * variances[9]
