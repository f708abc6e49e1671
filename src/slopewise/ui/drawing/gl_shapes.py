"""Shapes as triangles for one OpenGL program.

Lines and markers are quads that the vertex shader spreads out on the screen, so they are as
thick and smooth on every platform, with no multisampling.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from slopewise.data.dataset import Floats
from slopewise.ui.drawing.markers import MARKERS, ROOM, paint_marker
from slopewise.ui.drawing.shapes import Arrow, Dots, Line, Mesh, Shape, segments_of
from slopewise.ui.look.theme import Theme, faded, rgba

Vertices = NDArray[np.float32]

# Each attribute's name and length. `look` is the kind, then two numbers that depend on it.
ATTRIBUTES = (("place", 3), ("towards", 3), ("spread", 2), ("look", 3), ("color", 4))
_PLACE, _TOWARDS, _SPREAD, _LOOK, _COLOR = (
    slice(*ends) for ends in ((0, 3), (3, 6), (6, 8), (8, 11), (11, 15))
)
VERTEX_FLOATS = 15
_SURFACE, _STROKE, _MARKER = 0, 1, 2
CELLS = (64, 32, 16)  # pixels of one marker, at each level of the atlas
_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]], dtype=np.float32)

VERTEX_SHADER = """
uniform highp mat4 matrix;
uniform highp vec2 half_size;
uniform highp float nearer;
attribute highp vec3 place, towards, look;
attribute highp vec2 spread;
attribute highp vec4 color;
varying highp vec3 v_place, v_look;
varying highp vec4 v_color;
void main() {
    highp vec4 here = matrix * vec4(place, 1.0);
    highp vec2 shift = spread;
    if (look.x == 1.0) {
        highp vec4 there = matrix * vec4(towards, 1.0);
        highp vec2 along = normalize((there.xy / there.w - here.xy / here.w) * half_size + 1e-6);
        shift = along * spread.x + vec2(-along.y, along.x) * spread.y;
    }
    here.xy += shift / half_size * here.w;
    here.z -= look.x == 0.0 ? 0.0 : nearer * here.w;
    gl_Position = here;
    v_place = place;
    v_look = look;
    v_color = color;
}
"""

FRAGMENT_SHADER = """
uniform sampler2D atlas;
uniform highp vec4 paper;
uniform highp vec2 limits;  // how far from the centre, and how faint, a fragment may be
uniform highp float ratio;
varying highp vec3 v_place, v_look;
varying highp vec4 v_color;
void main() {
    highp vec4 color = v_color;
    if (v_look.x > 1.5) {
        highp vec4 mark = texture2D(atlas, v_look.yz);
        color = vec4(mix(paper.rgb, color.rgb, mark.r / max(mark.a, 0.01)), color.a * mark.a);
    } else if (v_look.x > 0.5) {
        color.a *= clamp((v_look.y - abs(v_look.z)) * ratio + 0.5, 0.0, 1.0);
    }
    highp vec3 far = abs(v_place);
    if (color.a < limits.y || max(far.x, max(far.y, far.z)) > limits.x) discard;
    gl_FragColor = color;
}
"""


def atlas(cell: int) -> QImage:
    """Every marker, solid above and hollow below: red where coloured, opaque where drawn."""
    image = QImage(16 * cell, 2 * cell, QImage.Format.Format_RGBA8888_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for marker in range(MARKERS):
            for hollow in (False, True):
                at = QPointF(marker + 0.5, hollow + 0.5) * cell
                # In a crowd seen edge-on little but rims shows, and paper would bleach it.
                paper = "#000000" if hollow else "#900000"
                paint_marker(painter, at, marker, cell / ROOM, "#ff0000", paper, hollow)
    return image


def vertices_of(
    shapes: Sequence[Shape], to_box: Callable[[Floats], Floats], theme: Theme
) -> Vertices:
    zoom = theme.zoom
    parts = [np.empty((0, VERTEX_FLOATS), dtype=np.float32)]
    for shape in shapes:
        match shape:
            case Mesh():
                parts.append(_mesh(to_box(shape.points), shape.colors))
            case Line() if len(shape.points) > 1:
                ends = segments_of(Line(to_box(shape.points), "", pairs=shape.pairs))
                ends = _dashes(ends) if shape.dashed else ends
                parts.append(_strokes(ends, shape.color, shape.width * zoom / 2))
            case Dots():
                parts.append(_markers(to_box(shape.points), shape, zoom))
            case Arrow():
                parts += _arrow(to_box(np.array([shape.tail, shape.tip])), shape, theme)
    return np.concatenate(parts)


def _mesh(points: Floats, colors: Floats) -> Vertices:
    vertices = np.zeros((len(points), VERTEX_FLOATS), dtype=np.float32)
    vertices[:, _PLACE], vertices[:, _COLOR] = points, colors
    return vertices


def _markers(points: Floats, dots: Dots, zoom: float) -> Vertices:
    quad = np.zeros((6, VERTEX_FLOATS), dtype=np.float32)
    quad[:, _SPREAD] = _QUAD * (dots.size * zoom * ROOM / 2)
    cell = (_QUAD * (0.5, -0.5) + 0.5 + (dots.marker, dots.hollow)) / (16, 2)
    quad[:, _LOOK] = np.column_stack([np.full(6, _MARKER), cell])
    quad[:, _COLOR] = rgba(dots.color)
    vertices = np.tile(quad, (len(points), 1, 1))
    vertices[:, :, _PLACE] = points[:, None]
    return vertices.reshape(-1, VERTEX_FLOATS)


def _strokes(ends: Floats, color: str, radius: float, tip_radius: float | None = None) -> Vertices:
    at_tip, side = _QUAD[:, 0] > 0, _QUAD[:, 1]
    radii = np.where(at_tip, radius if tip_radius is None else tip_radius, radius)
    quad = np.zeros((6, VERTEX_FLOATS), dtype=np.float32)
    across = side * (radii + 1)
    quad[:, _SPREAD] = np.column_stack([np.zeros(6), np.where(at_tip, -across, across)])
    quad[:, _LOOK] = np.column_stack([np.full(6, _STROKE), radii, across])
    quad[:, _COLOR] = rgba(color)
    vertices = np.tile(quad, (len(ends), 1, 1))
    vertices[:, :, _PLACE] = ends[:, at_tip.astype(np.intp)]
    vertices[:, :, _TOWARDS] = ends[:, (~at_tip).astype(np.intp)]
    return vertices.reshape(-1, VERTEX_FLOATS)


def _dashes(ends: Floats, length: float = 0.06) -> Floats:
    sizes = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    reached = np.concatenate([[0], np.cumsum(sizes)])
    starts = np.arange(0, min(reached[-1], 200), 1.7 * length)
    which = np.searchsorted(reached, starts, side="right") - 1
    along = (ends[which, 1] - ends[which, 0]) / sizes[which, None]
    first = ends[which, 0] + along * (starts - reached[which])[:, None]
    return np.stack([first, first + along * length], axis=1)


def _arrow(ends: Floats, arrow: Arrow, theme: Theme) -> list[Vertices]:
    (tail, tip), zoom = ends, theme.zoom
    if (length := float(np.linalg.norm(tip - tail))) < 0.02:
        return []
    neck = tip + (tail - tip) * min(0.5, 0.15 / length)
    return [
        _strokes(ends[None], faded(theme.paper, 0.8), (arrow.width + 4) * zoom / 2),
        _strokes(np.array([[tail, neck]]), arrow.color, arrow.width * zoom / 2),
        _strokes(np.array([[neck, tip]]), arrow.color, (2 + 1.3 * arrow.width) * zoom, 0),
    ]
