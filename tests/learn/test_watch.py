"""What the window is told about a run: its pace, its landscape and its frames."""

from dataclasses import replace

import numpy as np
import pytest

from slopewise.data.generators import GENERATORS, recipe_of
from slopewise.document.document import example
from slopewise.document.live import Live
from slopewise.learn.watch.landscape import Plane, landscapes
from slopewise.learn.watch.outlook import outlook_of
from slopewise.learn.watch.pace import Pace
from slopewise.learn.watch.snapshot import Curve

PLAYABLE = [name for name in GENERATORS if not name.startswith("empty") and name != "sine"]


def outlook(live):
    *_, last = outlook_of([run.progress.leg for run in live.frame().runs], None)
    return last


def seconds_to(pace, goal):
    done, seconds = 0.0, 0.0
    while done < goal:
        done, seconds = done + 0.005 * pace.speed(done), seconds + 0.005
    return seconds


@pytest.mark.parametrize("generator", PLAYABLE)
def test_each_example_has_about_ten_interesting_seconds_and_then_ends_soon(generator):
    live = Live.of(example(recipe_of(generator)))
    pace = Pace.through(outlook(live).horizon)
    live.go_to(10**12)
    assert seconds_to(pace, pace.horizon) == pytest.approx(10, abs=0.2)
    assert 8 < seconds_to(pace, live.done) < 20


def test_the_interesting_part_holds_nearly_all_of_the_fall_in_loss():
    live = Live.of(example(recipe_of("overlapping")))
    found, start = outlook(live), live.frame().runs[0].score.loss
    live.go_to(int(found.horizon))
    left = (live.frame().runs[0].score.loss - found.least_cost) / (start - found.least_cost)
    assert 1e-4 < left < 0.01


def surveyed(generator, points):
    live = Live.of(example(recipe_of(generator, points=points, features=1)))
    plane = Plane.of_weights(outlook(live).anchor, (0, 1))
    problem = live.frame().runs[0].problem
    return problem, landscapes(problem, plane, np.full(2, -4.0), np.full(2, 4.0))


def test_a_large_logistic_landscape_comes_rough_and_ends_exact():
    problem, steps = surveyed("overlapping", 12_000)
    first, *_, last = filter(None, steps)
    assert (first.estimated, first.final, last.estimated, last.final) == (True, False, False, True)
    assert first.costs.values.size < last.costs.values.size
    margins = problem.design.x @ (4, -4) * (2 * problem.design.y - 1)
    assert last.costs.values[-1, 0] == pytest.approx(np.logaddexp(0, -margins).mean(), rel=1e-12)


def test_a_squared_landscape_never_looks_at_the_examples(monkeypatch):
    problem, steps = surveyed("line", 50_000)
    monkeypatch.delattr("slopewise.learn.problem.summed_loss")
    (only,) = steps
    residuals = problem.design.x @ (4, -4) - problem.design.y
    assert only.costs.values[-1, 0] == pytest.approx(np.mean(residuals**2) / 2, rel=1e-12)


def test_a_curve_that_grew_frame_by_frame_is_the_whole_curve():
    live = Live.of(example(recipe_of("line")).with_options(method="sgd", tolerance=0))
    for position in (3, 4, 300, 120, 2000):
        live.go_to(position)
        (run,) = live.frame().runs
        whole = Curve.of(run.progress.marks, run.problem)
        assert np.allclose(run.curve.table, whole.table, rtol=1e-14, atol=0, equal_nan=True)


def test_the_marked_softmax_optimum_is_the_one_that_the_run_reaches():
    live = Live.of(example(recipe_of("overlapping", classes=4)))
    anchor = outlook(live).anchor
    live.go_to(10**12)
    assert live.frame().runs[0].theta.ravel() == pytest.approx(anchor, abs=1e-4)


def test_a_race_saved_in_mid_stride_reopens_where_each_run_stood():
    document = example(recipe_of("line")).with_options(tolerance=0)
    document = replace(document, pinned=(document.settings.changed(method="sgd"),))
    live = Live.of(document)
    for _ in range(20):
        live.player.advance(10**9)
    steps = [run.state.step for run in live.frame().runs]
    assert steps[1] < 100 * steps[0]  # SGD is still on its way to the same moment
    again = Live.of(replace(document, progress=live.frame().progress))
    assert [run.state.step for run in again.frame().runs] == steps
