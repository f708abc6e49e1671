"""Edits as deltas, so that a long history of a large data set stays small."""

from collections import deque
from dataclasses import dataclass, replace
from threading import Lock
from weakref import ref

import numpy as np

from slopewise.data.dataset import Dataset, Floats, Indices
from slopewise.data.lazy import lazy

_KEPT_BYTES = 100 * 2**20
_KEPT_COUNT = 200
_QUICK_BYTES = 2**21  # are copied in under a millisecond
_MOST_OWED = 8  # edits in a row that wait to be copied


@dataclass(frozen=True, eq=False)
class Edit:
    """With rows and values, change them; with values alone, add; with rows alone, erase."""

    rows: Indices | None = None
    x: Floats | None = None
    y: Floats | None = None
    classes: tuple[str, ...] | None = None  # the new list, when a class is added

    @property
    def erases(self) -> bool:
        return self.rows is not None and self.x is None and self.y is None

    @lazy
    def _kept_before(self) -> Indices:
        """How many rows are left above each that is erased."""
        assert self.rows is not None
        return self.rows - np.arange(len(self.rows))

    def apply(self, data: Dataset) -> Dataset:
        x, y = data.x, data.y
        if self.rows is None:
            if self.x is not None and self.y is not None:
                x, y = np.concatenate([x, self.x]), np.concatenate([y, self.y])
        elif self.erases:
            kept = np.ones(len(y), dtype=bool)
            kept[self.rows] = False
            x, y = np.compress(kept, x, axis=0), y[kept]
        else:
            x, y = _with_rows(x, self.rows, self.x), _with_rows(y, self.rows, self.y)
        return replace(data, x=x, y=y, classes=self.classes or data.classes)

    def take(self, data: Dataset, wanted: Indices) -> tuple[Floats, Floats]:
        """These rows of what `apply` would give, if the edit's own rows ascend."""
        if self.rows is None:
            edited = wanted >= len(data)
            places = wanted[edited] - len(data)
        elif self.erases:
            return data.take(wanted + np.searchsorted(self._kept_before, wanted, "right"))
        else:
            places = np.searchsorted(self.rows, wanted)
            edited = places < np.searchsorted(self.rows, wanted, "right")
            places = places[edited]
        x, y = data.take(np.minimum(wanted, len(data) - 1))
        for values, new in ((x, self.x), (y, self.y)):
            if new is not None:
                values[edited] = new[places]
        return x, y


def _with_rows(values: Floats, rows: Indices, new: Floats | None) -> Floats:
    if new is not None:
        values = values.copy()
        values[rows] = new
    return values


class _Deferred(Dataset):
    """Large data with an edit, copied only when all of it is read: by a worker, as a rule."""

    _source: tuple[Dataset, Edit] | None = None
    _length: int
    _lock: Lock

    @classmethod
    def of(cls, base: Dataset, edit: Edit) -> Dataset:
        ascending = edit.rows is None or bool((edit.rows[1:] > edit.rows[:-1]).all())
        if _size(base) < _QUICK_BYTES or not ascending or _edits_owed(base) >= _MOST_OWED:
            return edit.apply(base)
        added = len(edit.x) if edit.rows is None and edit.x is not None else 0
        erased = len(edit.rows) if edit.rows is not None and edit.erases else 0
        data = object.__new__(cls)
        vars(data).update(
            {name: getattr(base, name) for name in ("feature_names", "target_name", "notes")},
            classes=edit.classes or base.classes,
            _source=(base, edit),
            _length=len(base) + added - erased,
            _lock=Lock(),
        )
        return data

    @lazy
    def x(self) -> Floats:
        return self._whole().x

    @lazy
    def y(self) -> Floats:
        return self._whole().y

    def _whole(self) -> Dataset:
        with self._lock:
            if self._source:
                whole = self._source[1].apply(self._source[0])
                vars(self).update(x=whole.x, y=whole.y, _source=None)
        return self

    def __len__(self) -> int:
        return self._length if self._source else len(self.y)

    def take(self, rows: Indices) -> tuple[Floats, Floats]:
        source = self._source
        return source[1].take(source[0], rows) if source else super().take(rows)


def _edits_owed(data: Dataset) -> int:
    source = data._source if isinstance(data, _Deferred) else None
    return 1 + _edits_owed(source[0]) if source else 0


def _size(data: Dataset) -> int:
    return 8 * len(data) * (data.features + 1)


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
            data = _Deferred.of(data, revision.edit) if revision.edit else data
            revision._built = ref(data)
            _keep(data)
        return data


_recent: deque[Dataset] = deque()
_recent_lock = Lock()


def _keep(data: Dataset) -> None:
    """Hold the latest results, so that the next edit or undo need not start from the root."""
    with _recent_lock:
        _recent.append(data)
        room = min(_KEPT_COUNT, _KEPT_BYTES // max(1, _size(data)))
        while len(_recent) > max(room, 1):
            _recent.popleft()
