"""A slider with its typed value beside it."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QWidget

from slopewise.learn.wording import figure
from slopewise.ui.widgets import by_tab, column, describe, label, row, toggle

LABEL_WIDTH = 76
_NOTCHES = 200
_HANDLE = 14


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool = False
    whole: bool = False
    first: float | None = None  # what the far left means, such as 0 on a log scale
    last: float | None = None

    @property
    def notches(self) -> int:
        return round(self.high - self.low) if self.whole and not self.log else _NOTCHES

    def share(self, value: float) -> float:
        value = min(max(value, self.low), self.high)
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def value(self, notch: int) -> float:
        share = notch / self.notches
        if (end := {0: self.first, 1: self.last}.get(share)) is not None:  # type: ignore[call-overload]
            return float(end)
        if not self.log:
            return round(self.low + share * (self.high - self.low), 0 if self.whole else 3)
        value = float(f"{self.low * (self.high / self.low) ** share:.2g}")
        return round(value) if self.whole else value


class Slider(QSlider):
    """It jumps to a click, and can mark the stretch that is past a limit."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        by_tab(self)
        self.setMinimumWidth(40)
        self.danger: tuple[float, str] | None = None  # from this share on, in this colour

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            place, room = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, room))

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.danger:
            start = _HANDLE / 2 + self.danger[0] * (self.width() - _HANDLE)
            middle, color = self.height() / 2, QColor(self.danger[1])
            with QPainter(self) as painter:
                painter.fillRect(QRectF(start - 1, middle - 7, 2, 14), color)
                color.setAlphaF(0.45)
                painter.fillRect(QRectF(start, middle - 2, self.width() - start, 4), color)


class Entry(QLineEdit):
    """Reports its text when the user has changed it and is done."""

    entered = Signal(str)

    def __init__(self, name: str, meaning: str) -> None:
        super().__init__()
        describe(self, name, meaning)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self.clearFocus)  # so that the shortcuts work again

    def show_text(self, text: str) -> None:
        if text != self.text() and not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())


class NumberField(QWidget):
    """A typed value may lie beyond the slider. With `auto`, None leaves the value to the data."""

    edited = Signal(object)
    finished = Signal()
    refused = Signal(str)

    def __init__(
        self, title: str, meaning: str, scale: Scale, auto: bool = False, stacked: bool = False
    ) -> None:
        super().__init__()
        self._entry_ems = 6 if stacked else 4.3
        self.title, self.slider = label(title, "soft"), Slider()
        self.entry = Entry(title, meaning)
        self.entry.setProperty("role", "value")
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        describe(self.slider, title, meaning)
        describe(self.title, title, meaning)
        self.auto = toggle("auto")
        describe(self.auto, f"Automatic {title}", "Let Slopewise choose it for this data")
        if stacked:
            column(
                row(self.title, None, self.auto, self.entry), self.slider, parent=self, spacing=1
            )
        else:
            self.title.setMinimumWidth(0 if auto else LABEL_WIDTH)
            row(self.title, self.slider, self.auto, self.entry, parent=self, spacing=5).setStretch(
                1, 1
            )
        self.auto.setVisible(auto)
        self._offers_auto, self._value, self._is_auto = auto, scale.low, False
        self.scale = scale
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._release)
        self.entry.entered.connect(self._type)
        self.auto.clicked.connect(self._toggle_auto)

    def show_value(
        self, value: float | None, is_auto: bool = False, scale: Scale | None = None
    ) -> None:
        """None is an automatic value that is not known."""
        self.entry.show_text("" if value is None else self._text(value))
        self.auto.setChecked(is_auto)
        value = self._value if value is None else value
        self._value, self._is_auto = value, is_auto
        if not self.slider.isSliderDown():
            self.scale = scale or self.scale
            notches = self.scale.notches
            self.slider.blockSignals(True)
            self.slider.setRange(0, notches)
            if self.scale.value(self.slider.value()) != value:  # several notches may round alike
                self.slider.setValue(round(self.scale.share(value) * notches))
            self.slider.setPageStep(max(1, notches // 10))
            self.slider.blockSignals(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self.entry.setFixedWidth(round(self._entry_ems * self.fontInfo().pixelSize()))

    def _text(self, value: float) -> str:
        if value == math.inf:
            return "max"
        if self.scale.whole and value >= 1e5 and value == float(f"{value:.3g}"):
            unit, letter = (1e3, "k") if value < 1e6 else (1e6, "M")
            return f"{value / unit:g}{letter}" if value < 1e10 else figure(value, 3)
        return str(round(value)) if self.scale.whole else figure(value, 5).replace(",", "")

    def _slide(self, notch: int) -> None:
        value = self.scale.value(notch)
        self._emit(round(value) if self.scale.whole else value)

    def _emit(self, value: float | None) -> None:
        if value is None or value != self._value or self._is_auto:
            self.edited.emit(value)

    def _release(self) -> None:
        self.finished.emit()

    def _toggle_auto(self, on: bool) -> None:
        self._emit(None if on else self._value)
        self.finished.emit()

    def _type(self, text: str) -> None:
        self.entry.show_text(self._text(self._value))  # until the new value is taken up
        word = text.lower().replace("−", "-").replace(" ", "")
        word = word.replace(",", "" if self.scale.whole else ".")
        exponent = {"k": "e3", "m": "e6"}.get(word[-1:])  # 8.2 × 1e6 would not be whole
        if word in ("", "auto") and self._offers_auto:
            self._emit(None)
        elif word == "max" and self.scale.last == math.inf:
            self._emit(math.inf)
        else:
            try:
                value = float(word[:-1] + exponent if exponent else word)
            except ValueError:
                value = math.nan
            if math.isfinite(value) and (value.is_integer() or not self.scale.whole):
                self._emit(round(value) if self.scale.whole else value)
            else:
                kind = "a whole number" if self.scale.whole else "a number"
                self.refused.emit(f"{self.title.text()} must be {kind}, not “{text}”.")
        self.finished.emit()


def titled(title: str, control: QWidget) -> QWidget:
    holder, name = QWidget(), label(title, "soft")
    name.setMinimumWidth(LABEL_WIDTH)
    name.setToolTip(control.toolTip())
    row(name, control, parent=holder, spacing=5).setStretch(1, 1)
    return holder
