"""One sentence above the views, with buttons that act on it. Never a modal box."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from slopewise.ui.look.appearance import Appearance
from slopewise.ui.widgets import (
    IconButton,
    column,
    frame,
    label,
    paint_icons,
    push_button,
    row,
)

_READING_TIME = 10.0  # seconds
_SOON_MS = 200


class Banners(QWidget):
    """Each has a key: a new banner replaces an older one with the same."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._layout = column(parent=self, spacing=4)
        self._shown: dict[str, QFrame] = {}
        self.texts: dict[str, str] = {}
        self._news: dict[str, float] = {}
        self._waiting: dict[str, Callable[[], None]] = {}
        self._soon = QTimer(self, singleShot=True, interval=_SOON_MS)
        self._soon.timeout.connect(self._say_waiting)
        self.hide()

    @property
    def idle(self) -> bool:
        return not self._waiting

    def say(
        self,
        key: str,
        text: str,
        buttons: Mapping[str, Callable[[], object]] | None = None,
        extra: QWidget | None = None,
        problem: bool = False,
        news: bool = False,
    ) -> None:
        """A button closes its banner, then acts. `news` need not outlast the user's next move."""
        self.dismiss(key)
        banner = self._shown[key] = frame("note" if problem else "banner")
        self.texts[key] = text
        if news:
            self._news[key] = time.monotonic()
        layout: QBoxLayout = row(label(text, wrap=True), parent=banner, margins=(11, 4, 4, 4))
        layout.setStretch(0, 1)
        if extra is not None:
            layout.addWidget(extra)
        for title, act in (buttons or {}).items():
            button = push_button(title)
            button.clicked.connect(partial(self._act, key, act))
            layout.addWidget(button)
        close = IconButton("close", "Dismiss this message", size=16)
        close.clicked.connect(partial(self._act, key, None))
        layout.addWidget(close)
        paint_icons(banner, self._appearance.theme)
        self._layout.addWidget(banner)
        self.show()

    def say_soon(self, key: str, text: str, buttons: Mapping[str, Callable[[], object]]) -> None:
        """News of other data. A banner moves every view, which would delay their new picture."""
        self._waiting[key] = partial(self.say, key, text, buttons, news=True)
        self._soon.start()

    def _say_waiting(self) -> None:
        for say in list(self._waiting.values()):
            say()

    def dismiss(self, key: str) -> None:
        self._waiting.pop(key, None)
        if banner := self._shown.pop(key, None):
            del self.texts[key]
            self._news.pop(key, None)
            banner.hide()
            banner.deleteLater()
            self.setVisible(bool(self._shown))

    def dismiss_news(self, older_than: float = _READING_TIME) -> None:
        for key, since in list(self._news.items()):
            if time.monotonic() - since >= older_than:
                self.dismiss(key)

    def _act(self, key: str, act: Callable[[], object] | None) -> None:
        self.dismiss(key)
        if act is not None:
            act()
