"""Numbers, lists and equations as people read them."""

from collections.abc import Sequence

from slopewise.data.dataset import counted
from slopewise.learn.settings import Settings


def figure(value: float, digits: int = 4) -> str:
    """To `digits` significant digits, but whole numbers below a billion keep all of theirs."""
    if min(1000, 10**digits) <= abs(float(f"{value:.{digits}g}")) and abs(value) < 1e9:
        decimals = max(0, digits - len(str(int(abs(value)))))
        text = f"{value:,.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if decimals else text
    else:
        mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
        text = f"{mantissa}e{int(exponent)}" if exponent else mantissa
    return "−" + text[1:] if text.startswith("-") else text


def listed(names: Sequence[str], most: int = 6) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def linear_form(weights: Sequence[float], names: Sequence[str], digits: int = 4) -> str:
    """Such as 89,598 + 139.2·size − 8,738·bedrooms. The bias has an empty name."""
    text = ""
    for weight, name in zip(weights, names, strict=True):
        sign = (" − " if weight < 0 else " + ") if text else "−" * bool(weight < 0)
        text += sign + figure(abs(weight), digits) + (f"·{name}" if name else "")
    return text


def ending(status: str, settings: Settings, steps: int, updates: int) -> str:
    """Why a run ended."""
    taken = counted(steps, "step")
    if status == "converged" and settings.model == "perceptron":
        return f"Converged after {counted(updates, 'update')}: a whole pass without a mistake."
    if status == "converged" and settings.chosen_method == "exact":
        return "Solved: this is the exact optimum."
    if status == "converged" and settings.judged_by_cost:
        share = figure(100 * settings.chosen_tolerance)
        return f"Converged after {taken}: J is within {share}% of its least value."
    return {
        "converged": f"Converged after {taken}: it is at the optimum.",
        "stalled": f"Stopped after {taken}: J hardly changes, which need not mean the optimum.",
        "step-limit": f"Stopped at the limit of {taken}.",
        "diverged": f"Diverged after {taken}: the loss keeps growing.",
        "no-optimum": f"Stopped after {taken}: there is no optimum to reach.",
    }[status]
