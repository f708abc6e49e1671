"""Saving, closing and recovering: unsaved work is never dropped without asking."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from slopewise.data.edits import Edit
from slopewise.files import document_file
from slopewise.files.document_file import load_document
from slopewise.files.recovery import RecoverySlot, recovery_folder
from slopewise.ui.filing import autosave


@pytest.fixture
def app(open_window):
    """With one point drawn."""
    app = open_window()
    app.click("data-2d", (0.6, 0.4))
    return app


def shown(app, kind):
    return [each for each in app.window.findChildren(kind) if each.isVisible()]


def name_the_file(app, path):
    (chooser,) = shown(app, QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    app.settle()


def save(app, path):
    app.trigger("save")
    name_the_file(app, path)
    return path


def copies():
    return sorted(recovery_folder().glob("slot-*/*.slopewise"))


def wait_for_copies(app, count):
    app.qtbot.waitUntil(lambda: len(copies()) == count and app.window.idle, timeout=20_000)


def test_a_saved_run_reopens_paused_on_the_same_theta_and_views(app, open_window, tmp_path):
    app.seek(7)
    app.click("data-2d", (0.3, 0.7))
    app.seek(19)
    app.window.views.arrange(["data-2d", "loss-2d"])
    save(app, tmp_path / "run v1.2")
    assert not app.window.isWindowModified()
    assert app.window.windowTitle().startswith("run v1.2.slopewise")

    other = open_window("line")
    other.window.views.arrange(["data-2d"])
    other.playback.play()
    other.window.filing.open_path(tmp_path / "run v1.2.slopewise")
    other.settle()
    assert (other.run.state.step, other.playback.playing) == (19, False)
    assert other.run.state.theta.tobytes() == app.run.state.theta.tobytes()
    assert other.window.views.visible == ("data-2d", "loss-2d")
    assert other.session.unsaved_work() == []


def test_a_save_straight_after_an_edit_has_the_run(app, tmp_path):
    path = save(app, tmp_path / "a.slopewise")
    app.seek(12)
    app.session.edit(Edit(np.array([0])), "Erase")
    app.trigger("save")
    saved = load_document(path)
    assert (saved.progress[0].state.step, len(saved.data)) == (12, len(app.data))


def test_completing_a_name_never_replaces_a_file_unasked(app, tmp_path):
    (existing := tmp_path / "data.csv.slopewise").write_text("mine")
    save(app, tmp_path / "data.csv")
    assert (existing.read_text(), len(shown(app, QFileDialog))) == ("mine", 1)


def test_an_edit_during_a_slow_save_stays_unsaved(app, tmp_path, monkeypatch):
    path, go, really_save = tmp_path / "a.slopewise", threading.Event(), document_file.save_document
    save(app, path)
    monkeypatch.setattr(
        document_file, "save_document", lambda *it: go.wait(30) and really_save(*it)
    )
    app.window.menus.actions["save"].trigger()
    app.qtbot.waitUntil(lambda: "saving" in app.window.banners.texts)
    app.click("data-2d", (0.4, 0.4), settle=False)
    app.window.menus.actions["quit"].trigger()
    go.set()
    app.settle()
    assert len(load_document(path).data) == len(app.data) - 1
    assert len(shown(app, QMessageBox)) == 1


def test_a_failed_save_keeps_the_window_and_the_work(app, tmp_path):
    (folder := tmp_path / "stick").mkdir()
    save(app, folder / "a.slopewise").unlink()
    folder.rmdir()
    app.click("data-2d", (0.4, 0.4))
    app.trigger("quit")
    app.press("Save")
    assert "its folder does not exist" in app.window.banners.texts["not-saved"]
    assert (app.window.isVisible(), app.window.isWindowModified()) == (True, True)
    app.press("Save elsewhere…")
    name_the_file(app, path := tmp_path / "b.slopewise")
    assert (app.window.isVisible(), len(load_document(path).data)) == (False, len(app.data))


def test_with_nothing_to_lose_it_closes_at_once(open_window):
    app = open_window()
    app.seek(5)
    app.window.menus.actions["quit"].trigger()
    assert (app.window.isVisible(), copies()) == (False, [])


def test_closing_asks_and_cancel_and_discard_do_as_they_say(app):
    wait_for_copies(app, 1)
    app.trigger("quit")
    assert shown(app, QMessageBox)[0].textFormat() == Qt.TextFormat.PlainText
    app.press("Cancel")
    assert app.window.isVisible()
    app.trigger("quit")
    app.press("Save")
    shown(app, QFileDialog)[0].reject()
    assert (app.window.isVisible(), len(copies())) == (True, 1)
    app.trigger("quit")
    app.press("Discard")
    assert (app.window.isVisible(), copies()) == (False, [])


def test_replaced_work_comes_back_by_its_banner_whatever_was_done_since(app):
    app.seek(4)
    drawn, theta = app.data, app.run.state.theta
    app.trigger("sample-houses")
    app.session.choose("Rate", rate=0.5)
    app.settle()
    app.press("Undo")
    assert app.data is drawn
    assert np.array_equal(app.run.state.theta, theta)
    assert "aside" not in app.window.banners.texts


def test_closing_saves_the_work_that_was_set_aside_too(app, tmp_path):
    count = len(app.data)
    app.trigger("new")
    app.click("data-2d", (0.5, 0.5))
    wait_for_copies(app, 2)
    app.trigger("quit")
    app.press("Save")
    for path in (paths := [tmp_path / "new.slopewise", tmp_path / "old.slopewise"]):
        name_the_file(app, path)
    assert [len(load_document(path).data) for path in paths] == [1, count]
    assert (app.window.isVisible(), copies()) == (False, [])


def test_drawing_at_an_earlier_step_sets_the_later_points_aside(app):
    app.seek(6)
    app.click("data-2d", (0.3, 0.3))
    later = app.data
    app.seek(2)
    app.click("data-2d", (0.7, 0.7))
    assert "after this step" in app.window.banners.texts["aside"]
    app.press("Undo")
    assert app.session.document.data is later


def test_work_closed_by_a_program_is_offered_to_one_later_window(app, open_window):
    beside = open_window("line")
    app.seek(9)
    drawn, theta = app.data, app.run.state.theta
    assert app.window.close()
    first, second = open_window("line"), open_window("line")
    assert ["recovery" in each.window.banners.texts for each in (beside, first, second)] == [
        0,
        1,
        0,
    ]
    first.window.close()  # with no answer
    last = open_window("line")
    last.press("Restore")
    assert np.array_equal(last.data.x, drawn.x)
    assert np.array_equal(last.run.state.theta, theta)
    assert (last.window.isWindowModified(), len(copies())) == (True, 1)


def test_each_orphan_is_offered_in_turn_and_a_damaged_one_is_said(app, open_window):
    app.trigger("new")
    app.click("data-2d", (0.5, 0.5))
    app.window.close()
    copies()[0].write_text("damaged")
    later = open_window("line")
    later.press("Restore")
    assert "cannot be restored" in later.window.banners.texts["recovery"]
    later.press("Discard")
    later.press("Discard")
    assert (copies(), later.window.banners.texts) == ([], {})


_DRAW_AND_WAIT = """
import numpy as np
from slopewise.data.edits import Edit
from slopewise.ui.application import application
from slopewise.ui.launch import first_document

