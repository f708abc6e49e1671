"""A page's text, with its formulae typeset. It loads nothing."""

import html
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from slopewise.files.lessons.lesson import PARTS, Page
from slopewise.files.lessons.markup import Formula, as_code, formulae_in, objection_to, to_html
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme, mixed
from slopewise.ui.typeset import typeset
from slopewise.ui.widgets import by_tab, describe

TEXT_SIZE, _INLINE_SIZE, _DISPLAY_SIZE = 13.5, 15, 16.5  # pixels, before any zoom
_MOST_FORMULAE = 80  # on a page

Pictures = dict[Formula, QImage | str]  # or why there is none


class Prose(QTextBrowser):
    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(openLinks=False)
        self._workspace, self._job = workspace, f"prose: {name}"
        self._page: Page | None = None  # asked for
        self._shown: tuple[Page, Pictures] | None = None
        self._images: dict[str, QImage] = {}
        self._unfolded = False
        describe(by_tab(self), name)
        self.setToolTip("")  # it would cover what is being read
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        workspace.appearance.changed.connect(self._typeset)

    def show_page(self, page: Page | None, unfolded: bool = False, keep: bool = False) -> None:
        """With `keep`, the old text stays in place until the new one is ready."""
        self._page, self._unfolded = page, unfolded
        if not keep or page is None:
            self._shown = None
            self.clear()
        self._typeset()

    def unfold(self, unfolded: bool) -> None:
        self._unfolded = unfolded
        self._lay_out()
        if unfolded:
            self.scrollToAnchor("explain")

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
            formulae = [each for part in PARTS for each in formulae_in(getattr(page, part))]
            theme, ratio = self._workspace.appearance.theme, self.devicePixelRatioF()
            jobs.submit(self._job, _pictures(formulae, theme, ratio), partial(self._take, page))

    def _take(self, page: Page, pictures: Pictures) -> None:
        self._shown = page, pictures
        self._lay_out()

    def _lay_out(self) -> None:
        if self._shown is None:
            return
        (page, pictures), theme = self._shown, self._workspace.appearance.theme
        self._images, place = {}, self.verticalScrollBar().value()
        show = partial(self._formula, pictures, theme)
        body = "".join(
            _section(part, to_html(text, show), theme)
            for part in PARTS
            if (text := getattr(page, part)).strip() and (part != "explain" or self._unfolded)
        )
        document = self.document()
        document.clear()  # and with it the last page's pictures
        document.setDefaultStyleSheet(_style(theme))
        for name, image in self._images.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        self.setHtml(f'<body><p class="title">{html.escape(page.title)}</p>{body}</body>')
        self.verticalScrollBar().setValue(place)

    def _formula(self, pictures: Pictures, theme: Theme, formula: Formula) -> str:
        image = pictures.get(formula, f"a page has at most {_MOST_FORMULAE} formulae")
        if isinstance(image, str):
            return as_code(formula, image)
        if not formula.display:
            image = _on_baseline(image, QFontMetricsF(font(TEXT_SIZE * theme.zoom)).xHeight())
        size, room = image.deviceIndependentSize(), max(self.width() - 34 * theme.zoom, 50)
        attributes = f'alt="{html.escape(formula.latex)}"'
        if size.width() > room:
            width = round(room * image.devicePixelRatio())
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        name = f"formula:{len(self._images)}"
        self._images[name] = image
        tag = f'<img src="{name}" {attributes} style="vertical-align:middle">'
        return f'<div align="center" class="display">{tag}</div>' if formula.display else tag


def _pictures(formulae: Sequence[Formula], theme: Theme, ratio: float) -> Iterator[Pictures | None]:
    pictures: Pictures = {}
    for count, formula in enumerate(list(dict.fromkeys(formulae))[:_MOST_FORMULAE], 1):
        pictures[formula] = objection_to(formula.latex) or _picture(formula, theme, ratio)
        if count % 16 == 0:
            yield None  # other jobs get a turn
    yield pictures


def _picture(formula: Formula, theme: Theme, ratio: float) -> QImage | str:
    size = (_DISPLAY_SIZE if formula.display else _INLINE_SIZE) * theme.zoom
    try:
        return typeset(r"\displaystyle " * formula.display + formula.latex, theme.ink, size, ratio)
    except Exception:  # the typesetter raises nearly anything on a formula that is half typed
        return "not a formula"


def _on_baseline(image: QImage, x_height: float) -> QImage:
    """Qt centres a picture a quarter of the x-height above the baseline, so pad it about there."""
    ratio = image.devicePixelRatio()
    above = -image.offset().y() - round(x_height * ratio / 4)
    half = max(above, image.height() - above, 1)
    padded = QImage(image.width(), 2 * half, image.format())
    padded.fill(Qt.GlobalColor.transparent)
    with QPainter(padded) as painter:
        painter.drawImage(image.rect().translated(0, half - above), image)
    padded.setDevicePixelRatio(ratio)
    return padded


def _section(part: str, body: str, theme: Theme) -> str:
    if not PARTS[part]:
        return body
    color = {"predict": theme.example, "do": theme.model, "explain": theme.step}[part]
    heading = f'<a name="{part}" style="color:{color}; font-weight:600">{PARTS[part]}.</a> '
    body = f"<p>{heading}{body[3:]}" if body.startswith("<p>") else f"<p>{heading}</p>{body}"
    body = body.replace("<p>", '<p style="margin-top:0">', 1)
    return (
        f'<table width="100%" cellspacing="0" style="margin-top:{round(7 * theme.zoom)}px"><tr>'
        f'<td class="part" bgcolor="{mixed(theme.paper, color, 0.08)}">{body}</td></tr></table>'
    )


def _style(theme: Theme) -> str:
    def px(size: float) -> str:
        return f"{round(size * theme.zoom)}px"

    return f"""
        body {{ font-size: {px(TEXT_SIZE)}; color: {theme.ink}; }}
        .title {{ font-size: {px(18)}; font-weight: 600; margin: 0; }}
        p, ul, ol, pre {{ margin: {px(6)} 0 0 0; }}
        ul, ol {{ -qt-list-indent: 0; margin-left: {px(18)}; }}
        strong {{ font-weight: 600; }}
        pre {{ font-size: {px(12)}; white-space: pre-wrap; }}
        code {{ font-size: {px(12)}; }}
        th {{ color: {theme.soft}; font-weight: 400; }}
        td, th {{ padding: {px(1)} {px(7)}; }}
        td.part {{ padding: {px(6)} {px(8)}; }}
        .display {{ margin: {px(6)} 0 {px(2)} 0; }}
    """
