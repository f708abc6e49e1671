"""Asks what to export."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QListWidget, QSpinBox, QWidget

from slopewise.data.errors import InputError
from slopewise.document.document import VIEWS
from slopewise.files.exports import EXPORTS, Export
from slopewise.ui.export.request import FORMATS, Format, Request, flat, obstacle_to_3d
from slopewise.ui.look.theme import Theme, mixed
from slopewise.ui.menus import VIEW_TITLES
from slopewise.ui.widgets import Choice, column, describe, frame, label, push_button, row

_MEANINGS = {
    "data": "The points as they are now, for a spreadsheet.",
    "history": "The loss and the weights at each step so far.",
    "script": "A short program that repeats this run with NumPy alone.",
}
KINDS: tuple[Format | Export, ...] = (*FORMATS.values(), *(EXPORTS[key] for key in _MEANINGS))
_SIZES = {
    (1000, 750): "Web page",
    (1000, 625): "Wide figure",
    (1280, 720): "Small slide",
    (1920, 1080): "Slide",
    (2000, 1500): "Page",
    (4000, 3000): "Poster",
    (1080, 1080): "Square",
}
_KINDS_STYLE = """
QListWidget { outline: 0; }
QListWidget::item { padding-left: 6px; border-radius: 6px; }
QListWidget::item:selected { background: %s; color: palette(text); }
"""


class ExportDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._on_show: tuple[str, ...] = VIEWS
        self.kinds = QListWidget()
        describe(self.kinds, "Kind of file", "What to export")
        self.kinds.addItems([kind.title for kind in KINDS])
        self.kinds.setCurrentRow(0)
        self.kinds.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        line = self.kinds.fontMetrics().height()
        for index in range(len(KINDS)):
            self.kinds.item(index).setSizeHint(QSize(0, 2 * line))
        self.kinds.setFixedSize(9 * line, 2 * line * len(KINDS) + 4)
        self._title, self._meaning = label(role="title"), label(role="soft", wrap=True)
        self.views = Choice("Views", "The views to put in the picture")
        self.sizes = Choice("Size", "A usual size. Type and lines grow with the picture")
        self.sides = (_side("Width"), _side("Height"))
        self._options = QWidget()
        form = QFormLayout(self._options, verticalSpacing=8, horizontalSpacing=12)
        form.setContentsMargins(0, 8, 0, 0)
        form.setFieldGrowthPolicy(form.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(label("Views"), self.views)
        form.addRow(label("Size"), self.sizes)
        form.addRow(
            "", row(self.sides[0], label("×"), self.sides[1], label("pixels", "soft"), None)
        )
        self.problem = label(role="error", wrap=True)
        cancel = push_button("Cancel", "Close without exporting")
        self.save = push_button("Export…", "Choose where to save it")

        card, page = frame("card"), QWidget()
        column(self.kinds, None, parent=card, margins=6)
        parts = (self._title, self._meaning, self._options, self.problem, None)
        column(*parts, row(None, cancel, self.save), parent=page, margins=(0, 4, 0, 0))
        page.setFixedWidth(20 * line)
        row(card, page, parent=self, margins=14, spacing=18).setSizeConstraint(
            form.SizeConstraint.SetFixedSize
        )
        self.save.setDefault(True)  # only now that it is in the dialog
        self.kinds.currentRowChanged.connect(self._show_kind)
        self.views.activated.connect(self._check)
        self.sizes.activated.connect(self._take_size)
        for side in self.sides:
            side.valueChanged.connect(self._check)
        cancel.clicked.connect(self.reject)
        self.save.clicked.connect(self.accept)
        self._show_kind()

    @property
    def kind(self) -> Format | Export:
        return KINDS[self.kinds.currentRow()]

    @property
    def choice(self) -> Request | Export:
        if isinstance(kind := self.kind, Export):
            return kind
        return Request(kind, self.views.key, self._size)

    @property
    def _size(self) -> tuple[int, int]:
        return self.sides[0].value(), self.sides[1].value()

    def ask(self, on_show: Sequence[str], theme: Theme) -> None:
        self.kinds.setStyleSheet(_KINDS_STYLE % mixed(theme.paper, theme.model, 0.16))
        self._on_show = tuple(on_show)
        self._offer_views()
        self._check()
        self.kinds.setFocus()
        self.open()

    def _show_kind(self) -> None:
        kind = self.kind
        self._title.setText(f"{kind.title} ({kind.extension})")
        self._meaning.setText(kind.meaning if isinstance(kind, Format) else _MEANINGS[kind.key])
        self._options.setVisible(isinstance(kind, Format))
        if isinstance(kind, Format):
            self._offer_views()
            sizes = [each for each in _SIZES.items() if max(each[0]) <= kind.longest_side]
            self.sizes.offer([*sizes, ((), "Another size")], kind.usual_size)
            self._take_size()
        self._check()

    def _offer_views(self) -> None:
        if not isinstance(kind := self.kind, Format):
            return
        possible = flat(VIEWS) if obstacle_to_3d(kind) else VIEWS
        on_show = tuple(name for name in self._on_show if name in possible) or possible
        options = {(name,): VIEW_TITLES[name] for name in possible}
        everything = "All four views" if possible == VIEWS else "Both 2-D views"
        groups = {on_show: "The views on show"} if len(on_show) > 1 else {}
        kept = self.views.key if self.isVisible() and self.views.key in options else on_show
        self.views.offer((groups | {possible: everything} | options).items(), kept)

    def _take_size(self) -> None:
        for side, length in zip(self.sides, self.sizes.key or (), strict=False):
            side.setValue(length)

    def _check(self) -> None:
        problem = ""
        if isinstance(choice := self.choice, Request):
            titles = [self.sizes.itemText(index) for index in range(self.sizes.count())]
            title = _SIZES.get(self._size)
            self.sizes.setCurrentIndex(titles.index(title) if title in titles else len(titles) - 1)
            try:
                choice.check()
            except InputError as error:
                problem = str(error)
        self.problem.setText(problem)
        self.save.setEnabled(not problem)


def _side(name: str) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=99_999)
    describe(box, name, f"The picture's {name.lower()} in pixels")
    return box
