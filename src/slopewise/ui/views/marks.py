"""What every picture of the data has: the points, and the marks on them."""

from collections.abc import Iterator

import numpy as np

from slopewise.data.dataset import Floats, Indices
from slopewise.learn.algorithms import PERCEPTRON
from slopewise.ui.drawing.markers import HALO, RING
from slopewise.ui.drawing.shapes import Arrow, Dots, Label, Shape, sticks
from slopewise.ui.look.theme import faded, hex_of, ramp
from slopewise.ui.views.cloud import Cloud
from slopewise.ui.views.picture import Picture
from slopewise.ui.views.scene import Scene

_SHADES = 24
_MOST_MARKED = 400
_MOST_SINGLED_OUT = 100


def point_size(scene: Scene) -> float:
    count = len(scene.cloud.rows)
    return 11 if count <= 30 else 9 if count <= 200 else 7.5 if count <= 600 else 5.5


def points(picture: Picture, cloud: Cloud) -> list[Shape]:
    """Classes differ by shape and colour, and held-out points are hollow."""
    scene, theme, bounds = picture.scene, picture.theme, picture.scene.bounds
    places = picture.place(cloud.x, cloud.y)
    kinds, colors = np.zeros(len(places), dtype=np.intp), [theme.points]
    if scene.data.classes:
        kinds, colors = cloud.y.astype(np.intp), list(theme.classes)
    elif scene.data.features > 1 and not picture.follows_model:
        shares = (cloud.y - bounds.low[-1]) / (bounds.high[-1] - bounds.low[-1])
        kinds = np.rint(shares.clip(0, 1) * (_SHADES - 1)).astype(np.intp)
        colors = [hex_of(color) for color in ramp(theme.values, np.linspace(0, 1, _SHADES))]
    held_out, swell = cloud.among(scene.test_rows), np.zeros(len(places), dtype=np.intp)
    size = point_size(scene)
    if local := scene.local:
        swell = np.rint(9 * local.model.weights(cloud.x, local.query) * ~held_out).astype(np.intp)
        size *= 0.65
    styles, found = (swell * _SHADES + kinds) * 2 + held_out, list[Shape]()
    for style in np.unique(styles).tolist():
        grown, kind = divmod(style // 2, _SHADES)
        marker = kind if scene.data.classes else 0
        chosen = places[styles == style]
        found.append(Dots(chosen, colors[kind], size * (1 + grown / 6), marker, bool(style % 2)))
    return found


def residuals(picture: Picture) -> Iterator[Shape]:
    scene = picture.scene
    model, shows_y = scene.model, scene.data.features in [axis.column for axis in picture.axes]
    if (
        model is None
        or model.classes
        or not shows_y
        or picture.note
        or "errors" not in scene.extras
    ):
        return
    stride = 1 + len(scene.cloud.x) // _MOST_MARKED
    x, y = scene.cloud.x[::stride], scene.cloud.y[::stride]
    color = faded(scene.theme.wrong, 0.55 if len(y) < 150 else 0.3)
    yield sticks(picture.place(x, y), picture.place(x, model.scores(x)[:, 0]), color)


def rings(picture: Picture) -> Iterator[Shape]:
    """Around the mistakes, the selection, and the examples that this step is about."""
    scene, theme, size = picture.scene, picture.theme, point_size(picture.scene)
    cloud, data, run = scene.cloud, scene.data, scene.run
    if run and run.model.classes and "errors" in scene.extras:
        wrong = np.flatnonzero(run.model.wrong(cloud.x, cloud.y))
        flat = len(picture.axes) == 2
        wrong = wrong[:: 1 + len(wrong) // (_MOST_MARKED if flat else _MOST_SINGLED_OUT)]
        color = faded(theme.wrong, 0.9 if len(wrong) < 25 else 0.5 if flat else 0.35)
        yield Dots(picture.place(cloud.x[wrong], cloud.y[wrong]), color, size * 1.45 + 1, RING)
    chosen = scene.selection[: scene.selection.searchsorted(len(data))]
    if len(chosen) > _MOST_SINGLED_OUT:  # and a few more, since the sample may hold none of them
        some = chosen[:: 1 + len(chosen) // _MOST_SINGLED_OUT]
        chosen = np.union1d(cloud.rows[cloud.among(chosen)], some)
    yield from _singled_out(picture, chosen, theme.ink, size + 7, RING)
    if step := scene.descent:
        batch = step.rows if step.size > 1 else step.rows[:0]
        yield from _singled_out(picture, batch, theme.example, size + 6, HALO)
        named = [term.row for term in step.terms if step.size == 1 or term.slope.any()]
        grown, color = (17, theme.example) if step.size == 1 else (8, faded(theme.example, 0.7))
        yield from _singled_out(picture, np.array(named, np.intp), color, size + grown, HALO)


def _singled_out(
    picture: Picture, rows: Indices, color: str, size: float, marker: int
) -> Iterator[Shape]:
    """A mark on each, under the point itself if that is not drawn or the marks would hide it."""
    if len(rows):
        data = picture.scene.data
        few = Cloud(data, rows, *data.take(rows))
        yield Dots(picture.place(few.x, few.y), color, size, marker)
        if len(picture.scene.cloud.rows) < len(data) or len(rows) > _MOST_SINGLED_OUT:
            yield from points(picture, few)


def weight_arrows(scene: Scene, anchor: Floats, reach: float, columns: slice) -> Iterator[Shape]:
    """w, from the anchor. A perceptron's is to scale, with its last update as a vector sum."""
    run, model, theme, letter = scene.run, scene.model, scene.theme, "w"
    if run is None or model is None:
        return
    w = model.coefficients[0, columns]
    if not (length := float(np.hypot.reduce(w))):
        return
    if model.loss != PERCEPTRON:
        shown = reach * 0.7 * np.tanh(length * reach / 3)
        yield Arrow(anchor, anchor + w / length * shown, theme.model, 2, letter)
        return
    new, step = run.model.coefficients[0, columns], scene.descent
    old = (
        run.previous.coefficients[0, columns] if run.previous and step and step.corrections else new
    )
    scale = reach / max(np.hypot.reduce(old), np.hypot.reduce(new), length)
    scale = 1.0 if scale > 0.85 else scale
    if old is not new:
        plain = run.rule.descent.rate == 1 and step is not None and step.size == 1
        change = (
            "y·x"
            if plain and not run.settings.scaled and run.settings.optimizer == "plain"
            else "Δw"
        )
        tail, tip = anchor + scale * old, anchor + scale * new
        yield Arrow(anchor, tail, theme.soft, 2, "old w")
        yield Arrow(tail, tip, theme.step, 2.6)
        middle = (tail + tip) / 2
        outside = (middle - anchor) / (np.hypot.reduce(middle - anchor) or 1) * 0.16 * reach
        yield Label(middle + outside, change, theme.step, (0, 0), bold=True)
    shrunk = f"{letter} (drawn at {100 * scale:.2g}%)" if scale < 1 else letter
    yield Arrow(anchor, anchor + scale * w, theme.model, 2.8, shrunk)


def boundary_anchor(scene: Scene, low: Floats, high: Floats) -> Floats:
    """A point of a flat boundary to draw w from: the origin, or the nearest to the middle."""
    model, middle = scene.model, (low + high) / 2
    assert model is not None
    w = model.coefficients[0, model.basis.bias :]
    length = float(np.hypot.reduce(w))
    if not model.basis.bias and not model.cut and ((low < 0) & (high > 0)).all():
        return np.zeros_like(middle)
    away = float(model.scores(middle[None])[0, 0] - model.cut) / length if length else 0.0
    anchor = middle - away * w / (length or 1)
    return anchor if ((low < anchor) & (anchor < high)).all() else middle
