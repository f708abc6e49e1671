"""Opening, saving and recovering: the File menu, the clipboard and the table of points."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from slopewise.files.samples import SAMPLES
from slopewise.ui.filing.aside import AsideOffers
from slopewise.ui.filing.autosave import Autosave
from slopewise.ui.filing.closing import CloseGuard
from slopewise.ui.filing.loader import Loader
from slopewise.ui.filing.opener import Opener
from slopewise.ui.filing.orphans import OrphanOffers
from slopewise.ui.filing.point_table import PointTable
from slopewise.ui.filing.recent import RecentFiles
from slopewise.ui.filing.saver import Saver
from slopewise.ui.filing.transfer import Transfer
from slopewise.ui.filing.writer import Writer
from slopewise.ui.widgets import IconButton, no_mnemonic

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow


class Filing(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._closed = window, False
        self._loader, self._writer = Loader(window.workspace, self), Writer(window.workspace, self)
        self.recent = RecentFiles(window, self._writer)
        self.opener = Opener(window, self._loader, self.recent)
        self.saver = Saver(window, self._writer, self.recent)
        self.autosave = Autosave(window, self._writer)
        self._orphans = OrphanOffers(window, self._writer, self.autosave)
        self._guard = CloseGuard(window, self.saver)
        self._transfer = Transfer(window, self.opener)
        self._aside = AsideOffers(window)
        self.points = PointTable(window.workspace, window.menus.actions["erase-selection"])
        window.inspector.add_page("points", "Points", self.points, self.points)
        self._fill_file_menu(window.menus.menu["File"])
        self._fill_edit_menu(window.menus.menu["Edit"])
        header = window.data_panel.header
        header.addWidget(IconButton(window.menus.actions["open"], size=18))
        self.recent.chosen.connect(self.opener.open_paths)
        window.workspace.session.changed.connect(self._show_state)
        self._show_state()
        if app := QGuiApplication.instance():  # a program may end without closing its windows
            app.aboutToQuit.connect(self.close)

    @property
    def idle(self) -> bool:
        return self._loader.idle and self._writer.idle and not self.saver.busy

    def open_path(self, path: Path | str) -> None:
        """A document or a lesson opens; a table is first shown in a preview."""
        self.opener.open_paths([Path(path)])

    def may_close(self, by_user: bool) -> bool:
        """If the user must be asked, it says no, and closes the window once they have answered."""
        return self._guard.may_close(by_user)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.opener.close()
            self._loader.close()
            self.saver.close()
            self._writer.drain()  # a save under way may leave nothing to recover
            self.autosave.close(keep=not self._guard.discarded)
            self._writer.close()
            self._orphans.close()

    def _fill_file_menu(self, menu: QMenu) -> None:
        add, opener = partial(self._add, menu), self.opener
        add("new", "New", opener.new, "Ctrl+N", "Start on an empty canvas")
        add("open", "Open…", opener.ask, "Ctrl+O", "Open a table or a document", "open")
        add("open-pair", "Open x and y from two files…", opener.ask_pair, "Ctrl+Shift+O")
        menu.addMenu(self.recent.menu)
        self._fill_samples(menu.addMenu("Samples"))
        meaning = "Choose the target, the features and the classes of this table again"
        add("choose-columns", "Choose columns…", opener.choose_columns, "Ctrl+K", meaning)
        menu.addMenu(self._aside.menu)
        menu.addSeparator()
        add("save", "Save", self.saver.save, "Ctrl+S", "Save the data, the settings and the run")
        add("save-as", "Save as…", self.saver.save_as, "Ctrl+Shift+S")

    def _fill_samples(self, menu: QMenu) -> None:
        entries: list[tuple[str, str, str, Callable[[], None]]] = [
            (s.name, s.title, s.credit, partial(self.opener.sample, s)) for s in SAMPLES
        ]
        entries.append(("houses", "The four houses", "", self.opener.houses))
        following = [credit for _, _, credit, _ in entries[1:]]
        for (name, title, credit, act), later in zip(entries, [*following, ""], strict=True):
            self._add(menu, f"sample-{name}", title, act, meaning=credit)
            if credit != later:
                caption = menu.addAction(no_mnemonic(credit))
                caption.setEnabled(False)
                caption.setProperty("caption", True)
                menu.addSeparator()

    def _fill_edit_menu(self, menu: QMenu) -> None:
        first_tool = self._window.menus.actions["tool-add"]
        for name, title, act, keys, meaning in (
            ("copy-points", "Copy points", self._transfer.copy, "Ctrl+C", "Copy as a table"),
            ("paste", "Paste", self._transfer.paste, "Ctrl+V", "Open a copied table or file"),
        ):
            self._add(menu, name, title, act, keys, meaning)
            menu.insertAction(first_tool, self._window.menus.actions[name])
        menu.insertSeparator(first_tool)

    def _add(
        self,
        menu: QMenu,
        name: str,
        title: str,
        act: Callable[[], object],
        keys: str = "",
        meaning: str = "",
        glyph: str = "",
    ) -> None:
        self._window.menus.add(menu, name, title, keys, meaning=meaning, glyph=glyph)
        self._window.menus.on(name, act)

    def _show_state(self) -> None:
        self._window.menus.actions["choose-columns"].setEnabled(self.opener.source is not None)
