"""Several cores sum the gradient of a long batch, step after step, without the GIL.

At each turn the leader posts θ, and every thread claims parts of the rows until none is left. A
thread writes only in its own seat, and stamps each sum with its turn. So the leader need not
wait for a helper that has been held up: it sums that part again, and the late sum is never read.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slopewise.data.cores import MOST_HELPERS
from slopewise.data.dataset import Floats
from slopewise.learn.block_gradient import sum_gradient
from slopewise.learn.compiled import inlined
from slopewise.learn.descent import SUMMED, SUMMED_FLAT, Scratch
from slopewise.learn.losses import pass_work
from slopewise.learn.machine import claim, peek, post

_LEAST_PART = 2e4  # rough nanoseconds
_MOST_PARTS = 64
_TURN = 256  # a ticket is turn · _TURN + part, and a stamp turn · _TURN + `Case.summed`
_LINGER = 10**6  # looks for work, about 0.3 ms, before a helper leaves
_LONGEST_STAY = 10**4  # parts; Python cannot exit while a helper stays


class Team(NamedTuple):
    seat: int  # of the thread that holds this; the leader's is 0
    parts: int  # 0 if the batch is too short to share
    theta: Floats
    ticket: NDArray[np.int64]  # the next to be claimed
    sums: Floats  # by seat and part
    stamps: NDArray[np.int64]  # likewise


def team_for(loss: int, theta: Floats, rows: int) -> Team:
    """The parts depend on the work alone, so the number of cores changes no digit."""
    most = min(_MOST_PARTS, rows // (64 * len(theta)))  # the sums stay far smaller than the data
    parts = min(int(rows * pass_work(loss, theta) / _LEAST_PART), most) // 4 * 4
    seats = (1 + MOST_HELPERS, parts)
    return Team(
        0,
        parts,
        np.empty(theta.shape),
        np.array([parts]),
        np.empty((*seats, *theta.shape)),
        np.zeros(seats, dtype=np.int64),
    )


@inlined
def lead_turn(loss: int, x: Floats, y: Floats, theta: Floats, scratch: Scratch, team: Team) -> int:
    """Sum the gradient into the scratch space. Gives what `Case.summed` is then."""
    turn, summed, total = peek(team.ticket, 0) // _TURN + 1, SUMMED_FLAT, scratch.gradient
    for j in range(theta.size):
        team.theta.flat[j], total.flat[j] = theta.flat[j], 0
    post(team.ticket, 0, turn * _TURN)
    while _take_a_part(loss, x, y, scratch, team):
        pass
    for part in range(team.parts):
        seat = _who_summed(team, turn, part, patience=x.size * len(theta) // team.parts)
        if seat < 0:
            seat = team.seat
            _sum_part(loss, x, y, scratch, team, turn * _TURN + part)
        for j in range(theta.size):
            total.flat[j] += team.sums[seat, part].flat[j]
        if team.stamps[seat, part] % _TURN == SUMMED:
            summed = SUMMED
    return summed


@inlined
def help_leader(loss: int, x: Floats, y: Floats, scratch: Scratch, team: Team) -> None:
    """It spins between turns, since waking a thread would take as long as the work."""
    idle = taken = 0
    while idle < _LINGER and taken < _LONGEST_STAY:
        idle += 1
        if _take_a_part(loss, x, y, scratch, team):
            idle, taken = 0, taken + 1


@inlined
def _take_a_part(loss: int, x: Floats, y: Floats, scratch: Scratch, team: Team) -> bool:
    if peek(team.ticket, 0) % _TURN >= team.parts:
        return False
    ticket = claim(team.ticket, 0)
    if ticket % _TURN >= team.parts:  # another was quicker
        return False
    _sum_part(loss, x, y, scratch, team, ticket)
    return True


@inlined
def _sum_part(loss: int, x: Floats, y: Floats, scratch: Scratch, team: Team, ticket: int) -> None:
    turn, part = divmod(ticket, _TURN)
    rows = slice(len(y) * part // team.parts, len(y) * (part + 1) // team.parts)
    summed = sum_gradient(loss, x[rows], y[rows], team.theta, team.sums[team.seat, part], scratch)
    post(team.stamps, team.seat * team.parts + part, turn * _TURN + summed)


@inlined
def _who_summed(team: Team, turn: int, part: int, patience: int) -> int:
    """The seat, or −1 if nobody has after so many looks."""
    for _ in range(patience):
        for seat in range(len(team.stamps)):
            if peek(team.stamps, seat * team.parts + part) // _TURN == turn:
                return seat
    return -1
