"""Whatever the scales and settings: a finite, truthful result, or a clear refusal."""

import json
from fractions import Fraction

import numpy as np
import pytest
from learn.cases import ALGORITHMS

from slopewise import InputError, fit

DRAWS = 100  # for each of ten tests


def hostile(seed):
    random = np.random.default_rng(seed)

    def pick(*values):
        return values[random.integers(len(values))]

    def size():
        return 10.0 ** pick(
            0, 0, 0, random.uniform(-8, 8), random.uniform(-74, 74), pick(-320, -160, 74)
        )

    options = dict(
        pick(
            *ALGORITHMS,
            *[{"model": "local"}] * 5,
            *ALGORITHMS[18:19] * 5,
            *[{"model": "logistic", "method": "newton"}] * 8,
        )
    )
    rows, features = pick(2, 3, 5, 12, 40), pick(1, 1, 2, 4)
    x = random.standard_normal((rows, features))
    y = x.sum(axis=1) + pick(0, 1) * random.standard_normal(rows)
    if options["model"] in ("linear", "local"):
        y = pick(y, y, y + 1e9, y * 0 + 1) * size()
    else:
        y = pick(y > np.median(y), np.arange(rows) % pick(2, 3, 5))
    x = pick(x, x, x.round(), x + 1e9, x[:, [0] * features], x**9) * [size() for _ in x.T]
    choices = {
        "rate": size(),
        "l2": size(),
        "l1": size(),
        "tau": size(),
        "tolerance": pick(0, 1e-300, 0.5, 1e70),
        "init": pick("random", [size()] * (features + 1)),
        "degree": pick(2, 3, 7 if features < 4 else 2),
        "scale": pick(True, False),
        "bias": False,
        "cost": "sum",
        "stop": "change",
        "schedule": pick("constant", "decay"),
        "test_share": 0.3,
        "batch_size": 2,
    }
    options |= {name: value for name, value in choices.items() if random.random() < 0.25}
    at = [x[0], np.full(features, size()), np.full(features, -1e75)]
    return x, y, {**options, "steps": pick(0, 1, 30, 30, 300), "at": at, "seed": seed}


def check(seed):
    """True if the input was accepted."""
    x, y, options = hostile(seed)
    try:
        result = fit(x, y, **options)
    except InputError:
        return False
    json.dumps(result.as_dict(), allow_nan=False)
    assert not {"nan", "inf", "NaN", "Infinity"} & set(" ".join(result.notes).split())
    return True


@pytest.mark.parametrize("part", range(10))
def test_no_nan_or_infinity_reaches_a_result(part):
    accepted = 0
    for seed in range(part, 10 * DRAWS, 10):
        try:
            accepted += check(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert accepted > DRAWS / 2


def exact_least_squares(x, y):
    """Gauss–Jordan elimination in rational numbers."""
    rows = np.array(
        [[Fraction(1), *map(Fraction, row), Fraction(v)] for row, v in zip(x, y, strict=True)]
    )
    system = rows[:, :-1].T @ rows
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system = system - np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def test_converged_means_every_coefficient_whatever_the_scales():
    options = [
        a
        for a in ALGORITHMS
        if a["model"] == "linear" and a.get("method") not in ("sgd", "minibatch")
    ]
    claims = 0
    for seed in range(150):
        random = np.random.default_rng(seed)
        scale = bool(seed % 3)
        sizes = 10.0 ** random.uniform(-1, 1, (2, 3))
        x = random.standard_normal((12, 3)) @ (np.eye(3) + random.random())
        y = (x @ 10.0 ** random.uniform(-3, 0, 3) + random.normal(0, 0.1, 12)) * sizes[1, 0] ** 6
        x = (x + random.choice([0, 1, 1e4 * scale])) * sizes[0] ** (20 if scale else 1)
        result = fit(x, y, scale=scale, steps=3000, **options[seed % len(options)])
        if result.status == "converged":
            claims += 1
            np.testing.assert_allclose(result.coefficients, exact_least_squares(x, y), 1.001e-6)
    assert claims > 60
