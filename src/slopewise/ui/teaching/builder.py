"""The lesson builder: a window beside the main one, where the scenes are set."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QPushButton, QWidget

from slopewise.data.errors import InputError
from slopewise.files.lessons.draft import Draft
from slopewise.files.lessons.lesson import EXTENSION, MAX_PAGES, MAX_TITLE, Lesson, Page
from slopewise.files.lessons.reader import load_lesson, parse_lesson
from slopewise.files.lessons.writer import lesson_bytes, save_lesson
from slopewise.ui.teaching import asking
from slopewise.ui.teaching.page_editor import PageEditor
from slopewise.ui.teaching.staging import captured, stage
from slopewise.ui.widgets import column, describe, label, push_button, row

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_HOW = "Set a scene in the main window, then capture it as a page."
_DRAFT_MS = 3000


class Builder(QDialog):
    """Closing it only hides it: the lesson stays until the main window closes."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._draft = window, Draft()
        self.lesson = self._saved = self._given_up = Lesson()
        self.path: Path | None = None
        self._undos: list[tuple[int, Page]] = []  # pages deleted or recaptured, with their places
        self.setObjectName("lesson-builder")
        self.title = QLineEdit(maxLength=MAX_TITLE, placeholderText="The lesson's title")
        describe(self.title, "The lesson's title")
        self.title.textEdited.connect(self._retitle)
        self.pages, self.editor = QListWidget(), PageEditor(window.workspace)
        describe(self.pages, "Pages", "The pages, in order")
        self.pages.currentRowChanged.connect(self._show_page)
        self.editor.edited.connect(self._take_page)
        self.message = label(_HOW, "soft", wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self._lay_out()
        self._drafting = QTimer(self, singleShot=True, interval=_DRAFT_MS)
        self._drafting.timeout.connect(partial(self._try, self._keep_draft))
        if left := self._draft.take_over():
            self.message.setText("This lesson was not saved last time.")
        self._set(left or self.lesson, 0)
        self.resize(1000, 620)

    def _lay_out(self) -> None:
        make, side = self._button, QWidget()
        capture = make(
            "Capture the scene", "Add a page with the main window's scene", self._capture
        )
        capture.setProperty("role", "primary")
        column(
            self.title,
            self.pages,
            capture,
            row(
                make("Show scene", "Put this page's scene in the main window", self._show_scene),
                make("Recapture", "Give this page the main window's scene", self._recapture),
            ),
            row(
                make("Move up", "Put this page earlier", partial(self._move, -1)),
                make("Move down", "Put this page later", partial(self._move, 1)),
            ),
            row(
                make("Delete", "Delete this page", self._delete),
                make(
                    "Bring back", "Add back the page last deleted or recaptured", self._bring_back
                ),
            ),
            parent=side,
        )
        side.setFixedWidth(216)
        footer = row(
            self.message,
            make("Try it", "Take the lesson in the main window, from this page", self._try_out),
            make("New", "Begin another lesson", self._new),
            make("Open…", "Edit a lesson file", self._open),
            make("Save as…", "Save the lesson under another name", partial(self._save, True)),
            make("Save", "Save the lesson as one file, to hand out (Ctrl+S)", self._save),
        )
        footer.setStretch(0, 1)
        self.buttons["Save"].setShortcut(QKeySequence("Ctrl+S"))
        body = row(side, self.editor, spacing=12)
        column(body, footer, parent=self, margins=12, spacing=10).setStretch(0, 1)

    def _button(self, text: str, meaning: str, act: Callable[[], object]) -> QPushButton:
        button = self.buttons[text] = push_button(text, meaning)
        button.setAutoDefault(False)  # Enter in a title must not press it
        button.clicked.connect(partial(self._try, act))
        return button

    @property
    def unsaved(self) -> bool:
        return bool(self.lesson.pages) and self.lesson != self._saved

    def may_close(self, by_user: bool) -> bool:
        """With nobody to ask, the lesson is left as a draft for the next start."""
        if not by_user:
            self._try(self._keep_draft)
        elif not self._try(self._may_drop):
            return False
        self._drafting.stop()
        self.hide()
        return True

    def _try(self, act: Callable[[], object], _checked: bool = False) -> object:
        try:
            return act()
        except InputError as error:
            self.message.setText(str(error))
            self.show()
            return None

    def _set(self, lesson: Lesson, number: int | None = None) -> None:
        """With a `number`, that page is chosen and shown afresh."""
        self.lesson = lesson
        number_now = self.pages.currentRow() if number is None else number
        self.pages.blockSignals(True)
        self.pages.clear()
        self.pages.addItems(
            [f"{n}. {p.title or 'Untitled'}" for n, p in enumerate(lesson.pages, 1)]
        )
        self.pages.setCurrentRow(min(number_now, len(lesson.pages) - 1))
        self.pages.blockSignals(False)
        if number is not None:
            self.title.setText(lesson.title)
            self._show_page()
        name = self.path.name.replace("[*]", "[*][*]") if self.path else "New lesson"
        self.setWindowTitle(f"{name}[*] – Lesson builder")
        self.setWindowModified(self.unsaved)
        self._drafting.start()

    def _show_page(self) -> None:
        number, count = self.pages.currentRow(), len(self.lesson.pages)
        self.editor.show_page(self.lesson.pages[number] if number >= 0 else None)
        enabled = {
            "Capture the scene": count < MAX_PAGES,
            "Move up": number > 0,
            "Move down": 0 <= number < count - 1,
            "Bring back": bool(self._undos),
            "New": True,
            "Open…": True,
        }
        for text, button in self.buttons.items():
            button.setEnabled(enabled.get(text, number >= 0))

    def _splice(self, first: int, count: int, *pages: Page, choose: int | None = None) -> None:
        now = self.lesson.pages
        self._set(replace(self.lesson, pages=(*now[:first], *pages, *now[first + count :])), choose)

    def _retitle(self, title: str) -> None:
        self._set(replace(self.lesson, title=title))

    def _take_page(self, page: Page) -> None:
        self._splice(self.pages.currentRow(), 1, page)

    def _capture(self) -> None:
        setup, place = captured(self._window), self.pages.currentRow() + 1
        controls = self.lesson.pages[place - 1].setup.controls if place else ()
        self._splice(place, 0, Page(replace(setup, controls=controls)), choose=place)
        self.message.setText(f"Captured {self._window.workspace.session.document.title}.")
        self.editor.title.setFocus()

    def _recapture(self) -> None:
        page = self.lesson.pages[number := self.pages.currentRow()]
        kept = page.setup
        setup = replace(captured(self._window), controls=kept.controls, afresh=kept.afresh)
        self._undos.append((number, page))
        self._splice(number, 1, replace(page, setup=setup), choose=number)
        self.message.setText("This page now has the main window's scene.")

    def _move(self, way: int) -> None:
        number = self.pages.currentRow()
        first = min(number, number + way)
        self._splice(first, 2, *self.lesson.pages[first : first + 2][::-1], choose=number + way)

    def _delete(self) -> None:
        number = self.pages.currentRow()
        self._undos.append((number, self.lesson.pages[number]))
        self._splice(number, 1, choose=number)

    def _bring_back(self) -> None:
        """As a page of its own, so that nothing written since is lost."""
        number, page = self._undos.pop()
        self._splice(number, 0, page, choose=number)

    def _as_handed_out(self, lesson: Lesson) -> Lesson:
        """It shares no data with the lecturer's open document, as a student's copy would not."""
        return parse_lesson(lesson_bytes(lesson))

    def _show_scene(self) -> None:
        page = self.lesson.pages[self.pages.currentRow()]
        setup = self._as_handed_out(Lesson(pages=(page,))).pages[0].setup
        self._window.menus.actions["leave-lesson"].trigger()
        stage(self._window, setup, setup.document(), "Show the page's scene")

    def _try_out(self) -> None:
        self._window.teaching.tutor.begin(self._as_handed_out(self.lesson), self.pages.currentRow())
        self.hide()
        self._window.banners.say("builder", "This is what students see.", {"Edit": self._return})

    def _return(self) -> None:
        self._window.menus.actions["leave-lesson"].trigger()
        self.show()

    def _new(self) -> None:
        if self._may_drop():
            self._begin(Lesson(), None)

    def _open(self) -> None:
        if path := asking.lesson_to_open(self):
            lesson = load_lesson(path)
            if self._may_drop():
                self._begin(load_lesson(path) if path == self.path else lesson, path)

    def _begin(self, lesson: Lesson, path: Path | None) -> None:
        self._saved, self.path, self._undos = lesson, path, []
        self._set(lesson, 0)
        self.message.setText(_HOW)

    def _save(self, elsewhere: bool = False) -> bool:
        stem = re.sub(r"[^\w -]", "", self.lesson.title).strip() or "lesson"
        path = self.path
        if elsewhere or path is None:
            path = asking.place_to_save(self, path or Path(stem + EXTENSION))
        if path is None:
            return False
        save_lesson(self.lesson, path)
        self._saved, self.path = self.lesson, path
        self._draft.clear()
        self._set(self.lesson)
        self.message.setText(f"Saved {path.name}.")
        return True

    def _may_drop(self) -> bool:
        if not self.unsaved:
            self._draft.clear()
            return True
        answer = asking.whether_to_save(
            self if self.isVisible() else self._window, self.lesson.title
        )
        if answer == asking.Answer.Discard:
            self._given_up = self.lesson
            self._draft.clear()
            return True
        return answer == asking.Answer.Save and self._save()

    def _keep_draft(self) -> None:
        if self.unsaved and self.lesson is not self._given_up:
            self._draft.write(self.lesson)
        else:
            self._draft.clear()
