from itertools import product

import numpy as np
import pytest

from slopewise import fit
from slopewise.data.generators import GENERATORS, RECIPE_RANGES, generate, recipe_of

every_generator = pytest.mark.parametrize("name", GENERATORS)


def values(name, **changes):
    data = generate(recipe_of(name, **changes))
    return data.x.shape, data.x.tobytes(), data.y.tobytes()


@every_generator
def test_every_corner_of_the_controls_gives_sound_data(name):
    generator = GENERATORS[name]
    ranges = RECIPE_RANGES | {"points": (2, 51), "features": (generator.least_features, 3)}
    for corner in product(*(ranges[control] for control in generator.controls)):
        changes = dict(zip(generator.controls, corner, strict=True))
        data = generate(recipe_of(name, **changes))
        assert data.x.shape == (
            changes.get("points", len(data)),
            changes.get("features", data.features),
        )
        assert len(data.feature_names) == data.x.shape[1]
        assert np.isfinite(np.column_stack([data.x, data.y])).all()
        assert sum(data.class_counts) == len(data) * generator.has_classes


@every_generator
def test_a_recipe_decides_the_data_and_each_control_matters(name):
    assert values(name) == values(name)
    usual = recipe_of(name)
    for control in GENERATORS[name].controls:
        other = {"outliers": 0.2, "features": 2 + (usual.features == 2)}.get(control)
        assert values(name, **{control: other or getattr(usual, control) + 1}) != values(name)


@pytest.mark.parametrize("features", [1, 2, 3])
def test_the_margin_is_separable_whatever_the_seed(features):
    for seed in range(5):
        data = generate(recipe_of("margin", features=features, seed=seed))
        assert fit(data.x, data.y, model="perceptron").status == "converged"


def test_the_courses_examples_have_the_courses_distributions():
    plane = generate(recipe_of("noisy-plane", points=20_000))
    np.testing.assert_allclose(np.cov(plane.x.T), np.eye(2), atol=0.03)
    assert np.std(plane.y - plane.x.sum(axis=1)) == pytest.approx(0.1, 0.03)
    assert generate(recipe_of("two-clouds")).class_counts == (200, 200)
    clouds = generate(recipe_of("two-clouds", points=20_000))
    noise = clouds.x - 1.8 * (2 * clouds.y[:, None] - 1)
    np.testing.assert_allclose(noise.T @ noise / 20_000, np.eye(3), atol=0.03)


@pytest.mark.parametrize("name", ["line", "overlapping"])
def test_outliers_change_their_share_of_the_targets_and_nothing_else(name):
    clean, spoilt = (generate(recipe_of(name, points=100, outliers=share)) for share in (0, 0.1))
    assert np.array_equal(clean.x, spoilt.x)
    assert np.count_nonzero(clean.y != spoilt.y) == 10
