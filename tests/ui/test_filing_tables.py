"""Tables come in by menu, drop and paste, through the preview."""

import threading
from argparse import Namespace

import numpy as np
import pytest
from driver import LEFT, mask_of, pixels_of
from openpyxl import Workbook
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QSpinBox,
)

from slopewise.files.samples import SAMPLES
from slopewise.files.tables.source import TableSource
from slopewise.ui.filing.transfer import x_then_y

FLOWERS = """Measured in June
length,width,site,kind
1.5,10,north,rose
2.5,,north,Rose
3.5,30,south,iris
4.5,40,south,iris
5.5,50,south,lily
6.5,60,north,lily
7.5,70,north, rose
"""


@pytest.fixture
def app(open_window):
    return open_window()


@pytest.fixture
def write(tmp_path):
    def writer(text, name="table.csv", encoding="utf-8"):
        (path := tmp_path / name).write_text(text, encoding)
        return path

    return writer


def preview(app, *paths):
    if paths:
        app.window.filing.opener.open_paths(paths)
    app.settle()
    return app.window.filing.opener.dialog


def tick(app, ticks, name):
    (item,) = ticks.list.findItems(name, Qt.MatchFlag.MatchStartsWith)
    QTest.mouseClick(ticks.list.viewport(), LEFT, pos=ticks.list.visualItemRect(item).center())
    app.settle()


