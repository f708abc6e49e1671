"""A document being played. It turns documents and positions into frames."""

from dataclasses import dataclass, replace

from slopewise.data.dataset import Floats
from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import Document, example
from slopewise.learn.race import Race
from slopewise.learn.run import Progress, Run
from slopewise.learn.settings import Settings
from slopewise.learn.stepper import UNLIMITED
from slopewise.learn.watch.snapshot import CHEAP_STEP, Photographer, Snapshot
from slopewise.learn.watch.sweep import SWEEP_STEPS, LocalSnapshot, Sweep


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment, for every view to draw. With nothing to train, `obstacle` says why."""

    revision: Revision  # with `settings`: as they were at this step
    settings: Settings
    runs: tuple[Snapshot, ...] = ()  # the present settings' first
    local: LocalSnapshot | None = None
    obstacle: str = ""
    position: int = 0
    furthest: int = 0
    ended: bool = False

    @property
    def progress(self) -> tuple[Progress, ...]:
        return tuple(run.progress for run in self.runs)


class Live:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.player: Race | Sweep | None = None
        self._obstacle = ""
        self._photographers: list[Photographer] = []

    @classmethod
    def of(cls, document: Document) -> "Live":
        live = cls(document)
        live.go_to(live.load(document, restart=True))
        return live

    def load(self, document: Document, restart: bool) -> int:
        """Take up a changed document. Gives the position that the picture should then show."""
        before, self.document = self.document, document
        try:
            wanted = self._follow(before, None if restart else self.player)
        except InputError as error:
            self.player, self._obstacle = None, str(error)
            return 0
        runs = self._runs
        self._photographers = [Photographer(run) for run in runs]
        if len(runs) == 1 and document.settings.chosen_method == "exact" and not document.progress:
            return runs[0].step + 1  # the normal equations refit by themselves
        return wanted

    def _follow(self, before: Document, player: Race | Sweep | None) -> int:
        document = self.document
        revision, settings = document.revision, document.settings
        if settings.model == "local":
            position = player.position if isinstance(player, Sweep) else 0
            self.player = Sweep(revision.data, settings, position)
        elif document.progress and player is None:
            self.player = Race.resume(document.progress)
        elif isinstance(player, Race) and not document.pinned and _can_go_on(player, settings):
            player.lead.change(revision, settings)
        else:
            self.player = Race.start(revision, settings, document.pinned)
            same_race = (before.settings, before.pinned) == (settings, document.pinned)
            if isinstance(player, Race) and document.pinned and same_race:
                return player.position  # a race is run again on the new data, to stay fair
        assert self.player is not None
        return self.player.position

    @property
    def _runs(self) -> tuple[Run, ...]:
        return self.player.runs if isinstance(self.player, Race) else ()

    @property
    def counts_mistakes(self) -> bool:
        """A lone perceptron is paced by its mistakes: the other steps change nothing."""
        return [run.stage.settings.model for run in self._runs] == ["perceptron"]

    @property
    def updates(self) -> int:
        return self._runs[0].state.updates

    @property
    def step_size(self) -> int:
        """The positions in one step of the first run."""
        return self._runs[0].stage.leg.batch_size if len(self._runs) > 1 else 1

    @property
    def least_step_size(self) -> int:
        return min(run.stage.leg.batch_size for run in self._runs) if len(self._runs) > 1 else 1

    @property
    def cheap_steps(self) -> bool:
        return all(run.stage.rule.step_work < CHEAP_STEP for run in self._runs)

    @property
    def cheap_passes(self) -> bool:
        return all(run.stage.problem.sample is run.stage.problem for run in self._runs)

    @property
    def done(self) -> int:
        """How far it has come since the last edit, in the unit that paces it."""
        if not isinstance(self.player, Race) or not self.player.alone:
            return self.player.position if self.player else 0
        state, first = self.player.lead.state, self.player.lead.stage.leg.first
        return state.updates - first.updates if self.counts_mistakes else state.step - first.step

    def go_to(self, position: int) -> None:
        """All the way, in one call."""
        if self.player:
            if position != self.player.position:
                self.player.rewind_for(position)
            while not self.player.has_reached(position):
                self.player.advance(position, UNLIMITED)

    def point_at(self, query: Floats | None) -> None:
        if isinstance(self.player, Sweep) and (
            query is None or len(query) == self.document.data.features
        ):
            self.player.pointer = query

    def frame(self, exact: bool = True) -> Frame:
        player = self.player
        frame = Frame(self.document.revision, self.document.settings)
        if player is None:
            return replace(frame, obstacle=self._obstacle)
        frame = replace(frame, position=player.position, ended=player.ended)
        if isinstance(player, Sweep):
            return replace(frame, local=player.snapshot(), furthest=SWEEP_STEPS)
        lasts = [run.marks[-1].state for run in player.runs]
        furthest = lasts[0].step if player.alone else max(last.examples for last in lasts)
        return replace(
            frame,
            revision=player.lead.stage.revision,
            settings=player.lead.stage.settings,
            runs=tuple(each.snapshot(exact) for each in self._photographers),
            furthest=max(furthest, player.position),
        )


def _can_go_on(race: Race, settings: Settings) -> bool:
    """Not from a model that has blown up, nor when the user asks for another start."""
    lead = race.lead
    before = lead.stage.settings
    same_start = before.init == settings.init and (
        settings.init != "random" or before.seed == settings.seed
    )
    return race.alone and same_start and lead.state.status != "diverged"


def warm_up() -> None:
    """Run each compiled function of the parametric models once."""
    document = example(recipe_of("overlapping", points=4)).with_options(rate=0.1, tolerance=0)
    live = Live.of(document)
    live.go_to(1)
    live.frame().runs[0].model.wrong(document.data.x, document.data.y)
