"""Where the table lies among the rows: titles, header and units above, totals and notes below."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from slopewise.data.dataset import counted
from slopewise.data.errors import InputError
from slopewise.files.tables.cells import is_missing, parse_number
from slopewise.files.tables.table import ReadOptions, quoted

HEAD_ROWS = 1000  # the table must start in the first half of these
TAIL_ROWS = 30
Row = list[str]  # stripped cells

COMMENT = re.compile(r"(?:#+|%+|//)(?:\s+|$)|#(?=[A-Za-z][^!?]*$)(?!N/?[AV]$)")
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|mean|average|avg|median|count|min|max|std|sd"
    r"|stdev|sources?|notes?)\s*(?:$|[:(])|(?:totals?|generated|exported|copyright|©)\s",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°$€£²³/].*|[-–1]?|[kcmµμn]?(?:[mgslLNVAWJK]|Pa|Hz|Wh|mol)[23]?"
    r"|(?i:units?|min|sec|h|ft|in|lbs?|mph|mpg|hp|ppm|deg|rad|years?|days?|usd|eur|sq ?ft|count)"
)


@dataclass(frozen=True)
class Layout:
    skip: int  # rows above the header
    start: int  # rows above the data
    header: Row | None
    notes: tuple[str, ...]


class Shape:
    """What a typical row of data looks like."""

    def __init__(self, rows: list[Row]) -> None:
        self.sample = typical_rows(rows)
        if not self.sample:
            raise InputError("There is no data to read.")
        self.filled = median_high(sum(map(bool, row)) for row in self.sample)
        self.width = median_high(map(len, self.sample))
        self.numeric = [j for j in range(self.width) if _mostly_numbers(self.cells(j))]

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.sample if column < len(row)]

    def is_wide(self, row: Row) -> bool:
        return 2 * sum(map(bool, row)) > self.filled

    def words(self, row: Row) -> int:
        """How many words stand where numbers belong."""
        return sum(_is_word(row[j]) for j in self.numeric if j < len(row))

    def fits(self, row: Row) -> bool:
        return self.is_wide(row) and not (_is_comment(row) or self.words(row)) and _has_number(row)


def typical_rows(rows: list[Row]) -> list[Row]:
    """Rows from the middle, clear of titles and footers. Few, as each cell costs microseconds."""
    rows = [row for row in rows if any(row)]
    rows = [row for row in rows if not _is_comment(row)] or rows
    rows = [row for row in rows if _has_number(row)] or rows
    return rows[len(rows) // 2 - (len(rows) > 3) :][: 50 if rows and len(rows[0]) < 100 else 5]


def find_layout(rows: list[Row], options: ReadOptions, line: str = "line") -> Layout:
    """`line` is what the file's kind calls a row."""
    top = options.skip or 0
    shape = Shape(rows[top:])
    used = [i for i in range(top, len(rows)) if any(rows[i])]
    first = next((i for i in used if shape.fits(rows[i])), None) if shape.numeric else None
    if first is None:
        first = next((i for i in used if shape.is_wide(rows[i])), used[0])
    above = [i for i in used if i < first]
    at = _header_row(rows, above, shape)
    if options.skip is not None and above:
        at = used[0] if options.header or shape.is_wide(rows[used[0]]) else None
    if options.header is False:
        at, first = None, first if at is None else at
    elif at is None and (options.header or _names_columns(rows, first, shape, line)):
        at = first
    skip = top if options.skip is not None else first if at is None else at
    notes = []
    if titles := [i for i in used if i < skip]:
        text = quoted(" ".join(rows[titles[0]]))
        notes.append(f"Left out {counted(len(titles), line)} above the table, from {text}.")
    if at is None:
        return Layout(skip, skip, None, tuple(notes))
    header, start = [COMMENT.sub("", rows[at][0], 1), *rows[at][1:]], at + 1
    if options.header is None and shape.numeric and any(map(_is_bare_number, header)):
        notes.append(
            f"{line.title()} {at + 1} was read as the header, though it holds numbers. "
            "If it is data, use --no-header."
        )
    if start < first and any(rows[start]) and _is_units(rows[start], shape):
        notes.append(f"Left out the units in {line} {start + 1}, {quoted(' '.join(rows[start]))}.")
        start += 1
    return Layout(skip, start, header, tuple(notes))


