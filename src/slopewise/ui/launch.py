"""Makes the application, opens the window and runs it."""

import gc
import math
import signal
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import Document, example

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def checked_speed(speed: float | str | None) -> float | None:
    """Steps a second; None is automatic."""
    if speed is None:
        return None
    try:
        value = math.inf if str(speed).lower() == "max" else float(speed)
    except ValueError:
        value = math.nan
    if not value > 0:
        raise InputError(f"The speed must be a number of steps a second, or max; not {speed!r}.")
    return value


def application() -> "QApplication":
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    if not isinstance(app := QApplication.instance(), QApplication):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        app = QApplication(["slopewise"])
    app.setApplicationName("Slopewise")
    app.setDesktopFileName("slopewise")
    app.setStyle("Fusion")
    return app


def first_document(options: Mapping[str, Any]) -> Document:
    """An example that suits the model which was asked for."""
    generator = {"linear": "line", "local": "sine", "perceptron": "margin"}
    recipe = recipe_of(generator.get(options.get("model", ""), "overlapping"))
    views = options.get("views")
    settings = {name: value for name, value in options.items() if name != "views"}
    return replace(example(recipe).with_options(**settings), views=views)


def launch(
    document: Document | None,
    *,
    play: bool = False,
    speed: float | None = None,
    lesson: str | None = None,
    path: Path | None = None,
    options: Mapping[str, Any] | None = None,
) -> int:
    bare = document is None and not options and not play
    document = document or first_document(options or {})
    app = application()
    from slopewise.ui.window import MainWindow

    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python cannot hear it during exec()
    sys.setswitchinterval(0.0005)  # the window and the worker each need the GIL only briefly
    gc.disable()  # the workspace collects, on this thread
    try:
        window = MainWindow(document, path)
        window.teaching.begin(lesson, bare)
        window.show()
        window.workspace.playback.set_speed(speed)
        if play:
            window.workspace.playback.play()
        return app.exec()
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, interrupt)
        if collecting:
            gc.enable()
