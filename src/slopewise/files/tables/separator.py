"""Splitting lines into cells, and finding the character that does it best."""

import csv
from statistics import median_high

from slopewise.data.errors import InputError
from slopewise.files.tables.cells import parse_number
from slopewise.files.tables.layout import COMMENT, Row, middle

_SNIFFED = 2_000  # characters of each line
_NAMED = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}


def named_separator(given: str) -> str:
    separator = _NAMED.get(given.casefold(), given)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"--separator must be one character, tab or space, not “{given}”.")
    return separator


def split(line: str, separator: str) -> Row:
    line = line.replace("\t", " ").strip() if separator == " " else line
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def find_separator(lines: list[str], lone: bool) -> str:
    """The one that leaves most digits in whole numbers. With `lone`, 1,5 is one number."""
    lines = [line for line in lines if line.strip(' \t,;|"') and not COMMENT.match(line)]
    commas = [line for line in lines if "," in line]
    lines = [line for line in lines if any(map(str.isdigit, line))] or lines
    sample = [line[:_SNIFFED] for line in middle(lines)]
    if not sample or (lone and commas and all(map(parse_number, commas))):
        return ";"
    rows = {mark: [split(line, mark) for line in sample] for mark in "\t;|, "}
    widths = {mark: [len(row) for row in rows[mark]] for mark in rows}
    digits = {mark: _digits_in_numbers(rows[mark]) for mark in rows}
    if not (marks := [mark for mark in "\t;|," if median_high(widths[mark]) > 1]):
        return " " if median_high(widths[" "]) > 1 and digits[" "] else ";"
    best = max(marks, key=digits.__getitem__)
    lumped = digits[" "] > digits[best] and any(_is_lump(c) for row in rows[best] for c in row)
    padded = best == "\t" and len(set(widths[best])) > 1 and len(set(widths[" "])) == 1
    pieces = (piece for line in commas[:100] for piece in line.split() if "," in piece)
    decimal_commas = (
        best == "," and median_high(widths[" "]) > 1 and all(map(_has_inner_comma, pieces))
    )
    return " " if lumped or padded or decimal_commas else best


def _digits_in_numbers(rows: list[Row]) -> int:
    return sum(sum(map(str.isdigit, cell)) for row in rows for cell in row if parse_number(cell))


def _has_inner_comma(piece: str) -> bool:
    return piece.strip(",") == piece and parse_number(piece) is not None


def _is_lump(cell: str) -> bool:
    """Several numbers in one cell."""
    return (
        len(parts := cell.split()) > 1 and all(map(parse_number, parts)) and not parse_number(cell)
    )
