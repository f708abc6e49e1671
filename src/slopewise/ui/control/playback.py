"""Sends documents and orders to the trainer, and pulls its frames on a display timer."""

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from slopewise.document.document import Document
from slopewise.ui.control.jobs import QUICK_POINTS, Jobs
from slopewise.ui.control.session import Change, Session
from slopewise.ui.control.trainer import Report, Trainer

if TYPE_CHECKING:
    from slopewise.document.live import Frame
    from slopewise.learn.predictor import Predictor
    from slopewise.learn.stage import Leg
    from slopewise.learn.watch.outlook import Outlook

_FRAME_MS = 16
_LULL_MS = 250


class Playback(QObject):
    moved = Signal()  # there is something new to draw
    switched = Signal()  # between playing and not
    failed = Signal(str)
    _woken = Signal()

    def __init__(self, session: Session, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._jobs = session, jobs
        self.frame: Frame | None = None
        self.outlook: Outlook | None = None
        self.models: tuple[Predictor, ...] = ()  # those of the frame, part of the way there
        self.speed: float | None = None
        self.present_speed: float | None = None  # also when it is automatic
        self.glided = 1.0
        self.warm = False  # the learning code is ready
        self._wants_to_play = False  # stays on when a run ends, so that an edit wakes it
        self._generation = self._fresh_since = self._shown_generation = 0
        # For each run that is gliding: from which model, since when, and for how long.
        self._glides: dict[int, tuple[Predictor, float, float]] = {}
        self._foreseen: tuple[list[Leg], str | None] = ([], None)
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(self._ask_for_outlook)
        self._ticking = False
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._woken.connect(self._start_ticking, Qt.ConnectionType.QueuedConnection)
        self.trainer = Trainer(self._wake, self.failed.emit)
        self.failed.connect(self.pause, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self.load)

    @property
    def playing(self) -> bool:
        frame = self.frame if self.is_current else None
        return self._wants_to_play and not (frame and (frame.ended or frame.obstacle))

    @property
    def is_current(self) -> bool:
        return self._shown_generation == self._generation

    @property
    def idle(self) -> bool:
        return self.trainer.idle and not (self._timer.isActive() or self._lull.isActive())

    def load(self, document: Document, change: Change) -> None:
        if change is Change.REPLACE:
            self.stay()
        self._generation += 1
        restart = change in (Change.RESTART, Change.REPLACE)
        if restart:
            self._fresh_since = self._generation
        if change is Change.REPLACE:
            self.frame, self.models, self._glides = None, (), {}
            self._stop_foreseeing()
        self.trainer.load(document, self._generation, restart)
        self.switched.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        if self.frame and self.frame.ended and self.is_current:
            self._session.restart()
        self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)

    def restart(self) -> None:
        self.stay()
        self._session.restart()

    def stay(self) -> None:
        """Keep a run that has ended from waking at the next change."""
        self._set_playing(self.playing)

    def step(self, steps: int = 1, by_mistake: bool = False) -> None:
        self.pause()
        self.trainer.step(steps, by_mistake)

    def seek(self, position: int) -> None:
        self.pause()
        self.trainer.seek(position)

    def set_speed(self, speed: float | None) -> None:
        """Steps a second; infinity is flat out, and None is automatic."""
        self.speed = speed
        self.trainer.set_speed(speed)
        self.switched.emit()

    def stop(self) -> None:
        self._ticking = True  # so that the worker signals no more
        self._timer.stop()
        self._lull.stop()
        self._woken.disconnect()
        self.trainer.stop()

    def _set_playing(self, playing: bool) -> None:
        if playing != self._wants_to_play:
            self._wants_to_play = playing
            self.trainer.play(playing)
        self.switched.emit()

    def _wake(self) -> None:
        if not self._ticking:
            self._woken.emit()

    def _start_ticking(self) -> None:
        if not self._ticking:
            self._ticking = True
            self._timer.start()
            self._tick()

    def _tick(self) -> None:
        report = self.trainer.take()
        if report is None and not self._glides:
            self._ticking = False
            if (report := self.trainer.take()) is None:  # it may have come unannounced just now
                self._timer.stop()
                return
            self._ticking = True
        if report is not None and report.generation >= self._fresh_since:
            self._accept(report)
        self._move_models()
        self.moved.emit()

    def _accept(self, report: Report) -> None:
        was_playing, before, frame = self.playing, self.frame, report.frame
        self.frame, self._shown_generation, self.warm = frame, report.generation, True
        self.present_speed = report.speed
        if before is None or len(before.runs) != len(frame.runs) or not report.glide:
            self._glides = {}
        else:
            for index, (old, new) in enumerate(zip(before.runs, frame.runs, strict=True)):
                if old.state.step != new.state.step:
                    self._glides[index] = (self.models[index], time.perf_counter(), report.glide)
        if self.is_current:
            self._session.follow(frame)
        self._foresee(frame)
        if was_playing != self.playing:
            self.switched.emit()

    def _move_models(self) -> None:
        models, self.glided = [run.model for run in self.frame.runs] if self.frame else [], 1.0
        for index, (origin, began, duration) in list(self._glides.items()):
            share = (time.perf_counter() - began) / duration
            if between := glide((origin,), (models[index],), share):
                (models[index],), self.glided = between
            else:
                del self._glides[index]
        self.models = tuple(models)

    def _foresee(self, frame: "Frame") -> None:
        legs = [run.progress.leg for run in frame.runs]
        status = frame.runs[0].state.status if legs else None
        if (legs, status) == self._foreseen:
            return
        self._foreseen = (legs, status)
        if not legs:
            self._stop_foreseeing()
        elif self.outlook and legs[0].rows > QUICK_POINTS:
            self._lull.start()  # in a drag, each outlook would be stale before it was done
        else:
            self._ask_for_outlook()

    def _ask_for_outlook(self) -> None:
        from slopewise.learn.watch.outlook import outlook_of  # the trainer has loaded Numba by now

        self._lull.stop()
        self._jobs.submit("outlook", outlook_of(*self._foreseen), self._take_outlook)

    def _stop_foreseeing(self) -> None:
        self._lull.stop()
        self._jobs.cancel("outlook")
        self.outlook = None

    def _take_outlook(self, outlook: "Outlook") -> None:
        if self.frame and self.frame.runs:
            self.outlook = outlook
            self.trainer.set_horizon(outlook.horizon)
            self.moved.emit()


def glide(
    origins: "tuple[Predictor, ...]", targets: "tuple[Predictor, ...]", share: float
) -> "tuple[tuple[Predictor, ...], float] | None":
    """The models after this share of the time, and the share of the way. None once there."""
    if (
        share >= 1
        or [m.basis for m in origins] != [m.basis for m in targets]
        or any(a.theta.shape != b.theta.shape for a, b in zip(origins, targets, strict=True))
    ):
        return None
    eased = share * (2 - share)  # quick at first, so that a glide cut short still gets somewhere
    models = tuple(
        target.with_theta(origin.theta + eased * (target.theta - origin.theta))
        for origin, target in zip(origins, targets, strict=True)
    )
    return models, eased
