"""The .slopewise document: a zip of JSON and arrays. docs/documents.md gives the format."""

import io
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import IO, Any, Final

from slopewise.data.errors import InputError
from slopewise.data.generators import GENERATORS, RECIPE_RANGES, Recipe
from slopewise.document.document import MAX_RUNS, VIEWS, Document
from slopewise.files.atomic import atomic_path
from slopewise.files.document_file.archive import Archive, Arrays, write_archive
from slopewise.files.document_file.checks import Damaged, field, item, opening, require, texts
from slopewise.files.document_file.revisions import RevisionPacker, unpack_revisions
from slopewise.files.document_file.runs import pack_run, unpack_run
from slopewise.learn.settings import OPTION_NAMES, Settings

__all__ = ["EXTENSION", "document_bytes", "load_document", "parse_document", "save_document"]

EXTENSION: Final = ".slopewise"


def save_document(document: Document, path: Path) -> None:
    with atomic_path(path) as draft, draft.open("wb") as stream:
        write_document(document, stream)


def document_bytes(document: Document) -> bytes:
    write_document(document, stream := io.BytesIO())
    return stream.getvalue()


def load_document(path: Path) -> Document:
    with opening(Path(path).name or str(path)), Path(path).open("rb") as stream:
        return _unpack(Archive(stream))


def parse_document(content: bytes) -> Document:
    with opening("the document"):
        return _unpack(Archive(io.BytesIO(content)))


def write_document(
    document: Document, stream: IO[bytes], extras: Mapping[str, Any] | None = None
) -> None:
    """`extras` join the index, where a reader of documents ignores them."""
    revisions, recipe = RevisionPacker(), document.recipe
    arrays: Arrays = {}
    settings: dict[Settings, int] = {}

    def number_of(each: Settings) -> int:
        return settings.setdefault(each, len(settings))

    index = {
        "title": document.title,
        # The data is kept outright, so a recipe that could not be read back is no loss.
        "recipe": asdict(recipe) if recipe and _is_sound(recipe) else None,
        "views": document.views,
        "revision": revisions.number_of(document.revision),
        "current": number_of(document.settings),
        "pinned": [number_of(each) for each in document.pinned],
        "runs": [
            pack_run(progress, f"runs/{k}", arrays, revisions.number_of, number_of)
            for k, progress in enumerate(document.progress)
        ],
        "settings": [asdict(each) for each in settings],
    }
    write_archive(stream, {**index, **revisions.pack(arrays), **(extras or {})}, arrays)


def _unpack(archive: Archive) -> Document:
    index = archive.index
    revisions = unpack_revisions(archive)
    settings = [_settings(entry) for entry in field(index, "settings", list)]
    pinned, runs = field(index, "pinned", list), field(index, "runs", list)
    require(len(pinned) < MAX_RUNS, f"it has more than {MAX_RUNS} runs")
    require(len(runs) <= 1 + len(pinned), "it has more runs than it has pinned")
    views = None if index.get("views") is None else texts(index, "views")
    require(set(views or ()) <= set(VIEWS), "it names an unknown view")
    return Document(
        revision=item(revisions, index.get("revision"), "revision"),
        settings=item(settings, index.get("current"), "settings"),
        title=field(index, "title", str),
        recipe=None
        if index.get("recipe") is None
        else checked_recipe(field(index, "recipe", dict)),
        pinned=tuple(item(settings, number, "settings") for number in pinned),
        views=views,
        progress=tuple(
            unpack_run(archive, f"runs/{k}", entry, revisions, settings)
            for k, entry in enumerate(runs)
        ),
    )


def _settings(entry: Any) -> Settings:
    require(isinstance(entry, dict) and entry.keys() <= set(OPTION_NAMES), "a setting is unknown")
    try:
        return Settings(**entry)
    except InputError as error:
        raise Damaged(str(error).removesuffix(".")) from error


def checked_recipe(entry: dict[str, Any]) -> Recipe:
    field(entry, "generator", str)
    require(entry.keys() <= {each.name for each in fields(Recipe)}, "its recipe is unknown")
    require(_is_sound(recipe := Recipe(**entry)), "its recipe is out of range")
    return recipe


def _is_sound(recipe: Recipe) -> bool:
    for name, (low, high) in RECIPE_RANGES.items():
        value, usual = getattr(recipe, name), getattr(Recipe, name)
        is_number = isinstance(value, int | type(usual)) and not isinstance(value, bool)
        if not (is_number and low <= value <= high):
            return False
    generator = GENERATORS.get(recipe.generator)
    return generator is not None and recipe.features >= generator.least_features
