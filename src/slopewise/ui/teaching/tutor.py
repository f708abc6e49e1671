"""Takes the reader through a lesson, and gives their own work back at the end."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from slopewise.data.generators import Recipe
from slopewise.document.document import Document
from slopewise.files.lessons.catalogue import built_in
from slopewise.files.lessons.lesson import Lesson, Page, Setup
from slopewise.ui.control.jobs import QUICK_POINTS, once
from slopewise.ui.control.session import Change
from slopewise.ui.teaching.hall import Hall
from slopewise.ui.teaching.lesson_pane import LessonPane
from slopewise.ui.teaching.staging import Bookmark, stage

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


class Tutor(QObject):
    switched = Signal(bool)  # into a lesson, or out of it
    _retuned = Signal()

    def __init__(self, window: "MainWindow", hall: Hall) -> None:
        super().__init__(window)
        self._window, self._hall, self._workspace = window, hall, window.workspace
        self.lesson, self.number = Lesson(), 0
        self._bookmark: Bookmark | None = None
        self._tuning: object = None
        self._staged: object = None  # the identity of the page's own document
        self.pane = LessonPane(window.workspace, window.menus.actions)
        self.pane.hide()
        window.columns.insertWidget(0, self.pane)
        self.pane.turned.connect(self.turn)
        on = window.menus.on
        on("explain", self._explain)
        on("reset-page", self.turn, 0)
        on("leave-lesson", self.leave)
        for name in ("all-controls", "details"):
            on(name, hall.toggle_panel, name)
        self._workspace.session.changed.connect(self._follow_change)
        # Queued, so that every view has heard of the change before it hears of the restart.
        self._retuned.connect(self._workspace.session.restart, Qt.ConnectionType.QueuedConnection)

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    @property
    def sequel(self) -> Lesson | None:
        following = pairwise(built_in().values())
        return next((after for each, after in following if each is self.lesson), None)

    def begin(self, lesson: Lesson, number: int = 0) -> None:
        self._bookmark = self._bookmark or Bookmark(self._window)
        self.lesson = lesson
        self.switched.emit(True)
        self._open(number)

    def turn(self, pages: int) -> None:
        """Past the last page lies the next lesson of the course, if there is one."""
        if 0 <= (number := self.number + pages) < len(self.lesson.pages):
            self._open(number)
        elif pages > 0 and (sequel := self.sequel):
            self.begin(sequel)

    def click_on(self) -> None:
        """A clicker has one button for going on: it shows the explanation, then the next page."""
        explain = self._window.menus.actions["explain"]
        if self.lesson.pages[self.number].explain.strip() and not explain.isChecked():
            explain.trigger()
        elif self.number + 1 < len(self.lesson.pages):
            self.turn(1)

    def leave(self) -> None:
        if self._bookmark is None:
            return
        bookmark, self._bookmark, work = self._bookmark, None, self._workspace.session.work
        self._workspace.jobs.cancel("page")
        self.pane.hide()
        self._hall.hold_lesson(None)
        bookmark.restore(keep_way_back=work.unsaved or work.identity is not self._staged)
        for key in ("aside", "builder"):
            self._window.banners.dismiss(key)
        self.switched.emit(False)

    def _open(self, number: int) -> None:
        self.number = number
        setup, jobs = self.page.setup, self._workspace.jobs
        self._window.menus.actions["explain"].setChecked(False)
        self._hall.hold_lesson(self.pane, details=bool(setup.tab))
        self.pane.show_page(self.lesson, number, self.sequel is not None)
        self.pane.show()
        jobs.cancel("page")
        if isinstance(setup.source, Recipe) and setup.source.points > QUICK_POINTS:
            jobs.submit(
                "page", once(setup.document), partial(self._stage, setup), self._window.refuse
            )
        else:
            self._stage(setup, setup.document())

    def _stage(self, setup: Setup, document: Document) -> None:
        assert self._bookmark is not None
        before, banners = self._workspace.session.work, self._window.banners
        stage(self._window, setup, document, "Open the lesson's page")
        self._bookmark.note_history()
        self._staged = self._workspace.session.work.identity
        banners.dismiss("aside")  # points drawn on a page stay in the File menu, unannounced
        if before.unsaved and before.identity is self._bookmark.identity:
            banners.say("aside", "Your own work comes back when you leave the lesson.", news=True)

    def _explain(self) -> None:
        self.pane.unfold(self._window.menus.actions["explain"].isChecked())

    def _follow_change(self, document: Document, change: Change) -> None:
        before, self._tuning = self._tuning, (document.settings, document.recipe)
        goes_on = change in (Change.EDIT, Change.RESHAPE)
        if self._bookmark and self.page.setup.afresh and goes_on and before != self._tuning:
            self._retuned.emit()
