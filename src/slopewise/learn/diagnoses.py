"""What is wrong, in one sentence worked out from this data, with the change that mends it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slopewise.data.dataset import Floats, counted
from slopewise.data.limits import MAX_MAGNITUDE
from slopewise.learn.algorithms import HINGE, LOGISTIC, PERCEPTRON, SQUARED
from slopewise.learn.design import Split
from slopewise.learn.least_squares import factors_of
from slopewise.learn.local import FAR, LocalLines, LocalModel
from slopewise.learn.pace import narrowness, stable_limit, steps_needed
from slopewise.learn.rule import default_rate, is_noisy, round_down
from slopewise.learn.separation import strictly_separable
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage
from slopewise.learn.wording import figure, listed

__all__ = ["Note", "diagnose", "diagnose_local", "stable_limit"]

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
    if stage.rule.descent.stop_when_settled and status != "converged":
        notes += _not_separable(stage)
    notes += _constant_columns(stage)
    if status != "converged":
        notes += _separable(stage)
    if status != "converged" and stage.settings.descends:
        notes += _rate_too_large(stage, status) or _too_slow(stage, status)
        notes += _uneven_scales(stage.problem.design.split, stage.settings)
    return notes


def diagnose_local(
    model: LocalModel, settings: Settings, queries: Floats, lines: LocalLines
) -> list[Note]:
    notes = list(_uneven_scales(model.split, settings))
    far, few = np.flatnonzero(lines.nearest > FAR), np.flatnonzero(lines.too_few)
    if far.size:
        q = far[lines.nearest[far].argmax()]
        text = (
            f"No data is near the query {_place(queries[q])}: the nearest point is "
            f"{figure(lines.nearest[q], 3)} τ away, so the prediction there is an extrapolation."
        )
        wider = round_down(min(model.tau * float(lines.nearest[q]), MAX_MAGNITUDE), 2)
        notes.append(_use_tau(text, wider))
    if few.size:
        text = (
            f"Too few points count at {_place(queries[few[0]])} to fix a slope, so the "
            "prediction there is their weighted mean."
        )
        notes.append(_use_tau(text, model.enough_tau(queries[few])))
    return notes


def _use_tau(text: str, tau: float | None) -> Note:
    return Note(text) if tau is None else Note(text, f"Use τ = {figure(tau)}", {"tau": tau})


def _place(query: Floats) -> str:
    inside = ", ".join(figure(value) for value in query[:4]) + ", …" * (len(query) > 4)
    return inside if len(query) == 1 else f"({inside})"


def _missing_classes(split: Split) -> Iterator[Note]:
    if missing := [k for k in range(len(split.data.classes)) if k not in split.classes]:
        names = listed([split.data.classes[k] for k in missing])
        who, them = (
            (f"Class {names} has", "it") if len(missing) == 1 else (f"Classes {names} have", "them")
        )
        text = f"{who} no training example, so the model never predicts {them}."
        yield Note(text, "Draw some", add_class=missing[0])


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
    if problem.penalised or problem.loss == PERCEPTRON or problem.design.is_plainly_independent:
        return
    design = problem.design.twin(scaled=True)
    live = design.basis.live_columns
    weights, ridge = int(live.sum()), _ridge(stage)
    if factors_of(design.sample).rank >= weights or (rank := factors_of(design).rank) >= weights:
        return
    is_exact = stage.settings.chosen_method == "exact"
    answer = "this is the one of least norm once scaled" if is_exact else "this finds one"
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
    return round_down(0.01 * stage.problem.weight, 2)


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
    changes = {"rate": None} | (
        {"schedule": None} if is_noisy(stage.problem, stage.settings) else {}
    )
    return [Note(text, f"Use α = {figure(rate)}", changes, restart=restart)]


def _rate_too_large(stage: Stage, status: str | None) -> list[Note]:
    rate, schedule = stage.rule.descent.rate, stage.rule.schedule
    if stage.settings.rate is None or schedule == "search":
        return []
    limit = stable_limit(stage) if schedule == "constant" or status == "diverged" else None
    if limit is not None and rate >= limit * (1 - 1e-12):
        effect = "each step overshoots by more than the last"
        if stage.problem.loss == LOGISTIC:
            effect = "the weights bounce around the optimum"
        text = f"α must be below {figure(round_down(limit, 3))}; at {figure(rate)} {effect}."
        return _use_default_rate(stage, text, restart=True)
    if status == "diverged":
        text = f"α = {figure(rate)} is too large for these examples: the steps overshoot and grow."
        return _use_default_rate(stage, text, restart=True)
    return []


def _too_slow(stage: Stage, status: str | None) -> list[Note]:
    """Why the run will not arrive within its limit, or did not."""
    problem, settings, rule = stage.problem, stage.settings, stage.rule
    if problem.loss == PERCEPTRON or not rule.tolerance or stage.referee.separation:
        return []
    allowed = max(rule.default_steps, settings.steps or 0)
    gave_up = status == "step-limit" and settings.steps in (None, allowed)
    needed, usual = steps_needed(stage, rule.descent.rate), default_rate(problem, settings)
    # The estimate is a low one, so a run may give up although it was not foreseen.
    is_late = needed > allowed / (10 if gave_up else 1)
    steps = figure(round_down(max(needed, allowed), 1))
    if is_late and rule.descent.rate < usual / 3:
        rate = figure(rule.descent.rate)
        text = f"α = {rate} is too small to arrive: that takes {steps} steps or more."
        if steps_needed(stage, usual) < allowed / 3 or problem.loss == HINGE:
            return _use_default_rate(stage, text)
        return [_solve_directly(stage, text)]
    if gave_up and rule.schedule == "constant" and is_noisy(problem, settings) and not is_late:
        text = "At a constant rate these steps never die down, so θ jitters about the optimum."
        return [Note(text, "Let the rate decay", {"rate": None, "schedule": None})]
    if gave_up and settings.chosen_method == "sgd" and settings.optimizer == "rmsprop":
        text = "RMSProp damps each example's largest gradients, so SGD settles beside the optimum."
        return [Note(text, "Use plain steps", {"optimizer": "plain", "rate": None})]
    # Small batches leave more error than a ravine does, and a line search outruns the estimate.
    is_foreseen = is_late and not settings.stochastic and rule.schedule != "search"
    if not (gave_up or is_foreseen) or (ratio := narrowness(stage)) < _UNEVEN**2:
        return []
    if any(_uneven_scales(problem.design.split, settings)):
        return []
    text = (
        f"J is a ravine, {figure(round_down(ratio, 2))} times as curved across as along, so "
        f"descent does not reach the optimum within the limit of {counted(allowed, 'step')}."
    )
    return [_solve_directly(stage, text)]


def _solve_directly(stage: Stage, text: str) -> Note:
    if stage.problem.loss == SQUARED:
        return Note(text, "Use the normal equations", {"method": "exact"})
    return Note(text, "Use Newton's method", {"method": "newton"})


def _uneven_scales(split: Split, settings: Settings) -> Iterator[Note]:
    if settings.scaled:
        return
    summary, is_local = split.summary, settings.model == "local"
    sizes = summary.deviation if is_local else np.hypot(summary.mean, summary.deviation)
    columns = zip(sizes.tolist(), split.data.feature_names, summary.constant.tolist(), strict=True)
    named = [(size, name) for size, name, constant in columns if not constant]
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
