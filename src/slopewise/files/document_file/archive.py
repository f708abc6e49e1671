"""The container: a zip of one JSON index and named .npy arrays."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, Final
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_UNPACKED_BYTES
from slopewise.files.document_file.checks import Damaged, checked_version, field, require

VERSION: Final = 1
INDEX: Final = "document.json"
FLOATS: Final = "<f8"
INTEGERS: Final = "<i8"
_MAX_INDEX_BYTES: Final = 2**27
_MEMBER_BYTES: Final = 128  # the header of an array

Arrays = dict[str, NDArray[Any]]


def write_archive(stream: IO[bytes], index: dict[str, Any], arrays: Arrays) -> None:
    text = json.dumps({"format": "slopewise", "version": VERSION, **index}, allow_nan=False)
    _check_sizes(len(text), sum(array.nbytes + _MEMBER_BYTES for array in arrays.values()))
    with ZipFile(stream, "w") as archive:
        archive.writestr(_member(INDEX, packed=True), text)
        for name, array in arrays.items():
            # Measurements hardly compress, and trying takes most of the time of a save.
            member = _member(f"{name}.npy", packed=name.endswith(("memory", "counters")))
            member.file_size = array.nbytes  # so that it knows when to use ZIP64
            with archive.open(member, "w") as target:
                # `npy.write_array` would copy the values first, and hold up the window meanwhile.
                values = np.ascontiguousarray(array)
                npy.write_array_header_1_0(target, npy.header_data_from_array_1_0(values))
                target.write(values.reshape(-1).view(np.uint8).data)


def joined(parts: Sequence[NDArray[Any]], dtype: str) -> NDArray[Any]:
    """End to end; `Cutter` takes them apart again."""
    return np.concatenate([np.empty(0, dtype), *parts], axis=None, dtype=dtype)


class Archive:
    def __init__(self, stream: IO[bytes]) -> None:
        with _unreadable("it is cut short, or is not a Slopewise document at all"):
            self._zip = ZipFile(stream)
            index_size = self._zip.getinfo(INDEX).file_size
        members = self._zip.infolist()
        _check_sizes(index_size, sum(member.file_size for member in members) - index_size)
        methods = {member.compress_type for member in members}  # the others unpack without bound
        require(methods <= {ZIP_STORED, ZIP_DEFLATED}, "it is packed in an unknown way")
        with _unreadable(f"{INDEX} cannot be read"), self._zip.open(INDEX) as source:
            index = json.loads(source.read(index_size))
        require(field(index, "format", str) == "slopewise", "it is not a Slopewise document")
        require(checked_version(index, VERSION) >= 1, "its version is unknown")
        self.index: dict[str, Any] = index

    def array(self, name: str, dtype: str, *shape: int | None) -> NDArray[Any]:
        """None in `shape` is any length. The header is checked before memory is spent."""
        with _unreadable(f"{name} is missing or cannot be read"):
            member = self._zip.getinfo(f"{name}.npy")
            with self._zip.open(member) as source:
                npy.read_magic(source)
                found, by_columns, kind = npy.read_array_header_1_0(source)
                fits = len(found) == len(shape) and all(
                    wanted in (None, length) for wanted, length in zip(shape, found, strict=True)
                )
                require(fits and kind == dtype and not by_columns, f"{name} has the wrong shape")
                size = math.prod(found) * kind.itemsize
                require(size == member.file_size - source.tell(), f"{name} has the wrong size")
                source.seek(0)
                return npy.read_array(source, allow_pickle=False)


class Cutter:
    """Hands out a flat array piece by piece."""

    def __init__(self, archive: Archive, name: str, dtype: str) -> None:
        self.values, self._name, self._used = archive.array(name, dtype, None), name, 0

    def take(self, *shape: int) -> NDArray[Any]:
        first, self._used = self._used, self._used + math.prod(shape)
        require(self._used <= len(self.values), f"{self._name} is too short")
        return self.values[first : self._used].reshape(shape)

    def finish(self) -> None:
        require(self._used == len(self.values), f"{self._name} is too long")


def _member(name: str, packed: bool) -> ZipInfo:
    member = ZipInfo(name)  # with no date, so that equal documents are equal files
    member.compress_type = ZIP_DEFLATED if packed else ZIP_STORED
    member.external_attr = 0o644 << 16
    return member


def _check_sizes(index: int, arrays: int) -> None:
    for what, size, limit in (
        ("Its list of edits and runs", index, _MAX_INDEX_BYTES),
        ("The document", index + arrays, MAX_UNPACKED_BYTES),
    ):
        if size > limit:
            raise InputError(f"{what} unpacks to {size:,} bytes; the limit is {limit:,}.")


@contextmanager
def _unreadable(fault: str) -> Iterator[None]:
    """The zip, JSON and array parsers raise nearly anything on damaged bytes."""
    try:
        yield
    except (Damaged, MemoryError):
        raise
    except Exception as error:
        raise Damaged(fault) from error
