"""Asks before the user closes a window that has unsaved work."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QMessageBox

from slopewise.learn.wording import listed
from slopewise.ui.filing.saver import Saver, name_of
from slopewise.ui.widgets import describe

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_BUTTON = QMessageBox.StandardButton
_ANSWERS = {
    _BUTTON.Save: ("Save", "Save the work, then close the window"),
    _BUTTON.Discard: ("Discard", "Close the window, and lose the unsaved work"),
    _BUTTON.Cancel: ("Cancel", "Keep the window open"),
}


class CloseGuard(QObject):
    def __init__(self, window: "MainWindow", saver: Saver) -> None:
        super().__init__(window)
        self._window, self._saver, self._session = window, saver, window.workspace.session
        self._question: QMessageBox | None = None
        self.discarded = False

    def may_close(self, by_user: bool) -> bool:
        app = QGuiApplication.instance()
        if not by_user or (isinstance(app, QGuiApplication) and app.isSavingSession()):
            if self._question:
                self._question.close()
            return True
        if self._saver.busy:
            self._saver.afterwards(self._try_again)
        elif not self._session.unsaved_work():
            return True
        elif self._question is None:
            self._ask()
        return False

    def _try_again(self) -> None:
        if self.may_close(by_user=True):
            self._window.close()

    def _ask(self) -> None:
        names = listed([f"“{name_of(work)}”" for work in self._session.unsaved_work()], 4)
        self._question = box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save your work on {names} before closing?")
        hidden = "This includes work that was set aside. " * bool(self._session.aside)
        box.setInformativeText(f"{hidden}What you discard is lost for good.")
        for answer, (title, meaning) in _ANSWERS.items():
            button = box.addButton(answer)
            button.setText(title)
            button.setIcon(QIcon())
            describe(button, title, meaning)
        box.setDefaultButton(_BUTTON.Save)
        box.finished.connect(self._act)
        box.open()

    def _act(self, answer: int) -> None:
        self._question = None
        if answer == _BUTTON.Save:
            self._save_next()
        elif answer == _BUTTON.Discard:
            self.discarded = True
            self.discarded = self._window.close()

    def _save_next(self) -> None:
        if unsaved := self._session.unsaved_work():
            self._saver.save(unsaved[0], then=self._save_next)
        else:
            self._window.close()
