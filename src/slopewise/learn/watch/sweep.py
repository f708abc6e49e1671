"""Locally weighted regression as a picture: the whole curve, and the fit at a moving probe."""

from dataclasses import dataclass, replace

import numpy as np

from slopewise.data.dataset import Dataset, Floats, frozen, spread_rows
from slopewise.data.errors import InputError
from slopewise.data.lazy import lazy
from slopewise.learn.algorithms import SQUARED
from slopewise.learn.basis import raw_basis
from slopewise.learn.design import SAMPLE_ROWS, Design
from slopewise.learn.diagnoses import Note, diagnose_local
from slopewise.learn.local import LocalLines, LocalModel
from slopewise.learn.problem import Problem
from slopewise.learn.score import Score
from slopewise.learn.settings import Settings
from slopewise.learn.stepper import UNLIMITED
from slopewise.learn.watch.surface import Surface, grid_of

SWEEP_STEPS = 200
_PAIRS = 6_000_000  # query–example pairs for a picture that keeps up with a slider


@dataclass(frozen=True, eq=False)
class LocalSnapshot:
    model: LocalModel
    surface: Surface
    query: Floats
    line: LocalLines  # at the query
    traced: float  # the share of the sweep that is done
    score: Score
    test: Score | None
    notes: tuple[Note, ...]

    @lazy
    def problem(self) -> Problem:
        """The weighted cost at the query, of the line's height there and its rise over one τ."""
        model, split = self.model, self.model.split
        rows = spread_rows(len(split.y), SAMPLE_ROWS)
        distances = (((split.x[rows] - self.query) / model.widths) ** 2).sum(axis=1)
        roots = np.exp((distances.min() - distances) / 4)
        basis = replace(raw_basis(len(self.query), 1, True), shift=self.query, scale=model.widths)
        x, y = basis.expand(split.x[rows]) * roots[:, None], split.y[rows] * roots
        design = Design(split, basis, True, frozen(x), frozen(y))
        return Problem(design, SQUARED, 1 / float(roots @ roots), 0.0, 0.0)

    @property
    def theta(self) -> Floats:
        """The local line, as weights of `problem`."""
        return np.append(self.line.predictions, self.line.slopes[0] * self.model.widths)


class Sweep:
    """Moves as a race does, but its steps are places of the probe."""

    def __init__(self, data: Dataset, settings: Settings, position: int = 0) -> None:
        if data.features > 2:
            raise InputError(
                "The window draws locally weighted regression for one or two features, and this "
                f"data has {data.features}."
            )
        self.model, self.settings, self.position = LocalModel(data, settings), settings, position
        self.pointer: Floats | None = None
        summary = self.model.split.summary
        self._low, self._high = summary.low, summary.high
        room = 0.15 * np.where(summary.constant, summary.divisor(), summary.high - summary.low)
        queries = min(max(self.model.affordable(_PAIRS), 64), 400 if data.features == 1 else 2500)
        side = round(queries ** (1 / data.features))
        axes = tuple(np.linspace(self._low - room, self._high + room, side).T)
        values = self.model.fit(grid_of(axes)).predictions
        self._surface = Surface(axes, values.reshape((side,) * data.features))
        self._scores = self.model.score(pairs=_PAIRS), self.model.score(True, _PAIRS)

    @property
    def ended(self) -> bool:
        return self.position >= SWEEP_STEPS

    def after_steps(self, steps: int) -> int:
        return max(0, self.position + steps)

    def rewind_for(self, position: int) -> None:
        self.position = min(position, SWEEP_STEPS)

    def has_reached(self, position: int) -> bool:
        return self.ended or self.position >= position

    def advance(self, position: int, updates: int = UNLIMITED) -> None:
        self.rewind_for(min(position, self.position + updates))

    def snapshot(self) -> LocalSnapshot:
        done = self.position / SWEEP_STEPS
        along = np.array([done, 0.5 + 0.38 * np.sin(5 * np.pi * done)])[: len(self._low)]
        query = (
            self._low + along * (self._high - self._low) if self.pointer is None else self.pointer
        )
        line = self.model.fit(query[None])
        notes = tuple(diagnose_local(self.model, self.settings, query[None], line))
        score, test = self._scores
        assert score is not None
        return LocalSnapshot(self.model, self._surface, query, line, done, score, test, notes)
