"""Plays a studio's run from its start, frame by frame, into an encoder."""

from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from slopewise.data.errors import InputError
from slopewise.ui.control.playback import glide
from slopewise.ui.export.request import Request
from slopewise.ui.export.schedule import Stop, stops_of
from slopewise.ui.export.studio import END, Studio
from slopewise.ui.views.scene import Scene

Pixels = NDArray[np.uint8]  # rows, columns and RGBX

FIRST_SECONDS, LAST_SECONDS = 0.8, 2.5  # for which the start and the end are held
_LONGEST_GLIDE = 0.6  # seconds
_PALETTE_FRAMES = 6
_HUDDLE = 0.15  # if most frames fall within this share of the run, time needs a logarithmic axis


class Encoder(Protocol):
    def add(self, pixels: Pixels, frames: int) -> None: ...

    def close(self) -> None: ...


def film(studio: Studio, request: Request, path: Path) -> Iterator[float | None]:
    """Yields the share that is done. One frame is encoded while the next is drawn."""
    rate = request.format.frame_rate
    stops = yield from _plan(studio, rate)
    encoder: Encoder
    with ThreadPoolExecutor(1, "slopewise-encoder") as worker:
        if request.format.extension == ".gif":
            from slopewise.ui.export.gif import Gif

            samples = []
            for index in np.unique(np.linspace(0, len(stops) - 1, _PALETTE_FRAMES).astype(int)):
                yield from studio.go_to(stops[index][0])
                samples.append(pixels_of(studio.sheet.image()))
            encoder = Gif(path, rate)
            pending = worker.submit(encoder.choose_palette, samples)
        else:
            from slopewise.ui.export.mp4 import Mp4

            encoder = Mp4(path, rate, request.size)
            pending = worker.submit(lambda: None)
        try:
            done, total, before = 0, sum(min(frames, rate) for _, frames in stops), None
            for position, frames in stops:
                yield from studio.go_to(position)
                for scene, held in _approach(before, studio.scene, frames, rate):
                    studio.sheet.show_scene(scene)
                    pixels = pixels_of(studio.sheet.image())
                    yield from finish(pending)
                    pending = worker.submit(encoder.add, pixels, held)
                    yield done / total
                done, before = done + min(frames, rate), studio.scene
            yield from finish(pending)
        finally:
            closing = worker.submit(encoder.close)
        yield from finish(closing)


def finish(work: "Future[None]") -> Iterator[None]:
    while not work.done():
        yield
    work.result()


def _plan(studio: Studio, rate: int) -> Generator[None, None, list[Stop]]:
    """Finishes the run, and so learns its stops and the axes that its loss curve needs."""
    yield from studio.go_to(END)
    workspace, scene, timeline = studio.workspace, studio.scene, studio.sheet.strip.timeline
    assert scene.frame is not None
    if scene.frame.obstacle:
        raise InputError(f"There is no run to animate. {scene.frame.obstacle}")
    horizon = scene.outlook.horizon if scene.outlook else scene.frame.position
    document = workspace.session.with_progress().document
    stops = [(0, round(FIRST_SECONDS * rate))]
    workspace.jobs.submit("stops", stops_of(document, horizon, rate), stops.extend)
    yield from studio.settle()

    positions, frames = zip(*stops, strict=True)
    if np.quantile(np.repeat(positions, frames), 0.7) < _HUDDLE * positions[-1]:
        timeline.axes = replace(timeline.axes, log_time=True)
    if any(run.state.status == "diverged" for run in scene.runs):
        timeline.axes = replace(timeline.axes, log_loss=True)
    stops[-1] = (positions[-1], frames[-1] + round(LAST_SECONDS * rate))
    return stops


def _approach(
    before: Scene | None, scene: Scene, frames: int, rate: int
) -> Iterator[tuple[Scene, int]]:
    """Scenes that glide to a stop, and the frames that each lasts."""
    gliding = round(min(0.8 * frames, _LONGEST_GLIDE * rate))
    if before is not None and len(before.runs) == len(scene.runs) > 0:
        # A path glides along its last step, so only if every run has just taken one.
        pairs = zip(before.runs, scene.runs, strict=True)
        all_moved = all(len(old.path) < len(new.path) for old, new in pairs)
        for frame in range(1, gliding):
            if between := glide(before.models, scene.models, frame / gliding):
                frames -= 1
                yield replace(scene, models=between[0], glided=between[1] if all_moved else 1.0), 1
    yield scene, frames


def pixels_of(image: QImage) -> Pixels:
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).copy()
