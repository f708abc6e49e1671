"""Lessons, presentation and help."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


class Teaching(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)

    def begin(self, lesson: str | None, bare: bool) -> None:
        pass

    def may_close(self, by_user: bool) -> bool:
        return True
