"""The script's lines for the loss, its slope and the penalties."""

from slopewise.files.script.source import Source
from slopewise.learn.algorithms import HINGE, LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.problem import Problem

_SLOPES = {
    SQUARED: ["return s - y"],
    LOGISTIC: [
        "sign = 2 * y - 1",
        "return -sign * np.exp(-np.logaddexp(0, sign * s))  # h − y, without overflow",
    ],
    PERCEPTRON: ["sign = 2 * y - 1", "return -sign * (sign * s <= 0)"],
    HINGE: ["sign = 2 * y - 1", "return -sign * (sign * s < 1)"],
}
_SOFTMAX_SLOPE = [
    "h = np.exp(s - s.max(axis=-1, keepdims=True))",
    "return h / h.sum(axis=-1, keepdims=True) - y",
]
_LOSSES = {SQUARED: "0.5 * (s - y) ** 2", LOGISTIC: "np.logaddexp(0, (1 - 2 * y) * s)"}
_SOFTMAX_LOSS = "np.logaddexp.reduce(s - (s * y).sum(axis=1, keepdims=True), axis=1)"


def is_softmax(problem: Problem) -> bool:
    return problem.loss == LOGISTIC and problem.shape[0] > 1


def add_slope(source: Source, problem: Problem) -> None:
    lines = _SOFTMAX_SLOPE if is_softmax(problem) else _SLOPES[problem.loss]
    source.helper("\n    ".join(["def slope(s, y):", '"""∂loss/∂s at the score s."""', *lines]))


def add_penalties(source: Source, problem: Problem) -> None:
    """Defines l2 and l1, each if it is used: its strength for each weight."""
    for name, value in (("l2", problem.l2), ("l1", problem.l1)):
        if value:
            source.constant(name.upper(), float(value))
    strengths = [name for name in ("l2", "l1") if getattr(problem, name)]
    which = "(np.arange(z.shape[1]) > 0)  # never the bias"
    which = which if problem.design.basis.bias else "np.ones(z.shape[1])"
    source.paragraph(*(f"{name} = {name.upper()} * {which}" for name in strengths))


def add_cost(source: Source, problem: Problem) -> None:
    losses = _SOFTMAX_LOSS if is_softmax(problem) else _LOSSES[problem.loss]
    total = f"np.sum({losses}){per_example(problem)}"
    source.paragraph(
        "def cost(theta):",
        "    s = z @ theta.T",
        "    penalty = "
        + " + ".join(
            ["0.5 * np.sum(l2 * theta**2)"] * bool(problem.l2)
            + ["np.sum(l1 * abs(theta))"] * bool(problem.l1)
        )
        if problem.penalised
        else "",
        f"    return {total}{' + penalty' * problem.penalised}",
    )


def gradient(problem: Problem) -> str:
    """Of J over all the examples, its L1 term aside."""
    ridge = " + l2 * theta" * bool(problem.l2)
    return f"slope(z @ theta.T, y).T @ z{per_example(problem)}{ridge}"


def per_example(problem: Problem) -> str:
    return "" if problem.per_example == 1 else " / len(y)"
