"""Checks for exercise 7: the decision boundary."""

from collections import Counter
from functools import partial
from itertools import accumulate, product
from operator import le, lt, sub

import knn_from_scratch as knn
from knn_from_scratch.grader.task import (
    CheckFailure,
    Task,
    abbreviate_value,
    describe_type,
    expect_equal,
    make_equality_check,
)

from .support.derivations import format_list, format_number, format_options, join_parts
from .support.generators import (
    choose_from_prefix,
    copy_as_distinct_objects,
    generate_labels,
    generate_length,
    generate_small_feature_count,
)
from .support.preconditions import is_valid_dataset
from .support.randomness import shuffle_copy
from .support.results import (
    flatten_lists,
    is_sequence,
    make_rounding_bugs,
    transpose_rows,
)
from .support.voting import find_nearest_labels

IRIS = knn.load_iris()
IRIS_TWO_FEATURES = [[row[0], row[2]] for row in IRIS.data], IRIS.target


def compute_linspace(low, high, count):
    return [low + (high - low) * i / (count - 1) for i in range(count)]


def derive_evenly_spaced(low, high, count):
    return (
        f"{count - 1} interval(s) span {format_number(high - low)}, so the step is "
        f"{format_number((high - low) / (count - 1))}: "
        f"{format_list(compute_linspace(low, high, count))}"
    )


def generate_range_case(rng, size):
    low_divisor = 1 if size < 6 else 10
    low = rng.randint(-size + 1, size) / low_divisor
    width = rng.randint(1, 2 * size) / choose_from_prefix(rng, size, [1, 1, 10])
    high = round(low + width, 1)
    return low, high, generate_length(rng, size, minimum=2)


def make_accumulating_range(compare, append_high=False):
    """Return a function that adds the step to `low` while compare(low, high) is true."""

    def accumulate_steps(low, high, count):
        values, step = [], (high - low) / (count - 1)
        while compare(low, high):
            values.append(low)
            low += step
        return [*values, high] if append_high else values

    return accumulate_steps


