"""Reads a lesson file. Nothing in it is trusted. docs/lessons.md gives the format."""

import base64
import tomllib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from slopewise.data.assemble import assemble
from slopewise.data.errors import InputError
from slopewise.data.generators import GENERATORS, Recipe
from slopewise.data.limits import MAX_UNPACKED_BYTES
from slopewise.document.document import MAX_RUNS, Document, checked_views, document_of
from slopewise.files.document_file import checked_recipe, parse_document
from slopewise.files.document_file.checks import (
    Damaged,
    checked_version,
    field,
    item,
    opening,
    require,
    texts,
)
from slopewise.files.lessons.lesson import (
    CONTROLS,
    EXTRAS,
    FORMAT,
    MAX_BYTES,
    MAX_PAGES,
    MAX_TEXT,
    MAX_TITLE,
    PARTS,
    VERSION,
    Lesson,
    Page,
    Setup,
)
from slopewise.learn.settings import Settings

_LAST_POSITION = 2**61
_PLAIN = {
    each.name: type(each.default)
    for each in fields(Setup)
    if isinstance(each.default, str | int | float)
}
_SCENE_KEYS = {"data", "settings", "rivals", "views", "extras", "controls", *_PLAIN}


def load_lesson(path: Path) -> Lesson:
    with opening(Path(path).name), Path(path).open("rb") as stream:
        return _lesson(_table(stream.read(MAX_BYTES + 1)))


def parse_lesson(content: bytes, name: str = "the lesson") -> Lesson:
    with opening(name):
        return _lesson(_table(content))


def _table(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // 2**20} MB.")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("It is not text in UTF-8, as a lesson must be.") from error
    except (ValueError, RecursionError) as error:
        raise Damaged(f"it is not TOML ({error})") from error


def _lesson(table: dict[str, Any]) -> Lesson:
    require(table.get("format") == FORMAT, "it is not a Slopewise lesson")
    checked_version(table, VERSION)
    _only(table, ("format", "version", "title", "documents", "scene", "page"), "a key of a lesson")
    entries = _optional(table, "page", list)
    require(0 < len(entries) <= MAX_PAGES, f"a lesson has from 1 to {MAX_PAGES} pages")
    documents = list(_documents(texts(table, "documents") if "documents" in table else ()))
    shared, pages = _optional(table, "scene", dict), []
    sources: dict[int, Recipe | Document] = {}  # shared data is read once
    for number, entry in enumerate(entries, 1):
        with _within(f"on page {number}"):
            require(isinstance(entry, dict), "the page is of the wrong kind")
            _only(entry, ("title", "scene", *PARTS), "a key of a page")
            own = _optional(entry, "scene", dict)
            settings = _optional(shared, "settings", dict) | _optional(own, "settings", dict)
            scene = shared | own | {"settings": settings}
            if id(data := field(scene, "data", dict)) not in sources:
                sources[id(data)] = _source(data, documents)
            parts = {name: _text(entry, name, MAX_TEXT) for name in PARTS}
            title = _text(entry, "title", MAX_TITLE)
            pages.append(Page(_setup(scene, sources[id(data)]), title, **parts))
    return Lesson(_text(table, "title", MAX_TITLE), tuple(pages))


def _documents(encoded: Sequence[str]) -> Iterator[Document]:
    require(len(encoded) <= MAX_PAGES, f"it has more than {MAX_PAGES} documents")
    size = 0
    for number, text in enumerate(encoded):
        with _within(f"in document {number}"):
            try:
                content = base64.b64decode(text)
            except ValueError as error:
                raise Damaged("the text is not Base64") from error
            document = parse_document(content)
        size += document.revision.root.x.nbytes + document.revision.root.y.nbytes
        require(size <= MAX_UNPACKED_BYTES, f"its data is over {MAX_UNPACKED_BYTES:,} bytes")
        yield document


def _source(data: dict[str, Any], documents: Sequence[Document]) -> Recipe | Document:
    if "document" in data:
        _only(data, ("document",), "a key of embedded data")
        return item(documents, data["document"], "a document")
    if "rows" not in data:
        _only([field(data, "generator", str)], GENERATORS, "a generator")
        return checked_recipe(data)
    _only(data, ("title", "names", "rows"), "a key of a table")
    names, rows = texts(data, "names"), field(data, "rows", list)
    require(len(names) > 1 and rows, "a table needs rows, and the names of a feature and a target")
    for row in rows:
        require(isinstance(row, list) and len(row) == len(names), "a row has the wrong length")
        require(all(type(x) in (int, float) for x in row[:-1]), "a feature is not a number")
    kinds = {type(row[-1]) for row in rows}
    require(kinds <= {int, float} or kinds == {str}, "the targets must be all numbers or all text")
    require(all(abs(x) < 1e300 for r in rows for x in r if type(x) is int), "a number is too large")
    table = assemble(
        [row[:-1] for row in rows],
        [row[-1] for row in rows],
        task="classes" if kinds == {str} else "numbers",
        feature_names=names[:-1],
        target_name=names[-1],
    )
    return document_of(table, _text(data, "title", MAX_TITLE))


def _setup(scene: dict[str, Any], source: Recipe | Document) -> Setup:
    _only(scene, _SCENE_KEYS, "a key of a scene")
    has_classes = (
        GENERATORS[source.generator].has_classes
        if isinstance(source, Recipe)
        else source.data.classes
    )
    settings = _changed(Settings("logistic" if has_classes else "linear"), scene["settings"])
    rivals = tuple(_changed(settings, each) for each in _optional(scene, "rivals", list))
    require(len(rivals) < MAX_RUNS, f"a race has at most {MAX_RUNS} runs")
    can_race = all(each.model != "local" for each in (settings, *rivals))
    require(can_race or not rivals, "the local model cannot race")
    given: dict[str, Any] = {}
    for name in scene.keys() & _PLAIN.keys():
        is_whole = _PLAIN[name] is float and type(scene[name]) is int
        given[name] = scene[name] if is_whole else field(scene, name, _PLAIN[name])
    require(0 <= given.get("step", 0) <= _LAST_POSITION, "“step” is out of range")
    speed = given.get("speed", 0)
    require(speed in (0, float("inf")) or 1e-300 <= speed <= 1e300, "“speed” is out of range")
    for name, known, what in (("extras", EXTRAS, "an extra"), ("controls", CONTROLS, "a control")):
        if name in scene:
            given[name] = texts(scene, name)
            _only(given[name], known, what)
    if "views" in scene:
        given["views"] = checked_views(texts(scene, "views"))
    return Setup(source, settings, rivals, **given)


def _changed(settings: Settings, changes: Any) -> Settings:
    require(isinstance(changes, dict) and "self" not in changes, "settings are of the wrong kind")
    return settings.changed(**{k: None if v == "auto" else v for k, v in changes.items()})


def _optional(entry: dict[str, Any], name: str, kind: type[Any]) -> Any:
    return field(entry, name, kind) if name in entry else kind()


def _text(entry: dict[str, Any], name: str, most: int) -> str:
    text: str = _optional(entry, name, str)
    require(len(text) <= most, f"“{name}” is longer than {most:,} characters")
    return text


def _only(names: Collection[str], known: Collection[str], what: str) -> None:
    for name in names:
        require(name in known, f"“{name[:40]}” is not {what}")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except (Damaged, InputError) as error:
        raise Damaged(f"{place}, {str(error).removesuffix('.')}") from error
