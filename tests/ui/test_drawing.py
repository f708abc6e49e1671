import threading

import numpy as np
import pytest
from driver import RIGHT

from slopewise.data.edits import Edit

PICTURES = [
    ("line", 1),
    ("line", 2),
    ("line", 3),
    ("overlapping", 1),
    ("overlapping", 2),
    ("overlapping", 3),
]


@pytest.mark.parametrize("view", ["data-2d", "data-3d"])
@pytest.mark.parametrize(("generator", "features"), PICTURES)
def test_a_point_lands_under_the_pointer_and_nothing_else_moves(
    open_window, opengl, generator, features, view
):
    app = open_window(generator, {"features": features}, init="random")
    app.trigger("step", 3)
    canvas, count = app.view(view), len(app.data)
    frame = (canvas.low.copy(), canvas.high.copy())
    target = app.pixel_of_point(view, 0) + np.array([4, 0 if features == 1 else 3])
    app.click(view, target)
    assert len(app.data) == count + 1
    assert app.pixel_of_point(view, count)[0] == pytest.approx(
        target[0], abs=1.5 if features > 1 else 12
    )
    assert np.array_equal(frame, (canvas.low, canvas.high))


def test_the_chosen_class_is_drawn_and_right_click_draws_the_other(open_window, opengl):
    app = open_window("empty")
    app.press("B")
    app.click("data-2d", (0.3, 0.3))
    first, second = app.scene.theme.classes[:2]
    for view in ("data-2d", "data-3d"):
        assert app.where(view, second).sum() > 15
        assert not app.where(view, first).any()
    app.click("data-2d", (0.7, 0.6), RIGHT)
    app.key("K")
    app.click("data-2d", (0.5, 0.8))
    assert app.data.y.tolist() == [1, 0, 2]
    assert len(app.run.theta) == 3


def test_in_3d_a_click_lands_on_the_work_plane_and_a_drag_orbits(open_window, opengl):
    app = open_window("line", {"features": 2})
    canvas, count = app.view("data-3d"), len(app.data)
    app.workspace.tools.set(work_level=0.6)
    app.settle()
    app.click("data-3d", (0.5, 0.45))
    assert app.data.y[-1] == pytest.approx(canvas.low[2] + 0.6 * (canvas.high - canvas.low)[2])
    before = app.look("data-3d")
    app.drag("data-3d", (0.5, 0.5), (0.8, 0.6))
    assert len(app.data) == count + 1
    assert (app.look("data-3d") != before).any(axis=2).mean() > 0.05
    app.key("H")
    assert canvas.camera == canvas.home


@pytest.mark.parametrize("view", ["data-2d", "data-3d"])
def test_each_gesture_is_one_step_to_undo(open_window, opengl, view):
    app = open_window("overlapping", {"features": 3 if view == "data-3d" else 2})
    history = [app.data]
    for key in "BMLE":
        app.key(key)
        start = app.pixel_of_point(view, 1)
        app.drag(view, start, start + np.array([30, -12]))
        history.append(app.data)
    original, brushed, moved, relabelled, erased = history
    assert len(brushed) >= len(original) + 6
    assert (moved.x != brushed.x).any(axis=1).sum() == 1
    assert relabelled.class_counts[0] > moved.class_counts[0]
    assert len(erased) < len(relabelled)
    for data in reversed(history[:-1]):
        app.key("Ctrl+Z")
        assert np.array_equal(app.data.x, data.x)
        assert np.array_equal(app.data.y, data.y)
    app.key("Ctrl+Shift+Z")
    assert np.array_equal(app.data.x, brushed.x)


def test_a_selection_moves_together_and_can_be_erased(open_window):
    app = open_window("line")
    before = app.data
    app.key("M")
    app.drag("data-2d", (0.16, 0.06), (0.5, 0.9))
    rows = app.workspace.tools.selection
    assert 10 < len(rows) < len(before)
    start = app.pixel_of_point("data-2d", rows[0])
    app.drag("data-2d", start, start + np.array([0, -40]))
    lift = app.data.y - before.y
    assert lift[rows] == pytest.approx(lift[rows[0]])
    assert np.flatnonzero(lift > 0).tolist() == rows.tolist()
    app.key("Del")
    assert len(app.data) == len(before) - len(rows)
    app.key("Ctrl+Del")
    assert len(app.data) == 0


