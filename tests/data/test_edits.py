import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from slopewise.data.assemble import assemble
from slopewise.data.edits import Edit, Revision


def test_every_revision_of_a_long_history_matches_edits_of_a_list():
    random = np.random.default_rng(0)
    rows = random.random((30, 3)).tolist()
    history = [(Revision(assemble(np.array(rows)[:, :2], np.array(rows)[:, 2])), rows)]
    for _ in range(1500):  # deeper than Python's recursion, and than what is kept built
        revision, rows = history[-1]
        new, row = random.random((1, 3)), int(random.integers(len(rows)))
        kind = random.integers(len(rows) < 3, 4)
        edit, rows = [
            (Edit(np.array([row])), rows[:row] + rows[row + 1 :]),
            (Edit(x=new[:, :2], y=new[:, 2]), rows + new.tolist()),
            (
                Edit(np.array([row]), new[:, :2]),
                [*rows[:row], [*new[0, :2], rows[row][2]], *rows[row + 1 :]],
            ),
            (
                Edit(np.array([row]), y=new[:, 2]),
                [*rows[:row], [*rows[row][:2], new[0, 2]], *rows[row + 1 :]],
            ),
        ][kind]
        history.append((revision.edited(edit), rows))
    for index in [1500, *random.integers(0, 1500, 20), 0]:
        revision, rows = history[index]
        assert np.column_stack([revision.data.x, revision.data.y]).tolist() == rows
        assert revision.root is history[0][0].data


def test_old_revisions_hold_only_their_edits():
    revision = Revision(assemble([1, 2, 3], [1, 2, 4])).edited(Edit(np.array([0])))
    early = weakref.ref(revision.data)
    for _ in range(300):
        revision = revision.edited(Edit(np.array([0]), np.ones((1, 1))))
    assert len(revision.data) == 2
    gc.collect()
    assert early() is None


def test_an_edit_can_add_a_class():
    edit = Edit(x=np.zeros((1, 1)), y=np.array([2.0]), classes=("a", "b", "c"))
    assert edit.apply(assemble([1, 2, 3], list("aba"))).class_counts == (2, 1, 1)


def test_a_data_set_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        assemble([1, 2, 3], [1, 2, 4]).x[0] = 0


def random_edit(random, count):
    rows = np.unique(np.append(random.integers(0, count, 5), random.choice([0, count - 1])))
    rows = random.permutation(rows) if random.random() < 0.1 else rows
    x, y = random.random((len(rows), 2)), random.random(len(rows))
    kinds = (Edit(rows), Edit(x=x, y=y), Edit(rows, x), Edit(rows, y=y), Edit(rows, x, y))
    return (*kinds, Edit(rows[:0]), Edit())[random.integers(7)]


def test_large_data_gives_its_edited_rows_before_it_is_copied():
    random = np.random.default_rng(1)
    plain = assemble(random.random((100_000, 2)), random.random(100_000))
    revision = Revision(plain)
    for turn in range(120):
        edit = random_edit(random, len(plain))
        revision, plain = revision.edited(edit), edit.apply(plain)
        near = np.add.outer(np.arange(0) if edit.rows is None else edit.rows, [-1, 0, 1]).ravel()
        rows = np.append(near, [0, *range(len(plain) - 9, len(plain))]).clip(0, len(plain) - 1)
        x, y = revision.data.take(rows)
        assert len(revision.data) == len(plain)
        assert (x.tolist(), y.tolist()) == (plain.x[rows].tolist(), plain.y[rows].tolist())
        if turn % 11 == 0:
            whole = replace(revision.data, target_name="z")
            assert np.array_equal(whole.x, plain.x)
            assert np.array_equal(whole.y, plain.y)
            assert len(whole) == len(plain)


def test_large_data_lets_go_of_the_rows_that_it_was_made_from():
    revision = Revision(assemble(np.zeros((2_000_000, 2)), np.arange(2_000_000)))
    revision = revision.edited(Edit(np.array([0])))
    early = weakref.ref(revision.data)
    for _ in range(3):
        revision = revision.edited(Edit(np.array([0])))
        first = revision.data.y[0]
    assert (first, early()) == (4, None)
