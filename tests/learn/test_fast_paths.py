"""Each shortcut for speed gives what the plain way gives."""

import numba
import numpy as np
import pytest

from slopewise import fit
from slopewise.learn import exponential
from slopewise.learn.summary import summarise


def test_the_exponential_is_right_to_two_units_in_the_last_place():
    exp = numba.njit(lambda value: exponential.exp(value))
    values = np.append(
        np.random.default_rng(0).uniform(-708, 709, 20_000), np.linspace(-2, 2, 4001)
    )
    found = np.array([exp(value) for value in values])
    assert (np.abs(found - np.exp(values)) <= 2 * np.spacing(np.exp(values))).all()
    assert [exp(value) for value in (0.0, -800.0, -np.inf, 800.0, np.inf)] == [
        1,
        0,
        0,
        np.inf,
        np.inf,
    ]
    assert np.isnan(exp(np.nan))


@pytest.mark.parametrize("features", [1, 2, 3, 4, 5, 6, 7, 12])
@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_every_width_takes_the_textbook_steps(features, method):
    random = np.random.default_rng(features)
    x, y = random.normal(size=(1301, features)), random.integers(0, 2, 1301)
    design, theta = np.insert(x, 0, 1, axis=1), np.zeros(features + 1)
    for step in range(25):
        rows = [step] if method == "sgd" else slice(None)
        slopes = 1 / (1 + np.exp(-design[rows] @ theta)) - y[rows]
        theta -= 0.3 * slopes @ design[rows] / len(slopes)
    result = fit(x, y, method=method, rate=0.3, steps=25, tolerance=0, scale=False, order="file")
    assert result.coefficients == pytest.approx(theta, rel=1e-11)
    assert result.loss == pytest.approx(
        np.logaddexp(0, (1 - 2 * y) * (design @ theta)).mean(), rel=1e-12
    )


@pytest.mark.parametrize("offset", [0, 1e9])
def test_pooled_summaries_keep_their_digits(offset):
    x = np.random.default_rng(1).normal(size=(20_011, 3)).cumsum(axis=0) + offset
    summary = summarise(x)
    assert summary.deviation == pytest.approx((x - offset).std(axis=0), rel=1e-12)
    assert summary.mean == pytest.approx(x.mean(axis=0), rel=1e-13)
    assert np.array_equal([summary.low, summary.high], [x.min(axis=0), x.max(axis=0)])


@pytest.mark.parametrize("tau", [0.05, 0.4, 30])
@pytest.mark.parametrize("spread", ["normal", "lognormal", "whole", "years"])
def test_a_binned_local_fit_is_the_direct_one(spread, tau):
    random = np.random.default_rng(2)
    x = random.normal(size=30_000)
    x = {"normal": x, "lognormal": np.exp(x / 2), "whole": np.rint(2 * x) / 8, "years": x + 2000}[
        spread
    ]
    y = np.sin(3 * x) + random.normal(0, 0.2, len(x))
    queries = np.quantile(x, [0, 0.001, 0.2, 0.5, 0.77, 0.999, 0.9999]) + 0.01
    direct = [np.polyfit(x - q, y, 1, w=np.exp(-((x - q) ** 2) / (4 * tau**2)))[1] for q in queries]
    found = fit(x, y, model="local", tau=tau, at=queries).predictions
    assert found == pytest.approx(direct, rel=1e-8, abs=1e-9)
