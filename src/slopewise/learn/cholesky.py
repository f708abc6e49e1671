"""Symmetric systems that are safely positive definite. LAPACK takes longer to call than to run."""

import math

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import inlined_sum, kernel


def exceeds(matrix: Floats, floor: Floats) -> bool:
    """Whether matrix − diag(floor) is positive definite."""
    return _solve(matrix.copy(), floor, np.empty(0))


def solve(matrix: Floats, right: Floats) -> Floats | None:
    """None if the matrix is not positive definite."""
    answer = right.copy()
    return answer if _solve(matrix.copy(), np.zeros(len(right)), answer) else None


@inlined_sum
def _dot(a: Floats, b: Floats, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += a[k] * b[k]
    return total


@kernel
def _solve(lower: Floats, floor: Floats, values: Floats) -> bool:
    """In place: the matrix becomes L of LLᵀ, and the values, if any, the solution."""
    for i in range(len(lower)):
        for j in range(i):
            lower[i, j] = (lower[i, j] - _dot(lower[i], lower[j], j)) / lower[j, j]
        pivot = lower[i, i] - floor[i] - _dot(lower[i], lower[i], i)
        if not 0 < pivot < math.inf:
            return False
        lower[i, i] = math.sqrt(pivot)
    for i in range(len(values)):
        values[i] = (values[i] - _dot(lower[i], values, i)) / lower[i, i]
    for i in range(len(values) - 1, -1, -1):
        values[i] /= lower[i, i]
        for j in range(i):
            values[j] -= lower[i, j] * values[i]
    return True
