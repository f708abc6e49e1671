"""The data and the step history as CSV."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from files.made_documents import AWKWARD_NAMES, at_step, edited, go_to, raced, sample

from slopewise.data.dataset import Dataset
from slopewise.data.errors import InputError
from slopewise.document.document import document_of
from slopewise.files import history
from slopewise.files.csv_out import write_data
from slopewise.files.history import write_history
from slopewise.files.tables import read_table, select
from slopewise.learn.run import Run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def records_of(path):
    names, *rows = rows_of(path)
    return [{k: float(v) for k, v in zip(names, row, strict=True) if v} for row in rows]


@pytest.mark.parametrize("generator", ["houses", "noisy-plane", "overlapping", "mail"])
def test_our_reader_gets_the_data_back_exactly(generator, path):
    data = sample(generator).data
    write_data(document_of(data), path)
    back = select(read_table(path))
    assert (back.feature_names, back.target_name) == (data.feature_names, data.target_name)
    assert back.classes == data.classes
    assert (back.x.tolist(), back.y.tolist()) == (data.x.tolist(), data.y.tolist())


def test_numbers_of_every_size_and_many_blocks(path):
    random = np.random.default_rng(0)
    x = random.normal(size=(70_000, 2)) * 10.0 ** random.integers(-300, 70, (70_000, 2))
    y = random.integers(-(2**62), 2**62, 70_000).astype(float) * 1e10
    write_data(document_of(Dataset(x, y, ("a", "b"))), path)
    assert np.array(rows_of(path)[1:], dtype=float).tolist() == np.column_stack([x, y]).tolist()


def test_an_empty_canvas_is_a_header(path):
    write_data(sample("empty"), path)
    assert rows_of(path) == [["x₁", "x₂", "class"]]


def awkward():
    x = np.random.default_rng(0).normal(size=(12, len(AWKWARD_NAMES)))
    return document_of(
        Dataset(x, np.arange(12) % 4, AWKWARD_NAMES, "+y", ("-1", " =A1", "%s", "\tx"))
    )


def test_formulas_stay_text_and_numbers_stay_numbers(path):
    write_data(awkward(), path)
    names, *rows = rows_of(path)
    assert names == ["'=1+1", *AWKWARD_NAMES[1:6], "'-a,b;c", "'@x", "'+y"]
    assert [row[-1] for row in rows[:4]] == ["-1", "' =A1", "%s", "'\tx"]
    write_history(awkward(), path)
    names = rows_of(path)[0]
    assert "'-1: =1+1" in names
    assert not any(name.lstrip().startswith(tuple("=+-@")) for name in names)


def test_the_history_is_the_textbook_loop(path):
    document = sample(recipe={"points": 9}, rate=0.001, scale=False, tolerance=0)
    assert write_history(at_step(document, 700), path) is None
    x, y = np.column_stack([np.ones(9), document.data.x]), document.data.y
    theta, expected = np.zeros(2), []
    for step in range(701):
        expected.append([step, 9 * step, np.mean((x @ theta - y) ** 2) / 2, *theta])
        theta = theta - 0.001 * x.T @ (x @ theta - y) / 9
    assert rows_of(path)[0] == ["step", "examples", "loss", "intercept", "x"]
    np.testing.assert_allclose(np.array(rows_of(path)[1:], dtype=float), expected, rtol=1e-11)


def test_an_edited_run_lists_what_the_window_showed_up_to_where_it_stands(path):
    write_history(document := edited(), path)
    records, run = records_of(path), Run.resume(document.progress[0])
    assert [record["step"] for record in records] == list(range(26))
    for step, record in enumerate(records):
        go_to(run, step)
        mark = run.marks[run.mark_index(step)]
        _, _, loss, error, test_loss, *coefficients = record.values()
        assert sorted(coefficients) == sorted(mark.coefficients.ravel())
        assert (loss, error, test_loss) == pytest.approx((mark.loss, mark.error, mark.test_loss))
    assert "x₁" in records[11]
    assert "C: x₁·x₂" in records[17]


def test_a_race_numbers_its_runs(path):
    write_history(raced(), path)
    last = {record["run"]: record for record in records_of(path)}
    assert [(each["step"], each["examples"]) for each in last.values()] == [
        (10, 40),
        (40, 40),
        (1, 4),
    ]
    assert last[3]["size"] == pytest.approx(0.21450008)


@pytest.mark.parametrize(
    ("limit", "rows"), [("MAX_STEPS", range(500, 700)), ("MAX_WORK", range(50, 102))]
)
def test_a_long_run_lists_its_checkpoints_and_says_so(limit, rows, path, monkeypatch):
    document = at_step(sample(method="sgd", tolerance=0), 2001)
    write_history(document, path)
    whole = records_of(path)
    monkeypatch.setattr(history, limit, 2000)
    assert "checkpoints" in write_history(document, path)
    some = records_of(path)
    assert len(some) in rows
    assert some == [whole[int(record["step"])] for record in some]
    assert some[-1]["step"] == 2001


def test_a_feature_called_intercept_keeps_its_own_column(path):
    data = replace(sample().data, feature_names=("intercept",))
    write_history(at_step(document_of(data), 1), path)
    *_, last = rows_of(path)
    assert len(set(last[3:])) == 2


def test_the_local_model_has_no_history(path):
    with pytest.raises(InputError, match="takes no steps"):
        write_history(sample("sine", model="local"), path)
    assert not path.exists()
