"""All that a run must remember to go on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats

# The counters. AGE is steps since the last edit; LAP is the pass, and PLACE the place in it.
STEP, AGE, LAP, PLACE, EXAMPLES, UPDATES, LAP_UPDATES, SETTLED, POCKET_WRONG = range(9)
COUNTERS = 9

# The memory: these arrays, each shaped like θ.
VELOCITY, SQUARES, L1_TAKEN, L1_ALLOWED, POCKET = range(5)
MEMORY_ROWS = 5

STATUSES = ("converged", "stalled", "step-limit", "diverged", "no-optimum")


@dataclass(frozen=True, eq=False)
class State:
    theta: Floats  # as trained: a row for each output
    memory: Floats
    counters: NDArray[np.int64]
    checked_cost: float = 0.0  # J after the last pass, for the "hardly changes" rule
    status: str | None = None  # set once the run has ended

    @property
    def step(self) -> int:
        return int(self.counters[STEP])

    @property
    def age(self) -> int:
        return int(self.counters[AGE])

    @property
    def examples(self) -> int:
        return int(self.counters[EXAMPLES])

    @property
    def updates(self) -> int:
        return int(self.counters[UPDATES])

    def copy(self) -> "State":
        return State(self.theta.copy(), self.memory.copy(), self.counters.copy(), self.checked_cost)


def next_landmark(count: int, bits: int = 8) -> int:
    """Every number up to 2**bits, then ever sparser: a billion holds only a few thousand."""
    spacing = 1 << max(0, count.bit_length() - bits)
    return (count // spacing + 1) * spacing
