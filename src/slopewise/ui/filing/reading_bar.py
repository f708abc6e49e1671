"""The reader's guesses about a file, each of which can be overruled."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from slopewise.files.tables import ReadOptions
from slopewise.ui.filing.preview import Preview
from slopewise.ui.widgets import Choice, column, describe, label, row

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Old Mac",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar", ":": "Colon"}
_GUESSES: dict[str, tuple[str, str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", "The sheet of the workbook that holds the table", {}),
    "separator": ("Separator", "What stands between two cells", _SEPARATORS),
    "decimal": ("Decimal mark", "How one and a half is written", {".": "1.5", ",": "1,5"}),
    "header": ("Header", "Whether a row names the columns", {True: "First row", False: "None"}),
    "encoding": ("Encoding", "Change this if the letters look wrong", _ENCODINGS),
}
_SPELLINGS = {"ascii": "UTF-8", "utf-8-sig": "UTF-8", "windows-1252": "Western"}


class ReadingBar(QWidget):
    changed = Signal(ReadOptions)

    def __init__(self) -> None:
        super().__init__()
        self._options = ReadOptions()
        self.choices = {name: Choice(*texts[:2]) for name, texts in _GUESSES.items()}
        self.skip = QSpinBox(minimum=-1, maximum=10**6)
        self.skip.setKeyboardTracking(False)
        describe(self.skip, "Skip lines", "The number of lines above the table, such as titles")
        self.skip.valueChanged.connect(self._overrule_skip)
        self._holders: dict[str, QWidget] = {}
        layout = row(parent=self, spacing=8)
        for name in ("sheet", "separator", "decimal", "header", "skip", "encoding"):
            control, holder = self.choices.get(name, self.skip), QWidget()
            column(label(control.accessibleName(), "small"), control, parent=holder, spacing=2)
            self._holders[name] = holder
            layout.addWidget(holder, 3 if name in ("skip", "decimal") else 4)
        for name, choice in self.choices.items():
            choice.activated.connect(partial(self._overrule, name))

    def show_preview(self, preview: Preview) -> None:
        self._options = options = preview.source.options
        understood = ReadOptions() if preview.table is None else preview.table.understood
        for name, choice in self.choices.items():
            titles = _GUESSES[name][2] or {sheet: sheet for sheet in preview.sheets}
            given, found = getattr(options, name), getattr(understood, name)
            spelled = titles.get(found) or _SPELLINGS.get(str(found).lower(), str(found).upper())
            auto = "Auto" if found is None or given is not None else f"Auto: {spelled}"
            own = [] if given is None or given in titles else [(given, str(given))]
            choice.offer([("", auto), *titles.items(), *own], "" if given is None else given)
        self.skip.setFixedHeight(self.choices["header"].sizeHint().height())
        guessed = options.skip is None and understood.skip is not None
        self.skip.blockSignals(True)
        self.skip.setSpecialValueText(f"Auto: {understood.skip}" if guessed else "Auto")
        self.skip.setValue(-1 if options.skip is None else options.skip)
        self.skip.blockSignals(False)
        is_text = not preview.sheets and (preview.table is None or bool(understood.separator))
        for name, holder in self._holders.items():
            applies = {
                "sheet": bool(preview.sheets),
                "separator": is_text,
                "encoding": is_text and bool(preview.source.paths),
            }
            holder.setVisible(applies.get(name, is_text or bool(preview.sheets)))

    def _overrule(self, name: str, _index: int) -> None:
        key = self.choices[name].key
        self._change(replace(self._options, **{name: None if key == "" else key}))

    def _overrule_skip(self, lines: int) -> None:
        self._change(replace(self._options, skip=None if lines < 0 else lines))

    def _change(self, options: ReadOptions) -> None:
        if options != self._options:
            self._options = options
            self.changed.emit(options)
