"""The card around a view: its title, its buttons and a line of explanation."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.canvas_2d import Canvas2D
from slopewise.ui.drawing.canvas_3d import Canvas3D, Depth, has_opengl
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import Caption, IconButton, column, describe, label, row

_NO_OPENGL = (
    "The 3-D views need OpenGL 2, which this display does not offer. Everything else works.\n"
    "A graphics driver, or Mesa on Linux, brings them back."
)


class Pane(QFrame):
    maximise_toggled = Signal(str)
    reset = Signal()

    def __init__(
        self, name: str, meaning: str, layers: Mapping[str, Depth], camera: Camera | None = None
    ) -> None:
        """A 2-D view caches its solid layers, which seldom change."""
        super().__init__()
        self.name = name
        self.scene: Scene | None = None
        self._causes: dict[str, tuple[object, ...]] = {}
        self.setProperty("role", "card")
        still = [layer for layer, depth in layers.items() if depth is Depth.SOLID]
        self.canvas = (
            Canvas3D(layers, camera) if name.endswith("3d") else Canvas2D(list(layers), still)
        )
        self.canvas.reframed = self.redraw
        self.canvas.pointer.steered.connect(self._steer)
        self.canvas.pointer.zoomed.connect(self._zoom)
        self.canvas.setAccessibleName(meaning)
        self.usable = self.canvas.dimensions == 2 or has_opengl()
        self.title, self.caption = Caption("heading"), Caption()
        self._note = self._readout = ""
        self._message = label(role="soft", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(12)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._message)
        # A GL widget without OpenGL would blank the whole window, so it is left out.
        (self.canvas if self.usable else self._message).setObjectName(name)
        if self.usable:
            self._stack.addWidget(self.canvas)
        self.say("")

        home = IconButton("home", "Reset the view", "Reset the view to fit the data", 16)
        home.clicked.connect(self.go_home)
        self.maximise = IconButton("maximise", "Maximise or restore this view", size=16)
        self.maximise.clicked.connect(self._toggle_maximised)
        self.buttons = (home, self.maximise)
        self.extras = row(spacing=0)
        header = row(self.title, self.extras, *self.buttons, margins=(7, 0, 0, 0), spacing=0)
        header.setStretch(0, 1)
        footer = row(self.caption, margins=(7, 0, 5, 0))
        column(header, self._stack, footer, parent=self, margins=4, spacing=0).setStretch(1, 1)
        self.setAccessibleName(meaning)

    def show_scene(self, scene: Scene) -> None:
        if self.scene is None or scene.theme != self.scene.theme:
            self.scene = None
            self.canvas.set_theme(scene.theme)
        self.scene = scene
        self.redraw()

    def redraw(self) -> None:
        if self.scene is not None and self.usable:
            self.draw(self.scene)

    def draw(self, scene: Scene) -> None:
        raise NotImplementedError

    def has_changed(self, part: str, *causes: object) -> bool:
        """Whether a part must be drawn again. It then counts as drawn from these causes."""
        changed, self._causes[part] = self._causes.get(part) != causes, causes
        return changed

    def go_home(self) -> None:
        self._causes.clear()
        if isinstance(self.canvas, Canvas3D):
            self.canvas.look(self.canvas.home)
        self.reset.emit()

    def say(self, message: str) -> None:
        """In place of the picture; nothing brings the picture back."""
        message = message if self.usable else _NO_OPENGL
        self._message.setText(message)
        self._stack.setCurrentIndex(0 if message else 1)

    @property
    def message(self) -> str:
        return self._message.text()

    def set_note(self, note: str) -> None:
        if note != self._note:
            self._note = note
            describe(self.caption, "Note on this view", note)
            self.caption.setText(self._readout or note)

    def set_readout(self, readout: str) -> None:
        """What is under the pointer. It takes the note's place for the while."""
        self._readout = readout
        self.caption.setText(readout or self._note)

    def _toggle_maximised(self) -> None:
        self.maximise_toggled.emit(self.name)

    def _steer(self, pixels: Floats) -> None:
        self.canvas.pan(pixels)
        if self.canvas.dimensions == 2:
            self.redraw()

    def _zoom(self, factor: float, pixel: Floats) -> None:
        self.canvas.zoom(factor, pixel)
        if self.canvas.dimensions == 2:
            self.redraw()
