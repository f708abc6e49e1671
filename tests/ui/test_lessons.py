"""Taking lessons in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from driver import LEFT, mask_of, pixels_of
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.files.lessons.catalogue import built_in
from slopewise.files.lessons.lesson import CONTROLS, EXTRAS, Lesson
from slopewise.files.lessons.markup import formulae_in
from slopewise.ui.panels import controls
from slopewise.ui.preferences import remembered
from slopewise.ui.views import scene

PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"


def take(app, name, page=1):
    app.window.menus.menu["Lessons"].aboutToShow.emit()
    app.trigger(f"lesson-{name}")
    for _ in range(page - 1):
        app.key("PgDown")
    return app.window.teaching.tutor


def test_the_whole_course_by_clicker_fits_the_window_with_every_formula_typeset(open_window):
    app = open_window()
    tutor, window = take(app, "neuron"), app.window
    for page in (page for lesson in built_in().values() for page in lesson.pages):
        assert tutor.page is page
        assert app.session.shown.settings == page.setup.settings
        assert window.views.visible == page.setup.views
        assert app.run or app.scene.local
        assert not tutor.pane.explanation.isVisible()
        app.key("X")
        shown = tutor.pane.prose.toPlainText() + tutor.pane.explanation.toPlainText()
        source = "\n\n".join((page.text, page.predict, page.do, page.explain))
        assert shown.count(PICTURE) == len(formulae_in(source)), page.title
        assert "$" not in shown
        assert tutor.pane.explanation.isVisible()
        assert tutor.pane.area.verticalScrollBar().maximum() == 0, page.title
        assert window.size().toTuple() == (1280, 720)
        assert window.views.width() > 590
        assert window.inspector.isVisible() != window.teaching.hall.readout.isVisible()
        if page.setup.chart:
            assert window.inspector.fit.choice.key == page.setup.chart
        app.key("PgDown")
    app.press("Finish")
    assert not tutor.pane.isVisible()


def test_leaving_brings_back_the_readers_points_run_layout_and_history(open_window):
    app = open_window("line")
    app.click("data-2d", (0.3, 0.2))
    app.trigger("step", 3)
    app.trigger("notation-error")
    app.trigger("tool-brush")
    data, theta, views = app.data, app.run.theta, app.window.views.visible
    take(app, "neuron")
    assert list(app.window.banners.texts.values()) == [
        "Your own work comes back when you leave the lesson."
    ]
    assert remembered("views") in ("", " ".join(views))
    take(app, "perceptron", 3)
    app.key("Ctrl+Shift+L")
    assert (app.data, app.run.state.step) == (data, 3)
    assert np.array_equal(app.run.theta, theta)
    assert (app.window.views.visible, app.workspace.tools.tool) == (views, "brush")
    assert app.workspace.notation == "error"
    assert app.window.controls.isVisible()
    assert app.window.inspector.isVisible()
    assert len(app.session.unsaved_work()) == 1
    assert not app.window.banners.texts
    app.key("Ctrl+Z")
    assert len(app.data) == len(data) - 1


def test_the_way_back_outlasts_the_undo_history_and_points_drawn_on_a_page_are_kept(open_window):
    app = open_window("houses")
    houses = app.data
    take(app, "neuron")
    for seed in range(1, 520):
        app.session.choose("Change the seed", seed=seed)
    app.click("data-2d", (0.3, 0.2))
    app.trigger("leave-lesson")
    assert app.data is houses
    assert [len(work.document.data) for work in app.session.unsaved_work()] == [31]


def test_the_last_page_works_on_the_readers_own_file_which_redo_brings_back(open_window):
    app = open_window("houses")
    houses, widgets = app.data, take(app, "spam", 3).pane.controls.algorithm.widgets
    own = replace(example(recipe_of("overlapping")), recipe=None)
    app.session.open(own, "Open")
    app.settle()
    app.type_into(widgets["test_share"].entry, "0.3")
    app.finish()
    assert (app.run.test.rows, app.window.inspector.fit.choice.key) == (36, "weights")
    app.press("Finish")
    assert app.data is houses
    app.trigger("redo")
    assert app.data is own.data


def test_a_weight_dragged_by_hand_moves_the_boundary(open_window):
    app = open_window()
    bias = take(app, "neuron", 4).pane.controls.hand.fields[0]
    before, slider = app.where("data-2d", app.scene.theme.model), bias.slider
    assert app.run.score.wrong > 0
    QTest.mouseClick(
        slider, LEFT, pos=QPoint(round(7 + (slider.width() - 14) * bias.scale.share(-1)), 8)
    )
    app.settle()
    assert app.run.model.coefficients[0] == pytest.approx([-1, 0.8, 0.6], abs=0.05)
    assert app.run.score.wrong == 0
    assert (app.where("data-2d", app.scene.theme.model) & before).sum() < 0.1 * before.sum()
    app.key("Ctrl+R")
    assert bias.entry.text() == "1"


def test_a_page_shows_only_its_controls_and_a_new_rate_starts_the_run_again(open_window):
    app = open_window()
    widgets = take(app, "learning-rate").pane.controls.algorithm.widgets
    assert [name for name, widget in widgets.items() if widget.isVisible()] == ["rate"]
    assert not app.window.controls.isVisible()
    app.finish()
    slow = app.run.state.step
    app.type_into(widgets["rate"].entry, "0.1")
    assert app.run.state.status == "converged"
    assert slow / app.run.state.step == pytest.approx(10, rel=0.05)
    assert "Converged" in app.window.teaching.hall.readout.status.text()
    app.key("C")
    assert app.window.data_panel.isVisible()
    app.key("D")
    assert app.window.inspector.isVisible()
    assert app.window.width() == 1280


def test_hostile_text_stays_text_and_a_damaged_file_changes_nothing(open_window, tmp_path):
    red = QImage(80, 80, QImage.Format.Format_RGB32)
    red.fill("#ff0000")
    red.save(str(path := tmp_path / "red.png"))
    text = (
        f'![a]({path}) <img src="{path}"> [link](file://{path}) '
        r"$\def\a{\a\a}\a$ $\frac{1}$ $x^^$ $\text{<b>}$ $\sqrt{x}$"
    )
    page = replace(built_in()["neuron"].pages[0], title=f"<img src='{path}'>", text=text)
    app = open_window()
    tutor = app.window.teaching.tutor
    tutor.begin(Lesson(page.title, (page,)))
    app.settle()
    shown = tutor.pane.prose.toPlainText()
    assert shown.count(str(path)) == 4
    assert r"\def is not known" in shown
    assert not mask_of(pixels_of(tutor.pane.grab().toImage()), "#ff0000").any()
    app.window.teaching.open_lesson(path.rename(path.with_suffix(".slopewise-lesson")))
    assert "Cannot open red" in app.window.banners.texts["refusal"]
    assert tutor.page is page


def test_a_lesson_file_can_name_every_control_and_extra_of_the_window():
    assert set(controls.CONTROLS) <= set(CONTROLS)
    assert set(scene.EXTRAS) == set(EXTRAS)


def test_the_welcome_stops_asking_for_play_once_it_plays(open_window):
    app = open_window()
    app.window.teaching.begin(None, bare=True)
    assert "Press Play" in app.window.banners.texts["welcome"]
    app.finish()
    assert app.window.banners.texts["welcome"] == "What next?"


@pytest.mark.parametrize("way", ["Draw your own points", "Open a file…", "Take a lesson"])
def test_a_first_bare_start_offers_three_ways_in_once(open_window, qapp, way):
    app, opened = open_window(), []
    teaching, opener = app.window.teaching, app.window.menus.actions["open"]
    opener.triggered.disconnect()
    opener.triggered.connect(lambda: opened.append(True))
    teaching.begin(None, bare=False)
    assert not app.window.banners.texts
    teaching.begin(None, bare=True)
    app.settle()
    assert qapp.activeModalWidget() is None
    app.press(way)
    happened = [len(app.data) == 0, bool(opened), teaching.in_lesson]
    assert happened == [way.startswith(word) for word in ("Draw", "Open", "Take")]
    teaching.begin(None, bare=True)
    assert not app.window.banners.texts
