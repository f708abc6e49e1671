"""The open document, with undo and a record of what is not saved."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from slopewise.data.edits import Edit, Revision
from slopewise.document.document import Document

if TYPE_CHECKING:
    from slopewise.document.live import Frame
    from slopewise.learn.run import Progress

_MOST_UNDOS = 500
_UNDO_BYTES = 2**30


class Change(Enum):
    EDIT = auto()  # learning goes on from the present model
    RESHAPE = auto()  # the same, but the data may have moved far
    RESTART = auto()
    REPLACE = auto()  # other data altogether


_FROM_PROGRESS = (Change.RESTART, Change.REPLACE)  # the run is then the document's own


@dataclass(frozen=True, eq=False)
class Work:
    document: Document
    path: Path | None = None
    kept: Document | None = None  # as last saved, or as it can be had again from its source
    identity: object = field(default_factory=object)  # the same through all edits and saves

    @property
    def unsaved(self) -> bool:
        """Trying settings on an example or a table is not work; drawing is."""
        if self.kept is None or self.document.revision is not self.kept.revision:
            return True
        return self.path is not None and not _alike(self.document, self.kept)

    def after_saving(self, saved: "Work", path: Path) -> "Work":
        if self.identity is saved.identity:
            return replace(self, path=path, kept=saved.document)
        if self.path == path:  # its file now holds other work
            return replace(self, path=None, kept=None)
        return self


@dataclass(frozen=True, eq=False)
class _Undo:
    work: Work
    label: str
    change: Change
    branches: bool = False  # the step left later edits behind


class Session(QObject):
    changed = Signal(Document, Change)  # the document has progress if it is to be resumed
    rewound = Signal()  # `shown` has changed without an edit
    saved = Signal()
    set_aside = Signal(Work)  # unsaved work has been replaced, or left on the timeline

    def __init__(self, document: Document, path: Path | None, parent: QObject) -> None:
        super().__init__(parent)
        self.work = Work(replace(document, progress=()), path and path.resolve(), document)
        self.shown = self.document  # differs while an earlier step, before an edit, is shown
        self.undos: list[_Undo] = []
        self.redos: list[_Undo] = []
        self._progress: tuple[Progress, ...] = document.progress
        self._aside: list[Work] = []
        self._gesture: object = None

    @property
    def document(self) -> Document:
        return self.work.document

    def follow(self, frame: "Frame") -> None:
        """Take note of the step that the worker shows for the present document."""
        self._progress, shown = frame.progress, self.shown
        if frame.revision is not shown.revision or frame.settings != shown.settings:
            self.shown = replace(shown, revision=frame.revision, settings=frame.settings)
            self.rewound.emit()

    def with_progress(self) -> Work:
        return replace(self.work, document=replace(self.document, progress=self._progress))

    @property
    def aside(self) -> list[Work]:
        """Unsaved work that is no longer on show, the latest first."""
        return self._aside[::-1]

    def unsaved_work(self) -> list[Work]:
        return [*([self.with_progress()] if self.work.unsaved else []), *self.aside]

    def mark_saved(self, work: Work, path: Path) -> None:
        """`work` is as it was written; the user may have gone on since."""
        path = path.resolve()
        self.work = self.work.after_saving(work, path)
        aside = (each.after_saving(work, path) for each in self._aside)
        self._aside = [each for each in aside if each.unsaved]
        for stack in (self.undos, self.redos):
            stack[:] = [replace(each, work=each.work.after_saving(work, path)) for each in stack]
        self.saved.emit()

    def edit(self, edit: Edit, label: str, base: Revision | None = None) -> None:
        """The edits of one gesture name the same `base`, and make one step to undo."""
        origin = base or self.shown.revision
        document = replace(self.shown, revision=origin.edited(edit))
        self._revise(document, origin, label, Change.EDIT, base)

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
        self._revise(replace(base, **fields), base.revision, label, change, gesture)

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
        document = _with_usable_start(document)
        work = Work(document, path and path.resolve(), document if has_source else None)
        self._apply(work, label, change, gesture)

    def bring_back(self, work: Work) -> None:
        """Show work that was set aside, whatever has been done since."""
        found = [each for each in self._aside if each.identity is work.identity]
        if found and self.undos and _alike(self.undos[-1].work.document, found[0].document):
            self.undo()
        elif found:
            self._apply(found[0], "Bring back", Change.REPLACE, None)

    def restart(self) -> None:
        self._show(self.work, Change.RESTART)

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._swap(self.undos, self.redos)

    def redo(self) -> None:
        self._swap(self.redos, self.undos)

    def _revise(
        self, document: Document, origin: Revision, label: str, change: Change, gesture: object
    ) -> None:
        goes_on = gesture is not None and gesture == self._gesture
        # A drag starts from its own base at every move, and leaves nothing behind by that.
        branches = origin is not self.document.revision and not (goes_on and gesture is origin)
        work = replace(self.work, document=_with_usable_start(document))
        self._apply(work, label, change, gesture, branches)

    def _apply(
        self, work: Work, label: str, change: Change, gesture: object, branches: bool = False
    ) -> None:
        if gesture is None or gesture != self._gesture or branches:
            self.undos.append(self._undo_of(label, change, branches))
            self._forget_oldest()
        self._gesture, self.redos = gesture, []
        if left := self._turn_to(work, change, branches):
            self.set_aside.emit(left)

    def _swap(self, source: list[_Undo], target: list[_Undo]) -> None:
        if source:
            entry, self._gesture = source.pop(), None
            target.append(self._undo_of(entry.label, entry.change, entry.branches))
            self._turn_to(entry.work, entry.change, entry.branches and source is self.redos)

    def _undo_of(self, label: str, change: Change, branches: bool) -> _Undo:
        work = self.with_progress() if change in _FROM_PROGRESS else self.work
        return _Undo(work, label, change, branches)

    def _turn_to(self, work: Work, change: Change, branches: bool) -> Work | None:
        """Show it. Gives the unsaved work, if any, that had to be set aside for it."""
        before, left = self.with_progress(), None
        if work.identity is not before.identity:
            left = before if before.unsaved else None
        elif branches and replace(before, path=None).unsaved:
            left = Work(before.document)  # the file, if there is one, stays with the new branch
        known = [*self._aside, *filter(None, [left])]
        self._aside = [each for each in known if not _is_shown_by(each, work)]
        self._show(work, change)
        return left if left in self._aside else None

    def _show(self, work: Work, change: Change) -> None:
        self.work = replace(work, document=replace(work.document, progress=()))
        self.shown = self.document
        self._progress = work.document.progress if change in _FROM_PROGRESS else ()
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


def _alike(one: Document, other: Document) -> bool:
    same_runs = (one.settings, one.pinned) == (other.settings, other.pinned)
    return one.revision is other.revision and same_runs


def _is_shown_by(aside: Work, work: Work) -> bool:
    """An equal document that passes for saved, by its source, is no stand-in for it."""
    is_same = aside.identity is work.identity
    return _alike(aside.document, work.document) and (is_same or work.unsaved)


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
