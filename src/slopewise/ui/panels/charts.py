"""Small charts that judge a fit. Each turns a scene into shapes, axes and a caption."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from slopewise.data.dataset import Floats, counted
from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.wording import figure
from slopewise.ui.drawing.shapes import Dots, Label, Line, Patch, Shape
from slopewise.ui.drawing.ticks import Ticker, log_ticks, round_up, whole_ticks
from slopewise.ui.look.theme import faded
from slopewise.ui.views.scene import Scene

if TYPE_CHECKING:
    from slopewise.learn.watch.fitness import DegreeFit
    from slopewise.learn.watch.snapshot import Snapshot

_MOST_BARS = 14


@dataclass(frozen=True, eq=False)
class Chart:
    shapes: Sequence[Shape]
    across: tuple[str, float, float]  # an axis's name and ends
    up: tuple[str, float, float]
    caption: str
    tickers: tuple[Ticker | None, Ticker | None] = (None, None)
    tallness: float = 0.95  # the most height that it wants, for its width


def _box(left: float, right: float, bottom: float, top: float) -> Floats:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def _named(names: Sequence[str], most: int) -> Ticker:
    short = [name if len(name) <= most else "…" + name[1 - most :] for name in names]
    return lambda *_: [(float(index), name) for index, name in enumerate(short)]


def _training_points(scene: Scene) -> tuple[Floats, Floats]:
    kept = ~scene.cloud.among(scene.test_rows)
    return scene.cloud.x[kept], scene.cloud.y[kept]


def residual_histogram(scene: Scene) -> Chart:
    source = scene.local or scene.runs[0]
    model = scene.local.surface if scene.local else scene.runs[0].model
    x, y = _training_points(scene)
    sigma, theme = source.score.sigma or 0, scene.theme
    reach = round_up(3.5 * sigma) or 1.0
    bins = int(np.clip(2 * np.sqrt(len(y)), 7, 31)) | 1
    counts, edges = np.histogram(y - model.scores(x)[:, 0], bins, (-reach, reach))
    gap = 0.04 * (edges[1] - edges[0])
    bars = [_box(edges[i] + gap, edges[i + 1] - gap, 0, counts[i]) for i in range(bins)]
    shapes: list[Shape] = [Patch(bars, faded(theme.wrong, 0.5))]
    peak = 0.0
    if sigma > 0:
        z = np.linspace(-reach, reach, 121)
        peak = len(y) * (edges[1] - edges[0]) / (sigma * np.sqrt(2 * np.pi))
        shapes.append(
            Line(np.column_stack([z, peak * np.exp(-0.5 * (z / sigma) ** 2)]), theme.model, 2.2)
        )
    equals, likelihood = "≈" if source.score.estimated else "=", source.score.log_likelihood
    caption = f"The normal curve has σ̂ {equals} {figure(sigma)}."
    caption += "" if likelihood is None else f"\nLog-likelihood {equals} {figure(likelihood)}."
    top = round_up(1.05 * max(peak, counts.max(), 1))
    return Chart(
        shapes, ("residual y − h", -reach, reach), ("points", 0, top), caption, (None, whole_ticks)
    )


def sigmoid(scene: Scene) -> Chart:
    from slopewise.learn.predictor import probabilities

    run, theme = scene.runs[0], scene.theme
    x, y = (values[:: 1 + len(values) // 500] for values in _training_points(scene))
    s = np.linspace(-8, 8, 81)
    shapes: list[Shape] = [Line(np.column_stack([s, probabilities(s[:, None])]), theme.model, 2.2)]
    on_curve = np.column_stack([run.model.scores(x).clip(-8, 8), run.model.outputs(x)])
    shapes += (Dots(on_curve[y == k], theme.classes[k], 8, k) for k in run.model.classes)
    equals, likelihood = "≈" if run.score.estimated else "=", figure(run.score.log_likelihood or 0)
    caption = f"Each example sits at its score.\nLog-likelihood {equals} {likelihood}."
    return Chart(shapes, ("score s", -8.5, 8.5), ("probability h", -0.06, 1.06), caption)


def confusion_matrix(scene: Scene) -> Chart:
    run, theme = scene.runs[0], scene.theme
    assert run.confusion is not None
    names = [scene.data.classes[k] for k in run.model.classes]
    k, shapes = len(names), list[Shape]()
    for (truth, said), count in np.ndenumerate(run.confusion):
        strength = 0.06 + 0.45 * np.sqrt(count / max(run.confusion[truth].sum(), 1))
        color, up = theme.step if truth == said else theme.wrong, k - 1 - truth
        shapes.append(
            Patch(
                [_box(said - 0.48, said + 0.48, up - 0.48, up + 0.48)],
                faded(color, strength * bool(count) or 0.03),
            )
        )
        if count or k < 5:
            shapes.append(Label(np.array([said, up], float), f"{count:,}", theme.ink, (0, 0)))
    caption = f"{'A sample of the' if run.score.estimated else 'The'} training points."
    caption += "" if run.test is None else f" Test accuracy: {run.test.accuracy:.1%}."
    tickers = (_named(names, max(2, 28 // k)), _named(names[::-1], 9))
    return Chart(shapes, ("predicted", -0.5, k - 0.5), ("true", -0.5, k - 0.5), caption, tickers)


def weight_bars(scene: Scene) -> Chart:
    run, theme = scene.runs[0], scene.theme
    bias = run.settings.bias
    names = run.model.basis.names(scene.data.feature_names)[bias:]
    weights = run.theta[:, bias:]
    shown = np.sort(np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:_MOST_BARS])[::-1]
    reach, height = round_up(float(np.abs(weights).max())) or 1.0, 0.76 / len(weights)
    shapes: list[Shape] = [Line(np.array([[0, -1], [0, len(shown)]], float), theme.rule)]
    for output, values in enumerate(weights[:, shown]):
        for place, value in enumerate(values.tolist()):
            bottom = place - 0.38 + output * height
            shapes.append(
                Patch(
                    [_box(0, value, bottom, bottom + height)], _bar_color(scene, run, output, value)
                )
            )
    zeros = int(np.count_nonzero(~weights.any(axis=0)))
    caption = f"The largest {len(shown)} of {len(names)}. " * (len(names) > len(shown))
    caption += (
        "On scaled features, so their sizes compare."
        if run.settings.scaled
        else "In the data's own units."
    )
    caption += f" {counted(zeros, 'weight is', 'weights are')} exactly 0." * bool(
        zeros and run.state.step
    )
    tickers = (None, _named([names[j] for j in shown], 13))
    return Chart(
        shapes,
        ("weight", -reach, reach),
        ("", -0.6, len(shown) - 0.4),
        caption,
        tickers,
        0.25 + 0.09 * len(shown),
    )


def _bar_color(scene: Scene, run: "Snapshot", output: int, value: float) -> str:
    """That of the class which the feature speaks for."""
    classes = run.model.classes
    if not classes:
        return scene.theme.model
    return scene.theme.classes[classes[output if len(classes) > 2 else value > 0]]


def loss_by_degree(scene: Scene, fits: "Sequence[DegreeFit]") -> Chart:
    theme, shapes, heights = scene.theme, list[Shape](), list[float]()
    counts_errors = scene.settings.model == "perceptron"
    floor = 1e-4 * max((fit.train.mean_loss for fit in fits), default=1) or 1e-12
    for name, color in (("train", theme.model), ("test", theme.warning)):
        scores = [(fit.degree, score) for fit in fits if (score := getattr(fit, name))]
        values = [
            1 - s.accuracy if counts_errors else np.log10(max(s.mean_loss, floor))
            for _, s in scores
        ]
        if scores:
            points = np.column_stack([[degree for degree, _ in scores], values])
            shapes += [
                Line(points, color, 2),
                Dots(points, color, 7),
                Label(points[-1], name, color, (-12, -14), True),
            ]
            heights += values
    low, high = np.floor(min(heights, default=0)), np.ceil(max(heights, default=1) + 1e-9)
    room, degree = 0.05 * (high - low), scene.settings.degree
    shapes.insert(
        0,
        Line(
            np.array([[degree, low - room], [degree, high + room]]),
            faded(theme.ink, 0.4),
            dashed=True,
        ),
    )
    caption = "A short run at each degree." if counts_errors else "The best model of each degree."
    if not scene.settings.test_share:
        caption += " Hold out some points, and overfitting shows."
    last = max([degree, 3, *(fit.degree for fit in fits)])
    up = ("share wrong" if counts_errors else "mean loss", low - room, high + room)
    return Chart(
        shapes,
        ("degree", 0.6, last + 0.4),
        up,
        caption,
        (whole_ticks, None if counts_errors else log_ticks),
    )


def charts_for(scene: Scene) -> list[tuple[object, str]]:
    run = scene.run
    if run is None:
        return [("residuals", "Residuals")] if scene.local else []
    charts: list[tuple[object, str]] = [
        ("confusion", "Confusion matrix") if run.model.classes else ("residuals", "Residuals")
    ]
    if run.model.loss == LOGISTIC and len(run.theta) == 1:
        charts.insert(0, ("sigmoid", "The sigmoid"))
    charts.insert(0 if scene.data.features > 3 else len(charts), ("weights", "Weights"))
    return [*charts, ("degrees", "Loss against degree")]


CHARTS = {
    "residuals": residual_histogram,
    "sigmoid": sigmoid,
    "confusion": confusion_matrix,
    "weights": weight_bars,
}
