"""The numbers shown for a step reproduce that step."""

from itertools import pairwise, product

import numpy as np
import pytest
from learn import textbook
from learn.cases import ALGORITHMS, iterates, name_of, sample, stage_of

from slopewise.learn.account import account_of
from slopewise.learn.state import SQUARES, VELOCITY


def close(found, expected):
    np.testing.assert_allclose(found, expected, 1e-9, 1e-12)


def direction(optimizer, account):
    g, t = account.gradient, account.age
    v, r = account.memory_before[VELOCITY], account.memory_before[SQUARES]
    if optimizer in ("momentum", "nesterov"):
        return 0.9 * v + g if optimizer == "momentum" else g + 0.9 * (0.9 * v + g)
    if optimizer == "adam":
        v, r = (0.9 * v + 0.1 * g) / (1 - 0.9**t), (0.999 * r + 0.001 * g**2) / (1 - 0.999**t)
        return v / (np.sqrt(r) + 1e-8)
    r = {"adagrad": r + g**2, "rmsprop": 0.99 * r + 0.01 * g**2}.get(optimizer)
    return g if r is None else g / (np.sqrt(r) + 1e-8)


@pytest.mark.parametrize(
    "options", [a for a in ALGORITHMS if a.get("method") not in ("exact", "newton")], ids=name_of
)
def test_a_descent_step(options):
    model = options["model"]
    for classes, (cost, l2, share) in product((2, 3), [("mean", 0, 0), ("sum", 0.2, 0.2)]):
        x, y = sample(model, 11, classes=classes)
        task = "classes" if classes > 2 else None
        settings = {"cost": cost, "l2": l2, "test_share": share, "batch_size": 4, "scale": False}
        stage = stage_of(x, y, task, init="random", tolerance=0, **settings, **options)
        design, targets = textbook.features(x, scale=False), textbook.targets(y, classes)
        train = np.setdiff1d(range(11), stage.problem.design.split.test_rows)
        for before, after in pairwise(iterates(stage, 13)):
            account = account_of(stage, before)
            assert np.array_equal(account.after, after.theta)
            rows = account.rows if account.size < len(train) else train
            slopes = textbook.slopes(model, design[rows] @ before.theta.T, targets[rows])
            close(account.total, slopes.T @ design[rows])
            assert account.corrections == slopes.any(axis=1).sum()
            ridge = account.penalty_share * l2 * before.theta * [0, 1, 1]
            close(account.gradient, account.total * account.per_example + ridge)
            moved = account.rate * direction(options.get("optimizer"), account)
            close(account.after, account.before - moved)

            sizes = np.abs(slopes).max(axis=1) * np.linalg.norm(design[rows], axis=1)
            shown = [np.abs(term.slope).max() * np.linalg.norm(term.x) for term in account.terms]
            close(shown, np.sort(sizes)[::-1][:3])
            for term in account.terms:
                close(term.x, design[term.row])
                close(term.score, before.theta @ term.x)
                close(term.slope, textbook.slopes(model, term.score, targets[term.row]))
                if stage.settings.row.smooth:
                    close(term.slope, term.output - term.target)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_a_newton_step(scale, l2):
    x, y = sample("logistic")
    stage = stage_of(x, y, model="logistic", method="newton", scale=scale, l2=l2, init=(9, 4, -4))
    cost = textbook.Cost("logistic", textbook.features(x, scale=scale), y[:, None], l2=l2)
    shares = []
    for before, after in pairwise(iterates(stage, 4)):
        account = account_of(stage, before)
        close(account.gradient, cost.gradient(account.before, range(len(y))))
        close(account.full_step[0], -np.linalg.solve(account.hessian, account.gradient[0]))
        close(account.after, account.before + account.share * account.full_step)
        close(account.after, stage.as_shown(after.theta))
        shares.append(account.share)
    assert min(shares) < 1


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_the_normal_equations(scale, l2):
    x, y = sample("linear")
    stage = stage_of(x, y, method="exact", scale=scale, l2=l2)
    account, design = account_of(stage, stage.start()), textbook.features(x, scale=scale)
    close(account.gram, design.T @ design)
    close(account.moments[0], design.T @ y)
    close(
        (account.gram + account.ridge * np.diag([0, 1, 1])) @ account.after[0], account.moments[0]
    )
