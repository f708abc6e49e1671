"""Runs that move together. One run is a race of one."""

from collections.abc import Sequence

from slopewise.data.edits import Revision
from slopewise.learn.run import SLICE_WORK, Progress, Run
from slopewise.learn.settings import Settings
from slopewise.learn.stepper import UNLIMITED


class Race:
    """Its position is the step of a lone run, and else the examples that each may have seen."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = tuple(runs)
        self.lead = self.runs[0]
        # A race saved in mid-stride has runs that lag. They must not move until it is played.
        due = (run.stage.leg.examples_at(run.step + 1) - 1 for run in runs if not run.ended)
        self._clock = min([max(run.state.examples for run in runs), *due])

    @classmethod
    def start(cls, revision: Revision, settings: Settings, rivals: Sequence[Settings]) -> "Race":
        lead = Run.start(revision, settings)
        start = lead.stage.predictor(lead.state.theta)
        return cls([lead, *(Run.start(revision, rival, start) for rival in rivals)])

    @classmethod
    def resume(cls, progress: Sequence[Progress]) -> "Race":
        return cls([Run.resume(each) for each in progress])

    @property
    def alone(self) -> bool:
        return len(self.runs) == 1

    @property
    def position(self) -> int:
        return self.lead.step if self.alone else self._clock

    @property
    def ended(self) -> bool:
        return all(run.ended for run in self.runs)

    def after_steps(self, steps: int) -> int:
        """The position so many steps on, or back, of the first run that is still going."""
        if self.alone:
            return max(0, self.position + steps)
        going = [run for run in self.runs if not run.ended]
        run = going[0] if going else max(self.runs, key=lambda run: run.state.examples)
        return run.stage.leg.examples_at(max(0, run.step + steps))

    def rewind_for(self, position: int) -> None:
        if self.alone:
            self.lead.rewind_for(position)
            return
        known = max(run.marks[-1].state.examples for run in self.runs)
        self._clock = min(position, max(known, self._clock))
        for run in self.runs:
            run.rewind_for(run.stage.leg.step_at(self._clock))

    def has_reached(self, position: int) -> bool:
        return self.ended or (self.position >= position and not self._behind())

    def advance(self, position: int, updates: int = UNLIMITED) -> None:
        """A short slice of the way. Only a lone run can stop at so many `updates`."""
        if self.alone:
            self.lead.advance(position, updates)
            return
        if not self._behind():
            going = [run.stage for run in self.runs if not run.ended]
            work = sum(stage.rule.step_work / stage.leg.batch_size for stage in going)
            self._clock = min(position, self._clock + max(1, int(SLICE_WORK / max(work, 1))))
        for run in self._behind():
            run.advance(run.stage.leg.step_at(self._clock))
        if self.ended:
            self._clock = max(run.state.examples for run in self.runs)

    def _behind(self) -> list[Run]:
        rivals = () if self.alone else self.runs
        return [r for r in rivals if not r.ended and r.step < r.stage.leg.step_at(self._clock)]
