"""Checks for exercise 2: distances."""

from math import sqrt

import knn_from_scratch as knn
from knn_from_scratch.grader.task import Task, make_equality_check

from .support.derivations import format_list, format_number, format_sum
from .support.generators import (
    choose_from_prefix,
    copy_as_distinct_objects,
    generate_vector_pair,
)
from .support.preconditions import are_valid_vectors
from .support.results import make_rounding_bugs, subtract_vectors

EXAMPLES = [([0, 4], [3, 0]), ([0], [1]), ([1, 2, 3, 4], [5, 6, 7, 8])]
MEAN_FEEDBACK = (
    "It divides by the number of features. The distance uses a sum, not a mean."
)
MISSING_ABS_FEEDBACK = (
    "Differences of opposite sign cancel. Take the absolute value of each one."
)


def compute_abs_differences(a, b):
    return [abs(x - y) for x, y in zip(a, b)]


def compute_dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def compute_norm(v):
    return sqrt(compute_dot(v, v))


def make_both_orders(bug):
    """Return bug(a, b) and bug(b, a), since a student may subtract in either order."""
    return [bug, lambda a, b: bug(b, a)]


def make_loop_bugs(reference):
    """Return the known bugs that the loop of the distance `reference` can have."""
    return {
        "Only the first feature is used. Is the return statement inside the loop?": (
            lambda a, b: reference(a[:1], b[:1])
        ),
        "Only the last feature is used. Each iteration overwrites the previous result.": (
            lambda a, b: reference(a[-1:], b[-1:])
        ),
        "The last feature is skipped. range(len(a)) already ends at the last index.": (
            lambda a, b: reference(a[:-1], b[:-1]) if len(a) > 1 else 0
        ),
        "The first feature is skipped. Indices start at 0.": (
            lambda a, b: reference(a[1:], b[1:]) if len(a) > 1 else 0
        ),
        "It works for two features only. Loop over all len(a) of them.": (
            lambda a, b: reference([a[0], a[1]], [b[0], b[1]])
        ),
        **make_rounding_bugs(reference),
    }


def derive_euclidean(a, b):
    differences = subtract_vectors(a, b)
    return (
        f"differences {format_list(differences)}, "
        f"sum of squares {format_sum([d * d for d in differences])}, "
        f"square root {format_number(knn.euclidean(a, b))}"
    )


def take_root_inside_loop(a, b):
    total = 0
    for difference in subtract_vectors(a, b):
        total = sqrt(total + difference * difference)
    return total


EUCLIDEAN_TASK = Task(
    "euclidean",
    make_equality_check(knn.euclidean),
    examples=EXAMPLES,
    generate_case=generate_vector_pair,
    derive=derive_euclidean,
    is_valid_case=are_valid_vectors,
    reference_functions=[knn.euclidean, knn.minkowski],
    hints=[
        "In two dimensions this is Pythagoras's theorem. Each further feature adds a term.",
        "For each index i, square the difference of a[i] and b[i]. Sum the squares, and "
        "call math.sqrt once, after the loop.",
    ],
    known_bugs={
        "That is the sum of the squares. Take its square root.": knn.squared_euclidean,
        "That is the Manhattan distance: a square root of each term cancels its square. "
        "Sum the squares first, then take one square root.": knn.manhattan,
        "The differences are not squared before they are summed.": [
            lambda a, b: sqrt(knn.manhattan(a, b)),
            *make_both_orders(lambda a, b: sqrt(sum(subtract_vectors(a, b)))),
        ],
        "It squares the sum of the differences. Square each difference, then sum.": (
            lambda a, b: abs(sum(subtract_vectors(a, b)))
        ),
        "That is half the sum of the squares: x ** 1/2 means (x ** 1) / 2. Use "
        "math.sqrt.": lambda a, b: knn.squared_euclidean(a, b) / 2,
        "It subtracts the squares. Subtract first, then square the difference.": (
            make_both_orders(lambda a, b: sqrt(compute_dot(a, a) - compute_dot(b, b)))
        ),
        "It adds a[i] and b[i]. The formula takes their difference.": (
            lambda a, b: knn.euclidean(a, [-y for y in b])
        ),
        MEAN_FEEDBACK: [
            lambda a, b: knn.euclidean(a, b) / len(a),
            lambda a, b: knn.euclidean(a, b) / sqrt(len(a)),
        ],
        "In Python, ^ is bitwise XOR. To square, write x ** 2.": make_both_orders(
            lambda a, b: sqrt(sum(d ^ 2 for d in subtract_vectors(a, b)))
        ),
        **make_loop_bugs(knn.euclidean),
        "x * 2 doubles. To square, write x ** 2.": (
            make_both_orders(lambda a, b: sqrt(2 * sum(subtract_vectors(a, b))))
        ),
        "The square root is taken inside the loop. Take it once, of the final sum.": (
            take_root_inside_loop
        ),
        "Every coordinate of a is paired with every coordinate of b. Pair them by index, "
        "with zip.": lambda a, b: sqrt(sum((x - y) ** 2 for x in a for y in b)),
    },
)


