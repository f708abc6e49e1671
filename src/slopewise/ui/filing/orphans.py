"""Offers the unsaved work of windows that crashed or were closed by the system."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slopewise.document.document import Document
from slopewise.ui.filing.autosave import Autosave
from slopewise.ui.filing.writer import Writer

if TYPE_CHECKING:
    from slopewise.files.recovery import Orphan
    from slopewise.ui.window import MainWindow


class OrphanOffers(QObject):
    """One at a time, the newest first. What gets no answer keeps until the next start."""

    def __init__(self, window: "MainWindow", writer: Writer, autosave: Autosave) -> None:
        super().__init__(window)
        self._window, self._writer, self._autosave = window, writer, autosave
        self._claimed: list[Orphan] = []
        self._unanswered: list[Orphan] = []
        writer.submit(_claim, self._take)

    def close(self) -> None:
        for orphan in self._claimed:
            orphan.release()

    def _take(self, found: "list[Orphan]") -> None:
        self._claimed, self._unanswered = found, list(found)
        self._offer_next()

    def _offer_next(self) -> None:
        if not self._unanswered:
            return
        orphan = self._unanswered.pop(0)
        name = orphan.original_path.name if orphan.original_path else orphan.title or "Your data"
        when = f"{orphan.time.day} {orphan.time:%B at %H:%M}"
        more = f" There is more after it ({len(self._unanswered)})." if self._unanswered else ""
        buttons = {
            "Restore": partial(self._restore, orphan),
            "Discard": partial(self._discard, orphan),
        }
        text = f"Unsaved work on “{name}”, from {when}, can be restored.{more}"
        self._window.banners.say("recovery", text, buttons)

    def _discard(self, orphan: "Orphan") -> None:
        self._writer.submit(orphan.discard)
        self._offer_next()

    def _restore(self, orphan: "Orphan") -> None:
        self._window.banners.say_soon("recovery", "Restoring the unsaved work…", {})
        self._writer.submit(orphan.load, partial(self._show, orphan), partial(self._refuse, orphan))

    def _show(self, orphan: "Orphan", document: Document) -> None:
        workspace = self._window.workspace
        self._window.banners.dismiss("recovery")
        workspace.playback.pause()
        workspace.session.open(document, "Restore", orphan.original_path, has_source=False)
        self._autosave.write(then=partial(self._writer.submit, orphan.discard))
        self._offer_next()

    def _refuse(self, orphan: "Orphan", message: str) -> None:
        buttons = {"Keep it": partial(self._offer_next), "Discard": partial(self._discard, orphan)}
        text = f"The unsaved work cannot be restored. {message}"
        self._window.banners.say("recovery", text, buttons, problem=True)


def _claim() -> "list[Orphan]":
    from slopewise.files.recovery import orphans

    return orphans()
