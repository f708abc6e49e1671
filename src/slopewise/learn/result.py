"""What a finished run reports."""

from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Result:
    """Fields that do not apply to the model are None. docs/command-line.md describes each."""

    status: str
    steps: int
    rows: int
    coefficients: list[Any] | None
    loss: float
    r2: float | None = None
    accuracy: float | None = None
    predictions: list[Any] | None = None
    notes: list[str] = field(default_factory=list)

    terms: list[str] | None = None
    scaled_coefficients: list[Any] | None = None
    classes: list[str] | None = None
    probabilities: list[Any] | None = None
    rate: float | None = None
    tau: float | None = None
    updates: int | None = None
    wrong: int | None = None
    pocket: list[Any] | None = None
    sigma: float | None = None
    log_likelihood: float | None = None
    test_rows: int | None = None
    test_loss: float | None = None
    test_r2: float | None = None
    test_accuracy: float | None = None

    def as_dict(self) -> dict[str, Any]:
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: value for name, value in values if value is not None}
