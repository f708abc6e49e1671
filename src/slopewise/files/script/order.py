"""The script's lines for the order of the examples."""

from slopewise.files.script.source import Source
from slopewise.learn.descent import Descent
from slopewise.learn.shuffle import LEAST_BITS, MULTIPLIER

_SCRAMBLE = f'''
    def scramble(value, key, bits):
        """A one-to-one map of the numbers below 2**bits."""
        value = (value + key) * {MULTIPLIER:#x} & (2**bits - 1)
        return value ^ (value >> (bits + 1) // 2)
'''
_SHUFFLED = f'''
    def shuffled(m, lap):
        """Slopewise's order of m examples in one pass."""
        bits = max({LEAST_BITS}, (m - 1).bit_length())
        order = np.arange(2**bits, dtype=np.uint64)
        key = scramble(scramble(SEED, 0, 32), 1, 32)
        for _ in range(4):
            key = scramble(scramble(key, lap, 32), 1, 32)
            order = scramble(order, key, bits)
        return order[order < m].astype(int)
'''


def add_batches(source: Source, rule: Descent) -> str:
    """Gives the name of the generator."""
    if rule.seed >= 0:
        source.constant("SEED", rule.seed, "of the shuffle")
        source.helper(_SCRAMBLE)
        source.helper(_SHUFFLED)
    name, handing_out = "examples", ["yield from order[place:].tolist()"]
    if rule.batch_size > 1:
        source.constant("BATCH_SIZE", rule.batch_size)
        name = "batches"
        handing_out = [
            "for first in range(place, m, BATCH_SIZE):",
            "    yield order[first : first + BATCH_SIZE]",
        ]
    lines = [
        "order = shuffled(m, lap)" if rule.seed >= 0 else "order = np.arange(m)",
        *handing_out,
        "lap, place = lap + 1, 0",
    ]
    source.helper("\n        ".join([f"def {name}(m, lap=0, place=0):\n    while True:", *lines]))
    return name
