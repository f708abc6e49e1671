"""Opens documents, tables and samples. The present work stays until the new is whole."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from slopewise.data.dataset import Dataset
from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import Document, document_of, example
from slopewise.files.samples import Sample
from slopewise.files.tables.source import SOURCES, TableSource
from slopewise.ui.filing.choosers import DOCUMENT, LESSON, OPEN_FILTERS, TABLE_FILTERS, ask_for_file
from slopewise.ui.filing.loader import Loader, ProgressBar
from slopewise.ui.filing.recent import RecentFiles

if TYPE_CHECKING:
    from slopewise.ui.filing.table_dialog import TableDialog
    from slopewise.ui.window import MainWindow


class Opener(QObject):
    def __init__(self, window: "MainWindow", loader: Loader, recent: RecentFiles) -> None:
        super().__init__(window)
        self._window, self._loader, self._recent = window, loader, recent
        self._session = window.workspace.session
        self.dialog: TableDialog | None = None
        self._loading = ""  # the name of the document or sample that is on its way
        loader.progressed.connect(self._show_progress)
        given = [self._session.work.path] if self._session.work.path else []
        recent.add(self.source.paths if self.source else given)

    @property
    def source(self) -> TableSource | None:
        """Of the data on show, if that is a table."""
        return SOURCES.get(self._session.document.revision.root)

    def ask(self) -> None:
        ask_for_file(self._window, "Open", OPEN_FILTERS, lambda path: self.open_paths([path]))

    def ask_pair(self) -> None:
        def ask_for_y(x: Path) -> None:
            title = f"Open y, the targets of {x.name}"
            ask_for_file(self._window, title, TABLE_FILTERS, lambda y: self.open_paths([x, y]))

        ask_for_file(self._window, "Open x, the features", TABLE_FILTERS, ask_for_y)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """One file, or x's and then y's."""
        path, kinds = paths[0].absolute(), {path.suffix.lower() for path in paths}
        if len(paths) > 2 or (len(paths) == 2 and kinds & {DOCUMENT, LESSON}):
            self._window.refuse("Open one file at a time, or two tables that hold x and y.")
        elif LESSON in kinds:
            self.close()
            self._window.teaching.open_lesson(path)
        elif DOCUMENT in kinds:
            self._load(path.name, partial(_read_document, path), path)
        else:
            self.preview(TableSource(tuple(path.absolute() for path in paths)))

    def preview(self, source: TableSource, again: bool = False) -> None:
        from slopewise.ui.filing.table_dialog import TableDialog

        self.close()
        theme = self._window.workspace.appearance.theme
        self.dialog = dialog = TableDialog(self._window, source, self._loader, theme)
        dialog.chosen.connect(partial(self._take_table, again))
        dialog.finished.connect(self._forget_dialog)
        dialog.open()

    def choose_columns(self) -> None:
        if self.source:
            self.preview(self.source, again=True)

    def new(self) -> None:
        empty = "empty" if self._session.shown.data.classes else "empty-numbers"
        self._show(example(recipe_of(empty)), "New")

    def houses(self) -> None:
        self._show(example(recipe_of("houses")), "Open a sample")

    def sample(self, sample: Sample) -> None:
        def load() -> Document:
            data = sample.load()
            return document_of(replace(data, notes=(*data.notes, sample.credit)), sample.title)

        self._load(sample.title, load)

    def close(self) -> None:
        """Give up whatever is being opened."""
        if self.dialog:
            self.dialog.reject()
        self._loader.cancel()
        self._loading = ""
        self._window.banners.dismiss("loading")

    def _load(self, name: str, read: Callable[[], Document], path: Path | None = None) -> None:
        def take(document: Document) -> None:
            self._show(document, "Open a document" if path else "Open a sample", path)
            self._recent.add([path] if path else [])

        self.close()
        self._loading = name
        self._loader.start(lambda _: read(), take, self._refuse)

    def _show_progress(self) -> None:
        if self._loading:
            text, self._loading = f"Opening {self._loading}…", ""
            self._window.banners.say("loading", text, {"Cancel": self.close}, ProgressBar(text))

    def _refuse(self, error: InputError) -> None:
        self.close()
        self._window.refuse(str(error))

    def _forget_dialog(self) -> None:
        self.dialog = None

    def _take_table(self, again: bool, source: TableSource, data: Dataset) -> None:
        document, now = document_of(data, source.title), self._session.shown
        if again and bool(data.classes) == bool(now.data.classes):
            kept = ("model", "method", "optimizer")  # a rate, say, suits only its own columns
            document = document.with_options(**{name: getattr(now.settings, name) for name in kept})
        SOURCES[data] = source
        label = "Choose columns" if again else "Open a table"
        self._show(document, label, has_source=bool(source.paths))
        self._recent.add(source.paths)

    def _show(
        self, document: Document, label: str, path: Path | None = None, has_source: bool = True
    ) -> None:
        self.close()
        self._window.workspace.playback.pause()
        self._session.open(document, label, path, has_source=has_source)


def _read_document(path: Path) -> Document:
    from slopewise.files.document_file import load_document

    return load_document(path)
