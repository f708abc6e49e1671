"""An unexpected error is logged and shown, and the window carries on."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from slopewise.ui.panels.banner import Banners
from slopewise.ui.preferences import log_path

_MOST_LOG_BYTES = 1_000_000


class Faults(QObject):
    _raised = Signal(str)

    def __init__(self, banners: Banners) -> None:
        super().__init__(banners)
        self._banners = banners
        self._seen: set[str] = set()
        # Queued, since the error may have come from the middle of painting.
        self._raised.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def hook(self, _kind: type, error: BaseException, _trace: TracebackType | None) -> None:
        """For `sys.excepthook`, which is where Qt sends an error in a slot or a view."""
        self._raised.emit("".join(traceback.format_exception(error)))

    def report(self, trace: str) -> None:
        if trace in self._seen:  # a view fails in the same way at every frame
            return
        self._seen.add(trace)
        from importlib.metadata import version

        versions = ", ".join(f"{name} {version(name)}" for name in ("slopewise", "numpy", "numba"))
        self._details = (
            f"{versions}, Python {platform.python_version()}, {platform.system()}\n{trace}"
        )
        _log(self._details)
        cause = trace.strip().splitlines()[-1][:160]
        text = f"Something went wrong ({cause}). Your work is safe, and can still be saved."
        self._banners.say("fault", text, {"Copy details": self._copy}, problem=True)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._details)


def _log(details: str) -> None:
    from logging.handlers import RotatingFileHandler

    handlers: list[logging.Handler] = [logging.StreamHandler(sys.stderr)] if sys.stderr else []
    with suppress(OSError):  # a full disk must not hide the first error
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(log_path(), "a", _MOST_LOG_BYTES, 1, "utf-8"))
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.handle(logging.makeLogRecord({"msg": details}))
        handler.close()
