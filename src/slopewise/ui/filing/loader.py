"""Reads files on a worker of its own, so that a long read holds up nothing else."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from slopewise.data.errors import InputError
from slopewise.files.tables.table import Progress
from slopewise.ui.control.jobs import Jobs
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.widgets import describe

T = TypeVar("T")

PATIENCE_MS = 250  # what is done sooner needs no sign that it is under way


class _Cancelled(Exception):
    pass


class _Task:
    def __init__(self) -> None:
        self.share, self.cancelled = 0.0, False

    def report(self, share: float) -> None:
        if self.cancelled:
            raise _Cancelled
        self.share = share


class Loader(QObject):
    """It does one thing at a time: a new task cancels the one before."""

    progressed = Signal(float)  # the share done, from when the task has become slow

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._task = Jobs("slopewise-loader", self), _Task()
        self._jobs.failed.connect(self.cancel)
        self._jobs.failed.connect(workspace.failed)
        self._timer = QTimer(self, interval=PATIENCE_MS)
        self._timer.timeout.connect(self._announce)

    @property
    def idle(self) -> bool:
        return self._jobs.idle

    def start(
        self,
        work: Callable[[Progress], T],
        deliver: Callable[[T], object],
        refuse: Callable[[InputError], object],
    ) -> None:
        def finish(outcome: list[T | InputError]) -> None:
            (result,) = outcome
            self._timer.stop()
            refuse(result) if isinstance(result, InputError) else deliver(result)

        self.cancel()
        self._task = _Task()
        self._jobs.submit("load", _outcome(work, self._task), finish)
        self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        self._jobs.cancel("load")
        self._task.cancelled = True

    def close(self) -> None:
        self.cancel()
        self._jobs.stop()

    def _announce(self) -> None:
        self.progressed.emit(self._task.share)


def _outcome(work: Callable[[Progress], T], task: _Task) -> Iterator[list[T | InputError]]:
    try:
        result: T | InputError = work(task.report)
    except _Cancelled:
        return
    except MemoryError:
        result = InputError("There is not enough memory.")
    except InputError as error:
        result = error
    yield [result]  # Jobs would take a bare error for a failure


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False, maximum=0)
        describe(self, name)
        self.setFixedWidth(180)

    def show_share(self, share: float) -> None:
        """It sweeps to and fro until there is a share to show."""
        self.setMaximum(1000 if share else 0)
        self.setValue(round(1000 * share))
