"""Pictures without the window, and without a display if need be."""

import gc
import os
import sys
import time
from contextlib import closing
from pathlib import Path

from slopewise.data.errors import InputError
from slopewise.document.document import VIEWS, Document
from slopewise.ui.application import application


def export_picture(
    document: Document, path: Path, size: tuple[int, int] | None = None, *, insist: bool = True
) -> str | None:
    """The finished run, in the document's views or else in all that can be drawn.

    Unless it is to `insist` on them, 3-D views that cannot be drawn are left out, with a sentence.
    """
    _allow_no_display()
    app = application()  # before any import of Qt, since it explains a missing library
    from PySide6.QtCore import QEvent

    from slopewise.ui.export.request import FORMATS, Request, flat, obstacle_to_3d
    from slopewise.ui.export.tasks import write_picture
    from slopewise.ui.export.viewpoint import Viewpoint

    if (kind := FORMATS.get(path.suffix.lower())) is None:
        raise InputError(f"A picture's name ends in {', '.join(FORMATS)}; not “{path.name}”.")
    views, note = document.views or VIEWS, None
    if flat(views) != views and not (insist and document.views) and (why := obstacle_to_3d(kind)):
        note = f"Left out the 3-D views: {why}." if document.views else None
        views = flat(views) or flat(VIEWS)
    request, collecting = Request(kind, views, size or kind.usual_size), gc.isenabled()
    gc.disable()  # on a worker it would destroy Qt objects; the workspace collects instead
    try:
        with closing(write_picture(document, request, Viewpoint(), path)) as task:
            for share in task:
                app.processEvents()
                time.sleep(0.001 if share is None else 0)
    finally:
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if collecting:
            gc.enable()
    return note


def _allow_no_display() -> None:
    """Qt takes the first of these that works."""
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        servers = {"DISPLAY": "xcb", "WAYLAND_DISPLAY": "wayland"}
        found = [platform for name, platform in servers.items() if os.environ.get(name)]
        os.environ["QT_QPA_PLATFORM"] = ";".join([*found, "offscreen"])