def files(*paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return content


def drop(app, content):
    """On a view, as the system delivers it."""
    place = app.view("data-2d").mapTo(app.window, QPoint(50, 50))
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    rest = (actions, content, LEFT, Qt.KeyboardModifier.ShiftModifier)
    for event in (QDragEnterEvent(QPointF(place), *rest), QDropEvent(QPointF(place), *rest)):
        QApplication.sendEvent(app.window.windowHandle(), event)
        assert event.isAccepted()
        assert event.dropAction() == Qt.DropAction.CopyAction
    app.settle()


def test_every_real_file_opens_and_learns(app, shared_data):
    paths = sorted(shared_data.glob("*/*"))
    assert len(paths) > 20
    for path in paths:
        if path.name != "q2y.dat":
            pair = [path.with_name("q2y.dat")] if path.name == "q2x.dat" else []
            dialog = preview(app, path, *pair)
            if path.name == "auto-mpg.data":  # its last column is the car's name
                assert "Choose another target" in dialog.problem.text()
                app.pick(dialog.picker.target, "x₁")
            assert dialog.problem.text() == "", path
            app.press("Open table")
            assert app.session.document.title.startswith(path.name)
            app.trigger("step")
            assert (app.run.problem.rows, app.run.state.step) == (len(app.data), 1), path
    assert app.session.unsaved_work() == []


def test_the_spam_set_reaches_its_accuracy_with_default_settings(app, shared_data):
    preview(app, shared_data / "real" / "spambase_header.data")
    app.press("Open table")
    assert (len(app.data), app.data.features) == (4601, 57)
    app.playback.set_speed(float("inf"))
    app.window.menus.actions["play"].trigger()
    app.qtbot.waitUntil(lambda: app.run.score.accuracy >= 0.931, timeout=60_000)
    app.playback.pause()
    app.settle()
    weights = app.run.model.coefficients.ravel()
    assert np.mean((app.data.x @ weights[1:] + weights[0] > 0) == app.data.y) > 0.93


def test_the_preview_shows_each_columns_part_and_counts_what_is_left_out(app, write):
    dialog = preview(app, write(FLOWERS))
    assert dialog.windowModality() == Qt.WindowModality.WindowModal
    assert dialog.rows.rows.parts == ["feature", "feature", "left out", "target"]
    assert dialog.summary.text() == "6 points, 2 features, 3 classes; 1 row left out"
    assert "Measured in June" in dialog.notes.text()
    assert dialog.reading.skip.text() == "Auto: 1"
    pixels = pixels_of(dialog.rows.viewport().grab().toImage())
    shades = [tuple(pixels[1, dialog.rows.columnViewportPosition(j) + 1]) for j in range(4)]
    assert shades[0] == shades[1]
    assert len(set(shades)) == 3
    assert mask_of(pixels, app.scene.theme.wrong, 60).any()


def test_classes_features_and_the_target_can_be_chosen_and_chosen_again(app, write):
    dialog = preview(app, write(FLOWERS))
    tick(app, dialog.picker.classes, "iris")
    tick(app, dialog.picker.features, "width")
    app.pick(dialog.picker.positive, "lily is positive")
    assert dialog.summary.text() == "5 points, 1 feature, 2 classes; 2 rows left out"
    app.press("Open table")
    assert (app.data.classes, app.data.y.tolist()) == (("rose", "lily"), [0, 0, 1, 1, 0])
    assert app.data.x.ravel().tolist() == [1.5, 2.5, 5.5, 6.5, 7.5]
    assert "2 rows were left out for their kind: iris." in app.data.notes

    app.trigger("choose-columns")
    dialog = preview(app)
    assert dialog.picker.classes.ticked == ("lily", "rose")
    assert dialog.picker.positive.currentText() == "lily is positive"
    header = dialog.rows.header
    header.customContextMenuRequested.emit(QPoint(header.sectionPosition(1) + 20, 10))
    app.settle()
    app.press("Open table")
    assert (app.data.target_name, app.data.classes, len(app.data)) == ("width", (), 6)
    assert app.session.shown.settings.model == "linear"
    app.trigger("undo")
    assert app.data.target_name == "kind"


def test_too_many_classes_can_be_cut_down_in_the_preview(app, write):
    dialog = preview(app, write("x,y\n" + "".join(f"{k},{k % 12}\n" for k in range(36))))
    app.pick(dialog.picker.task, "Predict a class")
    assert "12 different values" in dialog.problem.text()
    assert not dialog.confirm.isEnabled()
    dialog.picker.classes.tick(())
    app.settle()
    assert dialog.problem.text() == "Keep at least one class."
    dialog.picker.classes.tick(["3", "11"])
    app.settle()
    app.press("Open table")
    assert (app.data.classes, app.data.class_counts) == (("3", "11"), (3, 3))


def test_labels_that_look_alike_are_one_class(app, write):
    dialog = preview(app, write("x,y\n1,ros\u00e9\n2,rose\u0301\n3,red\n4, RED\n"))
    assert dialog.preview.classes == {"red": 2, "rosé": 2}
    assert dialog.preview.data.class_counts == (2, 2)


def test_what_is_ambiguous_is_named_and_settled_in_place(app, write):
    dialog = preview(
        app, write("площадь;цена\n2.104;400\n1.416;232\n3.012;541\n", encoding="cp1251")
    )
    assert "“Decimal mark”" in dialog.problem.text()
    assert "--" not in dialog.problem.text()
    app.pick(dialog.reading.choices["decimal"], "1,5")
    app.pick(dialog.reading.choices["encoding"], "Cyrillic")
    app.press("Open table")
    assert (app.data.feature_names, app.data.x[0, 0]) == (("площадь",), 2104)


def test_guesses_can_be_overruled_after_a_failed_read(app, write):
    dialog = preview(app, write("a,b\n1,2\n3,4,5,6\n7,8\n9,10\n11,13\n"))
    assert "Line 3" in dialog.problem.text()
    assert "3   3,4,5,6" in dialog.raw.toPlainText()
    assert dialog.raw.isVisible()
    app.type_into(dialog.reading.skip, "3")
    app.pick(dialog.reading.choices["header"], "None")
    app.press("Open table")
    assert app.data.y.tolist() == [8, 10, 13]


def test_another_sheet_can_be_chosen_when_the_first_cannot_be_read(app, tmp_path):
    book = Workbook()
    for line in (["a", 1.5], [2.5, 3.5], [4.5, 5.25], [6.5, 7.75]):
        book.active.append(line)
    good = book.create_sheet("good")
    for line in (["u", "v"], [1, 5], [2, 6], [3, 8]):
        good.append(line)
    book.save(path := tmp_path / "book.xlsx")
    dialog = preview(app, path)
    assert "names or data" in dialog.problem.text()
    app.pick(dialog.reading.choices["sheet"], "good")
    app.press("Open table")
    assert app.data.y.tolist() == [5, 6, 8]


def test_a_failed_or_cancelled_load_leaves_the_work_untouched(app, write, tmp_path, monkeypatch):
    app.click("data-2d", (0.6, 0.4))
    work = app.session.work
    assert "No such file" in preview(app, tmp_path / "gone.csv").problem.text()
    QTest.keyClick(preview(app), Qt.Key.Key_Return)
    app.press("Cancel")
    preview(app, write("not a zip", "broken.slopewise"))
    assert "Cannot open broken.slopewise" in app.window.banners.texts["refusal"]

    ended = threading.Event()

    def read_for_ever(_source, progress):
        try:
            while not ended.wait(0.005):
                progress(0.4)
        finally:
            ended.set()

    monkeypatch.setattr(TableSource, "read", read_for_ever)
    app.window.filing.open_path(write(FLOWERS))
    bar = app.window.filing.opener.dialog.progress
    app.qtbot.waitUntil(lambda: bar.isVisible() and bar.value() == 0.4 * bar.maximum())
    app.press("Cancel")
    assert ended.is_set()
    assert (app.session.work, app.window.filing.opener.dialog) == (work, None)


def test_open_asks_for_a_file_and_remembers_it(app, write):
    path = write(FLOWERS)
    app.key("Ctrl+O")
    chooser = app.window.findChild(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    QTest.keyClick(app.window.filing.opener.dialog, Qt.Key.Key_Return)  # before it has been read
    app.settle()
    assert len(app.data) == 6
    app.trigger("new")
    assert (len(app.data), app.window.menus.actions["choose-columns"].isEnabled()) == (0, False)
    menu = app.window.filing.recent.menu
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert preview(app).title.text() == "table.csv"


def test_two_dropped_files_are_x_and_y(app, write):
    x, y = write("1 2\n3 4\n5 7\n", "q1x.dat"), write("0.5000000\n1.500000\n2.25000\n", "q1y.dat")
    drop(app, files(y, x))
    app.press("Swap x and y")
    assert "y must be just one" in preview(app).problem.text()
    app.press("Swap x and y")
    app.press("Open table")
    assert (app.data.x.shape, app.data.y.tolist()) == ((3, 2), [0.5, 1.5, 2.25])
    drop(app, files(x, y, x))
    assert "one file at a time" in app.window.banners.texts["refusal"]


@pytest.mark.parametrize("names", ["X_train y_train", "salary labels", "dayX dayY", "big small"])
def test_ys_file_is_known_by_its_name_or_size(write, names):
    x, y = (write("1\n" * (1 + (name == "big")), name) for name in names.split())
    assert x_then_y([y, x]) == x_then_y([x, y]) == [x, y]


def test_copied_points_paste_back_exactly_as_unsaved_work(app, write):
    before, rows = app.data, np.arange(0, len(app.data), 3)
    app.workspace.tools.set(selection=rows)
    app.key("Ctrl+C")
    app.key("Ctrl+V")
    app.press("Open table")
    assert np.array_equal(app.data.x, before.x[rows])
    assert np.array_equal(app.data.y, before.y[rows])
    assert app.session.work.unsaved
    QGuiApplication.clipboard().setText(" ")
    app.trigger("paste")
    assert "nothing to paste" in app.window.banners.texts["refusal"]
    QGuiApplication.clipboard().setMimeData(files(write(FLOWERS)))
    app.trigger("paste")
    assert preview(app).title.text() == "table.csv"
    QGuiApplication.clipboard().clear()


def test_samples_open_with_their_credit(app):
    for sample in SAMPLES:
        app.trigger(f"sample-{sample.name}")
        assert (app.session.document.title, app.data.notes[-1]) == (sample.title, sample.credit)
    app.trigger("sample-houses")
    assert len(app.data) == 4


def test_a_table_from_the_command_line_can_have_its_columns_chosen(open_window, write, monkeypatch):
    from slopewise.cli import main

    launched = Namespace()
    monkeypatch.setattr("slopewise.ui.launch.launch", lambda it, **_: setattr(launched, "it", it))
    main([str(write(FLOWERS)), "--features", "2", "--positive", "IRIS", "--skip", "1"])
    app = open_window(launched.it)
    app.trigger("choose-columns")
    picker = preview(app).picker
    assert picker.features.ticked == ("width",)
    assert picker.positive.currentText() == "iris against the rest"


def test_a_lesson_file_goes_to_the_lessons(app, write, monkeypatch):
    monkeypatch.setattr(app.window.teaching, "open_lesson", (opened := []).append)
    app.window.filing.open_path(path := write("{}", "a.slopewise-lesson"))
    assert opened == [path]


def as_shown(tooltip):
    return QTextDocumentFragment.fromHtml(tooltip).toPlainText()


def test_names_stay_plain_text_and_every_control_is_described(app, write):
    names = ["=1+1", "<b>x</b>", 'a"b', "a&b"]
    text = '=1+1,<b>x</b>,"a""b",a&b\n1,2,3,<i>p\n2,,1,<i>p\n3,1,7,q&r\n4,5,6,q&r\n'
    dialog = preview(app, write(text, "<i>a&b.csv"))
    assert [dialog.picker.target.itemText(j) for j in range(4)] == names
    items = [dialog.picker.features.list.item(j) for j in range(3)]
    assert [as_shown(item.toolTip()) for item in items] == names[:3]
    assert "<b>x</b>" in dialog.notes.text()
    assert {each.textFormat() for each in dialog.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    for kind in (QAbstractButton, QComboBox, QSpinBox, QAbstractItemView):
        for control in dialog.findChildren(kind):
            if control.isVisible() and not isinstance(control, QHeaderView):
                assert control.accessibleName() and control.toolTip(), control  # noqa: PT018
    app.press("Open table")

    app.window.inspector.open_page("points")
    model, across = app.window.filing.points.model, Qt.Orientation.Horizontal
    tips = [model.headerData(j, across, Qt.ItemDataRole.ToolTipRole) for j in range(4)]
    assert [*map(as_shown, tips)] == names
    app.press("Add row")
    app.trigger("new")
    assert "“<i>a&b.csv”" in app.window.banners.texts["aside"]
    menus = [a.menu() for a in app.window.menus.menu["File"].actions() if a.menu()]
    titles = []
    for menu in menus:
        menu.aboutToShow.emit()
        titles += [action.text() for action in menu.actions()]
    assert "<i>a&&b.csv" in titles
    assert f"<i>a&&b.csv ({len(app.session.aside[0].document.data)} points)" in titles
    assert as_shown(app.window.filing.recent.menu.actions()[0].toolTip()).endswith("<i>a&b.csv")
