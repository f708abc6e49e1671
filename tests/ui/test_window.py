import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from driver import mask_of, pixels_of
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest

from slopewise.data.assemble import assemble
from slopewise.data.edits import Edit
from slopewise.data.generators import GENERATORS
from slopewise.document.document import VIEWS, document_of
from slopewise.learn.algorithms import MODELS
from slopewise.ui.drawing.ticks import ticks
from slopewise.ui.panels.charts import charts_for


def run_app(tmp_path, script, *arguments, **environment):
    """Starts the real entry point; `script` defines `use(window)`, called once it is up."""
    program = textwrap.dedent(script) + textwrap.dedent("""
        import sys
        from PySide6.QtCore import QTimer
        from slopewise.cli import main
        from slopewise.ui.window import MainWindow
        show = MainWindow.show
        MainWindow.show = lambda window: (show(window), QTimer.singleShot(0, lambda: use(window)))
        sys.exit(main(sys.argv[1:]))
    """)
    env = {**os.environ, "SLOPEWISE_HOME": str(tmp_path), **environment}
    command = [sys.executable, "-c", program, *arguments]
    env = {name: value for name, value in env.items() if value}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=180)


CLOSE_IN_MID_RUN = """
    def use(window):
        def look(scene):
            if scene.run and scene.run.state.step > 1000 and window.isVisible():
                print(window.workspace.playback.playing, window.views.panes["data-3d"].usable)
                QTimer.singleShot(0, window.close)
                window.workspace.scene_changed.disconnect(look)
        window.workspace.scene_changed.connect(look)
"""
FLAT_OUT = ("--play", "--speed", "max", "--steps", "1e15", "--tolerance", "0")


def test_closing_in_mid_run_exits_cleanly(tmp_path, opengl):
    done = run_app(tmp_path, CLOSE_IN_MID_RUN, *FLAT_OUT)
    assert (done.returncode, done.stdout, done.stderr) == (0, "True True\n", "")


def test_closing_during_the_first_compile_exits_cleanly(tmp_path, qapp):
    script = "def use(window): QTimer.singleShot(1500, window.close)"
    done = run_app(tmp_path, script, "--play", NUMBA_CACHE_DIR=str(tmp_path / "empty"))
    assert (done.returncode, done.stderr) == (0, "")


