"""Inputs that break other tools, each with others of its kind."""

import math
import tracemalloc

import numpy as np
import pytest
from learn.cases import PAIRS, sample, stage_of

from slopewise import InputError, fit
from slopewise.learn.design import NotEnoughData
from slopewise.learn.optimum import optimum_of

SIZES, PRICES = [1000, 2000, 3000], [200, 300, 400]


def mentions(result, words):
    return any(words in note for note in result.notes)


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (1, 2), ("no", "yes"), (False, True)])
def test_the_perceptron_reads_any_two_labels_as_minus_and_plus_one(labels):
    whole = fit([1, 3], labels, model="perceptron", order="file")
    assert (whole.status, whole.coefficients, whole.updates) == ("converged", [-4, 2], 10)
    one_pass = fit([1, 3], labels, model="perceptron", order="file", steps=2)
    assert (one_pass.updates, one_pass.wrong) == (2, 1)


def test_a_rate_above_the_limit_diverges_and_names_the_limit():
    result = fit(SIZES, PRICES, scale=False, rate=0.01)
    assert result.status == "diverged"
    assert np.isfinite([*result.coefficients, result.loss, result.r2]).all()
    assert mentions(result, "α must be below 4.28e-7")


@pytest.mark.parametrize("rate", [2.1, 100, 1e100, 1e300])
@pytest.mark.parametrize("options", [{}, {"method": "sgd"}, {"tolerance": 0}, {"stop": "change"}])
def test_divergence_is_named_however_the_run_would_stop(rate, options):
    result = fit(SIZES, PRICES, rate=rate, **options)
    assert result.status == "diverged"
    assert math.isfinite(result.loss)


@pytest.mark.parametrize("unit", [1, 1e-12, 1e12, -1e-60, 1e60])
@pytest.mark.parametrize("y_unit", [1, 1e-30, 1e30])
def test_coefficients_are_in_the_users_units(unit, y_unit):
    result = fit(np.multiply(SIZES, unit), np.multiply(PRICES, y_unit))
    assert (result.status, result.notes) == ("converged", [])
    np.testing.assert_allclose(result.coefficients, [100 * y_unit, 0.1 * y_unit / unit], 1e-6)
    scaled = [300 * y_unit, math.copysign(81.649658 * y_unit, unit)]
    np.testing.assert_allclose(result.scaled_coefficients, scaled, 1e-5)


@pytest.mark.parametrize("scale", [True, False])
def test_a_tiny_rate_is_not_convergence(scale):
    result = fit(SIZES, PRICES, rate=1e-12, scale=scale)
    assert result.status == "step-limit"
    assert mentions(result, "too small")
    assert (
        fit(SIZES, PRICES, rate=1e-12 if scale else 1e-15, scale=scale, stop="change").status
        == "stalled"
    )


def test_repeated_columns_get_the_least_norm():
    result = fit([[1, 1], [2, 2], [3, 3]], [3, 5, 7], method="exact")
    assert mentions(result, "rank 2 of 3")
    assert result.coefficients == pytest.approx([1, 1, 1], 1e-12)
    assert result.loss < 1e-28


@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize("unit", [1, 1e-9, 0.1])
@pytest.mark.parametrize("method", ["exact", "batch"])
def test_a_dependent_column_is_found_through_its_rounding(offset, unit, method):
    x, y = sample("linear", features=3)
    x = (x + offset) * unit
    result = fit(np.column_stack([x, 0.3 * x[:, 0] - x[:, 2]]), y, method=method)
    assert result.status == "converged"
    assert mentions(result, "rank 4 of 5: x₁, x₃ and x₄")
    assert result.loss == pytest.approx(fit(x, y, method="exact").loss, 1e-5)


@pytest.mark.parametrize("value", [0.1, 0, -7, 1e30, 1e-30])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("method", ["exact", "batch"])
def test_a_constant_column_gets_no_weight(value, scale, method):
    x = [[1, value], [2, value], [3, value]]
    result = fit(x, [3, 5, 7], method=method, scale=scale, init="random")
    assert result.coefficients == pytest.approx([1, 2, 0], 1e-6)
    assert result.coefficients[2] == 0
    assert result.notes == ["x₂ is constant, like the bias, so its weight is 0."]


