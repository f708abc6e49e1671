"""Puts a page's scene into the window, and takes the window's scene for a page."""

from dataclasses import replace
from typing import TYPE_CHECKING

from slopewise.document.document import Document
from slopewise.files.lessons.lesson import Setup
from slopewise.files.lessons.source import source_of
from slopewise.ui.control.tools import TOOLS
from slopewise.ui.notation import NOTATIONS
from slopewise.ui.preferences import preferences, remembered

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


def captured(window: "MainWindow") -> Setup:
    workspace, inspector = window.workspace, window.inspector
    document, frame = workspace.session.with_progress().document, workspace.playback.frame
    return Setup(
        source=source_of(document),
        settings=document.settings,
        rivals=document.pinned,
        views=window.views.visible,
        step=frame.position if frame else 0,
        speed=workspace.playback.speed or 0.0,
        tab="" if inspector.isHidden() else _open_tab(window),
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
    window.workspace.tools.set(label=0)
    for pane in window.views.panes.values():
        pane.go_home()
    if setup.step:
        playback.seek(setup.step)


def arrange(window: "MainWindow", setup: Setup, maximised: str | None = None) -> None:
    """All of a scene but its document and its step."""
    workspace, usual_views = window.workspace, remembered("views")
    window.views.arrange(setup.views, maximised)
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
    """The reader's own work, kept while a lesson has the window. Undo is the way back to it."""

    def __init__(self, window: "MainWindow") -> None:
        self._window, session = window, window.workspace.session
        self._layout = replace(captured(window), views=window.views.shown, tab=_open_tab(window))
        self._maximised, self._redos = window.views.maximised, list(session.redos)
        self.identity = session.work.identity
        self._spare = session.undos[:0]  # a long lesson may push the way back out of the history

    def note_history(self) -> None:
        """After a page has opened."""
        undos = self._window.workspace.session.undos
        ours = [k for k, each in enumerate(undos) if each.work.identity is self.identity]
        self._spare = undos[: ours[-1] + 1] if ours else self._spare

    def restore(self, keep_way_back: bool) -> None:
        """With `keep_way_back`, Redo leads to what is on show now."""
        window, session = self._window, self._window.workspace.session
        window.workspace.playback.pause()
        self.note_history()
        if self._spare and session.work.identity is not self.identity:
            session.undos, session.redos = self._spare, []
            session.undo()
            session.redos = session.redos if keep_way_back else self._redos
        arrange(window, self._layout, self._maximised)


def _open_tab(window: "MainWindow") -> str:
    return list(window.inspector.pages)[window.inspector.tabs.currentIndex()]
