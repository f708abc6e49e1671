"""How the user is looking at a document: all that a picture needs, and a document lacks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.canvas_3d import Canvas3D
from slopewise.ui.panels.timeline import Axes
from slopewise.ui.views.cloud import Bounds
from slopewise.ui.views.data_view import DataView
from slopewise.ui.views.pane import Pane
from slopewise.ui.views.scene import EXTRAS

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


@dataclass(frozen=True, eq=False)
class Lens:
    """What the user has done to one view. The surveyor frames the loss views."""

    camera: Camera | None
    features: tuple[tuple[int, ...], bool] | None  # on the axes, and whether it is edge-on
    limits: tuple[Floats, Floats, bool] | None

    @classmethod
    def of(cls, pane: Pane) -> "Lens":
        canvas, features = pane.canvas, None
        if isinstance(pane, DataView):
            features = (pane.axis_menu.chosen, pane.axis_menu.special)
        if isinstance(canvas, Canvas3D):
            return cls(canvas.camera, features, None)
        return cls(None, features, canvas.wanted if features else None)

    def fit_to(self, pane: Pane) -> None:
        """After its first drawing, which frames it afresh."""
        if self.features and isinstance(pane, DataView):
            pane.axis_menu.chosen, pane.axis_menu.special = self.features
            pane.redraw()
        if self.camera and isinstance(pane.canvas, Canvas3D):
            pane.canvas.look(self.camera)
        if self.limits:
            pane.canvas.frame(*self.limits)
            pane.redraw()


@dataclass(frozen=True, eq=False)
class Viewpoint:
    theme: str = "light"
    notation: str = "theta"
    extras: frozenset[str] = frozenset(EXTRAS)
    position: int | None = None  # None is the end
    bounds: Bounds | None = None
    landscape: tuple[tuple[int, ...] | None, float] | None = None  # its weights and its zoom
    timeline: Axes = field(default_factory=Axes)
    lenses: Mapping[str, Lens] = field(default_factory=dict)

    @classmethod
    def of(cls, window: "MainWindow") -> "Viewpoint":
        workspace, views = window.workspace, window.views
        scene, surveyor = workspace.scene, workspace.surveyor
        panes = [views.panes[name] for name in views.visible]
        return cls(
            theme=scene.theme.name,
            notation=workspace.notation,
            extras=workspace.extras,
            position=scene.frame.position if scene.frame else 0,
            bounds=scene.bounds,
            landscape=(surveyor.weights, surveyor.zoom),
            timeline=window.transport.timeline.axes,
            lenses={pane.name: Lens.of(pane) for pane in panes if pane.usable and pane.scene},
        )
