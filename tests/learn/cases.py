"""Data, and short ways to train on it."""

import numpy as np

from slopewise.data.assemble import assemble
from slopewise.data.edits import Revision
from slopewise.learn.algorithms import METHODS, MODELS, OPTIMIZERS
from slopewise.learn.settings import Settings, task_of
from slopewise.learn.stage import Stage

PAIRS = [(model, method) for model, row in MODELS.items() for method in row.methods]
DESCENTS = [(model, method) for model, method in PAIRS if METHODS[method].descends]
ALGORITHMS = [
    {"model": model, "method": method, "optimizer": optimizer}
    for model, method in PAIRS
    for optimizer in (OPTIMIZERS if METHODS[method].descends else ["plain"])
] + [{"model": model, "schedule": "search"} for model in ("linear", "logistic")]


def name_of(options):
    return "-".join(str(value) for value in options.values())


def sample(model, rows=60, features=2, classes=2, seed=0):
    """Noisy numbers, or overlapping classes, on features of unlike size and place."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, features))
    if model in ("linear", "local") and classes == 2:
        y = 1 + x @ np.linspace(2, -1, features) + 0.5 * random.standard_normal(rows)
    else:
        y = np.arange(rows) % classes * 1.0
        x += np.cos(2 * np.pi * y[:, None] / classes + np.arange(features))
    return x * np.linspace(1, 2, features) + 0.5, y


def stage_of(x, y, task=None, **options):
    data = assemble(x, y, task=task or task_of(options.get("model", "linear")))
    return Stage(Revision(data), Settings(**options), watched=True)


def iterates(stage, steps):
    states = [stage.start()]
    while len(states) <= steps and states[-1].status is None:
        states.append(stage.advance(states[-1], len(states)))
    return states


def play(run, step):
    while run.step < step and not run.ended:
        run.advance(step)
    return run.state
