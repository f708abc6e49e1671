"""Writes a GIF as its frames come. They share one palette, and each holds only what changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from scipy.spatial import KDTree

if TYPE_CHECKING:
    from slopewise.ui.export.film import Pixels

_CLEAR = 255  # the index that lets the frame before show through
_KEEP = 1  # GIF's disposal method that leaves a frame in place
_AREA_POWER = 0.6


class Gif:
    def __init__(self, path: Path, frame_rate: int) -> None:
        self._stream, self._frame_ms = path.open("wb"), 1000 // frame_rate
        self._indices = np.full(2**24, _CLEAR, np.uint8)  # of each colour, once it has been seen
        self._shown: NDArray[np.uint8] | None = None

    def choose_palette(self, samples: "Sequence[Pixels]") -> None:
        palette = _palette(samples)
        self._nearest = KDTree(palette)
        cover = Image.new("P", samples[0].shape[1::-1])
        cover.putpalette(np.resize(palette, (256, 3)).tobytes())
        self._stream.writelines(GifImagePlugin.getheader(cover, info={"loop": 0})[0])

    def add(self, pixels: "Pixels", frames: int) -> None:
        indices = self._indexed(pixels)
        changed = indices != (_CLEAR if self._shown is None else self._shown)
        changed[0, 0] |= not changed.any()  # a frame cannot be empty
        rows, columns = (np.flatnonzero(changed.any(axis=axis)).tolist() for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch = Image.fromarray(np.where(changed[box], indices[box], np.uint8(_CLEAR)))
        clear = {} if self._shown is None else {"transparency": _CLEAR}
        self._stream.writelines(
            GifImagePlugin.getdata(
                patch,
                (columns[0], rows[0]),
                duration=frames * self._frame_ms,
                disposal=_KEEP,
                **clear,
            )
        )
        self._shown = indices

    def close(self) -> None:
        with self._stream:
            self._stream.write(b";")

    def _indexed(self, pixels: "Pixels") -> NDArray[np.uint8]:
        """The truly nearest colours: Pillow's look-up is coarse enough to tint white paper."""
        codes = _codes(pixels)
        indices = self._indices[codes]
        unseen = indices == _CLEAR
        if len(new := np.unique(codes[unseen])):
            self._indices[new] = self._nearest.query(_colors(new))[1]
            indices[unseen] = self._indices[codes[unseen]]
        return indices


def _codes(pixels: "Pixels") -> NDArray[np.uint32]:
    return np.asarray(pixels.view("<u4")[..., 0] & 0xFFFFFF)


def _colors(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return codes.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _palette(samples: "Sequence[Pixels]") -> NDArray[np.uint8]:
    """Adds the colour that is most missed, again and again, so flat colours are kept exactly."""
    codes, counts = np.unique([_codes(each) for each in samples], return_counts=True)
    colors = _colors(codes).astype(np.float64)
    # Large areas count for less than their size, so that thin lines keep their colours too.
    weights, chosen = counts**_AREA_POWER, list[int]()
    misses = np.full(len(colors), np.linalg.norm([255] * 3))
    while len(chosen) < _CLEAR and misses.any():
        chosen.append(int((weights * misses**2).argmax()))
        misses = np.minimum(misses, np.linalg.norm(colors - colors[chosen[-1]], axis=1))
    return _colors(codes[chosen])
