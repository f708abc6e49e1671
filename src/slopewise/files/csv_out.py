"""The data as CSV, and cells that a spreadsheet takes for what they are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final

import numpy as np

from slopewise.data.dataset import Dataset
from slopewise.document.document import Document
from slopewise.files.atomic import atomic_text

ENCODING: Final = "utf-8-sig"  # without the mark, Excel garbles x₁
_BLOCK_VALUES: Final = 2**16
_NUMBER: Final = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def write_data(document: Document, path: Path) -> None:
    data = document.data
    with atomic_text(path, ENCODING) as stream:
        stream.write(header_line([*data.feature_names, data.target_name]))
        stream.writelines(data_lines(data, ",", [text_cell(name) for name in data.classes]))


def header_line(names: Iterable[str]) -> str:
    return ",".join(map(text_cell, names)) + "\n"


def text_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running it as a formula."""
    if _NUMBER.fullmatch(text) or re.fullmatch(r"\w+", text):
        return text
    is_formula = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(("\t", "\r"))
    return '"' + "'" * is_formula + text.replace('"', '""') + '"'


def data_lines(data: Dataset, separator: str, labels: Sequence[str]) -> Iterator[str]:
    """Blocks of lines, each number in the fewest digits that give it back exactly."""
    line = separator.join(["%s"] * (data.features + 1)) + "\n"
    size = max(1, _BLOCK_VALUES // data.features)
    for first in range(0, len(data), size):
        x, y = data.x[first : first + size], data.y[first : first + size]
        cells = np.empty((len(y), data.features + 1), dtype=object)
        for j, column in enumerate([*x.T, y]):
            is_whole = (np.abs(column) < 1e15).all() and (column == column.round()).all()
            cells[:, j] = column.astype(np.int64) if is_whole else column
        if labels:
            cells[:, -1] = np.array(labels, dtype=object)[y.astype(np.intp)]
        yield line * len(y) % tuple(cells.ravel().tolist())
