"""The column that holds a lesson: the page, its controls and the way on."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from slopewise.files.lessons.lesson import Lesson
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.teaching.page_controls import PageControls
from slopewise.ui.teaching.prose import Prose
from slopewise.ui.widgets import (
    Caption,
    IconButton,
    by_tab,
    column,
    describe,
    label,
    push_button,
    row,
    scrolling,
)

WIDTH = 356


class LessonPane(QFrame):
    turned = Signal(int)  # by so many pages

    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._actions = workspace, actions
        self.setObjectName("lesson")
        self.setProperty("role", "card")
        self.title, self.place = Caption("soft"), label(role="small")
        names = ("reset-page", "all-controls", "details", "leave-lesson")
        buttons = (IconButton(actions[name], size=16) for name in names)
        header = row(self.title, *buttons, spacing=0)
        header.setStretch(0, 1)
        self.prose = Prose(workspace, "The lesson's text", ("text", "predict", "do"))
        self.controls = PageControls(workspace)
        self.explanation = Prose(workspace, "The explanation", ("explain",))
        sheet = QWidget()
        column(self.prose, self.controls, self.explanation, None, parent=sheet, spacing=0)
        self.area = by_tab(scrolling(sheet))
        self.area.setAccessibleName("The page")
        self.area.verticalScrollBar().rangeChanged.connect(self._reveal)
        self.why = push_button("Explain", "Show or hide why it happens (X)")
        self.why.clicked.connect(actions["explain"].trigger)
        self.back = push_button("Back", "The previous page (Page Up)")
        self.onward = push_button("Next", "The next page (Page Down)")
        self.onward.setProperty("role", "primary")
        self.back.clicked.connect(partial(self._turn, -1))
        self.onward.clicked.connect(partial(self._turn, 1))
        self._finishes = False
        footer = row(self.why, None, self.place, self.back, self.onward)
        column(header, self.area, footer, parent=self, margins=(12, 4, 10, 10)).setStretch(1, 1)
        workspace.appearance.changed.connect(self._fit_theme)
        self._fit_theme()

    def show_page(self, lesson: Lesson, number: int, has_sequel: bool) -> None:
        page, is_last = lesson.pages[number], number == len(lesson.pages) - 1
        self.title.setText(lesson.title)
        describe(self.title, lesson.title or "The lesson")
        self.place.setText(f"{number + 1} of {len(lesson.pages)}")
        self.prose.show_page(page)
        self.controls.offer(page.setup.controls)
        self.explanation.show_page(page)
        self.unfold(False)
        self.why.setVisible(bool(page.explain.strip()))
        self.back.setEnabled(number > 0)
        self._finishes = is_last and not has_sequel
        self.onward.setText("Finish" if self._finishes else "Next lesson" if is_last else "Next")
        self.onward.setAccessibleName(self.onward.text())

    def unfold(self, unfolded: bool) -> None:
        self.why.setText("Fold away" if unfolded else "Explain")
        self.explanation.setVisible(unfolded)
        self._reveal()

    def _reveal(self) -> None:
        """An open explanation is in sight from its first line; else the top of the page is."""
        is_open = not self.explanation.isHidden()
        above = self.prose.height() + self.controls.height() * self.controls.isVisible()
        self.area.verticalScrollBar().setValue(above if is_open else 0)

    def _turn(self, pages: int) -> None:
        if pages > 0 and self._finishes:
            self._actions["leave-lesson"].trigger()
        else:
            self.turned.emit(pages)

    def _fit_theme(self) -> None:
        self.setFixedWidth(round(WIDTH * self._workspace.appearance.theme.zoom))
