"""File > Export and Copy picture."""

import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from driver import LEFT, mask_of, pixels_of
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFileDialog,
    QListWidget,
    QProgressBar,
    QSpinBox,
)

from slopewise.data.dataset import Dataset
from slopewise.document.document import document_of
from slopewise.files.exports import EXPORTS
from slopewise.ui.export.request import FORMATS, Request
from slopewise.ui.look.theme import DARK, LIGHT


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def choose(app, title):
    app.trigger("export")
    dialog = app.window.exporter.dialog
    (item,) = dialog.kinds.findItems(title, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(dialog.kinds.viewport(), LEFT, pos=dialog.kinds.visualItemRect(item).center())
    return dialog


def save_as(app, dialog, path):
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    (chooser,) = (each for each in app.window.findChildren(QFileDialog) if each.isVisible())
    chooser.focusWidget().setText(str(path))
    chooser.accept()
    app.settle()


def export(app, path, views=("data-2d",), size=(720, 540), settle=True):
    app.window.exporter.export(Request(FORMATS[path.suffix], views, size), path)
    if settle:
        app.settle()
    return path


def read(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def texts_of(path):
    return [
        each.text.strip()
        for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    ]


def test_the_dialog_exports_the_chosen_view_at_the_typed_size(open_window, folder):
    app = open_window()
    dialog = choose(app, "Picture")
    assert dialog.windowModality() == Qt.WindowModality.WindowModal
    app.pick(dialog.views, "Loss, 2-D")
    for side, length in zip(dialog.sides, ("640", "500"), strict=True):
        side.selectAll()
        QTest.keyClicks(side, length)
    save_as(app, dialog, folder / "figure")
    pixels = read(folder / "figure.png")
    assert pixels.shape == (500, 640, 3)
    assert mask_of(pixels, LIGHT.depths[-1]).any()
    assert not mask_of(pixels, LIGHT.classes[1]).any()
    assert "figure.png" in app.window.banners.texts["export"]


def test_the_dialog_offers_only_what_can_be_done_and_names_every_control(open_window):
    app = open_window()
    dialog = choose(app, "Vector picture")
    assert not any("3-D" in dialog.views.itemText(k) for k in range(dialog.views.count()))
    dialog.sides[0].setValue(50)
    assert not dialog.save.isEnabled()
    assert "200 to 8,000" in dialog.problem.text()
    for kind in (QAbstractButton, QComboBox, QSpinBox, QListWidget):
        assert all(each.accessibleName() and each.toolTip() for each in dialog.findChildren(kind))
    dialog.reject()


def test_an_added_extension_never_replaces_a_file_unasked(open_window, folder):
    (folder / "v1.2.png").write_text("precious")
    app = open_window()
    save_as(app, choose(app, "Picture"), folder / "v1.2")
    assert (folder / "v1.2.png").read_text() == "precious"
    assert "v1.2.png exists" in app.window.banners.texts["refusal"]


def test_the_picture_has_the_windows_step_theme_and_notation(open_window, folder):
    app = open_window("line")
    app.seek(9)
    app.seek(4)
    app.trigger("theme-dark")
    app.trigger("notation-error")
    words = texts_of(export(app, folder / "a.svg", ("data-2d", "loss-2d"), (1000, 625)))
    assert {"step 4", "Loss E", app.view("equation").text()} <= set(words)
    assert mask_of(read(export(app, folder / "a.png")), DARK.paper, 0).mean() > 0.5


def test_the_picture_has_the_windows_axes_and_zoom(open_window, folder):
    x = np.random.default_rng(0).normal(size=(40, 3)) + np.array([0, 0, 500])
    app = open_window(
        document_of(Dataset(x, (x[:, 0] > 0) * 1.0, ("p", "q", "r"), "y", ("a", "b")))
    )
    pane = app.window.views.panes["data-2d"]
    pane.axis_menu.special, pane.axis_menu.chosen = False, (2, 1)
    pane.redraw()
    pane.canvas.frame(np.array([700.0, 0]), np.array([900.0, 1]))
    words = set(texts_of(export(app, folder / "a.svg")))
    assert {"r", "q", "800"} <= words
    assert not {"p", "500"} & words


def test_the_picture_has_the_windows_camera(open_window, opengl, folder):
    app = open_window()
    app.trigger("maximise-data-3d")

    def orange_lies_left(pixels):
        blue, orange = (np.argwhere(mask_of(pixels[60:], color)) for color in LIGHT.classes[:2])
        return orange[:, 1].mean() < blue[:, 1].mean()

    seen = []
    for _ in range(2):
        seen.append(orange_lies_left(app.look("data-3d")))
        assert orange_lies_left(read(export(app, folder / "a.png", ("data-3d",)))) == seen[-1]
        app.trigger("orbit-left", 18)
    assert seen[0] != seen[1]


def test_the_key_copies_the_views_on_show(open_window):
    app = open_window()
    QGuiApplication.clipboard().clear()
    app.key("Ctrl+Shift+C")
    pixels = pixels_of(QGuiApplication.clipboard().image())
    assert pixels.shape == (1500, 2000, 3)
    assert mask_of(pixels, LIGHT.classes[1]).sum() > 1000
    QGuiApplication.clipboard().clear()


def test_an_animation_leaves_the_windows_run_to_the_user(open_window, folder):
    app = open_window("line", steps=4)
    export(app, folder / "run.gif", size=(320, 240), settle=False)
    app.playback.step(1)
    app.qtbot.waitUntil(lambda: app.run.state.step == 1, timeout=30_000)
    assert not app.window.exporter.idle
    app.settle()
    assert (app.run.state.step, app.scene.frame.furthest) == (1, 1)
    with Image.open(folder / "run.gif") as image:
        assert image.n_frames > 30  # it went on to step 4


@pytest.mark.parametrize("name", ["run.gif", "run.mp4"])
@pytest.mark.parametrize("way", ["cancel", "close"])
def test_stopping_an_animation_leaves_the_old_file_and_no_other(open_window, folder, name, way):
    app = open_window()
    (folder / name).write_text("old")
    export(app, folder / name, size=(320, 240), settle=False)
    bar = app.window.banners.findChild(QProgressBar)
    app.qtbot.waitUntil(lambda: bar.value() > 0, timeout=60_000)
    if way == "cancel":
        app.press("Cancel")
    else:
        app.window.close()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: "old"}
    assert app.window.banners.texts == {}


def test_a_run_that_was_edited_is_animated_from_its_first_points(open_window, folder):
    app = open_window("line", steps=4)
    app.seek(2)
    before = len(app.data)
    app.click("data-2d", (0.3, 0.15))
    assert len(app.data) == before + 1
    export(app, folder / "run.gif")
    with Image.open(folder / "run.gif") as image:
        first = np.asarray(image.convert("RGB")).astype(int)
        image.seek(image.n_frames - 1)
        last = np.asarray(image.convert("RGB")).astype(int)
    corner = np.s_[40:130, 70:330]
    assert not mask_of(first[corner], LIGHT.points, 70).any()
    assert mask_of(last[corner], LIGHT.points, 70).any()


def test_failures_become_banners(open_window, folder):
    app = open_window()
    export(app, folder / "gone" / "a.png")
    assert "its folder does not exist" in app.window.banners.texts["refusal"]
    app.window.exporter.export(EXPORTS["data"], folder)
    app.settle()
    assert "it is a folder" in app.window.banners.texts["refusal"]
    app.trigger("clear")
    export(app, folder / "a.gif")
    assert "no run to animate" in app.window.banners.texts["refusal"]
    assert list(folder.iterdir()) == []


def test_tables_and_scripts_hold_the_run_so_far_and_are_written_by_a_worker(
    open_window, folder, monkeypatch
):
    app = open_window("line")
    app.seek(5)
    writers, replace = [], Path.replace

    def note_the_thread(draft, target):
        if Path(target).parent == folder.resolve():
            writers.append(threading.current_thread().name)
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", note_the_thread)
    for title, name in (("Data", "data.csv"), ("Step history", "steps.csv"), ("NumPy script", "a")):
        save_as(app, choose(app, title), folder / name)
    assert len((folder / "data.csv").read_text("utf-8").splitlines()) == len(app.data) + 1
    assert (folder / "steps.csv").read_text("utf-8").splitlines()[-1].startswith("5,")
    assert "import numpy" in (folder / "a.py").read_text("utf-8")
    assert writers == ["slopewise-export"] * 3
