"""What can be asked of a picture. Nothing here is heavy, since the dialog needs it."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Final

from PySide6.QtGui import QGuiApplication

from slopewise.data.errors import InputError
from slopewise.ui.drawing.canvas_3d import has_opengl

Size = tuple[int, int]

SHORTEST_SIDE: Final = 200
MOST_STRETCH: Final = 4  # of one side, for the other


@dataclass(frozen=True)
class Format:
    extension: str
    title: str
    meaning: str
    usual_size: Size
    longest_side: int
    frame_rate: int = 0  # of an animation


FORMATS: Final = {
    each.extension: each
    for each in (
        Format(".png", "Picture", "This step, for slides and the web.", (2000, 1500), 8000),
        Format(".svg", "Vector picture", "This step in 2-D, sharp at any size.", (1000, 625), 8000),
        Format(".gif", "Animation", "The whole run, in a loop.", (1000, 750), 2000, 20),
        Format(".mp4", "Video", "The whole run, in full colour.", (1920, 1080), 4096, 30),
    )
}


@dataclass(frozen=True)
class Request:
    format: Format
    views: tuple[str, ...]
    size: Size

    def check(self) -> None:
        kind, (width, height) = self.format, self.size
        if kind.extension == ".mp4" and find_spec("av") is None:
            raise InputError(
                "MP4 needs the video extra, PyAV: pip install av. GIF works without it."
            )
        if obstacle := obstacle_to_3d(kind) if flat(self.views) != self.views else "":
            solid = " and ".join(name for name in self.views if name not in flat(self.views))
            raise InputError(f"Cannot export {solid}: {obstacle}.")
        if min(self.size) < SHORTEST_SIDE or max(self.size) > kind.longest_side:
            raise InputError(
                f"{kind.extension[1:].upper()} takes sides of {SHORTEST_SIDE} to "
                f"{kind.longest_side:,} pixels; not {width} × {height}."
            )
        if max(self.size) > MOST_STRETCH * min(self.size):
            raise InputError(
                f"One side may be at most {MOST_STRETCH} times the other; not {width} × {height}."
            )
        if kind.extension == ".mp4" and (width % 2 or height % 2):
            raise InputError(f"MP4 needs an even width and height; not {width} × {height}.")


def flat(views: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in views if name.endswith("2d"))


def obstacle_to_3d(kind: Format) -> str:
    if kind.extension == ".svg":
        return "SVG holds only the 2-D views, and PNG holds them all"
    if QGuiApplication.platformName() == "offscreen":
        return "the 3-D views need a display, which xvfb-run can provide"
    return "" if has_opengl() else "the 3-D views need OpenGL 2, which this display does not offer"
