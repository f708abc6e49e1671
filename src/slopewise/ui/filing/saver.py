"""Saves documents in the background."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from slopewise.files.tables.source import SOURCES
from slopewise.ui.control.session import Work
from slopewise.ui.filing.choosers import DOCUMENT, ask_where_to_save
from slopewise.ui.filing.loader import PATIENCE_MS, ProgressBar
from slopewise.ui.filing.recent import RecentFiles
from slopewise.ui.filing.writer import Writer

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

Then = Callable[[], object] | None


def name_of(work: Work) -> str:
    return work.path.name if work.path else work.document.title or "Your data"


def as_it_stands(work: Work, window: "MainWindow") -> Work:
    """Work that is on show gets its latest edits, its run and the window's views."""
    now = window.workspace.session.with_progress()
    if now.identity is not work.identity:
        return work
    return replace(now, document=replace(now.document, views=window.views.visible))


class Saver(QObject):
    def __init__(self, window: "MainWindow", writer: Writer, recent: RecentFiles) -> None:
        super().__init__(window)
        self._window, self._writer, self._recent = window, writer, recent
        self._session, self._playback = window.workspace.session, window.workspace.playback
        self._waiting: list[tuple[Work, Path, Then]] = []  # for the run to take up an edit
        self._writing: list[Path] = []
        self._afterwards: Then = None
        self._retry = QTimer(self, singleShot=True, interval=20)
        self._retry.timeout.connect(self._write_when_ready)
        self._slow = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._slow.timeout.connect(self._show_progress)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._writing)

    def save(self, work: Work | None = None, then: Then = None) -> None:
        """`then` is called only if it has been saved."""
        work = work or self._session.with_progress()
        if work.path:
            self.save_to(work, then, work.path)
        else:
            self.save_as(work, then)

    def save_as(self, work: Work | None = None, then: Then = None) -> None:
        work = work or self._session.with_progress()
        title, take = f"Save “{name_of(work)}”", partial(self.save_to, work, then)
        ask_where_to_save(self._window, title, _suggestion(work), take)

    def save_to(self, work: Work, then: Then, path: Path) -> None:
        self._waiting.append((work, path, then))
        self._slow.start()
        self._write_when_ready()

    def afterwards(self, then: Then) -> None:
        """Call this once the saves under way have all ended well."""
        self._afterwards = then

    def close(self) -> None:
        self._retry.stop()
        self._slow.stop()
        self._afterwards = None
        self._write()

    def _write_when_ready(self) -> None:
        playback = self._playback
        if playback.frame is None or playback.is_current or playback.idle:
            self._write()
        else:
            self._retry.start()

    def _write(self) -> None:
        waiting, self._waiting = self._waiting, []
        for asked, path, then in waiting:
            work = as_it_stands(asked, self._window)
            self._writing.append(path)
            self._writer.submit(
                partial(_save, work, path),
                partial(self._succeed, work, then),
                partial(self._fail, work, then),
            )

    def _succeed(self, work: Work, then: Then, path: Path) -> None:
        self._end()
        self._session.mark_saved(work, path)
        self._recent.add([path])
        self._window.banners.dismiss("not-saved")
        if not self.busy:
            then, self._afterwards = then or self._afterwards, None
        if then:
            then()

    def _fail(self, work: Work, then: Then, message: str) -> None:
        self._end()
        self._afterwards = None
        buttons = {"Save elsewhere…": partial(self.save_as, work, then)}
        self._window.banners.say("not-saved", f"Not saved. {message}", buttons, problem=True)

    def _end(self) -> None:
        del self._writing[0]
        if not self.busy:
            self._slow.stop()
            self._window.banners.dismiss("saving")

    def _show_progress(self) -> None:
        self._window.banners.say("saving", "Saving…", extra=ProgressBar("Saving"))


def _save(work: Work, path: Path) -> Path:
    from slopewise.files.document_file import save_document

    save_document(work.document, path)
    return path


def _suggestion(work: Work) -> Path:
    if work.path:
        return work.path
    if (source := SOURCES.get(work.document.revision.root)) and source.paths:
        return source.paths[0].with_suffix(DOCUMENT)
    words = re.findall(r"[\w-]+", work.document.title)
    return Path((" ".join(words)[:80] or "Untitled") + DOCUMENT)