def test_without_opengl_all_else_works(tmp_path, qapp):
    done = run_app(tmp_path, CLOSE_IN_MID_RUN, *FLAT_OUT, QT_XCB_GL_INTEGRATION="none")
    assert (done.returncode, done.stdout) == (0, "True False\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("display", ["", ":4999"])
def test_a_missing_display_gets_a_sentence(tmp_path, display):
    done = run_app(tmp_path, "", DISPLAY=display, QT_QPA_PLATFORM="", WAYLAND_DISPLAY="")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "display" in done.stderr


def test_the_first_window_needs_no_heavy_library(tmp_path, qapp):
    script = """
        def use(window):
            print(sorted({"numba", "scipy", "pandas", "ziamath", "PIL"} & sys.modules.keys()))
            window.close()
        from slopewise.ui.control.workspace import Workspace
        Workspace.start = lambda _: None
    """
    assert run_app(tmp_path, script).stdout == "[]\n"


@pytest.mark.parametrize("generator", GENERATORS)
def test_every_example_draws_under_every_model_that_suits_it(open_window, opengl, generator):
    app = open_window(generator)
    app.window.views.arrange(VIEWS)
    app.window.inspector.open_page("fit")
    for model, row in MODELS.items():
        if model != "linear" and row.needs_classes != GENERATORS[generator].has_classes:
            continue
        app.window.algorithm_panel.choose("model", model)
        app.seek(3)
        assert bool(app.scene.frame.obstacle) == generator.startswith("empty")
        for key, _ in charts_for(app.scene)[:-1]:
            app.window.inspector.fit.wanted = key
            app.window.inspector.show_now()
            assert (~app.where("chart", app.scene.theme.paper)).mean() > 0.02
        for view in VIEWS if len(app.data) else VIEWS[:2]:
            assert (~app.where(view, app.scene.theme.paper)).mean() > 0.005


def test_loss_against_degree_shows_under_and_overfitting(open_window):
    app = open_window("curve", {"points": 20})
    app.window.inspector.fit.wanted = "degrees"
    app.window.inspector.open_page("fit")
    app.settle()
    app.press("Hold out 30%")
    train, test = np.array(
        [(f.train.mean_loss, f.test.mean_loss) for f in app.window.inspector.fit.fits]
    ).T
    assert (np.diff(train) <= 1e-12).all()
    assert test[1] < min(test[0], test[-1]) / 2
    app.window.algorithm_panel.choose("model", "perceptron")  # other data, so no old curve
    app.settle()
    assert all(each.train.accuracy > 0.5 for each in app.window.inspector.fit.fits)


@pytest.mark.parametrize("scale", [1e-60, 1e-9, 1e12, 1e60])
def test_data_of_any_size_is_drawn_alike(open_window, opengl, scale):
    x = np.linspace(1, 3, 12)
    app = open_window(document_of(assemble(x * scale, (np.sin(9 * x) + 2 * x) * scale)))
    app.finish()
    for view in ("data-2d", "data-3d"):
        assert app.where(view, app.scene.theme.model).sum() > 100
        assert app.where(view, app.scene.theme.points).sum() > 100


def test_the_theme_and_the_layout_are_remembered(open_window):
    app = open_window()
    app.window.views.arrange(VIEWS[:3])
    app.trigger("theme-dark")
    app.key("Ctrl+2")
    app.key("Alt+1")
    assert [name for name in VIEWS if app.view(name).isVisible()] == ["data-2d"]
    app.key("Alt+1")
    app.window.close()
    again = open_window()
    assert [name for name in VIEWS if again.view(name).isVisible()] == ["data-2d", "loss-2d"]
    assert mask_of(again.look("timeline"), "#1b1e28", 2).mean() > 0.8


def test_the_window_is_whole_at_1280_by_720(open_window):
    app = open_window("overlapping", {"classes": 10, "features": 3}, method="minibatch")
    app.key("B")
    app.press("More")
    assert (app.window.width(), app.window.height()) == (1280, 720)
    assert app.window.controls.widget().width() <= app.window.controls.viewport().width()
    assert app.window.tool_bar.minimumSizeHint().width() <= app.window.tool_bar.width()


def test_long_numbers_fit_their_places(open_window):
    app = open_window("overlapping", {"points": 200_000})
    entry = app.window.data_panel.fields["points"].entry
    assert entry.text() == "200k"
    app.type_into(entry, "2.01M")
    app.click("data-2d", (0.3, 0.1))
    assert app.window.controls.widget().width() <= app.window.controls.viewport().width()
    assert app.window.data_panel.news.text() == "now 2,010,001 points"
    app.window.menus.actions["race-methods"].trigger()
    app.trigger("play")
    app.seek(246_000_000)
    cells = app.window.inspector.race.entrants[0].cells
    assert [cell.text() for cell in cells[1:3]] == ["122", "245.22M"]
    for caption in (*cells, app.window.data_panel.news, app.window.transport.position):
        assert caption.fontMetrics().horizontalAdvance(caption.text()) <= caption.width()
    assert app.window.transport.timeline.now == pytest.approx(np.log10(246_000_000))


def test_an_axis_has_two_ticks_however_short_it_is():
    for low, span in np.random.default_rng(0).normal(size=(300, 2)) ** 5:
        values = ticks(low, low + abs(span) + 1e-6, most=1)[0]
        assert 2 <= len(values) <= 6


def test_names_stay_plain_text(open_window):
    names = ["<b>x</b>", "=1+1"]
    data = assemble([[0, 1], [1, 0], [2, 2.0]], ['a"b', "<i>&c", 'a"b'], feature_names=names)
    app = open_window(document_of(data))
    assert app.view("data-2d").getAxis("bottom").label.toPlainText().strip() == "<b>x</b>"
    assert "·<b>x</b>" in app.view("equation").text()
    assert app.view("equation").textFormat().name == "PlainText"
    assert "&lt;i&gt;&amp;c" in app.window.tool_bar.class_buttons[0].toolTip()


def test_an_unexpected_error_is_shown_and_logged_and_the_window_goes_on(
    open_window, monkeypatch, tmp_path, capfd
):
    app = open_window("line")
    with monkeypatch.context() as patch:
        patch.setattr("slopewise.learn.run.Run.advance", lambda *_: 1 / 0)
        app.trigger("step")
    assert "ZeroDivisionError" in app.failures.pop()
    app.press("Copy details")
    log = (tmp_path / "home" / "errors.log").read_text()
    for text in (QGuiApplication.clipboard().text(), log, capfd.readouterr().err):
        assert "Traceback" in text
    app.trigger("step")
    assert app.run.state.step == 1


def test_what_a_menu_covered_comes_back(open_window, opengl):
    app = open_window()

    def on_screen():
        app.qtbot.wait(100)
        return pixels_of(app.window.screen().grabWindow(0, 260, 120, 330, 300).toImage())

    before, menu = on_screen(), app.window.menus.menu["Train"]
    menu.popup(QPoint(300, 150))
    assert not np.array_equal(on_screen(), before)
    menu.close()
    app.qtbot.waitUntil(lambda: np.array_equal(on_screen(), before))


def test_a_control_with_the_focus_gets_its_own_keys(open_window):
    app = open_window("line")
    widgets = app.window.algorithm_panel.widgets
    for control, key in ((widgets["degree"].slider, "Right"), (widgets["scale"], "Space")):
        control.setFocus()
        QTest.keySequence(control, QKeySequence(key))
        app.settle()
    settings = app.session.shown.settings
    assert (settings.degree, settings.scale, app.run.state.step) == (2, False, 0)


def test_points_out_of_view_are_counted_until_the_view_is_reset(open_window):
    app = open_window("line")
    app.session.edit(Edit(x=np.array([[500.0]]), y=np.zeros(1)), "Add")
    app.settle()
    caption = app.window.views.panes["data-2d"].caption
    assert caption.text().startswith("1 point is out of view")
    app.key("H")
    assert "out of view" not in caption.text()
