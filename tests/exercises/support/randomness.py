"""Checks that an implementation is random, with `rng` as its only random source."""

from random import Random

from knn_from_scratch.grader.task import CheckFailure, are_close

USE_RNG_FEEDBACK = (
    "The result is not determined by rng's seed. Take all randomness from rng's own "
    "methods, such as rng.shuffle, and none from the random module's functions."
)
SEED_COUNT = 60


class SeededRandom(Random):
    """A Random whose repr is the call that constructs it."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.initial_seed = seed

    def __repr__(self):
        return f"Random({self.initial_seed})"

    def __deepcopy__(self, memo):
        # Implementations draw only from copies, so the original is in its initial state.
        return SeededRandom(self.initial_seed)


def generate_rng(rng):
    return SeededRandom(rng.randrange(10))


def shuffle_copy(items, rng):
    return rng.sample(list(items), len(items))


def expect_reproducible(implementation, *case):
    """Raise CheckFailure if calls with equal arguments, seed included, differ."""
    first_result = implementation(*case)
    for _ in range(3):
        if not are_close(first_result, implementation(*case)):
            message = "but another call with the same seed selected other rows"
            raise CheckFailure(message, "not reproducible")


def expect_random_selection(select, indices, description):
    """Raise CheckFailure unless select(rng) gives many different subsets of `indices`.

    Over SEED_COUNT seeds, no index may be in every subset, or in none. `description`
    names the selected rows in the message.
    """
    subsets = {frozenset(select(SeededRandom(seed))) for seed in range(SEED_COUNT)}
    if len(subsets) == 1:
        message = f"and selects the same {description} for all {SEED_COUNT} seeds tried"
        raise CheckFailure(message, "seed ignored")
    for index in indices:
        count = sum(index in subset for subset in subsets)
        if count in (0, len(subsets)):
            frequency = "always" if count else "never"
            raise CheckFailure(
                f"but over {SEED_COUNT} seeds, row {index} is {frequency} among the "
                f"{description}",
                "biased",
            )
    if len(subsets) <= len(indices):
        raise CheckFailure(
            f"but {SEED_COUNT} seeds gave only {len(subsets)} different sets of "
            f"{description}",
            "few subsets",
        )
