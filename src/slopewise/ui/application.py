"""Makes the QApplication, or says in one sentence why there can be none."""

import ctypes
import os
import sys
from typing import TYPE_CHECKING

from slopewise.data.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtCore import QMessageLogContext, QtMsgType
    from PySide6.QtWidgets import QApplication

_LIBRARIES = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_NO_WINDOW = "Start it from a desktop, or over ssh -X; `slopewise fit` needs no display."


def application() -> "QApplication":
    try:
        from PySide6.QtCore import Qt, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing(error)) from error

    if not isinstance(app := QApplication.instance(), QApplication):
        screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        if sys.platform == "linux" and not any(map(os.environ.get, screens)):
            raise InputError(f"There is no display to open the window on. {_NO_WINDOW}")
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        before = qInstallMessageHandler(_leave_if_fatal)
        app = QApplication(["slopewise"])
        qInstallMessageHandler(before)
    app.setApplicationName("Slopewise")
    app.setDesktopFileName("slopewise")
    app.setStyle("Fusion")
    return app


def _missing(error: Exception) -> str:
    return f"Qt lacks a system library ({error}). {_LIBRARIES}"


def _leave_if_fatal(kind: "QtMsgType", _context: "QMessageLogContext", message: str) -> None:
    """Qt aborts on return from a fatal message, so this is the last chance to explain."""
    from PySide6.QtCore import QLibraryInfo, QtMsgType

    if kind != QtMsgType.QtFatalMsg:
        return
    cause = message.splitlines()[0]
    if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb":
        cause = f"The display {os.environ.get('DISPLAY', '')} cannot be opened. {_NO_WINDOW}"
        try:
            plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
            ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
        except OSError as error:
            cause = _missing(error)
    print(f"slopewise: {cause}", file=sys.stderr, flush=True)
    os._exit(2)
