"""The update rule, typeset, and under it the same rule with this step's numbers."""

import html
from collections.abc import Iterator

from PySide6.QtGui import QFontMetrics, QImage, QPixmap
from PySide6.QtWidgets import QLabel, QTextBrowser, QWidget

from slopewise.ui.control.workspace import Workspace
from slopewise.ui.look.appearance import font
from slopewise.ui.look.theme import Theme
from slopewise.ui.panels.arithmetic import Block, Remark, Table, blocks_of, number
from slopewise.ui.panels.formulae import rule_lines
from slopewise.ui.typeset import typeset
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import by_tab, column

_NUMBER_SIZE = 11.5
_SCROLL_BAR = 14


class StepPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._jobs = workspace.jobs
        self._lines: object = None
        self._html = ""
        self._setting: object = None
        self._narrowed: set[tuple[str, ...]] = set()
        self.rules = [QLabel() for _ in range(4)]
        for rule in self.rules:
            rule.setMinimumWidth(1)
            rule.hide()
        self.numbers = by_tab(QTextBrowser(openLinks=False))
        self.numbers.setObjectName("step-numbers")
        self.numbers.setAccessibleName("The numbers of this step")
        self.numbers.document().setDocumentMargin(0)
        column(column(*self.rules, spacing=3), self.numbers, parent=self, margins=(0, 8, 0, 0))

    def show_scene(self, scene: Scene) -> None:
        if scene.frame is None:
            return
        theme = scene.theme
        lines = rule_lines(scene.frame.settings, scene.notation, theme)
        if (key := (lines, theme, self.devicePixelRatioF())) != self._lines:
            self._lines = key
            self._jobs.submit("typeset", _typeset_all(*key), self._show_rules)
        if (setting := (scene.frame.settings, scene.bounds, theme)) != self._setting:
            self._setting, self._narrowed = setting, set()
        parts = (part for block in blocks_of(scene) for part in self._fitted(block, theme))
        text = "".join(_html(part, theme) for part in parts)
        if text != self._html:
            self._html = text
            bar = self.numbers.verticalScrollBar()
            place = bar.value()
            self.numbers.setHtml(text)
            bar.setValue(place)

    def _fitted(self, block: Block, theme: Theme) -> Iterator[Block]:
        """A table that has once been too wide stays in halves, so that it does not flicker."""
        if isinstance(block, Table) and len(block.columns) > 2:
            metrics, count = QFontMetrics(font(int(_NUMBER_SIZE * theme.zoom))), len(block.rows)
            texts = [
                block.rows,
                *([c.title, *map(number, c.values[:count])] for c in block.columns),
            ]
            width = sum(max(map(metrics.horizontalAdvance, each), default=0) + 6 for each in texts)
            titles = tuple(each.title for each in block.columns)
            if width > self.numbers.width() - _SCROLL_BAR or titles in self._narrowed:
                self._narrowed.add(titles)
                yield from (
                    Table(block.rows, block.columns[j : j + 2]) for j in range(0, len(titles), 2)
                )
                return
        yield block

    def _show_rules(self, images: list[QImage]) -> None:
        for index, rule in enumerate(self.rules):
            rule.setVisible(index < len(images))
            if index < len(images):
                rule.setPixmap(QPixmap.fromImage(images[index]))
                rule.setAccessibleName("The update rule")


def _typeset_all(lines: list[str], theme: Theme, ratio: float) -> Iterator[list[QImage]]:
    size = (18 if len(lines) <= 2 else 16) * theme.zoom
    yield [typeset(line, theme.ink, size, ratio) for line in lines]


def _html(block: Block, theme: Theme) -> str:
    def styled(tag: str, text: str, tone: str, size: float = _NUMBER_SIZE) -> str:
        style = f"color:{getattr(theme, tone)}; font-size:{int(size * theme.zoom)}px;"
        if tag == "p":
            return f'<p style="{style} margin:6px 0 1px 0">{html.escape(text)}</p>'
        style += " white-space:nowrap; padding-left:4px"
        return f'<td align="right" style="{style}">{html.escape(text)}</td>'

    if isinstance(block, Remark):
        return styled("p", block.text, block.tone, 11 if block.tone == "soft" else 12)
    head = "".join(styled("td", each.title, "soft") for each in block.columns)
    body = "".join(
        "<tr>"
        + styled("td", name, "soft").replace("right", "left", 1)
        + "".join(styled("td", number(each.values[i]), each.tone) for each in block.columns)
        + "</tr>"
        for i, name in enumerate(block.rows)
    )
    return (
        '<table width="99%" cellspacing="0" cellpadding="1" style="margin-top:4px">'
        f'<tr style="background-color:{theme.window}"><td></td>{head}</tr>{body}</table>'
    )
