"""Line icons on a 24-unit square, drawn in the theme's colours."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

RESOURCES = Path(__file__).parent / "resources"

_FILLED = {"play", "pause", "step", "step-back"}
_PATHS = {
    "play": "M8 5.5v13l10.5-6.5z",
    "pause": "M7.5 6h2v12h-2zM14.5 6h2v12h-2z",
    "step": "M7 7v10l7.5-5zM17.5 6.5v11",
    "step-back": "M17 7v10l-7.5-5zM6.5 6.5v11",
    "restart": "M5.5 13a6.7 6.7 0 1 0 2-5.5L5 10M5 5.5V10h4.5",
    "dice": (
        "M7 4.5h10a2.5 2.5 0 0 1 2.5 2.5v10a2.5 2.5 0 0 1-2.5 2.5H7A2.5 2.5 0 0 1 4.5 17V7A2.5 "
        "2.5 0 0 1 7 4.5zM8.6 8.8h.4M15 15.2h.4M11.8 12h.4M15 8.8h.4M8.6 15.2h.4"
    ),
    "add": "M12 4a8 8 0 1 0 0 16a8 8 0 0 0 0-16zM12 8.5v7M8.5 12h7",
    "brush": "M6 11h6v9H6zM7.5 11V7.5h3V11M14.5 7h.3M18 4.5h.3M18 9.5h.3M20.5 7h.3",
    "move": (
        "M12 4v16M4 12h16M9.5 6.5L12 4l2.5 2.5M9.5 17.5L12 20l2.5-2.5M6.5 9.5L4 12l2.5 2.5M17.5"
        " 9.5L20 12l-2.5 2.5"
    ),
    "erase": "M9 19l-4.5-4.5L14 5l6 6l-8 8zM9 10l6 6M9 19h11",
    "relabel": "M4.5 4.5h7l8 8l-7 7l-8-8zM8.5 8.5h.3",
    "undo": "M9 5.5L4.5 10L9 14.5M5 10h9.5a4.5 4.5 0 0 1 0 9H11",
    "redo": "M15 5.5l4.5 4.5l-4.5 4.5M19 10H9.5a4.5 4.5 0 0 0 0 9H13",
    "open": "M4 18V6h5.5l2 2.5H20V18z",
    "pin": "M9 4.5h6M10 4.5v6L7 14.5h10l-3-4v-6M12 14.5V20",
    "home": "M4.5 11.5L12 5l7.5 6.5M7 10v9h10v-9",
    "maximise": "M14 5h5v5M10 19H5v-5M19 5l-5.5 5.5M5 19l5.5-5.5",
    "restore": "M19 10h-5V5M5 14h5v5M14 10l5.5-5.5M10 14l-5.5 5.5",
    "close": "M7 7l10 10M17 7L7 17",
    "plus": "M12 6.5v11M6.5 12h11",
    "down": "M7.5 10l4.5 4.5l4.5-4.5",
    "right": "M10 7.5l4.5 4.5l-4.5 4.5",
    "tick": "M6.5 12.5l3.7 3.7l7.3-8.2",
    "options": "M5 8h14M5 16h14M9.5 5.5v5M14.5 13.5v5",
    "lesson": (
        "M12 7c-2-1.5-5-2-8-1.5v12c3-.5 6 0 8 1.5c2-1.5 5-2 8-1.5v-12c-3-.5-6 0-8 1.5zM12 7v12"
    ),
    "data-2d": "M4.5 4.5v15h15M7 16.5l12-10M9.5 9h.3M13 6.5h.3M16 14.5h.3",
    "data-3d": "M12 3.5l7.5 4v9l-7.5 4l-7.5-4v-9zM4.5 7.5l7.5 4l7.5-4M12 11.5v9",
    "loss-2d": (
        "M12 5.5c-5 0-8.5 3-8.5 6.5s3.5 6.5 8.5 6.5s8.5-3 8.5-6.5s-3.5-6.5-8.5-6.5zM12 9.5c-2.3"
        " 0-4 1.1-4 2.5s1.7 2.5 4 2.5s4-1.1 4-2.5s-1.7-2.5-4-2.5z"
    ),
    "loss-3d": "M4 7.5c0-3.5 16-3.5 16 0s-16 3.5-16 0c1.5 16 14.5 16 16 0",
}


def icon_svg(name: str, color: str) -> str:
    fill = color if name in _FILLED else "none"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" '
        f'fill="{fill}" stroke="{color}" stroke-width="1.7" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )


def _pixmap(svg: bytes, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    return pixmap


@cache
def icon(name: str, color: str, checked_color: str | None = None) -> QIcon:
    result = QIcon()
    for state, shade in ((QIcon.State.Off, color), (QIcon.State.On, checked_color or color)):
        for size in (20, 60):
            result.addPixmap(_pixmap(icon_svg(name, shade).encode(), size), state=state)
    return result


def app_icon() -> QIcon:
    return QIcon(_pixmap((RESOURCES / "icon.svg").read_bytes(), 256))
