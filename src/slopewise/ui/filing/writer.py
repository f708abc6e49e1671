"""A worker for what must not be dropped or overtaken: saves and recovery copies."""

import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from slopewise.data.errors import InputError
from slopewise.ui.control.jobs import give_way
from slopewise.ui.control.workspace import Workspace

T = TypeVar("T")

_Handler = Callable[[Any], object] | None


class Writer(QObject):
    """Tasks are done in order, and their results are delivered on the window's thread."""

    _finished = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._worker = ThreadPoolExecutor(1, "slopewise-writer", give_way)
        self._pending: deque[tuple[Future[Any], _Handler, _Handler]] = deque()
        self._finished.connect(self._deliver_finished, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._pending

    def submit(
        self,
        task: Callable[[], T],
        deliver: Callable[[T], object] | None = None,
        refuse: Callable[[str], object] | None = None,
    ) -> None:
        future = self._worker.submit(task)
        self._pending.append((future, deliver, refuse))
        future.add_done_callback(lambda _: self._finished.emit())

    def drain(self) -> None:
        """Wait for every task, and for those that their results lead to."""
        while self._pending:
            self._deliver()

    def close(self) -> None:
        self.drain()
        self._worker.shutdown()

    def _deliver_finished(self) -> None:
        while self._pending and self._pending[0][0].done():
            self._deliver()

    def _deliver(self) -> None:
        future, deliver, refuse = self._pending.popleft()
        if (error := future.exception()) is None:
            if deliver:
                deliver(future.result())
            return
        if not isinstance(error, InputError | MemoryError):
            self._workspace.failed.emit("".join(traceback.format_exception(error)))
        if refuse:
            refuse("There is not enough memory." if isinstance(error, MemoryError) else str(error))
