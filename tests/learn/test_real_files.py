"""Public data sets with certified or independently computed answers."""

import json

import numpy as np
import pytest

from slopewise import fit
from slopewise.cli.options import parse
from slopewise.cli.source import load
from slopewise.document.outcome import outcome

NIST = ["Norris", "Pontius", "NoInt1", "Longley", "Filip", "Wampler1", "Wampler5"]


@pytest.fixture
def cases(shared_data, monkeypatch):
    monkeypatch.chdir(shared_data)
    return json.loads((shared_data / "expected.json").read_text())


def result_of(case, **options):
    return outcome(load(parse(["fit", case["file"], *case["options"]])[1]).with_options(**options))


@pytest.mark.parametrize("name", NIST)
@pytest.mark.parametrize("scale", [True, False])
def test_nist_to_nine_digits(cases, name, scale):
    (case,) = (case for case in cases if case["file"] == f"nist/{name}.csv")
    found = result_of(case, scale=scale).coefficients
    np.testing.assert_allclose(found, case["expect"]["coefficients"], rtol=2e-9)


def test_large_residuals_cost_no_digits_in_any_order_of_rows():
    """Wampler's construction: sixth differences are orthogonal to every quintic."""
    x, random = np.arange(21.0), np.random.default_rng(0)
    residuals = np.convolve(random.integers(-(10**6), 10**6, 15), [1, -6, 15, -20, 15, -6, 1])
    y = np.polyval(np.ones(6), x) + residuals
    for _ in range(10):
        rows = random.permutation(21)
        found = fit(x[rows], y[rows], degree=5, method="exact").coefficients
        np.testing.assert_allclose(found, np.ones(6), rtol=5e-9)


def test_default_descent_reaches_each_known_answer(cases):
    for case in cases:
        expect = case["expect"]
        if "--method" not in case["options"] or "Filip" in case["file"] or "spam" in case["file"]:
            continue
        result = result_of(case, method=None)
        assert result.status == expect.get("status", "converged"), case
        if "coefficients" in expect:
            np.testing.assert_allclose(result.coefficients, expect["coefficients"], rtol=1.01e-6)


def test_default_sgd_comes_within_its_tolerance(cases):
    for case in cases:
        hard = ("Filip", "spam", "Wampler1")  # two ravines, and a least J of 0
        if "coefficients" in case["expect"] and not any(name in case["file"] for name in hard):
            result = result_of(case, method="sgd")
            assert result.status == "converged", case
            assert result.loss <= result_of(case).loss * (1 + 1e-4), case


def test_default_descent_sorts_spam_and_says_why_it_stops_short(cases):
    (case,) = (case for case in cases if "spam" in case["file"])
    result = result_of(case, method=None)
    assert result.status == "step-limit"
    assert result.accuracy > 0.931
    assert any("ravine" in note for note in result.notes)
    np.testing.assert_allclose(result_of(case).coefficients, case["expect"]["coefficients"], 1e-7)
