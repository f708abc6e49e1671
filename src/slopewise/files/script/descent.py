"""The script's training loop, for the methods that take gradient steps."""

from typing import Final

from slopewise.files.script import objective, order
from slopewise.files.script.search import add_search
from slopewise.files.script.source import Source, indented, weights
from slopewise.learn.algorithms import (
    ADAM_DECAY,
    EPSILON,
    LONGEST_ADAPTIVE_STEP,
    MOMENTUM_DECAY,
    OPTIMIZERS,
    RMSPROP_DECAY,
)
from slopewise.learn.run import Progress
from slopewise.learn.stage import Stage
from slopewise.learn.state import (
    L1_ALLOWED,
    L1_TAKEN,
    LAP,
    PLACE,
    POCKET,
    POCKET_WRONG,
    SQUARES,
    VELOCITY,
    State,
)

LONG_RUN: Final = 1_000_000  # steps; some ten seconds of Python

_HEAVY = f"v = {MOMENTUM_DECAY} * v + g"
_MOMENTUM_PULL = f"alpha * {{}} / {1 - MOMENTUM_DECAY:.2g}"
_ADAPTIVE_PULL = f"alpha * np.minimum(gain * {{}}, {LONGEST_ADAPTIVE_STEP:g})"
_ADAPTIVE = (f"gain = 1 / (np.sqrt(r) + {EPSILON})", "theta = theta - alpha * (g * gain)")


def _average(name: str, decay: float, of: str) -> str:
    return f"{name} = {decay} * {name} + (1 - {decay}) * {of}"


# Each optimiser's lines, and how far its L1 step goes for a given strength.
_UPDATES: Final = {
    "plain": (["theta = theta - alpha * g"], "alpha * {}"),
    "momentum": ([_HEAVY, "theta = theta - alpha * v"], _MOMENTUM_PULL),
    "nesterov": ([_HEAVY, f"theta = theta - alpha * (g + {MOMENTUM_DECAY} * v)"], _MOMENTUM_PULL),
    "adagrad": (["r = r + g * g", *_ADAPTIVE], _ADAPTIVE_PULL),
    "rmsprop": ([_average("r", RMSPROP_DECAY, "g * g"), *_ADAPTIVE], _ADAPTIVE_PULL),
    "adam": (
        [
            _average("v", MOMENTUM_DECAY, "g"),
            _average("r", ADAM_DECAY, "g * g"),
            f"gain = 1 / (np.sqrt(r / (1 - {ADAM_DECAY} ** (t + 1))) + {EPSILON})",
            f"theta = theta - alpha * (v / (1 - {MOMENTUM_DECAY} ** (t + 1)) * gain)",
        ],
        _ADAPTIVE_PULL,
    ),
}


def add_descent(source: Source, stage: Stage, run: Progress) -> None:
    first, last, rule = stage.leg.first, run.state, stage.rule.descent
    pocket = stage.answer(last) is not last.theta
    source.constant("RATE", float(rule.rate), "α")
    if rule.decay:
        source.constant("DECAY", float(rule.decay))
    since = ", counted from the last change of data or rule" * (last.age != last.step)
    source.constant("STEPS", last.age, f"where the run stood{since}")
    objective.add_slope(source, stage.problem)
    objective.add_penalties(source, stage.problem)

    start = _variables(stage, first, pocket)
    shortcut = _shortcut(source, run)
    later = _variables(stage, shortcut, pocket) if shortcut else {}
    # A counter that is 0 throughout needs no name.
    counters = [name for name in ("t0", "lap", "place") if name in start]
    unused = {name for name in counters if start[name] == later.get(name, "0") == "0"}
    source.paragraph(
        *(f"{name} = {value}" for name, value in start.items() if name not in unused),
        "if SKIP_AHEAD:" * bool(later),
        *indented(*(f"{name} = {value}" for name, value in later.items() if name not in unused)),
    )
    steps = "range(STEPS)" if "t0" in unused else "range(t0, STEPS)"
    if stage.rule.schedule == "search":
        add_search(source, stage.problem, steps)
        return
    loop = f"for t in {steps}:"
    if _in_batches(stage):
        position = "".join(
            f", {name}={name}" for name in ("lap", "place") if name in start.keys() - unused
        )
        batches = order.add_batches(source, rule)
        loop = f"for t, {_rows(stage)} in zip({steps}, {batches}(len(y){position})):"
    lines = [*_gradient(stage), *_update(stage), *(_pocket(stage) if pocket else ())]
    source.paragraph(loop, *indented(*lines), "theta = pocket" * pocket)


