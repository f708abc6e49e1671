"""Slopewise from Python."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from slopewise.data.assemble import assemble
from slopewise.data.edits import Revision
from slopewise.document.document import Document, checked_views, document_of
from slopewise.files.frames import check_frames, column_names, queries_by_name
from slopewise.learn.result import Result
from slopewise.learn.settings import task_of


def fit(X: ArrayLike, y: ArrayLike, *, at: ArrayLike | None = None, **options: Any) -> Result:
    """Train on X, one example to a row, and predict `at` these points.

    The options are the command line's, with underscores. Bad input raises `InputError`.
    """
    from slopewise.document.outcome import outcome  # loads Numba

    return outcome(_document(X, y, **options), queries_by_name(at, X))


def show(
    X: ArrayLike,
    y: ArrayLike,
    *,
    play: bool = False,
    speed: float | str | None = None,
    views: Sequence[str] | str | None = None,
    **options: Any,
) -> None:
    """Open the window on this data, with the options of `fit`, and return when it is closed."""
    from slopewise.ui.launch import checked_speed, launch

    document = _document(X, y, **options)
    data = document.data
    own_copy = Revision(replace(data, x=np.array(data.x), y=np.array(data.y)))
    names = views.split(",") if isinstance(views, str) else views
    document = replace(document, revision=own_copy, views=checked_views(names) if names else None)
    launch(document, play=play, speed=checked_speed(speed))


def _document(X: ArrayLike, y: ArrayLike, *, positive: object = None, **options: Any) -> Document:
    options = {name: value for name, value in options.items() if value is not None}
    for name in ("bias", "scale"):  # as the command line spells them
        if f"no_{name}" in options:
            options[name] = not options.pop(f"no_{name}")
    check_frames(X, y)
    data = assemble(
        X,
        y,
        task=task_of(options.get("model")),
        positive=positive,
        feature_names=column_names(X),
        target_name=(column_names(y) or ["y"])[0],
    )
    return document_of(data, "Your data", **options)
