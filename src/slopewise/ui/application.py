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
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 "
    "libwayland-cursor0 libwayland-egl1"
)
_DISPLAYS = {"xcb": "DISPLAY", "wayland": "WAYLAND_DISPLAY"}
_NO_WINDOW = "Start it from a desktop, or over ssh -X; `slopewise fit` needs no display."


def application() -> "QApplication":
    try:
        from PySide6.QtCore import Qt, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing(error)) from error

    if not isinstance(app := QApplication.instance(), QApplication):
        screens = (*_DISPLAYS.values(), "QT_QPA_PLATFORM")
        if sys.platform == "linux" and not any(map(os.environ.get, screens)):
            raise InputError(f"There is no display to open the window on. {_NO_WINDOW}")
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        before = qInstallMessageHandler(_leave_if_fatal)
        app = QApplication(["slopewise"])
        qInstallMessageHandler(before)
    app.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    app.setApplicationName("Slopewise")
    app.setDesktopFileName("slopewise")
    app.setStyle("Fusion")
    return app


def _missing(error: BaseException) -> str:
    return f"Qt lacks a system library ({error}). {_LIBRARIES}"


def _leave_if_fatal(kind: "QtMsgType", _context: "QMessageLogContext", message: str) -> None:
    """Qt aborts on return from a fatal message, so this is the last chance to explain."""
    from PySide6.QtCore import QtMsgType

    if kind == QtMsgType.QtFatalMsg:
        print(f"slopewise: {_cause(message)}", file=sys.__stderr__, flush=True)
        os._exit(2)


def _cause(message: str) -> str:
    """Qt blames xcb-cursor whatever the fault, so load its plugin again to see."""
    from PySide6.QtCore import QLibraryInfo

    chosen = os.environ.get("QT_QPA_PLATFORM")
    platform = chosen or ("xcb" if os.environ.get("DISPLAY") else "wayland")
    if sys.platform != "linux" or platform not in _DISPLAYS:
        unknown = f"Qt cannot use QT_QPA_PLATFORM={chosen}. Unset that variable."
        return unknown if chosen else message.splitlines()[0]
    plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
    try:
        ctypes.CDLL(f"{plugins}/platforms/libq{platform}.so")
    except OSError as error:
        return _missing(error.__cause__ or error)  # PyInstaller wraps the loader's message
    variable = _DISPLAYS[platform]
    return f"The display ({variable}={os.environ.get(variable, '')}) cannot be opened. {_NO_WINDOW}"
