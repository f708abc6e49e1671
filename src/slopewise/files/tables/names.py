"""Making, finding and quoting the names of columns and sheets."""

import unicodedata
from collections.abc import Sequence

from slopewise.data.dataset import default_names, subscript
from slopewise.data.errors import InputError


def headerless_names(count: int) -> list[str]:
    return [*default_names(count - 1), "y"] if count > 1 else ["x"]


def unique_names(titles: Sequence[str]) -> tuple[list[str], list[str]]:
    names: dict[str, None] = {}
    renamed = []
    for place, title in enumerate(titles, 1):
        name = title or f"x{subscript(place)}"
        while name in names or (name != title and name in titles):
            name = f"{name} ({place})"
        names[name] = None
        if title and name != title:
            renamed.append(name)
    note = f"Columns that repeat a name were numbered: {listed(renamed)}."
    return list(names), [note] if renamed else []


def find_name(key: str | int, names: tuple[str, ...], noun: str) -> int:
    """The place of a name, in any letter case, or else of a 1-based number."""
    wanted = " ".join(str(key).split())
    if isinstance(key, str):
        if key in names:
            return names.index(key)
        alike = [i for i, name in enumerate(names) if _folded(name) == _folded(wanted)]
        if len(alike) > 1:
            raise InputError(f"More than one {noun} is called “{key}”; give its number.")
        if alike:
            return alike[0]
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"There is no {noun} “{key}”. Choose from {listed(names, 30)}.")


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= 50 else f"“{text[:49]}…”"


def _folded(name: str) -> str:
    """x₁ can be typed as X1."""
    return unicodedata.normalize("NFKC", name).casefold()
