"""What can be known of a run before it is played: its target, its troubles and its length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import PERCEPTRON
from slopewise.learn.diagnoses import Note, diagnose, stable_limit
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.predictor import Predictor
from slopewise.learn.problem import Problem
from slopewise.learn.rule import default_rate
from slopewise.learn.stage import Leg, Stage
from slopewise.learn.state import State, next_landmark

_TRIAL_WORK = 1.5e8  # rough nanoseconds
_DULL = 0.003  # what is left of the loss's fall when the line has all but stopped moving
_ENDLESS_MISTAKES = 40  # worth watching, of a perceptron that does not stop


@dataclass(frozen=True, eq=False)
class Outlook:
    problem: Problem  # with the scaling that the user chose
    horizon: float  # the length of the interesting part: steps, mistakes or a race's examples
    converges: bool  # within the trial
    trial: Floats  # the path of a trial run: θ as shown, laid out flat
    anchor: Floats  # θ*, as shown; without one, a θ far along the trial
    optimum: Predictor | None
    least_cost: float | None
    rate_limit: float | None
    usual_rate: float  # of these settings or, if they take no gradient steps, of batch descent
    notes: tuple[Note, ...] = ()


def outlook_of(legs: Sequence[Leg], status: str | None) -> Iterator[Outlook | None]:
    """For the first leg, in a race with the others. The notes, which may be slow, come last."""
    stage = Stage.of(legs[0])
    states, interesting = _trial(stage)
    first = states[0]
    horizon = float(interesting.step - first.step)
    if len(legs) > 1:
        horizon = max(_trial(Stage.of(leg))[1].examples for leg in legs)
    elif stage.problem.loss == PERCEPTRON and stage.settings.stochastic:
        stops = states[-1].status == "converged"
        horizon = states[-1].updates - first.updates if stops else _ENDLESS_MISTAKES
    yield None
    optimum = optimum_of(stage.problem)
    best = optimum if isinstance(optimum, Optimum) else None
    anchor = stage.as_shown(best.theta if best else interesting.theta).ravel()
    if (
        best
        and stage.settings.descends
        and not stage.problem.l1
        and states[-1].status != "diverged"
    ):
        flat = stage.problem.flat_directions  # of many equal optima, the one that it heads for
        anchor = anchor + flat @ (states[-1].theta.ravel() - anchor) @ flat
    outlook = Outlook(
        problem=stage.shown,
        horizon=max(horizon, 1),
        converges=states[-1].status == "converged",
        trial=np.array([stage.as_shown(state.theta).ravel() for state in states]),
        anchor=anchor,
        optimum=stage.predictor(best.theta) if best else None,
        least_cost=best.cost if best else None,
        rate_limit=stable_limit(stage),
        usual_rate=default_rate(stage.shown, stage.settings),
    )
    if stage.problem.sample is not stage.problem:
        yield outlook
    yield replace(outlook, notes=tuple(diagnose(stage, status)))


def _trial(stage: Stage) -> tuple[list[State], State]:
    """States along a quick run, and the one after which there is little more to see."""
    states = [stage.leg.first]
    start = states[0].step
    most = max(
        2, int(_TRIAL_WORK / (stage.rule.step_work * (1 if stage.settings.descends else 10)))
    )
    most = min(most, 300) if stage.rule.schedule == "search" else most
    while (state := states[-1]).status is None and state.step - start < most:
        until = start + min(most, next_landmark(state.step - start, bits=3))
        after = stage.stepper.advance(state, min(until, stage.referee.last_step) - state.step)
        is_last = after.step >= stage.referee.last_step
        small = stage.problem.sample is stage.problem
        states.append(stage.referee.judge(after) if small or is_last else after)
        if after.step == state.step:
            break
    if stage.problem.loss == PERCEPTRON or states[-1].status == "diverged":
        return states, states[-1]
    costs = np.array([stage.problem.sample.cost(state.theta) for state in states])
    above = costs - costs.min()
    lively = np.flatnonzero(above > _DULL * above.max())
    end = min(int(lively[-1]) + 1, int(costs.argmin())) if lively.size else 0
    return states, states[end or -1]
