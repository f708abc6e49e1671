"""Put a finished run in a `Result`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from slopewise.data.dataset import Dataset, Floats, counted
from slopewise.data.errors import InputError
from slopewise.data.limits import MAX_MAGNITUDE
from slopewise.learn.algorithms import LOGISTIC, PERCEPTRON
from slopewise.learn.diagnoses import diagnose, diagnose_local
from slopewise.learn.local import LocalModel
from slopewise.learn.predictor import Predictor
from slopewise.learn.result import Result
from slopewise.learn.score import HeldOut, Score, training_score
from slopewise.learn.settings import Settings
from slopewise.learn.stage import Stage
from slopewise.learn.state import State
from slopewise.learn.wording import listed


def result_of(stage: Stage, state: State, queries: Floats | None = None) -> Result:
    assert state.status is not None
    problem, data = stage.problem, stage.data
    model = stage.predictor(stage.answer(state))
    score = training_score(problem, model.theta)
    notes = [*data.notes, *(note.text for note in diagnose(stage, state.status))]
    notes += _ignored(stage.settings)
    pocket = stage.pocket(state)
    if model.theta is not state.theta:
        notes.append("The coefficients are the pocket's: the best model that the run met.")
    has_test = len(problem.design.split.test_rows) > 0
    return Result(
        status=state.status,
        steps=state.step,
        coefficients=_rows(model.coefficients),
        notes=notes,
        terms=[name or "intercept" for name in model.basis.names(data.feature_names)],
        scaled_coefficients=_rows(model.theta) if stage.settings.scaled else None,
        classes=[data.classes[k] for k in model.classes] or None,
        rate=stage.rule.descent.rate if stage.settings.descends else None,
        updates=state.updates if problem.loss == PERCEPTRON else None,
        pocket=None if pocket is None else _rows(model.with_theta(pocket).coefficients),
        **_scores(score, HeldOut(problem).score(model.theta) if has_test else None),
        **({} if queries is None else _predictions(model, data, queries)),
    )


def queries_of(at: ArrayLike | None, data: Dataset) -> Floats | None:
    if at is None:
        return None
    need = f"Each query needs {counted(data.features, 'number')}, one for each feature"
    try:
        queries = np.array(at, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{need}.") from error
    if queries.ndim == 1:
        queries = queries[:, None] if data.features == 1 else queries[None]
    if queries.shape[1:] != (data.features,):
        raise InputError(f"{need}, not {queries.shape[-1]}.")
    if not (np.abs(queries) <= MAX_MAGNITUDE).all():
        raise InputError(f"A query must be numbers within ±{MAX_MAGNITUDE:g}.")
    return queries


def local_result(data: Dataset, settings: Settings, queries: Floats | None) -> Result:
    model = LocalModel(data, settings)
    asked = np.empty((0, data.features)) if queries is None else queries
    lines, score = model.fit(asked), model.score()
    assert score is not None
    notes = [*data.notes, *(note.text for note in diagnose_local(model, settings, asked, lines))]
    notes += _ignored(settings)
    if score.estimated:
        notes.append("The loss and R² are estimated from a sample; predictions use every row.")
    return Result(
        status="converged",
        steps=0,
        coefficients=None,
        predictions=None if queries is None else lines.predictions.tolist(),
        notes=notes,
        tau=model.tau,
        **_scores(score, model.score(held_out=True)),
    )


def _ignored(settings: Settings) -> list[str]:
    """Options that were given, would matter elsewhere, and do nothing here."""
    unused = ["tau"] if settings.model != "local" else ["degree", "bias", "l1", "l2"]
    unused += [] if settings.descends else ["rate", "optimizer", "schedule"]
    unused += [] if settings.chosen_method == "minibatch" else ["batch_size"]
    given = [name for name in unused if getattr(settings, name) != getattr(Settings, name)]
    what = " with ".join(filter(None, (settings.model, settings.chosen_method)))
    return [f"Not used by {what}: {listed(given)}."] if given else []


def _rows(theta: Floats) -> list[Any]:
    values: list[Any] = (theta[0] if len(theta) == 1 else theta).tolist()
    return values


def _scores(score: Score, test: Score | None) -> dict[str, Any]:
    names = ("rows", "loss", "r2", "accuracy")
    found = {name: getattr(score, name) for name in (*names, "wrong", "sigma", "log_likelihood")}
    return found | {f"test_{name}": getattr(test, name) for name in names if test}


def _predictions(model: Predictor, data: Dataset, queries: Floats) -> dict[str, Any]:
    if not model.classes:
        return {"predictions": model.scores(queries)[:, 0].tolist()}
    try:
        labels: list[Any] = [float(name) for name in data.classes]
        labels = labels if np.isfinite(labels).all() else list(data.classes)
    except ValueError:
        labels = list(data.classes)
    chances = model.outputs(queries)
    chances = chances[:, 0] if chances.shape[1] == 1 else chances
    return {
        "predictions": [labels[k] for k in model.labels(queries)],
        "probabilities": chances.tolist() if model.loss == LOGISTIC else None,
    }
