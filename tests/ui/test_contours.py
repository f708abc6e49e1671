import numpy as np

from slopewise.ui.drawing.contours import level_lines, line_in_box


def test_a_straight_boundary_is_the_one_that_contourpy_finds():
    random, crossed = np.random.default_rng(0), 0
    for _ in range(300):
        axes = np.sort(random.normal(size=(2, 2)), axis=1)
        a, b, level = random.normal(size=3) * (random.random(3) < 0.9)
        values = np.add.outer(a * axes[0], b * axes[1])
        ours, theirs = line_in_box(axes, values, level), level_lines(axes, values, level)
        assert len(ours) == len(theirs)
        assert np.allclose(ours, theirs, atol=1e-12)
        crossed += len(ours)
    assert crossed > 50