def test_a_crowd_is_drawn_as_a_declared_sample_and_trained_on_whole(open_window):
    app = open_window("line", {"points": 60_000})
    app.click("data-2d", (0.3, 0.1))
    assert "of 60,001 points" in app.window.views.panes["data-2d"].caption.text()
    assert app.scene.cloud.rows[-1] == 60_000
    app.finish()
    best = np.polyfit(app.data.x[:, 0], app.data.y, 1)[::-1]
    assert app.run.model.coefficients[0] == pytest.approx(best, rel=2e-6)
    assert not app.run.score.estimated


def test_a_large_selection_leaves_its_points_in_sight(open_window):
    app = open_window("overlapping", {"points": 60_000})
    blue = app.where("data-2d", app.scene.theme.classes[0]).sum()
    app.key("M")
    app.drag("data-2d", (0.16, 0.06), (0.95, 0.9))
    assert len(app.workspace.tools.selection) > 50_000
    assert app.where("data-2d", app.scene.theme.classes[0]).sum() > 0.6 * blue


def test_an_example_that_is_singled_out_is_drawn_though_not_in_the_sample(open_window):
    app = open_window("overlapping", {"points": 200_000})
    app.trigger("step")
    unsampled = {term.row for term in app.scene.descent.terms} - {*app.scene.cloud.rows}
    pixels = {row: app.pixel_of_point("data-2d", row) for row in unsampled}
    in_view = [row for row in unsampled if app.view("data-2d").holds(pixels[row])]
    assert in_view
    for row in in_view:
        across, down = pixels[row].round().astype(int)
        found = app.where("data-2d", app.scene.theme.classes[int(app.data.y[row])])
        assert found[down - 2 : down + 3, across - 2 : across + 3].any()


def test_editing_large_data_leaves_the_copying_to_the_workers(open_window, monkeypatch):
    app, copiers, apply = open_window("line", {"points": 200_000}), set(), Edit.apply
    monkeypatch.setattr(
        Edit, "apply", lambda *given: copiers.add(threading.current_thread()) or apply(*given)
    )
    app.window.inspector.open_page("points")
    app.click("data-2d", (0.3, 0.1))
    added = app.data.y[-1]
    app.workspace.tools.set(tool="move")
    app.drag("data-2d", (0.3, 0.1), (0.3, 0.3))
    assert copiers
    assert threading.main_thread() not in copiers
    assert app.run.problem.design.y[-1] == app.scene.cloud.y[-1] < added
    assert app.run.problem.rows == 200_001


@pytest.mark.parametrize(("view", "features"), [("data-2d", 2), ("data-2d", 3), ("data-3d", 3)])
def test_the_eraser_takes_just_the_points_along_its_stroke(open_window, opengl, view, features):
    app = open_window("overlapping", {"points": 300_000, "features": features})
    pane, before = app.window.views.panes[view], app.data
    pixels = pane.pixels_of(pane.picture, before.x, before.y)
    ends = (app.pixel(view, (0.52, 0.48)), app.pixel(view, (0.6, 0.4)))
    start, end = (np.array([each.x(), each.y()]) for each in ends)
    share = np.clip((pixels - start) @ (end - start) / np.sum((end - start) ** 2), 0, 1)
    away = np.linalg.norm(pixels - start - np.outer(share, end - start), axis=1)
    app.workspace.tools.set(tool="erase")
    app.drag(view, (0.52, 0.48), (0.6, 0.4))
    gone, radius = ~np.isin(before.x[:, 0], app.data.x[:, 0]), app.workspace.tools.radius
    assert gone.sum() > 1000
    assert away[gone].max() < radius + 1
    assert away[~gone].min() > radius - 1


def test_a_generator_knob_changes_the_data_live_and_learning_goes_on(open_window):
    app = open_window("line")
    app.trigger("step", 4)
    app.type_into(app.window.data_panel.fields["points"].entry, "70k")
    assert (len(app.data), app.run.problem.rows, app.run.state.step) == (70_000, 70_000, 4)
    app.pick(app.window.data_panel.source, "XOR")
    assert (app.run.state.step, app.run.settings.model) == (0, "logistic")
