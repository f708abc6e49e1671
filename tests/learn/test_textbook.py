"""Every rule matches a naive loop, iterate for iterate."""

from itertools import islice, product

import numpy as np
import pytest
from learn import textbook
from learn.cases import DESCENTS, iterates, sample, stage_of

from slopewise import fit
from slopewise.learn.algorithms import OPTIMIZERS

ROWS = 11
PENALTIES = [(0, 0), (0.3, 0), (0, 0.05), (0.3, 0.05)]


def order_of(count, seed, lap):
    """As the training loop leaves it behind."""
    stage = stage_of(np.arange(count), np.arange(count), method="sgd", seed=seed, tolerance=0)
    stage.stepper.advance(stage.start(), lap * count + 1)
    return stage.stepper.scratch.order[:count].tolist()


ORDERS = {}


def batches(size, order, steps):
    found = []
    while len(found) < steps:
        lap = len(found) // -(-ROWS // size)
        rows = list(range(ROWS))
        if order == "shuffle":
            rows = ORDERS.get(lap) or ORDERS.setdefault(lap, order_of(ROWS, 5, lap))
        found += [rows[first : first + size] for first in range(0, ROWS, size)]
    return found[:steps]


def setting(model, classes, degree=1, bias=True, scale=True, **options):
    x, y = sample(model, ROWS, classes=classes)
    task = "classes" if classes > 2 else None
    shape = {"degree": degree, "bias": bias, "scale": scale}
    stage = stage_of(x, y, task, model=model, seed=5, tolerance=0, **shape, **options)
    penalties = {name: options[name] for name in ("cost", "l2", "l1") if name in options}
    design, targets = textbook.features(x, **shape), textbook.targets(y, classes)
    return stage, textbook.Cost(model, design, targets, bias=bias, **penalties)


def assert_same(states, expected, why):
    expected = np.array(list(islice(expected, len(states) - 1)))
    found = np.array([state.theta for state in states[1:]])
    assert np.ptp(found, axis=0).max() > 0, why
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-11, err_msg=str(why))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("model", "method"), DESCENTS)
def test_descent(model, method, optimizer):
    size, random = {"batch": ROWS, "sgd": 1, "minibatch": 4}[method], np.random.default_rng(0)
    for classes, cost, (l2, l1) in product((2, 3), ("mean", "sum"), PENALTIES):
        options = {
            "cost": cost,
            "l2": l2,
            "l1": l1,
            "order": str(random.choice(["file", "shuffle"])),
            "schedule": str(random.choice(["constant", "decay"])),
            "bias": bool(random.integers(2)),
            "scale": bool(random.integers(2)),
        }
        options["degree"] = int(random.integers(1, 3)) if options["scale"] else 1
        rule = {"method": method, "optimizer": optimizer, "rate": 0.004, "batch_size": 4}
        stage, j = setting(model, classes, init="random", **rule, **options)
        states, decay = iterates(stage, 25), stage.rule.descent.decay
        assert len(states) == 26
        assert (decay > 0) == (options["schedule"] == "decay")
        plan = batches(size, options["order"], 25)
        assert_same(
            states, textbook.descent(j, states[0].theta, plan, 0.004, optimizer, decay), options
        )
        assert stage.problem.cost(states[-1].theta) == pytest.approx(j(states[-1].theta), rel=1e-11)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize(("l2", "l1"), PENALTIES)
def test_line_search(model, l2, l1):
    for classes, cost in product((2, 3), ("mean", "sum")):
        stage, j = setting(model, classes, schedule="search", rate=7.0, cost=cost, l2=l2, l1=l1)
        states = iterates(stage, 6)
        assert_same(states, textbook.line_search(j, states[0].theta, 7.0), (classes, cost))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("init", ["zeros", "random"])
def test_newton(classes, init):
    for cost in ("mean", "sum"):
        stage, j = setting("logistic", classes, method="newton", l2=0.02, cost=cost, init=init)
        states = iterates(stage, 6)
        assert_same(states, textbook.newton(j, states[0].theta), cost)


@pytest.mark.parametrize("l2", [0, 0.3])
def test_normal_equations(l2):
    for classes, bias, scale, degree in product((2, 3), (True, False), (True, False), (1, 2)):
        stage, j = setting(
            "linear", classes, degree, bias, scale, method="exact", l2=l2, cost="sum"
        )
        expected = np.linalg.solve(j.x.T @ j.x + l2 * np.diag(j.is_weight), j.x.T @ j.t).T
        end = stage.finish(stage.start())
        assert (end.status, end.step) == ("converged", 1)
        np.testing.assert_allclose(stage.as_shown(end.theta), expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize("tau", [0.7, 3.0])
def test_local_regression(features, tau):
    x, y = sample("local", 80, features)
    y, queries = y + np.sin(2 * x[:, 0]), x[:7] + 0.1
    expected = [textbook.local_line(x, y, query, tau) for query in queries]
    assert fit(x, y, model="local", tau=tau, at=queries).predictions == pytest.approx(
        expected, 1e-9
    )


@pytest.mark.parametrize("count", [2, 11, 64, 65, 1000])
def test_each_pass_meets_each_example_once(count):
    assert sorted(order_of(count, 3, 2)) == list(range(count))


def test_the_order_is_fair_and_new_for_each_pass_and_seed():
    stage = stage_of(np.arange(5), np.arange(5), method="sgd", tolerance=0)
    state, seen = stage.start(), []
    for _ in range(2400):
        state = stage.stepper.advance(state, 5)
        seen.append(stage.stepper.scratch.order[:5].tolist())
    assert len(np.unique(seen, axis=0)) == 120
    shares = (np.array(seen)[:, :, None] == np.arange(5)).mean(axis=0)  # of each row at each place
    np.testing.assert_allclose(shares, 0.2, atol=0.035)
    assert order_of(50, 1, 0) != order_of(50, 2, 0)
