"""Files of named arrays. Shapes are checked before arrays are loaded, and pickles never are."""

from collections.abc import Callable
from math import prod
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from slopewise.data.dataset import default_names
from slopewise.data.errors import InputError
from slopewise.data.limits import check_size
from slopewise.files.tables.names import headerless_names, listed, unique_names
from slopewise.files.tables.table import Column, Table

Shapes = dict[str, tuple[int, ...]]

_X_NAMES = ("x", "x_train", "xtrain", "data", "features", "inputs")
_Y_NAMES = ("y", "y_train", "ytrain", "target", "targets", "label", "labels", "class", "t")


def read_npy(stream: IO[bytes]) -> Table:
    shape = _npy_shape(stream)
    stream.seek(0)
    return from_variables({"array": shape}, lambda _: np.load(stream, allow_pickle=False))


def read_npz(archive: ZipFile) -> Table:
    def load(name: str) -> NDArray[Any]:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    shapes = {}
    for name in archive.namelist():
        with archive.open(name) as member:
            shapes[name.removesuffix(".npy")] = _npy_shape(member)
    return from_variables(shapes, load)


def _npy_shape(stream: IO[bytes]) -> tuple[int, ...]:
    npy = np.lib.format
    first = npy.read_magic(stream) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(stream)
    if dtype.hasobject:
        raise InputError(
            "It holds pickled Python objects, which could run code. Save arrays of numbers or text."
        )
    return (*shape, len(dtype.names)) if dtype.names else shape


def from_variables(shapes: Shapes, load: Callable[[str], NDArray[Any]]) -> Table:
    x_name, y_name = _choose_variables(shapes)
    if len(shape := shapes[x_name]) > 2:
        raise InputError(f"{x_name} is {_spelled(shape)}, and a table has only rows and columns.")
    rows, width = (*shape, 1)[:2]
    examples = prod(shapes[y_name]) if y_name else rows if rows > 1 else width
    if y_name and (examples not in (rows, width) or examples != max(shapes[y_name])):
        raise InputError(
            f"{x_name} is {_spelled(shape)} and {y_name} is {_spelled(shapes[y_name])}, but "
            f"{y_name} must have one value for each example."
        )
    # A square X lies the way its y does.
    turned = rows != examples or (rows == width > 1 and shapes.get(y_name or "") == (1, width))
    check_size(examples, rows if turned else width)
    x = load(x_name)
    if x.dtype.names:
        names, values = list(x.dtype.names), [x[name].reshape(examples) for name in x.dtype.names]
    else:
        values = list(x.reshape(rows, width) if turned else x.reshape(rows, width).T)
        names = list(default_names(len(values))) if y_name else headerless_names(len(values))
    notes = [f"Each column of {x_name} was read as an example."] if turned and rows > 1 else []
    if others := [name for name in shapes if name not in (x_name, y_name)]:
        notes.append(f"Left out the variables {listed(others)}.")
    if y_name:
        names, _ = unique_names([*names, "y"])
        values.append(load(y_name).reshape(examples))
    columns = tuple(map(_column, names, values))
    return Table(columns, notes=tuple(notes), stated_target=names[-1] if y_name else None)


def _choose_variables(shapes: Shapes) -> tuple[str, str | None]:
    arrays = [name for name, shape in shapes.items() if prod(shape) > 1]
    x, y = (
        next((name for key in keys for name in sorted(arrays) if name.casefold() == key), None)
        for keys in (_X_NAMES, _Y_NAMES)
    )
    if x and y:
        return x, y
    if len(arrays) == 1:
        return arrays[0], None
    if len(arrays) == 2:
        x, y = sorted(arrays, key=lambda name: (name != x, name == y, -prod(shapes[name])))
        return x, y
    found = listed([f"{name} ({_spelled(shape)})" for name, shape in shapes.items()])
    raise InputError(f"It needs arrays called X and y, or one matrix. It has {found or 'none'}.")


def _column(name: str, values: NDArray[Any]) -> Column:
    if values.dtype.kind not in "biufSU":
        raise InputError(f"{name} holds {values.dtype} values, not real numbers or text.")
    try:
        return Column(name, values.astype(np.float64))
    except ValueError:
        return Column(name, np.strings.strip(values.astype(str)).astype(object))


def _spelled(shape: tuple[int, ...]) -> str:
    return " × ".join(f"{length:,}" for length in shape) or "one value"
