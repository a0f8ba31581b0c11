"""Checks for exercise 6: norms."""

from math import inf, log10

import knn_from_scratch as knn
from knn_from_scratch.grader.task import Task, make_equality_check

from .support.derivations import format_list, format_number, format_sum
from .support.generators import choose_from_prefix, generate_vector_pair
from .support.preconditions import are_valid_vectors
from .support.results import make_rounding_bugs, subtract_vectors


def choose_exponent(rng, size):
    # float("inf") equals inf, but is a different object.
    exponents = [1, 2, inf, 3, 1.5, 4, 2.0, 7, float("inf"), 12]
    return choose_from_prefix(rng, size + 1, exponents)


def is_valid_norm_case(v, p):
    """Return whether p >= 1, and no |v[i]| ** p overflows or underflows a float."""
    if not are_valid_vectors(v) or p < 1:
        return False
    return p == inf or all(x == 0 or p * abs(log10(abs(x))) < 300 for x in v)


def derive_p_norm(v, p):
    absolute_values, norm = [abs(x) for x in v], format_number(knn.p_norm(v, p))
    if p == inf:
        return f"absolute values {format_list(absolute_values)}, maximum {norm}"
    powers = format_sum([x**p for x in absolute_values])
    p = format_number(p)
    return (
        f"sum of absolute values to the power {p}: {powers}; to the power 1/{p}: {norm}"
    )


def make_norm(formula, infinity_norm=knn.max_norm):
    """Return a norm that is formula(v, p) for finite p, and otherwise infinity_norm(v)."""
    return lambda v, p: infinity_norm(v) if p == inf else formula(v, p)


def sum_powers(v, p):
    return sum(abs(x) ** p for x in v)


def make_threshold_bug(max_finite_p):
    """Return a norm that treats every p above `max_finite_p` as infinity."""
    return lambda v, p: knn.p_norm(v, inf if p > max_finite_p else p)


NORM_BUGS = {
    "The p-th root is missing. Raise the sum of powers to 1 / p.": make_norm(
        sum_powers
    ),
    "The sum is divided by p: x ** 1/p means (x ** 1) / p. Put 1 / p in parentheses.": (
        make_norm(lambda v, p: sum_powers(v, p) / p)
    ),
    "It always takes the square root. Take the p-th root.": (
        make_norm(lambda v, p: sum_powers(v, p) ** 0.5)
    ),
    "An odd power preserves the sign. Apply abs to each coordinate first.": [
        make_norm(lambda v, p: sum(x**p for x in v) ** (1 / p), infinity_norm)
        for infinity_norm in (knn.max_norm, max)
    ],
    "abs is applied after the sum, in which powers have already cancelled. Apply it to "
    "each coordinate.": [
        make_norm(formula, infinity_norm)
        for formula in (
            lambda v, p: abs(sum(x**p for x in v)) ** (1 / p),
            lambda v, p: abs(sum(x**p for x in v) ** (1 / p)),
        )
        for infinity_norm in (knn.max_norm, max, lambda v: abs(max(v)))
    ],
    "A large p is not infinity. Only p == math.inf is a special case.": [
        make_threshold_bug(50),
        make_threshold_bug(100),
    ],
    "The formula cannot evaluate p = math.inf. Make that a special case: the largest "
    "absolute value.": lambda v, p: sum_powers(v, p) ** (1 / p),
    "For p = math.inf, a large negative coordinate is ignored. Apply abs before max.": [
        make_norm(knn.p_norm, max),
        make_norm(knn.p_norm, lambda v: abs(max(v))),
    ],
    "`is` tests whether two numbers are the same object. Test p == math.inf.": (
        lambda v, p: knn.max_norm(v) if p is inf else sum_powers(v, p) ** (1 / p)
    ),
    "That is the 1-norm: a root of each term cancels its power. Sum the powers first, "
    "then take one root.": make_norm(lambda v, p: knn.l1_norm(v)),
    "1 // p is floor division. Use 1 / p.": (
        make_norm(lambda v, p: sum_powers(v, p) ** (1 // p))
    ),
    **make_rounding_bugs(knn.p_norm),
}

P_NORM_TASK = Task(
    "p_norm",
    make_equality_check(knn.p_norm),
    examples=[
        ([3, -4], 2),
        ([3, -4], inf),
        ([1, 3, 1, -4], 1),
        ([0, 0], 3),
        ([1, 1], 60),
        ([1, -1], 1000),
    ],
    generate_case=lambda rng, size: (
        generate_vector_pair(rng, size)[0],
        choose_exponent(rng, size),
    ),
    derive=derive_p_norm,
    is_valid_case=is_valid_norm_case,
    reference_functions=[knn.p_norm, knn.minkowski],
    hints=[
        "Evaluate the formula from the inside out. One value of p needs a special case.",
        "If p equals math.inf, return early. Otherwise: abs, the power p, the sum, and "
        "last the power (1 / p), in parentheses.",
    ],
    known_bugs=NORM_BUGS,
)


def is_valid_minkowski_case(a, b, p):
    return are_valid_vectors(a, b) and is_valid_norm_case(subtract_vectors(a, b), p)


def derive_minkowski(a, b, p):
    differences = subtract_vectors(a, b)
    return (
        f"differences {format_list(differences, 24)}; {derive_p_norm(differences, p)}"
    )


def make_induced_distances(norms):
    """Return norm(a - b, p) and norm(b - a, p), for one norm or for each of a list."""
    if not isinstance(norms, list):
        norms = [norms]

    def make_both_orders(norm):
        return [
            lambda a, b, p: norm(subtract_vectors(a, b), p),
            lambda a, b, p: norm(subtract_vectors(b, a), p),
        ]

    return [distance for norm in norms for distance in make_both_orders(norm)]


MINKOWSKI_TASK = Task(
    "minkowski",
    make_equality_check(knn.minkowski),
    examples=[
        ([1, 1], [4, 5], 1),
        ([1, 1], [4, 5], inf),
        ([0, 0], [1, 1], 60),
        ([0, 1], [1, 0], 1000),
    ],
    generate_case=lambda rng, size: (
        *generate_vector_pair(rng, size),
        choose_exponent(rng, size),
    ),
    derive=derive_minkowski,
    is_valid_case=is_valid_minkowski_case,
    reference_functions=[knn.minkowski, knn.p_norm],
    hints=[
        "The distance is the norm of the vector from one point to the other.",
        "Build the list of coordinate differences, and pass it to your p_norm.",
    ],
    known_bugs={
        "That is the difference of two norms. Take the norm of the difference.": [
            lambda a, b, p: knn.p_norm(a, p) - knn.p_norm(b, p),
            lambda a, b, p: abs(knn.p_norm(a, p) - knn.p_norm(b, p)),
        ],
        "Lists do not support subtraction. Subtract coordinate by coordinate.": (
            lambda a, b, p: a - b
        ),
        "It ignores p, and is always Euclidean.": lambda a, b, p: knn.euclidean(a, b),
        **{
            f"The bug is in the norm of the differences. {feedback}": (
                make_induced_distances(norms)
            )
            for feedback, norms in NORM_BUGS.items()
        },
    },
)

TASKS = [P_NORM_TASK, MINKOWSKI_TASK]
