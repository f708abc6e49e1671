"""Says when unsaved work has been set aside, and offers it back."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from slopewise.data.dataset import counted
from slopewise.ui.control.session import Work
from slopewise.ui.filing.saver import name_of
from slopewise.ui.widgets import no_mnemonic

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


class AsideOffers(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._session = window, window.workspace.session
        self._announced: object = None
        self.menu = QMenu("Bring back unsaved work", window)
        self.menu.aboutToShow.connect(self._fill)
        self._session.set_aside.connect(self._announce)
        self._session.changed.connect(self._follow)
        self._session.saved.connect(self._follow)
        self._follow()

    def _announce(self, work: Work) -> None:
        self._announced = work.identity
        if work.document.revision.root is self._session.document.revision.root:
            text = "The points that you changed after this step have been set aside."
        else:
            text = f"Your unsaved work on “{name_of(work)}” has been set aside."
        self._window.banners.say_soon("aside", text, {"Undo": partial(self._bring_back, work)})

    def _follow(self) -> None:
        aside = self._session.aside
        self.menu.menuAction().setVisible(bool(aside))
        if not any(work.identity is self._announced for work in aside):
            self._window.banners.dismiss("aside")

    def _fill(self) -> None:
        self.menu.clear()
        for work in self._session.aside:
            size = counted(len(work.document.data), "point")
            action = self.menu.addAction(no_mnemonic(f"{name_of(work)} ({size})"))
            action.triggered.connect(partial(self._bring_back, work))

    def _bring_back(self, work: Work, _checked: bool = False) -> None:
        self._window.workspace.playback.pause()
        self._session.bring_back(work)
