"""What every row of the algorithm table must do."""

from itertools import product

import numpy as np
import pytest
from learn import textbook
from learn.cases import ALGORITHMS, PAIRS, iterates, name_of, sample, stage_of
from scipy.optimize import linprog
from sklearn.linear_model import ElasticNet, LogisticRegression, Perceptron, Ridge
from sklearn.svm import SVC
from statsmodels.api import OLS, Logit, MNLogit

from slopewise import fit
from slopewise.learn.optimum import optimum_of

every_algorithm = pytest.mark.parametrize("options", ALGORITHMS, ids=name_of)


def differences(function, theta):
    nudges = 1e-6 * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([(function(theta + h) - function(theta - h)) / 2e-6 for h in nudges])


@pytest.mark.parametrize("model", ["linear", "logistic", "perceptron", "svm"])
def test_derivatives_match_differences(model):
    for classes, cost, l2 in product((2, 4), ("mean", "sum"), (0, 0.2)):
        x, y = sample(model, classes=classes)
        task = "classes" if classes > 2 else None
        stage = stage_of(x, y, task, model=model, cost=cost, l2=l2, degree=2, init="random")
        problem, theta = stage.problem, stage.start().theta
        gradient = problem.gradient(theta).ravel()
        np.testing.assert_allclose(gradient, differences(problem.cost, theta), 1e-5, 1e-6)
        if stage.settings.row.smooth:
            same, hessian = problem.derivatives(theta)
            np.testing.assert_allclose(same, gradient, 1e-12, 1e-12)
            expected = differences(problem.gradient, theta).reshape(hessian.shape)
            np.testing.assert_allclose(hessian, expected, 1e-5, 1e-6)


