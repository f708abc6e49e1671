"""Each diagnosis appears when it should, only then, and its remedy works."""

import numpy as np
import pytest
from learn.cases import ALGORITHMS, name_of, sample, stage_of

from slopewise import fit
from slopewise.data.assemble import assemble
from slopewise.data.edits import Edit
from slopewise.learn import rule
from slopewise.learn.diagnoses import diagnose, diagnose_local, stable_limit
from slopewise.learn.local import LocalModel
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage

NUMBERS, CLASSES = sample("linear"), sample("logistic")
HOUSES = [1000, 2000, 3000], [200, 300, 400]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
RAVINE = [[1, 0], [1, 1e-4]]


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(rule, "_WORK_BUDGET", 1e8)


def mixed(data, mixture):
    return data[0] @ np.transpose(mixture), data[1]


def ended(stage):
    status = stage.finish(stage.start()).status
    return status, diagnose(stage, status)


# The words of the note, the data, the settings, and whether it is seen before the run.
TROUBLES = [
    ("must be below", NUMBERS, {"rate": 3}, True),
    ("must be below", NUMBERS, {"rate": 0.1, "cost": "sum"}, True),
    ("must be below", NUMBERS, {"rate": 5, "optimizer": "momentum"}, True),
    ("must be below", CLASSES, {"model": "logistic", "rate": 100}, True),
    ("too large", NUMBERS, {"rate": 3, "method": "sgd"}, False),
    ("too large", NUMBERS, {"rate": 3, "method": "sgd", "schedule": "constant"}, False),
    ("too large", NUMBERS, {"rate": 3, "l1": 0.1}, False),
    ("too large", CLASSES, {"model": "svm", "rate": 1000}, False),
    ("too small", NUMBERS, {"rate": 1e-9}, True),
    ("too small", NUMBERS, {"rate": 1e-9, "schedule": "search"}, True),
    ("too small", NUMBERS, {"rate": 1e-9, "optimizer": "nesterov"}, True),
    ("too small", NUMBERS, {"rate": 1e-9, "optimizer": "adam"}, True),
    ("too small", NUMBERS, {"rate": 1e-9, "method": "sgd"}, True),
    ("too small", CLASSES, {"model": "logistic", "rate": 1e-6}, True),
    ("too small", CLASSES, {"model": "svm", "rate": 1e-9}, True),
    ("too small", HOUSES, {"rate": 1e-12, "scale": False}, True),
    ("never die down", NUMBERS, {"rate": 0.2, "method": "sgd", "order": "file"}, False),
    ("never die down", CLASSES, {"model": "svm", "rate": 30}, False),
    (
        "beside",
        sample("logistic", 200, 4),
        {"model": "logistic", "method": "sgd", "optimizer": "rmsprop"},
        False,
    ),
    ("ravine", mixed(NUMBERS, RAVINE), {}, True),
    ("ravine", mixed(NUMBERS, RAVINE), {"method": "sgd"}, False),
    ("ravine", mixed(CLASSES, RAVINE), {"model": "logistic"}, True),
    ("differ greatly", HOUSES, {"scale": False}, True),
    (
        "differ greatly",
        mixed(CLASSES, np.diag([1e-4, 1])),
        {"model": "logistic", "scale": False},
        True,
    ),
    ("weights grow", ([1, 2, 3, 4], [0, 0, 1, 1]), {"model": "logistic"}, True),
    (
        "weights grow",
        ([1, 2, 3], [0, 1, 0]),
        {"model": "logistic", "degree": 2, "cost": "sum"},
        True,
    ),
    ("not separable", XOR, {"model": "perceptron"}, True),
    ("not separable", ([1, 2, 3], [0, 1, 1]), {"model": "perceptron", "bias": False}, True),
    ("against the rest", sample("svm", classes=3), {"model": "perceptron"}, True),
    ("dependent", mixed(NUMBERS, [[1, 0], [0, 1], [1, 1]]), {"method": "exact"}, True),
    (
        "dependent",
        mixed(CLASSES, [[1, 0], [2, 0]]),
        {"model": "logistic", "method": "newton"},
        True,
    ),
    ("more weights than points", HOUSES, {"degree": 4}, True),
]


