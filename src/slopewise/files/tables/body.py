"""The bulk of a text table, parsed by pandas a stretch at a time."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slopewise.data.dataset import Indices, counted
from slopewise.data.errors import InputError
from slopewise.files.tables.columns import Cells, Grid
from slopewise.files.tables.layout import Layout
from slopewise.files.tables.separator import split
from slopewise.files.tables.table import Progress

_STRETCH = 2_000_000  # characters
_COMMON_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "?", "#N/A"]


def parse_body(
    body: str, separator: str, decimal: str | None, width: int, layout: Layout, progress: Progress
) -> tuple[Grid, list[str]]:
    """Without `decimal`, cells stay as they are spelled."""
    if not body:
        raise InputError("There is no data to read.")
    pieces: list[list[NDArray[Any]]] = [[] for _ in range(width)]
    numbering: list[Indices] = []
    short: list[int] = []
    long: list[int] = []
    above, done = layout.start, 0
    for text in _stretches(body, max(_STRETCH, 5_000 * width)):
        progress(0.7 * done / len(body))
        *columns, extra = _parse(text, separator, decimal, width, above)
        spans = _line_spans(columns, text)
        starts = np.cumsum(spans) - spans
        keep = np.ones(len(spans), dtype=bool)
        # pandas pads short rows and empty lines alike, so look again at each that may be one.
        gaps = pd.isna(columns[-1])
        if gaps.any() and separator != " " and text.count(separator) == (width - 1) * len(spans):
            gaps &= pd.isna(columns[0])  # no row is short
        doubtful = np.flatnonzero(gaps | ~pd.isna(extra))
        lines = text.split("\n") if len(doubtful) else []
        for row, at in zip(doubtful.tolist(), starts[doubtful].tolist(), strict=True):
            cells = split(" ".join(lines[at : at + spans[row]]), separator)
            if not any(cells):
                keep[row] = False
            elif any(cells[width:]) or (len(cells) < width and separator == " "):
                raise _ragged(above + at + 1, len(cells), width)
            elif len(cells) < width:
                short.append(above + at + 1)
        long += (above + 1 + starts[spans > 1]).tolist()
        rows = slice(None) if keep.all() else keep
        for piece, column in zip(pieces, columns, strict=True):
            piece.append(column[rows])
        numbering.append(above + 1 + starts[rows])
        above, done = above + int(spans.sum()), done + len(text)
    gathered = []
    while pieces:
        progress(0.7)
        gathered.append(Cells.gather(pieces.pop(0)))
    notes = []
    if short and not gathered[-1].is_blank():
        notes.append(
            f"{counted(len(short), 'line has', 'lines have')} too few cells, first line "
            f"{short[0]:,}. The cells at the end were taken as missing."
        )
    if long:  # as it also does after a stray quotation mark
        notes.append(f"A quoted cell in line {long[0]:,} runs on into the lines below.")
    return Grid(gathered, layout.header, np.concatenate(numbering)), notes


def _stretches(body: str, size: int) -> Iterator[str]:
    """Whole lines, cut outside quotation marks."""
    top = 0
    while top < len(body):
        end, quotes = top, 0
        while end < len(body) and (end == top or quotes % 2):
            start, end = end, body.find("\n", end + (size if end == top else 0)) + 1 or len(body)
            quotes += body.count('"', start, end)
        yield body[top:end]
        top = end


def _parse(
    text: str, separator: str, decimal: str | None, width: int, above: int
) -> list[NDArray[Any]]:
    """The columns, and one more for a separator at the end of a line."""
    # pandas checks rows against the first, and would take a long first row for an index.
    lead = (separator.join(["NA"] * (width + 1)) + "\n").encode()
    try:
        frame = pd.read_csv(
            io.BytesIO(lead + text.encode(errors="replace")),
            sep=r"\s+" if separator == " " else separator,
            decimal=decimal or ".",
            dtype=None if decimal else object,
            header=None,
            na_values=_COMMON_GAPS,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if found := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise _ragged(above + int(found[1]) - 1, int(found[2]), width) from error
        if found := re.search(r"string starting at row (\d+)", str(error)):
            line = above + int(found[1])
            raise InputError(f"A quotation mark in line {line:,} is never closed.") from error
        raise
    return [values.to_numpy()[1:] for _, values in frame.items()]


def _line_spans(columns: list[NDArray[Any]], text: str) -> Indices:
    """How many lines each row takes: more than one where a quoted cell has line breaks."""
    spans = np.ones(len(columns[0]), dtype=np.intp)
    if '"' in text and text.count("\n", 0, -1) >= len(spans):
        for column in columns:
            spans += [cell.count("\n") if isinstance(cell, str) else 0 for cell in column]
    return spans


def _ragged(line: int, cells: int, width: int) -> InputError:
    return InputError(
        f"Line {line:,} has {counted(cells, 'cell')} where the table has {width:,}. Quote cells "
        "that hold the separator, mark missing values as NA, or check --separator."
    )
