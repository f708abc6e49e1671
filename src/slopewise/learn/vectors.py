"""Arithmetic on rows, written so that the processor does four numbers at once."""

from slopewise.data.dataset import Floats
from slopewise.learn.compiled import inlined, inlined_sum
from slopewise.learn.lanes import (
    Lanes,
    add_into,
    lane,
    load,
    multiply_add,
    repeat,
    store,
    totals,
    zeros_for,
)
from slopewise.learn.machine import prefetch, stack_row

NARROW = 4  # so few weights fit in registers, if the compiler knows how many there are


@inlined
def dot(theta: Floats, k: int, x: Floats, i: int, width: int) -> float:
    """θ[k] · x[i]. The last terms are spelled out, since a short loop would not be unrolled."""
    a, b, done = k * width, i * width, width - width % 4 if width > NARROW else 1
    total = 0.0 if width > NARROW else theta.flat[a] * x.flat[b]
    if done < width:
        total += theta.flat[a + done] * x.flat[b + done]
    if done + 1 < width:
        total += theta.flat[a + done + 1] * x.flat[b + done + 1]
    if done + 2 < width:
        total += theta.flat[a + done + 2] * x.flat[b + done + 2]
    if width <= NARROW:
        return total
    sums = load(theta, a) * load(x, b)
    for j in range(4, done, 4):
        sums = sums + load(theta, a + j) * load(x, b + j)
    return (lane(sums, 0) + lane(sums, 2)) + (lane(sums, 1) + lane(sums, 3)) + total


@inlined_sum
def add_scaled(total: Floats, k: int, factor: float, x: Floats, i: int, width: int) -> None:
    """total[k] += factor · x[i]."""
    a, b, done = k * width, i * width, width - width % 4 if width > NARROW else 1
    if width > NARROW:
        for j in range(0, done, 4):
            store(total, a + j, multiply_add(repeat(factor), load(x, b + j), load(total, a + j)))
    else:
        total.flat[a] += factor * x.flat[b]
    if done < width:
        total.flat[a + done] += factor * x.flat[b + done]
    if done + 1 < width:
        total.flat[a + done + 1] += factor * x.flat[b + done + 1]
    if done + 2 < width:
        total.flat[a + done + 2] += factor * x.flat[b + done + 2]


@inlined
def fours_in(width: int) -> int:
    """Whole fours of columns that leave one to four at the end."""
    return (width - 1) // 4


@inlined
def four_dots(theta: Floats, x: Floats, i: int, width: int, fours: int, ends: Lanes) -> Lanes:
    """θ[0] · x[i] and the next three. `ends` is `last_weights(θ)`. Rounds unlike `dot`."""
    at = i * width + width - 4
    a, b = ends * load(x, at), ends * load(x, at + width)
    c, d = ends * load(x, at + 2 * width), ends * load(x, at + 3 * width)
    for j in range(0, 4 * fours, 4):
        at, weights = i * width + j, load(theta, j)
        if fours > 2:  # the processor does not foresee four long rows that are read side by side
            prefetch(x, (i + 8) * width + 4 * j)
            prefetch(x, (i + 8) * width + 4 * j + 8)
        a, b = multiply_add(weights, load(x, at), a), multiply_add(weights, load(x, at + width), b)
        c = multiply_add(weights, load(x, at + 2 * width), c)
        d = multiply_add(weights, load(x, at + 3 * width), d)
    return totals(a, b, c, d)


@inlined
def last_weights(theta: Floats, width: int) -> Lanes:
    """The last four, with 0 for those that whole fours from the start have reached already."""
    ends = stack_row(4)
    for k in range(4):
        ends[0, k] = theta.flat[width - 4 + k] if k >= -width % 4 else 0.0
    return load(ends, 0)


@inlined
def _four_rows(factors: tuple[Lanes, ...], i: int, x: Floats, j: int, width: int) -> Lanes:
    """Σ factor · x over the rows from i and the columns from j, four of each."""
    at = i * width + j
    total = factors[0] * load(x, at)
    total = multiply_add(factors[1], load(x, at + width), total)
    total = multiply_add(factors[2], load(x, at + 2 * width), total)
    return multiply_add(factors[3], load(x, at + 3 * width), total)


@inlined
def add_rows(total: Floats, factors: Floats, x: Floats, width: int, fours: int) -> None:
    """total[0] += Σ factors[i] · x[i]."""
    # The last columns come with some already counted or, in a narrow x, with the next row's.
    done, last, ends = 4 * fours, max(width - 4, 0), zeros_for(x)
    rows = max(0, len(x) - (3 if width < 4 else 0)) // 4 * 4
    for i in range(0, rows, 4):
        f = factors.flat
        four = repeat(f[i]), repeat(f[i + 1]), repeat(f[i + 2]), repeat(f[i + 3])
        for j in range(0, done, 4):
            add_into(total, j, _four_rows(four, i, x, j, width))
        ends = ends + _four_rows(four, i, x, last, width)
    for j in range(done, width):
        total.flat[j] += lane(ends, j - last)
    for i in range(rows, len(x)):
        add_scaled(total, 0, factors.flat[i], x, i, width)
