"""Takes steps of one method on one problem, from any state. Knows nothing of when to stop."""

from dataclasses import replace

import numpy as np

from slopewise.data.cores import Helpers
from slopewise.learn.descent import Descent, Scratch
from slopewise.learn.newton import NewtonStep, newton_step
from slopewise.learn.optimum import Optimum, has_arrived, optimum_of
from slopewise.learn.passes import descend
from slopewise.learn.problem import Problem
from slopewise.learn.rule import Rule
from slopewise.learn.settings import Settings
from slopewise.learn.state import AGE, EXAMPLES, LAP, SETTLED, STEP, UPDATES, State
from slopewise.learn.summary import ROUNDING
from slopewise.learn.team import team_for

UNLIMITED = 2**62
_LARGEST_SCORE = 1e120  # its square, summed, is still finite
_HARMLESS = 1e30  # a weight, on the largest features that the limits allow
_LARGEST_PENALTY = 1e280


def _scratch(shape: tuple[int, ...], shuffled: int) -> Scratch:
    order = np.empty(shuffled, dtype=np.uint32)
    return Scratch(np.empty(shape), np.empty(shape[0]), order, np.array([-1]))


class Stepper:
    """Holds scratch space, so each thread needs its own."""

    def __init__(self, problem: Problem, settings: Settings, rule: Rule) -> None:
        self.problem, self.settings, self.rule = problem, settings, rule
        self.scratch = _scratch(problem.shape, problem.rows + 1 if rule.descent.seed >= 0 else 0)
        shared = (
            problem.rows if rule.descent.batch_size == problem.rows and settings.descends else 0
        )
        self.team, self._helpers = team_for(problem.loss, self.scratch.gradient, shared), Helpers()

    def advance(self, state: State, steps: int, updates: int = UNLIMITED) -> State:
        """If θ would overflow on the way, the last state before that, marked as diverged."""
        after = self._take(state, steps, updates)
        if self.is_tame(after):
            return after
        while steps > 1:
            half = self._take(state, steps // 2, UNLIMITED)
            state, steps = (half, steps - steps // 2) if self.is_tame(half) else (state, steps // 2)
        return replace(state, status="diverged")

    def is_tame(self, state: State) -> bool:
        if all(np.vdot(each, each) < _HARMLESS**2 for each in (state.theta, state.memory)):
            return True
        size = float(np.abs(state.theta).max())
        if not (size < 1e150 and size * size * self.problem.l2 < _LARGEST_PENALTY):
            return False
        if not np.isfinite(state.memory).all():
            return False
        if size * self.problem.design.reach.sum() < _LARGEST_SCORE:
            return True
        with np.errstate(all="ignore"):  # a huge weight is harmless on a tiny feature
            scores = self.problem.design.sample.x @ state.theta.T
        return bool(np.abs(scores).max() < _LARGEST_SCORE)

    def descend(self, state: State, rule: Descent, steps: int, updates: int = UNLIMITED) -> State:
        after, design = state.copy(), self.problem.design
        arrays = (design.x, design.y, after.theta, after.memory, after.counters)

        def assist(seat: int) -> None:
            scratch = _scratch(self.problem.shape, 0)
            descend(*arrays, scratch, self.team._replace(seat=seat), rule, 0, 0)

        if self.team.parts:
            self._helpers.call(assist)
        descend(*arrays, self.scratch, self.team, rule, steps, updates)
        return after

    def search(self, state: State) -> tuple[State, float]:
        """Backtracking: halve the rate until J falls by half of what its slope promised."""
        rate, before = self.rule.descent.rate, self.problem.cost(state.theta)
        while True:
            after = self.descend(state, self.rule.descent._replace(rate=rate), 1)
            if rate < 1e-300 or (self.is_tame(after) and self._falls(state, before, after, rate)):
                return after, rate
            rate /= 2

    def _falls(self, state: State, cost: float, after: State, rate: float) -> bool:
        moved = after.theta - state.theta
        promised = float(np.vdot(moved, moved)) / rate
        spare = cost - self.problem.cost(after.theta) - promised / 2
        if abs(spare) > 64 * ROUNDING * cost:
            return spare > 0
        # The fall is lost in J's rounding. On a bowl, the change of gradient tells the same.
        turn = self.problem.gradient(after.theta) - self.problem.gradient(state.theta)
        return float(np.vdot(turn, moved)) <= promised * (1 + 1e-9)

    def _take(self, state: State, steps: int, updates: int) -> State:
        if self.settings.descends and self.rule.schedule != "search":
            return self.descend(state, self.rule.descent, steps, updates)
        for _ in range(min(steps, updates)):
            state = self.search(state)[0] if self.settings.descends else self._solve(state)
        return state

    def newton(self, state: State) -> NewtonStep:
        to_the_end = self.settings.steps is None and self.settings.stop == "optimum"
        return newton_step(self.problem, state.theta, rough=to_the_end)

    def _solve(self, state: State) -> State:
        counters = state.counters.copy()
        counters[[STEP, AGE, LAP, UPDATES]] += 1
        counters[EXAMPLES] += self.problem.rows
        if self.settings.chosen_method == "exact":
            optimum = optimum_of(self.problem)
            assert isinstance(optimum, Optimum)
            theta, counters[SETTLED] = optimum.theta, 1
        else:
            step = self.newton(state)
            theta, counters[SETTLED] = step.theta, has_arrived(self.problem, step)
        return replace(state, theta=theta, counters=counters)