def _shortcut(source: Source, run: Progress) -> State | None:
    """A checkpoint near the end of a run that Python would take minutes over."""
    end = run.state.step
    if end - run.leg.first.step <= LONG_RUN:
        return None
    before = [mark.state for mark in run.marks if mark.state.step < end]
    state = next((each for each in before if end - each.step <= LONG_RUN // 5), before[-1])
    source.constant("SKIP_AHEAD", True, "False takes every step")
    source.remarks.append(
        f"Python is slow over {end:,} steps, so the script skips to the checkpoint at step "
        f"{state.step:,}; set SKIP_AHEAD to False to take them all."
    )
    return state


def _in_batches(stage: Stage) -> bool:
    return stage.leg.batch_size < stage.leg.rows


def _rows(stage: Stage) -> str:
    return "i" if stage.leg.batch_size == 1 else "batch"


def _drifts(stage: Stage) -> bool:
    return stage.settings.optimizer != "plain" or stage.problem.penalised


def _variables(stage: Stage, state: State, pocket: bool) -> dict[str, str]:
    """All that the loop carries from step to step."""
    rows = {
        name: {"v": VELOCITY, "r": SQUARES}[name]
        for name in OPTIMIZERS[stage.settings.optimizer].memory
    }
    if stage.problem.l1 and _in_batches(stage):
        rows |= {"taken": L1_TAKEN, "allowed": L1_ALLOWED}
    found = {"theta": weights(state.theta), "t0": str(state.age)}
    found |= {name: weights(state.memory[row]) for name, row in rows.items()}
    if _in_batches(stage):
        found |= {"lap": str(state.counters[LAP]), "place": str(state.counters[PLACE])}
    if pocket:
        found["pocket"] = weights(state.memory[POCKET])
        found["fewest"] = f"{state.counters[POCKET_WRONG]}  # the pocket's mistakes"
    if pocket and stage.rule.descent.pocket_every > 1:
        found["moves"] = str(state.step if _drifts(stage) else state.updates)
    return found


def _scores(stage: Stage, z: str, one: bool) -> str:
    if stage.settings.row.smooth:
        return f"{z} @ theta.T" if stage.problem.shape[0] > 1 else f"{z} @ theta"
    # At a kink the last digit decides, and `@` rounds differently from machine to machine.
    spread = "[:, None]" if stage.problem.shape[0] > 1 and not one else ""
    return f"({z}{spread} * theta).sum(axis=-1)"


def _gradient(stage: Stage) -> list[str]:
    rule, several = stage.rule.descent, stage.problem.shape[0] > 1
    rows, one = f"[{_rows(stage)}]" * _in_batches(stage), rule.batch_size == 1
    lines = [f"slopes = slope({_scores(stage, f'z{rows}', one)}, y{rows})"]
    size = "len(batch)" if _in_batches(stage) else "len(y)"
    if one:
        lines.append("g = np.outer(slopes, z[i])" if several else "g = slopes * z[i]")
    elif stage.settings.row.smooth:
        lines.append(f"g = slopes.T @ z{rows}" + f" / {size}" * rule.mean)
    else:
        total = f"(slopes[..., None] * z{rows}{'[:, None]' * several}).sum(axis=0)"
        lines.append(f"g = {total}" + f" * (1 / {size})" * rule.mean)
    if stage.problem.penalised and _shares(stage):
        lines.append(f"share = {'1' if one else size} / len(y)  # of the penalty")
    if rule.l2:
        lines.append(f"g = g + {'share * ' * _shares(stage)}l2 * theta")
    return lines


def _shares(stage: Stage) -> bool:
    return _in_batches(stage) and not stage.rule.descent.mean


def _update(stage: Stage) -> list[str]:
    rule = stage.rule.descent
    update, l1_step = _UPDATES[stage.settings.optimizer]
    lines = ["alpha = RATE / (1 + DECAY * t)" if rule.decay else "", *update]
    amount = l1_step.format("share * l1" if _shares(stage) else "l1")
    if rule.l1 and _in_batches(stage):
        lines += [
            "# L1 moves a weight towards zero and stops there; what it cannot use is saved up.",
            f"theta, allowed = theta + taken, allowed + {amount}",
            "taken = np.clip(theta, -allowed, allowed)",
            "theta = theta - taken",
        ]
    elif rule.l1:
        lines += [
            f"most = {amount}  # L1 moves a weight towards zero, and stops there",
            "theta = theta - np.clip(theta, -most, most)",
        ]
    return lines if rule.decay else [line.replace("alpha", "RATE") for line in lines]


def _pocket(stage: Stage) -> list[str]:
    every, scores = stage.rule.descent.pocket_every, _scores(stage, "z", one=False)
    wrong = [f"wrong = np.sum((2 * y - 1) * {scores} <= 0)"]
    if stage.problem.shape[0] > 1:
        wrong = [f"s = {scores}", "wrong = np.sum((s >= s[y == 1][:, None]).sum(axis=1) > 1)"]
    look = [*wrong, "if wrong < fewest:", "    pocket, fewest = theta, wrong"]
    if every > 1:
        look = ["moves += 1", f"if moves % {every} == 0:", *indented(*look)]
    look = look if _drifts(stage) else ["if slopes.any():", *indented(*look)]
    return ["# It never settles, so the answer is the pocket's: the best model met.", *look]
