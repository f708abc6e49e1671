"""Writes one page of a lesson, beside a preview of it."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTabWidget,
    QWidget,
)

from slopewise.files.lessons.lesson import HAND, KNOBS, MAX_TITLE, PARTS, Page
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.panels.controls import CONTROLS
from slopewise.ui.teaching.lesson_pane import WIDTH
from slopewise.ui.teaching.prose import Prose
from slopewise.ui.widgets import column, describe, frame, label, row, scrolling

_PROMPTS = {
    "text": ("Set the scene", "Markdown. Formulae go in $…$, or in $$…$$ for a line of their own."),
    "predict": ("Predict", "A question to answer before touching anything."),
    "do": ("Try it", "What to do in the window."),
    "explain": ("Why", "It stays folded until the reader asks for it."),
}
_CONTROL_TITLES = {
    HAND: "A slider for each weight",
    **{name: control.title for name, control in CONTROLS.items()},
    **{key: f"Data: {name}" for key, name in KNOBS.items()},
}
_PAUSE_MS = 150  # in the typing, before the preview follows


class PageEditor(QWidget):
    edited = Signal(object)  # the page

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._page: Page | None = None
        self._tab = ""  # of the inspector, should it be shown
        self.title = QLineEdit(maxLength=MAX_TITLE, placeholderText="The page's title")
        describe(self.title, "The page's title")
        self.title.textEdited.connect(self._collect)
        self.parts = {name: QPlainTextEdit(tabChangesFocus=True) for name in PARTS}
        words = QWidget()
        layout = column(self.title, parent=words, margins=(0, 8, 0, 0), spacing=3)
        for name, (title, prompt) in _PROMPTS.items():
            self.parts[name].setPlaceholderText(prompt)
            self.parts[name].setMinimumHeight(44)
            self.parts[name].textChanged.connect(self._collect)
            describe(self.parts[name], title, prompt)
            layout.addWidget(label(title, "small"))
            layout.addWidget(self.parts[name], 2 if name in ("text", "explain") else 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(words, "Text")
        self.tabs.addTab(self._build_controls(), "What students see")
        describe(self.tabs.tabBar(), "Parts of the page")

        self.preview = Prose(workspace, "A preview of the page", tuple(PARTS))
        card, sheet = frame("card"), QWidget()
        column(self.preview, None, parent=sheet)
        card.setFixedWidth(WIDTH)
        column(scrolling(sheet), parent=card, margins=(12, 10, 10, 10))
        row(self.tabs, card, parent=self, spacing=12)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._show_preview)

    def _build_controls(self) -> QWidget:
        self.controls, holder = QListWidget(), QWidget()
        describe(self.controls, "Controls on this page", "Those that apply stand under the text")
        for title in _CONTROL_TITLES.values():
            entry = QListWidgetItem(title, self.controls)
            entry.setCheckState(Qt.CheckState.Unchecked)
        self.controls.setSpacing(1)
        self.controls.itemChanged.connect(self._collect)
        self.details = QCheckBox("Show the inspector")
        describe(self.details, "Show the inspector", "The result and its tabs, right of the views")
        self.afresh = QCheckBox("A change of settings starts the run again")
        describe(self.afresh, self.afresh.text(), "Or else learning goes on from the present model")
        for box in (self.details, self.afresh):
            box.clicked.connect(self._collect)
        parts = (self.details, self.afresh, label("Controls under the text", "small"))
        column(*parts, self.controls, parent=holder, margins=(0, 10, 0, 0))
        return holder

    def show_page(self, page: Page | None) -> None:
        self._page = None  # so that filling the fields is not taken for typing
        self.setEnabled(page is not None)
        self.title.setText(page.title if page else "")
        for name, part in self.parts.items():
            part.setPlainText(getattr(page, name, ""))
        for entry, name in self._entries():
            ticked = page is not None and name in page.setup.controls
            entry.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.details.setChecked(bool(page and page.setup.tab))
        self.afresh.setChecked(bool(page and page.setup.afresh))
        self._page, self._tab = page, (page and page.setup.tab) or "step"
        self.preview.show_page(page)

    def _entries(self) -> list[tuple[QListWidgetItem, str]]:
        return [(self.controls.item(row), name) for row, name in enumerate(_CONTROL_TITLES)]

    def _collect(self) -> None:
        if self._page is None:
            return
        ticked = (n for entry, n in self._entries() if entry.checkState() == Qt.CheckState.Checked)
        setup = replace(
            self._page.setup,
            controls=tuple(ticked),
            tab=self._tab if self.details.isChecked() else "",
            afresh=self.afresh.isChecked(),
        )
        parts = {name: part.toPlainText() for name, part in self.parts.items()}
        self._page = Page(setup, self.title.text(), **parts)
        self.edited.emit(self._page)
        self._pause.start()

    def _show_preview(self) -> None:
        self.preview.show_page(self._page, keep=True)
