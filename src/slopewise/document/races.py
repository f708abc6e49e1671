"""Ready-made races, and names that tell their runs apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from slopewise.learn.algorithms import METHODS, OPTIMIZERS
from slopewise.learn.settings import OPTION_NAMES, Settings
from slopewise.learn.wording import figure


@dataclass(frozen=True)
class Preset:
    title: str
    entrants: Callable[[Settings, float, float | None], list[Settings]]  # from a rate and its limit


def _descending(settings: Settings) -> Settings:
    return settings if settings.descends else settings.changed(method="batch")


def _methods(settings: Settings, _rate: float, _limit: float | None) -> list[Settings]:
    return [settings.changed(method=method, rate=None) for method in ("batch", "minibatch", "sgd")]


def _rates(settings: Settings, rate: float, limit: float | None) -> list[Settings]:
    rates = (rate, rate / 8, 0.95 * limit if limit else rate * 8)
    return [_descending(settings).changed(rate=float(f"{each:.3g}")) for each in rates]


def _optimizers(settings: Settings, _rate: float, _limit: float | None) -> list[Settings]:
    usual = _descending(settings).changed(rate=None, schedule=None)
    return [usual.changed(optimizer=name) for name in OPTIMIZERS]


PRESETS = {
    "methods": Preset("Batch, mini-batch, SGD", _methods),
    "rates": Preset("Three rates", _rates),
    "optimizers": Preset("All optimisers", _optimizers),
}

_SYMBOLS = {"rate": "α", "l2": "λ₂", "l1": "λ₁", "batch_size": "b"}


def run_names(entrants: Sequence[Settings], rate_letter: str = "α") -> list[str]:
    """Each by the settings in which the runs differ."""
    differing = [name for name in OPTION_NAMES if len({_told(s, name) for s in entrants}) > 1]
    told = ([_told(s, name) for name in differing or ["method"]] for s in entrants)
    return [", ".join(filter(None, parts)).replace("α", rate_letter) for parts in told]


def _told(settings: Settings, name: str) -> str:
    value, title = getattr(settings, name), _SYMBOLS.get(name, name.replace("_", " "))
    if name == "model":
        return settings.row.title
    if name == "method":
        return METHODS[method].title if (method := settings.chosen_method) else ""
    if name == "optimizer":
        return OPTIMIZERS[value].title
    if name == "scale":
        return "scaled" if settings.scaled else "unscaled"
    if name == "init":
        return ""  # all share the first run's start
    if isinstance(value, bool):
        return title if value else f"no {title}"
    return (
        f"{title} {'auto' if value is None else value if isinstance(value, str) else figure(value)}"
    )