def derive_manhattan(a, b):
    return (
        f"differences {format_list(subtract_vectors(a, b))}, "
        f"sum of absolute values {format_sum(compute_abs_differences(a, b))}"
    )


MANHATTAN_TASK = Task(
    "manhattan",
    make_equality_check(knn.manhattan),
    examples=EXAMPLES,
    generate_case=generate_vector_pair,
    derive=derive_manhattan,
    is_valid_case=are_valid_vectors,
    reference_functions=[knn.manhattan, knn.minkowski],
    hints=[
        "Each feature contributes its coordinate difference. Should the sign matter?",
        "For each index i, take abs of the difference of a[i] and b[i]. Sum the results.",
    ],
    known_bugs={
        MISSING_ABS_FEEDBACK: make_both_orders(
            lambda a, b: sum(subtract_vectors(a, b))
        ),
        "abs is applied to the sum, in which differences have already cancelled. Apply "
        "it to each difference.": lambda a, b: abs(sum(subtract_vectors(a, b))),
        "abs is applied to each coordinate. Apply it only to their difference.": [
            *make_both_orders(lambda a, b: sum(abs(x) - abs(y) for x, y in zip(a, b))),
            lambda a, b: sum(abs(abs(x) - abs(y)) for x, y in zip(a, b)),
        ],
        "Manhattan distance has no squares and no square root.": [
            knn.euclidean,
            knn.squared_euclidean,
            lambda a, b: sqrt(knn.manhattan(a, b)),
        ],
        "That is the largest absolute difference. Sum them all.": knn.chebyshev,
        MEAN_FEEDBACK: lambda a, b: knn.manhattan(a, b) / len(a),
        **make_loop_bugs(knn.manhattan),
    },
)


def derive_chebyshev(a, b):
    return (
        f"differences {format_list(subtract_vectors(a, b))}, "
        f"absolute values {format_list(compute_abs_differences(a, b))}, "
        f"maximum {format_number(knn.chebyshev(a, b))}"
    )


def store_signed_difference(a, b):
    largest = 0
    for difference in subtract_vectors(a, b):
        if abs(difference) > largest:
            largest = difference
    return largest


CHEBYSHEV_TASK = Task(
    "chebyshev",
    make_equality_check(knn.chebyshev),
    examples=EXAMPLES,
    generate_case=generate_vector_pair,
    derive=derive_chebyshev,
    is_valid_case=are_valid_vectors,
    reference_functions=[knn.chebyshev, knn.minkowski],
    hints=[
        "One feature determines the result: the one in which the rows differ most.",
        "Take abs of each difference first, and max of those afterwards.",
    ],
    known_bugs={
        "That is the smallest absolute difference. Chebyshev distance is the largest.": (
            lambda a, b: min(compute_abs_differences(a, b))
        ),
        "A large negative difference is ignored. Apply abs to each one, before max.": [
            *make_both_orders(lambda a, b: max(subtract_vectors(a, b))),
            *make_both_orders(lambda a, b: max(0, *subtract_vectors(a, b))),
            *make_both_orders(lambda a, b: abs(max(subtract_vectors(a, b)))),
        ],
        "That is the sum of the absolute differences. Return only the largest.": (
            knn.manhattan
        ),
        "It subtracts the largest coordinates. Take the differences first, then the "
        "maximum.": lambda a, b: abs(max(a) - max(b)),
        **make_loop_bugs(knn.chebyshev),
        "It compares the absolute difference, but then stores the signed one.": (
            make_both_orders(store_signed_difference)
        ),
    },
)


