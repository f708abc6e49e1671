"""Small pieces that every panel uses."""

import html
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from slopewise.ui.look.icons import icon
from slopewise.ui.look.theme import Theme

W = TypeVar("W", bound=QWidget)


def tip(text: str) -> str:
    """A tooltip that shows this text as it is."""
    return f"<qt>{html.escape(text)}</qt>"


def describe(widget: QWidget, name: str, meaning: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip(meaning or name))


def no_mnemonic(text: str) -> str:
    """For buttons and menus, where & would underline the next letter."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, since it may hold the user's."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:
        result.setMinimumWidth(1)  # a long word must not widen its panel
    return result


class _OwnKeys(QObject):
    """Lets a control that has the focus use Space or the arrows, which are otherwise shortcuts."""

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            key = Qt.Key
            pressed = isinstance(control, QAbstractButton | QComboBox)
            own = (key.Key_Space,) if pressed else (key.Key_Left, key.Key_Right, key.Key_Home)
            if event.key() in own and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
                event.accept()
        return False


@cache
def _own_keys() -> _OwnKeys:
    return _OwnKeys(QApplication.instance())


def by_tab(widget: W) -> W:
    """It takes the focus by Tab only, so that Space stays Play after a click."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.installEventFilter(_own_keys())
    return widget


def toggle(text: str, role: str = "auto") -> QToolButton:
    button = by_tab(QToolButton())
    button.setText(text)
    button.setCheckable(True)
    button.setProperty("role", role)
    return button


def push_button(text: str, meaning: str = "") -> QPushButton:
    button = by_tab(QPushButton(no_mnemonic(text)))
    describe(button, text, meaning)
    return button


def frame(role: str) -> QFrame:
    result = QFrame()
    result.setProperty("role", role)
    return result


def _box(
    direction: QBoxLayout.Direction,
    items: Iterable[QWidget | QLayout | None],
    parent: QWidget | None,
    margins: tuple[int, int, int, int] | int,
    spacing: int,
) -> QBoxLayout:
    box = QBoxLayout(direction, parent)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item)
        else:
            box.addLayout(item)
    return box


def row(
    *items: QWidget | QLayout | None,
    parent: QWidget | None = None,
    margins: tuple[int, int, int, int] | int = 0,
    spacing: int = 6,
) -> QBoxLayout:
    """None takes up the slack."""
    return _box(QBoxLayout.Direction.LeftToRight, items, parent, margins, spacing)


def column(
    *items: QWidget | QLayout | None,
    parent: QWidget | None = None,
    margins: tuple[int, int, int, int] | int = 0,
    spacing: int = 6,
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, parent, margins, spacing)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def paint_icons(root: QWidget, theme: Theme) -> None:
    """Colour every button and action below `root` that names its icon in a `glyph` property."""
    owners: list[QAction | IconButton] = [
        *root.findChildren(QAction),
        *root.findChildren(IconButton),
    ]
    for owner in owners:
        if glyph := owner.property("glyph"):
            owner.setIcon(icon(glyph, theme.soft, theme.model))
        if isinstance(owner, IconButton):
            owner.setIconSize(QSize(1, 1) * round(owner.glyph_size * theme.zoom))


class IconButton(QToolButton):
    def __init__(
        self, source: QAction | str, name: str = "", meaning: str = "", size: int = 20
    ) -> None:
        super().__init__()
        by_tab(self)
        self.glyph_size = size
        self.setIconSize(QSize(size, size))
        if isinstance(source, QAction):
            self.setDefaultAction(source)
            self.setAccessibleName(source.iconText())
        else:
            self.setProperty("glyph", source)
            describe(self, name, meaning)


class Choice(QComboBox):
    """Does not change under a wheel that is only scrolling past."""

    def __init__(self, name: str, meaning: str = "", role: str = "") -> None:
        super().__init__(maxVisibleItems=24, minimumContentsLength=4)
        policy = self.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policy.AdjustToContents if role else policy.AdjustToMinimumContentsLengthWithIcon
        )
        by_tab(self)
        self.setProperty("role", role)
        self.setItemDelegate(QStyledItemDelegate(self))
        describe(self, name, meaning)
        self._options: list[tuple[object, str]] = []

    def offer(self, options: Iterable[tuple[object, str]], chosen: object = None) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([title for _, title in options])
        keys = [key for key, _ in options]
        if chosen is not None:
            self.setCurrentIndex(keys.index(chosen) if chosen in keys else -1)

    @property
    def key(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Caption(QLabel):
    """One line that is cut short where there is no room, and never moves its neighbours."""

    def __init__(self, role: str = "small") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, _event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)