def test_a_constant_column_can_be_the_bias():
    result = fit([[1, 0.1], [2, 0.1], [3, 0.1]], [3, 5, 7], bias=False)
    assert (result.coefficients, result.notes) == (pytest.approx([2, 10], 1e-6), [])


@pytest.mark.parametrize(
    "x", [[1e-12, 2e-12, 3e-12], [1e-100, 2e-100, 3e-100], [1e15, 1e15 + 8, 1e15 + 16]]
)
def test_a_column_that_varies_a_little_is_not_constant(x):
    result = fit(x, [3, 5, 7], method="exact", at=x)
    assert (result.predictions, result.notes) == (pytest.approx([3, 5, 7]), [])


@pytest.mark.parametrize("middle", [2021, -2021, 1.7e9, 0])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("degree", [4, 6])
def test_powers_of_years_keep_their_digits(middle, scale, degree):
    x, y = middle + np.arange(-3, 4), np.arange(-3, 4) ** 4
    result = fit(x, y, degree=degree, method="exact", scale=scale, at=x)
    np.testing.assert_allclose(result.predictions, y, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (2**-40, 0), (2**40, 0), (1, 2**30)])
@pytest.mark.parametrize("tau", [0.1, 1e-9])
def test_local_regression_far_from_the_data(unit, offset, tau):
    x = np.array([0, 1, 10, 11])
    result = fit(x * unit + offset, x, model="local", tau=tau * unit, at=[5.5 * unit + offset])
    assert result.predictions == pytest.approx([5.5])
    assert mentions(result, "No data is near")


@pytest.mark.parametrize(
    ("score", "losses"),
    [
        (40, (40, 4.248354255e-18)),
        (-40, (4.248354255e-18, 40)),
        (1e4, (1e4, 0)),
        (0, (math.log(2),) * 2),
    ],
)
def test_the_logistic_loss_neither_overflows_nor_cancels(score, losses):
    for label, loss in enumerate(losses):
        # The second example is so far on its own side that its loss is 0.
        x = [[1, 0], [0, 1 if label == 0 else -1]]
        shape = {"bias": False, "scale": False, "cost": "sum", "steps": 0}
        result = fit(x, [label, 1 - label], model="logistic", init=(score, 1e4), **shape)
        assert result.loss == pytest.approx(loss, rel=1e-9, abs=0)


def test_the_softmax_loss_neither_overflows_nor_cancels():
    stage = stage_of(np.eye(3), [0, 1, 2], model="logistic", bias=False, scale=False)
    assert stage.problem.cost(40 * np.eye(3)) == pytest.approx(2 * math.exp(-40), rel=1e-9, abs=0)
    assert stage.problem.cost(-1e4 * np.eye(3)) == pytest.approx(1e4 + math.log(2))


SEPARABLE = {
    "two points": ([-1, 1], [0, 1]),
    "tiny": ([-1e-20, 1e-20], [0, 1]),
    "far off": ([1e9, 1e9 + 1, 1e9 + 2, 1e9 + 3], [1, 1, 0, 0]),
    "ties on the boundary": ([-1, 0, 0, 1], [0, 0, 1, 1]),
    "one class of three": ([0, 1, 2, 3, 9, 10], [0, 1, 0, 1, 2, 2]),
    "a rare flag": ([[0, 0], [1, 0], [2, 0], [3, 0], [1, 1]], [0, 1, 0, 1, 1]),
    "more weights than points": (np.eye(3), [0, 1, 1]),
}


@pytest.mark.parametrize("kind", SEPARABLE)
@pytest.mark.parametrize("method", ["batch", "sgd", "newton"])
def test_separable_classes_have_no_logistic_optimum(kind, method):
    result = fit(*SEPARABLE[kind], model="logistic", method=method)
    assert result.status == "no-optimum"
    assert result.steps < 10**6
    assert mentions(result, "separable")
    assert (result.accuracy == 1) != mentions(result, "in part")
    assert np.abs(result.scaled_coefficients).max() < 100
    assert fit(*SEPARABLE[kind], model="logistic", method=method, l2=0.1).status == "converged"


@pytest.mark.parametrize("method", ["batch", "newton"])
def test_a_penalty_gives_separable_classes_an_optimum(method):
    result = fit([-1, 1], [0, 1], model="logistic", method=method, l2=0.1)
    assert result.coefficients == pytest.approx([0, 1.6335], abs=5e-5)


