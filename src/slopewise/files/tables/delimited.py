"""Delimited and space-aligned text. The ends are looked at here, and pandas parses the bulk."""

import re
from dataclasses import replace

import chardet
import numpy as np

from slopewise.data.dataset import counted
from slopewise.data.errors import InputError
from slopewise.data.limits import check_size
from slopewise.files.tables.body import parse_body
from slopewise.files.tables.cells import parse_number, proven_marks
from slopewise.files.tables.columns import read_columns
from slopewise.files.tables.layout import (
    COMMENT,
    HEAD_ROWS,
    TAIL_ROWS,
    Layout,
    Row,
    Shape,
    find_footer,
    find_layout,
)
from slopewise.files.tables.names import quoted
from slopewise.files.tables.separator import find_separator, named_separator, split
from slopewise.files.tables.table import Progress, ReadOptions, Table

# A table has too few letters to tell code pages apart: with more candidates, m² turns Cyrillic.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_bytes(data: bytes, options: ReadOptions, progress: Progress, lone: bool) -> Table:
    encoding = (
        options.encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError("It is not text, a workbook or an array file, or it needs --encoding.")
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(
            f"There is no text encoding “{encoding}”. Set --encoding to one like utf-8 or cp1250."
        ) from error
    except UnicodeError as error:
        raise InputError(f"It is not {encoding} text ({error}). Set --encoding.") from error
    table = read_text(text, options, progress, lone)
    notes = table.notes
    if not (options.encoding or encoding.lower().startswith(("utf", "ascii"))):
        notes += (f"The text was read as {encoding}. If names look wrong, set --encoding.",)
    return replace(table, understood=replace(table.understood, encoding=encoding), notes=notes)


def read_text(text: str, options: ReadOptions, progress: Progress, lone: bool = False) -> Table:
    if "\0" in text:
        raise InputError("It holds zero bytes, so it is damaged, no text, or needs --encoding.")
    if re.match(r"\s*<(?:!doctype|html|\?xml|table)", text[:200], re.IGNORECASE):
        raise InputError("It is a web page or XML, not a table. Save the table as CSV.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip("\x1a\n")
    top = options.skip or 0
    lines = text.split("\n", min(top, len(text)) + HEAD_ROWS)[: top + HEAD_ROWS]
    if options.separator is None:
        separator = find_separator(lines[top:], lone or options.decimal == ",")
    else:
        separator = named_separator(options.separator)
    rows = _head_rows(lines, separator)
    layout = find_layout(rows, options)
    head = rows[layout.start :]
    body = text[sum(len(line) + 1 for line in lines[: layout.start]) :]
    body, footer_notes = _without_footer(body, head, separator)
    body, comment_notes = _without_comments(body, separator)
    shape = Shape(head)
    layout = _fit_header(layout, lines, shape, separator)
    width = max(shape.width, len(layout.header or ()))
    check_size(body.count("\n") + 1, width)

    decimal = options.decimal or _evident_decimal(shape, separator)
    # With the mark in doubt, cells stay as they are spelled until all of them have been seen.
    spelled = decimal is None and ("." in body or (separator != "," and "," in body))
    plain = None if spelled or decimal == separator else decimal or "."
    grid, ragged_notes = parse_body(body, separator, plain, width, layout, progress)
    columns, decimal, notes = read_columns(grid, decimal, lambda p: progress(0.7 + 0.3 * p))
    understood = ReadOptions(separator, decimal, layout.header is not None, layout.skip)
    return Table(
        columns, understood, (*layout.notes, *comment_notes, *ragged_notes, *footer_notes, *notes)
    )


def _head_rows(lines: list[str], separator: str) -> list[Row]:
    """A row for each line. A row whose quoted cell runs on leaves its later lines empty."""
    rows: list[Row] = []
    opens = re.compile(rf'(?:^|{re.escape(separator)})"(?:[^"]|"")*$')
    while (top := len(rows)) < len(lines):
        end = top + 1
        if lines[top].count('"') % 2 and opens.search(lines[top]):
            odd = (i for i in range(end, len(lines)) if lines[i].count('"') % 2)
            end = 1 + next((i for i in odd if not opens.search(lines[i])), top)
        rows += [*[[]] * (end - top - 1), split(" ".join(lines[top:end]), separator)]
        check_size(1, len(rows[-1]))
    return rows


def _without_footer(body: str, head: list[Row], separator: str) -> tuple[str, list[str]]:
    tail = body.rsplit("\n", TAIL_ROWS)[-TAIL_ROWS:]
    count, notes = find_footer(head, _head_rows(tail, separator))
    return body[: -sum(len(line) + 1 for line in tail[-count:])] if count else body, notes


def _without_comments(body: str, separator: str) -> tuple[str, list[str]]:
    """Comments become empty lines, so that the others keep their numbers."""
    if "#" not in body:
        return body, []
    body, count = re.subn(rf"(?m)^#+(?: .*|[^\n/!?{re.escape(separator)}]*)$", "", body)
    return body, [f"Left out {counted(count, 'comment line')} among the data."] if count else []


def _fit_header(layout: Layout, lines: list[str], shape: Shape, separator: str) -> Layout:
    """Deal with a header that has more or fewer cells than the rows."""
    if (header := layout.header) is None:
        return layout
    at = next(i for i in range(layout.skip, len(lines)) if any(split(lines[i], separator)))
    comment = COMMENT.match(text := lines[at].strip())
    if separator == " ":
        text = text[comment.end() :] if comment else text
        header = split(text, " ")
        header = re.split(r"\s{2,}|\t", text) if len(header) > shape.width else header
    exact = comment or separator == " "
    unnamed = any(any(shape.cells(j)) for j in range(len(header), shape.width))
    if len(header) == shape.width or not (exact or unnamed):
        return replace(layout, header=header)
    first = shape.cells(0)
    counts = all(map(str.isdecimal, first)) and set(np.diff([*map(float, first)])) == {1}
    # R gives row names no title. Among commas, the likelier cause is an unquoted 1,500.
    if len(header) == shape.width - 1 and separator != "," and (counts or 0 not in shape.numeric):
        return replace(layout, header=["", *header])
    if exact:
        note = f"Left out line {at + 1}, {quoted(text)}, which has no one name for each column."
        return Layout(layout.start, layout.start, None, (*layout.notes, note))
    raise InputError(
        f"The header in line {at + 1}, {quoted(text)}, has {counted(len(header), 'name')}, but "
        f"the rows have {shape.width:,} cells. Quote cells that hold the separator, or, if that "
        f"line is a title, use --skip {at + 1}."
    )


def _evident_decimal(shape: Shape, separator: str) -> str | None:
    cells = [cell for column in shape.numeric for cell in shape.cells(column)]
    marks = proven_marks([parse_number(cell) for cell in cells])
    if not marks and separator == "," and not any("," in cell for cell in cells):
        return "."
    return marks.pop() if len(marks) == 1 else None
