"""Generated tables with the shapes of typical student data files."""

import csv
from random import Random
from string import ascii_letters

from knn_from_scratch.distances import dot


def generate_wines(row_count):
    """Return X and y like the wine quality data: 11 correlated features, and 6 classes."""
    rng = Random(0)
    loadings = [[rng.gauss() for _ in range(4)] for _ in range(11)]
    X, y = [], []
    for _ in range(row_count):
        factors = [rng.gauss() for _ in range(4)]
        X.append(
            [round(rng.gauss(dot(weights, factors), 0.7), 3) for weights in loadings]
        )
        y.append(min(max(round(5.6 + 0.6 * factors[0] + rng.gauss(0, 0.5)), 3), 8))
    return X, y


def generate_mushrooms():
    """Return X and y like the mushroom data: 8,124 rows of 22 categorical columns."""
    rng = Random(0)
    category_counts = [2, 3, 4, 4, 6, 9, 12, 2, 5, 9, 2] * 2
    prototypes = [
        [rng.randrange(count) for count in category_counts] for _ in range(23)
    ]
    X, y = [], []
    for _ in range(8124):
        species = rng.randrange(23)
        codes = [
            rng.randrange(count) if rng.random() < 0.3 else typical_code
            for count, typical_code in zip(category_counts, prototypes[species])
        ]
        X.append([ascii_letters[code] for code in codes])
        y.append("poisonous" if species % 2 else "edible")
    return X, y


def generate_census(row_count):
    """Return X and y like the census data: 6 numeric and 8 categorical columns."""
    rng = Random(0)
    category_weights = [
        [(code + 1) ** -1.5 for code in range(count)]
        for count in [8, 16, 7, 14, 6, 5, 2, 41]
    ]
    X, y = [], []
    for _ in range(row_count):
        codes = [
            rng.choices(range(len(weights)), weights)[0] for weights in category_weights
        ]
        age, hours = rng.randint(17, 80), rng.choice([40, rng.randint(1, 99)])
        gain = rng.randint(100, 20_000) if rng.random() < 0.08 else 0
        loss = rng.randint(100, 4000) if rng.random() < 0.05 else 0
        numbers = [
            age,
            int(rng.lognormvariate(12, 0.5)),
            rng.randint(1, 16),
            gain,
            loss,
            hours,
        ]
        X.append(
            numbers
            + [f"type-{ascii_letters[code % 26] * (1 + code // 26)}" for code in codes]
        )
        y.append(
            "high" if age / 30 + hours / 40 - codes[2] / 2 + rng.gauss() > 3 else "low"
        )
    return X, y


def write_table(path, X, y):
    """Write a CSV file whose last column, `class`, holds `y`."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"feature {j}" for j in range(len(X[0]))), "class"])
        writer.writerows([*row, label] for row, label in zip(X, y))
