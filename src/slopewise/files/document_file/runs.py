"""Runs in a document. One table holds a run's states: legs' first, marks, ghost, present."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_CLASSES, MAX_WEIGHTS
from slopewise.files.document_file.archive import FLOATS, INTEGERS, Archive, Arrays, Cutter, joined
from slopewise.files.document_file.checks import Damaged, count, field, item, lie_within, require
from slopewise.learn.settings import Settings
from slopewise.learn.state import COUNTERS, MEMORY_ROWS, PLACE, SETTLED, STATUSES, State

if TYPE_CHECKING:
    from slopewise.learn.run import Mark, Progress
    from slopewise.learn.stage import Leg

_ENDINGS = (None, *STATUSES)
_LARGEST_COUNT = 2**62
_LARGEST_WEIGHT = 1e150
_MISFIT = "a run does not agree with its data and settings"


def pack_run(
    progress: "Progress",
    folder: str,
    arrays: Arrays,
    revision_number: Callable[[Revision], int],
    settings_number: Callable[[Settings], int],
) -> dict[str, Any]:
    marks = (*progress.marks, *progress.ghost)
    states = [*(leg.first for leg in progress.legs), *(mark.state for mark in marks)]
    states.append(progress.state)
    scores = [(mark.loss, mark.error, mark.test_loss) for mark in marks]
    columns: Arrays = {
        "shapes": np.array([state.theta.shape for state in states], INTEGERS),
        "counters": np.array([state.counters for state in states], INTEGERS),
        "statuses": np.array([_ENDINGS.index(state.status) for state in states], INTEGERS),
        "checked_costs": np.array([state.checked_cost for state in states], FLOATS),
        "theta": joined([state.theta for state in states], FLOATS),
        "memory": joined([state.memory for state in states], FLOATS),
        "coefficients": joined([mark.coefficients for mark in marks], FLOATS),
        "scores": np.array(scores, FLOATS),  # None becomes NaN
    }
    arrays |= {f"{folder}/{name}": values for name, values in columns.items()}
    legs = [
        {
            "revision": revision_number(leg.revision),
            "settings": settings_number(leg.settings),
            "rows": int(leg.rows),
            "batch_size": int(leg.batch_size),
        }
        for leg in progress.legs
    ]
    return {"legs": legs, "marks": len(progress.marks), "ghost": len(progress.ghost)}


def unpack_run(
    archive: Archive,
    folder: str,
    entry: Any,
    revisions: Sequence[Revision],
    settings: Sequence[Settings],
) -> "Progress":
    from slopewise.learn.run import Progress  # loads Numba
    from slopewise.learn.stage import Leg

    described, kept = field(entry, "legs", list), count(entry, "marks")
    states = _states(archive, folder, len(described) + kept + count(entry, "ghost") + 1)
    marks = _marks(archive, folder, states[len(described) : -1])
    legs = tuple(
        Leg(
            item(revisions, leg.get("revision") if isinstance(leg, dict) else None, "revision"),
            item(settings, leg.get("settings"), "settings"),
            first,
            count(leg, "rows"),
            count(leg, "batch_size"),
        )
        for leg, first in zip(described, states, strict=False)
    )
    progress = Progress(legs, marks[:kept], states[-1], marks[kept:])
    _check_run(progress)
    return progress


def _states(archive: Archive, folder: str, size: int) -> list[State]:
    shapes = archive.array(f"{folder}/shapes", INTEGERS, size, 2)
    counters = archive.array(f"{folder}/counters", INTEGERS, size, COUNTERS)
    statuses = archive.array(f"{folder}/statuses", INTEGERS, size)
    costs = archive.array(f"{folder}/checked_costs", FLOATS, size)
    theta, memory = (Cutter(archive, f"{folder}/{name}", FLOATS) for name in ("theta", "memory"))
    require(((shapes >= 1) & (shapes <= (MAX_CLASSES, MAX_WEIGHTS))).all(), "θ has no such shape")
    require(((counters >= 0) & (counters <= _LARGEST_COUNT)).all(), "a counter is out of range")
    require(lie_within(theta.values, _LARGEST_WEIGHT), "a weight is not a finite number")
    require(np.isfinite(memory.values).all(), "the optimiser's memory is not finite numbers")
    require((costs >= 0).all(), "a cost is negative or not a number")
    states = [
        State(
            theta.take(*shape),
            memory.take(MEMORY_ROWS, *shape),
            own_counters,
            cost,
            item(_ENDINGS, status, "a status"),
        )
        for shape, own_counters, cost, status in zip(
            shapes.tolist(), counters, costs.tolist(), statuses.tolist(), strict=True
        )
    ]
    theta.finish()
    memory.finish()
    return states


def _marks(archive: Archive, folder: str, states: Sequence[State]) -> "tuple[Mark, ...]":
    from slopewise.learn.run import Mark

    scores = archive.array(f"{folder}/scores", FLOATS, len(states), 3)
    coefficients = Cutter(archive, f"{folder}/coefficients", FLOATS)
    require(np.isfinite(coefficients.values).all(), "a coefficient is not a finite number")
    losses, errors = scores[:, 0], scores[:, 1]
    is_sound = (losses >= 0).all() and not (scores < 0).any() and not (errors > 1).any()
    require(is_sound, "a loss or an error rate is out of range")
    marks = tuple(
        Mark(state, coefficients.take(*state.theta.shape), loss, _or_none(error), _or_none(test))
        for state, (loss, error, test) in zip(states, scores.tolist(), strict=True)
    )
    coefficients.finish()
    return marks


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def _check_run(progress: "Progress") -> None:
    starts = [leg.first.step for leg in progress.legs]
    marked = [mark.state.step for mark in progress.marks]
    require(starts[:1] == [0], "a run does not begin at step 0")
    for steps in (starts, marked, [mark.state.step for mark in progress.ghost]):
        require(all(a < b for a, b in pairwise(steps)), "the steps of a run are out of order")
    require(set(starts) <= set(marked), "an edit of a run has no checkpoint")
    for leg in progress.legs:
        _check_leg(leg)
        _check_state(leg.first, leg)
    for state in (*(mark.state for mark in progress.marks), progress.state):
        _check_state(state, progress.legs[bisect_right(starts, state.step) - 1])


def _check_leg(leg: "Leg") -> None:
    from slopewise.learn.problem import problem_of
    from slopewise.learn.rule import batch_size

    require(leg.settings.chosen_method, "a run belongs to a model that takes no steps")
    try:
        problem = problem_of(leg.revision.data, leg.settings)
    except InputError as error:
        raise Damaged(f"a run does not suit its data ({str(error).removesuffix('.')})") from error
    expected = (problem.shape, problem.rows, batch_size(problem, leg.settings))
    require((leg.first.theta.shape, leg.rows, leg.batch_size) == expected, _MISFIT)


def _check_state(state: State, leg: "Leg") -> None:
    require(state.theta.shape == leg.first.theta.shape, _MISFIT)
    place, settled = int(state.counters[PLACE]), int(state.counters[SETTLED])
    seen = state.examples - leg.first.examples
    require(
        place == (int(leg.first.counters[PLACE]) + seen) % leg.rows
        and place % leg.batch_size == 0
        and state.examples == leg.examples_at(state.step)
        and max(state.age, state.updates) <= state.step
        and settled <= 1,
        "the counters of a run contradict each other",
    )
    # Such a run could neither take a step nor end.
    overran = leg.settings.steps is not None and state.step > leg.settings.steps
    stuck = overran or (settled and leg.settings.descends)
    require(state.status or not stuck, "a run that has ended does not say why")
