"""Data long enough to be shared among the cores gives what the plain formulae give."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from learn import textbook
from scipy.optimize import linprog
from threadpoolctl import threadpool_info

from slopewise import fit
from slopewise.data import cores
from slopewise.data.assemble import assemble
from slopewise.data.edits import Revision
from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.learn import curvature
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage


def made_up(rows, features, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features))
    numbers = x @ random.normal(size=features) / features**0.5 + random.normal(0.3, 1, rows)
    return x, numbers, (numbers > 0).astype(float)


def newton(x, y, steps):
    design, theta = np.insert(x, 0, 1, axis=1), np.zeros(x.shape[1] + 1)
    for _ in range(steps):
        h = 1 / (1 + np.exp(-design @ theta))
        theta -= np.linalg.solve((design.T * h * (1 - h)) @ design, (h - y) @ design)
    return theta


@pytest.mark.parametrize("features", [2, 4, 9, 30])
@pytest.mark.parametrize("model", ["linear", "logistic", "perceptron", "svm"])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_batch_steps(model, features, l2):
    x, numbers, classes = made_up(1_500_001 // features, features)
    y = numbers if model == "linear" else classes
    design, theta = np.insert(x, 0, 1, axis=1), np.zeros((1, features + 1))
    for _ in range(3):
        slopes = textbook.slopes(model, design @ theta.T, y[:, None])
        theta -= 0.2 * (slopes.T @ design / len(y) + l2 * theta * (np.arange(features + 1) > 0))
    result = fit(
        x, y, model=model, method="batch", rate=0.2, steps=3, tolerance=0, scale=False, l2=l2
    )
    assert result.coefficients == pytest.approx(theta[0], rel=1e-9, abs=1e-13)


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_batch_steps_of_three_classes(model):
    x, numbers, _ = made_up(60_001, 4)
    y = np.digitize(numbers, [-0.5, 0.5])
    design, theta = np.insert(x, 0, 1, axis=1), np.zeros((3, 5))
    for _ in range(3):
        theta -= 0.2 * textbook.slopes(model, design @ theta.T, np.eye(3)[y]).T @ design / len(y)
    options = {"method": "batch", "rate": 0.2, "steps": 3, "tolerance": 0, "scale": False, "l2": 0}
    assert np.array(fit(x, y, model=model, **options).coefficients) == pytest.approx(theta, 1e-9)


def test_helpers_that_are_held_up_change_no_digit(monkeypatch):
    """With more threads than cores, some are stopped in mid-sum while θ moves on."""
    x, _, y = made_up(30_000, 5)

    def run(spare):
        monkeypatch.setattr(cores, "spare_cores", lambda: spare)
        stage = Stage(
            Revision(assemble(x, y)), Settings("logistic", rate=1e-4, steps=5000, tolerance=0)
        )
        return stage.finish(stage.start()).theta.tolist(), stage.stepper.team.stamps[1:].any()

    with ThreadPoolExecutor(3) as pool:
        monkeypatch.setattr(cores, "_pool", lambda _: pool)
        alone, was_helped = run(0)
        assert not was_helped
        assert run(3) == (alone, True)


def test_the_default_step_limit_lets_a_million_ordinary_rows_converge():
    data = example(recipe_of("overlapping", points=10**6)).data
    result = fit(data.x, data.y)
    assert result.status == "converged"
    assert result.coefficients == pytest.approx(newton(data.x, data.y, 9), rel=1e-6)


def test_mistakes_that_cancel_are_not_taken_for_none():
    x, y = np.tile([[0, 0], [1, 1], [0, 1], [1, 0]], (2**17, 1)), np.tile([0, 0, 1, 1], 2**17)
    result = fit(x, y, model="perceptron", method="batch", steps=3)
    assert (result.status, result.updates) == ("step-limit", 3)


def test_a_long_batch_stops_at_the_pass_without_a_mistake():
    x, y = np.tile([[1.0], [3.0]], (2**19, 1)), np.tile([0, 1], 2**19)
    long, short = (fit(x[:n], y[:n], model="perceptron", method="batch") for n in (None, 2))
    assert (long.status, long.steps, long.wrong) == ("converged", short.steps, 0)
    assert long.coefficients == short.coefficients


@pytest.mark.parametrize("method", ["batch", "exact", "newton"])
def test_the_number_of_cores_changes_no_digit(method, monkeypatch):
    x, numbers, classes = made_up(200_000, 12)
    found = []
    for spare in (3, 0):
        monkeypatch.setattr(cores, "spare_cores", lambda spare=spare: spare)
        found.append(fit(x, numbers if method == "exact" else classes, method=method, steps=4))
    assert found[0] == found[1]


@pytest.mark.parametrize("twin", [1, 1e-3])
def test_single_precision_curvature_moves_no_answer(twin, monkeypatch):
    x, _, y = made_up(100_000, 35)
    x[:, 1] = x[:, 0] + twin * x[:, 1]
    kinds, plain = set(), curvature._sums_in_one_pass
    monkeypatch.setattr(
        curvature, "_sums_in_one_pass", lambda *given: kinds.add(given[-1]) or plain(*given)
    )
    assert fit(x, y, method="newton", steps=2).coefficients == pytest.approx(
        newton(x, y, 2), rel=1e-12 / twin**2, abs=1e-14
    )
    assert np.float32 not in kinds
    assert fit(x, y, method="newton").coefficients == pytest.approx(
        newton(x, y, 9), rel=1e-12 / twin, abs=1e-14
    )
    assert (np.float32 in kinds) == (twin == 1)


def test_an_optimum_is_said_to_exist_just_when_no_plane_separates():
    statuses = set()
    for seed in range(150):
        random = np.random.default_rng(seed)
        x = np.round(random.normal(size=(random.integers(4, 30), seed % 3 + 1)) * 3, seed % 2)
        y = np.append([0, 1], x[2:, 0] + random.normal(size=len(x) - 2) > 0)
        signed = np.insert(x, 0, 1, axis=1) * (2 * y[:, None] - 1)
        widest = linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1))
        status = fit(x, y, steps=1, tolerance=0, scale=seed % 5 > 0).status
        assert status == ("no-optimum" if widest.fun < -1e-7 else "step-limit"), seed
        statuses.add(status)
    assert len(statuses) == 2


def test_a_fit_leaves_blas_as_it_found_it():
    x, numbers, _ = made_up(300_000, 4)
    fit(x[:9], numbers[:9], method="exact")
    before = threadpool_info()
    fit(x, numbers, method="exact")
    with pytest.raises(ValueError, match="start has 1 weight"):
        fit(x, numbers, init=[1])
    assert threadpool_info() == before


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_fit_works_in_a_forked_process_and_while_python_exits():
    program = """
import atexit, multiprocessing, numpy as np, slopewise
def slope():
    x = np.arange(10.0**6)
    print(round(slopewise.fit(x, 3 * x, method="exact").coefficients[1], 9), flush=True)
slope()
child = multiprocessing.get_context("fork").Process(target=slope)
child.start(), child.join(), atexit.register(slope)
"""
    command = [sys.executable, "-W", "ignore", "-c", program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout.split(), done.stderr) == (["3.0"] * 3, "")
