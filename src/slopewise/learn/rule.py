"""From settings to the numbers that a run uses. What the user left open comes from the data."""

import math
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.learn.algorithms import HINGE, LOGISTIC, OPTIMIZERS, PERCEPTRON, SQUARED
from slopewise.learn.descent import Descent
from slopewise.learn.losses import pass_work
from slopewise.learn.optimum import Optimum, optimum_of
from slopewise.learn.problem import Problem
from slopewise.learn.settings import Settings

NEWTON_STEPS = 100
FLAT = 1e-14  # a curvature below this share of the greatest is rounding
_WORK_BUDGET = 2.5e9  # rough nanoseconds that a hopeless run may take
_LONG_BUDGET = 3e10  # the same for a long batch, which the cores share
_POCKET_ROWS = 5_000  # up to here the pocket is looked at after every update
_MOST_UPDATES = 10**6  # of a perceptron


@dataclass(frozen=True)
class Rule:
    descent: Descent
    schedule: str
    tolerance: float
    default_steps: int  # counted from the last edit
    steps_per_lap: int
    step_work: float  # rough nanoseconds
    default_updates: int | None = None  # the perceptron's time goes on these, not on its steps

    def rate_at(self, age: int) -> float:
        return self.descent.rate / (1 + self.descent.decay * age)


def round_down(value: float, digits: int) -> float:
    """Rounding error alone does not turn 2 into 1.9."""
    return float(Context(digits, ROUND_DOWN).create_decimal(repr(float(value) * (1 + 1e-12))))