app = application()
from slopewise.ui.window import MainWindow

window = MainWindow(first_document({}))
window.workspace.session.edit(Edit(x=np.array([[0.1, 0.7]]), y=np.ones(1)), "Add a point")
app.exec()
"""


def test_work_comes_back_after_a_kill(open_window):
    beside = open_window("line")
    with subprocess.Popen([sys.executable, "-c", _DRAW_AND_WAIT]) as process:
        try:
            wait_for_copies(beside, 1)
            assert open_window("line").window.banners.texts == {}
        finally:
            process.kill()
    app = open_window("line")
    app.press("Restore")
    assert app.data.x[-1].tolist() == [0.1, 0.7]


def test_the_copy_goes_when_the_work_is_saved_or_undone(app, tmp_path):
    wait_for_copies(app, 1)
    app.trigger("undo")
    wait_for_copies(app, 0)
    app.trigger("redo")
    wait_for_copies(app, 1)
    save(app, tmp_path / "a.slopewise")
    assert copies() == []


def test_large_data_is_copied_for_edits_alone_and_off_the_windows_thread(app, monkeypatch):
    threads, write = [], RecoverySlot.write

    def counted_write(*arguments):
        threads.append(threading.current_thread().name)
        write(*arguments)

    monkeypatch.setattr(RecoverySlot, "write", counted_write)
    monkeypatch.setattr(autosave, "_SMALL_BYTES", 0)
    for share in (0.3, 0.4, 0.5):
        app.click("data-2d", (share, share), settle=False)
    app.window.filing.autosave.write()
    app.settle()
    app.session.choose("Rate", rate=0.5)
    app.seek(3)
    app.window.filing.autosave.write()
    app.settle()
    assert threads == ["slopewise-writer_0"]


def test_it_says_so_when_no_copy_can_be_kept(app):
    recovery_folder().parent.mkdir(exist_ok=True)
    recovery_folder().write_text("in the way")
    app.window.filing.autosave.write()
    app.settle()
    assert "A crash would lose" in app.window.banners.texts["no-recovery"]
