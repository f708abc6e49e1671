"""Building a lesson, handing it out, and not losing it."""

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from slopewise.files.lessons.reader import load_lesson
from slopewise.ui.teaching.asking import Answer


def answer(*acts):
    """Each acts on the next modal box."""
    if acts:
        QTimer.singleShot(0, lambda: (answer(*acts[1:]), acts[0](QApplication.activeModalWidget())))


def naming(path):
    def act(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return act


def pressing(button):
    return lambda box: box.button(button).click()


def build(app, *titles):
    app.trigger("build-lesson")
    builder = app.window.teaching.builder
    for title in titles:
        app.press("Capture the scene")
        QTest.keyClicks(builder.editor.title, title)
    return builder


def titles(lesson):
    return [page.title for page in lesson.pages]


def test_a_captured_scene_reaches_the_student_as_the_lecturer_saw_it(open_window, qtbot, tmp_path):
    app = open_window("line", rate=0.05)
    app.trigger("step", 4)
    app.click("data-2d", (0.3, 0.2))
    app.trigger("step", 2)
    app.trigger("maximise-loss-2d")
    app.trigger("notation-error")
    data, theta = app.data, app.run.theta
    builder = build(app, "Edited")
    QTest.keyClicks(builder.title, "Week 1")
    QTest.keyClicks(builder.editor.parts["text"], r"The **rate** is $\alpha$")
    qtbot.waitUntil(
        lambda: "The rate is \ufffc" in builder.editor.preview.toPlainText(), timeout=9000
    )
    (degree,) = builder.editor.controls.findItems("Degree", Qt.MatchFlag.MatchExactly)
    degree.setCheckState(Qt.CheckState.Checked)
    answer(naming(tmp_path / "week 1.2"))
    app.press("Save")
    assert not builder.isWindowModified()

    student = open_window()
    student.window.teaching.open_lesson(tmp_path / "week 1.2.slopewise-lesson")
    student.settle()
    pane = student.window.teaching.tutor.pane
    assert np.array_equal(student.data.x, data.x)
    assert (student.run.state.step, student.workspace.notation) == (6, "error")
    assert np.array_equal(student.run.theta, theta)
    assert student.window.views.visible == ("loss-2d",)
    assert pane.title.text() == "Week 1"
    assert [n for n, w in pane.controls.algorithm.widgets.items() if w.isVisible()] == ["degree"]


def test_pages_are_reordered_deleted_brought_back_and_edited_again(open_window, tmp_path):
    app, path = open_window(), tmp_path / "a.slopewise-lesson"
    builder = build(app, "a", "b", "c")
    app.press("Move up")
    assert titles(builder.lesson) == ["a", "c", "b"]
    app.press("Delete")
    assert titles(builder.lesson) == ["a", "b"]
    app.press("Bring back")
    app.trigger("step", 2)
    app.press("Recapture")
    answer(pressing(Answer.Save), naming(path))
    app.press("New")
    assert builder.lesson.pages == ()
    answer(naming(path))
    app.press("Open…")
    QTest.keyClicks(builder.editor.title, "!")
    app.press("Save")
    assert titles(load_lesson(path)) == ["a!", "c", "b"]
    assert [page.setup.step for page in load_lesson(path).pages] == [0, 2, 0]


def test_trying_a_lesson_leaves_the_lecturers_work_as_it_was(open_window):
    app = open_window("line")
    app.click("data-2d", (0.3, 0.2))
    work, builder = app.session.work, build(app, "a")
    app.press("Try it")
    assert app.window.teaching.tutor.pane.isVisible()
    app.press("Edit")
    assert builder.isVisible()
    assert (app.session.work.identity, app.data) == (work.identity, work.document.data)


@pytest.mark.parametrize("ending", ["discarded", "nobody to ask"])
def test_an_unsaved_lesson_is_dropped_only_on_the_lecturers_word(open_window, tmp_path, ending):
    app = open_window()
    builder = build(app, "precious")
    answer(naming(tmp_path / "a.slopewise-lesson"), lambda dialog: dialog.reject())
    (tmp_path / "a.slopewise-lesson").mkdir()  # a folder: the dialog enters it, and is then left
    QTest.mouseClick(builder.buttons["Save"], LEFT)
    builder.close()
    answer(pressing(Answer.Cancel))
    app.trigger("quit")
    assert app.window.isVisible()
    if ending == "discarded":
        answer(pressing(Answer.Discard))
        app.window.menus.actions["quit"].trigger()
        assert app.window.teaching.may_close(by_user=False)
    else:
        app.window.close()
    assert not app.window.isVisible()
    assert titles(build(open_window()).lesson) == ([] if ending == "discarded" else ["precious"])
