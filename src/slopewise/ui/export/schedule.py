"""Which steps an animation shows, and for how many frames each."""

import math
from collections.abc import Iterator
from itertools import groupby

from slopewise.document.document import Document
from slopewise.document.live import Live
from slopewise.learn.stepper import UNLIMITED
from slopewise.learn.watch.pace import SECONDS, Pace

Stop = tuple[int, int]  # a position, and the frames in which it is shown

_TAIL_SECONDS = 2.0  # at most, for all that comes after the interesting part


def paced(total: int, horizon: float, step: int, frame_rate: int) -> list[int]:
    """How much is done in each frame, at the automatic speed. The last is `total`."""
    horizon = min(max(horizon, 1), max(total, 1))
    pace, haste = Pace.through(horizon, step), math.log(max(total / horizon, 1)) / _TAIL_SECONDS
    done, found = 0.0, []
    while done < total:
        speed = max(pace.speed(done), haste * done if done >= horizon else 0)
        done += speed / frame_rate
        found.append(min(step * math.ceil(done / step), total))
    return found


def stops_of(document: Document, horizon: float, frame_rate: int) -> Iterator[list[Stop] | None]:
    """A job. The document's runs have ended; the stops come after step 0."""
    live = Live.of(document)
    if (player := live.player) is None:
        yield []
        return
    if document.settings.model == "local":
        live.go_to(UNLIMITED)
        frames = round(SECONDS * frame_rate)
        marks = [math.ceil(player.position * (k + 1) / frames) for k in range(frames)]
        yield [(mark, len(list(same))) for mark, same in groupby(marks)]
        return
    end, by_mistake = player.position, live.counts_mistakes
    total = live.updates if by_mistake else end
    horizon += total - live.done  # the horizon counts from the last edit
    stops = []
    live.go_to(0)
    for mark, same in groupby(paced(total, horizon, live.least_step_size, frame_rate)):
        while by_mistake and live.updates < mark and not player.has_reached(end):
            player.advance(end, mark - live.updates)
            yield None
        stops.append((player.position if by_mistake else mark, len(list(same))))
    if end > (stops[-1][0] if stops else 0):  # the pass without a mistake
        stops.append((end, 1))
    yield stops
