"""The table of the algorithm's controls: what each means, and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from slopewise.data.limits import MAX_DEGREE
from slopewise.learn.algorithms import METHODS, MODELS, OPTIMIZERS
from slopewise.learn.settings import Settings
from slopewise.ui.panels.fields import Scale
from slopewise.ui.views.scene import Scene

Options = list[tuple[object, str]]


def _parametric(settings: Settings) -> bool:
    return settings.model != "local"


def _iterates(settings: Settings) -> bool:
    return _parametric(settings) and settings.chosen_method != "exact"


def _descends(settings: Settings) -> bool:
    return settings.descends


@dataclass(frozen=True)
class Control:
    """A slider if it has a scale, a list if it has options, else a switch."""

    title: str
    meaning: str
    applies: Callable[[Settings], bool] = lambda _: True
    scale: Scale | None = None
    options: Callable[[Settings], Options] | None = None
    auto: bool = False
    rare: bool = False  # folded under "More"

    @staticmethod
    def value(name: str, settings: Settings, scene: Scene) -> Any:
        """What the user chose, or else what the run uses."""
        typed = not isinstance(settings.init, str)
        value = {
            "method": settings.chosen_method,
            "scale": settings.scaled,
            "init": "typed" if typed else settings.init,
            "weights": settings.init,
        }.get(name, getattr(settings, name, None))
        if value is None and scene.local:
            return scene.local.model.tau
        if value is None and (run := scene.run):
            rule = run.rule
            used = {"rate": rule.descent.rate, "steps": rule.default_steps, "l2": run.problem.l2}
            return used.get(name, getattr(rule, name, None))
        return value


def _fixed(**options: str) -> Callable[[Settings], Options]:
    return lambda _: list(options.items())


def _schedules(settings: Settings) -> Options:
    search: Options = [("search", "Line search")] if settings.can_search else []
    return [("constant", "Constant"), ("decay", "Decaying"), *search]


_PENALTY = Scale(1e-5, 100, log=True, first=0)

CONTROLS = {
    "model": Control("Model", "", options=lambda _: [(k, m.title) for k, m in MODELS.items()]),
    "method": Control(
        "Method", "", _parametric, options=lambda s: [(k, METHODS[k].title) for k in s.row.methods]
    ),
    "rate": Control(
        "Rate",
        "The learning rate: each step is this times the gradient",
        _descends,
        Scale(1e-4, 10, log=True),
        auto=True,
    ),
    "tau": Control(
        "Width τ",
        "An example at distance d from the query has the weight exp(−d² / 2τ²)",
        lambda s: not _parametric(s),
        Scale(0.01, 10, log=True),
        auto=True,
    ),
    "batch_size": Control(
        "Batch size",
        "b, the number of examples in each update",
        lambda s: s.chosen_method == "minibatch",
        Scale(1, 4096, log=True, whole=True),
    ),
    "degree": Control(
        "Degree",
        "Add every product of the features up to this degree, so that the model can bend",
        _parametric,
        Scale(1, MAX_DEGREE, whole=True),
    ),
    "scale": Control(
        "Scale the features", "Centre each feature and divide by its standard deviation"
    ),
    "bias": Control(
        "Bias", "An input x₀ = 1, so the model need not pass through 0", _parametric, rare=True
    ),
    "optimizer": Control(
        "Optimiser",
        "How the gradient becomes a step",
        _descends,
        options=lambda _: [(key, each.title) for key, each in OPTIMIZERS.items()],
        rare=True,
    ),
    "schedule": Control(
        "Schedule",
        "Keep the rate, let it fall like 1/t, or halve it at each step until the loss falls enough",
        _descends,
        options=_schedules,
        rare=True,
    ),
    "cost": Control(
        "Cost",
        "Whether J and its gradient are the mean of the examples' losses or their sum",
        _parametric,
        options=_fixed(mean="Mean of losses", sum="Sum of losses"),
        rare=True,
    ),
    "init": Control(
        "Start",
        "The weights at step 0. A click on the loss landscape sets them too",
        _iterates,
        options=_fixed(zeros="Zeros", random="Random", typed="Typed"),
        rare=True,
    ),
    "weights": Control(
        "Weights",
        "The start in the data's own units, intercept first, separated by commas",
        lambda s: _iterates(s) and not isinstance(s.init, str),
        rare=True,
    ),
    "order": Control(
        "Order",
        "In which order the examples are looked at",
        lambda s: s.stochastic,
        options=_fixed(shuffle="Shuffled each pass", file="As in the data"),
        rare=True,
    ),
    "seed": Control(
        "Seed",
        "Of the random start, the shuffle and the test share",
        scale=Scale(0, 100, whole=True),
        rare=True,
    ),
    "test_share": Control(
        "Test share",
        "The share of points that training never sees. They are drawn hollow",
        scale=Scale(0, 0.8),
        rare=True,
    ),
    "l1": Control(
        "L1 λ₁", "Adds λ₁‖w‖₁ to J, which sets some weights to 0", _parametric, _PENALTY, rare=True
    ),
    "l2": Control(
        "L2 λ₂",
        "Adds ½λ₂‖w‖² to J, which keeps the weights small",
        _parametric,
        _PENALTY,
        auto=True,
        rare=True,
    ),
    "steps": Control(
        "Step limit",
        "The most steps to take",
        _iterates,
        Scale(1, 1e9, True, True),
        auto=True,
        rare=True,
    ),
    "tolerance": Control(
        "Tolerance",
        "How near counts as there, relatively. At 0 the run never stops early",
        _iterates,
        Scale(1e-12, 0.1, log=True, first=0),
        auto=True,
        rare=True,
    ),
    "stop": Control(
        "Stop",
        "When the run ends early. That J hardly changes does not prove that it is least",
        lambda s: _iterates(s) and s.model != "perceptron",
        options=_fixed(optimum="At the optimum", change="If J hardly changes"),
        rare=True,
    ),
}
