"""The arithmetic of one step, taken from the training code by running that step again."""

from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats, Indices
from slopewise.learn.algorithms import LOGISTIC, SQUARED
from slopewise.learn.least_squares import targets_of
from slopewise.learn.predictor import probabilities
from slopewise.learn.stage import Stage
from slopewise.learn.state import PLACE, State

TERMS_SHOWN = 3
_MOST_HIGHLIGHTED = 256


@dataclass(frozen=True, eq=False)
class Term:
    """One example's part in the gradient: slope · x. An entry for each output."""

    row: int  # of the data set
    x: Floats  # as trained
    target: Floats  # ±1 for the perceptron and the SVM
    score: Floats
    output: Floats
    slope: Floats


@dataclass(frozen=True, eq=False)
class DescentAccount:
    before: Floats
    after: Floats
    rate: float
    size: int  # of the batch
    rows: Indices  # its examples, unless it holds them all or very many
    terms: tuple[Term, ...]  # the largest
    corrections: int  # examples whose slope is not zero
    total: Floats  # Σ slope · x
    per_example: float  # 1/size, or 1 for the sum cost
    penalty_share: float
    gradient: Floats  # with the L2 term
    memory_before: Floats
    memory_after: Floats
    age: int  # Adam's t


@dataclass(frozen=True, eq=False)
class NewtonAccount:
    before: Floats
    after: Floats
    gradient: Floats
    hessian: Floats
    full_step: Floats
    share: float


@dataclass(frozen=True, eq=False)
class ExactAccount:
    before: Floats
    after: Floats
    gram: Floats  # XᵀX
    moments: Floats  # Xᵀy, a row for each output
    ridge: float  # added to the diagonal, the bias aside


Account = DescentAccount | NewtonAccount | ExactAccount


def account_of(stage: Stage, before: State) -> Account:
    """Of the step that follows `before`, in the scaling that the user chose."""
    if stage.settings.descends:
        return _descent(stage, before)
    shown, theta = stage.shown, stage.as_shown(before.theta)
    if stage.settings.chosen_method == "exact":
        design = shown.design
        after = stage.as_shown(stage.stepper.advance(before, 1).theta)
        moments = targets_of(design.y, len(theta)).T @ design.x
        return ExactAccount(theta, after, design.gram, moments, shown.l2 / shown.per_example)
    step = stage.stepper.newton(before)
    gradient, hessian = shown.derivatives(theta)
    after, full_step = stage.as_shown(step.theta), stage.as_shown(step.full_step)
    return NewtonAccount(
        theta, after, gradient.reshape(theta.shape), hessian, full_step, step.share
    )


def _descent(stage: Stage, before: State) -> DescentAccount:
    problem, stepper, rule = stage.problem, stage.stepper, stage.rule.descent
    if stage.rule.schedule == "search":
        after, rate = stepper.search(before)
    else:
        after, rate = stepper.descend(before, rule, 1), stage.rule.rate_at(before.age)
    size, place = after.examples - before.examples, int(before.counters[PLACE])
    batch = np.arange(place, place + size)
    if rule.seed >= 0:
        batch = stepper.scratch.order[place : place + size].astype(np.intp)
    slopes = problem.slopes(before.theta, slice(None) if size == problem.rows else batch)
    x = problem.design.x if size == problem.rows else problem.design.x[batch]
    total = stepper.scratch.gradient.copy() if size > 1 else slopes.T @ x
    sizes = np.abs(slopes).max(axis=1) * np.sqrt(np.einsum("ij,ij->i", x, x))
    largest = np.argpartition(-sizes, min(size, TERMS_SHOWN) - 1)[:TERMS_SHOWN]
    largest = largest[np.lexsort((largest, -sizes[largest]))]
    train_rows = problem.design.split.train_rows
    rows = batch if train_rows is None else train_rows[batch]
    per_example, share = (1 / size, 1.0) if rule.mean else (1.0, size / problem.rows)
    return DescentAccount(
        before=before.theta,
        after=after.theta,
        rate=rate,
        size=size,
        rows=rows if size < problem.rows and size <= _MOST_HIGHLIGHTED else rows[:0],
        terms=tuple(_term(stage, before, batch[i], rows[i], slopes[i]) for i in largest),
        corrections=int(np.count_nonzero(slopes.any(axis=1))),
        total=total,
        per_example=per_example,
        penalty_share=share,
        gradient=total * per_example + share * problem.l2 * problem.is_weight * before.theta,
        memory_before=before.memory,
        memory_after=after.memory,
        age=after.age,
    )


def _term(stage: Stage, before: State, index: int, row: int, slope: Floats) -> Term:
    design, loss = stage.problem.design, stage.problem.loss
    x = design.x[index]
    target, score = targets_of(design.y[index : index + 1], len(slope))[0], before.theta @ x
    if loss == SQUARED:
        output = score
    elif loss == LOGISTIC:
        output = probabilities(score[None])[0]
    else:
        target, output = 2 * target - 1, np.sign(score)
    return Term(int(row), x, target, score, output, slope)
