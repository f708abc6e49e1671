"""From a grid of cells to named columns, each of numbers or of text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slopewise.data.assemble import spell
from slopewise.data.dataset import Floats, Indices, counted
from slopewise.data.errors import InputError
from slopewise.files.tables import cells
from slopewise.files.tables.names import headerless_names, quoted, unique_names
from slopewise.files.tables.table import Column, Progress

_INDEX_NAME = re.compile(r"|id|index|#|unnamed.*", re.IGNORECASE)
_COUNTER_NAME = re.compile(r"(?i:n[or]\.?|n[°º]|№|row|.*[ _.-]id)|.*[a-z]I[dD]")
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
        numbers, rows, codes, top = [], [np.empty(0, np.intp)], [np.empty(0, np.intp)], 0
        seen: dict[str, int] = {}
        for piece in pieces:
            if piece.dtype.kind not in "fiu":
                places, items = pd.factorize(piece)  # -1, the last place, for NaN
                items = [*items.tolist(), np.nan]
                plain = [type(item) in (float, int) for item in items]
                pairs = list(zip(items, plain, strict=True))
                found = np.array(
                    [-1 if p else seen.setdefault(str(i), len(seen)) for i, p in pairs]
                )
                rows.append(top + (at := np.flatnonzero(found[places] >= 0)))
                codes.append(found[places[at]])
                piece = np.array([float(str(i)) if p else np.nan for i, p in pairs])[places]
            numbers.append(piece.astype(np.float64, copy=False))
            top += len(piece)
        return cls(np.concatenate(numbers), np.concatenate(rows), np.concatenate(codes), list(seen))

    def is_blank(self) -> bool:
        return not any(map(str.strip, self.words)) and bool(np.isnan(self.numbers).all())


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    header: list[str] | None
    lines: Indices  # each row's number in the file, from 1
    line: str = "line"  # what the file's kind calls a row


def read_columns(
    grid: Grid, decimal: str | None, progress: Progress
) -> tuple[tuple[Column, ...], str | None, list[str]]:
    """The columns, their decimal mark, and notes.

    Without `decimal`, a column's own cells settle the mark, and failing that the other columns.
    """
    header = [*(grid.header or ()), *[""] * len(grid.columns)]
    kept = [(h, c) for h, c in zip(header, grid.columns, strict=False) if h or not c.is_blank()]
    if not kept or not len(grid.lines):
        raise InputError("There is no data to read.")
    titles, raws = [" ".join(title.split()) for title, _ in kept], [raw for _, raw in kept]
    names, notes = unique_names(titles) if grid.header else (headerless_names(len(kept)), [])
    parsed = _parse_words(raws, progress)
    proven = [cells.proven_marks(numbers) for numbers in parsed]
    if not (decimal or any(proven)):
        proven = [cells.marks_by_style(raw.words) for raw in raws]
    overall = decimal or _only(set().union(*proven))
    columns = [
        _read_column(name, raw, numbers, decimal or _only(own) or overall, grid)
        for name, raw, numbers, own in zip(names, raws, parsed, proven, strict=True)
    ]
    if _ends_in_sums(columns):
        notes.append(f"Left out {grid.line} {grid.lines[-1]:,}, which holds the columns' totals.")
        columns = [replace(column, values=column.values[:-1]) for column in columns]
    for place, title in enumerate(titles if grid.header else ()):
        if _INDEX_NAME.fullmatch(title) and _counts_rows(columns[place]):
            columns[place] = replace(columns[place], is_index=True)
        elif _COUNTER_NAME.fullmatch(title) and _counts_rows(columns[place]):
            note = f"{title} only counts the rows. If it is no measurement, set --features."
            columns[place] = replace(columns[place], note=note)
    return tuple(columns), overall, notes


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
    # An amount may go without its currency, but 0.5 beside 50% is another scale.
    money = [unit for unit, _ in units.most_common() if unit.endswith(cells.CURRENCIES)]
    unit = money[0] if money else units.most_common(1)[0][0]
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
    if number.unit != unit and (number.unit or not unit.endswith(cells.CURRENCIES)):
        return f"but its other values have {f'the unit {unit}' if unit else 'no unit'}. {mend}"
    if mark is None and number.ambiguous:
        dot, comma = (spell(number.readings[mark]) for mark in ".,")
        return f"which could be {dot} or {comma}. Choose with --decimal '.' or --decimal ','."
    if mark and mark not in number.readings:
        return f"but the decimal mark is “{mark}”. Correct that cell or change --decimal."
    return ""


def _as_text(raw: Cells) -> NDArray[np.object_]:
    # An é may be one character or two, and must not make two classes that look alike.
    words = [normalize("NFC", word.strip()) for word in raw.words]
    missing = cells.MISSING if "+" in words else cells.MISSING | {"-", "–", "—"}
    text = np.full(len(raw.numbers), "", dtype=object)
    text[raw.rows] = np.array(["" if w.casefold() in missing else w for w in words], object)[
        raw.codes
    ]
    plain = ~np.isnan(raw.numbers)
    text[plain] = [spell(number) for number in raw.numbers[plain].tolist()]
    return text


def _counts_rows(column: Column) -> bool:
    values = column.values
    if column.is_text or not values[0].is_integer():
        return False
    return np.array_equal(values, values[0] + np.arange(len(values)))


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
