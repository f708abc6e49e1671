"""From arrays to a result, against the usual libraries doing the same work."""

import time
import warnings
from functools import partial

import numpy as np
from sklearn import linear_model as sk
from statsmodels.nonparametric.smoothers_lowess import lowess

from slopewise import fit
from slopewise.data.assemble import assemble
from slopewise.data.edits import Revision
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage
from slopewise.learn.watch.landscape import Plane, landscapes

PASSES = 20
warnings.simplefilter("ignore")


def made_up(rows, features):
    """Features, numbers and overlapping classes, from a fresh seed."""
    random = np.random.default_rng()
    x = random.standard_normal((rows, features))
    weights = random.standard_normal(features)
    y = x @ (2 * weights / np.linalg.norm(weights)) + 0.5 + random.standard_normal(rows)
    return x, y, (y > 0).astype(float)


def compare(what, ours, theirs, target=2):
    """The best of a few alternating turns each, so that both meet the same machine."""
    best, began = [np.inf, np.inf], time.perf_counter()
    for _ in range(4):
        for index, work in enumerate((ours, theirs)):
            time.sleep(0.12)  # the other's BLAS threads spin so long before they sleep
            turn_ends = time.perf_counter() + 0.1
            while (start := time.perf_counter()) < turn_ends:
                work()
                best[index] = min(best[index], time.perf_counter() - start)
        if time.perf_counter() - began > 8:
            break
    return what, best[1] / best[0], ">=", target, f"{1e3 * best[0]:.3g} ms, {1e3 * best[1]:.3g} ms"


def stochastic():
    fit([1, 2], [0, 1], model="perceptron")
    for rows, features in (
        (400, 2),
        (10_000, 10),
        (100_000, 1),
        (100_000, 100),
        (10**6, 3),
        (10**7, 2),
    ):
        x, numbers, classes = made_up(rows, features)
        for order in ("file", "shuffle"):
            alike = {
                "max_iter": PASSES,
                "tol": None,
                "shuffle": order == "shuffle",
                "penalty": None,
            }
            steady = {**alike, "learning_rate": "constant", "eta0": 0.001}
            for model, y, rate, rival in (
                ("perceptron", classes, 1, sk.Perceptron(**alike)),
                ("linear", numbers, 0.001, sk.SGDRegressor(**steady)),
                ("logistic", classes, 0.001, sk.SGDClassifier("log_loss", **steady)),
            ):
                options = {"method": "sgd", "rate": rate, "order": order, "scale": False}
                ours = partial(fit, x, y, model=model, steps=PASSES * rows, tolerance=0, **options)
                what = f"{model} SGD, {order}, {rows:,} x {features}"
                yield compare(what, ours, partial(rival.fit, x, y))


def direct():
    for rows, features in ((500_000, 1), (500_000, 10), (500_000, 100), (5 * 10**6, 3)):
        x, numbers, classes = made_up(rows, features)
        ours = partial(fit, x, numbers, method="exact")
        yield compare(
            f"exact, {rows:,} x {features}", ours, partial(sk.LinearRegression().fit, x, numbers)
        )
        ours = partial(fit, x, classes, method="newton")
        exact, rows_found = np.array(ours().coefficients), []
        for solver in ("lbfgs", "newton-cholesky", "newton-cg"):
            for tolerance in 10.0 ** -np.arange(4, 13):  # the loosest that gets six digits
                rival = sk.LogisticRegression(C=np.inf, solver=solver, tol=tolerance).fit(
                    x, classes
                )
                if (
                    np.abs(np.append(rival.intercept_, rival.coef_) - exact).max()
                    < 1e-6 * np.abs(exact).max()
                ):
                    what = f"newton against {solver}, {rows:,} x {features}"
                    rows_found.append(compare(what, ours, partial(rival.fit, x, classes)))
                    break
        yield min(rows_found, key=lambda row: row[1])


def batch_step():
    for rows, features in (
        (400, 2),
        (100_000, 2),
        (100_000, 4),
        (100_000, 10),
        (10_000, 100),
        (100_000, 100),
        (10**7, 2),
    ):
        x, numbers, classes = made_up(rows, features)
        steps = max(4, 10**7 // (rows * features))
        for model, y in (("linear", numbers), ("logistic", classes)):
            stage = Stage(Revision(assemble(x, y)), Settings(model, rate=0.1))
            start, design = stage.start(), stage.problem.design.x

            def one_liner(design=design, y=y, model=model, steps=steps):
                theta = np.zeros(design.shape[1])
                for _ in range(steps):
                    if model == "linear":
                        theta -= 0.1 / len(y) * (design.T @ (design @ theta - y))
                    else:
                        theta -= (
                            0.1 / len(y) * (design.T @ (1 / (1 + np.exp(-(design @ theta))) - y))
                        )

            ours = partial(stage.stepper.advance, start, steps)
            yield compare(f"{model} batch step, {rows:,} x {features}", ours, one_liner)


def local_curve():
    random = np.random.default_rng()
    x = random.uniform(0, 10, 100_000)
    y, queries = np.sin(x) + random.normal(0, 0.3, len(x)), np.linspace(0, 10, 400)
    # A tricube over 30% of the range has the standard deviation 0.38 × 1.5.
    ours = partial(fit, x, y, model="local", tau=0.57, at=queries)
    theirs = partial(lowess, y, x, frac=0.3, it=0, xvals=queries)
    yield compare("local curve, 100,000 points, 400 queries", ours, theirs)


def first_landscape():
    x, _, y = made_up(100_000, 1)
    problem = Stage(Revision(assemble(x, y)), Settings("logistic")).problem
    plane, ends = Plane.of_weights(np.zeros(2), (0, 1)), np.array([[-5.0, -5], [5, 5]])
    signed = problem.design.x * (1 - 2 * y[:, None])

    def plain_grid():
        axis = np.linspace(-5, 5, 100)
        return [np.logaddexp(0, signed @ (a, b)).mean() for a in axis for b in axis]

    def first():
        return next(filter(None, landscapes(problem, plane, *ends)))

    first()
    yield compare("first loss landscape, logistic, 100,000 points", first, plain_grid, 20)