def are_nonzero_vectors(a, b):
    return are_valid_vectors(a, b) and any(a) and any(b)


def generate_nonzero_pair(rng, size):
    while True:
        a, b = generate_vector_pair(rng, size)
        if are_nonzero_vectors(a, b):
            return a, b


def derive_cosine_distance(a, b):
    dot, norm_a, norm_b, similarity, distance = map(
        format_number,
        [
            compute_dot(a, b),
            compute_norm(a),
            compute_norm(b),
            knn.cosine_similarity(a, b),
            knn.cosine_distance(a, b),
        ],
    )
    return (
        f"a.b = {dot}, |a| = {norm_a}, |b| = {norm_b}, "
        f"similarity {dot} / ({norm_a} * {norm_b}) = {similarity}, distance {distance}"
    )


def make_epsilon_bug(epsilon):
    """Return a cosine distance that adds `epsilon` to its denominator."""
    return lambda a, b: (
        1 - compute_dot(a, b) / (compute_norm(a) * compute_norm(b) + epsilon)
    )


COSINE_DISTANCE_TASK = Task(
    "cosine_distance",
    make_equality_check(knn.cosine_distance),
    examples=[([1, 0], [3, 4]), ([1, 1], [2, 2]), ([1, 2], [-1, -2]), EXAMPLES[2]],
    generate_case=generate_nonzero_pair,
    derive=derive_cosine_distance,
    is_valid_case=are_nonzero_vectors,
    reference_functions=[
        knn.cosine_distance,
        knn.cosine_similarity,
        knn.angular_distance,
    ],
    hints=[
        "You need three dot products: a.b, a.a and b.b.",
        "Divide a.b by the product of the square roots of the other two, with that "
        "product in parentheses. That is the similarity: subtract it from 1.",
    ],
    known_bugs={
        "That is the cosine similarity. The distance is 1 minus it.": knn.cosine_similarity,
        "The operands of the subtraction are swapped. The distance is 1 - similarity.": (
            lambda a, b: -knn.cosine_distance(a, b)
        ),
        "The norms lack their square roots: |a| is the square root of a.a.": (
            lambda a, b: 1 - compute_dot(a, b) / (compute_dot(a, a) * compute_dot(b, b))
        ),
        "x / p * q multiplies by q. Put the product of the norms in parentheses.": (
            make_both_orders(
                lambda a, b: 1 - compute_dot(a, b) / compute_norm(a) * compute_norm(b)
            )
        ),
        "The two norms are added. Multiply them.": (
            lambda a, b: 1 - compute_dot(a, b) / (compute_norm(a) + compute_norm(b))
        ),
        "It subtracts from 1 before it divides. Divide first.": (
            lambda a, b: (1 - compute_dot(a, b)) / (compute_norm(a) * compute_norm(b))
        ),
        "The dot product is not divided by the norms.": lambda a, b: (
            1 - compute_dot(a, b)
        ),
        "The similarity may be negative: opposite directions are at distance 2. Keep its "
        "sign.": [
            lambda a, b: 1 - abs(knn.cosine_similarity(a, b)),
            lambda a, b: min(1, knn.cosine_distance(a, b)),
        ],
        "That is the angle itself. The distance is 1 minus its cosine.": knn.angular_distance,
        "A small constant in the denominator changes the result for vectors with small "
        "norms. Neither vector is zero, so remove it.": [
            make_epsilon_bug(10.0**-power) for power in range(6, 13)
        ],
        **make_rounding_bugs(knn.cosine_distance),
        "len(a) is the number of coordinates. The norm |a| is the square root of a.a.": (
            lambda a, b: 1 - compute_dot(a, b) / (len(a) * len(b))
        ),
    },
)

