"""What a page keeps of a document."""

from dataclasses import replace

from slopewise.data.edits import Revision
from slopewise.data.generators import Recipe
from slopewise.document.document import Document
from slopewise.learn.settings import Settings

_MOST_KEPT = 10_000  # generated points; more are made again from their recipe


def source_of(document: Document) -> Recipe | Document:
    """It is handed out, so points that were erased before the run began are not in it."""
    recipe = document.recipe if document.revision.edit is None else None
    if any(len(run.legs) > 1 for run in document.progress):
        return replace(_from_its_start(document), recipe=recipe)
    if recipe is not None and recipe.points > _MOST_KEPT:
        return recipe
    return Document(Revision(document.data), Settings(), document.title, recipe)


def _from_its_start(document: Document) -> Document:
    """A run that was edited midway goes whole, with the edits since its first step."""
    start = document.progress[0].legs[0].revision
    copies = {start: Revision(start.data)}

    def copy_of(revision: Revision) -> Revision:
        edited, ancestor = [], revision
        while ancestor not in copies and isinstance(ancestor.origin, Revision):
            edited.append(ancestor)
            ancestor = ancestor.origin
        if ancestor not in copies:  # an undo went back to before the start
            return copies.setdefault(revision, Revision(revision.data))
        for each in reversed(edited):
            copies[each], ancestor = Revision(copies[ancestor], each.edit), each
        return copies[revision]

    progress = tuple(
        replace(run, legs=tuple(replace(leg, revision=copy_of(leg.revision)) for leg in run.legs))
        for run in document.progress
    )
    return replace(document, revision=copy_of(document.revision), progress=progress)
