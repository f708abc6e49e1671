"""A sheet as SVG."""

import re

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

from slopewise.ui.export.sheet import Sheet

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def svg_of(sheet: Sheet, title: str) -> str:
    buffer, (width, height) = QBuffer(), sheet.size
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(QPicture().logicalDpiX())  # or the axes, which are QPictures, shrink
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRect(0, 0, width, height))
    generator.setTitle(title or "Slopewise")
    generator.setDescription("Made with Slopewise")
    with QPainter(generator) as painter:
        sheet.paint(painter)
    text = bytes(buffer.data().data()).decode()
    # Qt gives the size in millimetres, and a font that the reader may not have.
    size = f'width="{width}" height="{height}"'
    text = re.sub(r'width="[\d.]+mm" height="[\d.]+mm"', size, text, count=1)
    text = re.sub(r'font-family="[^"]*"', 'font-family="Inter, Helvetica, Arial, sans-serif"', text)
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)  # one for each change of pen
    return _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)
