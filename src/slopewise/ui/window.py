"""The main window: it lays out the parts, which do the work."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from slopewise.document.document import VIEWS, Document
from slopewise.ui.commands import Commands
from slopewise.ui.control.session import Change
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.export.exporter import Exporter
from slopewise.ui.faults import Faults
from slopewise.ui.filing import Filing
from slopewise.ui.look.appearance import dress
from slopewise.ui.look.icons import app_icon
from slopewise.ui.menus import THEME_TITLES, Menus
from slopewise.ui.notation import NOTATIONS
from slopewise.ui.panels.algorithm_panel import AlgorithmPanel
from slopewise.ui.panels.banner import Banners
from slopewise.ui.panels.data_panel import DataPanel
from slopewise.ui.panels.inspector import Inspector
from slopewise.ui.panels.tool_bar import ToolBar
from slopewise.ui.panels.transport import Transport
from slopewise.ui.preferences import preferences, remembered
from slopewise.ui.teaching import Teaching
from slopewise.ui.views.grid import ViewGrid
from slopewise.ui.widgets import column, paint_icons, row, scrolling

CONTROLS_WIDTH, INSPECTOR_WIDTH, TRANSPORT_HEIGHT = 240, 304, 116
_TITLE_BAR = 40  # pixels, at most
_ROOMY = 850  # pixels of height, from which the first start shows all four views


class MainWindow(QMainWindow):
    def __init__(self, document: Document, path: Path | None = None) -> None:
        super().__init__()
        self.setWindowIcon(app_icon())
        theme, notation = remembered("theme"), remembered("notation")
        self.workspace = workspace = Workspace(
            document, path, theme if theme in THEME_TITLES else "system", self
        )
        workspace.notation = notation if notation in NOTATIONS else "theta"
        dress(self, workspace.appearance.theme)
        self.menus = Menus(self)
        self.banners = Banners(workspace.appearance)
        self.faults = Faults(self.banners)
        self.data_panel, self.algorithm_panel = DataPanel(workspace), AlgorithmPanel(workspace)
        self.tool_bar = ToolBar(workspace, self.menus.actions)
        views = [name for name in remembered("views").split() if name in VIEWS]
        self._restore_size()
        usual = VIEWS if self.height() >= _ROOMY else VIEWS[:3]
        self.views = ViewGrid(workspace, document.views or views or usual)
        self.transport = Transport(workspace, self.menus.actions)
        self.inspector = Inspector(workspace)
        self.transport.needs_legend = self._race_table_is_hidden
        self.inspector.race.uneven.connect(partial(self.transport.log_time.setChecked, True))
        self.commands = Commands(self)
        self._lay_out()
        self.filing, self.exporter, self.teaching = Filing(self), Exporter(self), Teaching(self)
        self.menus.menu["File"].addSeparator()
        self.menus.add(self.menus.menu["File"], "quit", "Quit", "Ctrl+Q")
        self.menus.on("quit", self._quit)
        self._quitting = False
        self._fit_theme()

        workspace.appearance.changed.connect(self._dress)
        workspace.failed.connect(self.faults.report)
        workspace.refused.connect(self.refuse)
        workspace.session.changed.connect(self._follow_change)
        workspace.session.saved.connect(self._show_title)
        self.views.rearranged.connect(self._remember_views)
        self._show_title()

    def _lay_out(self) -> None:
        controls, self.stage, central = QWidget(), QWidget(), QWidget()
        column(self.data_panel, self.algorithm_panel, None, parent=controls)
        self.controls = scrolling(controls)
        parts = (self.banners, self.tool_bar, self.views, self.transport)
        stage = column(*parts, parent=self.stage, spacing=5)
        stage.setStretch(2, 11)
        stage.setStretch(3, 2)
        self.columns = row(
            self.controls, self.stage, self.inspector, parent=central, margins=(6, 2, 6, 6)
        )
        self.columns.setStretch(1, 1)
        central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click on a view leaves a text field
        self.setCentralWidget(central)
        central.setFocus()

    @property
    def idle(self) -> bool:
        """Nothing is being computed, and all that was has been drawn."""
        drawn = (self.views, self.banners, self.inspector)
        return all(part.idle for part in (self.workspace, *drawn, self.filing, self.exporter))

    def refuse(self, message: str) -> None:
        self.banners.say("refusal", message, problem=True)

    def _race_table_is_hidden(self) -> bool:
        return not self.inspector.race.isVisible()

    def _dress(self) -> None:
        dress(self, self.workspace.appearance.theme)
        self._fit_theme()

    def _fit_theme(self) -> None:
        theme = self.workspace.appearance.theme
        paint_icons(self, theme)
        self.controls.setFixedWidth(round(CONTROLS_WIDTH * theme.zoom))
        self.inspector.setFixedWidth(round(INSPECTOR_WIDTH * theme.zoom))
        self.transport.setMinimumHeight(round(TRANSPORT_HEIGHT * theme.zoom))

    def _follow_change(self, document: Document, change: Change) -> None:
        self.banners.dismiss("refusal")
        self.banners.dismiss_news()
        if change is Change.REPLACE and document.views:
            self.views.arrange(document.views)
        self._show_title()

    def _show_title(self) -> None:
        work = self.workspace.session.work
        name = work.path.name if work.path else work.document.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Slopewise")
        self.setWindowModified(work.unsaved)

    def _remember_views(self) -> None:
        preferences().setValue("views", " ".join(self.views.visible))

    def _restore_size(self) -> None:
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = QGuiApplication.primaryScreen().availableSize()
            self.resize((room * 0.88).expandedTo(QSize(1280, 720)).boundedTo(room))
            if self.height() > room.height() - _TITLE_BAR:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(30, self, self.workspace.start)
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, _handle: QObject, event: QEvent) -> bool:
        # Once a child window uses OpenGL, Qt no longer restores what a menu or dialog covered.
        if event.type() == QEvent.Type.Expose:
            self.update()
        return False

    def _quit(self) -> None:
        self._quitting = True
        self.close()
        self._quitting = False

    def closeEvent(self, event: QCloseEvent) -> None:
        by_user = self._quitting or event.spontaneous()
        if not (self.teaching.may_close(by_user) and self.filing.may_close(by_user)):
            event.ignore()
            return
        self.exporter.close()
        self.filing.close()
        preferences().setValue("geometry", self.saveGeometry())
        self.workspace.close()
        self.views.release()
        event.accept()
