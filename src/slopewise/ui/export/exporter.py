"""File > Export, and Copy picture."""

import re
import traceback
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QProgressBar

from slopewise.data.errors import InputError
from slopewise.document.document import Document
from slopewise.files.exports import Export
from slopewise.ui.control.jobs import Jobs, once
from slopewise.ui.export.dialog import ExportDialog
from slopewise.ui.export.request import FORMATS, Request, flat, obstacle_to_3d
from slopewise.ui.export.viewpoint import Viewpoint
from slopewise.ui.preferences import preferences, remembered
from slopewise.ui.widgets import describe

if TYPE_CHECKING:
    from slopewise.ui.export.tasks import Task
    from slopewise.ui.window import MainWindow

_BANNER = "export"
_PROGRESS_STEPS = 1000


class Exporter(QObject):
    """One export at a time, a little of it at each turn of the event loop."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.dialog: ExportDialog | None = None
        self._task: Generator[float | None, None, str] | None = None
        self._jobs: Jobs | None = None
        self._bar: QProgressBar | None = None
        self._timer = QTimer(self, interval=2)
        self._timer.timeout.connect(self._proceed)
        menus, menu = window.menus, window.menus.menu["File"]
        menu.addSeparator()
        meaning = "Export a picture, an animation, a table or a script"
        menus.add(menu, "export", "Export…", "Ctrl+E", meaning=meaning)
        meaning = "Copy the views on show to the clipboard"
        menus.add(menu, "copy-picture", "Copy picture", "Ctrl+Shift+C", meaning=meaning)
        menus.on("export", self._ask_what)
        menus.on("copy-picture", self.copy_picture)

    @property
    def idle(self) -> bool:
        return self._task is None

    def export(self, choice: Request | Export, path: Path) -> None:
        doing = f"Exporting {path.name}…"
        if isinstance(choice, Export):
            self._begin(doing, self._write_table(choice, path), can_cancel=False)
            return
        from slopewise.ui.export.tasks import write_picture

        steps = self._draw(partial(write_picture, path=path), choice, f"Exported {path}.")
        self._begin(doing, steps)

    def copy_picture(self) -> None:
        from slopewise.ui.export.tasks import take_picture

        kind, grid = FORMATS[".png"], self._window.views
        views = (flat(grid.visible) or grid.visible) if obstacle_to_3d(kind) else grid.visible
        take = partial(take_picture, deliver=QGuiApplication.clipboard().setImage)
        request = Request(kind, views, kind.usual_size)
        self._begin("Copying the picture…", self._draw(take, request, "Copied the picture."))

    def cancel(self) -> None:
        if self._task is not None:
            self._task.close()
            self._end()

    def close(self) -> None:
        """A table or a script that is being written is finished first."""
        self.cancel()
        if self._jobs is not None:
            self._jobs.stop()
            self._jobs.worker.join()

    def _ask_what(self) -> None:
        if self.dialog is None:
            self.dialog = ExportDialog(self._window)
            self.dialog.accepted.connect(self._ask_where)
        self.dialog.ask(self._window.views.visible, self._workspace.appearance.theme)

    def _ask_where(self) -> None:
        assert self.dialog is not None
        kind, work = self.dialog.kind, self._workspace.session.work
        name = work.path.stem if work.path else Path(_file_name(work.document.title)).stem
        name += f" {kind.key}" if isinstance(kind, Export) else ""
        folder = Path(
            remembered("export-folder") or (work.path.parent if work.path else Path.cwd())
        )
        chooser = QFileDialog(self._window, "Export", filter=f"{kind.title} (*{kind.extension})")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix(kind.extension)
        chooser.setDirectory(str(folder))
        chooser.selectFile(name + kind.extension)
        chooser.fileSelected.connect(self._export_as)
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _export_as(self, name: str) -> None:
        assert self.dialog is not None
        path, extension = Path(name), self.dialog.kind.extension
        if path.suffix.lower() != extension:
            path = path.with_name(path.name + extension)
            if path.exists():  # the file dialog has not asked about this name
                self._window.refuse(f"{path.name} exists. To replace it, choose it by that name.")
                return
        preferences().setValue("export-folder", str(path.parent))
        self.export(self.dialog.choice, path)

    def _document(self) -> Generator[None, None, Document]:
        while not self._workspace.playback.is_current:  # an edit is still on its way to the run
            yield
        return self._workspace.session.with_progress().document

    def _draw(
        self, task: "Callable[[Document, Request, Viewpoint], Task]", request: Request, done: str
    ) -> Generator[float | None, None, str]:
        document = yield from self._document()
        yield from task(document, request, Viewpoint.of(self._window))
        return done

    def _write_table(self, export: Export, path: Path) -> Generator[None, None, str]:
        document = yield from self._document()
        if self._jobs is None:  # its own worker, or the landscape would wait for it
            self._jobs = Jobs("slopewise-export", self)
            self._jobs.failed.connect(self._workspace.failed)
        notes: list[str] = []
        refusals: list[str] = []
        writing = once(lambda: export.writer(document, path) or "")
        self._jobs.submit("table", writing, notes.append, refusals.append)
        while not self._jobs.idle:
            yield
        if not notes:
            raise InputError(refusals[0] if refusals else f"Could not export {path.name}.")
        return f"Exported {path}. {notes[0]}".strip()

    def _begin(
        self, doing: str, task: Generator[float | None, None, str], can_cancel: bool = True
    ) -> None:
        if self._task is not None:
            self._window.refuse("Another export is still under way.")
            return
        self._task, self._bar = task, QProgressBar(maximum=0, textVisible=False)
        self._bar.setFixedWidth(160)
        self._bar.destroyed.connect(self._forget_bar)  # the user may dismiss its banner
        describe(self._bar, "Progress of the export")
        self._window.banners.dismiss("refusal")
        buttons = {"Cancel": self.cancel} if can_cancel else {}
        self._window.banners.say(_BANNER, doing, buttons, self._bar)
        self._timer.start()
        self._proceed()  # so that it is this very step of a run that is playing

    def _forget_bar(self) -> None:
        self._bar = None

    def _proceed(self) -> None:
        assert self._task is not None
        try:
            share = next(self._task)
        except StopIteration as end:
            self._end()
            self._window.banners.say(_BANNER, end.value, news=True)
        except (InputError, MemoryError) as error:
            self._end()
            self._window.refuse(str(error) or "There is not enough memory for this picture.")
        except Exception:
            self._end()
            self._workspace.failed.emit(traceback.format_exc())
        else:
            if share is not None and self._bar is not None:
                self._bar.setMaximum(_PROGRESS_STEPS)
                self._bar.setValue(round(share * _PROGRESS_STEPS))

    def _end(self) -> None:
        self._timer.stop()
        if self._bar is not None:
            self._bar.destroyed.disconnect(self._forget_bar)
        self._task = self._bar = None
        self._window.banners.dismiss(_BANNER)


def _file_name(title: str) -> str:
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", title).strip(". ")[:80] or "Slopewise"
