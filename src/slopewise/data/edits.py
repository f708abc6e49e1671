"""Edits as deltas, so that a long history of a large data set stays small."""

from collections import deque
from dataclasses import dataclass, replace
from threading import Lock
from weakref import ref

import numpy as np

from slopewise.data.dataset import Dataset, Floats, Indices

_KEPT_BYTES = 100 * 2**20
_KEPT_COUNT = 200


@dataclass(frozen=True, eq=False)
class Edit:
    """With rows and values, change them; with values alone, add; with rows alone, erase."""

    rows: Indices | None = None
    x: Floats | None = None
    y: Floats | None = None
    classes: tuple[str, ...] | None = None  # the new list, when a class is added

    def apply(self, data: Dataset) -> Dataset:
        x, y = data.x, data.y
        if self.rows is None:
            if self.x is not None and self.y is not None:
                x, y = np.concatenate([x, self.x]), np.concatenate([y, self.y])
        elif self.x is None and self.y is None:
            kept = np.ones(len(y), dtype=bool)
            kept[self.rows] = False
            x, y = np.compress(kept, x, axis=0), y[kept]
        else:
            x, y = _with_rows(x, self.rows, self.x), _with_rows(y, self.rows, self.y)
        return replace(data, x=x, y=y, classes=self.classes or data.classes)


def _with_rows(values: Floats, rows: Indices, new: Floats | None) -> Floats:
    if new is not None:
        values = values.copy()
        values[rows] = new
    return values


class Revision:
    """A data set given outright, or as an edit of another revision."""

    def __init__(self, origin: "Dataset | Revision", edit: Edit | None = None) -> None:
        self.origin = origin
        self.edit = edit
        self._built: ref[Dataset] | None = ref(origin) if isinstance(origin, Dataset) else None

    def edited(self, edit: Edit) -> "Revision":
        return Revision(self, edit)

    @property
    def root(self) -> Dataset:
        origin = self.origin
        while isinstance(origin, Revision):
            origin = origin.origin
        return origin

    @property
    def data(self) -> Dataset:
        pending, revision = [], self
        while (data := revision._built() if revision._built else None) is None:
            assert isinstance(revision.origin, Revision)
            pending.append(revision)
            revision = revision.origin
        for revision in reversed(pending):
            data = revision.edit.apply(data) if revision.edit else data
            revision._built = ref(data)
            _keep(data)
        return data


_recent: deque[Dataset] = deque()
_recent_lock = Lock()


def _keep(data: Dataset) -> None:
    """Hold the latest results, so that the next edit or undo need not start from the root."""
    with _recent_lock:
        _recent.append(data)
        room = min(_KEPT_COUNT, _KEPT_BYTES // max(1, data.x.nbytes + data.y.nbytes))
        while len(_recent) > max(room, 1):
            _recent.popleft()
