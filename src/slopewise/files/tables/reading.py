"""Opening a table: the reader is chosen by the file's first bytes, and failures become messages."""

import io
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from slopewise.data.errors import InputError
from slopewise.files.tables.arrays import read_npy, read_npz
from slopewise.files.tables.joining import joined
from slopewise.files.tables.table import Progress, ReadOptions, SheetError, Table, check_bytes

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
        table = joined(x, y, Path(path).name, Path(targets_from).name)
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
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        # Arrays and archives state their size, so one past a limit is refused without being read.
        stream = file if file.seekable() else io.BytesIO(file.read())
        head = stream.read(200)
        stream.seek(0)
        if not head:
            raise InputError("It is empty.")
        if head.startswith(b"\x93NUMPY"):
            return read_npy(stream)
        if path.suffix.lower() == ".mat" and (b"\0" in head or b"Octave" in head[:30]):
            from slopewise.files.tables.matlab import read_mat

            return read_mat(stream.read())
        if head.startswith(b"PK\3\4"):
            return _read_zip(stream, options, progress)
        if head.startswith(b"\xd0\xcf\x11\xe0"):
            from slopewise.files.tables.workbook import read_workbook

            return read_workbook(stream, options, progress)

        from slopewise.files.tables.delimited import read_bytes

        return read_bytes(stream.read(), options, progress, lone)


def _read_zip(stream: IO[bytes], options: ReadOptions, progress: Progress) -> Table:
    with ZipFile(stream) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if all(name.endswith(".npy") for name in archive.namelist()):
            return read_npz(archive)
        if not any(re.search(r"workbook\.|^content\.xml", name) for name in archive.namelist()):
            raise InputError("It is a zip archive but no workbook. Unpack it first.")

        from slopewise.files.tables.workbook import check_extent, read_workbook

        check_extent(archive, progress)
    stream.seek(0)
    return read_workbook(stream, options, progress)
