"""Sets up a race, and tells how each run is doing."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from slopewise.document.document import MAX_RUNS
from slopewise.document.races import PRESETS
from slopewise.learn.wording import figure
from slopewise.ui.control.session import Change
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.markers import marker_icon
from slopewise.ui.drawing.ticks import count_text
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import Caption, IconButton, column, label, push_button, row

_HEADINGS = ("loss", "steps", "examples", "")


class _Entrant(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.dot, self.name = label(), Caption("heading")
        self.remove = IconButton("close", "Take this run out of the race", size=14)
        self.cells = [Caption("small") for _ in _HEADINGS]
        title = row(self.dot, self.name, self.remove, spacing=3)
        title.setStretch(1, 1)
        column(title, row(*self.cells, margins=(17, 0, 0, 0)), parent=self, spacing=0)


class RacePanel(QWidget):
    uneven = Signal()  # a race has been set up of steps that differ greatly in size

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._headings = QWidget()
        headings = [Caption() for _ in _HEADINGS]
        for heading, text in zip(headings, _HEADINGS, strict=True):
            heading.setText(text)
        row(*headings, parent=self._headings, margins=(17, 0, 0, 0))
        self.entrants = [_Entrant() for _ in range(MAX_RUNS)]
        for index, entrant in enumerate(self.entrants):
            entrant.remove.clicked.connect(partial(self._remove, index))
        self._about = label(role="soft", wrap=True)
        self.pin = push_button(
            "Pin this run", "Keep these settings as a rival, then change anything"
        )
        self.pin.clicked.connect(self.pin_run)
        self.clear = push_button("End the race", "Remove the pinned runs")
        self.clear.clicked.connect(self.end_race)
        self.presets = {
            key: push_button(each.title, "Set up this race") for key, each in PRESETS.items()
        }
        for key, button in self.presets.items():
            button.clicked.connect(partial(self.set_up, key))
        parts: tuple[QWidget | QLayout, ...] = (
            self._headings,
            *self.entrants,
            self._about,
            row(self.pin, self.clear, margins=(0, 4, 0, 0)),
        )
        column(*parts, *self.presets.values(), None, parent=self, margins=(0, 8, 0, 0), spacing=4)

    def show_scene(self, scene: Scene) -> None:
        pinned, can_race = self._session.shown.pinned, scene.settings.model != "local"
        runs = scene.runs if len(scene.runs) > 1 else ()
        names = scene.run_names if runs else []
        for index, entrant in enumerate(self.entrants):
            entrant.setVisible(index < len(runs))
        for index, (run, entrant) in enumerate(zip(runs, self.entrants, strict=False)):
            entrant.dot.setPixmap(marker_icon(0, scene.theme.run_color(index)).pixmap(14, 14))
            entrant.name.setText(names[index])
            state, loss = run.state, run.score.loss * scene.notation.cost_factor
            loss_text = "≈" * run.score.estimated + figure(loss)
            texts = (
                loss_text,
                count_text(state.step),
                count_text(state.examples),
                state.status or "",
            )
            for cell, text in zip(entrant.cells, texts, strict=True):
                cell.setText(text)
        self._headings.setVisible(bool(runs))
        self._about.setVisible(not runs)
        self._about.setText(
            "Runs race from the same start, and see examples at the same pace."
            if can_race
            else "Locally weighted regression takes no steps, so it cannot race."
        )
        self.pin.setEnabled(can_race and len(pinned) < MAX_RUNS - 1)
        self.clear.setVisible(bool(pinned))
        for button in self.presets.values():
            button.setVisible(can_race and not runs)

    def pin_run(self) -> None:
        now = self._session.shown
        if now.settings.model != "local" and len(now.pinned) < MAX_RUNS - 1:
            self._workspace.playback.pause()
            self._session.update("Pin the run", Change.RESTART, pinned=(*now.pinned, now.settings))

    def end_race(self) -> None:
        if self._session.shown.pinned:
            self._session.update("End the race", Change.RESTART, pinned=())

    def set_up(self, key: str) -> None:
        settings, outlook = self._session.shown.settings, self._workspace.scene.outlook
        if settings.model == "local" or outlook is None:
            return
        lead, *rivals = PRESETS[key].entrants(settings, outlook.usual_rate, outlook.rate_limit)
        self._session.update("Set up a race", Change.RESTART, settings=lead, pinned=tuple(rivals))
        self._workspace.playback.play()
        if any(rival.stochastic != lead.stochastic for rival in rivals):
            self.uneven.emit()

    def _remove(self, index: int) -> None:
        now = self._session.shown
        kept = [each for i, each in enumerate((now.settings, *now.pinned)) if i != index]
        if kept:
            self._session.update(
                "Remove a run", Change.RESTART, settings=kept[0], pinned=tuple(kept[1:])
            )
