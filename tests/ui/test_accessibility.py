"""Everything can be reached by keyboard, and says what it is."""

import subprocess
import sys
from collections import Counter
from importlib.metadata import version

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextBrowser,
    QWidget,
)

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider)
MADE_OF_CONTROLS = (QAbstractItemView, QAbstractSpinBox, QComboBox, QMenuBar, QTabBar)


def actions_in(menu):
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from actions_in(submenus[action])
        elif not action.isSeparator() and not action.property("caption"):
            yield action


def test_every_action_is_in_a_menu_and_in_the_sheet_and_no_two_share_a_key(open_window):
    app = open_window()
    app.key("F1")
    sheet = app.window.findChild(QDialog, "shortcuts-sheet").findChild(QTextBrowser).toPlainText()
    in_menus = list(actions_in(app.window.menuBar()))
    assert len(in_menus) > 90
    assert {*app.window.actions(), *app.window.menus.actions.values()} <= set(in_menus)
    for action in in_menus:
        assert action.iconText() in sheet
        for key in action.shortcuts():
            assert (
                key.toString(key.SequenceFormat.NativeText) in sheet.partition(action.iconText())[2]
            )
    keys = Counter(key.toString() for action in in_menus for key in action.shortcuts())
    keys.update(f"Alt+{title[0]}" for title in app.window.menus.menu)
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_control_has_a_name_and_a_tooltip(open_window):
    app = open_window("overlapping", {"classes": 10})
    app.window.teaching.take("neuron")
    app.trigger("build-lesson")
    app.trigger("about")
    controls = [
        widget
        for widget in app.window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and not isinstance(widget.parent(), MADE_OF_CONTROLS)
    ]
    assert len(controls) > 150
    mute = [
        (type(each).__name__, type(each.parent()).__name__, each.accessibleName(), each.toolTip())
        for each in controls
        if not (each.accessibleName() and each.toolTip())
    ]
    assert mute == []


def test_about_tells_the_version(open_window):
    app = open_window()
    app.trigger("about")
    labels = app.window.findChild(QDialog, "about-box").findChildren(QLabel)
    assert f"Slopewise {version('slopewise')}" in [each.text() for each in labels]


def test_the_first_window_does_not_wait_for_the_lessons():
    code = "import sys, slopewise.ui.window; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "slopewise.ui.teaching" in loaded.stdout
    assert not {"slopewise.files.lessons", "markdown_it", "ziamath"} & set(loaded.stdout.split())
