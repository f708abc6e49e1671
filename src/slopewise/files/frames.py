"""The labels of a data frame or a series, which NumPy would drop. pandas is not imported."""

from typing import Any

from slopewise.data.errors import InputError


def column_names(table: Any) -> list[str] | None:
    """None for a plain array, and for columns that pandas merely numbered."""
    labels = list(getattr(table, "columns", [getattr(table, "name", None)]))
    is_unnamed = labels in ([None], list(range(len(labels))))
    return None if is_unnamed else [str(label) for label in labels]


def check_frames(x: Any, y: Any) -> None:
    _check_row_order(getattr(x, "index", None), getattr(y, "index", None))
    if hasattr(x, "select_dtypes"):
        for name, column in x.select_dtypes(exclude=["number", "bool"]).items():
            if word := next(filter(_is_word, column.dropna()), None):
                raise InputError(
                    f"{name} holds text or dates, such as “{word}”, and a feature must be numbers. "
                    "Leave it out of X, or turn it into numbers."
                )


def queries_by_name(at: Any, x: Any) -> Any:
    """A frame of queries, or one row of it, with its columns in the order of x's."""
    if (names := column_names(x)) is None:
        return at
    is_row = len(names) > 1 and hasattr(at, "iloc") and at.ndim == 1
    frame = at.to_frame().T if is_row else at
    if not hasattr(frame, "columns") or column_names(frame) in (None, names):
        return at
    labels = {str(label): label for label in frame.columns}
    if missing := [name for name in names if name not in labels]:
        raise InputError(f"at has no column “{missing[0]}”, which X has.")
    return frame[[labels[name] for name in names]]


def _check_row_order(ours: Any, theirs: Any) -> None:
    """pandas pairs rows by their labels, and NumPy by their places. Either could be meant."""
    if not (hasattr(ours, "equals") and hasattr(theirs, "equals")) or ours.equals(theirs):
        return
    if len(ours) == len(theirs) and ours.isin(theirs).all() and theirs.isin(ours).all():
        raise InputError(
            "X and y have the same row labels in different orders. Pass y.loc[X.index] to pair "
            "the rows by label, or y.to_numpy() to pair them as they stand."
        )


def _is_word(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError, OverflowError):
        return bool(str(cell).strip())
    return False
