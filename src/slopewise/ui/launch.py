"""Makes the application, opens the window and runs it."""

import gc
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import Document, example
from slopewise.ui.application import application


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
    from PySide6.QtCore import QEvent

    from slopewise.ui.window import MainWindow

    with fit_for_qt():
        window = MainWindow(document, path)
        sys.excepthook = window.faults.hook
        window.teaching.begin(lesson, bare)
        window.show()
        window.workspace.playback.set_speed(speed)
        if play:
            window.workspace.playback.play()
        code = app.exec()
        window.deleteLater()  # on this thread, and while the application still lives
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return code


@contextmanager
def fit_for_qt() -> Iterator[None]:
    interval, collecting, hook = sys.getswitchinterval(), gc.isenabled(), sys.excepthook
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python cannot hear it during exec()
    sys.setswitchinterval(0.0001)  # the window and the worker each need the GIL only briefly
    gc.disable()  # the workspace collects, on this thread
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, interrupt)
        sys.excepthook = hook
        gc.unfreeze()
        if collecting:
            gc.enable()


def leave_if_busy(code: int) -> None:
    """End the process now if a worker is still inside one long call, such as the compiler.

    An orderly exit would unload libraries under it.
    """
    if any(thread.name.startswith("slopewise") for thread in threading.enumerate()):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(code)
