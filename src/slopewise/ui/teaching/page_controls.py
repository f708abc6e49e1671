"""The few controls that a page asks for. They are the window's own kind, so they behave alike."""

from functools import partial

from PySide6.QtWidgets import QWidget

from slopewise.data.dataset import subscript
from slopewise.data.errors import InputError
from slopewise.files.lessons.lesson import HAND, KNOBS
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.drawing.ticks import round_up
from slopewise.ui.panels.algorithm_panel import AlgorithmPanel
from slopewise.ui.panels.data_panel import DataPanel
from slopewise.ui.panels.fields import LABEL_WIDTH, NumberField, Scale
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import column

_MOST_SLIDERS = 6


class PageControls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.hand = WeightSliders(workspace)
        self.data, self.algorithm = DataPanel(workspace), AlgorithmPanel(workspace)
        self.data.setParent(self)
        self.data.hide()
        self._knobs = {key: QWidget() for key in KNOBS}  # the panel hides those that do not apply
        for key, name in KNOBS.items():
            column(self.data.fields.get(name, self.data.source), parent=self._knobs[key])
        self.algorithm.setProperty("role", "")
        self.algorithm.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        self.algorithm.header.itemAt(0).widget().hide()  # type: ignore[union-attr]
        parts = (self.hand, *self._knobs.values(), self.algorithm)
        column(*parts, parent=self, margins=(8, 10, 2, 2), spacing=4)

    def offer(self, names: tuple[str, ...]) -> None:
        self.hand.offer(HAND in names)
        for key, holder in self._knobs.items():
            holder.setVisible(key in names)
        self.algorithm.allowed = frozenset(names) - {HAND, *KNOBS}
        self.algorithm.setVisible(bool(self.algorithm.allowed))
        self.algorithm.show_scene(self._workspace.scene)
        self.setVisible(bool(names))


class WeightSliders(QWidget):
    """They follow the model as it learns. Moving one starts the run again from there."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._weights: list[float] = []
        self._reach: tuple[object, list[float]] = (None, [])
        self.fields = [
            NumberField(f"Weight {j}", "Set this weight by hand", Scale(-1, 1))
            for j in range(_MOST_SLIDERS)
        ]
        for index, field in enumerate(self.fields):
            field.edited.connect(partial(self._move, index))
            field.finished.connect(self._session.end_gesture)
            field.refused.connect(workspace.refused)
        column(*self.fields, parent=self, spacing=4)
        workspace.scene_changed.connect(self._show)

    def offer(self, wanted: bool) -> None:
        self.setVisible(wanted)
        self._reach = (None, [])

    def _show(self, scene: Scene) -> None:
        run = scene.run
        if self.isHidden() or run is None or not self._workspace.playback.is_current:
            return
        first = int(not run.settings.bias)
        self._weights = run.model.coefficients[0].tolist() if len(run.theta) == 1 else []
        reaches = self._reaches(scene)
        for j, field in enumerate(self.fields):
            field.setVisible(j < len(self._weights))
            if j < len(self._weights):
                name = scene.notation.weight + subscript(j + first)
                field.title.setText(f"Weight {name}" if j + first else f"Bias {name}")
                field.title.setMinimumWidth(round(LABEL_WIDTH * scene.theme.zoom))
                field.slider.setAccessibleName(field.title.text())
                field.entry.setAccessibleName(field.title.text())
                value = float(f"{self._weights[j]:.3g}")
                field.show_value(value, scale=Scale(-reaches[j], reaches[j]))

    def _reaches(self, scene: Scene) -> list[float]:
        """They hold the start and the optimum, and stay put during a drag."""
        best = scene.outlook.optimum if scene.outlook else None
        target = best.coefficients[0].tolist() if best else []
        key, reaches = (len(self._weights), len(target)), self._reach[1]
        outgrown = any(abs(w) > reach for w, reach in zip(self._weights, reaches, strict=False))
        if key != self._reach[0] or outgrown:
            target = target if len(target) == len(self._weights) else self._weights
            sizes = [max(abs(a), abs(b)) for a, b in zip(self._weights, target, strict=True)]
            self._reach = key, [round_up(2.5 * size) if size > 0.05 else 2.0 for size in sizes]
        return self._reach[1]

    def _move(self, index: int, value: float) -> None:
        if index >= len(self._weights):
            return
        self._weights[index] = value
        self._workspace.playback.pause()
        try:
            self._session.choose("Move a weight", "start", True, init=tuple(self._weights))
        except InputError as error:
            self._workspace.refused.emit(str(error))
