"""Keeps a recovery copy of each piece of unsaved work."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from slopewise.ui.control.session import Work
from slopewise.ui.filing.saver import as_it_stands
from slopewise.ui.filing.writer import Writer

if TYPE_CHECKING:
    from slopewise.files.recovery import RecoverySlot
    from slopewise.ui.window import MainWindow

_DELAY = 1.0  # seconds from a change to its copy
_REST = 20  # times as long as the last copy took, so that large data does not hog the disk
_LONGEST_DELAY = 30.0
_SMALL_BYTES = 2**23  # larger data is copied again for an edit, but not for a setting or a step


@dataclass
class _Copy:
    """The slot belongs to the writer's thread."""

    slot: "RecoverySlot | None" = None
    holds: tuple[object, ...] = ()

    def write(self, work: Work) -> float:
        from slopewise.files.recovery import RecoverySlot

        self.slot = self.slot or RecoverySlot()
        began = time.monotonic()
        self.slot.write(work.document, work.path)
        return time.monotonic() - began

    def delete(self) -> None:
        if self.slot:
            self.slot.close()

    def leave(self) -> None:
        self.slot = None  # its lock goes with it, and the next window finds the copy


class Autosave(QObject):
    def __init__(self, window: "MainWindow", writer: Writer) -> None:
        super().__init__(window)
        self._window, self._writer, self._session = window, writer, window.workspace.session
        self._copies: dict[object, _Copy] = {}
        self._writes = 0  # under way
        self._closed = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=round(1000 * _DELAY))
        self._timer.timeout.connect(self._write_unless_busy)
        self._session.changed.connect(self._schedule)
        self._session.saved.connect(self._drop_needless)
        window.workspace.playback.switched.connect(self._schedule)

    def write(self, then: Callable[[], object] | None = None, exact: bool = False) -> None:
        """Bring the copies up to date now. `then` is called if the present work got a new one."""
        self._timer.stop()
        for unsaved in self._session.unsaved_work():
            work = as_it_stands(unsaved, self._window)
            copy, gist = self._copies.setdefault(work.identity, _Copy()), _gist(work)
            needed = len(gist) if exact or _is_small(work) else 2
            if copy.holds[:needed] != gist[:needed]:
                copy.holds, self._writes = gist, self._writes + 1
                after = then if work.identity is self._session.work.identity else None
                succeed, fail = partial(self._succeed, after), partial(self._fail, copy)
                self._writer.submit(partial(copy.write, work), succeed, fail)
        self._drop_needless()

    def close(self, keep: bool) -> None:
        if keep:
            self.write(exact=True)
        self._closed = True
        self._timer.stop()
        for copy in self._copies.values():
            self._writer.submit(copy.leave if keep else copy.delete)
        self._copies = {}

    def _schedule(self) -> None:
        """A running timer is left alone, or steady drawing would never be copied."""
        is_needed = self._copies or self._session.unsaved_work()
        if is_needed and not self._timer.isActive() and not self._closed:
            self._timer.start()

    def _write_unless_busy(self) -> None:
        self._timer.start() if self._writes else self.write()

    def _drop_needless(self) -> None:
        needed = {work.identity for work in self._session.unsaved_work()}
        if needed - self._copies.keys():
            self._schedule()  # an old copy may be all there is of that work
            return
        for identity in self._copies.keys() - needed:
            self._writer.submit(self._copies.pop(identity).delete)

    def _succeed(self, then: Callable[[], object] | None, seconds: float) -> None:
        self._writes, self._warned = self._writes - 1, False
        self._window.banners.dismiss("no-recovery")
        self._timer.setInterval(round(1000 * min(max(_DELAY, _REST * seconds), _LONGEST_DELAY)))
        if then:
            then()

    def _fail(self, copy: _Copy, message: str) -> None:
        self._writes, copy.holds = self._writes - 1, ()
        if not self._warned:
            self._warned = True
            text = f"A crash would lose your unsaved work. {message}"
            save = self._window.menus.actions["save"].trigger
            self._window.banners.say("no-recovery", text, {"Save": save}, problem=True)


def _gist(work: Work) -> tuple[object, ...]:
    """What a copy can be out of date in, the data and its file first."""
    document = work.document
    steps = [progress.state.step for progress in document.progress]
    return document.revision, work.path, document.settings, document.pinned, document.views, steps


def _is_small(work: Work) -> bool:
    root = work.document.revision.root
    return root.x.nbytes + root.y.nbytes <= _SMALL_BYTES
