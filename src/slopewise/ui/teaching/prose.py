"""A page's text, with its formulae typeset. It loads nothing."""

import html
import math
import re
import time
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QFontMetrics,
    QImage,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextBrowser

from slopewise.files.lessons.lesson import PARTS, Page
from slopewise.files.lessons.markup import Formula, as_code, formulae_in, objection_to, to_html
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme, mixed
from slopewise.ui.typeset import typeset

TEXT_SIZE, _INLINE_SIZE, _DISPLAY_SIZE = 14, 15.5, 17  # pixels, before any zoom
_MOST_FORMULAE = 80  # on a page
_TURN = 0.2  # seconds of typesetting, before other jobs get their turn

_SIGN = re.compile(r"(?<=[=(,])\s*(-|\\pm\b)")  # which the typesetter would space as a subtraction

Pictures = dict[Formula, QImage | str]  # or why there is none


class Prose(QTextBrowser):
    """Some parts of a page. It is as tall as they are, and leaves scrolling to what holds it."""

    def __init__(self, workspace: Workspace, name: str, parts: Sequence[str]) -> None:
        super().__init__(openLinks=False)
        self._workspace, self._parts, self._job = workspace, parts, f"prose: {name}"
        self._page: Page | None = None  # asked for
        self._shown: tuple[Page, Pictures] | None = None
        self._images: dict[str, QImage] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        workspace.appearance.changed.connect(self._typeset)

    def show_page(self, page: Page | None, keep: bool = False) -> None:
        """With `keep`, the old text stays in place until the new one is ready."""
        self._page = page
        if not keep or page is None:
            self._shown = None
            self.clear()
        self._typeset()

    def loadResource(self, _kind: int, name: QUrl | str) -> QImage:
        """Never nothing: Qt would then look on the disk."""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)
        blank.fill(Qt.GlobalColor.transparent)
        return self._images.get(QUrl(name).toString(), blank)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _typeset(self) -> None:
        jobs, page = self._workspace.jobs, self._page
        jobs.cancel(self._job)
        if page is not None:
            formulae = [each for part in self._parts for each in formulae_in(getattr(page, part))]
            theme, ratio = self._workspace.appearance.theme, self.devicePixelRatioF()
            jobs.submit(self._job, _pictures(formulae, theme, ratio), partial(self._take, page))

    def _take(self, page: Page, pictures: Pictures) -> None:
        self._shown = page, pictures
        self._lay_out()

    def _lay_out(self) -> None:
        if self._shown is None:
            return
        (page, pictures), theme = self._shown, self._workspace.appearance.theme
        self._images = {}
        show = partial(self._formula, pictures, theme)
        body = "".join(
            _section(part, to_html(text, show), theme)
            for part in self._parts
            if (text := getattr(page, part)).strip()
        )
        document = self.document()
        document.clear()  # and with it the last page's pictures
        document.setDefaultStyleSheet(_style(theme))
        for name, image in self._images.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        title = f'<p class="title">{html.escape(page.title)}</p>' * ("text" in self._parts)
        self.setHtml(f"<body>{title}{body}</body>")
        _lower_pictures(document)
        document.setTextWidth(self.viewport().width())
        self.setFixedHeight(math.ceil(document.size().height()))

    def _formula(self, pictures: Pictures, theme: Theme, formula: Formula) -> str:
        image = pictures.get(formula, f"a page has at most {_MOST_FORMULAE} formulae")
        if isinstance(image, str):
            return as_code(formula, image)
        style = ""
        if (
            room := max(self.width() - 20 * theme.zoom, 50)
        ) < image.deviceIndependentSize().width():
            width = round(room * image.devicePixelRatio())
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        elif not formula.display:
            image, size = _on_baseline(image)
            style = f"font-size:{size}px"
        name = f"{'inline' if style else 'display'}:{len(self._images)}"
        self._images[name] = image
        tag = f'<img src="{name}" alt="{html.escape(formula.latex)}" style="{style}">'
        return f'</p><p align="center">{tag}</p><p>' if formula.display else tag


