"""Shares a long pass over the rows among the processor's cores.

The parts depend on the work alone and come back in order, so a result does not depend on how
many cores there are, or on which was the quicker.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock, local
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")

_LEAST_PART = 2e5  # nanoseconds; waking a thread takes a third of that
_MOST_PARTS = 16
MOST_HELPERS = 3  # more would only wait for memory


_thread = local()


def work_alone() -> None:
    """From now on this thread, whose work is not urgent, leaves the other cores to others."""
    _thread.is_alone = True


def spare_cores() -> int:
    if getattr(_thread, "is_alone", False):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) - 1, MOST_HELPERS)


def _part_count(rows: int, row_work: float) -> int:
    """Twice as many for four times the work, which is in rough nanoseconds.

    More parts even out the threads' loads, but each costs a turn with the GIL.
    """
    return min(1 << int(rows * row_work / _LEAST_PART).bit_length() // 2, _MOST_PARTS, rows)


def in_parts(work: Callable[[slice], T], rows: int, row_work: float) -> list[T]:
    """What `work` gives for each part of the rows. It must spend its time free of the GIL."""
    if rows * row_work < 2 * _LEAST_PART:
        return [work(slice(0, rows))]
    count = _part_count(rows, row_work)
    waiting, found, errors = iter(range(count)), {}, np.geterr()

    def take_parts(_seat: int) -> None:
        with np.errstate(**errors):
            for part in waiting:
                found[part] = work(slice(rows * part // count, rows * (part + 1) // count))

    helpers = Helpers()
    helpers.call(take_parts, most=count - 1)
    take_parts(0)
    helpers.dismiss()
    return [found[part] for part in range(count)]


class Helpers:
    """Spare cores at work beside the caller, each in a seat of its own, from 1 up."""

    def __init__(self) -> None:
        self._seats: dict[int, Future[None]] = {}

    def call(self, work: Callable[[int], None], most: int = MOST_HELPERS) -> None:
        """Start the work in each seat that is free."""
        for seat in range(1, 1 + min(spare_cores(), most)):
            if seat in self._seats and self._seats[seat].done():
                self._seats.pop(seat).result()
            if seat not in self._seats:
                with suppress(RuntimeError):  # no thread can start, as when Python is about to exit
                    self._seats[seat] = _pool(os.getpid()).submit(work, seat)

    def dismiss(self) -> None:
        """Wait for those that have begun. The others are still busy elsewhere."""
        while self._seats:
            if not (helper := self._seats.popitem()[1]).cancel():
                helper.result()


@cache
def _pool(_process: int) -> "ThreadPoolExecutor":
    """A forked process inherits no threads, so it needs its own."""
    from concurrent.futures import ThreadPoolExecutor  # kept off the way to the first window

    return ThreadPoolExecutor(spare_cores(), "spare-core")


_limits: list[Any] = []  # one for each caller; the first knows what to go back to
_limits_lock = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """After even a small call, OpenBLAS keeps the other cores busy for a tenth of a second."""
    with _limits_lock:
        _limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _limits_lock:
            _limits.pop().restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
