import numpy as np
import pytest
from driver import RIGHT
from PySide6.QtCore import QTimer

from slopewise.data.assemble import assemble
from slopewise.document.document import document_of
from slopewise.learn.wording import figure


@pytest.mark.parametrize("generator", ["noisy-plane", "two-clouds"])
def test_clicks_add_points_and_play_moves_the_model_in_both_views(open_window, opengl, generator):
    app = open_window(generator)
    count, color = len(app.data), app.scene.theme.model
    app.click("data-2d", (0.8, 0.3))
    app.click("data-3d", (0.55, 0.5), RIGHT)
    assert len(app.data) == app.run.problem.rows == count + 2
    app.trigger("undo", 2)  # they may have made the classes inseparable
    before = {name: app.look(name) for name in ("data-2d", "data-3d")}
    lines = {name: app.where(name, color) for name in before}
    app.finish()
    assert app.run.state.status == "converged"
    after = app.where("data-3d", color)
    assert min(after.sum(), lines["data-3d"].sum()) > 100
    assert (after & lines["data-3d"]).sum() < 0.4 * after.sum()
    if generator == "noisy-plane":
        line = app.where("data-2d", color)
        assert (line & lines["data-2d"]).sum() < 0.3 * line.sum()
        assert app.run.model.coefficients[0] == pytest.approx([1, 1], abs=0.02)
    else:  # edge-on, the boundary stands still and the classes part around it
        middle = np.median(np.nonzero(app.where("data-2d", color))[1])
        first, second = (
            np.nonzero(app.where("data-2d", c))[1] for c in app.scene.theme.classes[:2]
        )
        assert first.max() < middle + 5 < second.min() + 10
        assert (app.look("data-2d") != before["data-2d"]).any(axis=2).mean() > 0.02


def test_it_opens_paused_at_step_zero_with_nothing_ticking(open_window):
    app = open_window()
    assert (app.run.state.step, app.playback.playing) == (0, False)
    assert app.where("data-2d", app.scene.theme.model).sum() > 300
    assert not [timer for timer in app.window.findChildren(QTimer) if timer.isActive()]


def test_real_houses_end_on_the_exact_plane(open_window, shared_data):
    table = np.loadtxt(shared_data / "course/ex1data2.txt", delimiter=",")
    data = assemble(table[:, :2], table[:, 2], feature_names=["size", "bedrooms"])
    app = open_window(document_of(data))
    app.finish()
    equation = " ".join(app.view("equation").text().split())
    assert equation == "y = 89,598 + 139.2·size − 8,738·bedrooms"
    assert app.view("status").text().startswith("Converged")


def test_an_edit_wakes_a_run_that_has_converged_without_a_jump(open_window):
    app = open_window("line")
    app.finish()
    step, before = app.run.state.step, app.run.model.coefficients
    app.click("data-2d", (0.3, 0.1))
    assert app.run.state.status == "converged"
    assert app.run.state.step > step
    best = np.polyfit(app.data.x[:, 0], app.data.y, 1)[::-1]
    assert app.run.model.coefficients[0] == pytest.approx(best, rel=2e-6)
    app.seek(step)
    assert app.run.model.coefficients == pytest.approx(before, rel=1e-12)


def test_settings_change_in_mid_run_and_learning_goes_on(open_window):
    app = open_window("line", tolerance=0)
    app.playback.set_speed(200)
    app.key("Space", settle=False)
    app.qtbot.waitUntil(lambda: app.run.state.step > 5)
    app.window.algorithm_panel.choose("method", "sgd")
    app.qtbot.waitUntil(lambda: app.run.settings.method == "sgd" and app.run.state.age > 5)
    app.key("Space")
    assert not app.playback.playing
    assert app.run.progress.legs[1].first.step > 5


def test_the_keys_step_rewind_restart_and_draw_a_new_start(open_window):
    app = open_window()
    start = app.run.theta
    for key, step in (("Right", 1), ("Right", 2), ("Left", 1), ("R", 0)):
        app.key(key)
        assert app.run.state.step == step
    assert np.array_equal(app.run.theta, start)
    app.key("Shift+R")
    assert app.run.state.step == 0
    assert not np.allclose(app.run.theta, start)


