"""A result as text for a terminal."""

from collections.abc import Sequence

from slopewise.document.document import Document
from slopewise.learn.result import Result
from slopewise.learn.wording import ending, figure, linear_form

_DIGITS = 6


def summary(result: Result, document: Document, queries: Sequence[str] | None) -> list[str]:
    settings, lines = document.settings, []
    if result.coefficients is None:
        lines.append(f"{settings.row.title}, τ = {figure(result.tau or 0)}.")
    else:
        lines.append(ending(result.status, settings, result.steps, result.updates or 0))
        lines += _equations(result, document)
    for label, prefix in (("", ""), ("test ", "test_")):
        names = {"rows": "rows", "loss": "loss", "r2": "R²", "accuracy": "accuracy"}
        values = {title: getattr(result, prefix + name) for name, title in names.items()}
        shown = [f"{label}{k} {figure(v, _DIGITS)}" for k, v in values.items() if v is not None]
        lines += [", ".join(shown)] if shown else []
    for query, prediction in zip(queries or (), result.predictions or (), strict=True):
        value = prediction if isinstance(prediction, str) else figure(prediction, _DIGITS)
        lines.append(f"at {query}: {value}")
    return [*lines, *(f"Note: {note}" for note in result.notes)]


def _equations(result: Result, document: Document) -> list[str]:
    assert result.coefficients is not None
    assert result.terms is not None
    names = ["", *result.terms[1:]] if document.settings.bias else result.terms
    if result.classes is None:
        sides, rows = [document.data.target_name], [result.coefficients]
    elif len(result.classes) == 2:
        sides, rows = [f"score of {result.classes[1]}"], [result.coefficients]
    else:
        sides, rows = [f"score of {name}" for name in result.classes], result.coefficients
    return [
        f"{side} = {linear_form(row, names, _DIGITS)}"
        for side, row in zip(sides, rows, strict=True)
    ]