def _pictures(formulae: Sequence[Formula], theme: Theme, ratio: float) -> Iterator[Pictures | None]:
    pictures: Pictures = {}
    began = time.monotonic()
    for formula in list(dict.fromkeys(formulae))[:_MOST_FORMULAE]:
        pictures[formula] = objection_to(formula.latex) or _picture(formula, theme, ratio)
        if time.monotonic() - began > _TURN:
            yield None
            began = time.monotonic()
    yield pictures


def _picture(formula: Formula, theme: Theme, ratio: float) -> QImage | str:
    size = (_DISPLAY_SIZE if formula.display else _INLINE_SIZE) * theme.zoom
    latex = _SIGN.sub(r"{\1}", formula.latex)
    try:
        return typeset(r"\displaystyle " * formula.display + latex, theme.ink, size, ratio)
    except Exception:  # the typesetter raises nearly anything on a formula that is half typed
        return "not a formula"


def _on_baseline(image: QImage) -> tuple[QImage, int]:
    """Qt lowers a picture by its font's descent. Gives it padded, and the font size that fits."""
    ratio, above = image.devicePixelRatio(), -image.offset().y()
    depth = (image.height() - above) / ratio - 1  # the typesetter leaves a margin
    size = next((s for s in range(8, 200) if QFontMetrics(font(s)).descent() >= depth), 200)
    below = round(QFontMetrics(font(size)).descent() * ratio)
    return image.copy(0, 0, image.width(), max(above + below, 1)), size


def _lower_pictures(document: QTextDocument) -> None:
    """Qt's style sheets have no word for this alignment."""
    lowered, cursor = QTextCharFormat(), QTextCursor(document)
    lowered.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
    while not (cursor := document.find("\N{OBJECT REPLACEMENT CHARACTER}", cursor)).isNull():
        if cursor.charFormat().toImageFormat().name().startswith("inline:"):
            cursor.mergeCharFormat(lowered)


def _section(part: str, body: str, theme: Theme) -> str:
    body = re.sub(r"<p>\s*</p>", "", body)  # left on either side of a displayed formula
    body = re.sub(r"<h\d>(.*?)</h\d>", r"<p><strong>\1</strong></p>", body, flags=re.DOTALL)
    if not PARTS[part]:
        return body
    color = {"predict": theme.example, "do": theme.model, "explain": theme.step}[part]
    heading = f'<span style="color:{color}; font-weight:600">{PARTS[part]}.</span> '
    body = f"<p>{heading}{body[3:]}" if body.startswith("<p>") else f"<p>{heading}</p>{body}"
    body = body.replace("<p>", '<p style="margin-top:0">', 1)
    return (
        f'<table width="100%" cellspacing="0" style="margin-top:{round(8 * theme.zoom)}px"><tr>'
        f'<td class="part" bgcolor="{mixed(theme.paper, color, 0.08)}">{body}</td></tr></table>'
    )


def _style(theme: Theme) -> str:
    def px(size: float) -> str:
        return f"{round(size * theme.zoom)}px"

    return f"""
        body {{ font-size: {px(TEXT_SIZE)}; color: {theme.ink}; }}
        p.title {{ font-size: {px(18)}; font-weight: 600; margin: 0; }}
        p, ul, ol, pre {{ margin: {px(7)} 0 0 0; }}
        p, li {{ line-height: {px(19)}; }}
        ul, ol {{ -qt-list-indent: 0; margin-left: {px(18)}; }}
        strong {{ font-weight: 600; }}
        pre {{ font-size: {px(12)}; white-space: pre-wrap; }}
        code {{ font-size: {px(12)}; }}
        table {{ margin-top: {px(4)}; }}
        th {{ color: {theme.soft}; font-weight: 400; }}
        td, th {{ padding: {px(1)} {px(7)}; }}
        td.part {{ padding: {px(4)} {px(8)} {px(6)} {px(8)}; }}
    """
