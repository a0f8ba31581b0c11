"""Stratified folds that never split a group, with scikit-learn's rows for a given seed."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

from knn_from_scratch.neighbors import Label
from knn_from_scratch.splitting import shuffled

from ..validation import validate_targets
from .folds import StratifiedKFold
from .groups import count_labels_by_group, validate_groups
from .seeds import make_rng


class StratifiedGroupKFold(StratifiedKFold):
    """Folds that never split a group, and keep the class proportions as far as possible.

    >>> y, patients = ["a", "a", "b", "b", "a", "b"], [1, 1, 2, 2, 3, 4]
    >>> [test for _, test in StratifiedGroupKFold(2).split(range(6), y, patients)]
    [[0, 1, 5], [2, 3, 4]]
    """

    def assign_folds(self, rows: list[Any], y: Any, groups: Any) -> list[int]:
        """Return the index of the fold in which each row is tested."""
        labels = validate_targets(rows, y)
        groups = validate_groups(groups, rows)
        group_counts = count_labels_by_group(labels, groups)
        self._check_fold_count(len(group_counts), "groups")
        balancer = FoldBalancer(Counter(labels), self.n_splits)
        order: list[Any] = sorted(group_counts)
        if self.shuffle:
            order = shuffled(order, make_rng(self.random_state))
        # The groups with the most uneven class counts are the hardest to balance.
        order.sort(key=lambda group: -balancer.measure_imbalance(group_counts[group]))
        fold_by_group = {
            group: balancer.add_group(group_counts[group], len(order) - position)
            for position, group in enumerate(order)
        }
        return [fold_by_group[group] for group in groups]


class FoldBalancer:
    """Assigns groups greedily, to distribute each class evenly over the folds."""

    def __init__(self, class_sizes: Counter[Label], fold_count: int) -> None:
        self.class_sizes = dict(sorted(class_sizes.items()))
        self.fold_sizes = [0] * fold_count
        # For each class: its row count in each fold, and the standard deviation over the
        # folds of its fraction in each.
        self.counts = {label: [0] * fold_count for label in self.class_sizes}
        self.class_stds = dict.fromkeys(self.class_sizes, 0.0)

    def measure_imbalance(self, group_counts: Counter[Label]) -> float:
        """Return the standard deviation of a group's class counts."""
        counts = [group_counts.get(label, 0) for label in self.class_sizes]
        mean = sum(counts) / len(counts)
        squares = [(count - mean) * (count - mean) for count in counts]
        return math.sqrt(_sum_pairwise(squares) / len(counts))

    def add_group(self, group_counts: Counter[Label], remaining_count: int) -> int:
        """Add a group to the best fold, and return that fold's index.

        The best fold minimizes the mean of `class_stds`. In a tie, it is the smallest.
        `remaining_count` is the number of unassigned groups, including this one.
        """
        folds = list(range(len(self.fold_sizes)))
        if remaining_count == self.fold_sizes.count(0):
            folds = [fold for fold in folds if self.fold_sizes[fold] == 0]
        best_fold, best_cost, best_class_stds = folds[0], math.inf, self.class_stds
        for fold in folds:
            class_stds = self.class_stds.copy()
            for label, count in group_counts.items():
                class_stds[label] = self._compute_class_std(label, fold, count)
            cost = _sum_pairwise(list(class_stds.values())) / len(class_stds)
            is_tie = abs(cost - best_cost) <= 1e-8 + 1e-5 * best_cost
            is_smaller = self.fold_sizes[fold] < self.fold_sizes[best_fold]
            if cost < best_cost or (is_tie and is_smaller):
                best_fold, best_cost, best_class_stds = fold, cost, class_stds
        self.class_stds = best_class_stds
        for label, count in group_counts.items():
            self.counts[label][best_fold] += count
            self.fold_sizes[best_fold] += count
        return best_fold

    def _compute_class_std(self, label: Label, fold: int, added_count: int) -> float:
        """Return `class_stds[label]` as if `fold` had `added_count` more such rows."""
        class_size, counts = self.class_sizes[label], self.counts[label]
        fractions = [count / class_size for count in counts]
        fractions[fold] = (counts[fold] + added_count) / class_size
        mean = reduce(add, fractions) / len(fractions)
        total = 0.0
        for fraction in fractions:
            total += (fraction - mean) * (fraction - mean)
        return math.sqrt(total / len(fractions))


def _sum_pairwise(values: Sequence[float]) -> float:
    """Add `values` in numpy's order, which holds for up to 128 of them.

    Rounding decides between equally good folds, so `sum` would choose other folds than
    scikit-learn does.
    """
    if len(values) < 8:
        return reduce(add, values)
    end = len(values) - len(values) % 8
    totals = [reduce(add, values[start:end:8]) for start in range(8)]
    while len(totals) > 1:
        totals = list(map(add, totals[::2], totals[1::2]))
    return reduce(add, values[end:], totals[0])
