"""One chart of the fit at a time."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.panels.charts import CHARTS, Chart, charts_for, loss_by_degree
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import Choice, column, label, push_button, row

if TYPE_CHECKING:
    from slopewise.learn.watch.fitness import DegreeFit

_TEST_SHARE = 0.3


class FitPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.wanted: str | None = None  # the chart that the user picked
        self.fits: tuple[DegreeFit, ...] = ()
        self._fitted: object = None
        self._kind: object = None
        self.choice = Choice("Chart", "Which side of the fit to look at")
        self.choice.activated.connect(self._pick)
        self.canvas = Canvas2D(["chart"])
        self.canvas.setObjectName("chart")
        self.canvas.setMinimumHeight(150)
        self.caption = label(role="small", wrap=True)
        self.hold_out = push_button(
            f"Hold out {_TEST_SHARE:.0%}", "Keep some points from training, to test on"
        )
        self.hold_out.clicked.connect(self._hold_out)
        parts = (self.choice, self.canvas, self.caption, row(self.hold_out, None), None)
        column(*parts, parent=self, margins=(0, 8, 0, 0)).setStretch(1, 1000)

    def show_scene(self, scene: Scene) -> None:
        options = charts_for(scene)
        keys = [key for key, _ in options]
        key = self.wanted if self.wanted in keys else next(iter(keys), None)
        self.choice.offer(options, key)
        self.choice.setVisible(key is not None)
        self.canvas.setVisible(key is not None)
        self.hold_out.setVisible(key == "degrees" and not scene.settings.test_share)
        if key is None:
            self.caption.setText("Charts of the fit appear once there is a model.")
        elif key == "degrees":
            self._fit_degrees(scene)
            self._draw(scene, loss_by_degree(scene, self.fits))
        else:
            self._draw(scene, CHARTS[str(key)](scene))

    def _draw(self, scene: Scene, chart: Chart) -> None:
        if scene.theme != self.canvas.theme or self.caption.text() == "":
            self.canvas.set_theme(scene.theme)
        _, low, high = zip(chart.across, chart.up, strict=True)
        self.canvas.setMaximumHeight(round(self.width() * chart.tallness))
        self.canvas.name_axes((chart.across[0], chart.up[0]), chart.tickers)
        self.canvas.frame(np.array(low, float), np.array(high, float))
        self.canvas.draw("chart", chart.shapes)
        self.canvas.setAccessibleName(f"{self.choice.currentText()}. {chart.caption}")
        self.caption.setText(chart.caption)

    def _fit_degrees(self, scene: Scene) -> None:
        from slopewise.learn.watch.fitness import fits_by_degree

        settings = scene.settings.changed(
            degree=max(scene.settings.degree, 10), init="zeros", rate=None
        )
        # The old curve may stand in after an edit, but not for another model or other data.
        if (kind := (settings.model, scene.data.classes, scene.bounds)) != self._kind:
            self._workspace.jobs.cancel("degrees")
            self._kind, self._fitted, self.fits = kind, None, ()
        if (scene.data, settings) != self._fitted:
            self._fitted = (scene.data, settings)
            self._workspace.jobs.submit("degrees", fits_by_degree(scene.data, settings), self._take)

    def _take(self, fits: "tuple[DegreeFit, ...]") -> None:
        self.fits = fits
        self._workspace.refresh()

    def _pick(self) -> None:
        self.wanted = self.choice.key
        self._workspace.refresh()

    def _hold_out(self) -> None:
        self._workspace.session.choose("Hold out points", test_share=_TEST_SHARE)
