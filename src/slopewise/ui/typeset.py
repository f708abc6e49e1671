"""LaTeX as pictures."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer


@lru_cache(maxsize=256)
def typeset(latex: str, color: str, size: float, ratio: float = 1.0) -> QImage:
    """Safe on any thread. `ratio` is the screen's pixel ratio."""
    import ziamath  # a fifth of a second, so not before the window is up

    ziamath.config.svg2 = False  # QtSvg cannot follow SVG 2's references
    svg = ziamath.Latex(latex, size=size, color=color, inline=True).svg()
    renderer = QSvgRenderer(QByteArray(svg.encode()))
    box = renderer.viewBoxF().size() * ratio
    image = QImage(
        int(box.width()) + 1, int(box.height()) + 1, QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, box.width(), box.height()))
    image.setDevicePixelRatio(ratio)
    image.setOffset(QPoint(0, round(renderer.viewBoxF().top() * ratio)))  # from the baseline
    return image
