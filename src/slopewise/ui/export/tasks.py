"""Each export as a generator. It never waits for long, and closing it leaves no file."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage

from slopewise.document.document import Document
from slopewise.files.atomic import atomic_path
from slopewise.ui.export.film import film, finish, pixels_of
from slopewise.ui.export.request import Request
from slopewise.ui.export.studio import END, Studio
from slopewise.ui.export.svg import svg_of
from slopewise.ui.export.viewpoint import Viewpoint

Task = Generator[float | None, None, None]  # yields the share that is done, or None while it waits


def write_picture(document: Document, request: Request, viewpoint: Viewpoint, path: Path) -> Task:
    request.check()
    with atomic_path(path) as draft, closing(Studio(document, request, viewpoint)) as studio:
        if request.format.frame_rate:
            yield from film(studio, request, draft)
            return
        yield from studio.go_to(END if viewpoint.position is None else viewpoint.position)
        if request.format.extension == ".svg":
            draft.write_text(svg_of(studio.sheet, document.title), "utf-8", "replace")
            return
        with ThreadPoolExecutor(1, "slopewise-encoder") as worker:
            yield from finish(worker.submit(_write_png, studio.sheet.image(), draft))


def take_picture(
    document: Document, request: Request, viewpoint: Viewpoint, deliver: Callable[[QImage], None]
) -> Task:
    request.check()
    with closing(Studio(document, request, viewpoint)) as studio:
        yield from studio.go_to(viewpoint.position or 0)
        deliver(studio.sheet.image())


def _write_png(image: QImage, path: Path) -> None:
    """By Pillow, which says why a write has failed."""
    Image.fromarray(pixels_of(image)[..., :3]).save(path, "PNG")
