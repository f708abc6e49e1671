"""Carry a document's run on to its end."""

import math
from contextlib import nullcontext

from numpy.typing import ArrayLike

from slopewise.data.cores import one_blas_thread
from slopewise.document.document import Document
from slopewise.learn.products import WIDEST
from slopewise.learn.report import local_result, queries_of, result_of
from slopewise.learn.result import Result
from slopewise.learn.stage import Stage
from slopewise.learn.state import State


def finish(document: Document) -> tuple[Stage, State]:
    """The last stage of a parametric run, and its last state."""
    if not document.progress:
        stage = Stage(document.revision, document.settings)
        return stage, stage.finish(stage.start())
    progress = document.progress[0]
    stage = Stage.of(progress.legs[-1])
    furthest = max(progress.marks[-1].state, progress.state, key=lambda state: state.step)
    return stage, stage.finish(furthest)


def outcome(document: Document, at: ArrayLike | None = None) -> Result:
    queries = queries_of(at, document.data)
    if document.settings.model == "local":
        return local_result(document.data, document.settings, queries)
    with one_blas_thread() if _shares_its_own_passes(document) else nullcontext():
        return result_of(*finish(document), queries)


def _shares_its_own_passes(document: Document) -> bool:
    """Otherwise BLAS has the long work, or there is none."""
    data = document.data
    width = math.comb(data.features + document.settings.degree, data.features)
    return len(data.classes) <= 2 and width <= WIDEST and len(data) * width > 10**6
