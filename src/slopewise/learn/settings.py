"""What the user chose. None leaves a choice to the data; `rule.py` then makes it."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Final

from slopewise.data.assemble import Task
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_DEGREE, MAX_MAGNITUDE
from slopewise.learn.algorithms import HINGE, METHODS, MODELS, OPTIMIZERS, Model

MAX_STEPS: Final = 10**15

CHOICES: Final[dict[str, Collection[str]]] = {
    "model": MODELS,
    "method": METHODS,
    "optimizer": OPTIMIZERS,
    "schedule": ("constant", "decay", "search"),
    "cost": ("mean", "sum"),
    "stop": ("optimum", "change"),
    "order": ("shuffle", "file"),
}

RANGES: Final[dict[str, tuple[type, float, float]]] = {
    "rate": (float, 1e-300, 1e300),
    "batch_size": (int, 1, MAX_STEPS),
    "steps": (int, 0, MAX_STEPS),
    "tolerance": (float, 0, MAX_MAGNITUDE),
    "seed": (int, 0, 2**32 - 1),
    "degree": (int, 1, MAX_DEGREE),
    "l2": (float, 0, MAX_MAGNITUDE),
    "l1": (float, 0, MAX_MAGNITUDE),
    "tau": (float, 1e-75, MAX_MAGNITUDE),
    "test_share": (float, 0, 0.9),
}


@dataclass(frozen=True)
class Settings:
    model: str = "linear"
    method: str | None = None
    optimizer: str = "plain"
    rate: float | None = None
    schedule: str | None = None
    batch_size: int = 32
    cost: str = "mean"
    steps: int | None = None
    tolerance: float | None = None
    stop: str = "optimum"
    init: str | tuple[float, ...] = "zeros"  # typed weights are in the user's units
    order: str = "shuffle"
    seed: int = 0
    degree: int = 1
    bias: bool = True
    scale: bool | None = None
    l2: float | None = None
    l1: float = 0.0
    tau: float | None = None
    test_share: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not getattr(Settings, name):
                object.__setattr__(self, name, _checked(name, value))
        if self.method is not None and self.method not in self.row.methods:
            offered = ", ".join(self.row.methods) or "none"
            raise InputError(
                f"The {self.model} model has no {self.method} method; its methods: {offered}."
            )
        if self.schedule == "search" and not self.can_search:
            raise InputError(
                "A line search needs plain batch descent on the linear or logistic model."
            )

    @property
    def row(self) -> Model:
        return MODELS[self.model]

    @property
    def chosen_method(self) -> str | None:
        return self.method or next(iter(self.row.methods), None)

    @property
    def descends(self) -> bool:
        return self.chosen_method is not None and METHODS[self.chosen_method].descends

    @property
    def stochastic(self) -> bool:
        return self.chosen_method is not None and METHODS[self.chosen_method].stochastic

    @property
    def judged_by_cost(self) -> bool:
        """Noisy steps bring J close to its least long before they bring the weights to theirs."""
        return self.stochastic or self.row.loss == HINGE

    @property
    def chosen_tolerance(self) -> float:
        usual = 1e-4 if self.judged_by_cost else 1e-6
        return usual if self.tolerance is None else self.tolerance

    @property
    def scaled(self) -> bool:
        return self.row.scaled if self.scale is None else self.scale

    @property
    def can_search(self) -> bool:
        return self.row.smooth and self.chosen_method == "batch" and self.optimizer == "plain"

    def changed(self, **changes: Any) -> "Settings":
        """A copy that drops any earlier method or schedule which the changes rule out."""
        kept = {name: getattr(self, name) for name in OPTION_NAMES}
        settings = settings_of({**kept, "method": None, "schedule": None, **changes})
        if "method" not in changes and self.method in settings.row.methods:
            settings = replace(settings, method=self.method)
        keeps = self.schedule and (self.schedule != "search" or settings.can_search)
        if "schedule" not in changes and keeps:
            settings = replace(settings, schedule=self.schedule)
        return settings


OPTION_NAMES: Final = tuple(field.name for field in fields(Settings))


def settings_of(options: Mapping[str, Any]) -> Settings:
    if unknown := options.keys() - OPTION_NAMES:
        raise InputError(f"There is no option called {min(unknown)}.")
    return Settings(**options)


def _checked(name: str, value: Any) -> Any:
    if name in CHOICES:
        if isinstance(value, str) and value.lower() in CHOICES[name]:
            return value.lower()
        raise InputError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}.")
    if name in RANGES:
        kind, low, high = RANGES[name]
        # Asking about `Real` is slow, so the usual kinds come first.
        is_number = isinstance(value, int | float | Real) and not isinstance(value, bool)
        if is_number and low <= value <= high and (kind is float or value == int(value)):
            return kind(value)
        what = "a whole number" if kind is int else "a number"
        top = f"{high:,}" if isinstance(high, Integral) else f"{high:g}"
        raise InputError(f"{name} must be {what} from {low:g} to {top}, not {value!r}.")
    if name == "init":
        return _checked_start(value)
    if value in (True, False):
        return bool(value)
    raise InputError(f"{name} must be true or false, not {value!r}.")


def _checked_start(value: Any) -> str | tuple[float, ...]:
    if isinstance(value, str):
        if value.lower() in ("zeros", "random"):
            return value.lower()
        parts = value.replace("−", "-").strip("()[] ").replace(",", " ").split()
    else:
        parts = value
    try:
        weights = tuple(float(part) for part in parts)
    except (TypeError, ValueError, OverflowError):
        weights = ()
    if not weights or not all(math.isfinite(weight) for weight in weights):
        raise InputError(f"init must be zeros, random or numbers such as 0,1.5; not {value!r}.")
    return weights


def task_of(model: str | None) -> Task | None:
    """What a model takes y to be; None leaves it to y itself."""
    if model is None:
        return None
    return "classes" if MODELS[_checked("model", model)].needs_classes else "numbers"
