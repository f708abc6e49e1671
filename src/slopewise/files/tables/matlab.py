"""MATLAB files. SciPy reads them, but crashes the process on a bad tag, so tags are checked."""

import io
import struct
import zlib
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version
from scipy.sparse import issparse

from slopewise.data.errors import InputError
from slopewise.files.tables.arrays import from_variables
from slopewise.files.tables.table import Table, check_bytes

_HEADER = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _CHAR, _SPARSE, _LAST_NUMERIC = 1, 4, 5, 15
_COMPLEX_FLAG = 0x800


def read_mat(data: bytes) -> Table:
    if data.startswith((b"MATLAB 7.3", b"# Created by Octave")):
        raise InputError("This kind of .mat file is not read. Save it again with save -v7.")
    found = whosmat(io.BytesIO(data))
    unsound = set()
    if matfile_version(io.BytesIO(data))[0] == 1:  # the older format has no tags
        order = "<" if data[_HEADER - 2 : _HEADER] == b"IM" else ">"
        variables = zip(found, _variables(data, order), strict=True)
        unsound = {name for (name, *_), body in variables if not _is_sound(body, order)}

    def load(name: str) -> NDArray[Any]:
        if name in unsound:
            raise InputError(f"{name} is damaged, or not an array of real numbers or labels.")
        array = loadmat(io.BytesIO(data), variable_names=[name], spmatrix=False)[name]
        if issparse(array):
            (array := array.tocsc()).check_format()
            return np.asarray(array.toarray())
        if array.dtype == object:  # a cell array of labels
            labels = [cell.item() if cell.size else "" for cell in array.flat]
            return np.array(labels).reshape(array.shape)
        return np.asarray(array)

    return from_variables({name: shape for name, shape, kind in found if kind != "struct"}, load)


def _variables(data: bytes, order: str) -> Iterator[memoryview]:
    unpacked = 0
    for kind, body in _elements(memoryview(data)[_HEADER:], order):
        if kind == _COMPRESSED:
            (size,) = struct.unpack(f"{order}4xI", zlib.decompressobj().decompress(body, 8))
            check_bytes(unpacked := unpacked + size)
            body = memoryview(zlib.decompressobj().decompress(body, size + 8))[8:]
        yield body


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    while data:
        kind, size = struct.unpack_from(f"{order}II", data)
        if kind >> 16:  # up to four bytes are kept within the tag
            yield kind & 0xFFFF, data[4:8][: kind >> 16]
            data = data[8:]
        else:
            yield kind, data[8 : 8 + size]
            data = data[8 + size + (0 if kind == _COMPRESSED else -size % 8) :]


def _is_sound(matrix: memoryview, order: str) -> bool:
    """Whether it has just the parts that its class calls for, each of a known type."""
    if not matrix:
        return True
    (_, flags), (_, shape), _, *parts = _elements(matrix, order)
    bits, _ = struct.unpack(f"{order}II", flags)
    lengths = struct.unpack(f"{order}{len(shape) // 4}i", shape)
    if len(lengths) < 2 or min(lengths) < 0:
        return False
    if (kind := bits & 0xFF) == _CELL:
        cells = (tag == _MATRIX and _is_sound(cell, order) for tag, cell in parts)
        return len(parts) == prod(lengths) and all(cells)
    return (
        _CHAR <= kind <= _LAST_NUMERIC
        and not bits & _COMPLEX_FLAG
        and len(parts) == (3 if kind == _SPARSE else 1)
        and all(tag in _PLAIN_TYPES for tag, _ in parts)
    )
