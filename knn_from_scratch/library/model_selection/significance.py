"""Confidence intervals and significance tests. A group counts as one observation."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import NormalDist


def count_wins_and_losses(
    is_correct: list[bool], is_baseline_correct: list[bool], groups: Sequence[Hashable]
) -> tuple[int, int]:
    """Count the groups with more correct predictions than the baseline has, and fewer.

    >>> count_wins_and_losses([True, True, False], [False, False, True], "aab")
    (1, 1)
    """
    margins: Counter[Hashable] = Counter()
    for correct, baseline_correct, group in zip(
        is_correct, is_baseline_correct, groups
    ):
        margins[group] += correct - baseline_correct
    wins = sum(margin > 0 for margin in margins.values())
    losses = sum(margin < 0 for margin in margins.values())
    return wins, losses


def compute_sign_test(wins: int, losses: int) -> float:
    """Return the two-sided p-value of the sign test.

    For two classifiers on the same test rows, this is McNemar's exact test.

    >>> compute_sign_test(6, 0), compute_sign_test(3, 2)
    (0.03125, 1.0)
    """
    trial_count = wins + losses
    tail_count = 0
    binomial = 1  # comb(trial_count, successes), updated incrementally
    for successes in range(min(wins, losses) + 1):
        tail_count += binomial
        binomial = binomial * (trial_count - successes) // (successes + 1)
    p_value: float = 2 * tail_count / 2**trial_count
    return min(p_value, 1.0)


def compute_effective_sample_size(groups: Sequence[Hashable]) -> float:
    """Return Kish's effective sample size: the number of groups, or less if sizes differ.

    >>> compute_effective_sample_size("aabbcc"), compute_effective_sample_size("aaab")
    (3.0, 1.6)
    """
    return len(groups) ** 2 / sum(size**2 for size in Counter(groups).values())


def compute_wilson_interval(accuracy: float, sample_size: float) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for an accuracy.

    >>> [round(bound, 3) for bound in compute_wilson_interval(0.8, 100)]
    [0.711, 0.867]
    """
    z, n = NormalDist().inv_cdf(0.975), sample_size
    center = (accuracy * n + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(accuracy * (1 - accuracy) * n + z**2 / 4) / (n + z**2)
    # At an accuracy of 0 or 1, rounding could exclude that value from the interval.
    low = 0.0 if accuracy == 0 else center - margin
    high = 1.0 if accuracy == 1 else center + margin
    return low, high
