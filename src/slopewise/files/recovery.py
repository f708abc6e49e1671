"""Unsaved work that outlives a crash.

Each window keeps a folder with a document in it, and holds a lock on that folder. The operating
system lets go of the lock when the process dies, which is how an orphan is known.
"""

import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from slopewise.data.errors import InputError
from slopewise.document.document import Document
from slopewise.files.atomic import atomic_path
from slopewise.files.document_file import EXTENSION, load_document, write_document
from slopewise.files.document_file.archive import Archive
from slopewise.files.document_file.checks import Damaged, field

if TYPE_CHECKING:
    from filelock import BaseFileLock

_WORK = f"work{EXTENSION}"
_PATIENCE = 5  # seconds to wait for another window that is making or claiming a slot


def recovery_folder() -> Path:
    return Path(os.environ.get("SLOPEWISE_HOME") or user_state_path("slopewise")) / "recovery"


class RecoverySlot:
    """One window's own. Any thread may call it, and it touches the disk only once written."""

    def __init__(self) -> None:
        self._folder = recovery_folder() / f"slot-{os.urandom(8).hex()}"
        self._lock: BaseFileLock | None = None
        self._turn = threading.Lock()
        self._closed = False

    def write(self, document: Document, original_path: Path | None) -> None:
        """Raises InputError if the disk will not take it; the last copy then stays."""
        original = None if original_path is None else str(Path(original_path).absolute())
        with self._turn:
            if self._closed:
                return
            if self._lock is None or not self._folder.exists():
                self._lock = self._create()
            with atomic_path(self._folder / _WORK, 0o600) as draft, draft.open("wb") as stream:
                write_document(document, stream, {"original_path": original})

    def clear(self) -> None:
        """The work has been saved, or given up."""
        with self._turn, suppress(OSError):
            (self._folder / _WORK).unlink()

    def close(self) -> None:
        """Clear it for good: a write that comes late does nothing."""
        with self._turn:
            self._closed = True
            if self._lock is not None:
                _remove(self._folder, self._lock)

    def _create(self) -> "BaseFileLock":
        try:
            self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            with _alone_in(self._folder.parent):
                self._folder.mkdir(0o700, exist_ok=True)
                return _locked(self._folder)
        except OSError as error:
            cause = error.strerror or error
            raise InputError(
                f"Cannot keep a recovery copy in {self._folder.parent}: {cause}."
            ) from error


class Orphan:
    """The work of a window that died. No other window sees it until it is released or dropped."""

    def __init__(self, folder: Path, lock: "BaseFileLock") -> None:
        self._folder, self._lock = folder, lock
        self.path = folder / _WORK
        self.time = datetime.fromtimestamp(self.path.stat().st_mtime).astimezone()
        self.title = ""
        self.original_path: Path | None = None
        with suppress(Damaged, InputError), self.path.open("rb") as stream:  # `load` will say why
            index = Archive(stream).index
            self.title = field(index, "title", str)
            self.original_path = Path(field(index, "original_path", str))

    def load(self) -> Document:
        return load_document(self.path)

    def discard(self) -> None:
        """Delete it. After `load`, first write the document to the window's own slot."""
        if self._lock.is_locked:
            _remove(self._folder, self._lock)

    def release(self) -> None:
        """Leave it for another window, or the next start."""
        self._lock.release()


def orphans() -> list[Orphan]:
    """Claim the slots whose process has died, newest first."""
    found: list[Orphan] = []
    with suppress(OSError):  # they keep until the next start
        if not (folders := list(recovery_folder().glob("slot-*"))):
            return found
        with _alone_in(recovery_folder()):
            for folder in folders:
                with suppress(OSError):  # above all a Timeout: its window is alive
                    lock = _locked(folder)
                    if (folder / _WORK).exists():
                        found.append(Orphan(folder, lock))
                    else:
                        _remove(folder, lock)
    return sorted(found, key=lambda orphan: orphan.time, reverse=True)


def _locked(folder: Path, timeout: float = 0) -> "BaseFileLock":
    from filelock import FileLock  # slow to import, and most starts find no slot

    lock = FileLock(folder / "lock", timeout=timeout, mode=0o600, thread_local=False)
    lock.acquire()
    return lock


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """So that a slot that is made but not yet locked is never taken for an orphan."""
    lock = _locked(folder, _PATIENCE)
    try:
        yield
    finally:
        lock.release()


def _remove(folder: Path, lock: "BaseFileLock") -> None:
    with suppress(OSError):
        (folder / _WORK).unlink()  # while it is still ours, so that nobody claims it
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)
