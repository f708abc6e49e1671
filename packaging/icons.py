"""Draws the app's icon in the format that a file's extension names: icons.py assets/icon.png"""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from slopewise.ui.look.icons import RESOURCES

SOURCE = RESOURCES / "icon.svg"


def write_icon(path: Path) -> None:
    """Pillow derives the smaller sizes that .ico and .icns hold."""
    side = 1024 if path.suffix == ".icns" else 512
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(path, optimize=True)


if __name__ == "__main__":
    write_icon(Path(sys.argv[1]))
