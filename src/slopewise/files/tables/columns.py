"""From a grid of cells to named columns, each of numbers or of text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import Floats, Indices, counted, default_names, subscript
from slopewise.data.errors import InputError
from slopewise.files.tables import cells
from slopewise.files.tables.table import Column, Progress, listed, quoted

_INDEX_NAME = re.compile(r"|id|index|#|unnamed.*", re.IGNORECASE)
_BATCH = 20_000  # words parsed between reports of progress


@dataclass(frozen=True)
class Cells:
    """One column as it was parsed: plain numbers, and the words that are still to be read."""

    numbers: Floats  # NaN where there is a word or nothing
    rows: Indices  # where the words stand
    codes: Indices  # which word stands there
    words: list[str]

    @classmethod
    def gather(cls, pieces: Sequence[NDArray[Any]]) -> "Cells":
        """Each piece holds numbers, or objects: strings among floats."""
        numbers, rows, codes, seen, top = [], [], [], dict[str, int](), 0
        for piece in pieces:
            if piece.dtype.kind not in "fiu":
                items = piece.tolist()
                found = [i for i, item in enumerate(items) if type(item) not in (float, int)]
                codes += [seen.setdefault(str(items[i]), len(seen)) for i in found]
                rows.append(np.array(found, np.intp) + top)
                piece = piece.astype(object)
                piece[found] = np.nan
            numbers.append(piece.astype(np.float64, copy=False))
            top += len(piece)
        at = np.concatenate([np.empty(0, np.intp), *rows])
        return cls(np.concatenate(numbers), at, np.array(codes, np.intp), list(seen))

    def is_blank(self) -> bool:
        return not any(map(str.strip, self.words)) and bool(np.isnan(self.numbers).all())


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    header: list[str] | None
    lines: Indices  # each row's number in the file, from 1
    line: str = "line"  # what the file's kind calls a row


def read_columns(
    grid: Grid, decimal: str | None, progress: Progress, likely: str | None = None
) -> tuple[tuple[Column, ...], str | None, list[str]]:
    """The columns, their decimal mark, and notes.

    Without `decimal`, a column's own cells settle the mark, then the other columns, then `likely`.
    """
    header = [*(grid.header or ()), *[""] * len(grid.columns)]
    kept = [(h, c) for h, c in zip(header, grid.columns, strict=False) if h or not c.is_blank()]
    if not kept or not len(grid.lines):
        raise InputError("There is no data to read.")
    titles = [" ".join(title.split()) for title, _ in kept]
    names, notes = unique_names(titles) if grid.header else (headerless_names(len(kept)), [])
    parsed = _parse_words([column for _, column in kept], progress)
    proven = [cells.proven_marks(numbers) for numbers in parsed]
    overall = _only(set().union(*proven)) if any(proven) else likely
    columns = []
    for title, name, (_, raw), numbers, own in zip(
        titles, names, kept, parsed, proven, strict=True
    ):
        column = _read_column(name, raw, numbers, decimal or _only(own) or overall, grid)
        if grid.header and _INDEX_NAME.fullmatch(title) and not column.is_text:
            counts = column.values[0] % 1 == 0 if np.isfinite(column.values).all() else False
            column = replace(column, is_index=bool(counts and (np.diff(column.values) == 1).all()))
        columns.append(column)
    if _ends_in_sums(columns):
        notes.append(f"Left out {grid.line} {grid.lines[-1]:,}, which holds the columns' totals.")
        columns = [replace(column, values=column.values[:-1]) for column in columns]
    return tuple(columns), decimal or overall, notes


def headerless_names(count: int) -> list[str]:
    return [*default_names(count - 1), "y"] if count > 1 else ["x"]


def unique_names(titles: Sequence[str]) -> tuple[list[str], list[str]]:
    names: dict[str, None] = {}
    renamed = []
    for place, title in enumerate(titles, 1):
        name = title or f"x{subscript(place)}"
        while name in names or (name != title and name in titles):
            name = f"{name} ({place})"
        names[name] = None
        if title and name != title:
            renamed.append(name)
    note = f"Columns that repeat a name were numbered: {listed(renamed)}."
    return list(names), [note] if renamed else []


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _parse_words(columns: list[Cells], progress: Progress) -> list[list[cells.Number | None]]:
    total, done = sum(len(column.words) for column in columns), 0
    parsed: list[list[cells.Number | None]] = [[] for _ in columns]
    for column, numbers in zip(columns, parsed, strict=True):
        for top in range(0, len(column.words), _BATCH):
            progress(done / total)
            numbers += map(cells.parse_number, batch := column.words[top : top + _BATCH])
            done += len(batch)
    return parsed


def _read_column(
    name: str, raw: Cells, parsed: list[cells.Number | None], mark: str | None, grid: Grid
) -> Column:
    if not raw.words:
        return Column(name, raw.numbers)
    counts = np.bincount(raw.codes, minlength=len(raw.words)).tolist()
    units = Counter({"": int(np.count_nonzero(~np.isnan(raw.numbers)))})
    strays = 0
    for word, number, count in zip(raw.words, parsed, counts, strict=True):
        if number:
            units[number.unit] += count
        elif not cells.is_missing(word):
            strays += count
    if strays > units.total():
        return Column(name, _as_text(raw))
    unit = units.most_common(1)[0][0]
    if len(named := set(units) - {""}) == 1 and named.copy().pop()[-1] in cells.CURRENCIES:
        unit = named.pop()
    values = np.full(len(raw.words), np.nan)
    for code, (word, number) in enumerate(zip(raw.words, parsed, strict=True)):
        if number is None and cells.is_missing(word):
            continue
        if fault := _fault(number, mark, unit):
            line = grid.lines[raw.rows[np.argmax(raw.codes == code)]]
            problem = f"{name} has {quoted(word)} in {grid.line} {line:,}, {fault}"
            return Column(name, _as_text(raw), problem)
        assert number is not None
        values[code] = number.readings[mark] if mark else next(iter(number.readings.values()))
    numbers = raw.numbers.copy()
    numbers[raw.rows] = values[raw.codes]
    note = f"{name} was read without the “{unit}” on {counted(units[unit], 'value')}."
    return Column(name, numbers, note=note if unit else "")


def _fault(number: cells.Number | None, mark: str | None, unit: str) -> str:
    mend = "Correct that cell, empty it, or choose other columns with --features and --target."
    if number is None:
        return f"which is not a number as the rest are. {mend}"
    if number.unit != unit and (number.unit or unit[-1] not in cells.CURRENCIES):
        return f"but its other values have {f'the unit {unit}' if unit else 'no unit'}. {mend}"
    if mark is None and number.ambiguous:
        dot, comma = (cells.spell(number.readings[mark]) for mark in ".,")
        return f"which is {dot} with --decimal . and {comma} with --decimal , so say which."
    if mark and mark not in number.readings:
        return f"but the decimal mark is “{mark}”. Correct that cell or change --decimal."
    return ""


def _as_text(raw: Cells) -> NDArray[np.object_]:
    words = [word.strip() for word in raw.words]
    missing = cells.MISSING if "+" in words else cells.MISSING | {"-", "–", "—"}
    text = np.full(len(raw.numbers), "", dtype=object)
    text[raw.rows] = np.array(["" if w.casefold() in missing else w for w in words], object)[
        raw.codes
    ]
    plain = ~np.isnan(raw.numbers)
    text[plain] = [cells.spell(number) for number in raw.numbers[plain].tolist()]
    return text


def _ends_in_sums(columns: list[Column]) -> bool:
    """Whether the last row is totals with no label. One column could add up by chance."""
    ends = [c.values for c in columns if not c.is_text and np.isfinite(c.values[-1])]
    labelled = any(c.values[-1] for c in columns if c.is_text)
    with np.errstate(all="ignore"):
        return (
            len(ends) > 1
            and not labelled
            and all(
                v[-1] != 0
                and np.isclose(np.nansum(v[:-1]), v[-1], rtol=1e-9, atol=0)
                and np.count_nonzero(v) > 3
                for v in ends
            )
        )
