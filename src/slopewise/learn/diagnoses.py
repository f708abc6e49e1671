"""What is wrong, in one sentence worked out from this data, with the change that mends it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slopewise.data.dataset import Floats, counted
from slopewise.learn.algorithms import HINGE, LOGISTIC, OPTIMIZERS, PERCEPTRON, SQUARED
from slopewise.learn.design import Split
from slopewise.learn.least_squares import factors_of
from slopewise.learn.local import FAR, LocalLines, LocalModel
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.rule import batch_share, curvature_bound, default_rate, extremes, round_down
from slopewise.learn.separation import strictly_separable
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage
from slopewise.learn.wording import figure, listed

_UNEVEN = 30  # a ratio of feature sizes; the curvatures differ by its square


@dataclass(frozen=True)
class Note:
    text: str
    remedy: str = ""  # the button's label
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the settings
    add_class: int | None = None  # or the remedy is to draw points of this class
    restart: bool = False


def diagnose(stage: Stage, status: str | None = None) -> list[Note]:
    """`status` is how the run ended, if it has; a good end needs fewer explanations."""
    notes = list(_missing_classes(stage.problem.design.split))
    # A fixed number of steps was asked for: no costly search for why it did not stop.
    if stage.rule.tolerance > 0 or stage.problem.sample is stage.problem:
        notes += _rank(stage)
        if stage.problem.loss == PERCEPTRON and status != "converged":
            notes += _not_separable(stage)
    notes += _constant_columns(stage)
    if status != "converged":
        notes += _separable(stage)
    if status != "converged" and stage.settings.descends:
        notes += _rate_too_large(stage, status) or _rate_too_small(stage)
        notes += _uneven_scales(stage.problem.design.split, stage.settings)
    return notes


def stable_limit(stage: Stage) -> float | None:
    """The rate above which batch descent cannot settle, where there is an exact one."""
    problem, factor = stage.problem, OPTIMIZERS[stage.settings.optimizer].stable_below
    whole_batch = stage.rule.descent.batch_size == problem.rows
    if not stage.settings.descends or not whole_batch or factor is None:
        return None
    if problem.loss == SQUARED:
        return factor / extremes(curvature_bound(problem, stage.settings))[1]
    if problem.loss == LOGISTIC and problem.sample is problem and not problem.l1:
        optimum = optimum_of(problem)
        if isinstance(optimum, Optimum) and optimum.hessian is not None:
            return factor / extremes(optimum.hessian)[1]
    return None


def diagnose_local(
    model: LocalModel, settings: Settings, queries: Floats, lines: LocalLines
) -> list[Note]:
    notes = list(_uneven_scales(model.split, settings))
    far, few = np.flatnonzero(lines.nearest > FAR), np.flatnonzero(lines.too_few)
    if far.size:
        q = far[lines.nearest[far].argmax()]
        wider = round_down(model.tau * lines.nearest[q], 2)
        text = (
            f"No data is near the query {_place(queries[q])}: the nearest point is "
            f"{figure(lines.nearest[q], 3)} τ away, so the prediction there is an extrapolation."
        )
        notes.append(Note(text, f"Use τ = {figure(wider)}", {"tau": wider}))
    if few.size:
        text = (
            f"Too few points count at {_place(queries[few[0]])} to fix a slope, so the "
            "prediction there is their weighted mean."
        )
        wider = round_down(3 * model.tau, 2)
        notes.append(Note(text, f"Use τ = {figure(wider)}", {"tau": wider}))
    return notes


def _place(query: Floats) -> str:
    inside = ", ".join(figure(value) for value in query[:4]) + ", …" * (len(query) > 4)
    return inside if len(query) == 1 else f"({inside})"


def _missing_classes(split: Split) -> Iterator[Note]:
    for k, name in enumerate(split.data.classes):
        if k not in split.classes:
            text = f"Class {name} has no training example, so the model never predicts it."
            yield Note(text, "Draw some", add_class=k)


def _column_names(stage: Stage) -> Sequence[str]:
    names = stage.problem.design.basis.names(stage.data.feature_names)
    return [name or "the bias" for name in names]


def _constant_columns(stage: Stage) -> Iterator[Note]:
    design = stage.problem.design
    if design.basis.live.all():
        return
    constant = design.split.summary.constant
    names = stage.data.feature_names if constant.any() else _column_names(stage)
    chosen = np.flatnonzero(constant if constant.any() else ~design.basis.live_columns)
    is_, its = ("is", "its weight is") if len(chosen) == 1 else ("are", "their weights are")
    text = f"{listed([names[int(j)] for j in chosen])} {is_} constant, like the bias, so {its} 0."
    yield Note(text)


def _rank(stage: Stage) -> Iterator[Note]:
    problem = stage.problem
    if problem.l2 or problem.loss == PERCEPTRON:
        return
    design = problem.design.twin(scaled=True)
    live = design.basis.live_columns
    weights, ridge = int(live.sum()), _ridge(stage)
    if factors_of(design.sample).rank >= weights or (rank := factors_of(design).rank) >= weights:
        return
    answer = "this is the one of least norm" if not stage.settings.descends else "this finds one"
    if weights > problem.rows:
        text = (
            f"There are more weights than points ({weights:,} against {problem.rows:,}; rank "
            f"{rank} of {len(live)}), so many models fit equally well, and {answer}."
        )
    else:
        involved = (np.abs(factors_of(design).axes[rank:]).max(axis=0) > 1e-6) & live
        names = [name for name, yes in zip(_column_names(stage), involved, strict=True) if yes]
        text = (
            f"The columns are dependent (rank {rank} of {len(live)}: {listed(names)}), so many "
            f"models fit equally well, and {answer}."
        )
    yield Note(text, f"Add a penalty, λ₂ = {figure(ridge)}", {"l2": ridge})


def _ridge(stage: Stage) -> float:
    return round_down(0.01 * stage.problem.weight + 1e-12, 2)


def _separable(stage: Stage) -> Iterator[Note]:
    if separation := stage.referee.separation:
        what = "The classes are separable" + ("" if separation.complete else " in part")
        text = f"{what}, so there is no optimum: the weights grow for ever."
        yield Note(text, f"Add a penalty, λ₂ = {figure(_ridge(stage))}", {"l2": _ridge(stage)})


def _not_separable(stage: Stage) -> Iterator[Note]:
    design = stage.problem.design.twin(scaled=True)
    if strictly_separable(design.sample) and (
        design.sample is design or strictly_separable(design)
    ):
        return
    settings = stage.settings
    what = "The classes are" if stage.problem.shape[0] == 1 else "Some class, against the rest, is"
    how = (f" at degree {settings.degree}" if settings.degree > 1 else "") + (
        "" if settings.bias else " without a bias"
    )
    text = f"{what} not separable{how}, so the perceptron cannot stop."
    changes = {"model": "logistic", "method": None, "rate": None}
    yield Note(text, "Use logistic regression", changes)


def _use_default_rate(stage: Stage, text: str, restart: bool = False) -> list[Note]:
    rate = default_rate(stage.problem, stage.settings)
    return [Note(text, f"Use α = {figure(rate)}", {"rate": None}, restart=restart)]


def _rate_too_large(stage: Stage, status: str | None) -> list[Note]:
    rate, schedule = stage.rule.descent.rate, stage.rule.schedule
    if stage.settings.rate is None or schedule == "search":
        return []
    limit = stable_limit(stage) if schedule == "constant" or status == "diverged" else None
    if limit is not None and rate >= limit:
        effect = "each step overshoots by more than the last"
        if stage.problem.loss == LOGISTIC:
            effect = "the weights bounce around the optimum"
        text = f"α must be below {figure(round_down(limit, 3))}; at {figure(rate)} {effect}."
        return _use_default_rate(stage, text, restart=True)
    if status == "diverged":
        text = f"α = {figure(rate)} is too large for these examples: the steps overshoot and grow."
        return _use_default_rate(stage, text, restart=True)
    return []


def _rate_too_small(stage: Stage) -> list[Note]:
    problem, settings, rule = stage.problem, stage.settings, stage.rule
    if problem.loss in (PERCEPTRON, HINGE) or settings.optimizer != "plain" or not rule.tolerance:
        return []
    if rule.schedule == "search" or stage.referee.separation:
        return []
    least, greatest = extremes(curvature_bound(problem, settings))
    rate = rule.descent.rate * batch_share(problem, settings)
    allowed = max(rule.default_steps, settings.steps or 0)
    digits = -math.log(min(rule.tolerance, 0.5)) / (2 if settings.stochastic else 1)
    steps = figure(round_down(min(digits / max(rate * least, 1e-290), 1e300), 1))
    if rate * least * allowed > digits:
        return []
    if settings.rate is not None and settings.rate < default_rate(problem, settings) / 3:
        text = f"α = {figure(settings.rate)} is too small to arrive: that takes some {steps} steps."
        return _use_default_rate(stage, text)
    if not settings.scaled and any(_uneven_scales(problem.design.split, settings)):
        return []
    text = (
        f"J is a ravine, {figure(round_down(greatest / least, 2))} times as curved across as "
        f"along, so descent takes some {steps} steps, past the limit of {counted(allowed, 'step')}."
    )
    if problem.loss == SQUARED:
        return [Note(text, "Use the normal equations", {"method": "exact"})]
    return [Note(text, "Use Newton's method", {"method": "newton"})]


def _uneven_scales(split: Split, settings: Settings) -> Iterator[Note]:
    if settings.scaled:
        return
    summary, is_local = split.summary, settings.model == "local"
    sizes = summary.deviation if is_local else np.hypot(summary.mean, summary.deviation)
    named = [
        (float(size), name)
        for size, name, constant in zip(
            sizes, split.data.feature_names, summary.constant, strict=True
        )
        if not constant
    ]
    if settings.bias and not is_local:
        named.append((1.0, "the bias input"))
    if named and max(named)[0] > _UNEVEN * min(named)[0]:
        (small, small_name), (large, large_name) = min(named), max(named)
        effect = "no one τ suits both" if is_local else "no one rate suits both"
        text = (
            f"The features differ greatly in scale: {large_name} is about {figure(large, 2)} and "
            f"{small_name} about {figure(small, 2)}, so {effect}."
        )
        changes = {"scale": True, "tau" if is_local else "rate": None}
        yield Note(text, "Turn scaling on", changes)
