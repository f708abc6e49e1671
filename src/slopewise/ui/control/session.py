"""The open document, with undo and a record of what is not saved."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from slopewise.data.edits import Edit, Revision
from slopewise.document.document import Document

if TYPE_CHECKING:
    from slopewise.document.live import Frame

_MOST_UNDOS = 500
_UNDO_BYTES = 2**30


class Change(Enum):
    EDIT = auto()  # learning goes on from the present model
    RESHAPE = auto()  # the same, but the data may have moved far
    RESTART = auto()
    REPLACE = auto()  # other data altogether


@dataclass(frozen=True, eq=False)
class Work:
    document: Document
    path: Path | None = None
    kept: Document | None = None  # as last saved, or as it can be had again from its source

    @property
    def unsaved(self) -> bool:
        """Trying settings on an example or a table is not work; drawing is."""
        now, kept = self.document, self.kept
        if kept is None or now.revision is not kept.revision:
            return True
        return self.path is not None and (now.settings, now.pinned) != (kept.settings, kept.pinned)


@dataclass(frozen=True, eq=False)
class _Undo:
    work: Work
    label: str
    change: Change


class Session(QObject):
    changed = Signal(Document, Change)  # the document has progress if it is to be resumed
    rewound = Signal()  # `shown` has changed without an edit
    saved = Signal()
    set_aside = Signal(Work)  # unsaved work has been replaced

    def __init__(self, document: Document, path: Path | None, parent: QObject) -> None:
        super().__init__(parent)
        self.work = Work(replace(document, progress=()), path, document)
        self.shown = self.document  # differs while an earlier step, before an edit, is shown
        self.undos: list[_Undo] = []
        self.redos: list[_Undo] = []
        self._frame: Frame | None = None
        self._aside: list[Work] = []
        self._gesture: object = None

    @property
    def document(self) -> Document:
        return self.work.document

    def follow(self, frame: "Frame") -> None:
        """Take note of the step that the worker shows for the present document."""
        self._frame, shown = frame, self.shown
        if frame.revision is not shown.revision or frame.settings != shown.settings:
            self.shown = replace(shown, revision=frame.revision, settings=frame.settings)
            self.rewound.emit()

    def with_progress(self) -> Work:
        progress = self._frame.progress if self._frame else ()
        return replace(self.work, document=replace(self.document, progress=progress))

    def unsaved_work(self) -> list[Work]:
        return [*([self.with_progress()] if self.work.unsaved else []), *reversed(self._aside)]

    def mark_saved(self, work: Work, path: Path) -> None:
        self._aside = [each for each in self._aside if each is not work]
        if work.document.revision.root is self.document.revision.root:
            self.work = replace(self.work, path=path, kept=work.document)
        self.saved.emit()

    def edit(self, edit: Edit, label: str, base: Revision | None = None) -> None:
        """The edits of one gesture name the same `base`, and make one step to undo."""
        revision = (base or self.shown.revision).edited(edit)
        self.update(label, Change.EDIT, gesture=base, revision=revision)

    def choose(
        self, label: str, gesture: object = None, restart: bool = False, **changes: Any
    ) -> None:
        settings = self.shown.settings.changed(**changes)
        if settings != self.shown.settings or restart:
            self.update(
                label, Change.RESTART if restart else Change.EDIT, gesture, settings=settings
            )

    def update(self, label: str, change: Change, gesture: object = None, **fields: Any) -> None:
        # A restart drops the timeline, so it must keep the latest points, not those on show.
        base = self.shown
        if change is Change.RESTART:
            base = replace(base, revision=self.document.revision)
        document = _with_usable_start(replace(base, **fields))
        self._apply(replace(self.work, document=document), label, change, gesture)

    def open(
        self,
        document: Document,
        label: str,
        path: Path | None = None,
        *,
        change: Change = Change.REPLACE,
        gesture: object = None,
        has_source: bool = True,
    ) -> None:
        """Without a source, as for pasted data, the document counts as unsaved."""
        before = self.with_progress()
        document = _with_usable_start(document)
        self._apply(Work(document, path, document if has_source else None), label, change, gesture)
        if before.unsaved:
            self._aside.append(before)
            self.set_aside.emit(before)

    def restart(self) -> None:
        self._show(self.work, Change.RESTART)

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._swap(self.undos, self.redos)

    def redo(self) -> None:
        self._swap(self.redos, self.undos)

    def _apply(self, work: Work, label: str, change: Change, gesture: object) -> None:
        if gesture is None or gesture != self._gesture:
            self.undos.append(self._undo_of(label, change))
            self._forget_oldest()
        self._gesture, self.redos = gesture, []
        self._show(work, change)

    def _swap(self, source: list[_Undo], target: list[_Undo]) -> None:
        if not source:
            return
        entry, self._gesture = source.pop(), None
        target.append(self._undo_of(entry.label, entry.change))
        work, root = entry.work, entry.work.document.revision.root
        if root is self.document.revision.root:
            work = replace(self.work, document=work.document)  # it may have been saved since
        elif self.work.unsaved:
            self._aside.append(self.with_progress())
        self._aside = [each for each in self._aside if each.document.revision.root is not root]
        self._show(work, entry.change)

    def _undo_of(self, label: str, change: Change) -> _Undo:
        keeps_run = change in (Change.REPLACE, Change.RESTART)
        return _Undo(self.with_progress() if keeps_run else self.work, label, change)

    def _show(self, work: Work, change: Change) -> None:
        self.work = replace(work, document=replace(work.document, progress=()))
        self.shown, self._frame = self.document, None
        self.changed.emit(work.document, change)

    def _forget_oldest(self) -> None:
        del self.undos[:-_MOST_UNDOS]
        roots, size = set(), 0
        for age, entry in enumerate(reversed(self.undos)):
            if (
                entry.change is not Change.EDIT
                and (root := entry.work.document.revision.root) not in roots
            ):
                roots.add(root)
                size += root.x.nbytes + root.y.nbytes
            if age and size > _UNDO_BYTES:
                del self.undos[:-age]
                return


def weight_count(document: Document) -> int:
    data, settings = document.data, document.settings
    classes = sum(count > 0 for count in data.class_counts)
    each = math.comb(data.features + settings.degree, settings.degree) - (not settings.bias)
    return each * (classes if classes > 2 else 1)


def _with_usable_start(document: Document) -> Document:
    """Typed weights stop making sense when their number changes."""
    init = document.settings.init
    if isinstance(init, str) or len(init) == weight_count(document):
        return document
    return document.with_options(init="zeros")
