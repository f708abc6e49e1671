"""The shortcuts sheet, made from the menus themselves, and the About box."""

import html
from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QWidget

from slopewise.ui.look.icons import app_icon
from slopewise.ui.look.theme import Theme
from slopewise.ui.widgets import column, describe, label, push_button, row

if TYPE_CHECKING:
    from slopewise.ui.window import MainWindow

_COLUMNS = (("Train", "File"), ("Edit",), ("View",), ("Lessons", "Help"))
_HINT = "Grey entries have no key: Alt opens their menus. Tab reaches every control."


def show_shortcuts(window: "MainWindow") -> None:
    theme, menus = window.workspace.appearance.theme, window.menus.menu
    cells = "".join(
        f'<td width="25%">{"".join(_table(title, menus[title], theme) for title in titles)}</td>'
        for titles in _COLUMNS
    )
    sheet = QTextBrowser(openLinks=False)
    describe(sheet, "Every action and its keys")
    sheet.setHtml(f'<table width="100%" cellspacing="10"><tr>{cells}</tr></table>')
    dialog = _dialog(window, "shortcuts-sheet", "Keyboard shortcuts", sheet, _HINT)
    dialog.resize(window.size() * 0.94)
    dialog.show()


def show_about(window: "MainWindow") -> None:
    body, logo = QWidget(), label()
    logo.setPixmap(app_icon().pixmap(72))
    words = column(
        label(f"Slopewise {version('slopewise')}", "title"),
        label("Watch linear models learn, live, in 2-D and 3-D."),
        label("Free software under the MIT licence.", "soft"),
        label(f"It uses Qt {qVersion()} (LGPL) and the Inter typeface (SIL OFL).", "soft"),
        spacing=3,
    )
    row(logo, words, parent=body, margins=6, spacing=16)
    _dialog(window, "about-box", "About Slopewise", body).show()


def _dialog(window: QWidget, name: str, title: str, body: QWidget, hint: str = "") -> QDialog:
    for old in window.findChildren(QDialog, name):
        old.close()
    dialog = QDialog(window)
    dialog.setObjectName(name)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    close = push_button("Close", "Close this window (Esc)")
    close.clicked.connect(dialog.close)
    column(body, row(label(hint, "soft"), None, close), parent=dialog, margins=12)
    return dialog


def _table(title: str, menu: QMenu, theme: Theme) -> str:
    """Actions with keys come first. The others follow, as the menu holds them."""
    keyed, others = [], list[str]()
    for name, action in _entries(menu):
        native = QKeySequence.SequenceFormat.NativeText
        keys = " or ".join(
            f"<b>{html.escape(key.toString(native))}</b>" for key in action.shortcuts()
        )
        if keys:
            style = f"color:{theme.model}; white-space:nowrap"
            keyed.append(
                f'<tr><td style="white-space:nowrap">{html.escape(name)}</td>'
                f'<td align="right" style="{style}">{keys}</td></tr>'
            )
        else:
            others.append(html.escape(name))
    rest = f'<p style="color:{theme.soft}; margin:0 12px 12px 2px">{" · ".join(others)}</p>'
    return (
        f'<table width="100%" cellspacing="0" cellpadding="2" style="margin:0 12px 6px 0">'
        f'<tr bgcolor="{theme.raised}"><td colspan="2"><b>{title}</b></td></tr>{"".join(keyed)}'
        f"</table>{rest}"
    )


def _title_of(action: QAction) -> str:
    """Undo and Redo also name the last change, which has no place in the sheet."""
    return name.title() if (name := action.objectName()) in ("undo", "redo") else action.iconText()


def _entries(menu: QMenu, path: str = "") -> Iterator[tuple[str, QAction]]:
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from _entries(submenus[action], f"{path}{action.iconText()} › ")
        elif not action.isSeparator() and not action.property("caption"):
            yield path + _title_of(action), action
