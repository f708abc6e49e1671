"""Opening a table: the reader is chosen by the file's first bytes, and failures become messages."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from slopewise.data.dataset import counted, default_names
from slopewise.data.errors import InputError
from slopewise.files.tables.names import headerless_names, unique_names
from slopewise.files.tables.table import (
    Column,
    Progress,
    ReadOptions,
    SheetError,
    Table,
    check_bytes,
)

_GUESS = ReadOptions()


def read_table(
    path: Path,
    options: ReadOptions = _GUESS,
    *,
    targets_from: Path | None = None,
    progress: Progress | None = None,
) -> Table:
    """`progress` is told the share done, and cancels by raising."""
    report = progress or (lambda _: None)
    if targets_from is None:
        table = _read_file(Path(path), options, report)
    else:
        shared = ReadOptions(decimal=options.decimal, encoding=options.encoding)
        y = _read_file(Path(targets_from), shared, lambda p: report(p / 4), lone=True)
        lone = y.understood.decimal == ","
        x = _read_file(Path(path), options, lambda p: report(0.25 + 0.75 * p), lone)
        table = _joined(x, y, Path(path).name, Path(targets_from).name)
    report(1.0)
    return table


def parse_text(
    text: str, options: ReadOptions = _GUESS, *, progress: Progress | None = None
) -> Table:
    """Text as it is pasted from a spreadsheet or an editor."""
    from slopewise.files.tables.delimited import read_text

    _check(options)
    return _guarded("the text", partial(read_text, text, options), progress or (lambda _: None))


def _read_file(path: Path, options: ReadOptions, progress: Progress, lone: bool = False) -> Table:
    _check(options)
    return _guarded(path.name or str(path), lambda p: _read(path, options, p, lone), progress)


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"--decimal must be a point or a comma, not “{options.decimal}”.")
    if options.skip is not None and options.skip < 0:
        raise InputError(f"--skip must be 0 or more, not {options.skip}.")


def _guarded(name: str, read: Callable[[Progress], Table], progress: Progress) -> Table:
    """Parsers raise nearly anything on a damaged file. Only a cancel is let through as it is."""
    cancelled = False

    def report(share: float) -> None:
        nonlocal cancelled
        cancelled = True
        progress(share)
        cancelled = False

    try:
        report(0.0)
        return read(report)
    except BaseException as error:  # a panic in calamine is no Exception
        if cancelled or isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        if isinstance(error, SheetError):
            raise SheetError(f"Cannot read {name}. {error}", error.sheets) from error
        if isinstance(error, InputError):
            cause = str(error)
        elif isinstance(error, MemoryError):
            cause = "There is not enough memory."
        elif isinstance(error, OSError) and error.filename:
            cause = f"{error.strerror}: {error.filename}."
        else:
            cause = f"It is damaged or not a table ({error})."
        raise InputError(f"Cannot read {name}. {cause}") from error


def _read(path: Path, options: ReadOptions, progress: Progress, lone: bool) -> Table:
    from zipfile import ZipFile

    from slopewise.files.tables import arrays

    check_bytes(path.stat().st_size)
    if not (data := path.read_bytes()):
        raise InputError("It is empty.")
    if data.startswith(b"\x93NUMPY"):
        return arrays.read_npy(data)
    if path.suffix.lower() == ".mat" and (b"\0" in data[:200] or b"Octave" in data[:30]):
        from slopewise.files.tables.matlab import read_mat

        return read_mat(data)
    if not data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        from slopewise.files.tables.delimited import read_bytes

        return read_bytes(data, options, progress, lone)

    from slopewise.files.tables import workbook

    if data.startswith(b"PK"):
        with ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
            if all(name.endswith(".npy") for name in archive.namelist()):
                return arrays.read_npz(archive)
            if not any(re.search(r"workbook\.|^content\.xml", n) for n in archive.namelist()):
                raise InputError("It is a zip archive but no workbook. Unpack it first.")
            workbook.check_extent(archive, progress)
    return workbook.read_workbook(data, options, progress)


def _joined(x: Table, y: Table, x_file: str, y_file: str) -> Table:
    targets = [column for column in y.columns if not column.is_index] or list(y.columns)
    if len(y) == 1 and not any(column.is_text for column in targets):  # y written as one row
        targets = [Column("y", np.concatenate([column.values for column in targets]))]
    if len(targets) > 1:
        raise InputError(f"{y_file} has {len(targets):,} columns, and y must be just one.")
    target = targets[0]
    if len(target.values) != len(x):
        raise InputError(
            f"{x_file} has {counted(len(x), 'row')} but {y_file} has {len(target.values):,}."
        )
    for ours, theirs in product(x.columns, y.columns):
        if ours.is_index and theirs.is_index and ours.values[0] != theirs.values[0]:
            raise InputError(f"{x_file} and {y_file} number their rows differently.")
    unnamed = not x.understood.header and list(x.names) == headerless_names(len(x.names))
    titles = default_names(len(x.names)) if unnamed else x.names
    names, notes = unique_names([*titles, target.name if y.understood.header else "y"])
    columns = [replace(c, name=name) for c, name in zip((*x.columns, target), names, strict=True)]
    notes = [*x.notes, *(f"{y_file}: {note}" for note in y.notes), *notes]
    return replace(x, columns=tuple(columns), notes=tuple(notes), stated_target=names[-1])
