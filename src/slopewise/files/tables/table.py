"""What a file was understood to hold, and the options that overrule each guess."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.data.errors import InputError

Progress = Callable[[float], None]

_TARGET_NAMES = ("y", "target", "label", "class")


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    separator: str | None = None  # one character or its name; " " is any run of blanks
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None  # lines above the header, or above the data if there is no header
    encoding: str | None = None
    sheet: str | None = None  # a name or a 1-based number


@dataclass(frozen=True, eq=False)
class Column:
    """Floats, NaN where missing; or text in an object array, "" where missing."""

    name: str
    values: NDArray[Any]
    problem: str = ""  # why a column that looks like numbers was kept as text
    note: str = ""  # what to tell whoever uses this column
    is_index: bool = False

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    @property
    def unsuitable(self) -> str:
        """Why this is no feature by default. A column with a problem stays, to be reported."""
        if self.is_text:
            return "" if self.problem else "text or dates"
        if self.is_index:
            return "a row index"
        return "empty" if np.isnan(self.values[0]) and np.isnan(self.values).all() else ""


@dataclass(frozen=True, eq=False)
class Table:
    """At least one row and one column. Names are unique."""

    columns: tuple[Column, ...]
    understood: ReadOptions = ReadOptions()
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    stated_target: str | None = None  # where the file itself keeps y apart

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def default_target(self) -> str:
        names = {name.casefold(): name for name in reversed(self.names)}
        # Beside an x and a label, y is a coordinate.
        keys = (*_TARGET_NAMES[1:], "y") if "x" in names else _TARGET_NAMES
        called = [names[key] for key in keys if key in names]
        filled = [column.name for column in self.columns if column.unsuitable != "empty"]
        return self.stated_target or (called or filled[::-1] or self.names)[0]

    @property
    def default_features(self) -> tuple[str, ...]:
        return self.features_for(self.default_target)

    def features_for(self, target: str | int) -> tuple[str, ...]:
        """The default features once the target is chosen."""
        chosen = self.column(target)
        return tuple(c.name for c in self.columns if c is not chosen and not c.unsuitable)

    def column(self, key: str | int) -> Column:
        return self.columns[find_name(key, self.names, "column")]


def find_name(key: str | int, names: tuple[str, ...], noun: str) -> int:
    """The place of a name, in any letter case, or else of a 1-based number."""
    wanted = " ".join(str(key).split())
    if isinstance(key, str):
        if key in names:
            return names.index(key)
        alike = [i for i, name in enumerate(names) if _folded(name) == _folded(wanted)]
        if len(alike) > 1:
            raise InputError(f"More than one {noun} is called “{key}”; give its number.")
        if alike:
            return alike[0]
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"There is no {noun} “{key}”. Choose from {listed(names, 30)}.")


def listed(names: tuple[str, ...] | list[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= 50 else f"“{text[:49]}…”"


def _folded(name: str) -> str:
    """x₁ can be typed as X1."""
    return unicodedata.normalize("NFKC", name).casefold()
