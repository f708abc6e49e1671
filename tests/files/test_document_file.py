"""What is saved comes back, bit for bit."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from files.made_documents import (
    AWKWARD_NAMES,
    edited,
    facts,
    go_to,
    raced,
    sample,
    state_facts,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.data.dataset import Dataset
from slopewise.data.edits import Edit, Revision
from slopewise.data.errors import InputError
from slopewise.data.generators import GENERATORS, recipe_of
from slopewise.document.document import document_of, example
from slopewise.document.playthrough import played
from slopewise.files.document_file import (
    document_bytes,
    load_document,
    parse_document,
    save_document,
)
from slopewise.learn.algorithms import MODELS, OPTIMIZERS
from slopewise.learn.race import Race
from slopewise.learn.run import Run
from slopewise.learn.state import SQUARES, VELOCITY

KEPT = Path(__file__).parent / "documents"


def reopened(document):
    return parse_document(document_bytes(document))


@pytest.mark.parametrize("generator", GENERATORS)
def test_every_example_reopens(generator):
    document = example(recipe_of(generator))
    assert facts(reopened(document)) == facts(document)


@pytest.mark.parametrize("make", [edited, raced])
def test_a_file_reopens_and_saves_to_the_same_bytes(make, tmp_path):
    save_document(document := make(), path := tmp_path / "work.slopewise")
    assert facts(load_document(path)) == facts(document)
    assert document_bytes(load_document(path)) == path.read_bytes()


@pytest.mark.parametrize("make", [edited, raced])
def test_reopened_runs_rewind_and_go_on_as_if_never_closed(make):
    document = make()
    kept, resumed = Race.resume(document.progress), Race.resume(reopened(document).progress)
    for position in (400, 3, 12, 333, 0):
        for race in (kept, resumed):
            go_to(race, position)
        assert [state_facts(run.state) for run in resumed.runs] == [
            state_facts(run.state) for run in kept.runs
        ]


def test_shared_revisions_stay_shared():
    document = reopened(edited())
    legs = document.progress[0].legs
    assert legs[-1].revision is document.revision
    assert legs[1].revision.origin is legs[0].revision
    race = reopened(raced())
    assert all(run.leg.revision is race.revision for run in race.progress)


def test_thousands_of_edits_are_stored_as_deltas():
    document = sample(recipe={"points": 5000})
    revision = document.revision
    for k in range(5000):
        revision = revision.edited(Edit(rows=np.array([k]), x=np.array([[k / 7]])))
    long = replace(document, revision=revision)
    assert len(document_bytes(long)) < len(document_bytes(document)) + 5000 * 30
    assert facts(reopened(long)) == facts(long)


def test_edits_of_every_form():
    revision = sample("overlapping").revision
    for edit in (
        Edit(rows=np.array([4, 4, 9], dtype=np.int32)),
        Edit(rows=np.array([0, 1, 2]), y=np.array([1.0])),
        Edit(classes=("A", "B", "C")),
        Edit(classes=("no", "yes")),
        Edit(rows=np.arange(118)),
        Edit(rows=np.arange(0)),
        None,
        Edit(x=np.array([[1, 2]]), y=np.array([1])),
    ):
        revision = Revision(revision, edit)
        document = replace(sample("overlapping"), revision=revision)
        assert facts(reopened(document)) == facts(document)


def test_text_comes_back_as_it_was():
    data = Dataset(np.ones((1, 8)), [0], AWKWARD_NAMES, "\udc80\0", ("😀",), ("a\r\nnote",))
    document = document_of(data, "</title>")
    assert facts(reopened(document)) == facts(document)


def test_a_recipe_out_of_range_does_not_cost_the_document():
    document = example(recipe_of("line", noise=50.0))
    assert facts(reopened(document)) == facts(replace(document, recipe=None))


_CHANGES = st.one_of(
    st.sampled_from(
        [
            {"model": model, "method": method}
            for model, row in MODELS.items()
            for method in row.methods
        ]
    ),
    *(
        st.fixed_dictionaries({name: st.sampled_from(values)})
        for name, values in {
            "optimizer": list(OPTIMIZERS),
            "rate": [None, 0.1, 1e3, 1e300],
            "batch_size": [3, 7, 1000],
            "steps": [None, 0, 9],
            "tolerance": [None, 0, 0.1],
            "stop": ["optimum", "change"],
            "degree": [1, 2],
            "bias": [True, False],
            "l1": [0, 0.1, 1e75],
            "l2": [None, 0.1, 1e75],
            "test_share": [0, 0.3],
        }.items()
    ),
)
_EDITS = st.sampled_from(
    [
        Edit(rows=np.array([0, 1])),
        Edit(x=np.array([[1.0, 2.0]]), y=np.array([2.0]), classes=("A", "B", "C")),
        Edit(rows=np.array([2]), x=np.array([[-3.0, 1e9]])),
    ]
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.one_of(_CHANGES, _EDITS), st.integers(-10, 45)), max_size=8))
def test_whatever_was_done_to_a_run_it_reopens(actions):
    document = sample("overlapping", {"points": 30}, method="minibatch", batch_size=4)
    revision, chosen = document.revision, document.settings
    run = Run.start(revision, chosen)
    for change, steps in actions:
        if isinstance(change, Edit):
            revision = revision.edited(change)
        else:
            chosen = chosen.changed(**change)
        run.change(revision, chosen)
        go_to(run, max(0, run.step + steps))
    document = replace(document, revision=revision, settings=chosen, progress=(run.progress,))
    assert facts(reopened(document)) == facts(document)


def test_a_finished_run_stays_as_it_was_saved():
    document = reopened(played(raced()))
    assert all(run.state.status for run in document.progress)
    assert facts(played(document)) == facts(document)


def test_playing_takes_up_an_edit_that_had_not_reached_the_run():
    document = played(sample("houses", method="exact"))
    moved = document.revision.edited(Edit(rows=np.array([0]), y=np.array([900.0])))
    run = played(replace(document, revision=moved)).progress[0]
    x = np.column_stack([np.ones(4), moved.data.x])
    np.testing.assert_allclose(run.marks[-1].coefficients[0], np.linalg.lstsq(x, moved.data.y)[0])


def test_a_document_without_a_run_opens_without_numba(tmp_path):
    save_document(sample(), path := tmp_path / "plain.slopewise")
    code = (
        "import sys; from slopewise.files import document_file, exports, recovery;"
        "document_file.load_document(sys.argv[1]); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "False\n"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot open gone\.slopewise\. No such file"):
        load_document(tmp_path / "gone.slopewise")


# The files in documents/ stand for what users have saved. Never write them again.


def test_a_version_1_file_with_edits_opens_whole():
    document = load_document(KEPT / "version-1-edited.slopewise")
    (run,), data, chosen = document.progress, document.data, document.settings
    assert (document.title, document.views) == ("Overlapping", ("data-2d", "loss-3d"))
    assert (document.recipe.generator, document.recipe.noise) == ("overlapping", 2.0)
    assert (chosen.optimizer, chosen.degree, chosen.l1, chosen.seed) == ("adam", 2, 0.001, 6)
    assert (len(document.revision.root), len(data), data.classes) == (20, 19, ("A", "B", "C"))
    assert (data.x[[3, -1]].tolist(), data.y[:3].tolist()) == ([[2, 2], [0.5, -1.25]], [2, 2, 2])
    assert [leg.first.step for leg in run.legs] == [0, 7, 12, 17]
    assert (len(run.marks), len(run.ghost)) == (31, 9)
    state = run.state
    assert (state.step, state.age, state.examples, state.status) == (25, 8, 132, None)
    assert state.theta.shape == (3, 6)
    assert state.theta[0, :2].tolist() == [0.38591701238383247, 0.8886741155705639]
    assert state.memory[[VELOCITY, SQUARES], 0, 0].tolist() == [
        0.04532690347597616,
        0.0005751515949530758,
    ]
    resumed = Run.resume(run)
    # θ still means what it meant: the same features, scaling and test share.
    for mark in run.marks:
        go_to(resumed, mark.state.step)
        model = resumed.stage.predictor(mark.state.theta)
        np.testing.assert_allclose(model.coefficients, mark.coefficients, rtol=1e-9)
    go_to(resumed, 40)
    assert resumed.step == 40


def test_a_version_1_file_with_a_race_opens_whole():
    document = load_document(KEPT / "version-1-race.slopewise")
    assert [each.method for each in document.pinned] == ["sgd", "exact"]
    assert [
        (run.state.step, run.state.status, run.state.theta[0, 1]) for run in document.progress
    ] == [
        (10, None, 76.44739267885437),
        (40, None, 66.89390251194997),
        (1, "converged", 95.3835809997046),
    ]
    assert document.progress[1].state.memory[VELOCITY, 0, 0] == 162.15167939243844
    last = played(document).progress[0].marks[-1]
    assert last.coefficients[0] == pytest.approx([77.41273101, 0.21450008, -41.08339915], rel=2e-6)
