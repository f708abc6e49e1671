"""The files that were opened or saved last, in any window."""

import html
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from slopewise.ui.filing.writer import Writer
from slopewise.ui.preferences import preferences, remembered
from slopewise.ui.widgets import no_mnemonic

_MOST = 10


class RecentFiles(QObject):
    chosen = Signal(object)  # one path, or x's and y's

    def __init__(self, window: QWidget, writer: Writer) -> None:
        super().__init__(window)
        self._writer = writer
        self.menu = QMenu("Open recent", window, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill)

    @property
    def entries(self) -> list[list[Path]]:
        try:
            return [[*map(Path, entry)] for entry in json.loads(remembered("recent", "[]"))]
        except (ValueError, TypeError):  # the preferences were edited by hand
            return []

    def add(self, paths: Sequence[Path]) -> None:
        """By the writer, or the window would wait for a disk that is busy with a large save."""
        if newest := [path.absolute() for path in paths]:
            self._writer.submit(partial(self._put_first, newest))

    def _put_first(self, newest: list[Path]) -> None:
        entries = [newest, *(entry for entry in self.entries if entry != newest)]
        preferences().setValue("recent", json.dumps(entries[:_MOST], default=str))

    def _fill(self) -> None:
        self.menu.clear()
        entries = [entry for entry in self.entries if entry]
        titles = [" and ".join(path.name for path in entry) for entry in entries]
        for entry, title in zip(entries, titles, strict=True):
            folder = f" – {entry[0].parent}" if titles.count(title) > 1 else ""
            action = self.menu.addAction(no_mnemonic(title + folder))
            action.setToolTip(f"<qt>{'<br>'.join(html.escape(str(path)) for path in entry)}</qt>")
            action.triggered.connect(partial(self._choose, entry))
        self.menu.addSeparator()
        clear = self.menu.addAction("Clear this list" if entries else "No recent files")
        clear.setEnabled(bool(entries))
        clear.triggered.connect(self._clear)

    def _choose(self, entry: list[Path], _checked: bool = False) -> None:
        self.chosen.emit(entry)

    def _clear(self) -> None:
        preferences().remove("recent")
