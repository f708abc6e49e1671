"""The training worker. It holds no widgets, and the window never waits for it."""

import math
import time
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition, Thread
from typing import TYPE_CHECKING

from slopewise.data.cores import one_blas_thread
from slopewise.data.dataset import Floats
from slopewise.document.document import Document
from slopewise.learn.watch.pace import Pace

if TYPE_CHECKING:
    from slopewise.document.live import Frame, Live

_SLICE = 0.008  # seconds of work between looks at the orders
_LATE = 0.3  # seconds; steps that are due for longer are not made up for
_FAR = 2**62
_USUAL_HORIZON = 100


@dataclass(frozen=True, eq=False)
class Report:
    frame: "Frame"
    generation: int  # of the document that it shows
    glide: float  # seconds over which the picture may move to it
    speed: float | None  # steps, or mistakes, a second while playing; infinite if flat out


class Trainer:
    """The public methods queue orders. `wake` and `fail` are called on the worker's thread."""

    def __init__(self, wake: Callable[[], None], fail: Callable[[str], None]) -> None:
        self._wake, self._fail = wake, fail
        self._orders: deque[tuple[str, Callable[[], None]]] = deque()
        self._news = Condition()
        self._report: Report | None = None
        self._stopping, self._resting = False, False

        # The rest belongs to the worker's thread.
        self._live: Live | None = None
        self._generation = 0
        self._playing = False
        self._speed: float | None = None  # steps a second; None is automatic
        self._horizon: float | None = None
        self._goal: int | None = None  # a position
        self._update_goal: int | None = None
        self._credit, self._clock, self._glide = 0.0, 0.0, 0.0
        self._stale = self._rough = self._was_late = False
        self.thread = Thread(target=self._serve, name="slopewise-trainer", daemon=True)

    def load(self, document: Document, generation: int, restart: bool) -> None:
        self._send(
            "restart" if restart else "load", lambda: self._load(document, generation, restart)
        )

    def play(self, playing: bool) -> None:
        self._send("play", lambda: self._play(playing))

    def set_speed(self, speed: float | None) -> None:
        self._send("speed", lambda: self._set_speed(speed))

    def set_horizon(self, horizon: float) -> None:
        self._send("horizon", lambda: setattr(self, "_horizon", horizon))

    def step(self, steps: int, by_mistake: bool = False) -> None:
        self._send("", lambda: self._step(steps, by_mistake))

    def seek(self, position: int) -> None:
        self._send("seek", lambda: self._seek(position))

    def point_at(self, query: Floats | None) -> None:
        self._send("point", lambda: self._point_at(query))

    def take(self) -> Report | None:
        with self._news:
            report, self._report = self._report, None
        return report

    @property
    def idle(self) -> bool:
        with self._news:
            return self._resting and not self._orders and self._report is None

    def stop(self) -> None:
        with self._news:
            self._stopping = True
            self._news.notify()

    def _send(self, kind: str, order: Callable[[], None]) -> None:
        with self._news:
            if kind and self._orders and self._orders[-1][0] == kind:
                self._orders.pop()  # only the latest of a drag's many matters
            self._orders.append((kind, order))
            self._news.notify()

    def _serve(self) -> None:
        self._guarded(_warm_up)
        with one_blas_thread():  # its idle threads would spin on the core that draws
            self._take_orders()

    def _take_orders(self) -> None:
        while True:
            with self._news:
                wait = self._time_to_spare()
                if not self._orders and not self._stopping and wait > 0:
                    self._resting = wait == math.inf
                    self._news.wait(None if self._resting else wait)
                if self._stopping:
                    return
                self._resting, orders = False, [order for _, order in self._orders]
                self._orders.clear()
            for action in (*orders, self._work, self._publish):
                self._guarded(action)

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception:
            self._playing = self._stale = self._rough = False
            self._goal = self._update_goal = None
            self._fail(traceback.format_exc())

    @property
    def _moving(self) -> bool:
        player = self._live.player if self._live else None
        return player is not None and not player.ended and (self._playing or self._goal is not None)

    def _time_to_spare(self) -> float:
        if not self._moving:
            return 0 if self._stale or self._rough else math.inf
        if self._goal is not None or self._speed == math.inf:
            return 0
        return _SLICE if self._stale else max(_SLICE, min((1 - self._credit) / self._rate(), 0.25))

    def _load(self, document: Document, generation: int, restart: bool) -> None:
        from slopewise.document.live import Live

        self._generation, self._update_goal = generation, None
        self._live = self._live or Live(document)
        self._goal = self._live.load(document, restart)
        self._stale, self._glide, self._clock = True, 0.0, time.perf_counter()
        if restart:
            self._credit, self._horizon = 0.0, None

    def _play(self, playing: bool) -> None:
        self._playing, self._clock = playing, time.perf_counter()
        self._credit = 0.7 * playing
        if self._goal == _FAR and self._live and self._live.player:
            # Stop here, once every run of a race has come this far.
            self._goal, self._update_goal = self._live.player.position, None

    def _set_speed(self, speed: float | None) -> None:
        self._speed = speed
        self._play(self._playing)

    def _step(self, steps: int, by_mistake: bool) -> None:
        if self._live is None or (player := self._live.player) is None:
            return
        if by_mistake and self._live.counts_mistakes:
            self._goal, self._update_goal = _FAR, (self._update_goal or self._live.updates) + steps
        elif steps > 0 and self._goal not in (None, _FAR) and self._live.step_size == 1:
            self._goal = (self._goal or 0) + steps
        else:
            self._seek(player.after_steps(steps))
        self._glide = 0.3

    def _seek(self, position: int) -> None:
        if self._live and self._live.player:
            self._live.player.rewind_for(position)
            self._goal, self._update_goal, self._stale, self._glide = position, None, True, 0.0

    def _point_at(self, query: Floats | None) -> None:
        if self._live:
            self._live.point_at(query)
            self._stale = True

    def _rate(self) -> float:
        """Positions, or mistakes, a second."""
        live = self._live
        assert live is not None
        if self._speed is not None:
            return self._speed * live.step_size
        if live.document.settings.model == "local":
            return 20.0
        horizon = self._horizon or _USUAL_HORIZON * live.step_size
        return Pace.through(horizon, live.least_step_size).speed(live.done)

    def _present_speed(self, live: "Live") -> float | None:
        if not (self._playing and self._moving):
            return None
        is_late = self._goal is not None and time.perf_counter() - self._clock > _LATE
        return math.inf if is_late or self._was_late else self._rate() / live.step_size

    def _set_goal(self, live: "Live") -> None:
        assert live.player is not None
        now = time.perf_counter()
        if self._speed == math.inf:
            self._goal, self._glide = _FAR, 0.0
            return
        rate = self._rate()
        self._credit += rate * min(now - self._clock, _LATE)
        self._clock, self._was_late = now, now - self._clock > _LATE
        due = int(self._credit)
        self._credit -= due
        if due and live.counts_mistakes:
            self._goal, self._update_goal = _FAR, live.updates + due
        elif due:
            self._goal = live.player.position + due
        interval = live.least_step_size / rate
        self._glide = min(0.7 * interval, 0.6) if interval > 0.05 else 0.0

    def _work(self) -> None:
        live = self._live
        if live is None or (player := live.player) is None:
            self._goal = None
            return
        if self._goal is None and self._moving:
            self._set_goal(live)
        deadline = time.perf_counter() + _SLICE
        while self._goal is not None:
            updates = _FAR if self._update_goal is None else self._update_goal - live.updates
            if updates <= 0 or player.has_reached(self._goal):
                self._goal = self._update_goal = None
            elif time.perf_counter() > deadline:
                if self._report is None and live.cheap_steps:
                    # The step to be explained is then one step from a known state.
                    player.advance(min(self._goal, player.position + 1), updates)
                return
            else:
                player.advance(self._goal, updates)
                self._stale = True

    def _publish(self) -> None:
        """While it moves, one rough frame for each that the window takes; at rest, an exact one."""
        live, moving = self._live, self._moving
        if live is None or (moving and self._report is not None):
            return
        if self._stale:
            exact = not moving and live.cheap_passes
        elif self._rough and not moving and not self._orders:
            exact = True
        else:
            return
        report = Report(live.frame(exact), self._generation, self._glide, self._present_speed(live))
        self._stale, self._rough = False, not exact
        with self._news:
            self._report = report
        self._wake()


def _warm_up() -> None:
    """Load, or on the very first start compile, all that the window's thread will call."""
    from slopewise.document.live import warm_up

    warm_up()
