"""One step's numbers, laid out to be checked with a calculator. It computes none of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from slopewise.data.dataset import Floats, counted, subscript
from slopewise.learn.algorithms import OPTIMIZERS
from slopewise.learn.state import SQUARES, VELOCITY
from slopewise.learn.wording import figure
from slopewise.ui.panels.formulae import slope_name
from slopewise.ui.views.scene import Scene

if TYPE_CHECKING:
    from slopewise.learn.account import DescentAccount, ExactAccount, NewtonAccount
    from slopewise.learn.watch.snapshot import Snapshot
    from slopewise.learn.watch.sweep import LocalSnapshot

DIGITS = 6
MOST_WEIGHTS = 60
_MOST_COLUMNS = 4  # of a matrix

Tone = Literal["ink", "soft", "example", "step", "model"]


@dataclass(frozen=True)
class Remark:
    text: str
    tone: Tone = "ink"


@dataclass(frozen=True)
class Column:
    title: str
    values: Sequence[float] | Floats
    tone: Tone = "ink"


@dataclass(frozen=True)
class Table:
    rows: Sequence[str]
    columns: Sequence[Column]


Block = Remark | Table


def number(value: float) -> str:
    return figure(value, DIGITS).replace(",", "")


def blocks_of(scene: Scene) -> Iterator[Block]:
    from slopewise.learn.account import DescentAccount, NewtonAccount

    if scene.local:
        yield from _local(scene, scene.local)
        return
    if (run := scene.run) is None:
        return
    account = run.account
    if account is None:
        at_start = run.state.step == run.progress.leg.first.step
        yield Remark(
            "Press Step, and the numbers of that step appear here."
            if at_start
            else "Pause to see this step's numbers.",
            "soft",
        )
        yield Table(
            _weight_names(scene, run), [Column(scene.notation.weight, run.theta.ravel(), "model")]
        )
    elif isinstance(account, DescentAccount):
        yield from _descent(scene, run, account)
    elif isinstance(account, NewtonAccount):
        yield from _newton(scene, run, account)
    else:
        yield from _exact(scene, run, account)
    if run.theta.size > MOST_WEIGHTS:
        yield Remark(f"The first {MOST_WEIGHTS} of {run.theta.size:,} weights are shown.", "soft")
    if run.settings.scaled:
        yield Remark(f"x and {scene.notation.weight} are in scaled units here.", "soft")


def _weight_names(scene: Scene, run: "Snapshot") -> list[str]:
    outputs, width = run.theta.shape
    first = not run.settings.bias
    prefixes = [f"{scene.data.classes[k][:3]} " for k in run.model.classes] if outputs > 1 else [""]
    names = (
        f"{prefixes[j // width]}{scene.notation.weight}{subscript(j % width + first)}"
        for j in range(outputs * width)
    )
    return [name for name, _ in zip(names, range(MOST_WEIGHTS), strict=False)]


def _descent(scene: Scene, run: "Snapshot", step: "DescentAccount") -> Iterator[Block]:
    notation, settings, names = scene.notation, run.settings, _weight_names(scene, run)
    factor, letter, outputs = notation.cost_factor, notation.weight, len(run.theta)
    yield from _examples(scene, run, step)
    unchanged = not step.corrections and np.array_equal(step.before, step.after)
    if unchanged and not settings.row.smooth:
        yield Remark(
            "Right, so no change." if step.size == 1 else "All right, so no change.", "step"
        )
    elif step.size == 1 and settings.model == "perceptron" and step.corrections:
        yield Remark("A mistake, since y·s ≤ 0.", "example")
    rate = f"{notation.rate} = {number(step.rate * notation.rate_factor)}"
    how = {"search": ", found by halving", "decay": " at this step"}.get(run.rule.schedule, "")
    ridge = f",  λ₂ = {number(run.problem.l2)}" if run.problem.l2 else ""
    yield Remark(
        rate + how + ridge + (f",  t = {step.age}" if settings.optimizer == "adam" else "")
    )
    first = Column("x", np.tile(step.terms[0].x, outputs), "example")
    if step.size > 1:
        first = Column("Σ", factor * step.total.ravel(), "example")
    gradient = Column("g", factor * step.gradient.ravel(), "step")
    yield Table(names, [first, gradient, *_change(letter, step.before, step.after)])
    kept = [
        Column(f"{when} {name}", memory[row].ravel() * factor**power)
        for name, row, power in (("v", VELOCITY, 1), ("r", SQUARES, 2))
        if name in OPTIMIZERS[settings.optimizer].memory
        for when, memory in (("old", step.memory_before), ("new", step.memory_after))
    ]
    if kept:
        yield Table(names, kept)
    if run.problem.l1:
        saved = ", with any that it could not use before" * (step.size < run.problem.rows)
        yield Remark(f"L1 then moves each weight towards 0 by its share of λ₁{saved}.", "soft")


def _change(letter: str, before: Floats, after: Floats) -> list[Column]:
    return [
        Column(f"old {letter}", before.ravel()),
        Column(f"new {letter}", after.ravel(), "model"),
    ]


def _examples(scene: Scene, run: "Snapshot", step: "DescentAccount") -> Iterator[Block]:
    settings, factor = run.settings, scene.notation.cost_factor
    terms = [term for term in step.terms if step.size == 1 or term.slope.any()]
    if step.size == 1:
        yield Remark(f"Example {terms[0].row + 1:,}:", "example")
    else:
        among = "" if settings.row.smooth else f", of which {step.corrections:,} count"
        yield Remark(
            f"Σ runs over {counted(step.size, 'example')}{among}." + " The largest:" * bool(terms)
        )
    if not terms:
        return
    if len(run.theta) > 1:  # one example, a row for each class
        terms = terms[:1]
        rows = [scene.data.classes[k][:6] for k in run.model.classes]
        if step.size > 1:
            yield Remark(f"Example {terms[0].row + 1:,}:", "example")
    else:
        rows = [""] if step.size == 1 else [f"#{term.row + 1}" for term in terms]

    def of(name: str) -> Floats:
        return np.concatenate([getattr(term, name) for term in terms])

    score = [Column("score s", of("score"))] if settings.model != "linear" else []
    slope = Column(slope_name(settings, scene.notation), factor * of("slope"), "example")
    yield Table(rows, [*score, Column("output h", of("output")), Column("y", of("target")), slope])
    if step.size > 1 and len(run.theta) == 1 and run.theta.size <= _MOST_COLUMNS:
        inputs = np.array([term.x for term in terms]).T
        first = not settings.bias
        yield Table(
            rows, [Column(f"x{subscript(j + first)}", x, "example") for j, x in enumerate(inputs)]
        )


def _matrix(title: str, values: Floats, names: Sequence[str]) -> Iterator[Block]:
    cut = f" (its first {_MOST_COLUMNS} columns)" * (len(values) > _MOST_COLUMNS)
    yield Remark(title + cut)
    sizes = np.sqrt(np.abs(np.diag(values)))
    values = np.where(np.abs(values) < 1e-12 * np.outer(sizes, sizes), 0, values)  # only rounding
    yield Table(
        names, [Column(names[j], values[j]) for j in range(min(len(values), _MOST_COLUMNS))]
    )


def _newton(scene: Scene, run: "Snapshot", step: "NewtonAccount") -> Iterator[Block]:
    names, factor = _weight_names(scene, run), scene.notation.cost_factor
    yield from _matrix("H, the curvature", factor * step.hessian, names)
    yield Remark(
        "t = 1, the full step"
        if step.share == 1
        else f"t = {number(step.share)}: a full step would not gain enough"
    )
    full = Column(
        "step" if run.problem.l1 else "H⁻¹g", step.full_step.ravel() * (1 if run.problem.l1 else -1)
    )
    gradient = Column("g", factor * step.gradient.ravel(), "step")
    yield Table(names, [gradient, full, *_change(scene.notation.weight, step.before, step.after)])
    if run.problem.l1:
        yield Remark(
            "With L1, the step goes to the lowest point of the bowl plus the penalty.", "soft"
        )


def _exact(scene: Scene, run: "Snapshot", step: "ExactAccount") -> Iterator[Block]:
    names = _weight_names(scene, run)
    yield from _matrix("XᵀX", step.gram, names[: len(step.gram)])
    if step.ridge:
        yield Remark(f"λ = {number(step.ridge)} is added to its diagonal, but not for the bias.")
    solution = Column(scene.notation.weight, step.after.ravel(), "model")
    yield Table(names, [Column("Xᵀy", step.moments.ravel(), "step"), solution])
    how = "With L1 there is no formula: the zeros are found one by one."
    yield Remark(how if run.problem.l1 else "Solved by factorising. Nothing is inverted.", "soft")


def _local(scene: Scene, local: "LocalSnapshot") -> Iterator[Block]:
    line, names, cloud = local.line, [name[:8] for name in scene.data.feature_names], scene.cloud
    yield Remark(f"τ = {number(local.model.tau)},  Σ u = {number(line.total_weight[0])}")
    weights = local.model.weights(cloud.x, local.query) * ~cloud.among(scene.test_rows)
    top = np.argsort(-weights, kind="stable")[:3]
    yield Remark("The heaviest examples:" if not cloud.note else "The heaviest of those drawn:")
    inputs = [Column(name, cloud.x[top, j]) for j, name in enumerate(names)]
    heaviest = [*inputs, Column("y", cloud.y[top]), Column("u", weights[top], "example")]
    yield Table([f"#{row + 1}" for row in cloud.rows[top]], heaviest)
    yield Remark("The line goes through the weighted means:")
    query = Column("query q", local.query, "example")
    yield Table(
        names, [query, Column("mean", line.mean_x[0]), Column("slope", line.slopes[0], "step")]
    )
    yield Remark(
        f"ŷ = {number(line.mean_y[0])} + slope · (q − mean) = {number(line.predictions[0])}",
        "model",
    )