@pytest.mark.parametrize(
    ("words", "data", "options", "foreseen"),
    TROUBLES,
    ids=[f"{row[0]}: {name_of(row[2])}" for row in TROUBLES],
)
def test_a_trouble_is_named_and_its_remedy_ends_it(words, data, options, foreseen):
    stage = stage_of(*data, **options)
    stage.start()
    assert any(words in note.text for note in diagnose(stage)) == foreseen
    (note,) = (note for note in ended(stage)[1] if words in note.text)
    mended = Stage(stage.revision, stage.settings.changed(**note.changes))
    assert ended(mended) == ("converged", [])
    if note.remedy.startswith("Use α"):
        assert float(note.remedy.split("= ")[1]) == mended.rule.descent.rate


@pytest.mark.parametrize("options", ALGORITHMS, ids=name_of)
def test_healthy_runs_get_no_note_even_when_cut_short(options):
    x, y = sample(options["model"])
    stage = stage_of(x, x[:, 0] > 0 if options["model"] == "perceptron" else y, steps=2, **options)
    stage.start()
    assert diagnose(stage) == ended(stage)[1] == []


def test_a_run_that_is_said_never_to_arrive_does_not():
    warned = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        model = ("linear", "logistic", "svm")[seed % 3]
        x, y = mixed(sample(model, seed=seed), [[1, 0], [1, 10 ** random.uniform(-2.5, 0)]])
        optimizer = str(random.choice(["plain", "plain", "momentum", "adam"]))
        method = str(random.choice(["batch", "batch", "sgd"]))
        rate = 10 ** random.uniform(-7, -2) if seed % 2 else None
        stage = stage_of(x, y, model=model, optimizer=optimizer, method=method, rate=rate)
        stage.start()
        if any("too small" in note.text or "ravine" in note.text for note in diagnose(stage)):
            warned += 1
            assert ended(stage)[0] == "step-limit", seed
    assert warned > 10


def test_a_ravine_that_the_run_need_not_travel_is_no_trouble():
    x = mixed(NUMBERS, RAVINE)[0]
    stage = stage_of(x, (x / x.std(axis=0)).sum(axis=1))
    stage.start()
    assert diagnose(stage) == []
    assert ended(stage)[0] == "converged"


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "nesterov"])
@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("options", [{}, {"cost": "sum", "scale": False, "l2": 2}])
def test_the_stable_limit_is_exact(optimizer, model, options):
    x, y = sample(model)
    options = {"model": model, "optimizer": optimizer, **options}
    limit, best = stable_limit(stage_of(x, y, **options)), fit(x, y, **options).coefficients
    near = {"init": np.multiply(best, 1.001), "steps": 5000}
    assert fit(x, y, rate=0.98 * limit, **near, **options).status == "converged"
    assert fit(x, y, rate=1.02 * limit, **near, **options).status != "converged"


def test_a_missing_class_is_named_until_it_is_drawn():
    stage = stage_of(*sample("logistic", classes=3), model="logistic")
    without = stage.revision.edited(Edit(np.flatnonzero(stage.data.y == 1)))
    (note,) = ended(Stage(without, stage.settings))[1]
    assert (note.add_class, note.text[:7]) == (1, "Class 1")
    drawn = without.edited(Edit(x=np.full((1, 2), 0.5), y=np.ones(1)))
    assert ended(Stage(drawn, stage.settings))[1] == []


def local_notes(data, settings, query):
    model, queries = LocalModel(assemble(*data, task="numbers"), settings), np.array([query])
    return diagnose_local(model, settings, queries, model.fit(queries))


@pytest.mark.parametrize(
    ("words", "data", "tau", "query"),
    [
        ("No data is near", ([0, 1, 10, 11], [0, 1, 10, 11]), 0.1, [5.5]),
        ("No data is near", NUMBERS, None, [1e6, 0]),
        ("Too few points", ([0, 1, 10, 11], [0, 1, 10, 11]), 1e-4, [1.0]),
        ("Too few points", ([0, 0, 0, 50], [0, 1, 2, 3]), 0.1, [0.0]),
        ("differ greatly", mixed(NUMBERS, np.diag([1, 1e3])), None, [0.0, 0]),
    ],
)
def test_local_troubles_and_their_remedies(words, data, tau, query):
    settings = Settings(model="local", tau=tau)
    (note,) = (note for note in local_notes(data, settings, query) if words in note.text)
    assert local_notes(data, settings.changed(**note.changes), query) == []


def test_where_no_width_can_fix_a_slope_none_is_offered():
    data = [2, 2, 2], [1, 2, 6]
    (note,) = local_notes(data, Settings(model="local"), [2.0])
    assert not note.remedy
    assert fit(*data, model="local", at=[2]).predictions == [3]
