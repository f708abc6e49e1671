"""No order of edits, undos, saves and rewinds loses work or takes it for saved."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QObject

from slopewise.data.dataset import Dataset
from slopewise.data.edits import Edit
from slopewise.document.document import document_of
from slopewise.ui.control.session import Change, Session

FILES = [Path(name).resolve() for name in ("one.slopewise", "other.slopewise")]


def table(number):
    return document_of(Dataset(np.zeros((1, 1)), np.array([number], float), ("x",)))


def points(document):
    return frozenset(document.data.y.tolist())


class User:
    """Every point has a number of its own. `owed` are those that must not be lost."""

    def __init__(self):
        self.parent = QObject()
        self.session = Session(table(0), None, self.parent)
        self.count, self.owed, self.disk, self.writing, self.sources = 0, set(), {}, [], {0}

    def number(self):
        self.count += 1
        return self.count

    def draw(self, _):
        base, numbers = self.session.shown.revision, [self.number(), self.number()]
        for size in (1, 2):  # a brush stroke
            edit = Edit(x=np.zeros((size, 1)), y=np.array(numbers[:size], float))
            self.session.edit(edit, "Brush", base)
        self.session.end_gesture()
        self.owed |= set(numbers)

    def choose(self, k):
        self.session.choose("Rate", restart=k == 0, rate=self.number())

    def open_table(self, _):
        self.sources.add(number := self.number())
        self.session.open(table(number), "Open")

    def paste(self, _):
        self.owed.add(number := self.number())
        self.session.open(table(number), "Paste", has_source=False)

    def open_file(self, k):
        if (path := FILES[k % 2]) in self.disk and not self.writing:
            saved = self.disk[path]
            again = replace(document_of(replace(saved.data)), settings=saved.settings)
            self.session.open(again, "Open", path)

    def rewind(self, k):
        revision = self.session.document.revision
        for _ in range(k + 1):
            revision = revision.origin if revision.edit else revision
        frame = SimpleNamespace(
            revision=revision, settings=self.session.shown.settings, progress=()
        )
        self.session.follow(frame)

    def undo(self, _):
        self._swap(self.session.undos, self.session.undo, takes_back="Brush")

    def redo(self, _):
        self._swap(self.session.redos, self.session.redo, takes_back=None)

    def _swap(self, stack, act, takes_back):
        label, before = stack and stack[-1].label, points(self.session.document)
        act()
        after = points(self.session.document)
        if label == takes_back:
            self.owed -= before - after
        self.owed |= after - self.sources

    def bring_back(self, k):
        if aside := self.session.aside:
            work, label = aside[k % len(aside)], self.session.undos and self.session.undos[-1].label
            self.session.bring_back(work)
            assert self.session.document.revision is work.document.revision, label

    def begin_save(self, k):
        works = [self.session.with_progress(), *self.session.aside]
        self.writing.append((works[k // 2 % len(works)], FILES[k % 2]))

    def end_save(self, _):
        if self.writing:
            work, path = self.writing.pop(0)
            if path in self.disk:  # the user chose to replace what it held
                self.owed -= points(self.disk[path]) - points(work.document)
            self.disk[path] = work.document
            self.session.mark_saved(work, path)

    def save(self, k):
        self.begin_save(k)
        self.end_save(k)

    def check(self):
        safe = [*self.disk.values(), *(work.document for work in self.session.unsaved_work())]
        assert self.owed <= set().union(*map(points, safe))
        work = self.session.work
        if not work.unsaved and work.path:
            held = self.disk[work.path]
            assert (points(held), held.settings) == (points(work.document), work.document.settings)
        elif not work.unsaved:
            assert points(work.document) <= self.sources


ACTS = (
    "draw choose open_table paste open_file rewind undo undo redo bring_back "
    "begin_save end_save save"
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@example([(name, 0) for name in ("draw", "rewind", "draw", "undo", "redo")])
@given(st.lists(st.tuples(st.sampled_from(ACTS.split()), st.integers(0, 3)), min_size=8))
def test_work_is_on_disk_or_listed_as_unsaved_whatever_is_done(acts):
    user = User()
    for name, k in acts:
        getattr(user, name)(k)
        user.check()


@pytest.mark.parametrize("act", ["draw", "choose"])
def test_a_change_at_an_earlier_step_sets_the_later_points_aside(act):
    user, announced = User(), []
    user.session.set_aside.connect(announced.append)
    user.draw(0)
    user.rewind(0)
    getattr(user, act)(1)
    assert [points(work.document) for work in announced] == [{0, 1, 2}]
    user.session.bring_back(announced[0])
    assert points(user.session.document) == {0, 1, 2}


def test_work_whose_file_was_given_to_other_work_is_unsaved_again():
    user = User()
    user.draw(0)
    user.save(0)
    user.open_table(0)
    user.save(0)
    user.undo(0)
    assert (user.session.work.unsaved, user.session.work.path) == (True, None)


def test_a_save_that_ends_after_its_data_was_replaced_counts():
    user = User()
    user.draw(0)
    user.begin_save(0)
    user.open_table(0)
    user.end_save(0)
    assert user.session.unsaved_work() == []
    user.undo(0)
    assert (user.session.work.unsaved, user.session.work.path) == (False, FILES[0])


def test_an_opened_run_is_kept_until_the_worker_shows_it():
    session, progress = (user := User()).session, ("a run",)
    session.open(replace(table(1), progress=progress), "Open", FILES[0])
    assert session.with_progress().document.progress == progress
    user.draw(0)
    assert session.with_progress().document.progress == ()  # it is of other points


def test_a_slider_makes_one_step_to_undo_and_nothing_to_save():
    user = User()
    session = user.session
    for number in range(3):
        session.open(table(number), "Noise", change=Change.RESHAPE, gesture="noise")
    assert (len(session.undos), session.unsaved_work()) == (1, [])
