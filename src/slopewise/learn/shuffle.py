"""The seeded order of each pass.

It is a function of the seed and the pass alone, so replay needs no generator state, and it is
the same on every machine and in an exported script.
"""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import inlined
from slopewise.learn.machine import prefetch, stack_row

MULTIPLIER: Final = 0x9E3779B1
LEAST_BITS: Final = 6
_WORD: Final = 0xFFFFFFFF
_LOOK_AHEAD: Final = 12
_BLOCK: Final = 1 << LEAST_BITS


@inlined
def _scramble(value: int, key: int, bits: int) -> int:
    """A one-to-one map of the numbers below 2**bits."""
    word = np.uint32  # said at every turn, or the compiler would not work in 32 bits
    mixed = word(word(word(value + key) * word(MULTIPLIER)) & word((1 << bits) - 1))
    return int(word(mixed ^ word(mixed >> word((bits + 1) // 2 & 31))))


@inlined
def _next_key(key: int, lap: int) -> int:
    return _scramble(_scramble(key, lap & _WORD, 32), 1, 32)


@inlined
def fill_order(order: NDArray[np.uint32], count: int, seed: int, lap: int) -> None:
    """Scramble all numbers of enough bits and keep those below `count`; needs one spare slot."""
    bits = LEAST_BITS
    while (1 << bits) < count:
        bits += 1
    a = _next_key(_next_key(seed, 0), lap)
    b = _next_key(a, lap)
    c = _next_key(b, lap)
    d = _next_key(c, lap)
    kept, rows = 0, stack_row(_BLOCK)[0].view(np.uint32)
    for first in range(0, 1 << bits, _BLOCK):
        for j in range(_BLOCK):  # in a loop of its own, this vectorises
            row = _scramble(_scramble(first + j, a, bits), b, bits)
            rows[j] = _scramble(_scramble(row, c, bits), d, bits)
        for j in range(_BLOCK):
            order.flat[kept] = rows[j]
            kept += rows[j] < count


@inlined
def example_at(order: NDArray[np.uint32], place: int, x: Floats, y: Floats, width: int) -> int:
    """The row at this place in the pass. Memory is slow, so a later one is sent for now."""
    ahead = int(order.flat[min(place + _LOOK_AHEAD, len(y) - 1)])
    prefetch(y, ahead)
    for j in range(0, width + 7, 8):
        prefetch(x, ahead * width + min(j, width - 1))
    return int(order.flat[place])
