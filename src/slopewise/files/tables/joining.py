"""One table from two files: x's and y's."""

from dataclasses import replace
from itertools import product

import numpy as np

from slopewise.data.dataset import counted, default_names
from slopewise.data.errors import InputError
from slopewise.files.tables.names import headerless_names, unique_names
from slopewise.files.tables.table import Column, Table


def joined(x: Table, y: Table, x_file: str, y_file: str) -> Table:
    targets = [column for column in y.columns if not column.is_index] or list(y.columns)
    if len(y) == 1 and not any(column.is_text for column in targets):  # y written as one row
        targets = [Column("y", np.concatenate([column.values for column in targets]))]
    if len(targets) > 1:
        raise InputError(f"{y_file} has {len(targets):,} columns, and y must be just one.")
    target = targets[0]
    if len(target.values) != len(x):
        raise InputError(
            f"{x_file} has {counted(len(x), 'row')} but {y_file} has {len(target.values):,}."
        )
    for ours, theirs in product(x.columns, y.columns):
        if ours.is_index and theirs.is_index and ours.values[0] != theirs.values[0]:
            raise InputError(f"{x_file} and {y_file} number their rows differently.")
    unnamed = not x.understood.header and list(x.names) == headerless_names(len(x.names))
    titles = default_names(len(x.names)) if unnamed else x.names
    names, notes = unique_names([*titles, target.name if y.understood.header else "y"])
    columns = [replace(c, name=name) for c, name in zip((*x.columns, target), names, strict=True)]
    notes = [*x.notes, *(f"{y_file}: {note}" for note in y.notes), *notes]
    return replace(x, columns=tuple(columns), notes=tuple(notes), stated_target=names[-1])
