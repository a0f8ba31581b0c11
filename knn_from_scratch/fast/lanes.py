"""Many small integers side by side in one Python integer, each in a lane of 32 bits.

One addition or multiplication then applies to every lane, as long as none overflows. In
decimal, with three digits to a lane: 1_002_003 * 7 + 10_020_030 = 17_034_051.
"""

import math
import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import cast

TOP_BIT = 2**31
TOP_BIT_BYTE = 0x80
LANE_BYTES = 4

# On integers, math.sumprod is exact, and its result is an integer.
sum_products = cast(Callable[[Iterable[int], Iterable[int]], int], math.sumprod)


def pack_lanes(values: Iterable[int]) -> int:
    """Return one integer with a lane for each of these non-negative values."""
    return int.from_bytes(array("I", values), sys.byteorder)


def find_byte(data: bytes, value: int) -> Iterator[int]:
    """Yield each index at which `data` holds `value`, in increasing order."""
    index = data.find(value)
    while index >= 0:
        yield index
        index = data.find(value, index + 1)


class Lanes:
    """Reads integers of `count` lanes, in which every value is below TOP_BIT.

    >>> Lanes(4).find_smallest_lanes(pack_lanes([30, 10, 21, 20]), 2, lambda value: value + 1)
    [(10, 1), (20, 3), (21, 2)]
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self.ones = pack_lanes([1] * count)
        self.top_bits = TOP_BIT * self.ones

    def find_smallest_lanes(
        self, packed: int, k: int, add_margin: Callable[[int], int]
    ) -> list[tuple[int, int]]:
        """Return sorted (value, lane) pairs, up to add_margin(the k-th smallest value)."""
        values = array("I", self._convert_to_bytes(packed))
        # A sample gives a threshold that excludes most lanes. Its k-th smallest value is
        # certain to admit k lanes, and a smaller one usually does.
        stride = math.isqrt(self.count // k)
        sample = sorted(values[::stride])
        optimistic_rank = min(k, 2 + int(1.5 * k / stride))
        threshold = sample[optimistic_rank - 1]
        pairs = self._find_lanes_at_most(packed, values, add_margin(threshold))
        if len(pairs) < k or pairs[k - 1][0] > threshold:
            pairs = self._find_lanes_at_most(packed, values, add_margin(sample[k - 1]))
        limit = add_margin(pairs[k - 1][0])
        return pairs[: bisect_right(pairs, (limit, self.count))]

    def _find_lanes_at_most(
        self, packed: int, values: array[int], limit: int
    ) -> list[tuple[int, int]]:
        """Return sorted (value, lane) pairs for the values that are at most `limit`."""
        # TOP_BIT + limit - value keeps its top bit exactly when value <= limit.
        limits = (TOP_BIT + min(limit, TOP_BIT - 1)) * self.ones
        flags = self._convert_to_bytes((limits - packed) & self.top_bits)
        lanes = [index // LANE_BYTES for index in find_byte(flags, TOP_BIT_BYTE)]
        return sorted([(values[lane], lane) for lane in lanes])

    def _convert_to_bytes(self, packed: int) -> bytes:
        return packed.to_bytes(LANE_BYTES * self.count, sys.byteorder)
