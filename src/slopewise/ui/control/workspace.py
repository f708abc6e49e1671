"""Joins the document, the workers and the tools into one scene for all to draw."""

import gc
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from slopewise.document.document import Document
from slopewise.ui.control.jobs import Jobs
from slopewise.ui.control.playback import Playback
from slopewise.ui.control.session import Change, Session
from slopewise.ui.control.surveyor import Surveyor
from slopewise.ui.control.tools import Tools
from slopewise.ui.look.appearance import Appearance
from slopewise.ui.views.cloud import Bounds, Cloud
from slopewise.ui.views.scene import EXTRAS, Scene

if TYPE_CHECKING:
    from slopewise.learn.predictor import Predictor

_CLOSING_WAIT = 0.3  # seconds
_FRAME = 0.012  # seconds
_IMPORTED_OBJECTS = 30_000


class Workspace(QObject):
    scene_changed = Signal(Scene)
    failed = Signal(str)  # an unexpected error, with its traceback
    refused = Signal(str)  # something that the user asked for cannot be done

    def __init__(self, document: Document, path: Path | None, theme: str, parent: QObject) -> None:
        super().__init__(parent)
        self.appearance = Appearance(theme, self)
        self.session = Session(document, path, self)
        self.tools = Tools(self)
        self.jobs = Jobs("slopewise-jobs", self)
        self.playback = Playback(self.session, self.jobs, self)
        self.surveyor = Surveyor(self.jobs, self)
        self.surveying = False  # only while a landscape is on show
        self.extras, self.notation = frozenset(EXTRAS), "theta"
        self._preview: Predictor | None = None
        self._cloud = Cloud.of(document.data)
        self._bounds = Bounds.around(self._cloud)
        self._theme, self._drawn_at = self.appearance.theme, 0.0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.refresh_now)
        self.scene = self._scene()

        self.session.changed.connect(self._follow_change)
        self.appearance.changed.connect(self._follow_theme)
        self.playback.moved.connect(self.refresh_now)
        for signal in (self.session.rewound, self.tools.changed, self.surveyor.changed):
            signal.connect(self.refresh)
        self.jobs.failed.connect(self.failed)
        self.playback.failed.connect(self.failed)
        self.playback.load(document, Change.REPLACE)
        self._choose_slice()

    def start(self) -> None:
        """Once the window is up, since loading Numba would hold it back."""
        if self.playback.trainer.thread.ident is None:
            self.playback.trainer.thread.start()

    @property
    def idle(self) -> bool:
        return self.playback.idle and self.jobs.idle and not self._soon.isActive()

    def refresh(self) -> None:
        """Soon, but no oftener than the screen: a drag asks at every move of the mouse."""
        if not self._soon.isActive():
            self._soon.start(max(0, round(1000 * (self._drawn_at + _FRAME - time.monotonic()))))

    def refresh_now(self) -> None:
        self._soon.stop()
        self.scene = self._scene()
        if self.surveying:
            self.surveyor.follow(self.scene)
        self.scene_changed.emit(self.scene)
        self._drawn_at = time.monotonic()
        _collect_garbage()

    def refit(self) -> None:
        self._bounds = Bounds.around(self._cloud)
        self.refresh()

    def preview(self, model: "Predictor | None") -> None:
        if model is not self._preview:
            self._preview = model
            self.refresh()

    def start_from(self, model: "Predictor") -> None:
        weights = tuple(model.coefficients.ravel().tolist())
        self.session.choose("Move the start", "start", restart=True, init=weights)

    def close(self) -> None:
        """A worker deep in one long calculation is left to finish it by itself."""
        self._soon.stop()
        self.blockSignals(True)
        self.playback.stop()
        self.jobs.stop()
        deadline = time.monotonic() + _CLOSING_WAIT
        for thread in (self.playback.trainer.thread, self.jobs.worker):
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))

    def _follow_theme(self) -> None:
        self._theme = self.appearance.theme
        self.refresh()

    def _follow_change(self, document: Document, change: Change) -> None:
        data, tools = document.data, self.tools
        if change is Change.REPLACE or len(data) < len(self._cloud.data):
            tools.selection = np.arange(0)
        tools.label = tools.label if tools.label < len(data.classes) else 0
        self._update_cloud(change)
        if change is Change.REPLACE:
            self._preview = None
            self.surveyor.forget()
            self._choose_slice()
        self.refresh()

    def _choose_slice(self) -> None:
        """The first two weights after the bias."""
        first = int(self.session.shown.settings.bias)
        self.surveyor.weights = (first, first + 1)

    def _update_cloud(self, change: Change) -> None:
        if (data := self.session.shown.data) is not self._cloud.data or change is Change.REPLACE:
            self._cloud = Cloud.of(data)
            if change is not Change.EDIT or len(self._bounds.low) != data.features + 1:
                fitting = Bounds.around(self._cloud)
                keep = change is not Change.REPLACE and self._bounds.suits(fitting)
                self._bounds = self._bounds if keep else fitting

    def _scene(self) -> Scene:
        self._update_cloud(Change.EDIT)
        playback, tools = self.playback, self.tools
        return Scene(
            cloud=self._cloud,
            bounds=self._bounds,
            settings=self.session.shown.settings,
            theme=self._theme,
            frame=playback.frame,
            models=playback.models,
            glided=playback.glided,
            outlook=playback.outlook,
            survey=self.surveyor.survey,
            preview=self._preview,
            selection=tools.selection,
            extras=self.extras,
            notation_choice=self.notation,
            work_level=tools.work_level,
            tool=tools.tool,
            label=tools.label,
        )


def _collect_garbage() -> None:
    """The entry point turns automatic collection off: on a worker it would destroy Qt objects."""
    young, _, old = gc.get_count()
    if gc.isenabled():
        return
    if young > _IMPORTED_OBJECTS:
        gc.freeze()  # a library has been loaded, and scanning it would stall the window
    elif young > 3000:
        gc.collect(2 if old > 200 else 1)
