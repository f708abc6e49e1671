"""One stretch of a run, with its data and settings fixed, from its first state to its end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats, counted
from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.learn.algorithms import PERCEPTRON, SQUARED
from slopewise.learn.predictor import Predictor
from slopewise.learn.problem import Problem, problem_of
from slopewise.learn.referee import Referee
from slopewise.learn.rule import rule_of
from slopewise.learn.settings import Settings
from slopewise.learn.state import (
    AGE,
    COUNTERS,
    LAP,
    LAP_UPDATES,
    MEMORY_ROWS,
    PLACE,
    POCKET,
    POCKET_WRONG,
    SETTLED,
    State,
)
from slopewise.learn.stepper import UNLIMITED, Stepper


@dataclass(frozen=True, eq=False)
class Leg:
    """What a stage can be built again from. It holds nothing that grows with the data."""

    revision: Revision
    settings: Settings
    first: State
    rows: int
    batch_size: int

    def step_at(self, examples: int) -> int:
        """The last step that has seen no more than this many examples."""
        place = int(self.first.counters[PLACE])
        laps, within = divmod(examples - self.first.examples + place, self.rows)
        per_lap = -(-self.rows // self.batch_size)
        return self.first.step + laps * per_lap + (within - place) // self.batch_size

    def examples_at(self, step: int) -> int:
        place = int(self.first.counters[PLACE])
        per_lap = -(-self.rows // self.batch_size)
        laps, within = divmod(step - self.first.step + place // self.batch_size, per_lap)
        return self.first.examples - place + laps * self.rows + within * self.batch_size


class Stage:
    def __init__(self, revision: Revision, settings: Settings, watched: bool = False) -> None:
        self.revision, self.settings, self.watched = revision, settings, watched
        self.data = revision.data
        self.problem = problem_of(self.data, settings)
        self.rule = rule_of(self.problem, settings, watched)
        self.stepper = Stepper(self.problem, settings, self.rule)

    @classmethod
    def of(cls, leg: Leg, watched: bool = False) -> "Stage":
        stage = cls(leg.revision, leg.settings, watched)
        stage.begin(leg.first)
        return stage

    def begin(self, first: State) -> State:
        self.referee = Referee(self.stepper, first)
        if first.step >= self.referee.last_step:
            first = self.referee.judge(first)
        size = self.rule.descent.batch_size
        self.leg = Leg(self.revision, self.settings, first, self.problem.rows, size)
        return first

    def start(self, like: Predictor | None = None) -> State:
        """Step 0: at the settings' start or, in a race, at the same model as another run."""
        theta = None if like is None else self.carried(like)
        return self.begin(self._fresh(theta, np.zeros(COUNTERS, dtype=np.int64)))

    def take_over(self, before: "Stage", state: State) -> State:
        """Go on from the present model after an edit, so that the picture does not jump."""
        if before.problem is self.problem and before.rule.descent[:-2] == self.rule.descent[:-2]:
            kept = state.copy()  # only the rule for stopping has changed
            kept.counters[SETTLED] = 0
            return self.begin(kept)
        theta = self.carried(before.predictor(state.theta))
        counters = state.counters.copy()
        same_batches = before.rule.descent.batch_size == self.rule.descent.batch_size
        if counters[PLACE] and (not same_batches or counters[PLACE] >= self.problem.rows):
            counters[PLACE] = 0
            counters[LAP] += 1
        counters[AGE] = counters[SETTLED] = 0
        counters[LAP_UPDATES] = counters[PLACE] > 0  # half a pass proves nothing
        return self.begin(self._fresh(theta, counters))

    def carried(self, model: Predictor) -> Floats | None:
        """The same function, as weights of this stage; None if it has other inputs or outputs."""
        design = self.problem.design
        if model.classes != design.split.classes or len(model.basis.shift) != self.data.features:
            return None
        if model.basis is design.basis:
            return model.theta
        with np.errstate(all="ignore"):
            return model.theta @ model.basis.carry(design.basis)

    def advance(self, state: State, until: int, updates: int = UNLIMITED) -> State:
        """Step towards `until`, as far as the next check at most."""
        check = self.referee.next_check(state)
        after = self.stepper.advance(state, min(until, check) - state.step, updates)
        if after.step >= check or (after.counters[SETTLED] and self.settings.descends):
            return self.referee.judge(after)
        return after

    def finish(self, state: State) -> State:
        while state.status is None:
            # In slices, so that Ctrl+C is heard and an overflow is noticed.
            state = self.advance(state, state.step + max(1, int(5e7 / self.rule.step_work)))
        return state

    def predictor(self, theta: Floats) -> Predictor:
        design = self.problem.design
        return Predictor(design.basis, theta, self.problem.loss, design.split.classes)

    def pocket(self, state: State) -> Floats | None:
        """The perceptron's best model so far, if it beats the present one."""
        if not self.rule.descent.pocket_every or not state.counters[POCKET_WRONG] < UNLIMITED:
            return None
        if state.counters[POCKET_WRONG] >= self.problem.losses(state.theta)[1]:
            return None
        return np.array(state.memory[POCKET])

    def answer(self, state: State) -> Floats:
        """θ; but a perceptron that could never stop by itself answers from its pocket."""
        if state.status == "step-limit" and self.settings.steps is None:
            pocket = self.pocket(state)
            return state.theta if pocket is None else pocket
        return state.theta

    @lazy
    def shown(self) -> Problem:
        """The problem with the scaling that the user chose; direct methods scale regardless."""
        if self.problem.design.scaled == self.settings.scaled:
            return self.problem
        return self.problem.twin(self.settings.scaled)

    def as_shown(self, theta: Floats) -> Floats:
        return theta if self.shown is self.problem else self.predictor(theta).coefficients

    def _fresh(self, carried: Floats | None, counters: NDArray[np.int64]) -> State:
        """With an empty memory, at the carried weights or, if they cannot be used, the start."""
        theta = self._start_weights() if carried is None else carried
        state = State(np.ascontiguousarray(theta), np.zeros((MEMORY_ROWS, *theta.shape)), counters)
        if not self.stepper.is_tame(state):
            if carried is None:
                raise InputError("The starting weights are so large that the loss overflows.")
            return self._fresh(None, counters)
        counters[POCKET_WRONG] = UNLIMITED
        if self.rule.descent.pocket_every:
            state.memory[POCKET] = theta
            counters[POCKET_WRONG] = self.problem.losses(state.theta)[1]
        return state

    def _start_weights(self) -> Floats:
        init, design, shape = self.settings.init, self.problem.design, self.problem.shape
        if init == "zeros":
            return np.zeros(shape)
        if init == "random":
            draw = np.random.default_rng(self.settings.seed).standard_normal(shape)
            is_numbers = self.problem.loss == SQUARED and not design.split.classes
            size = design.split.target.divisor()[0] if is_numbers else 1
            if self.problem.loss != PERCEPTRON:  # so that the first line is within sight
                draw *= size / np.sqrt(np.maximum(np.diag(design.gram) / self.problem.rows, 1))
            return draw * design.basis.live_columns
        if len(init) != shape[0] * shape[1]:
            order = "the intercept first" if self.settings.bias else "with no intercept"
            raise InputError(
                f"The start has {counted(len(init), 'weight')}, but this model needs "
                f"{shape[0] * shape[1]:,}, {order}."
            )
        with np.errstate(all="ignore"):
            return np.array(init, dtype=np.float64).reshape(shape) @ design.basis.from_users