def test_the_perceptron_steps_from_mistake_to_mistake_as_a_vector_sum(open_window):
    app = open_window("margin")
    for updates in (1, 2, 3):
        app.trigger("next-mistake")
        assert app.run.state.updates == updates
        row = app.run.account.terms[0].row
        added = (2 * app.data.y[row] - 1) * np.append(1, app.data.x[row])
        assert app.run.model.coefficients[0] == pytest.approx(
            app.run.previous.coefficients[0] + added
        )
    assert app.where("data-2d", app.scene.theme.step).sum() > 30


def test_the_normal_equations_refit_as_points_are_added(open_window):
    app = open_window("empty-numbers", method="exact")
    assert "Add at least two points" in app.view("status").text()
    for where in ((0.3, 0.7), (0.5, 0.4), (0.8, 0.3)):
        app.click("data-2d", where)
    best = np.polyfit(app.data.x[:, 0], app.data.y, 1)[::-1]
    assert app.run.model.coefficients[0] == pytest.approx(best)


def test_an_empty_canvas_says_what_to_add_until_it_can_learn(open_window):
    app = open_window("empty")
    app.click("data-2d", (0.3, 0.3))
    app.click("data-2d", (0.4, 0.3))
    assert "another class" in app.view("status").text()
    app.click("data-2d", (0.7, 0.7), RIGHT)
    app.finish()
    assert (app.run.state.status, app.run.score.wrong) == ("no-optimum", 0)
    app.press("Add a penalty, λ₂ = 0.01")
    assert app.run.state.status == "converged"


def test_too_large_a_rate_is_marked_explained_and_mended(open_window):
    app = open_window("line")
    rate = app.window.algorithm_panel.widgets["rate"]
    assert rate.slider.danger[0] == pytest.approx(rate.scale.share(2))  # the Hessian is I
    app.type_into(rate.entry, "2,5")
    assert any("α must be below 2;" in note for note in app.window.inspector.result.notes)
    app.finish()
    assert app.view("status").text().startswith("Diverged")
    app.press(app.scene.outlook.notes[0].remedy)
    assert app.run.state.status == "converged"


@pytest.mark.parametrize("text", ["fast", "-1", "inf"])
def test_a_bad_value_is_refused_and_changes_nothing(open_window, text):
    app = open_window("line")
    settings = app.session.shown.settings
    app.type_into(app.window.algorithm_panel.widgets["rate"].entry, text)
    assert "must be a number" in app.window.banners.texts["refusal"]
    assert app.session.shown.settings == settings


def test_the_probe_follows_the_pointer(open_window):
    app = open_window("sine")
    app.hover("data-2d", app.pixel_of_point("data-2d", 3))
    local, x, y = app.scene.local, app.data.x[:, 0], app.data.y
    (q,) = local.query
    assert q == pytest.approx(x[3], abs=0.03)
    line = np.polyfit(x, y, 1, w=np.exp(-((x - q) ** 2) / (4 * local.model.tau**2)))
    assert local.line.predictions[0] == pytest.approx(np.polyval(line, q))
    assert f"ŷ = {figure(np.polyval(line, q))}" in app.window.views.panes["data-2d"].caption.text()


def test_a_classifier_on_numbers_brings_data_that_suits_it(open_window):
    app = open_window("line")
    app.pick(app.window.algorithm_panel.widgets["model"], "Linear SVM")
    assert (app.run.settings.model, len(app.data.classes)) == ("svm", 2)
    app.trigger("undo")
    assert (app.run.settings.model, app.data.classes) == ("linear", ())


def test_the_automatic_speed_is_shown_while_it_plays(open_window, qtbot):
    app = open_window()
    entry, playback = app.window.transport.speed.entry, app.workspace.playback
    playback.play()
    qtbot.waitUntil(lambda: entry.placeholderText()[0].isdigit(), timeout=20_000)
    assert 0.7 <= float(entry.placeholderText().removesuffix("/s")) < 100
    playback.pause()
    assert entry.placeholderText() == "steps/s"
