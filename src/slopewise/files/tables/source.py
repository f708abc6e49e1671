"""Where a table comes from and what is chosen from it: all that it takes to read it again."""

from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from slopewise.data.assemble import Task
from slopewise.data.dataset import Dataset
from slopewise.files.tables.reading import parse_text, read_table
from slopewise.files.tables.selection import select
from slopewise.files.tables.table import Progress, ReadOptions, Table


@dataclass(frozen=True)
class Choices:
    """The arguments of `select`. None leaves one to the table."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    task: Task | None = None
    positive: str | None = None
    without: tuple[str, ...] = ()

    def applied_to(self, table: Table) -> Dataset:
        return select(table, **vars(self))


@dataclass(frozen=True)
class TableSource:
    paths: tuple[Path, ...] = ()  # one file, or x's and y's; none for pasted text
    text: str = field(default="", repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)

    @property
    def title(self) -> str:
        return " and ".join(path.name for path in self.paths) or "Pasted table"

    def read(self, progress: Progress | None = None) -> Table:
        if not self.paths:
            return parse_text(self.text, self.options, progress=progress)
        targets = self.paths[1] if len(self.paths) > 1 else None
        return read_table(self.paths[0], self.options, targets_from=targets, progress=progress)


# What each data set was read from, for as long as that data set is in use.
SOURCES: WeakKeyDictionary[Dataset, TableSource] = WeakKeyDictionary()
