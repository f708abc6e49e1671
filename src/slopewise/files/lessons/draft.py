"""A lesson being built, kept on the disk until it is saved or given up."""

import os
from contextlib import suppress

from slopewise.data.errors import InputError
from slopewise.files.atomic import atomic_path
from slopewise.files.lessons.lesson import EXTENSION, Lesson
from slopewise.files.lessons.reader import load_lesson
from slopewise.files.lessons.writer import lesson_bytes
from slopewise.files.recovery import recovery_folder


class Draft:
    def __init__(self) -> None:
        self._folder = recovery_folder().with_name("lesson-drafts")
        self._path = self._folder / f"{os.urandom(8).hex()}{EXTENSION}"

    def write(self, lesson: Lesson) -> None:
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot keep a draft in {self._folder}: {error.strerror}.") from error
        with atomic_path(self._path, 0o600) as draft:
            draft.write_bytes(lesson_bytes(lesson))

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def take_over(self) -> Lesson | None:
        """The newest draft that an earlier window left. It becomes this one's."""
        with suppress(OSError):
            left = self._folder.glob(f"[!.]*{EXTENSION}")
            for path in sorted(left, key=lambda each: each.stat().st_mtime, reverse=True):
                with suppress(InputError):
                    lesson = load_lesson(path)
                    path.replace(self._path)
                    return lesson
        return None
