"""The run as a GIF or a video."""

import sys
from dataclasses import replace
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from slopewise.data.errors import InputError
from slopewise.data.generators import recipe_of
from slopewise.document.document import example
from slopewise.document.live import Live
from slopewise.document.playthrough import played
from slopewise.ui.export import export_picture
from slopewise.ui.export.gif import Gif
from slopewise.ui.export.schedule import paced, stops_of

SIZE = (480, 360)


def finished(generator="line", **options):
    return played(
        replace(example(recipe_of(generator)).with_options(**options), views=("data-2d",))
    )


def frames_of(path):
    with Image.open(path) as image:
        found = [
            (np.asarray(frame.convert("RGB")).astype(int), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]
    return zip(*found, strict=True)


def unlike(pixels, others):
    return (np.abs(pixels - others).max(axis=2) > 60).sum()


def still_of(document, folder):
    export_picture(document, folder / "still.png", SIZE)
    with Image.open(folder / "still.png") as image:
        return np.asarray(image).astype(int)


def stops(document, horizon):
    return list(stops_of(document, horizon, 20))[-1]


def test_a_gif_moves_and_ends_on_the_finished_run(qapp, tmp_path):
    document = replace(finished(steps=3), views=("data-2d", "loss-2d"))
    export_picture(document, tmp_path / "run.gif", SIZE)
    frames, durations = frames_of(tmp_path / "run.gif")
    still = still_of(document, tmp_path)
    assert frames[0].shape == (360, 480, 3)
    assert len(frames) > 20
    assert all((a != b).any() for a, b in pairwise(frames))
    assert unlike(frames[-1], still) < 10
    assert unlike(frames[0], still) > 500
    assert durations[-1] >= 2500
    assert all((frame[:24] == frames[0][:24]).all() for frame in frames)  # the titles never flicker
    assert (frames[-1][(still == 255).all(axis=2)] == 255).all()


def test_a_gif_of_few_colours_is_exact(tmp_path):
    random = np.random.default_rng(0)
    colors = random.integers(0, 256, (200, 4), np.uint8)
    sent = [colors[random.integers(0, 200, (30, 40))]]
    for top, left in ((0, 0), (20, 31), (7, 9), (30, 40)):  # the last changes nothing
        sent.append(sent[-1].copy())
        sent[-1][top : top + 10, left : left + 9] = colors[top]
    gif = Gif(tmp_path / "a.gif", 20)
    gif.choose_palette(sent)
    for length, pixels in enumerate(sent, 1):
        gif.add(pixels, length)
    gif.close()
    frames, durations = frames_of(tmp_path / "a.gif")
    assert np.array_equal(frames, np.array(sent)[..., :3])
    assert durations == (50, 100, 150, 200, 250)


def test_a_video_ends_on_the_finished_run_in_its_true_colours(qapp, tmp_path):
    document = replace(finished(method="exact"), views=("data-2d", "loss-2d"))
    export_picture(document, tmp_path / "run.mp4", SIZE)
    with av.open(tmp_path / "run.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    still = still_of(document, tmp_path)
    assert np.abs(frames[-1] - still).mean() < 3
    assert unlike(frames[0], still) > unlike(frames[-1], still) + 500


def test_without_the_extra_a_video_is_refused_with_the_remedy(qapp, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match="pip install av"):
        export_picture(finished(), tmp_path / "run.mp4", SIZE)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10**12), st.floats(0, 1), st.sampled_from([1, 32]))
def test_any_run_is_shown_in_order_to_its_end_within_thirteen_seconds(steps, share, step):
    total = steps * step
    done = paced(total, share**8 * total, step, 20)
    assert done == sorted(done)
    assert done[-1:] == [total] * bool(total)
    assert len(done) <= 13 * 20


def test_the_first_steps_are_each_shown_and_the_whole_takes_ten_seconds():
    found = stops(finished(steps=500, tolerance=0), 500)
    assert [position for position, _ in found[:8]] == list(range(1, 9))
    assert found[0][1] >= 7
    assert found[-1][0] == 500
    assert sum(frames for _, frames in found) == pytest.approx(200, abs=10)


def test_a_perceptron_stops_at_each_mistake():
    document = finished("margin", model="perceptron")
    end, live = document.progress[0].state, Live.of(document)
    updates = []
    for step in range(end.step + 1):
        live.go_to(step)
        updates.append(live.updates)
    mistakes = (np.flatnonzero(np.diff(updates)) + 1).tolist()
    assert len(mistakes) > 5
    assert [position for position, _ in stops(document, end.updates)] == [*mistakes, end.step]


def test_a_race_goes_on_until_its_last_run_ends():
    document = example(recipe_of("line")).with_options(method="sgd", steps=50, tolerance=0)
    race = played(replace(document, pinned=(document.settings.changed(method="batch"),)))
    assert stops(race, 100)[-1][0] == 50 * len(document.data)


def test_the_local_model_sweeps_evenly():
    assert stops(finished("sine", model="local"), 1) == [(k, 1) for k in range(1, 201)]
