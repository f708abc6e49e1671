"""The fitted equation, how good it is, why the run ended, and what is wrong."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from slopewise.learn.algorithms import LOGISTIC
from slopewise.learn.wording import figure, linear_form
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import column, frame, label, push_button, row

if TYPE_CHECKING:
    from slopewise.learn.diagnoses import Note
    from slopewise.learn.score import Score
    from slopewise.learn.watch.snapshot import Snapshot

_TERMS_SHOWN = 6
_WARMING = "Getting the learning code ready. The very first start compiles it, in about 20 seconds."


class ResultPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.equation, self.scaled = (
            label(role="equation", wrap=True),
            label(role="small", wrap=True),
        )
        self.equation.setObjectName("equation")
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.equation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status = label(wrap=True)
        self.status.setObjectName("status")
        self.figures = [(label(role="small"), label(role="figure")) for _ in range(3)]
        cells = row(*(column(*pair, spacing=0) for pair in self.figures))
        for index in range(3):
            cells.setStretch(index, 1)
        self._notes = column()
        self.notes: list[str] = []
        self._sized_for: object = None
        column(self.equation, self.scaled, cells, self.status, self._notes, parent=self)

    def show_scene(self, scene: Scene) -> None:
        run, local, frame = scene.run, scene.local, scene.frame
        text, scaled, figures = "", "", list[tuple[str, str]]()
        if run:
            text, scaled = _equation(scene, run), _small_print(scene, run)
            figures = _figures(scene, run.score, run.test)
        elif local:
            at = ", ".join(figure(value) for value in local.query)
            text = f"ŷ({at}) = {figure(local.line.predictions[0])}"
            figures = _figures(scene, local.score, local.test)
        self._show_equation(text, (scene.settings, scene.bounds, scene.theme, self.width()))
        _show(self.scaled, scaled)
        for (name, value), texts in zip(self.figures, [*figures, *[("", "")] * 3], strict=False):
            _show(name, texts[0])
            _show(value, texts[1])
        status = _WARMING if frame is None and not self._workspace.playback.warm else ""
        if frame and (frame.obstacle or run):
            status = frame.obstacle or (run.ending if run else "")
        _show(self.status, status)
        found = local.notes if local else scene.outlook.notes if scene.outlook and run else ()
        self._show_notes(scene.data.notes, found)

    def _show_equation(self, text: str, setting: object) -> None:
        """It never shrinks within a run, or all below it would jump as the digits change."""
        _show(self.equation, text)
        least = self.equation.minimumHeight() if setting == self._sized_for else 0
        self._sized_for = setting
        self.equation.setMinimumHeight(0)
        self.equation.setMinimumHeight(max(least, self.equation.heightForWidth(self.width())))

    def _show_notes(self, plain: Sequence[str], notes: "Sequence[Note]") -> None:
        if (texts := [*(note.text for note in notes), *plain]) == self.notes:
            return
        self.notes = texts
        while (item := self._notes.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for note in notes:
            card = frame("note")
            layout = column(label(note.text, wrap=True), parent=card, margins=8)
            if note.remedy:
                button = push_button(note.remedy)
                button.clicked.connect(partial(self._mend, note))
                layout.addLayout(row(button, None))
            self._notes.addWidget(card)
            card.show()  # now, or the panel is measured without it
        for text in plain:
            self._notes.addWidget(label(text, "small", wrap=True))

    def _mend(self, note: "Note") -> None:
        if note.add_class is not None:
            self._workspace.tools.set(tool="add", label=note.add_class)
        if note.changes:
            self._workspace.session.choose(note.remedy, None, note.restart, **note.changes)


def _show(widget: QLabel, text: str) -> None:
    widget.setText(text)
    if bool(text) == widget.isHidden():
        widget.setVisible(bool(text))


def _equation(scene: Scene, run: "Snapshot") -> str:
    model, data = run.model, scene.data
    if len(model.theta) > 1:
        return f"The highest of {len(model.theta)} scores wins"
    names, weights = model.basis.names(data.feature_names), model.coefficients[0].tolist()
    shown = _TERMS_SHOWN if len(names) <= 10 else 3
    form = linear_form(weights[:shown], names[:shown])
    if len(names) > shown:
        form += " + …"
    form = form.replace("+ ", "+\N{NO-BREAK SPACE}").replace("− ", "−\N{NO-BREAK SPACE}")
    if not model.classes:
        return f"{data.target_name} = {form}"
    outer = "σ" if model.loss == LOGISTIC else "" if model.cut else "sign"
    return f"h = {outer}({form})" if outer else f"h = {form}"


def _small_print(scene: Scene, run: "Snapshot") -> str:
    """Each class's score if there are many, or else the weights as trained."""
    model, data = run.model, scene.data
    if len(model.theta) > 1 and model.theta.shape[1] <= 5:
        names, rows = model.basis.names(data.feature_names), model.coefficients.tolist()
        return "\n".join(
            f"{data.classes[k]}: {linear_form(weights, names, 3)}"
            for k, weights in zip(model.classes, rows, strict=True)
        )
    if not run.settings.scaled or len(run.theta) > 1:
        return ""
    weights = ", ".join(figure(weight) for weight in run.theta[0, :4].tolist())
    return f"Scaled: {scene.notation.weight} = ({weights}{', …' * (run.theta.size > 4)})"


def _figures(scene: Scene, score: "Score", test: "Score | None") -> list[tuple[str, str]]:
    notation = scene.notation
    about = "≈ " * score.estimated
    found = [
        (
            f"{'Log-lik.' if notation.climbs else 'Loss'} {notation.cost}",
            about + figure(score.loss * notation.cost_factor),
        )
    ]
    if score.accuracy is None:
        found.append(("R²", about + figure(score.r2 or 0)))
    else:
        found.append(("Wrong", f"{about}{1 - score.accuracy:.1%}"))
    if test is not None:
        found.append(
            (
                f"Test {notation.cost}",
                "≈ " * test.estimated + figure(test.loss * notation.cost_factor),
            )
        )
    elif score.accuracy is not None:
        found.append(("Accuracy", f"{about}{score.accuracy:.1%}"))
    return found