@pytest.mark.parametrize("gap", [1e-2, 1e-4, 1e-6])
def test_classes_that_barely_overlap_have_an_optimum(gap):
    x = [-2, -1, gap, -gap, 1, 2]
    assert fit(x, [0, 0, 0, 1, 1, 1], method="newton").status == "converged"
    assert fit(x, [0, 0, 1, 0, 1, 1], method="newton").status == "no-optimum"


def test_one_stray_among_many_rows_decides_whether_there_is_an_optimum():
    x = np.linspace(-1, 1, 12_000)
    y = (x > 0) * 1.0
    assert fit(x, y, method="newton").status == "no-optimum"
    y[-1] = 0
    assert fit(x, y, method="newton").status == "converged"


@pytest.mark.parametrize(("model", "method"), [*PAIRS, ("local", None)])
def test_too_little_data_says_what_to_add(model, method):
    cases = [([], [], "no points"), ([1], [1], "only one point")]
    if model not in ("linear", "local"):
        cases.append(([1, 2, 3], [1, 1, 1], "another class"))
    for x, y, words in cases:
        with pytest.raises(NotEnoughData, match=words):
            fit(x, y, model=model, method=method)


@pytest.mark.parametrize("gap", [None, np.nan, "", " "])
def test_a_row_with_a_gap_is_left_out(gap):
    for x, y in (([1, 2, 3], [2, gap, 6]), ([1, gap, 3], [2, 4, 6])):
        result = fit(x, y)
        assert (result.rows, result.coefficients) == (2, pytest.approx([0, 2], 1e-6))
        assert mentions(result, "1 row was left out")


def test_the_four_houses():
    x, y = [[2104, 3], [1416, 3], [1536, 3], [852, 2]], [400, 232, 315, 178]
    for method, digits in (("exact", 2e-8), ("batch", 1.1e-6)):
        expected = [77.41273101, 0.21450008, -41.08339915]
        assert fit(x, y, method=method).coefficients == pytest.approx(expected, digits)


@pytest.mark.parametrize(
    ("rows", "columns", "options", "words"),
    [
        (50, 40, {"degree": 12}, "Degree 12 on 40 features"),
        (50, 2001, {}, "2,001 columns"),
        (200_000, 4, {"degree": 13}, "Lower the degree"),
        (20_000, 3, {"degree": 15, "model": "logistic"}, "10 classes"),
        (50, 101, {"model": "local"}, "101 features"),
    ],
)
def test_limits_are_refused_before_memory_is_spent(rows, columns, options, words):
    x, y = np.random.default_rng(0).random((rows, columns)), np.arange(rows) % 10
    fit([1, 2, 3], [1, 2, 4], steps=0)  # loads the compiled code
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=words):
            fit(x, y, **options)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("offset", [1e5, -1e9, 1e12])
@pytest.mark.parametrize("penalty", [{"l2": 0.05}, {"l2": 0, "l1": 0.02}], ids=["l2", "l1"])
@pytest.mark.parametrize(
    ("model", "method"), [("linear", "exact"), ("logistic", "newton"), ("svm", "batch")]
)
def test_an_offset_changes_no_unscaled_penalised_weight(offset, penalty, model, method):
    x, y = sample(model, features=3)
    x, options = (
        np.round(64 * x) / 64,
        {"model": model, "method": method, "scale": False, **penalty},
    )
    near, far = (stage_of(each, y, **options) for each in (x, x + offset))
    expected = optimum_of(near.problem).theta[0, 1:]
    np.testing.assert_allclose(optimum_of(far.problem).theta[0, 1:], expected, 1e-7)
    if model != "svm":
        result = fit(x + offset, y, **options)
        assert (result.status, result.coefficients[1:]) == ("converged", pytest.approx(expected))


@pytest.mark.parametrize(
    ("degree", "least"),
    [(2, 0.1128694382794155), (3, 0.08610058871453911), (4, 0.040372771467213596)],
)
def test_the_lasso_on_raw_powers_of_years(degree, least):
    """The least J is from every pattern of signs, solved to 80 digits."""
    x = np.arange(2000, 2025)
    result = fit(x, np.sin(x / 4), degree=degree, method="exact", scale=False, l1=0.01)
    assert result.loss == pytest.approx(least, 1e-8)
