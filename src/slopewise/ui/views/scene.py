"""All that the views and read-outs show at one moment."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from slopewise.data.dataset import Dataset, Indices
from slopewise.data.lazy import lazy
from slopewise.document.races import run_names
from slopewise.learn.settings import Settings
from slopewise.ui.look.theme import Theme, faded
from slopewise.ui.notation import Notation, notation_of
from slopewise.ui.views.cloud import Bounds, Cloud

if TYPE_CHECKING:
    from slopewise.document.live import Frame
    from slopewise.learn.account import DescentAccount
    from slopewise.learn.predictor import Predictor
    from slopewise.learn.watch.outlook import Outlook
    from slopewise.learn.watch.snapshot import Snapshot
    from slopewise.learn.watch.sweep import LocalSnapshot
    from slopewise.ui.control.surveyor import Survey

EXTRAS = {
    "optimum": ("Exact optimum", "The best model, dashed, as a target"),
    "trail": ("Trail", "Where the model has just been"),
    "errors": ("Residuals and mistakes", "A stick for each residual, a ring for each mistake"),
}


@dataclass(frozen=True)
class Outline:
    """A model, and the pen to draw it with."""

    model: "Predictor"
    color: str
    width: float
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Scene:
    """The points are the document's own, so an edit shows before the worker has answered."""

    cloud: Cloud
    bounds: Bounds
    settings: Settings
    theme: Theme
    frame: "Frame | None" = None
    models: "tuple[Predictor, ...]" = ()  # the frame's, gliding there
    glided: float = 1.0
    outlook: "Outlook | None" = None
    survey: "Survey | None" = None
    preview: "Predictor | None" = None
    selection: Indices = field(default_factory=lambda: np.arange(0))
    extras: frozenset[str] = frozenset(EXTRAS)
    notation_choice: str = "theta"
    work_level: float = 0.5  # of the 3-D work plane, as a share of its axis
    tool: str = "add"
    label: int = 0  # the class that a click adds
    interactive: bool = True  # an exported picture has no hints and no work plane

    @property
    def data(self) -> Dataset:
        return self.cloud.data

    @property
    def notation(self) -> Notation:
        settings = self.frame.settings if self.frame else self.settings
        return notation_of(self.notation_choice, settings)

    @lazy
    def runs(self) -> "tuple[Snapshot, ...]":
        runs = self.frame.runs if self.frame else ()
        return runs if runs and self._fits(runs[0].model) else ()

    @property
    def run(self) -> "Snapshot | None":
        return self.runs[0] if self.runs else None

    @property
    def run_names(self) -> list[str]:
        notation, entrants = self.notation, (run.settings for run in self.runs)
        shown = [replace(s, rate=s.rate and s.rate * notation.rate_factor) for s in entrants]
        return run_names(shown, notation.rate)

    @property
    def model(self) -> "Predictor | None":
        return self.models[0] if self.runs and self.models else None

    @property
    def local(self) -> "LocalSnapshot | None":
        local = self.frame.local if self.frame else None
        fits = local and len(local.query) == self.data.features and not self.data.classes
        return local if fits else None

    @property
    def descent(self) -> "DescentAccount | None":
        """The last step, if it was one of descent on these very points."""
        run = self.run
        if run is None or run.problem.design.split.data is not self.data:
            return None
        from slopewise.learn.account import DescentAccount

        return run.account if isinstance(run.account, DescentAccount) else None

    @property
    def test_rows(self) -> Indices:
        if self.local:
            return self.local.model.split.test_rows
        return self.run.problem.design.split.test_rows if self.run else _NO_ROWS

    @property
    def faint_outlines(self) -> list[Outline]:
        """The models in the background, which seldom change."""
        run, theme, outlook = self.run, self.theme, self.outlook
        if run is None or self.model is None:
            return []
        found = []
        if "trail" in self.extras and len(self.runs) == 1 and len(run.theta) == 1:
            for age, model in enumerate(reversed(run.trail)):
                found.append(Outline(model, faded(theme.model, 0.36 * 0.76**age), 1.3))
        if "optimum" in self.extras and outlook and outlook.optimum and self._fits(outlook.optimum):
            found.append(Outline(outlook.optimum, faded(theme.ink, 0.75), 1.3, dashed=True))
        if run.pocket and outlook and not outlook.converges:
            found.append(Outline(run.pocket, theme.ink, 1.3, dashed=True, label="pocket"))
        return found

    @property
    def bold_outlines(self) -> list[Outline]:
        """The models that move, the present one last."""
        if self.model is None:
            return []
        found, theme = [], self.theme
        for index, model in enumerate(self.models[1:], 1):
            found.append(Outline(model, theme.run_color(index), 2.2))
        if self.preview and self._fits(self.preview):
            found.append(Outline(self.preview, theme.warning, 2))
        return [*found, Outline(self.model, theme.model, 3)]

    def _fits(self, model: "Predictor") -> bool:
        data = self.data
        return (
            len(model.basis.shift) == data.features
            and bool(model.classes) == bool(data.classes)
            and max(model.classes, default=-1) < len(data.classes)
        )


_NO_ROWS = np.arange(0)
