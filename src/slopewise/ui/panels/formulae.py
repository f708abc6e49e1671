"""The update rules, as LaTeX, in the chosen notation."""

from slopewise.learn.algorithms import OPTIMIZERS
from slopewise.learn.settings import Settings
from slopewise.ui.look.theme import Theme
from slopewise.ui.notation import Notation


def slope_name(settings: Settings, notation: Notation) -> str:
    """The factor of x in the gradient, in plain text."""
    if not settings.row.smooth:
        return "slope"
    return "y − h" if notation.climbs else "2(h − y)" if notation.cost_factor == 2 else "h − y"


def rule_lines(settings: Settings, notation: Notation, theme: Theme) -> list[str]:
    lines = _lines(settings, notation)
    letters = {
        r"\theta": r"\theta" if notation.weight == "θ" else " w",
        r"\alpha": r"\alpha" if notation.rate == "α" else r"\varepsilon",
        "<g>": rf"{{\color{{{theme.step}}} g}}",
        "<": rf"{{\color{{{theme.example}}} ",
        ">": "}",
    }
    for plain, chosen in letters.items():
        lines = [line.replace(plain, chosen) for line in lines]
    return lines


def _lines(settings: Settings, notation: Notation) -> list[str]:
    method, sign = settings.chosen_method, "+" if notation.climbs else "-"
    if method is None:
        return [
            r"<u_i> = \exp(-\|x_i - <q>\|^2 / 2\tau^2)",
            r"\theta = \arg\min \textstyle\sum_i <u_i> (y_i - \theta^T x_i)^2",
        ]
    if method == "exact" and settings.l1:
        return [r"\theta = \arg\min J(\theta)"]
    if method == "exact":
        return [r"(X^T X + \lambda I)\,\theta = X^T y" if settings.l2 else r"X^T X\,\theta = X^T y"]
    if method == "newton":
        return [r"\theta \leftarrow \theta - t\,H^{-1} <g>"]
    update = [rf"\theta \leftarrow \theta {sign} \alpha\,<g>"]
    if formula := OPTIMIZERS[settings.optimizer].formula:
        update = [line.replace(r"\theta -", rf"\theta {sign}") for line in formula]
    simple = method == "sgd" and settings.optimizer == "plain" and not settings.l2
    if settings.model == "perceptron" and simple:  # as the lecture has it, then as a gradient step
        update.insert(0, r"\theta \leftarrow \theta + \alpha\,<y\,x> \quad \text{if } y s \le 0")
        update[1] = r"\text{that is, } " + update[1]
    return [*update, "<g> = " + _gradient(settings, notation)]


def _gradient(settings: Settings, notation: Notation) -> str:
    single = settings.chosen_method == "sgd"
    i = "" if single else "_i"
    if settings.row.smooth:
        term = f"<(y{i} - h{i})\\,x{i}>" if notation.climbs else f"<(h{i} - y{i})\\,x{i}>"
        term, condition = ("2\\," if notation.cost_factor == 2 else "") + term, ""
    else:
        term = f"<(-y{i})\\,x{i}>" if not single else "<-y\\,x>"
        test = r"\le 0" if settings.model == "perceptron" else r"\lt 1"
        condition = rf"y{i} s{i} {test}"
    if not single:
        count = "m" if settings.chosen_method == "batch" else "b"
        mean = rf"\tfrac{{1}}{{{count}}}" if settings.cost == "mean" else ""
        term = rf"{mean}\textstyle\sum_{{{condition or 'i'}}} {term}"
    elif condition:
        term = rf"[{condition}]\,({term})"
    has_ridge = settings.l2 or (settings.l2 is None and settings.model == "svm")
    share = r"\tfrac{b}{m}" if settings.cost == "sum" and settings.stochastic else ""
    twice = "2" if notation.cost_factor == 2 else ""
    return term + (
        rf" {'-' if notation.climbs else '+'} {twice}{share}\lambda_2\theta" if has_ridge else ""
    )
