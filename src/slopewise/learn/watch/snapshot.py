"""One run at one step, with all that the views draw of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats, Indices
from slopewise.learn.account import Account, account_of
from slopewise.learn.predictor import Predictor
from slopewise.learn.problem import Problem
from slopewise.learn.rule import Rule
from slopewise.learn.run import Mark, Progress, Run
from slopewise.learn.score import HeldOut, Score, training_score
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage
from slopewise.learn.state import State
from slopewise.learn.watch.fitness import confusion
from slopewise.learn.wording import ending

TRAIL = 7
CHEAP_STEP = 3e5  # rough nanoseconds: explaining a step takes it again


@dataclass(frozen=True, eq=False)
class Curve:
    """The marks of a run, as columns. What does not apply is None."""

    steps: Floats
    examples: Floats
    loss: Floats
    error: Floats | None
    test_loss: Floats | None  # NaN before there was a test share
    path: Floats  # θ as shown, laid out flat, for the last marks that have its shape

    @classmethod
    def of(cls, marks: Sequence[Mark], problem: Problem) -> "Curve":
        def column(values: list[float | None]) -> Floats | None:
            return None if values[-1] is None else np.array(values, dtype=np.float64)

        alike = [mark.coefficients.shape == problem.shape for mark in marks]
        path = np.full((len(marks), *problem.shape), np.nan)
        if any(alike):
            known = np.array([m.coefficients for m, ok in zip(marks, alike, strict=True) if ok])
            path[alike] = known @ problem.design.basis.from_users
        return cls(
            np.array([mark.state.step for mark in marks], dtype=np.float64),
            np.array([mark.state.examples for mark in marks], dtype=np.float64),
            np.array([mark.loss for mark in marks]),
            column([mark.error for mark in marks]),
            column([mark.test_loss for mark in marks]),
            path.reshape(len(marks), -1),
        )


@dataclass(frozen=True, eq=False)
class Snapshot:
    progress: Progress
    rule: Rule
    problem: Problem  # with the scaling that the user chose
    theta: Floats  # of that problem
    gradient: Floats
    model: Predictor
    previous: Predictor | None  # one step ago
    trail: tuple[Predictor, ...]  # oldest first
    pocket: Predictor | None
    score: Score
    test: Score | None
    confusion: NDArray[np.intp] | None
    account: Account | None
    curve: Curve
    ghost: Curve | None
    path: Floats  # so far, ending at θ

    @property
    def state(self) -> State:
        return self.progress.state

    @property
    def settings(self) -> Settings:
        return self.progress.leg.settings

    @property
    def ending(self) -> str:
        state, settings = self.state, self.settings
        if state.status is None:
            return ""
        return ending(
            state.status, settings.model, settings.chosen_method, state.step, state.updates
        )


class Photographer:
    """Takes snapshots of a run, and reuses what has not changed between them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._known: tuple[object, object] = (None, None)

    def snapshot(self, exact: bool) -> Snapshot:
        """Unless `exact`, anything that would take a pass over large data is estimated."""
        run = self._run
        stage, state = run.stage, run.state
        if self._known[0] is not run.marks or self._known[1] is not stage:
            self._known = (run.marks, stage)
            self._curve = Curve.of(run.marks, stage.shown)
            self._ghost = Curve.of(run.ghost, stage.shown) if run.ghost else None
        small = stage.problem.sample is stage.problem
        before = run.previous() if exact or stage.step_work < CHEAP_STEP else None
        held_out = HeldOut(stage.problem) if exact and not small else run.held_out
        pocket = stage.pocket(state) if exact or small else None
        theta = stage.as_shown(state.theta)
        path, model = self._path(theta), stage.predictor(state.theta)
        return Snapshot(
            progress=run.progress,
            rule=stage.rule,
            problem=stage.shown,
            theta=theta,
            gradient=(stage.shown if exact else stage.shown.sample).gradient(theta),
            model=model,
            previous=None if before is None else stage.predictor(before.theta),
            trail=_trail(stage, path),
            pocket=None if pocket is None else stage.predictor(pocket),
            score=training_score(stage.problem, state.theta, quick=not exact),
            test=held_out.score(state.theta),
            confusion=confusion(stage.problem, model, exact) if model.classes else None,
            account=None if before is None else account_of(stage, before),
            curve=self._curve,
            ghost=self._ghost,
            path=path,
        )

    def _path(self, theta: Floats) -> Floats:
        run = self._run
        earlier = self._curve.path[: run.mark_index(run.step - 1) + 1 if run.step else 0]
        other_shape = np.flatnonzero(np.isnan(earlier[:, 0]))
        earlier = earlier[other_shape[-1] + 1 :] if other_shape.size else earlier
        return np.vstack([earlier, theta.reshape(1, -1)])


def _trail(stage: Stage, path: Floats) -> tuple[Predictor, ...]:
    """Earlier positions, thinned as the run grows so that they do not all lie under the line."""
    change = np.abs(np.diff(path, axis=0)).max(axis=1, initial=0)
    moved: Indices = np.flatnonzero(change > 1e-9 * np.abs(path[-1]).max())
    stride = 1 << max(0, len(moved).bit_length() - 4)
    design, shape = stage.shown.design, stage.shown.shape
    return tuple(
        Predictor(design.basis, path[i].reshape(shape), stage.problem.loss, design.split.classes)
        for i in moved[::stride][-TRAIL:]
    )
