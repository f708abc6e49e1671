"""From a table to a data set: the choice of target and features."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from slopewise.data.assemble import Task, assemble, class_key, spell
from slopewise.data.dataset import Dataset, counted
from slopewise.data.errors import InputError
from slopewise.files.tables.names import listed, quoted
from slopewise.files.tables.table import Column, Table

_BLOCK = 2**16


def select(
    table: Table,
    *,
    target: str | int | None = None,
    features: Sequence[str | int] | None = None,
    task: Task | None = None,
    positive: str | None = None,
    without: Sequence[str] = (),
) -> Dataset:
    """Columns are named in any letter case, or numbered from 1. `without` leaves out classes."""
    y = table.column(table.default_target if target is None else target)
    xs = [
        table.column(key) for key in (table.features_for(y.name) if features is None else features)
    ]
    left_out = [f"{c.name} ({c.unsuitable})" for c in table.columns if c is not y and c.unsuitable]
    if not xs:
        raise InputError(
            _why_no_features(table, y, left_out)
            if features is None
            else "Choose at least one feature."
        )
    for column in xs:
        if column is y:
            raise InputError(f"{y.name} cannot be both a feature and the target; set --target.")
        if xs.count(column) > 1:
            raise InputError(f"{column.name} is chosen as a feature twice.")
        _require_numbers(column, "a feature must be numbers")
    if task == "numbers" and positive is None:
        _require_numbers(y, "this model fits numbers")
    elif y.problem and not _reads_as_labels(y, task, positive):
        raise InputError(y.problem)
    notes = [*table.notes, *(column.note for column in (*xs, y) if column.note)]
    if features is None and left_out:
        notes.append(f"Not used as features: {listed(left_out)}.")
    rows: slice | NDArray[np.bool_] = slice(None)
    if without:
        rows = ~in_classes(y, without)
        if not (y.is_present & rows).any():
            raise InputError("Keep at least one class.")
        dropped = counted(int(np.count_nonzero(~rows)), "row was", "rows were")
        notes.append(f"{dropped} left out for their {y.name}: {listed(without)}.")
    return assemble(
        np.column_stack([column.values[rows] for column in xs]),
        y.values[rows],
        task=task,
        positive=positive,
        feature_names=[column.name for column in xs],
        target_name=y.name,
        notes=notes,
    )


def class_counts(column: Column, most: int) -> dict[str, int]:
    """The column's values as classes, with their rows; nothing if there are over `most`."""
    if not column.is_text:
        levels, counts = np.unique(column.values[column.is_present] + 0.0, return_counts=True)
        pairs = zip(map(spell, map(float, levels)), map(int, counts), strict=True)
        return dict(pairs) if len(levels) <= most else {}
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for word, count in _word_counts(column).items():
        totals[spellings.setdefault(class_key(word), " ".join(word.split()))] += count
        if len(totals) > most:
            return {}
    return {name: totals[name] for name in sorted(totals, key=class_key)}


def in_classes(column: Column, names: Sequence[str]) -> NDArray[np.bool_]:
    if not column.is_text:
        return np.isin(column.values, [float(name) for name in names])
    keys = set(map(class_key, names))
    words = {word for word in _word_counts(column) if class_key(word) in keys}
    return np.fromiter((word in words for word in column.values), bool, len(column.values))


def _word_counts(column: Column) -> Counter[str]:
    """A block at a time, since the window waits for each."""
    counts: Counter[str] = Counter()
    for first in range(0, len(column.values), _BLOCK):
        counts.update(column.values[first : first + _BLOCK].tolist())
    del counts[""]
    return counts


def _reads_as_labels(y: Column, task: Task | None, positive: str | None) -> bool:
    """Classes such as 1, 2 and 3+ each come again; a slip of the pen does not."""
    asked = task == "classes" or positive is not None
    return asked and min(_word_counts(y).values()) > 1


def _require_numbers(column: Column, reason: str) -> None:
    if column.is_text:
        example = quoted(next(filter(None, column.values), ""))
        raise InputError(
            column.problem or f"{column.name} holds text or dates, such as {example}, and {reason}."
        )


def _why_no_features(table: Table, y: Column, left_out: list[str]) -> str:
    if len(table.columns) == 1:
        return (
            f"The table has only one column, {quoted(y.name)}. Check --separator, or give y's file "
            "with --targets-from."
        )
    return f"Beside the target, {y.name}, no column of numbers is left: {listed(left_out)}."
