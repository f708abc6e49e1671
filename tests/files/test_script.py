"""The exported script against the app."""

import ast
import contextlib
import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from files.made_documents import AWKWARD_NAMES, at_step, edited, go_to, raced, sample
from hypothesis import given, settings
from hypothesis import strategies as st

from slopewise.data.dataset import Dataset
from slopewise.document.document import document_of
from slopewise.document.outcome import outcome
from slopewise.document.playthrough import played
from slopewise.files.script import descent, write_script
from slopewise.learn.algorithms import METHODS, MODELS, OPTIMIZERS
from slopewise.learn.run import Run
from slopewise.learn.stage import Stage

ALGORITHMS = [(model, method) for model, row in MODELS.items() for method in row.methods]
DESCENTS = [pair for pair in ALGORITHMS if METHODS[pair[1]].descends]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("script") / "run.py"


def printed(source):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile(source, "run.py", "exec"), {})
    return json.loads(output.getvalue().splitlines()[-1])


def script_of(document, path):
    write_script(document, path)
    return path.read_text(encoding="utf-8")


def check(document, path, digits=8):
    run = document.progress[0]
    stage = Stage.of(run.leg, watched=True)
    expected = stage.predictor(stage.answer(run.state)).coefficients
    expected = expected[0] if len(expected) == 1 else expected
    found = np.array(printed(script_of(document, path)))
    assert found.shape == expected.shape
    chosen = stage.settings
    if chosen.method == "newton" and chosen.l1 and chosen.bias and found.ndim == 2:
        # Softmax ignores what its intercepts have in common, and here rounding decides it.
        found[:, 0] -= np.mean(found[:, 0] - expected[:, 0])
    np.testing.assert_allclose(found, expected, rtol=0, atol=10.0**-digits * abs(expected).max())


def data_for(model, classes=2):
    if MODELS[model].needs_classes or classes > 2:
        return "overlapping", {"points": 45, "noise": 2.0, "classes": classes}
    return "curve", {"points": 45, "features": 2}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("model", "method"), ALGORITHMS)
def test_it_prints_what_fit_reports_by_default(model, method, classes, path, monkeypatch):
    monkeypatch.setattr(descent, "LONG_RUN", 20_000)
    document = sample(*data_for(model, classes), model=model, method=method)
    found = printed(script_of(played(document), path))
    np.testing.assert_allclose(found, outcome(document).coefficients, rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("model", "method"), DESCENTS)
def test_every_optimiser_takes_the_same_steps(model, method, optimizer, path):
    options = {"model": model, "method": method, "optimizer": optimizer, "batch_size": 8}
    check(at_step(sample(*data_for(model), init="random", **options), 100), path)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    algorithm=st.sampled_from(ALGORITHMS),
    classes=st.sampled_from([2, 3]),
    steps=st.sampled_from([0, 1, 3, 25, 60]),
    options=st.fixed_dictionaries(
        {
            "optimizer": st.sampled_from(list(OPTIMIZERS)),
            "schedule": st.sampled_from([None, "constant", "decay"]),
            "cost": st.sampled_from(["mean", "sum"]),
            "init": st.sampled_from(["zeros", "random"]),
            "order": st.sampled_from(["shuffle", "file"]),
            "seed": st.sampled_from([0, 7, 2**32 - 1]),
            "batch_size": st.sampled_from([1, 7, 100]),
            "degree": st.integers(1, 3),
            "bias": st.booleans(),
            "scale": st.booleans(),
            "l2": st.sampled_from([None, 0.05]),
            "l1": st.sampled_from([0, 0.05]),
            "test_share": st.sampled_from([0, 0.25]),
        }
    ),
)
def test_any_settings_are_repeated(algorithm, classes, steps, options, path):
    model, method = algorithm
    document = sample(*data_for(model, classes), model=model, method=method, **options)
    check(at_step(document, steps), path, digits=6)


@pytest.mark.parametrize("options", [{}, {"l2": 0.1, "cost": "sum"}, {"l1": 0.05, "degree": 2}])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_line_search(model, classes, options, path):
    document = sample(*data_for(model, classes), model=model, schedule="search", **options)
    check(at_step(document, 12), path)
    check(played(document), path, digits=7)


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"scale": False}, {"bias": False}])
@pytest.mark.parametrize("method", ["batch", "exact"])
def test_constant_and_repeated_columns(method, options, path):
    x = np.array([1.0, 2, 4, 7, 8, 11])
    data = Dataset(np.column_stack([x, np.full(6, 0.1), 2 * x]), x**1.5, ("a", "b", "c"))
    check(at_step(document_of(data, method=method, **options), 50), path)


