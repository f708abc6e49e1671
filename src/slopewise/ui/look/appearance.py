"""Puts a theme on the application, and follows the system's unless the user has chosen."""

from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, QTemporaryDir, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from slopewise.ui.look.icons import RESOURCES, icon_svg
from slopewise.ui.look.theme import DARK, LIGHT, THEMES, Theme, mixed

FONT_SIZE = 13  # pixels, before any zoom


@cache
def _font_family() -> str:
    found = [QFontDatabase.addApplicationFont(str(path)) for path in RESOURCES.glob("*.otf")]
    return QFontDatabase.applicationFontFamilies(found[0])[0].removesuffix(" Semi Bold")


@cache
def font(size: float = FONT_SIZE, bold: bool = False) -> QFont:
    result = QFont(_font_family())
    result.setPixelSize(round(size))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


@cache
def _icon_folder() -> QTemporaryDir:
    return QTemporaryDir()  # a style sheet takes images from files only


def dress(widget: QWidget, theme: Theme) -> None:
    """Style a top-level widget and all that it holds."""
    folder = Path(_icon_folder().path()) / theme.name
    folder.mkdir(exist_ok=True)
    for file, name, color in (
        ("down", "down", theme.soft),
        ("tick", "tick", theme.model),
        ("tick-on-accent", "tick", theme.paper),
    ):
        (folder / f"{file}.svg").write_text(icon_svg(name, color).replace("1.7", "2.4"))
    sheet = Template((RESOURCES / "style.qss").read_text()).substitute(
        asdict(theme),
        icons=folder.as_posix(),
        faint=mixed(theme.soft, theme.paper, 0.45),
        tint=mixed(theme.paper, theme.model, 0.16),
        warning_tint=mixed(theme.paper, theme.warning, 0.13),
        model_hover=mixed(theme.model, theme.ink, 0.2),
        play_radius=f"{int(20 * theme.zoom)}px",
        small=f"{round(11 * theme.zoom)}px",
        large=f"{round(15 * theme.zoom)}px",
    )
    QApplication.setPalette(_palette(theme))
    QApplication.setFont(font())
    widget.setStyleSheet(f"* {{ font-size: {round(FONT_SIZE * theme.zoom)}px; }}\n{sheet}")


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.ToolTipBase, role.HighlightedText), theme.paper),
        ((role.Highlight, role.Link, role.Accent), theme.model),
        ((role.PlaceholderText,), theme.soft),
        ((role.AlternateBase,), theme.window),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    return palette


class Appearance(QObject):
    changed = Signal(Theme)

    def __init__(self, choice: str, parent: QObject) -> None:
        super().__init__(parent)
        self.choice, self._zoom = choice, 1.0
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._announce)

    @property
    def theme(self) -> Theme:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return replace(THEMES.get(self.choice, DARK if dark else LIGHT), zoom=self._zoom)

    def choose(self, choice: str) -> None:
        """A theme's name, or "system"."""
        self.choice = choice
        self._announce()

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self._announce()

    def _announce(self) -> None:
        self.changed.emit(self.theme)
