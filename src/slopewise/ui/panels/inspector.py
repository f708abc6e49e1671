"""The right-hand column: the result, and tabs that explain it."""

import time
from typing import Protocol

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QTabWidget, QWidget

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.panels.fit_panel import FitPanel
from slopewise.ui.panels.race_panel import RacePanel
from slopewise.ui.panels.result_panel import ResultPanel
from slopewise.ui.panels.step_panel import StepPanel
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import by_tab, column, label, scrolling

_READABLE = 0.1  # seconds; digits that change faster cannot be read, and text is slow to lay out


class Page(Protocol):
    def show_scene(self, scene: Scene) -> None: ...


class Inspector(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown_at, self._racing = 0.0, False
        self._later = QTimer(self, singleShot=True, interval=round(1000 * _READABLE))
        self._later.timeout.connect(self.show_now)
        self.setProperty("role", "card")
        self.result = ResultPanel(workspace)
        self._result_area = scrolling(self.result)
        self.step, self.fit, self.race = (
            StepPanel(workspace),
            FitPanel(workspace),
            RacePanel(workspace),
        )
        self.tabs = QTabWidget()
        by_tab(self.tabs.tabBar())
        self.tabs.tabBar().setAccessibleName("Explanations")
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setMinimumHeight(120)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pages: dict[str, Page] = {}
        self.add_page("step", "This step", self.step, self.step)
        self.add_page("fit", "Fit", self.fit, self.fit)
        self.add_page("race", "Race", self.race, scrolling(self.race))
        self.tabs.currentChanged.connect(self.show_now)
        parts = (label("Result", "heading"), self._result_area, self.tabs)
        column(*parts, parent=self, margins=(11, 8, 9, 8), spacing=7).setStretch(2, 1)
        workspace.scene_changed.connect(self._follow)

    def add_page(self, name: str, title: str, page: Page, widget: QWidget) -> None:
        self.pages[name] = page
        self.tabs.addTab(widget, title)

    def open_page(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(self.pages).index(name))

    @property
    def idle(self) -> bool:
        return not self._later.isActive()

    def _follow(self, scene: Scene) -> None:
        was_racing, self._racing = self._racing, bool(self._workspace.session.shown.pinned)
        if self._racing and not was_racing:
            self.open_page("race")
        if time.monotonic() - self._shown_at > _READABLE:
            self.show_now()
        elif not self._later.isActive():
            self._later.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._later.start()  # the result's text wraps anew

    def show_now(self) -> None:
        self._later.stop()
        self._shown_at = time.monotonic()
        if self.isVisible():
            scene = self._workspace.scene
            self.result.show_scene(scene)
            # Many notes scroll, so that they cannot push the tabs out of the window.
            wanted = self.result.heightForWidth(self._result_area.width())
            self._result_area.setFixedHeight(min(max(wanted, 0), round(0.58 * self.height())))
            list(self.pages.values())[self.tabs.currentIndex()].show_scene(scene)
