"""Documents with a past, and what it means for two of them to be the same."""

from dataclasses import replace

import numpy as np

from slopewise.data.edits import Edit
from slopewise.data.generators import generate, recipe_of
from slopewise.document.document import document_of, example
from slopewise.learn.race import Race
from slopewise.learn.run import Run

AWKWARD_NAMES = ("=1+1", "<b>x</b>", 'a"b', "'''\"\"\"", "two\nlines", "back\\", "-a,b;c", "@x")


def sample(generator="line", recipe=(), **options):
    return document_of(generate(recipe_of(generator, **dict(recipe))), "Sample", **options)


def go_to(player, position):
    player.rewind_for(position)
    if isinstance(player, Race):
        while not player.has_reached(position):
            player.advance(position)
    else:
        while player.step < position and not player.ended:
            player.advance(position)


def at_step(document, step):
    run = Run.start(document.revision, document.settings)
    go_to(run, step)
    return replace(document, progress=(run.progress,))


def edited():
    """Adam on mini-batches: a point added, a class added, a branch, a new degree, then rewound."""
    document = example(recipe_of("overlapping", points=20, noise=2.0))
    document = document.with_options(
        method="minibatch", batch_size=6, optimizer="adam", l1=0.001, test_share=0.2, tolerance=0
    )
    revision, settings = document.revision, document.settings
    run = Run.start(revision, settings)
    go_to(run, 7)
    revision = revision.edited(Edit(x=np.array([[0.5, -1.25]]), y=np.array([1.0])))
    run.change(revision, settings)
    go_to(run, 20)
    go_to(run, 12)
    revision = revision.edited(Edit(rows=np.array([2, 5])))
    revision = revision.edited(
        Edit(rows=np.array([0, 1, 2]), y=np.full(3, 2.0), classes=("A", "B", "C"))
    )
    run.change(revision, settings)
    go_to(run, 17)
    revision = revision.edited(Edit(rows=np.array([3]), x=np.array([[2.0, 2.0]])))
    settings = settings.changed(degree=2)
    run.change(revision, settings)
    go_to(run, 30)
    go_to(run, 25)
    return replace(
        document,
        revision=revision,
        settings=settings,
        views=("data-2d", "loss-3d"),
        progress=(run.progress,),
    )


def raced():
    document = example(recipe_of("houses"))
    settings = document.settings
    pinned = (
        settings.changed(method="sgd", optimizer="momentum"),
        settings.changed(method="exact"),
    )
    race = Race.start(document.revision, settings, pinned)
    go_to(race, 40)
    return replace(document, pinned=pinned, progress=tuple(run.progress for run in race.runs))


def bits(array):
    return array.shape, array.dtype, array.tobytes()


def data_facts(data):
    names = (data.feature_names, data.target_name, data.classes, data.notes)
    return bits(data.x), bits(data.y), names


def state_facts(state):
    arrays = map(bits, (state.theta, state.memory, state.counters))
    return *arrays, state.checked_cost, state.status


def facts(document):
    """Everything in a document, as values that compare bit for bit."""

    def mark(each):
        scores = (each.loss, each.error, each.test_loss)
        return state_facts(each.state), bits(each.coefficients), scores

    def leg(each):
        sizes = (each.rows, each.batch_size)
        return data_facts(each.revision.data), each.settings, state_facts(each.first), sizes

    runs = [
        ([*map(leg, run.legs)], [*map(mark, run.marks)], [*map(mark, run.ghost)])
        for run in document.progress
    ]
    states = [state_facts(run.state) for run in document.progress]
    chosen = (document.title, document.recipe, document.settings, document.pinned, document.views)
    return data_facts(document.data), data_facts(document.revision.root), chosen, runs, states
