"""Where the table lies among the rows: titles, header and units above, totals and notes below."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high
from typing import TypeVar

from slopewise.data.dataset import counted
from slopewise.data.errors import InputError
from slopewise.files.tables.cells import MISSING, is_missing, parse_number
from slopewise.files.tables.names import quoted
from slopewise.files.tables.table import ReadOptions

HEAD_ROWS = 1000  # the table must start in the first half of these
TAIL_ROWS = 30
T = TypeVar("T", str, list[str])
Row = list[str]  # stripped cells

COMMENT = re.compile(r"(?:#+|%+|//)(?:\s+|$)|#(?=[A-Za-z][^!?]*$)(?!N/?[AV]$)")
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|mean|average|avg|median|count|min|max|std|sd"
    r"|stdev|sources?|notes?)\s*(?:$|[:(])|(?:totals?|generated|exported|copyright|©)\s",
    re.IGNORECASE,
)
_MAYBE_NAME = re.compile("max|min|sd", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°$€£²³/].*|[-–—]+|[kcmµμn]?(?:[mgslLNVAWJK]|Pa|Hz|Wh|mol)[23]?"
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

    def bare_numbers(self, row: Row) -> list[int]:
        """Where numbers stand that belong there. A name such as 2theta is none."""
        found = ((j, parse_number(row[j])) for j in self.numeric if j < len(row))
        return [j for j, number in found if number and not number.unit.isalpha()]

    def is_short(self, row: Row) -> bool:
        """Whether it ends before the numbers do, as a title such as "Run 5" does."""
        return bool(self.numeric) and len(row) <= self.numeric[-1]

    def fits(self, row: Row) -> bool:
        odd = self.is_short(row) or _is_comment(row) or self.words(row)
        return self.is_wide(row) and not odd and _has_number(row)


def typical_rows(rows: list[Row]) -> list[Row]:
    rows = [row for row in rows if any(row)]
    rows = [row for row in rows if not _is_comment(row)] or rows
    return middle([row for row in rows if _has_number(row)] or rows)


def middle(rows: list[T]) -> list[T]:
    """A sample that is clear of titles and footers. Of long rows, a few are enough."""
    top = len(rows) // 2 - (len(rows) > 3)
    return rows[top : top + (40 if rows and len(rows[top]) < 200 else 5)]


def find_layout(rows: list[Row], options: ReadOptions, line: str = "line") -> Layout:
    """`line` is what the file's kind calls a row."""
    top = options.skip or 0
    shape = Shape(rows[top:])
    used = [i for i in range(top, len(rows)) if any(rows[i])]
    wide = [i for i in used if shape.is_wide(rows[i])]
    first = next((i for i in wide if shape.fits(rows[i])), None) if shape.numeric else None
    first = wide[0] if first is None else first
    at = _first_row(rows, [i for i in wide if i < first], shape, first)
    if options.skip is not None and (options.header is not None or wide[0] == used[0]):
        at = used[0]
    has_header = _is_header(rows, at, shape, line) if options.header is None else options.header
    titles = [i for i in used if i < at]
    skip = titles[-1] + 1 if titles else top
    notes = [_left_out([rows[i] for i in titles], "above", line)] if titles else []
    if not has_header:
        return Layout(skip, skip, None, tuple(notes))
    header, start = [COMMENT.sub("", rows[at][0], 1), *rows[at][1:]], at + 1
    if options.header is None and shape.bare_numbers(rows[at]):
        notes.append(
            f"{line.title()} {at + 1} was read as the header, though it holds numbers. "
            "If it is data, use --no-header."
        )
    if start < first and _is_units(rows[start], shape):
        notes.append(f"Left out the units in {line} {start + 1}, {quoted(' '.join(rows[start]))}.")
        start += 1
    return Layout(skip, start, header, tuple(notes))


def find_footer(head: list[Row], tail: list[Row], line: str = "line") -> tuple[int, list[str]]:
    """How many rows at the end of the data are no data, and a note. Both ends are given."""
    shape = Shape(head)
    keep = len(tail)
    while keep and (not any(tail[keep - 1]) or _is_footer(tail[keep - 1], shape, head, tail)):
        keep -= 1
    footer = [row for row in tail[keep:] if any(row)]
    if not (keep and footer and shape.numeric):
        return 0, []
    # On its own in a column of text, Max or SD is more likely a person or a state.
    if len(footer) == 1 and shape.fits(footer[0]) and _MAYBE_NAME.fullmatch(footer[0][0]):
        return 0, []
    return len(tail) - keep, [_left_out(footer, "below", line)]


