"""What one cell says: a number as people write it, a missing value or a word."""

import re
from typing import NamedTuple

# These are missing in any column; the rest only among numbers, as "none" can be a class.
MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "\\n", ".", "..", "...", "…"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
MISSING_NUMBER = MISSING | {"-", "--", "---", "–", "—", "none", "nil", "missing", "n.d.", "nd"}

_MONEY = "$€£¥₹₩₽₺₪"
CURRENCIES = tuple(_MONEY)
_TO_ASCII = str.maketrans("−–\xa0\u202f\u2009’０１２３４５６７８９．，－", "--   '0123456789.,-")
_PARTS = re.compile(
    rf"(?P<sign>[-+]?)(?:(?P<currency>[A-Z]{{0,2}}[{_MONEY}]) ?(?P<late_sign>[-+]?))?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,']| (?=[0-9]{3}))*)(?P<exponent>[eEdD][-+]?[0-9]+)?"
    rf" ?(?P<unit>(?:[^\W\d_]|[%‰°{_MONEY}])[^\s0-9,;]*)?"
)
_PLAIN = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other} '])(?:[0-9]{{3}}\1)*[0-9]{{3}}{lakhs})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other, lakhs in ((".", ",", "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"), (",", ".", ""))
}
_PADDED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{2}0")
_TO_PYTHON = {".": str.maketrans("dD", "ee", ", '"), ",": str.maketrans(",dD", ".ee", ". '")}


class Number(NamedTuple):
    """The value under each decimal mark that can explain the spelling."""

    readings: dict[str, float]
    unit: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def parse_number(cell: str) -> Number | None:
    text = cell.strip().removeprefix("'")  # a spreadsheet's mark for "keep as text"
    text = text if text.isascii() else text.translate(_TO_ASCII)
    if text[:1] == "(" and text[-1:] == ")":  # an accountant's minus
        text = "-" + text[1:-1].strip()
    if not (parts := _PARTS.fullmatch(text)):
        return None
    sign, currency, late_sign, digits, exponent, unit = parts.groups("")
    if sign and late_sign:
        return None
    readings = {
        mark: float((sign + late_sign + digits + exponent).translate(_TO_PYTHON[mark]))
        for mark, pattern in _PLAIN.items()
        # Nobody groups thousands before an exponent.
        if pattern.fullmatch(digits) and (not exponent or digits.replace(mark, "").isdigit())
    }
    if currency in ("$", "£") and "," in digits and "." in readings:  # $1,234 is in no doubt
        readings = {".": readings["."]}
    return Number(readings, currency + unit) if readings else None


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING_NUMBER


def proven_marks(numbers: list[Number | None]) -> set[str]:
    """The decimal marks without which some of these cells are no numbers."""
    return {next(iter(n.readings)) for n in numbers if n and len(n.readings) == 1}


def marks_by_style(column: list[str]) -> set[str]:
    """In 950 and 1.600 the point groups thousands: decimals are all padded with zeros, or none."""
    padded = {found[1] for cell in column if (found := _PADDED.fullmatch(cell))}
    whole = any(cell.isdecimal() and len(cell) <= 3 and int(cell) >= 100 for cell in column)
    return {".,".replace(mark, "") for mark in padded} if whole else set()
