"""Opening, saving and recovering."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


class Filing(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)

    @property
    def idle(self) -> bool:
        return True

    def close(self) -> None:
        pass

    def may_close(self, by_user: bool) -> bool:
        return True