def _left_out(rows: list[Row], where: str, line: str) -> str:
    return f"Left out {counted(len(rows), line)} {where} the table: {quoted(' '.join(rows[0]))}."


def _is_footer(row: Row, shape: Shape, head: list[Row], tail: list[Row]) -> bool:
    label = next((cell for cell in row if cell.casefold() == "total"), next(filter(None, row)))
    if _SUMMARY.match(label):  # "Average" may be a class, but then it comes again
        return all(sum(label in other for other in rows) <= 1 for rows in (head, tail))
    prose = not (shape.bare_numbers(row) or is_missing(label))
    return _is_comment(row) or (prose and (shape.words(row) > 0 or not shape.is_wide(row)))


def _first_row(rows: list[Row], above: list[int], shape: Shape, first: int) -> int:
    """The table's first row: the likeliest header among the wide rows above the data."""
    wordy = [i for i in above if shape.words(rows[i])]
    wordy = [i for i in wordy if not (shape.is_short(rows[i]) and shape.bare_numbers(rows[i]))]
    # Of comments, only the last can be a header, as NumPy writes it: "# x,y".
    wordy = [i for i in wordy if not _is_comment(rows[i])] or [
        i for i in wordy if i == first - 1 and not _has_number(rows[i])
    ]
    if not wordy:
        return first
    at = ([i for i in wordy if not shape.bare_numbers(rows[i])] or wordy)[-1]
    while at - 1 in wordy and _has_text_of_data(rows[at], shape):
        at -= 1  # a slip in the first row of data does not make it the header
    return at - 1 if at - 1 in wordy and _is_units(rows[at], shape) else at


def _has_text_of_data(row: Row, shape: Shape) -> bool:
    """Whether a label comes again below it, or a date that differs only in its digits."""

    def form(cell: str) -> str:
        return re.sub(r"\d+", "0", cell.casefold())

    texts = (j for j, cell in enumerate(row) if j not in shape.numeric and _is_word(cell))
    return any(form(row[j]) in map(form, shape.cells(j)) for j in texts)


def _is_header(rows: list[Row], at: int, shape: Shape, line: str) -> bool:
    row, below = rows[at], [row for row in rows[at + 1 :] if any(row)]
    if not shape.numeric:  # labels come again, and their title does not
        return not any(row[0].casefold() == other[0].casefold() for other in below)
    words, numbers = shape.words(row), shape.bare_numbers(row)
    if words > len(numbers):
        return True
    titled = words > 0 or (not row[0] and 0 in shape.numeric)
    verdict = _numbers_are_names(row, numbers, below[:100], titled)
    if verdict is None or (words and not verdict):
        raise InputError(
            f"{line.title()} {at + 1}, {quoted(' '.join(row))}, could be the columns' names or "
            f"data. Say which with --header or --no-header, or leave it out with --skip {at + 1}."
        )
    return verdict


def _numbers_are_names(row: Row, places: list[int], below: list[Row], titled: bool) -> bool | None:
    """Columns may be called 0, 1, 2, or by years; then the cells below differ. None is doubt."""
    cells = [row[j] for j in places]
    if len(cells) < 2 or len(below) < 3 or not all(map(_is_count, cells)):
        return False
    first, count = int(cells[0]), len(cells)
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    years = all(map(_is_year, cells))
    if not (steps == {1} and (years or first <= 1)) and not (years and len(steps) == 1 < count - 1):
        return False
    alike = _is_year if years else _is_count
    odd = sum(not any(alike(r[j].lstrip("-")) for r in below if j < len(r)) for j in places)
    if first == 1:  # as typed data so often starts
        return None if odd == count > 2 else False
    if titled or (years and odd == count) or odd >= count - 1 > 1:
        return True
    return None if odd == count or (odd and count > 2) or count > 4 else False


def _is_units(row: Row, shape: Shape) -> bool:
    cells = [row[j] for j in shape.numeric if j < len(row) and row[j]]
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells if cell.casefold() not in MISSING)
    return 2 * units >= len(cells) > 0 and not shape.bare_numbers(row)


def _is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and parse_number(cell) is None


def _has_number(row: Row) -> bool:
    return any(map(parse_number, row))


def _mostly_numbers(cells: list[str]) -> bool:
    numbers = sum(parse_number(cell) is not None for cell in cells)
    return numbers > 0 and numbers >= sum(map(_is_word, cells))


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 19


def _is_year(cell: str) -> bool:
    return _is_count(cell) and 1800 <= int(cell) <= 2100
