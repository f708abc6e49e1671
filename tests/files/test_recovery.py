"""Unsaved work comes back after a crash, once, and never from a living window."""

import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

import pytest
from files.made_documents import edited, facts, sample

from slopewise.data.errors import InputError
from slopewise.files.recovery import RecoverySlot, orphans, recovery_folder

_WINDOW = """
import sys
from pathlib import Path
from slopewise.data.generators import generate, recipe_of
from slopewise.document.document import document_of
from slopewise.files.recovery import RecoverySlot, orphans

slot = RecoverySlot()
for line in sys.stdin:
    word, _, title = line.strip().partition(" ")
    if word == "write":
        slot.write(document_of(generate(recipe_of("line")), title), Path(title + ".slopewise"))
    if word == "clear":
        slot.clear()
    claimed = orphans() if word == "claim" else []
    print(*(each.title for each in claimed), flush=True)
"""


class Window:
    def __init__(self, process):
        self.process = process

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line):
        self.tell(line)
        return self.answer()

    def answer(self):
        line = self.process.stdout.readline()
        assert line
        return line.split()

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("SLOPEWISE_HOME", str(tmp_path / "home"))


@pytest.fixture
def open_window():
    def start(title=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        window = Window(
            stack.enter_context(subprocess.Popen([sys.executable, "-c", _WINDOW], **pipes))
        )
        window.ask(f"write {title}" if title else "wait")
        return window

    with ExitStack() as stack:
        yield start


def titles():
    found = orphans()
    for orphan in found:
        orphan.release()
    return [orphan.title for orphan in found]


def slots():
    return list(recovery_folder().glob("slot-*"))


def test_only_the_killed_windows_work_comes_back(open_window):
    first, second = open_window("first"), open_window("second")
    assert first.ask("claim") == second.ask("claim") == titles() == []
    first.kill()
    (orphan,) = orphans()
    assert (orphan.title, orphan.original_path) == ("first", Path.cwd() / "first.slopewise")
    assert abs((datetime.now(UTC) - orphan.time).total_seconds()) < 600
    assert facts(orphan.load())[0] == facts(sample())[0]
    orphan.discard()
    second.kill()
    assert titles() == ["second"]


def test_orphans_come_newest_first_and_are_claimed_by_one_window(open_window):
    for title in ("older", "newer"):
        open_window(title).kill()
    assert titles() == ["newer", "older"]
    rivals = [open_window(), open_window()]
    for rival in rivals:
        rival.tell("claim")
    assert sorted(rival.answer() for rival in rivals) == [[], ["newer", "older"]]
    assert titles() == []
    for rival in rivals:
        rival.kill()  # a second crash while the question is open loses nothing
    assert titles() == ["newer", "older"]


def test_a_released_orphan_can_no_longer_be_discarded(open_window):
    open_window("kept").kill()
    (orphan,) = orphans()
    orphan.release()
    orphan.discard()
    assert titles() == ["kept"]


def test_cleared_work_does_not_come_back_and_its_folder_goes(open_window):
    window = open_window("saved")
    window.ask("clear")
    assert (titles(), len(slots())) == ([], 1)
    window.kill()
    assert (titles(), slots()) == ([], [])


def test_a_damaged_copy_is_offered_and_says_what_is_wrong(open_window):
    open_window("work").kill()
    (slots()[0] / "work.slopewise").write_bytes(b"PK")
    (orphan,) = orphans()
    with pytest.raises(InputError, match="damaged"):
        orphan.load()
    orphan.discard()
    assert slots() == []


def test_two_windows_of_one_process_and_writes_from_a_worker():
    mine, other = RecoverySlot(), RecoverySlot()
    with ThreadPoolExecutor(1) as worker:
        worker.submit(mine.write, edited(), None).result()
    other.write(sample(), None)
    assert (titles(), len(slots())) == ([], 2)
    for slot in (mine, other):
        slot.close()
    mine.write(sample(), None)
    assert slots() == []


def test_nothing_touches_the_disk_until_there_is_work():
    slot = RecoverySlot()
    slot.clear()
    slot.close()
    assert orphans() == []
    assert not recovery_folder().parent.exists()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_copies_are_private(open_window):
    open_window("secret")
    for path in (recovery_folder(), *recovery_folder().rglob("*")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077


def test_an_unusable_folder_is_a_clear_error():
    recovery_folder().parent.write_text("a file")
    with pytest.raises(InputError, match="Cannot keep a recovery copy"):
        RecoverySlot().write(sample(), None)
    assert orphans() == []