def find_footer(body: list[Row], tail: list[Row], line: str = "line") -> tuple[int, list[str]]:
    """How many rows at the end of `tail` are no data, and a note. `body` is the first rows."""
    shape = Shape(body)
    keep = len(tail)
    for i in reversed(range(len(tail))):
        if not any(row := tail[i]):
            continue
        label = next(filter(None, row))
        # "Average" may be a class, but then it comes again.
        summary = _SUMMARY.match(label) and all(
            sum(label in other for other in rows) <= 1 for rows in (body, tail)
        )
        prose = _is_word(label) and (
            not shape.is_wide(row) or (shape.words(row) and not _has_number(row))
        )
        if not (shape.numeric and (summary or prose or _is_comment(row))):
            break
        keep = i
    if not (footer := [row for row in tail[keep:] if any(row)]):
        return 0, []
    text = quoted(" ".join(footer[0]))
    return len(tail) - keep, [
        f"Left out {counted(len(footer), line)} below the table, from {text}."
    ]


def _header_row(rows: list[Row], above: list[int], shape: Shape) -> int | None:
    wide = [i for i in above if shape.is_wide(rows[i]) and any(map(_is_word, rows[i]))]
    # Of comments, only the last can be a header, as NumPy writes it: "# x,y".
    wide = [
        i for i in wide if not _is_comment(rows[i]) or (i == above[-1] and not _has_number(rows[i]))
    ]
    wide = [i for i in wide if not _is_comment(rows[i])] or wide
    if not wide:
        return None
    at = ([i for i in wide if not _has_number(rows[i])] or wide)[-1]
    return at - 1 if at - 1 in wide and _is_units(rows[at], shape) else at


def _names_columns(rows: list[Row], at: int, shape: Shape, line: str) -> bool:
    """Whether a first row that looks like data is a header after all: 0,1,2 or 2019,2020."""
    row, below = rows[at], [row for row in rows[at + 1 :] if any(row)]
    if not shape.numeric:
        return not any(
            a.casefold() == b.casefold() for r in below for a, b in zip(row, r, strict=False)
        )
    if shape.words(row):
        return True
    places = [j for j in shape.numeric if j < len(row) and row[j]]
    if len(places) < 2 or len(below) < 3 or not all(_is_count(row[j]) for j in places):
        return False
    run = [int(row[j]) for j in places]
    years = all(_is_year(row[j]) for j in places)
    if not (years or run[0] <= 1) or any(b != a + 1 for a, b in pairwise(run)):
        return False
    alike = _is_year if years else _is_count
    odd = [not any(alike(r[j].lstrip("-")) for r in below if j < len(r)) for j in places]
    if run[0] != 1 and ((any(odd) and len(run) > 2) or (not row[0] and 0 in shape.numeric)):
        return True
    if all(odd):
        raise InputError(
            f"{line.title()} {at + 1}, {quoted(' '.join(row))}, could be the columns' names or "
            "data. Say which with --header or --no-header."
        )
    return False


def _is_units(row: Row, shape: Shape) -> bool:
    cells = [row[j] for j in shape.numeric if j < len(row) and row[j]]
    units = [cell for cell in cells if _is_word(cell) and _UNIT.fullmatch(cell)]
    return bool(units) and 2 * len(units) >= len(cells) and not any(map(_is_bare_number, cells))


def _is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and parse_number(cell) is None


def _is_bare_number(cell: str) -> bool:
    return (number := parse_number(cell)) is not None and not number.unit.isalpha()


def _has_number(row: Row) -> bool:
    return any(map(parse_number, row))


def _mostly_numbers(cells: list[str]) -> bool:
    numbers = sum(parse_number(cell) is not None for cell in cells)
    return numbers > 0 and numbers >= sum(map(_is_word, cells))


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 19


def _is_year(cell: str) -> bool:
    return _is_count(cell) and 1800 <= int(cell) <= 2100
