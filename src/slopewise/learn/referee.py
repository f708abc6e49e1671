"""Says when a run has ended, and why.

Runs are judged at fixed steps only, so where one stops never depends on how it was played.
"""

import math
from dataclasses import replace

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.data.lazy import lazy
from slopewise.learn.algorithms import PERCEPTRON, SQUARED
from slopewise.learn.newton import score_change
from slopewise.learn.optimum import Optimum, Separated, optimum_of, separation_of
from slopewise.learn.separation import margins
from slopewise.learn.state import AGE, LAP, PLACE, SETTLED, State, next_landmark
from slopewise.learn.stepper import Stepper
from slopewise.learn.summary import ROUNDING

BLOW_UP = 1e12  # J has grown by this factor: the run has diverged
_PLAIN_TO_SEE = 0.01  # separable classes: the share of J's whole fall that may be left
_PERFECT_FIT = 1e-8  # J, as a share of that of a model that has learnt nothing
_MANY_ROWS = 20_000


class Referee:
    def __init__(self, stepper: Stepper, first: State) -> None:
        self.stepper, self.first = stepper, first
        self.problem, self.settings, self.rule = stepper.problem, stepper.settings, stepper.rule
        limit = self.settings.steps
        self.last_step = first.step + self.rule.default_steps if limit is None else limit

    def next_check(self, state: State) -> int:
        """Checks come at the ends of passes: each one at first, then about 1% apart."""
        counts_updates = self.settings.steps is None and self.rule.default_updates is not None
        if not (self.rule.tolerance or counts_updates or self.settings.chosen_method == "exact"):
            return self.last_step
        lap = int(state.counters[LAP])
        if self.settings.stop == "change" or not self.settings.descends:
            laps = 1
        else:
            since = lap - int(self.first.counters[LAP])
            laps = next_landmark(since, 8 if self.problem.rows < _MANY_ROWS else 4) - since
        done = int(state.counters[PLACE]) // self.rule.descent.batch_size
        return min(self.last_step, state.step + laps * self.rule.steps_per_lap - done)

    def judge(self, state: State) -> State:
        """For a state at a check, or one that has settled."""
        status = state.status
        settled = bool(state.counters[SETTLED])
        if status is None and settled and self.settings.chosen_method == "exact":
            status = "converged"
        if status is None and self._has_blown_up(state):
            status = "diverged"
        if status is None and self.rule.tolerance > 0 and state.step > self.first.step:
            if self.settings.stop == "change":
                state, status = self._by_change(state, settled)
            elif self.problem.loss == PERCEPTRON:
                status = "converged" if settled else None
            else:
                status = self._by_optimum(state, settled)
        if status is None and (state.step >= self.last_step or self._is_out_of_updates(state)):
            status = "no-optimum" if self.separation else "step-limit"
        return replace(state, status=status) if status else state

    @lazy
    def separation(self) -> Separated | None:
        return separation_of(self.problem)

    @lazy
    def _cost_at_zero(self) -> float:
        return self.problem.sample.cost(np.zeros(self.problem.shape))

    @lazy
    def _usual_score(self) -> float:
        target = self.problem.design.split.target.reach[0] if self.problem.loss == SQUARED else 1
        return float(target) + score_change(self.problem, self.first.theta)

    def _is_out_of_updates(self, state: State) -> bool:
        most = self.rule.default_updates if self.settings.steps is None else None
        return most is not None and state.updates - self.first.updates >= most

    def _has_blown_up(self, state: State) -> bool:
        if not self.settings.descends or (self.problem.loss != SQUARED and not self.problem.l2):
            return False  # bounded slopes cannot feed on themselves
        sample = self.problem.sample
        is_scored_anyway = state.step >= self.last_step and sample is self.problem
        if is_scored_anyway and sample.cost(state.theta) <= BLOW_UP * self._scale_of_cost:
            return False
        if score_change(self.problem, state.theta) < 1e3 * self._usual_score:
            return False
        usual = sample.cost(self.first.theta) + (self._cost_at_zero or self.problem.weight)
        return sample.cost(state.theta) > BLOW_UP * usual

    def _by_change(self, state: State, settled: bool) -> tuple[State, str | None]:
        """Compare J across a whole pass."""
        if state.counters[PLACE]:
            return state, None
        passes = (state.step - self.first.step) / self.rule.steps_per_lap
        before = state.checked_cost if passes > 1 else self.problem.cost(self.first.theta)
        now = self.problem.cost(state.theta)
        stalled = settled or (passes >= 1 and abs(now - before) <= self._cost_allowance(before))
        status = ("no-optimum" if self.separation else "stalled") if stalled else None
        return replace(state, checked_cost=now), status

    def _by_optimum(self, state: State, settled: bool) -> str | None:
        if self.separation:
            return "no-optimum" if self._is_plain_to_see(state, self.separation) else None
        if not self.settings.descends:
            return "converged" if settled else None
        if self.problem.rows > _MANY_ROWS and state.counters[AGE] < min(8, self.last_step):
            return None  # a drag would otherwise solve the whole problem at every move
        optimum = self._optimum
        by_cost = self.settings.judged_by_cost
        if not by_cost and not self._has_the_coefficients(state.theta, optimum):
            return None
        if not by_cost and not self.problem.l1:
            return "converged"
        excess = self.problem.cost(state.theta) - optimum.cost
        return "converged" if excess <= self._cost_allowance(optimum.cost) else None

    def _cost_allowance(self, cost: float) -> float:
        """Relative, with a floor for a perfect fit."""
        return self.rule.tolerance * max(cost, _PERFECT_FIT * self._scale_of_cost)

    @lazy
    def _scale_of_cost(self) -> float:
        """J of a model that has learnt nothing."""
        split = self.problem.design.split
        if self.problem.loss == SQUARED and split.target.deviation[0] > 0:
            return 0.5 * float(split.target.deviation[0]) ** 2 * self.problem.weight
        return self._cost_at_zero or self.problem.cost(self.first.theta)

    def _is_plain_to_see(self, state: State, separation: Separated) -> bool:
        left = self.problem.cost(state.theta) - separation.least_cost
        if left > _PLAIN_TO_SEE * (self._cost_at_zero - separation.least_cost):
            return False
        return bool((margins(self.problem.design, state.theta)[separation.growing] > 0).all())

    def _has_the_coefficients(self, theta: Floats, optimum: Optimum) -> bool:
        error, flat = (theta - optimum.theta).ravel(), self.problem.flat_directions
        if len(flat):  # then any point along these is as good as any other
            error = error - (error @ self._along_flat) @ flat
        in_users_units = error.reshape(theta.shape) @ self.problem.design.basis.to_users
        return bool((np.abs(in_users_units) <= self._allowance).all())

    @lazy
    def _optimum(self) -> Optimum:
        optimum = optimum_of(self.problem)
        assert isinstance(optimum, Optimum)
        return optimum

    @lazy
    def _along_flat(self) -> Floats:
        """Finds the nearest of many optima, where an error in a weight near 0 counts for most."""
        sizes = np.abs(self._optimum.theta).ravel()
        strictness = 1 / (1e-6 + sizes / (sizes.max() or 1))
        inverse = np.linalg.pinv(self.problem.flat_directions * strictness)
        return np.asarray(strictness[:, None] * inverse)

    @lazy
    def _allowance(self) -> Floats:
        """The error allowed in each coefficient: relative, with a floor for those that are 0."""
        design, tolerance, best = self.problem.design, self.rule.tolerance, self._optimum.theta
        sizes = np.sqrt(np.diag(design.gram) / self.problem.rows)
        typical = math.sqrt(2 * self._scale_of_cost / self.problem.weight)
        # How much of each coefficient goes with a change of 1 in the scores.
        leverage = (1 / np.where(sizes > 0, sizes, 1)) @ np.abs(design.basis.to_users)
        rounding = 16 * ROUNDING * np.abs(best * sizes).max() * leverage
        floor = 1e-6 * tolerance * typical * leverage + 16 * rounding
        exact = np.abs(best @ design.basis.to_users)
        return np.asarray(np.where(exact <= floor, floor, np.maximum(tolerance * exact, rounding)))
