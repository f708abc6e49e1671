"""Picks the target, the features and the classes of a table."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from slopewise.files.tables.source import Choices
from slopewise.ui.filing.preview import Preview
from slopewise.ui.widgets import Choice, column, describe, label, row, tip, toggle

_KEY = Qt.ItemDataRole.UserRole


class TickList(QWidget):
    """A heading, with All and None, above a list of names to tick."""

    changed = Signal()

    def __init__(self, title: str, meaning: str) -> None:
        super().__init__()
        self.list = _List()
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(2)
        describe(self.list, title, meaning)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(48)
        self.list.itemChanged.connect(self.changed)
        self._titles: Mapping[str, str] = {}
        heading = row(label(title, "heading"), None, spacing=2)
        for text, ticked in (("All", True), ("None", False)):
            button = toggle(text)
            button.setCheckable(False)
            describe(button, f"{title}: {text.lower()}")
            button.clicked.connect(lambda _=False, on=ticked: self.tick(self._titles if on else ()))
            heading.addWidget(button)
        column(heading, self.list, parent=self, spacing=2)

    @property
    def ticked(self) -> tuple[str, ...]:
        items = map(self.list.item, range(self.list.count()))
        return tuple(i.data(_KEY) for i in items if i.checkState() == Qt.CheckState.Checked)

    def offer(self, titles: Mapping[str, str], ticked: Collection[str]) -> None:
        if titles != self._titles:
            self._titles = titles
            self.list.clear()
            for name, title in titles.items():
                item = QListWidgetItem(title)
                item.setData(_KEY, name)
                item.setToolTip(tip(title))
                self.list.addItem(item)
        self._show(set(ticked))

    def shrink_to_fit(self) -> None:
        pitch = self.list.sizeHintForRow(0) + 2 * self.list.spacing()
        beside = self.sizeHint().height() - self.list.sizeHint().height()
        self.setMaximumHeight(
            beside + max(pitch * self.list.count() + 4, self.list.minimumHeight())
        )

    def tick(self, names: Collection[str]) -> None:
        self._show(set(names))
        self.changed.emit()

    def _show(self, ticked: set[str]) -> None:
        self.list.blockSignals(True)
        for item in map(self.list.item, range(self.list.count())):
            is_on = item.data(_KEY) in ticked
            item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)


class _List(QListWidget):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The name ticks its box too."""
        if item := self.itemAt(event.position().toPoint()):
            is_on = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_on else Qt.CheckState.Checked)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class ColumnPicker(QFrame):
    changed = Signal(Choices)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._choices = Choices()
        self._preview: Preview | None = None
        self.target = Choice("Target", "y, the column to predict")
        self.task = Choice("Task", "Whether y is a quantity, or names a class")
        self.positive = Choice("Positive class", "One class as y = 1, against all the others")
        self.features = TickList("Features", "x, the columns to predict from")
        self.classes = TickList("Classes to keep", "The rows of the other classes are left out")
        layout = column(parent=self, margins=(11, 9, 11, 11))
        for part, stretch in (
            (label("Target", "heading"), 0),
            (self.target, 0),
            (self.task, 0),
            (self.features, 3),
            (self.classes, 3),
            (self.positive, 0),
        ):
            part.setContentsMargins(0, 6 * bool(stretch), 0, 0)
            layout.addWidget(part, stretch)
        self.target.activated.connect(lambda _: self.choose_target(self.target.key))
        self.task.activated.connect(self._choose_task)
        self.positive.activated.connect(self._choose_positive)
        self.features.changed.connect(self._choose_features)
        self.classes.changed.connect(self._choose_classes)

    def show_preview(self, preview: Preview) -> None:
        self._preview, self._choices = preview, preview.source.choices
        columns = () if preview.table is None else preview.table.columns
        self.target.offer([(each.name, each.name) for each in columns], preview.target)
        tasks = [("numbers", "Predict a number"), ("classes", "Predict a class")]
        self.task.offer(tasks, tasks[preview.has_classes][0])
        chosen = set(preview.features)
        usable = [c.name for c in columns if not c.is_text or c.name in chosen or c.problem]
        self.features.offer({n: n for n in usable if n != preview.target}, preview.features)
        kept = [name for name in preview.classes if name not in self._choices.without]
        self.classes.offer({n: f"{n}  ({count:,})" for n, count in preview.classes.items()}, kept)
        against = " against the rest" if len(kept) > 2 else " is positive"
        usual = f"{kept[1]}{against}" if len(kept) == 2 else "Tell all the classes apart"
        others = kept[:1] if len(kept) == 2 else kept
        options = [("", usual), *((name, name + against) for name in others)]
        self.positive.offer(
            options, self._choices.positive if self._choices.positive in others else ""
        )
        self.classes.shrink_to_fit()
        self.classes.setVisible(bool(preview.classes))
        self.positive.setVisible(bool(preview.classes))

    def choose_target(self, name: str) -> None:
        if self._preview and name != (self._choices.target or self._preview.target):
            features = self._choices.features
            features = features and tuple(each for each in features if each != name)
            self._change(Choices(name, features or None))

    def toggle_feature(self, name: str) -> None:
        self.features.tick({*self.features.ticked} ^ {name})

    def _choose_features(self) -> None:
        self._change(replace(self._choices, features=self.features.ticked))

    def _choose_task(self) -> None:
        self._change(replace(self._choices, task=self.task.key, positive=None, without=()))

    def _choose_positive(self) -> None:
        self._change(replace(self._choices, task="classes", positive=self.positive.key or None))

    def _choose_classes(self) -> None:
        if self._preview:
            kept, positive = self.classes.ticked, self._choices.positive
            without = tuple(name for name in self._preview.classes if name not in kept)
            positive = positive if positive in kept else None
            self._change(replace(self._choices, task="classes", positive=positive, without=without))

    def _change(self, choices: Choices) -> None:
        self._choices = choices
        self.changed.emit(choices)
