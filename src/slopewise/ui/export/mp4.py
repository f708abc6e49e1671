"""Writes H.264 video as its frames come. It needs the `video` extra."""

from pathlib import Path
from typing import TYPE_CHECKING

import av

from slopewise.ui.export.request import Size

if TYPE_CHECKING:
    from slopewise.ui.export.film import Pixels

_BT709 = 1  # FFmpeg's number for it; unless told, players guess the colours from the size


class Mp4:
    def __init__(self, path: Path, frame_rate: int, size: Size) -> None:
        self._file = av.open(str(path.absolute()), "w", "mp4", {"movflags": "faststart"})
        options = {"crf": "18", "preset": "veryfast", "tune": "animation"}
        self._video = video = self._file.add_stream("h264", frame_rate, options)
        video.width, video.height = size
        video.pix_fmt = "yuv420p"  # the one that every player knows
        video.codec_context.colorspace = video.codec_context.color_primaries = _BT709
        self._count = 0

    def add(self, pixels: "Pixels", frames: int) -> None:
        frame = av.VideoFrame.from_ndarray(pixels, "rgba")
        frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709")
        for _ in range(frames):
            frame.pts, self._count = self._count, self._count + 1
            self._file.mux(self._video.encode(frame))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._video.encode(None))
