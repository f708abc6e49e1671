"""A run that can be played, edited and rewound.

It keeps a few thousand checkpoints however long it gets, and replays from the nearest, so any
step is shown exactly.
"""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.data.edits import Revision
from slopewise.data.lazy import lazy
from slopewise.learn.predictor import Predictor
from slopewise.learn.score import HeldOut, training_score
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Leg, Stage
from slopewise.learn.state import State, next_landmark
from slopewise.learn.stepper import UNLIMITED

SLICE_WORK = 4e6  # rough nanoseconds between looks at the commands


@dataclass(frozen=True, eq=False)
class Mark:
    """A checkpoint, and a point of the loss curve."""

    state: State
    coefficients: Floats
    loss: float
    error: float | None  # the share of examples that are wrong
    test_loss: float | None

    @lazy
    def figures(self) -> bytes:
        """The step, the examples and those three as floats, which a long curve joins quickly."""
        figures = (self.state.step, self.state.examples, self.loss, self.error, self.test_loss)
        return np.array(figures, dtype=np.float64).tobytes()


@dataclass(frozen=True, eq=False)
class Progress:
    """A run as plain values: all that a document keeps of it."""

    legs: tuple[Leg, ...]  # a new one for each edit; their first steps ascend
    marks: tuple[Mark, ...]  # one at each leg's first step, among others
    state: State
    ghost: tuple[Mark, ...] = ()  # the future that the last branch left behind

    @property
    def leg(self) -> Leg:
        return self.legs[_leg_index(self.legs, self.state.step)]


class Run:
    _anchor: State | None  # a recent state, from which `previous` has little to replay

    def __init__(self, stage: Stage, progress: Progress) -> None:
        self.legs, self.marks = progress.legs, progress.marks
        self.state, self.ghost = progress.state, progress.ghost
        self._use(stage)

    @classmethod
    def start(cls, revision: Revision, settings: Settings, like: Predictor | None = None) -> "Run":
        stage = Stage(revision, settings, watched=True)
        first = stage.start(like)
        run = cls(stage, Progress((stage.leg,), (), first))
        run._mark()
        return run

    @classmethod
    def resume(cls, progress: Progress) -> "Run":
        return cls(Stage.of(progress.leg, watched=True), progress)

    @property
    def progress(self) -> Progress:
        return Progress(self.legs, self.marks, self.state, self.ghost)

    @property
    def step(self) -> int:
        return self.state.step

    @property
    def ended(self) -> bool:
        return self.state.status is not None and self._next_leg is None

    def advance(self, until: int, updates: int = UNLIMITED) -> None:
        """A short slice of the way to step `until`, or to so many more updates."""
        if self.ended or self.step >= until:
            return
        state, following = self.state, self._next_leg
        landmark = next_landmark(state.step)
        until = min(
            until, landmark, state.step + max(1, int(SLICE_WORK / self.stage.rule.step_work))
        )
        if state.status is None:
            until = min(until, following.first.step) if following else until
            self._anchor, self.state = state, self.stage.advance(state, until, updates)
        if following and (self.state.status or self.step == following.first.step):
            self._jump(following.first)
        elif self.step >= self.marks[-1].state.step and (self.step == landmark or self.ended):
            self._mark()

    def rewind_for(self, step: int) -> None:
        """Move to the best known state from which `advance` can reach this step."""
        mark = self.marks[self.mark_index(step)]
        if not mark.state.step <= self.step <= step:
            self._jump(mark.state)

    def mark_index(self, step: int) -> int:
        return max(0, bisect_right(self.marks, step, key=lambda mark: mark.state.step) - 1)

    def previous(self) -> State | None:
        """The state one step ago, unless an edit lies between."""
        if self.step <= self.stage.leg.first.step:
            return None
        state = self.marks[self.mark_index(self.step - 1)].state
        if self._anchor is not None and state.step < self._anchor.step < self.step:
            state = self._anchor
        if state.step < self.step - 1:
            state = self.stage.stepper.advance(state, self.step - 1 - state.step)
        self._anchor = state
        return state

    def change(self, revision: Revision, settings: Settings) -> None:
        """Go on from here with other data or settings. Any later steps become the ghost."""
        stage = Stage(revision, settings, watched=True)
        step = self.step
        self.state = stage.start() if step == 0 else stage.take_over(self.stage, self.state)
        if self.marks[-1].state.step > step:
            self.ghost = self.marks[self.mark_index(step) :]
        self.legs = (*(leg for leg in self.legs if leg.first.step < step), stage.leg)
        self._use(stage)
        self._mark()

    @property
    def _next_leg(self) -> Leg | None:
        following = _leg_index(self.legs, self.stage.leg.first.step) + 1
        return self.legs[following] if following < len(self.legs) else None

    def _use(self, stage: Stage) -> None:
        self.stage, self.held_out = stage, HeldOut(stage.problem, quick=True)
        self._anchor = None

    def _jump(self, state: State) -> None:
        leg = self.legs[_leg_index(self.legs, state.step)]
        if leg.first.step != self.stage.leg.first.step:
            self._use(Stage.of(leg, watched=True))
        self.state, self._anchor = state, None

    def _mark(self) -> None:
        """Record the present state as the last mark."""
        theta = self.state.theta
        score, test = training_score(self.stage.problem, theta, True), self.held_out.score(theta)
        mark = Mark(
            self.state,
            self.stage.predictor(theta).coefficients,
            score.loss,
            None if score.accuracy is None else 1 - score.accuracy,
            None if test is None else test.loss,
        )
        kept = self.mark_index(self.step - 1) + 1 if self.step else 0
        self.marks = (*self.marks[:kept], mark)


def _leg_index(legs: tuple[Leg, ...], step: int) -> int:
    return bisect_right(legs, step, key=lambda leg: leg.first.step) - 1
