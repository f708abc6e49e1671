"""Puts a page's scene into the window, and takes the window's scene for a page."""

from dataclasses import replace
from typing import TYPE_CHECKING

from slopewise.document.document import Document
from slopewise.files.lessons.lesson import Setup, source_of
from slopewise.ui.control.tools import TOOLS
from slopewise.ui.notation import NOTATIONS
from slopewise.ui.preferences import preferences, remembered

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


def captured(window: "MainWindow") -> Setup:
    workspace, inspector = window.workspace, window.inspector
    document, frame = workspace.session.with_progress().document, workspace.playback.frame
    tab = list(inspector.pages)[inspector.tabs.currentIndex()]
    return Setup(
        source=source_of(document),
        settings=document.settings,
        rivals=document.pinned,
        views=window.views.visible,
        step=frame.position if frame else 0,
        speed=workspace.playback.speed or 0.0,
        tab="" if inspector.isHidden() else tab,
        chart=inspector.fit.wanted or "",
        notation=workspace.notation,
        tool=workspace.tools.tool,
        extras=tuple(sorted(workspace.extras)),
        log_time=window.transport.log_time.isChecked(),
        log_loss=window.transport.log_loss.isChecked(),
    )


def stage(window: "MainWindow", setup: Setup, document: Document, label: str) -> None:
    """`document` is the setup's own, which may have taken a while to generate."""
    playback = window.workspace.playback
    playback.pause()
    window.workspace.session.open(replace(document, views=None), label)
    arrange(window, setup)
    for pane in window.views.panes.values():
        pane.go_home()
    if setup.step:
        playback.seek(setup.step)


def arrange(window: "MainWindow", setup: Setup) -> None:
    """All of a scene but its document and its step."""
    workspace, usual_views = window.workspace, remembered("views")
    window.views.arrange(setup.views)
    preferences().setValue("views", usual_views)  # a page's choice is not the user's
    workspace.playback.set_speed(setup.speed or None)
    workspace.extras = frozenset(setup.extras)
    workspace.notation = setup.notation if setup.notation in NOTATIONS else "theta"
    workspace.tools.set(tool=setup.tool if setup.tool in TOOLS else "add")
    window.inspector.fit.wanted = setup.chart or None
    if setup.tab in window.inspector.pages:
        window.inspector.open_page(setup.tab)
    window.transport.log_time.setChecked(setup.log_time)
    window.transport.log_loss.setChecked(setup.log_loss)
    window.commands.show_state()


class Bookmark:
    """The reader's own work, kept while a lesson has the window."""

    def __init__(self, window: "MainWindow") -> None:
        self._window, session = window, window.workspace.session
        self._layout = replace(captured(window), views=window.views.shown)
        self._maximised, self._redos = window.views.maximised, list(session.redos)
        self._root, self._undos = session.document.revision.root, session.undos[:0]

    def close_history(self) -> None:
        """After each page opens. The first time, the last step to undo is the way back."""
        if not self._undos:
            session = self._window.workspace.session
            self._undos, session.undos = session.undos, []
            self._window.commands.show_state()

    def restore(self, keep_way_back: bool) -> None:
        """With `keep_way_back`, Redo leads to what is on show now."""
        window, session = self._window, self._window.workspace.session
        window.workspace.playback.pause()
        if self._undos and session.document.revision.root is not self._root:
            session.undos, session.redos = self._undos, []
            session.undo()
            session.redos = session.redos if keep_way_back else self._redos
        arrange(window, self._layout)
        window.views.arrange(self._layout.views, self._maximised)
