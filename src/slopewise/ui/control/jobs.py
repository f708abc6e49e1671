"""A worker for all else that grows with the data. A job is a generator, so it can be dropped."""

import os
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from slopewise.data.cores import work_alone
from slopewise.data.errors import InputError

QUICK_POINTS = 50_000  # work on more than these is too slow to follow the hand


def once(work: Callable[[], object]) -> Iterator[object]:
    """A job of a single step."""
    yield work()


def give_way() -> None:
    """Put this thread behind the window and the trainer."""
    if sys.platform == "linux":  # where a thread has a priority of its own
        os.nice(10)
    work_alone()


@dataclass(eq=False)
class Job:
    steps: Iterator[Any]
    deliver: Callable[[Any], None]
    refuse: Callable[[str], None] | None
    cancelled: bool = False


class Jobs(QObject):
    """Jobs take turns. What they yield, None aside, is delivered on the window's thread."""

    failed = Signal(str)
    _finished_step = Signal(object, object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: dict[str, Job] = {}
        self._running: tuple[str, Job] | None = None
        self._news = Condition()
        self._stopping = False
        self._in_transit: deque[tuple[str, Job]] = deque()  # whose results are on their way
        self._finished_step.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.worker = Thread(target=self._serve, name=name, daemon=True)
        self.worker.start()

    def submit(
        self,
        name: str,
        steps: Iterator[Any],
        deliver: Callable[[Any], None],
        refuse: Callable[[str], None] | None = None,
    ) -> Job:
        """It replaces a job of the same name, whose step in progress is still delivered."""
        with self._news:
            job = self._jobs[name] = Job(steps, deliver, refuse)
            self._news.notify()
        return job

    def cancel(self, name: str) -> None:
        with self._news:
            for other, job in (
                *self._jobs.items(),
                *filter(None, [self._running]),
                *self._in_transit,
            ):
                job.cancelled |= other == name
            self._jobs.pop(name, None)

    @property
    def idle(self) -> bool:
        with self._news:
            return not self._jobs and self._running is None and not self._in_transit

    def stop(self) -> None:
        with self._news:
            self._stopping = True
            for job in self._jobs.values():
                job.cancelled = True
            self._news.notify()

    def _serve(self) -> None:
        give_way()
        while self._take_a_turn():
            pass

    def _take_a_turn(self) -> bool:
        with self._news:
            self._news.wait_for(lambda: self._jobs or self._stopping)
            if self._stopping:
                return False
            name = next(iter(self._jobs))
            job = self._jobs[name] = self._jobs.pop(name)
            self._running = name, job
        result, over = None, True
        try:
            result, over = next(job.steps), False
        except StopIteration:
            pass
        except Exception as error:
            result = error
        with self._news:
            if over and self._jobs.get(name) is job:
                del self._jobs[name]
            if result is not None and not self._stopping:
                self._in_transit.append((name, job))
                self._finished_step.emit(job, result)
            self._running = None
        return True

    def _deliver(self, job: Job, result: object) -> None:
        with self._news:
            self._in_transit.popleft()
        if job.cancelled or self._stopping:
            return
        if not isinstance(result, Exception):
            job.deliver(result)
        elif isinstance(result, InputError | MemoryError) and job.refuse:
            job.refuse(
                str(result) if isinstance(result, InputError) else "There is not enough memory."
            )
        else:
            self.failed.emit("".join(traceback.format_exception(result)))
