"""Spreadsheets: xlsx, xls and ods."""

import re
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from slopewise.data.assemble import spell
from slopewise.data.errors import InputError
from slopewise.data.limits import check_size
from slopewise.files.tables.columns import Cells, Grid, read_columns
from slopewise.files.tables.layout import HEAD_ROWS, TAIL_ROWS, Row, find_footer, find_layout
from slopewise.files.tables.names import find_name, listed
from slopewise.files.tables.table import Progress, ReadOptions, SheetError, Table, check_bytes

_CELL_BYTES = 64  # in calamine and in the lists that it makes
_CELL_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>""")


def check_extent(archive: ZipFile, progress: Progress) -> None:
    """calamine allocates the rectangle around a sheet's cells, however few they are."""
    for name in archive.namelist():
        if "worksheets/" not in name:
            continue
        with archive.open(name) as sheet:
            rows, columns, rest = 0, 0, b""
            while block := sheet.read(2**22):
                progress(0.0)
                if found := _CELL_ADDRESS.findall(rest + block):
                    letters, numbers = map(set, zip(*found, strict=True))
                    rows = max(rows, *map(int, numbers))
                    columns = max(columns, *map(_column_number, letters))
                    check_size(rows, columns)
                    check_bytes(rows * columns * _CELL_BYTES)
                rest = block[-200:]


def read_workbook(stream: IO[bytes], options: ReadOptions, progress: Progress) -> Table:
    with CalamineWorkbook.from_filelike(stream) as book:
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        names = tuple(sheet.name for sheet in sheets)
        try:
            return _read_sheet(*_choose_sheet(book, names, options.sheet), names, options, progress)
        except InputError as error:
            raise SheetError(str(error), names) from error


def _read_sheet(
    name: str,
    rows: list[list[Any]],
    names: tuple[str, ...],
    options: ReadOptions,
    progress: Progress,
) -> Table:
    progress(0.5)
    head = [_as_text(row) for row in rows[: (options.skip or 0) + HEAD_ROWS]]
    layout = find_layout(head, options, "row")
    tail = [_as_text(row) for row in rows[layout.start :][-TAIL_ROWS:]]
    footer, footer_notes = find_footer(head[layout.start :], tail, "row")
    kept = [i for i in range(layout.start, len(rows) - footer) if any(map(_is_filled, rows[i]))]
    cells = np.array(rows, dtype=object)[kept]
    cells[cells == ""] = np.nan
    grid = Grid([Cells.gather([c]) for c in cells.T], layout.header, np.array(kept) + 1, "row")
    columns, decimal, notes = read_columns(grid, options.decimal, lambda p: progress(0.8 + p / 5))
    if options.sheet is None and len(names) > 1:
        notes.append(f"Read the sheet “{name}” of {listed(names)}; --sheet chooses another.")
    understood = ReadOptions(None, decimal, layout.header is not None, layout.skip, None, name)
    return Table(columns, understood, (*layout.notes, *footer_notes, *notes), names)


def _choose_sheet(
    book: CalamineWorkbook, names: tuple[str, ...], wanted: str | None
) -> tuple[str, list[list[Any]]]:
    """The first sheet with rows of numbers, passing over covers and notes."""
    fallback = None
    for name in names if wanted is None else [names[find_name(wanted, names, "sheet")]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            continue
        check_size(sheet.end[0] + 1, sheet.end[1] + 1)
        rows = sheet.to_python(skip_empty_area=False)
        numbers = (any(type(cell) in (float, int) for cell in row) for row in rows[:HEAD_ROWS])
        if sum(numbers) > 2:
            return name, rows
        if fallback is None or len(rows) > len(fallback[1]):
            fallback = name, rows
    if fallback is None:
        raise InputError("There is no data to read.")
    return fallback


def _as_text(row: list[Any]) -> Row:
    return [spell(cell) if type(cell) is float else str(cell).strip() for cell in row]


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper()[:9])))
