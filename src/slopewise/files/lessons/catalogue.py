"""The built-in lessons. Each is a file NN-name.slopewise-lesson in built_in/."""

from functools import cache
from pathlib import Path

from slopewise.data.errors import InputError
from slopewise.files.lessons.lesson import EXTENSION, Lesson
from slopewise.files.lessons.reader import load_lesson


def _paths() -> dict[str, Path]:
    found = sorted((Path(__file__).parent / "built_in").glob(f"*{EXTENSION}"))
    return {path.stem.partition("-")[2]: path for path in found}


@cache
def built_in() -> dict[str, Lesson]:
    """By name, in the order of the course."""
    return {name: load_lesson(path) for name, path in _paths().items()}


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


def find_lesson(wanted: str) -> Lesson:
    """By a built-in lesson's name or number, or by the path of a file."""
    for number, (name, lesson) in enumerate(built_in().items(), 1):
        if wanted.strip().lower() in (name, str(number)):
            return lesson
    if is_lesson(Path(wanted)):
        return load_lesson(Path(wanted))
    raise InputError(
        f"There is no lesson called “{wanted}”. The lessons are {', '.join(built_in())}; "
        f"or give a {EXTENSION} file."
    )
