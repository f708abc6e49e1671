"""A lesson as a value: pages of text, each with the scene that it talks about."""

from dataclasses import dataclass, replace
from typing import Final

from slopewise.data.generators import GENERATORS, RECIPE_RANGES, Recipe, generate
from slopewise.document.document import VIEWS, Document, document_of
from slopewise.learn.settings import OPTION_NAMES, Settings

EXTENSION: Final = ".slopewise-lesson"
FORMAT, VERSION = "slopewise-lesson", 1

MAX_BYTES: Final = 100 * 2**20
MAX_PAGES: Final = 200
MAX_TITLE: Final = 200  # characters
MAX_TEXT: Final = 10_000  # characters in each part of a page

PARTS: Final = {"text": "", "predict": "Predict", "do": "Try it", "explain": "Why"}  # and headings
HAND: Final = "hand"  # a slider for each weight
KNOBS: Final = {f"data-{name}": name for name in ("source", *RECIPE_RANGES)}
CONTROLS: Final = (HAND, *KNOBS, *OPTION_NAMES, "weights")
EXTRAS: Final = ("optimum", "trail", "errors")


@dataclass(frozen=True)
class Setup:
    """A page's scene. The window passes over a tab, chart, notation or tool that it lacks."""

    source: Recipe | Document  # a document gives its data, and its run if the settings are the same
    settings: Settings
    rivals: tuple[Settings, ...] = ()
    views: tuple[str, ...] = VIEWS[:1]
    step: int = 0
    speed: float = 0.0  # steps a second; 0 is automatic
    tab: str = ""  # of the inspector, which is hidden without one
    chart: str = ""
    notation: str = "theta"
    tool: str = "add"
    extras: tuple[str, ...] = EXTRAS
    log_time: bool = False
    log_loss: bool = False
    controls: tuple[str, ...] = ()  # that stand under the text
    afresh: bool = True  # a change of settings starts the run again

    def document(self) -> Document:
        made = self.source
        if isinstance(made, Recipe):
            title = GENERATORS[made.generator].title
            made = replace(document_of(generate(made), title), recipe=made)
        same_run = (made.settings, made.pinned) == (self.settings, self.rivals)
        return replace(
            made,
            settings=self.settings,
            pinned=self.rivals,
            views=self.views,
            progress=made.progress if same_run else (),
        )


@dataclass(frozen=True)
class Page:
    """The four parts are Markdown."""

    setup: Setup
    title: str = ""
    text: str = ""
    predict: str = ""
    do: str = ""
    explain: str = ""


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    pages: tuple[Page, ...] = ()
