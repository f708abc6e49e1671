"""Writes a lesson file."""

import base64
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import tomli_w

from slopewise.data.errors import InputError
from slopewise.data.generators import Recipe
from slopewise.files.atomic import atomic_path
from slopewise.files.document_file import document_bytes
from slopewise.files.lessons.lesson import FORMAT, MAX_BYTES, PARTS, VERSION, Lesson, Setup
from slopewise.files.lessons.reader import parse_lesson
from slopewise.learn.settings import Settings


def save_lesson(lesson: Lesson, path: Path) -> None:
    content = lesson_bytes(lesson)
    try:  # a file that will not open must not replace one that does
        parse_lesson(content, "it again")
    except InputError as error:
        raise InputError(f"{Path(path).name} was not saved. {error}") from error
    with atomic_path(path) as draft:
        draft.write_bytes(content)


def lesson_bytes(lesson: Lesson) -> bytes:
    documents: dict[bytes, int] = {}
    pages = [
        {name: text for name in ("title", *PARTS) if (text := getattr(page, name))}
        | {"scene": _scene(page.setup, documents)}
        for page in lesson.pages
    ]
    head = tomli_w.dumps({"format": FORMAT, "version": VERSION, "title": lesson.title})
    # As literal strings, which TOML readers take in one piece rather than letter by letter.
    encoded = "".join(f"'{base64.b64encode(each).decode()}',\n" for each in documents)
    head += f"documents = [\n{encoded}]\n" if documents else ""
    body = tomli_w.dumps({"page": pages}, multiline_strings=True)
    return f"{head}\n{body}".encode(errors="replace")


def _scene(setup: Setup, documents: dict[bytes, int]) -> dict[str, Any]:
    if isinstance(setup.source, Recipe):
        data = asdict(setup.source)
    else:
        data = {"document": documents.setdefault(document_bytes(setup.source), len(documents))}
        if sum(map(len, documents)) * 4 / 3 > MAX_BYTES:
            raise InputError(f"A lesson holds at most {MAX_BYTES // 2**20} MB; use fewer points.")
    scene = {
        each.name: value
        for each in fields(Setup)
        if (value := getattr(setup, each.name)) != each.default and each.name != "source"
    }
    scene["settings"] = {"model": setup.settings.model} | _changes(Settings(), setup.settings)
    if setup.rivals:
        scene["rivals"] = [_changes(setup.settings, rival) for rival in setup.rivals]
    return {"data": data, **scene}


def _changes(base: Settings, settings: Settings) -> dict[str, Any]:
    return {
        name: "auto" if value is None else value
        for name, value in asdict(settings).items()
        if value != getattr(base, name)
    }
