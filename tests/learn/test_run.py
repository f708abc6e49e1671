"""A run is a pure function of its data, settings and edits, however it is played."""

from dataclasses import replace

import numpy as np
import pytest
from learn.cases import ALGORITHMS, name_of, play, sample

from slopewise import fit
from slopewise.data.assemble import assemble
from slopewise.data.edits import Edit, Revision
from slopewise.document.document import Document
from slopewise.document.outcome import outcome
from slopewise.learn.race import Race
from slopewise.learn.run import Run
from slopewise.learn.settings import Settings, task_of

every_algorithm = pytest.mark.parametrize("options", ALGORITHMS, ids=name_of)


def revision_of(model, rows=23, classes=2):
    return Revision(assemble(*sample(model, rows, classes=classes), task=task_of(model)))


def bits(state):
    return state.theta.tobytes(), state.memory.tobytes(), state.counters.tobytes(), state.status


def step_by_step(run, until, seen):
    """Adds each state to `seen`, by its step."""
    seen[run.step] = run.state
    while run.step < until and not run.ended:
        seen[run.step] = play(run, run.step + 1)  # the key is read after the step
    return seen


def scrub(run, step):
    run.rewind_for(step)
    return play(run, step)


@every_algorithm
@pytest.mark.parametrize(
    "stopping", [{"tolerance": 0}, {}, {"stop": "change"}], ids=["never", "optimum", "change"]
)
def test_every_way_to_a_step_gives_the_same_bits(options, stopping):
    random = np.random.default_rng(len(name_of(options) + name_of(stopping)))
    model = options["model"]
    classes = 2 if model == "linear" else int(random.integers(2, 4))
    options = {
        "init": "random",
        "batch_size": 5,
        "l1": random.choice([0, 0.01]),
        **options,
        **stopping,
    }
    revision, settings = revision_of(model, classes=classes), Settings(**options)
    seen = step_by_step(Run.start(revision, settings), 560, {})
    last = max(seen)

    run = Run.start(revision, settings)
    while run.step < last:
        run.advance(min(last, run.step + random.integers(1, 90)), random.choice([1, 3, 10**9]))
        assert bits(run.state) == bits(seen[run.step])
    for step in [last, 0, *random.integers(0, last + 1, 8).tolist(), last]:
        assert bits(scrub(run, step)) == bits(seen[step])
        assert bits(Run.resume(run.progress).state) == bits(seen[step])
        assert run.previous() is None if step == 0 else bits(run.previous()) == bits(seen[step - 1])
    for step in (last, last // 3):
        result = fit(*sample(model, 23, classes=classes), **options, steps=step)
        expected = run.stage.predictor(seen[step].theta).coefficients
        assert (result.steps, np.ravel(result.coefficients).tolist()) == (
            step,
            expected.ravel().tolist(),
        )


def edited(revision, settings, random):
    data = revision.data
    row, point = np.array([random.integers(len(data))]), random.normal(0, 3, (1, 2))
    edits = [Edit(x=point, y=data.y[:1]), Edit(row), Edit(row, point)]
    changes = [
        {"scale": not settings.scaled},
        {"cost": "sum"},
        {"batch_size": int(random.integers(2, 9))},
        {"method": str(random.choice(settings.row.methods))},
        {"tolerance": float(random.choice([0, 1e-2]))},
        {"l2": 0.02},
        {"degree": min(settings.degree + 1, 3)},
        {"test_share": 0.2},
    ]
    if random.random() < 0.5:
        return revision.edited(edits[random.integers(3)]), settings
    return revision, settings.changed(**changes[random.integers(len(changes))])


@every_algorithm
def test_replay_holds_across_edits_and_branches(options):
    random = np.random.default_rng(ALGORITHMS.index(options))
    revision, settings = revision_of(options["model"]), Settings(batch_size=5, **options)
    run, probes = Run.start(revision, settings), random.normal(0, 2, (12, 2))
    seen = step_by_step(run, 250, {})
    for _ in range(9):
        if random.random() < 0.4:  # branch
            scrub(run, int(random.integers(max(1, run.step - 40), run.step + 1)))
            seen = {step: state for step, state in seen.items() if step <= run.step}
        before = run.stage.predictor(run.state.theta).scores(probes)
        run.change(*edited(run.stage.revision, run.stage.settings, random))
        after = run.stage.predictor(run.state.theta).scores(probes)
        np.testing.assert_allclose(after, before, 1e-9, 1e-9)
        step_by_step(run, run.step + random.integers(0, 40), seen)

    last = run.step
    for step in [*random.integers(0, last + 1, 25).tolist(), 0, last]:
        assert bits(scrub(run, step)) == bits(seen[step])
    scrub(run, 0)
    assert bits(play(Run.resume(run.progress), last)) == bits(seen[last])


def test_a_branch_leaves_the_old_future_as_a_ghost():
    revision, settings = revision_of("linear"), Settings(rate=0.01)
    run = Run.start(revision, settings)
    play(run, 50)
    old = run.marks
    scrub(run, 20)
    run.change(revision, settings.changed(rate=0.1))
    assert run.ghost == old[20:]
    assert [mark.state.step for mark in run.marks] == list(range(21))


def test_an_edit_wakes_a_run_that_had_converged():
    revision = revision_of("linear")
    run = Run.start(revision, Settings())
    play(run, 10**6)
    run.change(revision.edited(Edit(x=np.ones((1, 2)), y=np.array([30.0]))), Settings())
    assert not run.ended
    assert play(run, 10**6).status == "converged"
    data = run.stage.data
    expected = fit(data.x, data.y, method="exact").coefficients
    assert run.marks[-1].coefficients[0] == pytest.approx(expected, 1.01e-6)


@pytest.mark.parametrize("scale", [True, False])
def test_a_feature_that_becomes_constant_leaves_the_predictions_alone(scale):
    revision = Revision(assemble([[1, 5], [2, 5], [4, 5], [3, 9]], [1, 2, 4, 9]))
    run = Run.start(revision, Settings(scale=scale, degree=2))
    kept = revision.data.x[:3]
    before = run.stage.predictor(play(run, 20).theta).scores(kept)
    run.change(revision.edited(Edit(np.array([3]))), run.stage.settings)
    np.testing.assert_allclose(run.stage.predictor(run.state.theta).scores(kept), before)


def test_a_run_that_overflowed_can_be_edited():
    revision = revision_of("linear")
    run = Run.start(revision, Settings(rate=50, tolerance=0))
    assert play(run, 10**6).status == "diverged"
    far = revision.edited(Edit(x=np.array([[1e15, 0]]), y=np.ones(1)))
    run.change(far, Settings())
    assert play(run, 10**6).status == "converged"


def test_marks_stay_few_and_hold_the_runs_own_loss():
    run = Run.start(revision_of("linear"), Settings(method="sgd", tolerance=0, test_share=0.2))
    assert play(run, 10**7).step == 10**7
    assert len(run.marks) < 2300
    for mark in run.marks[::100]:
        assert mark.loss == pytest.approx(run.stage.problem.cost(mark.state.theta), 1e-14)
        assert mark.test_loss == run.held_out.score(mark.state.theta).loss


def test_a_run_can_stop_at_each_mistake():
    revision = Revision(assemble([1, 3], [0, 1]))
    run, updates = Run.start(revision, Settings(model="perceptron", order="file")), []
    while not run.ended:
        run.advance(10**6, 1)
        updates.append(run.state.updates)
    assert sorted(set(updates)) == list(range(1, 11))


@pytest.mark.parametrize("model", ["linear", "perceptron"])
def test_fit_carries_a_documents_run_on_to_the_same_end(model):
    document = Document(revision_of(model), Settings(model=model, method="sgd", steps=900))
    run = Run.start(document.revision, document.settings)
    play(run, 40)
    scrub(run, 7)
    assert outcome(replace(document, progress=(run.progress,))) == outcome(document)


def reach(race, position):
    while not race.has_reached(position):
        race.advance(position)


def race_of(**options):
    lead = Settings(init="random", batch_size=5, **options)
    rivals = [lead.changed(method="sgd", scale=False), lead.changed(method="minibatch", seed=9)]
    return Race.start(revision_of("linear"), lead, rivals)


def test_rivals_start_from_the_same_model():
    first, *others = (run.marks[0].coefficients for run in race_of().runs)
    np.testing.assert_allclose(others, [first, first])


def test_a_race_is_paced_by_examples_seen():
    race, seen = race_of(tolerance=0), {}
    positions = [1, 4, 5, 22, 23, 24, 28, 700, 20_011]
    for position in positions:
        reach(race, position)
        laps, place = divmod(position, 23)
        expected = [23 * laps, position, 23 * laps + place // 5 * 5]
        assert [run.state.examples for run in race.runs] == expected
        seen[position] = [bits(run.state) for run in race.runs]
    for position in [*positions[::-1], 700]:
        race.rewind_for(position)
        reach(race, position)
        assert [bits(run.state) for run in race.runs] == seen[position]
    assert race.after_steps(1) == 23 * (700 // 23 + 1)


def test_each_rival_ends_as_it_would_alone():
    race = race_of()
    reach(race, 10**9)
    start = race.lead.stage.predictor(race.lead.marks[0].state.theta)
    for run in race.runs:
        alone = Run.start(run.stage.revision, run.stage.settings, start)
        assert bits(play(alone, 10**9)) == bits(run.state)
        assert run.state.status == "converged"
    assert race.position == max(run.state.examples for run in race.runs)
