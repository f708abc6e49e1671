"""The lecture hall."""

import os
import subprocess
import sys

from PySide6.QtGui import QImage


def line_thickness(app):
    line = app.where("data-2d", app.scene.theme.model)
    return line.sum() / line.any(axis=0).sum()


def present(app):
    app.key("F5")
    assert app.window.isFullScreen()
    screen = app.window.screen().geometry()
    app.window.windowHandle().setGeometry(screen)  # no window manager here
    app.qtbot.waitUntil(lambda: app.window.size() == screen.size(), timeout=30_000)
    app.settle()


def test_presenting_puts_panels_away_and_keeps_the_equation_and_the_ending(open_window):
    app = open_window("line", init="1,0")
    window, readout = app.window, app.window.teaching.hall.readout
    app.trigger("maximise-data-2d")
    panels = (window.controls, window.inspector, window.tool_bar, window.menuBar())
    thin, small = line_thickness(app), window.inspector.result.equation.fontMetrics().height()
    present(app)
    assert not any(panel.isVisible() for panel in panels)
    assert line_thickness(app) > 1.3 * thin
    assert readout.equation.fontMetrics().height() > 1.3 * small
    for key in ("PgDown", "PgDown", "PgDown", "PgUp"):
        app.key(key)
    assert app.run.state.step == 2
    app.playback.set_speed(float("inf"))
    app.key("Space")
    assert readout.isVisible()
    assert readout.status.text() == app.run.ending != ""
    assert f"{app.run.model.coefficients[0, 1]:.4g}" in readout.equation.text()
    app.key("Esc")
    assert not window.isFullScreen()
    assert all(panel.isVisible() for panel in panels)
    assert not readout.isVisible()
    assert app.scene.theme.zoom == 1


def test_in_a_lesson_the_clicker_turns_pages_and_the_text_grows(open_window):
    app = open_window()
    app.window.teaching.take("squared-error")
    app.settle()
    tutor = app.window.teaching.tutor
    height = tutor.pane.prose.height()
    present(app)
    assert tutor.pane.prose.height() > 1.3 * height
    assert app.window.inspector.isVisible()  # the page talks about its chart
    explain = app.window.menus.actions["explain"]
    for key, state in (("PgUp", (0, False)), ("PgDown", (0, True)), ("PgDown", (1, False))):
        app.key(key)
        assert (tutor.number, explain.isChecked()) == state
    lesson = tutor.lesson
    app.trigger("next-page", 2 * len(lesson.pages))
    assert (tutor.lesson, tutor.number) == (lesson, len(lesson.pages) - 1)
    app.key("Ctrl+Shift+L")
    assert not app.window.controls.isVisible()
    assert not app.window.inspector.isVisible()


_AT_DOUBLE_SCALE = """
import sys
from slopewise.ui.application import application
from slopewise.ui.launch import first_document
app = application()
from slopewise.ui.window import MainWindow
window = MainWindow(first_document({}))
window.teaching.begin("normal-equations", False)
window.show()
prose = window.teaching.tutor.pane.prose
while not (window.idle and prose.toPlainText()):
    app.processEvents()
prose.loadResource(2, "display:2").save(sys.argv[1])
print(prose.loadResource(2, "display:2").deviceIndependentSize().width())
window.close()
"""


def test_formulae_are_typeset_in_the_screens_own_pixels(qapp, tmp_path):
    environment = os.environ | {"QT_SCALE_FACTOR": "2", "SLOPEWISE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", _AT_DOUBLE_SCALE, str(tmp_path / "formula.png")]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120, check=True)
    assert QImage(command[-1]).width() == 2 * float(done.stdout) > 300