def rule_of(problem: Problem, settings: Settings, watched: bool = False) -> Rule:
    """`watched` is for the window, which shows the pocket even when nothing else needs it."""
    size = batch_size(problem, settings)
    schedule = settings.schedule or _default_schedule(problem, settings)
    rate, decay = 1.0, 0.0
    if settings.descends:
        rate = settings.rate or default_rate(problem, settings)
        if schedule == "decay":
            decay = _decay(problem, settings, rate)
    tolerance, is_perceptron = settings.chosen_tolerance, problem.loss == PERCEPTRON
    pocket_every = 0
    if is_perceptron and (watched or tolerance > 0 or settings.steps is None):
        pocket_every = 1 if problem.rows <= _POCKET_ROWS else max(1, problem.rows // size // 8)
    descent = Descent(
        loss=problem.loss,
        optimizer=OPTIMIZERS[settings.optimizer].code,
        batch_size=size,
        rate=rate,
        decay=decay,
        mean=settings.cost == "mean",
        l2=float(problem.l2),
        l1=problem.l1,
        first_weight=int(settings.bias),
        seed=settings.seed if settings.order == "shuffle" and size < problem.rows else -1,
        pocket_every=pocket_every,
        stop_when_settled=is_perceptron and tolerance > 0,
    )
    work = size * _example_work(problem, settings, size)
    steps = _default_steps(problem, settings, schedule, size, work)
    updates = None
    if pocket_every == 1:
        updates = int(round_down(min(_WORK_BUDGET / _pocket_work(problem), _MOST_UPDATES), 2))
    return Rule(descent, schedule, tolerance, steps, -(-problem.rows // size), work, updates)


def batch_size(problem: Problem, settings: Settings) -> int:
    sizes = {"sgd": 1, "minibatch": min(settings.batch_size, problem.rows)}
    return sizes.get(settings.chosen_method or "", problem.rows)


def curvature_bound(problem: Problem, settings: Settings) -> Floats:
    """The most that the Hessian of one output's J can be; for squares, the Hessian itself."""
    softmax = problem.loss == LOGISTIC and problem.shape[0] > 1
    peak = 0.5 if softmax else settings.row.curvature
    ridge = np.diag(problem.l2 * problem.is_weight[0])
    return np.asarray(peak * problem.per_example * problem.design.gram + ridge)


def extremes(hessian: Floats) -> tuple[float, float]:
    """The least curvature that is not zero, and the greatest."""
    curvatures = np.linalg.eigvalsh(hessian)
    real = curvatures[curvatures > max(FLAT * curvatures.max(initial=0), 1e-290)]
    return (float(real[0]), float(real[-1])) if len(real) else (1.0, 1.0)


def batch_share(problem: Problem, settings: Settings) -> float:
    """A batch's gradient, on average, as a share of J's."""
    return 1.0 if settings.cost == "mean" else batch_size(problem, settings) / problem.rows


def default_rate(problem: Problem, settings: Settings) -> float:
    if problem.loss == PERCEPTRON and not problem.l2:
        return 1.0
    optimizer = OPTIMIZERS[settings.optimizer]
    if optimizer.adaptive:
        rate = 0.1 * _weight_size(problem) * (0.3 if settings.stochastic else 1)
        return round_down(rate * optimizer.caution, 2)
    least, greatest = extremes(curvature_bound(problem, settings))
    if settings.schedule == "search":
        return round_down((4 if problem.loss == SQUARED else 64) / greatest, 2)
    rate = 1 / greatest
    smooth_batch = problem.loss == LOGISTIC and not settings.stochastic
    if smooth_batch:
        rate *= 1.5  # J still falls at every step, and it is far flatter near its optimum
    if problem.loss == SQUARED or smooth_batch:
        rate = min(rate, 0.2 / least)  # 1/λ would cross a round bowl with nothing to watch
    if settings.stochastic:
        size, x = batch_size(problem, settings), problem.design.x
        longest = max(float(np.einsum("ij,ij->i", x[r], x[r]).max()) for r in problem.blocks())
        one_example = settings.row.curvature * longest * problem.weight
        rate = 1 / (1 / rate + one_example / size) / batch_share(problem, settings)
    caution = optimizer.caution * (0.4 if settings.stochastic and optimizer.memory else 1)
    return round_down(rate * caution, 2)


def _weight_size(problem: Problem) -> float:
    """Roughly how far the weights have to go."""
    design = problem.design
    feature = math.sqrt(float(np.diag(design.gram).max()) / problem.rows) or 1.0
    if problem.loss != SQUARED or design.split.classes:
        return (3 if problem.loss == LOGISTIC else 1) / feature
    target = design.split.target
    return max((math.hypot(target.mean[0], target.deviation[0]) or 1) / feature, 1e-290)


def _default_schedule(problem: Problem, settings: Settings) -> str:
    return "decay" if settings.rate is None and is_noisy(problem, settings) else "constant"


def is_noisy(problem: Problem, settings: Settings) -> bool:
    """Whether steps stay long at the optimum, so that the rate must decay. AdaGrad's die down."""
    if problem.loss == PERCEPTRON or not settings.descends or settings.optimizer == "adagrad":
        return False
    return settings.stochastic or problem.loss == HINGE or settings.optimizer == "rmsprop"


def _decay(problem: Problem, settings: Settings, rate: float) -> float:
    """A rate of c/t gets there only if c·μ ≥ 1, with μ the least curvature at the optimum."""
    least = extremes(curvature_bound(problem, settings))[0]
    if problem.loss == LOGISTIC:
        optimum = optimum_of(problem.sample)
        hessian = optimum.hessian if isinstance(optimum, Optimum) else None
        least = 1e-4 * least if hessian is None else extremes(hessian)[0]
    elif problem.loss != SQUARED:
        least = min(problem.l2, least) if problem.l2 else 1e-3 * least
    optimizer = OPTIMIZERS[settings.optimizer]
    most = 0.1
    if optimizer.adaptive:  # it divides by the gradient's size, so compare with a plain step
        most = min(most, 0.3 * rate / _weight_size(problem))  # steps of α must cover the distance
        plain = settings.changed(optimizer="plain", schedule="decay")
        rate = 0.3 * default_rate(problem, plain)
    elif optimizer.memory:
        rate *= 10
    return round_down(min(0.5 * rate * least * batch_share(problem, settings), most), 2)


def _example_work(problem: Problem, settings: Settings, size: int) -> float:
    """Rough nanoseconds for each example of a step. Limits come from this, not from a clock."""
    outputs, width = problem.shape
    work = outputs * (3 + 0.4 * width + 10 * (problem.loss == LOGISTIC))
    plain = settings.optimizer == "plain" and not problem.penalised and outputs == 1
    update = outputs * width * (0.5 if plain else 4) + 8
    shuffle = settings.stochastic * max(5, 250 / problem.rows)
    return work + shuffle + update / size


def _pocket_work(problem: Problem) -> float:
    return problem.rows * problem.shape[0] * (1.5 + 0.2 * problem.shape[1])


def _default_steps(
    problem: Problem, settings: Settings, schedule: str, size: int, work: float
) -> int:
    if not settings.descends:
        return 1 if settings.chosen_method == "exact" else NEWTON_STEPS
    if schedule == "search":
        work = 8 * work + 100_000
    drifts = settings.optimizer != "plain" or problem.penalised
    if problem.loss == PERCEPTRON and problem.rows <= _POCKET_ROWS and drifts:
        work += _pocket_work(problem)
    if settings.stop == "change":  # J is worked out after every pass
        work = 2 * work + 30_000 * size / problem.rows
    laps = 3.0 if settings.stochastic else 200.0
    if settings.row.smooth and not settings.stochastic and schedule != "search":
        # More rows do not make the bowl any easier: ordinary classes take about 1,000 steps.
        one_pass = problem.rows * pass_work(problem.loss, problem.is_weight)
        laps = min(max(laps, _LONG_BUDGET / one_pass), 2000)
    most = 10**8 if settings.stochastic else 2 * 10**6
    return int(round_down(max(min(_WORK_BUDGET / work, most), laps * problem.rows / size), 2))
