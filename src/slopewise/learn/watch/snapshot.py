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
    """The marks of a run, a row each. What does not apply to a mark is NaN."""

    table: Floats  # the step, examples, loss, error and test loss, then θ as shown, laid out flat

    @classmethod
    def of(cls, marks: Sequence[Mark], problem: Problem) -> "Curve":
        shape, size = problem.shape, problem.is_weight.size
        table = np.full((len(marks), 5 + size), np.nan)
        if alike := [i for i, mark in enumerate(marks) if mark.coefficients.shape == shape]:
            thetas = np.concatenate([marks[i].coefficients for i in alike])
            table[alike, 5:] = (thetas @ problem.design.basis.from_users).reshape(-1, size)
        table[:, :5] = np.frombuffer(b"".join([mark.figures for mark in marks])).reshape(-1, 5)
        return cls(table)

    @property
    def steps(self) -> Floats:
        return self.table[:, 0]

    @property
    def examples(self) -> Floats:
        return self.table[:, 1]

    @property
    def loss(self) -> Floats:
        return self.table[:, 2]

    @property
    def error(self) -> Floats | None:
        return None if np.isnan(self.table[-1, 3]) else self.table[:, 3]

    @property
    def test_loss(self) -> Floats | None:
        return None if np.isnan(self.table[-1, 4]) else self.table[:, 4]

    @property
    def path(self) -> Floats:
        return self.table[:, 5:]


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
        state = self.state
        return (
            ending(state.status, self.settings, state.step, state.updates) if state.status else ""
        )


class Photographer:
    """Takes snapshots of a run, and reuses what has not changed between them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._marks: tuple[Mark, ...] = ()
        self._stage: Stage | None = None
        self._models: dict[bytes, Predictor] = {}

    def snapshot(self, exact: bool) -> Snapshot:
        """Unless `exact`, anything that would take a pass over large data is estimated."""
        run = self._run
        stage, state = run.stage, run.state
        self._follow_marks()
        small = stage.problem.sample is stage.problem
        before = run.previous() if exact or stage.rule.step_work < CHEAP_STEP else None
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
            trail=self._trail(path),
            pocket=None if pocket is None else stage.predictor(pocket),
            score=training_score(stage.problem, state.theta, quick=not exact),
            test=held_out.score(state.theta),
            confusion=confusion(stage.problem, model, exact) if model.classes else None,
            account=None if before is None else account_of(stage, before),
            curve=self._curve,
            ghost=self._ghost,
            path=path,
        )

    def _follow_marks(self) -> None:
        run, known = self._run, len(self._marks)
        stage, marks = run.stage, run.marks
        if (
            stage is not self._stage
            or len(marks) < known
            or marks[known - 1] is not self._marks[-1]
        ):
            self._curve, self._models = Curve.of(marks, stage.shown), {}
            self._ghost = Curve.of(run.ghost, stage.shown) if run.ghost else None
        elif len(marks) > known:
            added = Curve.of(marks[known:], stage.shown)
            self._curve = Curve(np.vstack([self._curve.table, added.table]))
        self._marks, self._stage = marks, stage

    def _path(self, theta: Floats) -> Floats:
        run = self._run
        earlier = self._curve.path[: run.mark_index(run.step - 1) + 1 if run.step else 0]
        other_shape = np.flatnonzero(np.isnan(earlier[:, 0]))
        earlier = earlier[other_shape[-1] + 1 :] if other_shape.size else earlier
        return np.vstack([earlier, theta.reshape(1, -1)])

    def _trail(self, path: Floats) -> tuple[Predictor, ...]:
        """Earlier positions, thinned as the run grows so that they do not all lie under the line.

        One that stays in the trail stays the same object, so that views need not redraw it.
        """
        change = np.abs(np.diff(path.T.copy())).max(axis=0)  # along short rows, max is slow
        moved: Indices = np.flatnonzero(change > 1e-9 * np.abs(path[-1]).max())
        stride = 1 << max(0, len(moved).bit_length() - 4)
        problem, known = self._run.stage.shown, self._models
        basis, classes = problem.design.basis, problem.design.split.classes
        self._models = {
            (key := theta.tobytes()): known.get(key)
            or Predictor(basis, theta.reshape(problem.shape), problem.loss, classes)
            for theta in path[moved[::stride][-TRAIL:]]
        }
        return tuple(self._models.values())
