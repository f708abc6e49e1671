"""Nothing in a document is trusted: the compiled loops do not check their bounds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from slopewise.data.dataset import Floats
from slopewise.data.errors import InputError

T = TypeVar("T")


class Damaged(Exception):
    """The message completes “It is damaged: …”."""


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Whatever keeps a document or a lesson from opening becomes one message."""
    try:
        yield
    except Damaged as error:
        raise InputError(f"Cannot open {name}. It is damaged: {error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except MemoryError as error:
        raise InputError(f"Cannot open {name}. There is not enough memory.") from error
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        raise InputError(f"Cannot open {name}. {error.strerror}{where}.") from error


def checked_version(entry: Any, newest: int) -> int:
    if (version := field(entry, "version", int)) > newest:
        raise InputError(
            f"It was saved by a newer Slopewise, in format {version}; this one reads formats "
            f"up to {newest}. Update Slopewise to open it."
        )
    return version


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Damaged(fault)


def field(entry: Any, name: str, kind: type[T]) -> T:
    value = entry.get(name) if isinstance(entry, dict) else None
    if type(value) is not kind:
        raise Damaged(f"“{name}” is missing or of the wrong kind")
    return value


def count(entry: Any, name: str) -> int:
    require((value := field(entry, name, int)) >= 0, f"“{name}” is negative")
    return value


def texts(entry: Any, name: str) -> tuple[str, ...]:
    values = field(entry, name, list)
    require(all(isinstance(value, str) for value in values), f"“{name}” is not a list of text")
    return tuple(values)


def item(items: Sequence[T], number: Any, what: str) -> T:
    require(type(number) is int and 0 <= number < len(items), f"a reference to {what} is broken")
    return items[int(number)]


def lie_within(values: Floats, limit: float) -> bool:
    """False for NaN too."""
    return not values.size or bool(-limit <= values.min() and values.max() <= limit)
