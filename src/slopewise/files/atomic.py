"""Write a file whole or not at all: a full disk or a kill leaves the old one as it was."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from slopewise.data.errors import InputError


@contextmanager
def atomic_path(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty file with the same extension, which becomes `path` if the block ends well.

    A file that is replaced keeps its permissions; a new one gets `mode`, less the umask.
    """
    try:
        target = Path(os.path.realpath(path))
        old = _status_of(target)
        draft = target.with_name(f".slopewise-{os.urandom(6).hex()}{Path(path).suffix}")
        draft.touch(0o600 if old else mode, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as stream:
                os.fsync(stream.fileno())
            if old:
                _copy_permissions(old, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def atomic_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    with (
        atomic_path(path) as draft,
        draft.open("w", encoding=encoding, errors="replace", newline="") as stream,
    ):
        yield stream


def _status_of(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        if not target.parent.is_dir():
            raise OSError("its folder does not exist") from None
        return None
    # Renaming over it would succeed in both cases.
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    return status


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(draft, owner, group)
    with suppress(PermissionError):  # a FAT drive has no permissions
        draft.chmod(stat.S_IMODE(old.st_mode))
