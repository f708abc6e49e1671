"""A second workspace with views that are never on screen, so that the window's run goes on."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QObject

from slopewise.document.document import Document
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.export.request import Request
from slopewise.ui.export.sheet import Sheet
from slopewise.ui.export.viewpoint import Viewpoint
from slopewise.ui.views.scene import Scene

END = 2**62  # a position beyond every run


class Studio(QObject):
    """Its generators yield while they wait for a worker; the event loop must then turn."""

    def __init__(self, document: Document, request: Request, viewpoint: Viewpoint) -> None:
        super().__init__()
        self._viewpoint, self._failure = viewpoint, ""
        self.workspace = workspace = Workspace(document, None, viewpoint.theme, self)
        workspace.notation, workspace.extras = viewpoint.notation, viewpoint.extras
        workspace.surveying = any(name.startswith("loss") for name in request.views)
        if viewpoint.landscape:
            workspace.surveyor.weights, workspace.surveyor.zoom = viewpoint.landscape
        workspace.failed.connect(self._fail)
        self.sheet = Sheet(workspace, request, racing=bool(document.pinned))
        self.sheet.strip.timeline.axes = viewpoint.timeline
        self._lenses = dict(viewpoint.lenses)
        workspace.start()

    @property
    def scene(self) -> Scene:
        scene, bounds = self.workspace.scene, self._viewpoint.bounds
        if bounds is None or bounds.low.shape != scene.bounds.low.shape:
            bounds = scene.bounds
        return replace(scene, bounds=bounds, interactive=False)

    def go_to(self, position: int) -> Iterator[None]:
        self.workspace.playback.seek(position)
        yield from self.settle()
        self.sheet.show_scene(self.scene)
        for pane in self.sheet.panes:
            if lens := self._lenses.pop(pane.name, None):
                lens.fit_to(pane)
        if not self.workspace.idle:  # a view has asked for a landscape of its own shape
            yield from self.settle()
            self.sheet.show_scene(self.scene)

    def settle(self) -> Iterator[None]:
        while not (self.workspace.idle or self._failure):
            yield
        if self._failure:
            raise RuntimeError(self._failure)

    def close(self) -> None:
        self.workspace.close()
        self.sheet.close()
        self.deleteLater()

    def _fail(self, trace: str) -> None:
        self._failure = trace
