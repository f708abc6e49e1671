"""What a file was understood to hold, and the options that overrule each guess."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.data.limits import MAX_UNPACKED_BYTES
from slopewise.files.tables.names import find_name

Progress = Callable[[float], None]

_TARGET_NAMES = ("y", "target", "label", "class")


class SheetError(InputError):
    """One sheet of a workbook cannot be read. Another of its `sheets` may be."""

    def __init__(self, message: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheets = sheets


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
    def is_present(self) -> NDArray[np.bool_]:
        return np.asarray(self.values != "" if self.is_text else ~np.isnan(self.values))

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

    @lazy
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def default_target(self) -> str:
        names = {name.casefold(): name for name in reversed(self.names)}
        # Beside an x and a label, y is a coordinate.
        keys = (*_TARGET_NAMES[1:], "y") if "x" in names else _TARGET_NAMES
        called = [names[key] for key in keys if key in names]
        filled = [column.name for column in self.columns if column.is_text or not column.unsuitable]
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


def check_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"It takes {size:,} bytes unpacked; the limit is {MAX_UNPACKED_BYTES:,}.")
