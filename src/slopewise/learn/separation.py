"""Can a hyperplane separate the classes? Settled by linear programming, never guessed."""

import numpy as np

from slopewise.data.dataset import Floats, Indices, spread_rows
from slopewise.learn.design import Design
from slopewise.learn.least_squares import targets_of

_NOISE = 1e-9


def margins(design: Design, theta: Floats) -> Floats:
    """How far each example's own class outscores each class. Two classes need one column."""
    scores = design.x @ theta.T
    if len(theta) == 1:
        return scores * (2 * design.y[:, None] - 1)
    return scores[np.arange(len(scores)), design.y.astype(np.intp)][:, None] - scores


def separates_all(design: Design, theta: Floats) -> bool:
    return int(np.count_nonzero(margins(design, theta) > 0)) == len(design.y) * max(
        1, len(theta) - 1
    )


def strictly_separable(design: Design) -> bool:
    """Whether the perceptron can stop: each class can be cut off from the rest."""
    targets = targets_of(design.y, design.split.outputs)
    return all(
        _search(Design(design.split, design.basis, design.scaled, design.x, y), 1, strict=True)
        is not None
        for y in targets.T
    )


def separating_direction(design: Design) -> Floats | None:
    """A θ that puts no example on the wrong side and at least one on the right side."""
    return _search(design, design.split.outputs, strict=False)


def _search(design: Design, outputs: int, strict: bool) -> Floats | None:
    """Solve for a few examples, add those that the answer gets most wrong, and repeat."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    size = outputs * design.basis.width
    batch = max(200, 4 * size)
    rivals: Indices = np.arange(len(design.y) * outputs).reshape(-1, outputs)
    rivals = rivals[targets_of(design.y, outputs) == 0] if outputs > 1 else rivals.ravel()
    chosen = rivals[spread_rows(len(rivals), batch)]
    signs = outputs * targets_of(design.y, outputs) - 1 if outputs > 1 else 2 * design.y - 1
    mean_margin = (signs.T @ design.x).ravel() / len(rivals)
    # The last unknown is the least margin: maximised if strict, else held at 0.
    goal = np.append(np.zeros(size), 1) if strict else np.append(mean_margin, 0)
    bounds = [(-1, 1)] * size + [(0, 1 if strict else 0)]
    exact = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    while True:
        rows = np.column_stack([-_margin_rows(design, outputs, chosen), np.ones(len(chosen))])
        answer = linprog(-goal, rows, np.zeros(len(rows)), bounds=bounds, options=exact)
        if not answer.success or -answer.fun <= _NOISE / (1 if strict else len(rivals)):
            return None
        theta: Floats = answer.x[:-1].reshape(outputs, -1)
        found = margins(design, theta).ravel()
        short = np.setdiff1d(rivals[found[rivals] <= (0 if strict else -_NOISE)], chosen)
        if not short.size:
            return theta if found.max() > (0 if strict else 1e3 * _NOISE) else None
        chosen = np.append(chosen, short[np.argsort(found[short])[:batch]])


def _margin_rows(design: Design, outputs: int, pairs: Indices) -> Floats:
    """The rows a for which a·θ is the margin of an example over a rival class."""
    rows, rival = np.divmod(pairs, outputs)
    x, y = design.x[rows], design.y[rows]
    if outputs == 1:
        return x * (2 * y[:, None] - 1)
    signs = targets_of(y, outputs) - targets_of(rival.astype(np.float64), outputs)
    return (signs[:, :, None] * x[:, None, :]).reshape(len(x), -1)
