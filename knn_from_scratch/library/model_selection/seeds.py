"""The `rng` that the library passes to a lesson. It shuffles as scikit-learn does.

Python and numpy's legacy generator share one engine, the Mersenne Twister. They differ
in how a seed fills its state, and in how a shuffle draws an index. Here both are done
numpy's way.
"""

from collections.abc import Callable
from random import Random, getrandbits
from typing import Any

from ..errors import InputValueError
from ..validation import validate_integer

type Seed = int | Random | None


class NumpyShuffler(Random):
    """A generator that shuffles as numpy does, with the bits from `draw_bits`.

    >>> items = list(range(10))
    >>> make_rng(42).shuffle(items)
    >>> items
    [8, 1, 5, 0, 7, 2, 9, 4, 3, 6]
    """

    def __init__(self, draw_bits: Callable[[int], int]) -> None:
        self.draw_bits = draw_bits

    def getrandbits(self, k: int, /) -> int:
        return self.draw_bits(k)

    def shuffle(self, x: Any) -> None:
        """Shuffle `x` by Fisher-Yates, drawing each index by rejection sampling."""
        draw_bits = self.draw_bits
        for i in range(len(x) - 1, 0, -1):
            mask = (1 << i.bit_length()) - 1
            j = draw_bits(32) & mask
            while j > i:
                j = draw_bits(32) & mask
            x[i], x[j] = x[j], x[i]


def make_rng(random_state: Seed) -> Random:
    """Return a shuffler that draws from a seed, a generator, or the `random` module."""
    if random_state is None:
        return NumpyShuffler(getrandbits)
    if not isinstance(random_state, Random):
        random_state = _make_seeded_generator(
            validate_integer(random_state, "random_state", minimum=0)
        )
    return NumpyShuffler(random_state.getrandbits)


def _make_seeded_generator(seed: int) -> Random:
    """Return a generator in the state that numpy gives it for `seed`."""
    if seed >= 2**32:
        raise InputValueError(f"random_state must be below 2**32, not {seed}.")
    state = []
    word = seed
    for i in range(1, 625):  # the Twister's reference initialisation, of 2002
        state.append(word)
        word = (1812433253 * (word ^ (word >> 30)) + i) % 2**32
    rng = Random(0)
    # The format's version, the 624 words and a position at their end, and no saved Gaussian.
    rng.setstate((3, (*state, 624), None))
    return rng
