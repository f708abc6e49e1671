"""The two palettes. One colour means one thing in every view."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from slopewise.data.dataset import Floats, frozen


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    paper: str  # behind plots and fields
    raised: str
    rule: str  # borders and grid lines
    ink: str
    soft: str  # secondary text
    model: str  # the present model, and the accent of the controls
    example: str  # the example that this step looks at
    step: str  # the update, and the negative gradient
    wrong: str  # mistakes and residuals
    warning: str
    points: str  # that have no class
    classes: tuple[str, ...]  # after Okabe and Ito, for colour-blind readers
    rivals: tuple[str, ...]
    values: tuple[str, ...]  # a ramp for y
    depths: tuple[str, ...]  # a ramp for J, from its least
    zoom: float = 1.0  # of type and lines

    def run_color(self, index: int) -> str:
        return (self.model, *self.rivals)[index]


LIGHT = Theme(
    name="light",
    window="#f1f2f6",
    paper="#ffffff",
    raised="#e6e8ef",
    rule="#d8dbe4",
    ink="#1c2030",
    soft="#5f667a",
    model="#5b3df0",
    example="#d6248f",
    step="#08875b",
    wrong="#dc3d36",
    warning="#a35f00",
    points="#2f7fc4",
    classes=(
        *("#1f7ac4", "#ee9412", "#0aa17a", "#cc6fa8", "#56b4e9"),
        *("#b9a400", "#d55e00", "#7d5ba6", "#6b8e23", "#6f7585"),
    ),
    rivals=("#00968f", "#c4640a", "#b0307a", "#5c8a00", "#424a5e"),
    values=("#27408f", "#2a86b8", "#49b69d", "#b5cf5a", "#f5b91e"),
    depths=("#fffdf2", "#e2f1e0", "#b5dedb", "#8ebcd9", "#7f9acb"),
)

DARK = Theme(
    name="dark",
    window="#12141b",
    paper="#1b1e28",
    raised="#2a2e3c",
    rule="#333848",
    ink="#e9ebf3",
    soft="#9ca3b8",
    model="#ab97ff",
    example="#ff6fc0",
    step="#43d99b",
    wrong="#ff6b61",
    warning="#f2b24c",
    points="#5fb0f0",
    classes=(
        *("#4ea8f0", "#ffab33", "#2cc99c", "#e88fc4", "#a5dcff"),
        *("#e8d83c", "#f47a38", "#b08ee0", "#9cc44a", "#aab0c0"),
    ),
    rivals=("#2fd6cc", "#ff9d47", "#f277b8", "#a6d93c", "#d5d9e6"),
    values=("#5a6fe0", "#3aa0d8", "#49c6a9", "#bfdc62", "#ffc933"),
    depths=("#151926", "#1a2c44", "#1f4660", "#2a6575", "#468783"),
)

THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def faded(color: str, opacity: float) -> str:
    return f"#{round(255 * min(max(opacity, 0), 1)):02x}{color[-6:]}"


@lru_cache(maxsize=512)
def rgba(color: str) -> Floats:
    return frozen(np.array(QColor(color).getRgbF()))


def mixed(color: str, other: str, share: float) -> str:
    """`color` with this share of `other`."""
    return hex_of(rgba(color) * (1 - share) + rgba(other) * share)


def hex_of(values: Floats) -> str:
    return "#" + "".join(f"{round(255 * value):02x}" for value in values[:3])


def ramp(stops: tuple[str, ...], shares: Floats) -> Floats:
    """RGBA for each share of the way along the stops."""
    table = np.array([rgba(stop) for stop in stops])
    places = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(shares, places, channel) for channel in table.T], axis=-1)
