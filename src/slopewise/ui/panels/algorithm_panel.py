"""Chooses the model and the method, and shows only the controls that apply to them."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from slopewise.data.assemble import as_classes
from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.learn.algorithms import METHODS, MODELS
from slopewise.learn.settings import Settings
from slopewise.learn.wording import figure
from slopewise.ui.control.session import weight_count
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.panels.controls import CONTROLS, Control
from slopewise.ui.panels.fields import Entry, NumberField, Scale, titled
from slopewise.ui.views.scene import Scene
from slopewise.ui.widgets import (
    Choice,
    IconButton,
    by_tab,
    column,
    describe,
    label,
    paint_icons,
    row,
)


class AlgorithmPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._shown: object = None
        self.allowed: frozenset[str] | None = None  # a lesson may show only some controls
        self.setProperty("role", "card")
        self.more = IconButton("right", "More settings", size=16)
        self.more.setText("More")
        self.more.setProperty("role", "fold")
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setCheckable(True)
        self.more.toggled.connect(self._fold)
        self.header = row(label("Algorithm", "heading"), None, spacing=0)
        layout = column(self.header, parent=self, margins=(10, 8, 10, 8))
        self.widgets: dict[str, Any] = {}
        self._rows: dict[str, QWidget] = {}
        for name, control in CONTROLS.items():
            if control.rare and self.more.parent() is None:
                layout.addWidget(self.more)
            self.widgets[name], self._rows[name] = self._build(name, control)
            layout.addWidget(self._rows[name])
        workspace.scene_changed.connect(self.show_scene)
        self.show_scene(workspace.scene)

    def _build(self, name: str, control: Control) -> tuple[QWidget, QWidget]:
        choose = partial(self.choose, name)
        if control.scale:
            field = NumberField(
                control.title, control.meaning, control.scale, control.auto, control.auto
            )
            field.edited.connect(choose)
            field.finished.connect(self._session.end_gesture)
            field.refused.connect(self._workspace.refused)
            return field, field
        if control.options:
            choice = Choice(control.title, control.meaning)
            choice.activated.connect(partial(self._pick, name))
            return choice, choice if name in ("model", "method") else titled(control.title, choice)
        if name == "weights":
            entry = Entry(control.title, control.meaning)
            entry.entered.connect(self._type_start)
            return entry, titled(control.title, entry)
        box = by_tab(QCheckBox(control.title))
        describe(box, control.title, control.meaning)
        box.clicked[bool].connect(choose)  # type: ignore[index]
        return box, box

    def _fold(self, open_: bool) -> None:
        self.more.setProperty("glyph", "down" if open_ else "right")
        self.show_scene(self._workspace.scene)

    def show_scene(self, scene: Scene) -> None:
        settings, run, outlook = self._session.shown.settings, scene.run, scene.outlook
        tau = scene.local.model.tau if scene.local else None
        key = (settings, run and run.rule, tau, scene.notation, scene.theme, self.more.isChecked())
        key += (self.allowed, outlook and (outlook.rate_limit, outlook.usual_rate))  # type: ignore[assignment]
        if key == self._shown:
            return
        self._shown = key
        paint_icons(self, scene.theme)
        rare = False
        for name, control in CONTROLS.items():
            applies = control.applies(settings) and (self.allowed is None or name in self.allowed)
            folded = control.rare and self.allowed is None
            rare |= applies and folded
            self._rows[name].setVisible(applies and (self.more.isChecked() or not folded))
            if applies:
                self._show_control(name, control, settings, scene)
        self.more.setVisible(rare)

    def _show_control(self, name: str, control: Control, settings: Settings, scene: Scene) -> None:
        widget, value = self.widgets[name], control.value(name, settings, scene)
        if name == "rate":
            self._show_rate(widget, value, settings, scene)
        elif control.scale:
            scale = control.scale
            if name == "tau" and scene.local:
                units = scene.local.model.widths[0] / scene.local.model.tau
                span = float((scene.bounds.high - scene.bounds.low)[0]) / units
                scale = Scale(span / 300, span * 2, log=True)
            widget.show_value(value, getattr(settings, name) is None, scale)
        elif control.options:
            widget.offer(control.options(settings), value)
            if name in ("model", "method"):
                meaning = (MODELS if name == "model" else METHODS)[value].meaning
                describe(widget, control.title, meaning)
        elif name == "weights":
            widget.show_text(", ".join(figure(weight, 6).replace(",", "") for weight in value))
        else:
            widget.setChecked(value)

    def _show_rate(
        self, field: NumberField, rate: float | None, settings: Settings, scene: Scene
    ) -> None:
        outlook, factor = scene.outlook, scene.notation.rate_factor
        usual = outlook.usual_rate if outlook else rate or 1.0
        decade = 10.0 ** round(math.log10(usual * factor))
        field.title.setText(f"Rate {scene.notation.rate}")
        field.show_value(
            rate and rate * factor, settings.rate is None, Scale(decade / 1e3, decade * 100, True)
        )
        limit, meaning = outlook.rate_limit if outlook else None, CONTROLS["rate"].meaning
        field.slider.danger = None
        if limit is not None:
            field.slider.danger = (field.scale.share(limit * factor), scene.theme.wrong)
            meaning += f". Past the mark, at about {figure(limit * factor, 3)}, it cannot settle"
        describe(field.slider, "Rate", meaning)
        field.slider.update()

    def _pick(self, name: str, _index: int) -> None:
        value = self.widgets[name].key
        if name == "init" and value == "typed":
            run, document = self._workspace.scene.run, self._session.shown
            value = run.model.coefficients.ravel().tolist() if run else [0] * weight_count(document)
        self.choose(name, value)
        self._session.end_gesture()

    def _type_start(self, text: str) -> None:
        def checked() -> None:
            init = self._session.shown.settings.changed(init=text).init
            if not isinstance(init, str) and len(init) != (n := weight_count(self._session.shown)):
                raise InputError(f"This model has {n} weights, and that is {len(init)}.")
            self._session.choose("Type the start", restart=True, init=init)

        self._try(checked)

    def choose(self, name: str, value: Any) -> None:
        if name == "model":
            self._try(partial(self._choose_model, value))
            return
        if name == "rate" and value is not None:
            value /= self._workspace.scene.notation.rate_factor
        what = f"Change {CONTROLS[name].title.lower()}"
        gesture = name if CONTROLS[name].scale else None
        self._try(partial(self._session.choose, what, gesture, name == "init", **{name: value}))

    def _choose_model(self, model: str) -> None:
        """A model for the other task brings data that it can learn from."""
        now = self._session.shown
        data, changes = now.data, {"model": model, "rate": None, "schedule": None, "method": None}
        needs_classes = MODELS[model].needs_classes
        if model == now.settings.model:
            return
        if model == "linear" or needs_classes == bool(data.classes):
            self._session.choose("Change the model", None, False, **changes)
        elif now.recipe is not None:
            empty = ("empty-numbers", "empty")[needs_classes]
            usual = ("sine", "overlapping")[needs_classes]
            made = example(recipe_of(empty if now.recipe.generator.startswith("empty") else usual))
            self._session.open(made.with_options(**changes), "Change the model")
        elif needs_classes:
            document = replace(now.with_options(**changes), revision=Revision(as_classes(data)))
            self._session.open(
                document, "Change the model", has_source=not self._session.work.unsaved
            )
        else:
            raise InputError(
                f"{MODELS[model].title} fits numbers, and {data.target_name} is classes."
            )

    def _try(self, change: Callable[[], None]) -> None:
        try:
            change()
        except InputError as error:
            self._workspace.refused.emit(str(error))
        self._shown = None
        self._workspace.refresh()
