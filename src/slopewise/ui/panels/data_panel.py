"""Chooses a generator and turns its knobs."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from slopewise.data.dataset import counted
from slopewise.data.generators import GENERATORS, RECIPE_RANGES, Recipe, recipe_of
from slopewise.document.document import Document, example
from slopewise.ui.control.jobs import QUICK_POINTS, once
from slopewise.ui.control.session import Change
from slopewise.ui.control.workspace import Workspace
from slopewise.ui.panels.fields import NumberField, Scale
from slopewise.ui.widgets import Caption, Choice, IconButton, column, label, row

_KNOBS = {
    "points": ("Points", "m, the number of examples"),
    "features": ("Features", "n, the number of inputs of each example"),
    "classes": ("Classes", "k, the number of classes"),
    "noise": ("Noise", "The standard deviation of the Gaussian noise"),
    "separation": ("Separation", "How far apart the classes lie"),
    "outliers": ("Outliers", "The share of points with a wild y or the wrong label"),
    "seed": ("Seed", "The same seed gives the same points"),
}


class DataPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._asked: Recipe | None = None  # being generated
        self.setProperty("role", "card")
        self.source = Choice("Data", "Made-up examples to learn from")
        self.source.activated.connect(self._choose_generator)
        self._summary = label(role="small", wrap=True)
        self.news = Caption()
        self._redraw = IconButton("dice", "New points", "Draw other points, with the next seed", 18)
        self._redraw.clicked.connect(self._next_seed)
        self.header = row(label("Data", "heading"), self.news, self._redraw, spacing=0)
        self.header.setStretch(1, 1)
        self.header.insertSpacing(1, 8)
        layout = column(
            self.header, self.source, self._summary, parent=self, margins=(10, 6, 10, 10)
        )
        self.fields: dict[str, NumberField] = {}
        for name, (title, meaning) in _KNOBS.items():
            field = self.fields[name] = NumberField(title, meaning, _scale(name, 1))
            field.edited.connect(partial(self._turn, name))
            field.finished.connect(self._session.end_gesture)
            field.refused.connect(workspace.refused)
            layout.addWidget(field)
        self._session.changed.connect(self._follow)
        self._show()

    def _follow(self, _document: Document, change: Change) -> None:
        if change is Change.REPLACE and self._asked and self._session.shown.recipe != self._asked:
            self._workspace.jobs.cancel("generate")
            self._asked = None
        self._show()

    def _show(self) -> None:
        document = self._session.shown
        recipe, data = self._asked or document.recipe, document.data
        options = [(key, generator.title) for key, generator in GENERATORS.items()]
        own = [] if recipe else [("", document.title or "Your data")]
        self.source.offer([*own, *options], recipe.generator if recipe else "")
        controls = GENERATORS[recipe.generator].controls if recipe else ()
        self._redraw.setVisible("seed" in controls)
        for name, field in self.fields.items():
            field.setVisible(name in controls)
            if recipe and name in controls:
                least = GENERATORS[recipe.generator].least_features
                field.show_value(getattr(recipe, name), scale=_scale(name, least))
        sizes = [counted(len(data), "point"), counted(data.features, "feature")]
        classes = [counted(len(data.classes), "class", "classes")] * bool(data.classes)
        self._summary.setText(", ".join(sizes + classes))
        self._summary.setVisible("points" not in controls)
        # In the header, so that the first click does not move the controls below.
        edited = "points" in controls and document.revision.edit is not None
        self.news.setText("generating…" if self._asked else f"now {sizes[0]}" if edited else "")

    def _choose_generator(self) -> None:
        if not (key := self.source.key):
            return
        document, now = example(recipe_of(key)), self._session.shown
        usual = example(replace(now.recipe, points=2)).settings if now.recipe else None
        suits = now.settings.row.needs_classes == GENERATORS[key].has_classes
        chosen = {name: getattr(now.settings, name) for name in ("model", "method", "optimizer")}
        if suits and (usual is None or any(getattr(usual, k) != v for k, v in chosen.items())):
            document = document.with_options(**chosen)  # the user picked this algorithm
        self._asked = None
        self._workspace.jobs.cancel("generate")
        self._session.open(document, "Change the data")

    def _next_seed(self) -> None:
        if recipe := self._asked or self._session.shown.recipe:
            self._turn("seed", (recipe.seed + 1) % int(RECIPE_RANGES["seed"][1]))
            self._session.end_gesture()

    def _turn(self, name: str, value: float) -> None:
        if (recipe := self._asked or self._session.shown.recipe) is None:
            return
        low, high = RECIPE_RANGES[name]
        low = GENERATORS[recipe.generator].least_features if name == "features" else low
        if not low <= value <= high:
            self._workspace.refused.emit(f"{_KNOBS[name][0]} must be from {low:,} to {high:,}.")
            return
        self._asked = recipe = replace(recipe, **{name: value})  # type: ignore[arg-type]
        self._workspace.jobs.cancel("generate")
        if recipe.points <= QUICK_POINTS:
            self._take(name, example(recipe))
        else:
            self._show()
            work, take = once(partial(example, recipe)), partial(self._take, name)
            self._workspace.jobs.submit("generate", work, take, self._give_up)

    def _give_up(self, message: str) -> None:
        self._asked = None
        self._show()
        self._workspace.refused.emit(message)

    def _take(self, name: str, made: Document) -> None:
        now, self._asked = self._session.shown, None
        same_shape = (made.data.features, made.data.classes) == (
            now.data.features,
            now.data.classes,
        )
        change = Change.RESHAPE if same_shape else Change.REPLACE
        document = replace(now, revision=made.revision, recipe=made.recipe)
        self._session.open(document, f"Change the {name}", change=change, gesture=name)


def _scale(name: str, least_features: int) -> Scale:
    low, high = RECIPE_RANGES[name]
    if name == "seed":
        return Scale(0, 100, whole=True)
    whole = name in ("points", "features", "classes")
    return Scale(least_features if name == "features" else low, high, name == "points", whole)