def test_a_polynomial_in_years_keeps_its_digits(path):
    x = np.arange(2018.0, 2025)
    data = Dataset(x[:, None], (x - 2021) ** 4, ("year",))
    found = printed(script_of(played(document_of(data, method="exact", degree=4)), path))
    np.testing.assert_allclose(found, np.poly([2021.0] * 4)[::-1], rtol=1e-11)


def test_classes_without_examples_are_skipped(path):
    data = replace(sample("overlapping").data, classes=("none", "A", "gap", "B"))
    check(at_step(document_of(replace(data, y=2 * data.y + 1)), 30), path)


@pytest.mark.parametrize("options", [{"rate": 5.0}, {"model": "logistic", "method": "newton"}])
def test_runs_that_end_badly(options, path):
    document = played(sample("margin", **{"model": "linear", **options}))
    assert document.progress[0].state.status in ("diverged", "no-optimum")
    check(document, path)


@pytest.mark.parametrize("options", [{}, {"optimizer": "momentum"}, {"l2": 0.01}])
@pytest.mark.parametrize("points", [45, 6000])
def test_the_pocket(points, options, path, monkeypatch):
    monkeypatch.setattr("slopewise.learn.rule._default_steps", lambda *_: 7000)
    recipe = {"points": points, "noise": 2.0}
    document = played(sample("overlapping", recipe, model="perceptron", **options))
    check(document, path)
    assert "theta = pocket" in path.read_text(encoding="utf-8")


def test_an_edited_run_goes_on_from_its_last_edit_and_says_so(path):
    check(edited(), path)
    assert "edited at step 17" in write_script(edited(), path)
    assert "edited at step 17" in " ".join(ast.get_docstring(ast.parse(path.read_bytes())).split())


@pytest.mark.parametrize("change", [{"steps": 500}, {"method": "sgd"}, {"scale": False}], ids=str)
def test_it_goes_on_from_a_change_of_settings_in_mid_pass(change, path):
    document = at_step(sample(method="minibatch", optimizer="adam", l1=0.01, tolerance=0), 6)
    run = Run.resume(document.progress[0])
    run.change(document.revision, document.settings.changed(**change))
    go_to(run, 40)
    check(replace(document, settings=run.stage.settings, progress=(run.progress,)), path)


def test_of_a_race_it_repeats_the_present_settings(path):
    check(raced(), path)


def test_a_long_run_skips_ahead_but_can_take_every_step(path, monkeypatch):
    monkeypatch.setattr(descent, "LONG_RUN", 1000)
    document = at_step(sample(method="sgd", optimizer="adam", l1=0.01, tolerance=0), 3333)
    check(document, path)
    source = path.read_text(encoding="utf-8")
    assert source.count("SKIP_AHEAD = True") == 1
    whole = printed(source.replace("SKIP_AHEAD = True", "SKIP_AHEAD = False"))
    np.testing.assert_allclose(whole, printed(source), rtol=1e-9)


@pytest.mark.parametrize("features", [1, 3])
@pytest.mark.parametrize("options", [{}, {"tau": 1e-3}, {"scale": True, "test_share": 0.3}])
def test_the_local_model_prints_its_predictions(features, options, path):
    document = sample("sine", {"features": features}, model="local", **options)
    source = script_of(document, path)
    with contextlib.redirect_stdout(io.StringIO()):
        exec(source, scope := {})
    expected = outcome(document, scope["QUERIES"]).predictions
    np.testing.assert_allclose(printed(source), expected, rtol=1e-7)


def test_a_plain_run_is_short_and_has_no_lines_of_other_runs(path):
    source = script_of(played(sample("houses")), path)
    assert len(source.splitlines()) < 50
    assert not any(word in source for word in ("shuffled", "pocket", "l2", "terms", "DECAY"))


def test_it_stands_alone_and_names_stay_text(tmp_path):
    x = np.random.default_rng(0).normal(size=(40, len(AWKWARD_NAMES)))
    classes = ('"""\nraise SystemExit(3)', "\\N{")
    data = Dataset(x, np.arange(40) % 2, AWKWARD_NAMES, "\r\udc80'); import os #", classes)
    document = played(document_of(data, '"""\nraise SystemExit(4)', method="newton"))
    source = script_of(document, path := tmp_path / "run.py")
    nodes = ast.parse(source).body
    assigned = {n.targets[0].id: n.value for n in nodes if isinstance(n, ast.Assign)}
    assert ast.literal_eval(assigned["COLUMNS"]) == [*AWKWARD_NAMES, data.target_name]
    assert ast.literal_eval(assigned["CLASSES"]) == list(classes)
    assert {n.names[0].name for n in nodes if isinstance(n, ast.Import)} == {"json", "numpy"}
    done = subprocess.run([sys.executable, "-W", "error", path], capture_output=True, check=True)
    np.testing.assert_allclose(json.loads(done.stdout), outcome(document).coefficients, rtol=1e-9)
