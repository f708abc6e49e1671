"""From raw columns to a data set: missing values, the task and the labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slopewise.data.cores import in_parts
from slopewise.data.dataset import Dataset, Floats, counted, default_names
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_CLASSES, MAX_MAGNITUDE, check_size

Task = Literal["numbers", "classes"]


def assemble(
    x: ArrayLike,
    y: ArrayLike,
    *,
    task: Task | None = None,
    positive: object = None,
    feature_names: Sequence[str] | None = None,
    target_name: str = "y",
    notes: Sequence[str] = (),
) -> Dataset:
    """Rows with a NaN, None or blank are left out, with a note.

    y is classes if it is text, if `positive` is named or if `task` says so, and, with no task,
    if it has just two values.
    """
    points = _as_points(x)
    values, words = _as_targets(y)
    if len(points) != len(values):
        raise InputError(f"X has {counted(len(points), 'row')} but y has {len(values):,}.")
    names = tuple(feature_names or default_names(points.shape[1]))
    if not (_is_ordinary(points) and _is_ordinary(values)):
        points, values, note = _complete_rows(points, values, (*names, target_name))
        notes = (*notes, note)
    numbers = Dataset(points, values, names, target_name, notes=tuple(notes))
    if words or positive is not None or task == "classes":
        return as_classes(numbers, positive, words)
    return as_classes(numbers) if task is None and _looks_like_labels(values) else numbers


def as_classes(data: Dataset, positive: object = None, words: Sequence[str] = ()) -> Dataset:
    """Read y as labels, in ascending order. With `words`, y holds indices into them."""
    two = _has_two_values(data.y)
    levels = np.array([data.y.min(), data.y.max()]) if two else np.unique(data.y)
    if positive is None and len(levels) > MAX_CLASSES:
        raise InputError(
            f"{data.target_name} has {len(levels):,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose another target, name a positive class, or fit "
            "numbers with the linear model."
        )
    names = [words[int(level)] if words else spell(level) for level in levels]
    if positive is None:
        codes = data.y == levels[1] if two else np.searchsorted(levels, data.y)
        return replace(data, y=codes.astype(np.float64), classes=tuple(names))
    chosen = _find_label(positive, names, data.target_name)
    rest = names[1 - chosen] if two else f"not {names[chosen]}"
    codes = data.y == levels[chosen]
    return replace(data, y=codes.astype(np.float64), classes=(rest, names[chosen]))


def _as_array(values: ArrayLike) -> NDArray[Any]:
    """NumPy alone would drop a mask, and turn a NaN among words into the word “nan”."""
    if isinstance(values, np.ma.MaskedArray):
        gap: Any = np.nan if values.dtype.kind in "biuf" else None
        return np.where(np.ma.getmaskarray(values), gap, values.data)
    array = np.asarray(values)
    is_worded = array.dtype.kind == "U" and array is not values
    return np.asarray(values, dtype=object) if is_worded else array


def _as_numbers(values: NDArray[Any]) -> Floats:
    try:
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        cells = (float(cell) if _is_present(cell) else np.nan for cell in values.flat)
        return np.fromiter(cells, np.float64, values.size).reshape(values.shape)


def _as_points(x: ArrayLike) -> Floats:
    try:
        points = _as_array(x)
        if points.ndim not in (1, 2) or points.shape[1:] == (0,):
            kind = f"its shape is {points.shape}" if points.ndim else f"it is a {type(x).__name__}"
            raise ValueError(kind)
        if points.dtype.kind in "cmM":
            raise ValueError(f"it holds {points.dtype} values")
        points = points[:, None] if points.ndim == 1 else points
        check_size(*points.shape)
        return np.ascontiguousarray(_as_numbers(points))
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"X must be real numbers, one example to a row: {error}.") from error


def _as_targets(y: ArrayLike) -> tuple[Floats, list[str]]:
    """Numbers as they are; text as indices into its words. What is missing is NaN."""
    try:
        values = _as_array(y)
    except ValueError as error:
        raise InputError("y must be one real number or label for each example.") from error
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim != 1 or values.dtype.kind in "cmM":
        raise InputError(
            f"y must be one real number or label for each example, not {values.dtype} values "
            f"of shape {values.shape}."
        )
    try:
        return _as_numbers(values), []
    except OverflowError as error:
        raise InputError(f"The values of y must lie within ±{MAX_MAGNITUDE:g}.") from error
    except (TypeError, ValueError):
        return _index_words(values)


def _index_words(labels: NDArray[Any]) -> tuple[Floats, list[str]]:
    """Labels that differ only in case or spaces are one class, spelled as first seen."""
    seen: dict[object, int] = {}
    codes = [seen.setdefault(label, len(seen)) for label in labels.tolist()]
    tidy = [" ".join(str(label).split()) if _is_present(label) else "" for label in seen]
    spellings = {class_key(word): word for word in reversed(tidy) if word}
    rank = {key: index for index, key in enumerate(sorted(spellings))}
    indices = np.array([rank.get(class_key(word), np.nan) for word in tidy], dtype=np.float64)
    return indices[codes], [spellings[key] for key in rank]


def _is_present(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else str(cell) not in ("None", "nan", "<NA>")


def _is_ordinary(values: Floats) -> bool:
    """No NaN and nothing huge."""
    flat = values.ravel()
    # BLAS is the quickest, but for more numbers it would wake its threads.
    if flat.size <= 10_000 and np.vdot(flat, flat) < MAX_MAGNITUDE**2:
        return True
    squares = in_parts(lambda part: float(np.einsum("i,i", flat[part], flat[part])), flat.size, 0.3)
    return sum(squares) < MAX_MAGNITUDE**2 or bool(np.abs(flat).max() <= MAX_MAGNITUDE)


def _complete_rows(x: Floats, y: Floats, names: Sequence[str]) -> tuple[Floats, Floats, str]:
    missing = np.zeros(len(y), dtype=bool)
    culprits = []
    for name, column in zip(names, (*x.T, y), strict=True):
        if (huge := np.flatnonzero(np.abs(column) > MAX_MAGNITUDE)).size:
            raise InputError(
                f"{name} is {column[huge[0]]:g} in row {huge[0] + 1:,}; values must lie within "
                f"±{MAX_MAGNITUDE:g}."
            )
        if (gaps := np.isnan(column)).any():
            missing |= gaps
            culprits.append(name)
    where = ", ".join(culprits[:5]) + (" and others" if len(culprits) > 5 else "")
    if missing.all():
        raise InputError(f"Every row has a missing value (in {where}).")
    left_out = counted(int(missing.sum()), "row was", "rows were")
    return x[~missing], y[~missing], f"{left_out} left out for a missing value in {where}."


def _has_two_values(y: Floats) -> bool:
    if len(y) < 2 or len(set(y[:32].tolist())) > 2 or (low := y.min()) == (high := y.max()):
        return False
    return int(np.count_nonzero(y == low) + np.count_nonzero(y == high)) == len(y)


def _looks_like_labels(y: Floats) -> bool:
    """Any two rows have two values, so they must also be the usual 0 and 1, or ±1."""
    return _has_two_values(y) and (len(y) > 2 or sorted(y) in ([0, 1], [-1, 1]))


def class_key(word: str) -> str:
    """Labels with the same key are one class."""
    return " ".join(word.split()).casefold()


def spell(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def _find_label(label: object, names: Sequence[str], target_name: str) -> int:
    keys, key = [class_key(name) for name in names], class_key(str(label))
    if key not in keys:
        try:
            key = spell(float(label if isinstance(label, bool | np.bool_) else key))
        except ValueError:
            key = ""
    if key not in keys:
        listed = ", ".join(names[:MAX_CLASSES]) + (", …" if len(names) > MAX_CLASSES else "")
        raise InputError(f"{target_name} has no class “{label}”. It has {listed}.")
    return keys.index(key)
