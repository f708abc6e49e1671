"""The far walls of the 3-D box, with ticks and names along the edges nearest the viewer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.camera import Camera
from slopewise.ui.drawing.shapes import Line, Shape, sheet
from slopewise.ui.look.theme import Theme, mixed, rgba

Marks = Sequence[tuple[float, str]]  # ticks, from −1 to 1


@dataclass(frozen=True, eq=False)
class AxisText:
    pixel: Floats
    text: str
    is_name: bool


def walls(camera: Camera, marks: Sequence[Marks], theme: Theme) -> list[Shape]:
    """In the box's own coordinates."""
    far = -np.sign(camera.towards_eye + 1e-9)
    grid, edges = [], []
    for wall in range(3):
        a, b = (j for j in range(3) if j != wall)

        def on_wall(u: float, v: float, wall: int = wall, a: int = a, b: int = b) -> Floats:
            point = np.empty(3)
            point[[wall, a, b]] = far[wall], u, v
            return point

        corners = np.array([[on_wall(u, v) for v in (-1, 1)] for u in (-1, 1)])
        for end in (-1, 1):
            edges += [on_wall(end, -1), on_wall(end, 1), on_wall(-1, end), on_wall(1, end)]
        grid += [on_wall(u, end) for u, _ in marks[a] for end in (-1, 1)]
        grid += [on_wall(end, v) for v, _ in marks[b] for end in (-1, 1)]
    return [
        sheet(corners, rgba(mixed(theme.paper, theme.rule, 0.25))),  # the last wall is the floor
        Line(np.reshape(grid, (-1, 3)), mixed(theme.paper, theme.rule, 0.7), 1, pairs=True),
        Line(np.array(edges), mixed(theme.rule, theme.soft, 0.2), 1, pairs=True),
    ]


def axis_texts(
    camera: Camera,
    marks: Sequence[Marks],
    names: Sequence[str],
    project: Callable[[Floats], Floats],
    zoom: float,
) -> list[AxisText]:
    near = np.sign(camera.towards_eye + 1e-9)
    uprights = np.array([[near[0], -near[1], 0], [-near[0], near[1], 0]])
    middles = (
        np.array([0, near[1], -near[2]]),
        np.array([near[0], 0, -near[2]]),
        uprights[project(uprights)[:, 0].argmin()],
    )
    texts = []
    for j, middle in enumerate(middles):
        unit = np.eye(3)[j]
        start, centre, end, origin = project(
            np.array([middle - unit, middle, middle + unit, 0 * unit])
        )
        if (length := float(np.linalg.norm(end - start))) < 25 * zoom:
            continue  # seen end on
        out = np.array([start[1] - end[1], end[0] - start[0]]) / length
        out *= zoom if out @ (centre - origin) > 0 else -zoom
        widest = max((len(text) for _, text in marks[j]), default=0) * 6.2
        gap = np.array([widest + 6, 13]) * zoom
        last: Floats | None = None
        for place, text in marks[j]:
            pixel = project((middle + place * unit)[None])[0] + out * (3.1 * len(text) + 7, 11)
            if abs(place) < (1.01 if j == 2 else 0.93) and (
                last is None or (np.abs(pixel - last) > gap).any()
            ):
                texts.append(AxisText(last := pixel, text, False))
        name = names[j] if len(names[j]) <= 22 else names[j][:21] + "…"
        if j == 2:  # above the edge, where a long name has room
            top = min(start, end, key=lambda pixel: pixel[1])
            texts.append(AxisText(top - np.array([6, 17]) * zoom, name, True))
        else:
            texts.append(AxisText(centre + out * (widest + 3.4 * len(name) + 22, 30), name, True))
    return texts