EVENLY_SPACED_TASK = Task(
    "evenly_spaced",
    make_equality_check(compute_linspace),
    examples=[(4, 5, 3), (0, 1, 11), (4, 8.2, 100)],
    generate_case=generate_range_case,
    derive=derive_evenly_spaced,
    is_valid_case=lambda low, high, count: low < high and count >= 2,
    hints=[
        "How many intervals lie between five evenly spaced points?",
        "Compute the step once. The i-th number is low plus i steps, for i in range(count).",
    ],
    known_bugs={
        "It stops one step short of high. There are count - 1 steps, not count.": (
            lambda low, high, count: compute_linspace(low, high, count + 1)[:-1]
        ),
        "That is one number too many: count numbers have count - 1 steps.": (
            lambda low, high, count: compute_linspace(low, high, count + 1)
        ),
        "The last number, high, is missing.": lambda *case: compute_linspace(*case)[
            :-1
        ],
        "It starts from 0. Add low to each number.": (
            lambda low, high, count: compute_linspace(0, high - low, count)
        ),
        "The step is rounded down, as by the floor division //. Use /.": (
            lambda low, high, n: [low + i * ((high - low) // (n - 1)) for i in range(n)]
        ),
        **make_rounding_bugs(compute_linspace),
        "x / count - 1 divides first. Put count - 1 in parentheses.": (
            lambda low, high, n: [low + i * ((high - low) / n - 1) for i in range(n)]
        ),
        "Repeated addition accumulates rounding error, so a comparison with high can be "
        "off by one step. Loop count times instead.": [
            make_accumulating_range(le),
            make_accumulating_range(lt, append_high=True),
        ],
    },
)


def check_grid(implementation, X, y, across, up):
    grid = implementation(X, y, across, up)
    if not is_sequence(grid, len(up)):
        raise CheckFailure(
            f"which is {describe_type(grid)}; expected {len(up)} inner list(s), one for "
            "each value in up"
        )
    for i, grid_row in enumerate(grid):
        if not is_sequence(grid_row, len(across)):
            raise CheckFailure(
                f"but grid[{i}] is {describe_type(grid_row)}; expected {len(across)} "
                "label(s), one for each value in across"
            )
        for j, label in enumerate(grid_row):
            point = [across[j], up[i]]
            expected = find_nearest_labels(X, y, point, knn.euclidean)
            if label not in expected:
                raise CheckFailure(
                    f"but grid[{i}][{j}] is for the point {abbreviate_value(point)}, whose "
                    f"nearest row has the label {format_options(expected)}"
                )


def is_valid_grid_case(X, y, across, up):
    return is_valid_dataset(X, y) and len(X[0]) == 2 and len(across) > 0 and len(up) > 0


def derive_grid(X, y, across, up):
    parts = []
    for i, j in product(range(len(up)), range(len(across))):
        point = [across[j], up[i]]
        distances = format_list([knn.euclidean(row, point) for row in X])
        labels = format_options(find_nearest_labels(X, y, point, knn.euclidean))
        parts.append(
            f"grid[{i}][{j}] at {format_list(point)}: distances {distances}, so {labels}"
        )
    return join_parts(parts)


def choose_scale_factor(rng, size):
    """Return a power of two, so that scaling keeps equal distances exactly equal."""
    return rng.choice([1, 1 / 16, 2**30]) if size > 8 else 1


def multiply_rows(factor, rows):
    return [[factor * x for x in row] for row in rows]


def generate_grid_case(rng, size):
    row_count = rng.randint(2, 2 + size // 2)
    X = [[rng.randint(-size, 9), rng.randint(-size, 9)] for _ in range(row_count)]
    across = rng.sample(range(-size, 10), rng.randint(1, 3))
    up = rng.sample(range(-size, 10), rng.randint(1, 3))
    factor = choose_scale_factor(rng, size)
    across, up = multiply_rows(factor, [across, up])
    return multiply_rows(factor, X), generate_labels(rng, size, row_count), across, up


def compute_grid(X, y, across, up):
    return [
        [find_nearest_labels(X, y, [a, b], knn.euclidean)[0] for a in across]
        for b in up
    ]


def has_grid_ties(X, y, across, up):
    # Points with swapped coordinates count too, since a known bug predicts those.
    points = [*product(across, up), *product(up, across)]
    return any(
        len(find_nearest_labels(X, y, point, knn.euclidean)) > 1 for point in points
    )


def predict_with_default_k(X, y, across, up):
    model = knn.KNeighborsClassifier().fit(X, y)
    return [model.predict([[a, b] for a in across]) for b in up]


PREDICT_GRID_TASK = Task(
    "predict_grid",
    check_grid,
    examples=[([[0, 0], [9, 0]], ["a", "b"], [1, 2, 8], [0, 5])],
    generate_case=generate_grid_case,
    cases_per_size=10,
    large_cases=[
        (*IRIS_TWO_FEATURES, compute_linspace(4, 8, 9), compute_linspace(1, 7, 7))
    ],
    derive=derive_grid,
    is_valid_case=is_valid_grid_case,
    is_ambiguous=has_grid_ties,
    hints=[
        "Use two nested loops. Which of across and up belongs in the outer loop?",
        "Fit once. For each value in up, build one point for each value in across, and "
        "predict those points together.",
    ],
    known_bugs={
        "The grid is transposed. The outer loop goes over up, the inner over across.": (
            lambda *case: transpose_rows(compute_grid(*case))
        ),
        "Each point's coordinates are swapped. The point is [across[j], up[i]].": (
            lambda X, y, across, up: transpose_rows(compute_grid(X, y, up, across))
        ),
        "That is one flat list. Create a new inner list for each value in up.": [
            lambda *case: flatten_lists(compute_grid(*case)),
            lambda *case: flatten_lists(transpose_rows(compute_grid(*case))),
        ],
        "Each label is wrapped in a list, as predict returns it. Store the label alone.": (
            lambda *case: [[[label] for label in row] for row in compute_grid(*case)]
        ),
        "Every inner list equals the last. Create a new list for each value in up: "
        "[[0] * m] * n repeats one list.": (
            lambda X, y, across, up: compute_grid(X, y, across, up)[-1:] * len(up)
        ),
        "It uses 5 neighbors, the default of KNeighborsClassifier. Pass 1.": (
            predict_with_default_k
        ),
    },
)


def compute_class_distances(
    X, y, choose_same_class=min, is_excluded=lambda X, i, j: i == j
):
    """Return each row's minimum distance within its class, and each row's outside it."""
    same_class_minima, other_class_minima = [], []
    for i, row in enumerate(X):
        same_class, other_class = [], []
        for j, other in enumerate(X):
            if y[j] != y[i]:
                other_class.append(knn.euclidean(row, other))
            elif not is_excluded(X, i, j):
                same_class.append(knn.euclidean(row, other))
        same_class_minima.append(choose_same_class(same_class))
        other_class_minima.append(min(other_class))
    return same_class_minima, other_class_minima


def compute_outlier_scores(X, y, combine=sub, **options):
    return list(map(combine, *compute_class_distances(X, y, **options)))


def compute_scores_without_reset(X, y):
    """Return the outlier scores when both minima are kept from row to row."""
    same_class, other_class = compute_class_distances(X, y)
    return list(map(sub, accumulate(same_class, min), accumulate(other_class, min)))


def find_loners(X, y):
    """Return the indices of the rows with the highest outlier score."""
    scores = compute_outlier_scores(X, y)
    tolerance = 1e-13 * max(1, *map(abs, flatten_lists(X)))
    threshold = max(scores) - tolerance
    return [i for i, score in enumerate(scores) if score > threshold]


def check_loner(implementation, X, y):
    expect_equal(implementation(X, y), *find_loners(X, y))


def is_valid_loner_case(X, y):
    class_sizes = Counter(y).values()
    return is_valid_dataset(X, y) and len(class_sizes) >= 2 and min(class_sizes) >= 2


def derive_loner(X, y):
    same_class, other_class = compute_class_distances(X, y)
    scores = map(sub, same_class, other_class)
    return (
        f"nearest with the same label {format_list(same_class, 26)}, with a different "
        f"label {format_list(other_class, 26)}, scores {format_list(scores, 26)}, "
        f"so {format_options(find_loners(X, y))}"
    )


def generate_loner_case(rng, size):
    """Return X and y with two or more classes, each of two or more rows."""
    y = []
    while len(set(y)) < 2:
        y = 2 * generate_labels(rng, size, 2 + size // 3)
    width = generate_small_feature_count(rng, size)
    max_value = rng.choice([4, 9, 9 + size])
    X = [[rng.randint(0, max_value) for _ in range(width)] for _ in y]
    X = multiply_rows(choose_scale_factor(rng, size), X)
    return X, copy_as_distinct_objects(shuffle_copy(y, rng))


def make_loner_finders(choose=max, compute_scores=compute_outlier_scores, **options):
    """Return two implementations, which break a tie for the first and the last row."""

    def find_index(X, y, order):
        scores = compute_scores(X, y, **options)
        return choose(order(range(len(X))), key=lambda i: scores[i])

    return [partial(find_index, order=list), partial(find_index, order=reversed)]


def make_row_returning_bug(find_index):
    return lambda X, y: X[find_index(X, y)]


FIND_LONER_TASK = Task(
    "find_loner",
    check_loner,
    examples=[
        ([[0], [1], [10], [11], [12]], ["a", "a", "b", "a", "b"]),
        # Every outlier score is negative. In the first, all are below -10**9.
        ([[0], [10**9], [10 * 10**9], [13 * 10**9]], ["a", "a", "b", "b"]),
        (
            [[0], [1], [10], [13]],
            copy_as_distinct_objects(["cat", "cat", "dog", "dog"]),
        ),
    ],
    generate_case=generate_loner_case,
    cases_per_size=10,
    large_cases=[IRIS_TWO_FEATURES],
    derive=derive_loner,
    is_valid_case=is_valid_loner_case,
    hints=[
        "Solve it for one row first. You need two minimum distances: to the other rows "
        "with the same label, and to the rows with a different label.",
        "Exclude the row itself by its index. Collect each row's outlier score in a list, "
        "and return the index of the maximum. A score can be negative.",
    ],
    known_bugs={
        "That is the highest outlier score. Return the index of the row that has it.": (
            lambda X, y: max(compute_outlier_scores(X, y))
        ),
        "That is the row itself. Return its index.": (
            list(map(make_row_returning_bug, make_loner_finders()))
        ),
        "That row has the lowest outlier score. Subtract the different-label distance "
        "from the same-label distance, and take the maximum.": make_loner_finders(min),
        "The same-label distance is always 0, or unused. Exclude the row itself by its "
        "index, or it is its own nearest neighbor.": (
            make_loner_finders(is_excluded=lambda X, i, j: False)
        ),
        "Duplicates of a row are excluded too. Exclude only the row itself, by its index.": (
            make_loner_finders(is_excluded=lambda X, i, j: X[i] == X[j])
        ),
        "The distance to the nearest row with a different label is not subtracted.": (
            make_loner_finders(combine=lambda same_class, other_class: same_class)
        ),
        "An outlier score can be negative. Keep its sign.": make_loner_finders(
            combine=lambda same_class, other_class: abs(same_class - other_class)
        ),
        "The minimum distances are kept from the previous rows. Reset both for each row, "
        "inside the outer loop.": (
            make_loner_finders(compute_scores=compute_scores_without_reset)
        ),
        "It uses the farthest row with the same label. Use the nearest.": (
            make_loner_finders(choose_same_class=max)
        ),
    },
)

TASKS = [EVENLY_SPACED_TASK, PREDICT_GRID_TASK, FIND_LONER_TASK]