@every_algorithm
def test_the_seed_alone_decides_the_run(options):
    x, y = sample(options["model"])
    first, again, other = (
        fit(x, y, init="random", seed=seed, steps=70, test_share=0.2, **options)
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first.coefficients != other.coefficients


@every_algorithm
def test_degenerate_data_gives_finite_weights(options):
    for x, y in (
        ([[1, 2]] * 4, [0, 1, 0, 1]),
        (np.zeros((4, 2)), [0, 1, 1, 1]),
        ([[1, 2, 3, 4], [4, 3, 2, 0]], [0, 1]),
        ([[1, 2], [2, 4], [3, 6], [4, 8]], [0, 1, 0, 1]),
    ):
        for bias in (True, False):
            result = fit(x, y, steps=40, bias=bias, **options)
            assert result.status != "diverged"
            assert np.isfinite([*result.coefficients, result.loss]).all()


@pytest.mark.parametrize("method", ["batch", "sgd", "minibatch", "exact"])
@pytest.mark.parametrize("level", [0, 5, 1e-20])
def test_a_constant_target_is_fitted(method, level):
    result = fit([1, 2, 4], [level] * 3, method=method, init="random")
    assert result.status == "converged"
    assert result.coefficients == pytest.approx([level, 0], abs=1e-4)


def least_hinge_with_l1(z, signs, l1):
    rows, width = z.shape
    margins = np.column_stack([signs, signs[:, None] * z, -signs[:, None] * z, np.eye(rows)])
    costs = [0, *[l1] * (2 * width), *[1 / rows] * rows]
    bounds = [(None, None)] + [(0, None)] * (2 * width + rows)
    found = linprog(costs, -margins, -np.ones(rows), bounds=bounds).x
    return np.append(found[0], found[1 : width + 1] - found[width + 1 : 2 * width + 1])


def oracle(model, design, y, classes, l2, l1):
    """θ at the optimum of the mean cost, by another library."""
    z, rows, strength = design[:, 1:], len(y), l1 + l2
    if model == "svm":
        signs = 2 * textbook.targets(y, classes).T - 1
        if not l2:
            return np.array([least_hinge_with_l1(z, each, l1) for each in signs])
        fits = [SVC(kernel="linear", C=1 / (l2 * rows), tol=1e-9).fit(z, each) for each in signs]
        return np.array([np.append(each.intercept_, each.coef_) for each in fits])
    if not strength and model == "linear":
        return OLS(y, design).fit().params[None]
    if not strength and classes == 2:
        return Logit(y, design).fit(disp=0, tol=1e-13).params[None]
    if not strength:
        return np.vstack([np.zeros(design.shape[1]), MNLogit(y, design).fit(disp=0).params.T])
    exact = {"l1_ratio": l1 / strength, "tol": 1e-13, "max_iter": 10**6}
    if model == "linear":
        found = ElasticNet(strength, **exact) if l1 else Ridge(l2 * rows)
    else:
        solver = "saga" if l1 else "newton-cholesky"
        found = LogisticRegression(C=1 / (strength * rows), solver=solver, random_state=0, **exact)
    found.fit(z, y)
    return np.column_stack([np.atleast_1d(found.intercept_), np.atleast_2d(found.coef_)])


@pytest.mark.parametrize(
    "options", [a for a in ALGORITHMS if a["model"] != "perceptron"], ids=name_of
)
def test_converged_means_at_another_librarys_optimum(options):
    model, is_svm = options["model"], options["model"] == "svm"
    by_cost = is_svm or options.get("method") in ("sgd", "minibatch")
    # From single examples these two damp the largest gradients, and settle beside the optimum.
    is_biased = options.get("method") == "sgd" and options["optimizer"] in ("rmsprop", "adam")
    is_quick = options.get("optimizer", "plain") == "plain"
    penalties = [(0.05, 0), (0, 0.03)] + [(0, 0), (0.05, 0.03)] * (not is_svm)
    for classes, (l2, l1) in product((2,) if model == "linear" else (2, 3), penalties):
        x, y = sample(model, 90, 3, classes)
        design = textbook.features(x)
        best = oracle(model, design, y, classes, l2, l1)
        cost = textbook.Cost(model, design, textbook.targets(y, classes), l2=l2, l1=l1)
        steps = None if is_quick else 60_000 if options["method"] == "sgd" else 6000
        result = fit(x, y, l2=l2, l1=l1, steps=steps, **options)
        theta, why = np.atleast_2d(result.scaled_coefficients), (classes, l2, l1)
        assert result.loss == pytest.approx(cost(theta), 1e-10)
        assert result.loss <= cost(best) * (1.05 if is_biased else 1.02), why
        assert result.status == "converged" or not is_quick, why
        if result.status == "converged" and by_cost:
            assert result.loss <= cost(best) * (1 + 1e-4), why
        elif result.status == "converged":
            if classes > 2:  # softmax sees only differences
                theta, best = theta - theta[0], best - best[0]
            np.testing.assert_allclose(theta, best, 1e-5, 3e-6, err_msg=str(why))


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_svms_optimum_is_the_linear_programmes(unit, classes):
    x, y = sample("svm", 70, 3, classes)
    design = textbook.features(x * unit + 10 * unit, scale=False)
    cost = textbook.Cost("svm", design, textbook.targets(y, classes), l1=0.02 * unit)
    stage = stage_of(design[:, 1:], y, model="svm", l2=0, l1=0.02 * unit, scale=False)
    least = cost(oracle("svm", design, y, classes, 0, 0.02 * unit))
    assert optimum_of(stage.problem).cost == pytest.approx(least, 1e-6)


@pytest.mark.parametrize(("model", "method"), [p for p in PAIRS if p[0] in ("linear", "logistic")])
def test_l1_gives_true_zeros(model, method):
    x, y = sample(model, 200, 1)
    x = np.column_stack([x, np.random.default_rng(1).standard_normal((200, 3))])
    _, used, *idle = fit(x, y, model=model, method=method, l1=0.15).coefficients
    assert used != 0
    assert idle == [0, 0, 0]


@pytest.mark.parametrize("optimizer", ["adagrad", "rmsprop", "adam"])
def test_a_first_example_with_no_gradient_does_not_let_l1_pin_a_weight(optimizer):
    x = np.arange(10.0)
    options = {"method": "sgd", "order": "file", "l1": 0.01, "steps": 20_000}
    assert fit(x, x, optimizer=optimizer, **options).r2 > 0.99


@pytest.mark.parametrize("classes", [2, 3])
def test_the_perceptron_is_scikit_learns(classes):
    x, y = sample("perceptron", classes=classes)
    other = Perceptron(max_iter=5, tol=None, shuffle=False).fit(x, y)
    found = fit(x, y, model="perceptron", order="file", steps=5 * len(y)).coefficients
    expected = np.column_stack([other.intercept_, other.coef_])
    np.testing.assert_allclose(np.atleast_2d(found), expected, 1e-9)


PERCEPTRONS = [a for a in ALGORITHMS if a["model"] == "perceptron"]


@pytest.mark.parametrize("options", PERCEPTRONS, ids=name_of)
def test_the_pocket_holds_the_best_iterate(options):
    for classes, l2, seed in product((2, 3), (0, 0.1), range(2)):
        x, y = sample("perceptron", 40, classes=classes, seed=seed)
        good = fit(x, y, model="logistic", method="newton", l2=0.01).coefficients
        init = np.ravel(good) if seed else "zeros"
        stage = stage_of(x, y, l2=l2, init=init, batch_size=8, tolerance=0, **options)
        states = iterates(stage, 120)
        wrong = [stage.predictor(state.theta).wrong(x, y).sum() for state in states]
        pocket = stage.pocket(stage.stepper.advance(states[0], 120))
        if wrong[-1] == min(wrong):
            assert pocket is None
        else:
            assert np.array_equal(pocket, states[np.argmin(wrong)].theta)


@pytest.mark.parametrize("options", PERCEPTRONS, ids=name_of)
def test_a_converged_perceptron_makes_no_mistake(options):
    for seed in range(25):
        x = np.random.default_rng(seed).standard_normal((5, 2))
        y = x[:, 0] > np.median(x[:, 0])
        result = fit(x, y, batch_size=2, seed=seed, **options)
        assert (result.status, result.wrong) == ("converged", 0)


def test_a_perceptron_that_cannot_stop_answers_from_its_pocket():
    result = fit([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], model="perceptron")
    assert (result.status, result.wrong) == ("step-limit", 1)


def test_a_narrow_margin_among_many_points_is_found():
    x = np.random.default_rng(0).uniform(-1, 1, (5000, 2))
    result = fit(x, x @ [1, 2] > 0.3, model="perceptron")
    assert (result.status, result.wrong) == ("converged", 0)


@pytest.mark.parametrize(
    "options", [a for a in ALGORITHMS if a.get("method") != "exact"], ids=name_of
)
def test_stopping_on_small_change_never_claims_convergence(options):
    for x, y in (sample(options["model"], 12), ([-2, -1, 1, 2], [0, 0, 1, 1])):
        result = fit(x, y, stop="change", tolerance=1e-3, steps=2000, **options)
        assert result.status in ("stalled", "step-limit", "no-optimum")


def test_a_run_stalls_at_the_first_pass_over_which_j_hardly_changes():
    stage = stage_of(*sample("linear"), stop="change", tolerance=1e-3)
    states = iterates(stage, 1000)
    costs = np.array([stage.problem.cost(state.theta) for state in states])
    assert states[-1].status == "stalled"
    assert np.flatnonzero(-np.diff(costs) <= 1e-3 * costs[:-1]).tolist() == [len(costs) - 2]
    assert fit([1, 2, 3], [2, 4, 6], stop="change").steps < 200  # J falls steadily to 0


@pytest.mark.parametrize(("model", "method"), [p for p in PAIRS if p[1] != "exact"])
def test_no_tolerance_never_stops_early(model, method):
    result = fit([-2, -1, 1, 2], [0, 0, 1, 1], model=model, method=method, tolerance=0, steps=300)
    assert result.steps == 300


@pytest.mark.parametrize("size", [3, 100, 1e4])
@pytest.mark.parametrize("classes", [2, 3])
def test_newton_arrives_from_where_the_curvature_has_vanished(size, classes):
    x, y = sample("logistic", classes=classes)
    init = size * np.random.default_rng(0).standard_normal(3 if classes == 2 else 9)
    result = fit(x, y, model="logistic", method="newton", init=init)
    assert result.status == "converged"
    assert result.loss == pytest.approx(fit(x, y, model="logistic", method="newton").loss, 1e-6)


def test_scores_are_those_of_statsmodels():
    x, y = sample("linear")
    result, other = fit(x, y, method="exact"), OLS(y, textbook.features(x)).fit()
    expected = (other.rsquared, other.llf, np.sqrt(other.ssr / len(y)))
    assert (result.r2, result.log_likelihood, result.sigma) == pytest.approx(expected)
    x, y = sample("logistic")
    result, other = fit(x, y, method="newton", at=x), Logit(y, textbook.features(x)).fit(disp=0)
    assert result.log_likelihood == pytest.approx(other.llf)
    assert result.probabilities == pytest.approx(other.predict())
    assert result.accuracy == pytest.approx(np.trace(other.pred_table()) / len(y))


def test_held_out_rows_are_scored_and_never_trained_on():
    x, y = sample("linear", 100)
    options = {"method": "exact", "test_share": 0.3, "seed": 4}
    split, result = stage_of(x, y, **options).problem.design.split, fit(x, y, **options)
    train, test = split.train_rows, split.test_rows
    assert sorted([*train, *test]) == list(range(100))
    alone = fit(x[train], y[train], method="exact", at=x[test])
    assert (result.rows, result.test_rows) == (70, 30)
    assert result.scaled_coefficients == alone.scaled_coefficients
    assert result.test_loss == pytest.approx(np.mean((alone.predictions - y[test]) ** 2) / 2)
