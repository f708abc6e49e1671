"""The step history as CSV: each run from step 0 to where it stands."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from slopewise.data.errors import InputError
from slopewise.document.document import Document
from slopewise.document.playthrough import begun
from slopewise.files.atomic import atomic_text
from slopewise.files.csv_out import ENCODING, header_line
from slopewise.learn.problem import problem_of
from slopewise.learn.run import Progress
from slopewise.learn.score import HeldOut, training_score
from slopewise.learn.stage import Leg, Stage
from slopewise.learn.state import State

MAX_STEPS: Final = 100_000
MAX_WORK: Final = 2 * 10**10  # of one run's rows, about ten seconds
_LEAST_ROWS: Final = 100


def write_history(document: Document, path: Path) -> str | None:
    """Gives a sentence for the user if a run is too long for a row at every step."""
    runs = begun(document).progress
    if not runs:
        raise InputError("Locally weighted regression takes no steps, so it has no step history.")
    legs = [leg for run in runs for leg in _legs_so_far(run)]
    weights = {leg: _weight_names(leg) for leg in legs}
    scores = ["loss"]
    scores += ["error"] if any(leg.revision.data.classes for leg in legs) else []
    scores += ["test_loss"] if any(leg.settings.test_share for leg in legs) else []
    # An edit can change the terms, and rivals can differ in them: each has a column of its own.
    columns = list(dict.fromkeys(name for names in weights.values() for name in names))
    is_race = len(runs) > 1
    with atomic_text(path, ENCODING) as stream:
        titles = [title for title, _ in columns]
        stream.write(header_line([*["run"] * is_race, "step", "examples", *scores, *titles]))
        for number, run in enumerate(runs, 1):
            for leg, state, found, coefficients in _moments(run):
                named = dict(zip(weights[leg], coefficients, strict=True))
                row: list[object] = [*[number] * is_race, state.step, state.examples]
                row += [*map(found.get, scores), *map(named.get, columns)]
                stream.write(",".join("" if value is None else str(value) for value in row) + "\n")
    if all(map(_fits, runs)):
        return None
    return (
        f"The history lists checkpoints, not every step: a run is longer than {MAX_STEPS:,} steps, "
        "or too long to replay on this much data."
    )


def _legs_so_far(run: Progress) -> list[Leg]:
    return [leg for leg in run.legs if leg.first.step <= run.state.step]


def _most_rows(run: Progress) -> int:
    """Each row's loss takes a pass over the data."""
    work = max(leg.rows * (leg.first.theta.size + 20) for leg in _legs_so_far(run))
    return max(_LEAST_ROWS, min(MAX_STEPS, MAX_WORK // work))


def _fits(run: Progress) -> bool:
    return run.state.step <= _most_rows(run)


def _weight_names(leg: Leg) -> list[tuple[str, int]]:
    """Each with a count of the earlier ones that read the same, such as a feature “intercept”."""
    data, design = leg.revision.data, problem_of(leg.revision.data, leg.settings).design
    names = [name or "intercept" for name in design.basis.names(data.feature_names)]
    if design.split.outputs > 1:
        names = [f"{data.classes[k]}: {name}" for k in design.split.classes for name in names]
    return [(name, names[:j].count(name)) for j, name in enumerate(names)]


def _moments(run: Progress) -> Iterator[tuple[Leg, State, dict[str, float | None], list[float]]]:
    """Replay starts afresh at each checkpoint, so another machine's rounding cannot build up."""
    saved = {state.step: state for state in (*(mark.state for mark in run.marks), run.state)}
    known = sorted(step for step in saved if step < run.state.step)
    checkpoints = [*known[:: 1 + len(known) // _most_rows(run)], run.state.step]
    legs, replays = _legs_so_far(run), _fits(run)
    ends = [*(leg.first.step for leg in legs[1:]), run.state.step + 1]
    for leg, end in zip(legs, ends, strict=True):
        stage, state = Stage(leg.revision, leg.settings), leg.first
        held_out = HeldOut(stage.problem)
        own = checkpoints[bisect_left(checkpoints, state.step) : bisect_left(checkpoints, end)]
        for step in range(state.step, end) if replays else own:
            state = saved.get(step) or stage.stepper.advance(state, 1)
            coefficients = stage.predictor(state.theta).coefficients.ravel().tolist()
            yield leg, state, _scores(stage, held_out, state), coefficients


def _scores(stage: Stage, held_out: HeldOut, state: State) -> dict[str, float | None]:
    score, test = training_score(stage.problem, state.theta), held_out.score(state.theta)
    return {
        "loss": score.loss,
        "error": None if score.wrong is None else score.wrong / score.rows,
        "test_loss": None if test is None else test.loss,
    }
