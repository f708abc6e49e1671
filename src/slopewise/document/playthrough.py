"""A document with its runs begun or finished, checkpoints and all, as the window would leave it."""

from dataclasses import replace

from slopewise.document.document import Document
from slopewise.learn.race import Race
from slopewise.learn.run import Run
from slopewise.learn.stepper import UNLIMITED


def begun(document: Document) -> Document:
    """At step 0 if it has no progress yet. The local model takes no steps, so it never has any."""
    if document.settings.model == "local":
        return replace(document, progress=())
    if len(document.progress) > len(document.pinned):
        return document
    rivals = [each for each in document.pinned if each.model != "local"]
    fresh = Race.start(document.revision, document.settings, rivals).runs[len(document.progress) :]
    return replace(document, progress=(*document.progress, *(run.progress for run in fresh)))


def played(document: Document) -> Document:
    """Each run carried on to its end. One that has ended stays exactly as it was."""
    document = begun(document)
    runs = [Run.resume(progress) for progress in document.progress]
    for run in runs:
        run.rewind_for(max(run.step, run.marks[-1].state.step))
        last = run.legs[-1]
        settings = document.settings if run is runs[0] else last.settings
        if last.revision is not document.revision or last.settings != settings:
            run.change(document.revision, settings)  # it was saved before an edit reached the run
        while not run.ended:
            run.advance(UNLIMITED)
    return replace(document, progress=tuple(run.progress for run in runs))
