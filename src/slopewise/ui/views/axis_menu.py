"""A small button that picks what a view's axes show, when there is more than fits."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from slopewise.ui.widgets import IconButton, no_mnemonic

_AXES = ("First axis", "Second axis", "Third axis")


class AxisMenu(IconButton):
    """`special` names a view that needs no choice of axes, offered besides the slices."""

    changed = Signal()

    def __init__(self, name: str, special: str, special_first: bool = True) -> None:
        super().__init__("options", name, size=16)
        self.chosen: tuple[int, ...] = ()
        self._special_name, self.special = special, bool(special) and special_first
        self._names: tuple[str, ...] = ()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self._menu.triggered.connect(self._pick)
        self.setMenu(self._menu)
        self.setPopupMode(self.ToolButtonPopupMode.InstantPopup)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.hide()

    def offer(self, names: Sequence[str], axes: int, needed: bool, first: int = 0) -> None:
        if len(names) != len(self._names) or axes != len(self.chosen):
            self.chosen = tuple(range(first, first + axes))
        self._names = tuple(names)
        if needed == self.isHidden():
            self.setVisible(needed)

    def _fill(self) -> None:
        for submenu in self._menu.findChildren(QMenu):
            submenu.deleteLater()
        self._menu.clear()
        if self._special_name:
            self._add(self._menu, self._special_name, self.special, (-1, 1))
            self._add(self._menu, "A slice along two axes", not self.special, (-1, 0))
            self._menu.addSeparator()
        for axis, chosen in enumerate(self.chosen):
            submenu = self._menu.addMenu(f"{_AXES[axis]}: {no_mnemonic(self._names[chosen])}")
            for index, name in enumerate(self._names):
                self._add(submenu, name, index == chosen, (axis, index))

    @staticmethod
    def _add(menu: QMenu, text: str, checked: bool, choice: tuple[int, int]) -> None:
        action = menu.addAction(no_mnemonic(text))
        action.setCheckable(True)
        action.setChecked(checked)
        action.setData(choice)

    def _pick(self, action: QAction) -> None:
        axis, index = action.data()
        if axis < 0:
            self.special = bool(index)
        else:  # if another axis has it, the two swap
            chosen = [self.chosen[axis] if each == index else each for each in self.chosen]
            chosen[axis] = index
            self.chosen = tuple(chosen)
        self.changed.emit()