CATEGORY_SETS = [["a", "b"], ["red", "Red", "green"], ["10", "25"], ["a", "ab", "a "]]


def generate_mixed_pair(rng, size):
    a, b = generate_vector_pair(rng, size)
    for i in range(len(a)):
        if rng.random() < 0.5:
            categories = choose_from_prefix(rng, size, CATEGORY_SETS)
            a[i], b[i] = copy_as_distinct_objects(rng.choices(categories, k=2))
    return a, b


def is_valid_mixed_pair(a, b):
    return are_valid_vectors(a, b) and all(
        isinstance(x, str) == isinstance(y, str) and "" not in (x, y)
        for x, y in zip(a, b)
    )


def derive_mixed_distance(a, b):
    terms = [knn.mixed_distance([x], [y]) for x, y in zip(a, b)]
    return f"the columns add {format_list(terms)}, so {format_number(sum(terms))}"


def make_mixed_distance(
    numeric_term=lambda x, y: abs(x - y),
    categorical_term=lambda x, y: x != y,
    numeric_types=(int, float),
):
    """Return a mixed distance, which is correct unless an argument is given."""
    return lambda a, b: sum(
        numeric_term(x, y) if isinstance(x, numeric_types) else categorical_term(x, y)
        for x, y in zip(a, b)
    )


def compare_parsed_strings(x, y):
    return abs(int(x) - int(y)) if x.isdigit() else x != y


sum_squared_terms = make_mixed_distance(numeric_term=lambda x, y: (x - y) ** 2)

MIXED_DISTANCE_TASK = Task(
    "mixed_distance",
    make_equality_check(knn.mixed_distance),
    examples=[([1.5, "red", "round"], [4, "green", "round"])],
    generate_case=generate_mixed_pair,
    derive=derive_mixed_distance,
    is_valid_case=is_valid_mixed_pair,
    reference_functions=[knn.mixed_distance],
    hints=[
        "Loop over the columns. Each is either numeric or categorical.",
        "isinstance(x, str) distinguishes strings from numbers. Keep one total, to which "
        "both types of column add.",
    ],
    known_bugs={
        "Numbers are treated as categories. Two numbers add their absolute difference.": (
            make_mixed_distance(numeric_types=())
        ),
        "Only one numeric type is recognized. Both int and float are numbers.": [
            make_mixed_distance(numeric_types=int),
            make_mixed_distance(numeric_types=float),
        ],
        "It counts the strings that are equal. Add 1 when they differ.": (
            make_mixed_distance(categorical_term=lambda x, y: x == y)
        ),
        "Categorical columns add nothing. Add 1 for each that differs.": (
            make_mixed_distance(categorical_term=lambda *_: 0)
        ),
        "Equal strings add 1 too. They should add 0.": (
            make_mixed_distance(categorical_term=lambda *_: 1)
        ),
        "`is` tests whether two strings are the same object. Compare them with !=.": (
            make_mixed_distance(categorical_term=lambda x, y: x is not y)
        ),
        MISSING_ABS_FEEDBACK: (
            make_both_orders(make_mixed_distance(numeric_term=lambda x, y: x - y))
        ),
        "The differences are squared. Sum their absolute values, as in Manhattan "
        "distance.": [sum_squared_terms, lambda a, b: sqrt(sum_squared_terms(a, b))],
        "Strings cannot be subtracted. Test each value with isinstance(x, str) first.": (
            make_mixed_distance(numeric_types=object)
        ),
        "The comparison must be case-sensitive: 'Red' differs from 'red'.": (
            make_mixed_distance(categorical_term=lambda x, y: x.lower() != y.lower())
        ),
        "A string of digits is still a category. Do not convert it to a number.": (
            make_mixed_distance(categorical_term=compare_parsed_strings)
        ),
    },
)

TASKS = [
    EUCLIDEAN_TASK,
    MANHATTAN_TASK,
    CHEBYSHEV_TASK,
    COSINE_DISTANCE_TASK,
    MIXED_DISTANCE_TASK,
]
