"""What the user has made. It is a value: an edit gives a new one, and undo is the old one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Final

from slopewise.data.dataset import Dataset
from slopewise.data.edits import Revision
from slopewise.data.errors import InputError
from slopewise.data.generators import GENERATORS, Recipe, generate
from slopewise.learn.settings import Settings, settings_of

if TYPE_CHECKING:
    from slopewise.learn.run import Progress

VIEWS: Final = ("data-2d", "data-3d", "loss-2d", "loss-3d")
MAX_RUNS: Final = 6


@dataclass(frozen=True, eq=False)
class Document:
    revision: Revision
    settings: Settings
    title: str = ""  # of the data
    recipe: Recipe | None = None  # that made the data before any edit
    pinned: tuple[Settings, ...] = ()  # the rivals in a race
    views: tuple[str, ...] | None = None  # None leaves the window's layout as it is
    # Where each run stands, the present settings' first. Empty before a run has begun.
    # When it is rewound, `revision` and `settings` are still the latest.
    progress: "tuple[Progress, ...]" = ()

    @property
    def data(self) -> Dataset:
        return self.revision.data

    def with_options(self, **options: Any) -> "Document":
        """Other settings make another run, so it begins anew."""
        settings = self.settings.changed(**options)
        return self if settings == self.settings else replace(self, settings=settings, progress=())


def document_of(data: Dataset, title: str = "", **options: Any) -> Document:
    usual = "logistic" if data.classes else "linear"
    return Document(Revision(data), settings_of({"model": usual, **options}), title)


def example(recipe: Recipe) -> Document:
    generator = GENERATORS[recipe.generator]
    return replace(
        document_of(generate(recipe), generator.title, **generator.settings), recipe=recipe
    )


def checked_views(names: Sequence[str]) -> tuple[str, ...]:
    wanted = {name.strip().lower() for name in names}
    if not wanted or wanted - set(VIEWS):
        raise InputError(f"The views are {', '.join(VIEWS)}; not “{', '.join(names)}”.")
    return tuple(name for name in VIEWS if name in wanted)
