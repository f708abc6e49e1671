"""The script's lines for batch descent with a backtracking line search."""

from slopewise.files.script import objective
from slopewise.files.script.source import Source
from slopewise.learn.problem import Problem
from slopewise.learn.summary import ROUNDING


def add_search(source: Source, problem: Problem, steps: str) -> None:
    objective.add_cost(source, problem)
    source.paragraph("def gradient(theta):", f"    return {objective.gradient(problem)}")
    source.paragraph(
        f"for _ in {steps}:",
        "    # Halve α until J falls by half of what its slope promised.",
        "    alpha, before, g = RATE, cost(theta), gradient(theta)",
        "    while True:",
        "        new = theta - alpha * g",
        "        new -= np.clip(new, -alpha * l1, alpha * l1)" * bool(problem.l1),
        "        promised = np.sum((new - theta) ** 2) / alpha",
        "        spare = before - cost(new) - promised / 2",
        f"        if abs(spare) <= {64 * ROUNDING:.2g} * before:  # lost in rounding",
        "            spare = promised * (1 + 1e-9) - np.sum((gradient(new) - g) * (new - theta))",
        "        if spare >= 0 or alpha < 1e-300:",
        "            break",
        "        alpha /= 2",
        "    theta = new",
    )
