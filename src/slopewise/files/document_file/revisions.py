"""Revisions in a document: data sets outright, and edits as deltas on an earlier revision."""

from typing import Any, NamedTuple

import numpy as np

from slopewise.data.dataset import Dataset, Floats
from slopewise.data.edits import Edit, Revision
from slopewise.data.limits import MAX_CLASSES, MAX_MAGNITUDE, check_size
from slopewise.files.document_file.archive import FLOATS, INTEGERS, Archive, Arrays, Cutter, joined
from slopewise.files.document_file.checks import count, field, item, lie_within, require, texts

_PARTS = {"rows": INTEGERS, "x": FLOATS, "y": FLOATS}


class RevisionPacker:
    """Numbers each revision once, after its parent."""

    def __init__(self) -> None:
        self._numbers: dict[Revision, int] = {}

    def number_of(self, revision: Revision) -> int:
        unnumbered, ancestor = [], revision
        while ancestor not in self._numbers:
            unnumbered.append(ancestor)
            if isinstance(ancestor.origin, Dataset):
                break
            ancestor = ancestor.origin
        for each in reversed(unnumbered):
            self._numbers[each] = len(self._numbers)
        return self._numbers[revision]

    def pack(self, arrays: Arrays) -> dict[str, Any]:
        datasets: dict[Dataset, int] = {}
        entries: list[dict[str, Any]] = []
        parts: dict[str, list[Any]] = {name: [] for name in _PARTS}
        for revision in self._numbers:
            if isinstance(revision.origin, Dataset):
                entries.append({"data": datasets.setdefault(revision.origin, len(datasets))})
                continue
            edit = revision.edit or Edit()
            entry: dict[str, Any] = {"parent": self._numbers[revision.origin]}
            for name in _PARTS:
                if (values := getattr(edit, name)) is not None:
                    values = np.asarray(values)
                    if name != "rows" and edit.rows is not None:  # one label may serve many rows
                        shape = (len(edit.rows), *values.shape[-1:] * (name == "x"))
                        values = np.broadcast_to(values, shape)
                    entry[name] = len(values)
                    parts[name].append(values)
            entries.append(entry | ({"classes": edit.classes} if edit.classes else {}))
        arrays |= {f"edits/{name}": joined(parts[name], kind) for name, kind in _PARTS.items()}
        for data, k in datasets.items():
            arrays[f"data/{k}/x"], arrays[f"data/{k}/y"] = data.x, data.y
        described = ("feature_names", "target_name", "classes", "notes")
        return {
            "data": [{name: getattr(data, name) for name in described} for data in datasets],
            "revisions": entries,
        }


class _Known(NamedTuple):
    """A revision and its size, so that an edit can be checked without being applied."""

    revision: Revision
    rows: int
    features: int
    classes: int


def unpack_revisions(archive: Archive) -> list[Revision]:
    described = field(archive.index, "data", list)
    datasets = [_dataset(archive, f"data/{k}", entry) for k, entry in enumerate(described)]
    cutters = {name: Cutter(archive, f"edits/{name}", kind) for name, kind in _PARTS.items()}
    _check_values(cutters["x"].values, cutters["y"].values)
    known: list[_Known] = []
    for entry in field(archive.index, "revisions", list):
        require(isinstance(entry, dict), "a revision is of the wrong kind")
        if "data" in entry:
            data = item(datasets, entry["data"], "data")
            known.append(_Known(Revision(data), len(data), data.features, len(data.classes)))
        else:
            parent = item(known, entry.get("parent"), "an edit's parent")
            known.append(_edited(parent, _edit(entry, cutters, parent.features)))
    for cutter in cutters.values():
        cutter.finish()
    return [each.revision for each in known]


def _dataset(archive: Archive, folder: str, entry: Any) -> Dataset:
    names, classes = texts(entry, "feature_names"), texts(entry, "classes")
    require(names, "its data has no features")
    y = archive.array(f"{folder}/y", FLOATS, None)
    check_size(len(y), len(names))
    x = archive.array(f"{folder}/x", FLOATS, len(y), len(names))
    _check_values(x, y)
    _check_labels(y, len(classes))
    return Dataset(x, y, names, field(entry, "target_name", str), classes, texts(entry, "notes"))


def _edit(entry: dict[str, Any], cutters: dict[str, Cutter], features: int) -> Edit:
    def part(name: str, *width: int) -> Any:
        return cutters[name].take(count(entry, name), *width) if name in entry else None

    classes = texts(entry, "classes") if "classes" in entry else None
    return Edit(part("rows"), part("x", features), part("y"), classes)


def _edited(parent: _Known, edit: Edit) -> _Known:
    lengths = {len(part) for part in (edit.rows, edit.x, edit.y) if part is not None}
    require(len(lengths) <= 1, "the parts of an edit differ in length")
    rows = parent.rows
    if edit.rows is None:
        require((edit.x is None) == (edit.y is None), "an edit adds half a point")
        rows += sum(lengths)
        check_size(rows, parent.features)
    else:
        require(((edit.rows >= 0) & (edit.rows < rows)).all(), "an edit names a missing row")
        if edit.x is None and edit.y is None:
            rows -= len(np.unique(edit.rows))
    revision, classes = parent.revision.edited(edit), len(edit.classes or ()) or parent.classes
    if classes < parent.classes or (classes and not parent.classes):
        _check_labels(revision.data.y, classes)  # the rows that it leaves alone may not fit
    else:
        _check_labels(np.empty(0) if edit.y is None else edit.y, classes)
    return _Known(revision, rows, parent.features, classes)


def _check_values(*arrays: Floats) -> None:
    fault = f"its data holds a value that is not a number within ±{MAX_MAGNITUDE:g}"
    require(all(lie_within(values, MAX_MAGNITUDE) for values in arrays), fault)


def _check_labels(y: Floats, classes: int) -> None:
    require(classes <= MAX_CLASSES, f"it has more than {MAX_CLASSES} classes")
    require(not classes or np.isin(y, np.arange(classes)).all(), "a label names no class")
