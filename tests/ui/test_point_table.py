"""The table of the points, used by mouse and keyboard."""

import numpy as np
import pytest
from driver import LEFT, mask_of, pixels_of
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slopewise.data.dataset import Dataset, default_names
from slopewise.document.document import document_of
from slopewise.ui.filing.point_model import PointModel
from slopewise.ui.look.theme import mixed

KEYS = Qt.KeyboardModifier


def with_table(app):
    app.window.inspector.open_page("points")
    app.settle()
    app.table = app.window.filing.points.view
    return app


@pytest.fixture
def app(open_window):
    return with_table(open_window())


def click(app, row, column=0, keys=KEYS.NoModifier):
    place = app.table.visualRect(app.table.model().index(row, column)).center()
    QTest.mouseClick(app.table.viewport(), LEFT, keys, place)
    app.settle()


def press(app, *keys, modifier=KEYS.NoModifier):
    """Through the window, whose shortcuts get the first look."""
    for key in keys:
        QTest.keyClick(app.window.windowHandle(), key, modifier)
    app.settle()


def selection(app):
    return app.workspace.tools.selection.tolist()


def test_typing_changes_one_value_exactly_and_can_be_undone(app):
    before = app.data
    click(app, 2, 1)
    press(app, *"-0.1234567890123", Qt.Key.Key_Return)
    assert np.argwhere(app.data.x != before.x).tolist() == [[2, 1]]
    assert app.data.x[2, 1] == -0.1234567890123
    press(app, Qt.Key.Key_Down, *"2,5", Qt.Key.Key_Return)
    assert app.data.x[3, 1] == 2.5
    press(app, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Return)  # a look changes nothing
    app.trigger("undo", 2)
    assert app.data is before
    assert app.table.model().index(2, 1).data(Qt.ItemDataRole.EditRole) == str(before.x[2, 1])


def test_bad_values_are_refused_with_the_cause(app):
    before, model = app.data, app.table.model()
    for column, text, cause in (
        (0, "abc", "“abc” is not a number"),
        (0, "nan", "not a number"),
        (0, "-inf", "not a number"),
        (0, "5k", "not a number"),
        (0, "1e999", "within ±1e+75"),
        (0, "", "cannot be empty"),
        (0, "1,234", "could be 1234 or 1.234"),
        (2, "nobody", "no class “nobody”"),
    ):
        assert not model.setData(model.index(4, column), text)
        assert "in row 5 is unchanged" in app.window.banners.texts["refusal"]
        assert cause in app.window.banners.texts["refusal"]
    assert app.data is before


def test_a_class_is_chosen_by_name(app):
    old = int(app.data.y[1])
    assert app.table.model().index(1, 2).data() == app.data.classes[old]
    click(app, 1, 2)
    press(app, Qt.Key.Key_Return)
    app.pick(QApplication.focusWidget(), app.data.classes[1 - old])
    assert app.data.y[1] == 1 - old


def test_rows_that_are_picked_are_the_views_selection_and_can_be_deleted(app):
    before, plain = app.data, app.look("data-2d")
    click(app, 1)
    click(app, 3, keys=KEYS.ShiftModifier)
    click(app, 5, keys=KEYS.ControlModifier)
    click(app, 2, keys=KEYS.ControlModifier)
    assert selection(app) == [1, 3, 5]
    assert (app.look("data-2d") != plain).any()
    app.press("Delete")
    assert np.array_equal(app.data.x, np.delete(before.x, [1, 3, 5], axis=0))
    assert app.table.model().rowCount() == len(before) - 3
    click(app, 0)
    press(app, Qt.Key.Key_Down, modifier=KEYS.ShiftModifier)
    press(app, Qt.Key.Key_Delete)
    assert len(app.data) == len(before) - 5


def test_a_point_picked_in_a_view_is_shown_in_the_table(app):
    app.trigger("tool-move")
    start = app.pixel_of_point("data-2d", len(app.data) - 5)
    app.drag("data-2d", start, start + 12)
    (row,) = selection(app)
    theme, cell = app.scene.theme, app.table.visualRect(app.table.model().index(row, 0))
    tinted = mask_of(
        pixels_of(app.table.viewport().grab().toImage()), mixed(theme.paper, theme.model, 0.16), 1
    )
    assert row > 40
    assert np.flatnonzero(tinted[:, 1]).tolist() == [*range(cell.top(), cell.bottom() + 1)]


def test_points_can_be_typed_into_an_empty_canvas(open_window):
    app = with_table(open_window("empty-numbers"))
    for x, y in ("12", "35"):
        app.press("Add row")
        press(app, x, Qt.Key.Key_Tab, y, Qt.Key.Key_Return)
    assert (app.data.x.tolist(), app.data.y.tolist()) == ([[1], [3]], [2, 5])


@pytest.mark.parametrize(("rows", "columns"), [(10_000_000, 1), (50, 2_000)])
def test_it_asks_only_for_the_cells_in_sight(open_window, monkeypatch, rows, columns):
    calls = []
    for name in ("data", "flags", "headerData"):
        method = getattr(PointModel, name)
        monkeypatch.setattr(PointModel, name, lambda *it, f=method: calls.append(1) or f(*it))
    app = with_table(open_window("line"))
    app.playback.trainer.load = lambda *_, **__: None  # there is no need to learn all this
    data = Dataset(np.zeros((rows, columns)), np.arange(float(rows)), default_names(columns))
    app.session.open(document_of(data), "Open")
    app.workspace.tools.set(selection=np.arange(rows // 2, rows, 2))
    app.settle()
    assert app.table.rowAt(0) <= rows // 2 <= app.table.rowAt(app.table.viewport().height() - 1)
    app.table.setFocus()
    press(app, Qt.Key.Key_A, modifier=KEYS.ControlModifier)
    assert len(app.workspace.tools.selection) == rows
    press(app, Qt.Key.Key_End, modifier=KEYS.ControlModifier)
    assert app.table.currentIndex().data(Qt.ItemDataRole.EditRole) == str(rows - 1)
    assert 0 < len(calls) < 30_000
