"""Seeded example data. A generator is a function and a row in `GENERATORS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final

import numpy as np
from numpy.random import Generator as Random

from slopewise.data.dataset import Dataset, Floats, default_names
from slopewise.data.limits import MAX_CLASSES

CLASS_NAMES: Final = tuple("ABCDEFGHIJ"[:MAX_CLASSES])


@dataclass(frozen=True)
class Recipe:
    generator: str
    points: int = 100
    features: int = 2
    noise: float = 0.3
    separation: float = 2.0
    outliers: float = 0.0  # a share of the points
    classes: int = 2
    seed: int = 1


@dataclass(frozen=True)
class Generator:
    title: str
    make: Callable[[Recipe, Random], tuple[Floats, Floats]]
    has_classes: bool
    controls: tuple[str, ...]  # the fields of a recipe that it uses
    defaults: Mapping[str, Any] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # that show it at its best
    least_features: int = 1
    names: tuple[str, ...] = ()  # of the features, then of the target
    class_names: tuple[str, ...] = CLASS_NAMES


def _box(recipe: Recipe, random: Random) -> Floats:
    return random.uniform(-3, 3, (recipe.points, recipe.features))


def _noisy(y: Floats, recipe: Recipe, random: Random) -> Floats:
    y += random.normal(0, recipe.noise, y.shape)
    return y


def _over_and_over(rows: Floats, recipe: Recipe) -> Floats:
    """`np.resize` would take seconds over millions, and hold up the window all the while."""
    return rows.take(np.arange(recipe.points) % len(rows), axis=0)


def _in_turn(recipe: Recipe, classes: int) -> Floats:
    return _over_and_over(np.arange(classes, dtype=np.float64), recipe)


def _line(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    x = _box(recipe, random) + 2
    return x, _noisy(1 + x @ np.array([0.8, -0.5, 0.3])[: recipe.features], recipe, random)


def _curve(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    x = _box(recipe, random)
    bend = np.array([-0.4, 0.25, 0.1])[: recipe.features]
    return x, _noisy(3 + 0.7 * x[:, 0] + (x * x) @ bend, recipe, random)


def _sine(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    x = _box(recipe, random)
    return x, _noisy(np.sin(1.5 * x[:, 0]) + np.cos(x[:, 1:]).sum(axis=1), recipe, random)


def _noisy_plane(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    x = random.standard_normal((recipe.points, recipe.features))
    return x, _noisy(x @ np.ones(recipe.features), recipe, random)


def _houses(_recipe: Recipe, _random: Random) -> tuple[Floats, Floats]:
    sizes_and_bedrooms = np.array([[2104.0, 3], [1416, 3], [1536, 3], [852, 2]])
    return sizes_and_bedrooms, np.array([400.0, 232, 315, 178])


def _two_clouds(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    y = (np.arange(recipe.points) >= recipe.points // 2).astype(np.float64)
    x = random.normal(0, recipe.noise, (recipe.points, recipe.features))
    x += ((2 * y - 1) * recipe.separation)[:, None]
    return x, y


def _margin(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    normal = np.array([0.8, 0.6, 0.5])[: recipe.features]
    normal /= np.linalg.norm(normal)
    x, y = 0.8 * _box(recipe, random), _in_turn(recipe, 2)
    across = x @ normal
    x += np.outer((2 * y - 1) * (np.abs(across) + recipe.separation / 2) - across + 1, normal)
    return x, y


def _blobs(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    k = np.arange(recipe.classes)
    angles = 2 * np.pi * k / recipe.classes + 3.8
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0.5 * np.cos(2 * angles + k)])
    centres = ring * recipe.separation / (2 * np.sin(np.pi / recipe.classes))
    if recipe.features == 1:
        centres = ((k - k.mean()) * recipe.separation)[:, None]
    y = _in_turn(recipe, recipe.classes)
    x = _over_and_over(centres[:, : recipe.features] + 0.5, recipe)
    return _noisy(x, recipe, random), y


def _xor(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    corners = np.array([[1.0, 1, 0], [1, -1, 0], [-1, -1, 0], [-1, 1, 0]]) * recipe.separation / 2
    x = _over_and_over(corners[:, : recipe.features], recipe)
    return _noisy(x, recipe, random), _in_turn(recipe, 2)


def _circles(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    x, y = random.standard_normal((recipe.points, recipe.features)), _in_turn(recipe, 2)
    x *= ((0.8 + (1 - y) * recipe.separation) / np.linalg.norm(x, axis=1))[:, None]
    return _noisy(x, recipe, random), y


def _moons(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    angle, y = random.uniform(0, np.pi, recipe.points), _in_turn(recipe, 2)
    x = np.zeros((recipe.points, recipe.features))
    x[:, 0] = (2 * y - 1) * (2 * np.cos(angle) - 1)
    x[:, 1] = (2 * y - 1) * (2 * np.sin(angle) - 1 + recipe.separation / 2)
    return _noisy(x, recipe, random), y


def _far_point(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    y = _in_turn(recipe, 2)
    x = (2 + 3 * y + np.linspace(-1.2, 1.2, recipe.points))[:, None]
    x[-1], y[-1] = 6 + 8 * recipe.separation, 1
    return _noisy(x, recipe, random), y


_WORDS: Final = {  # the mean count in ordinary mail, and in spam
    "free": (0.2, 1.3),
    "meeting": (1.0, 0.15),
    "winner": (0.03, 0.6),
    "offer": (0.3, 1.1),
    "thanks": (1.1, 0.4),
    "click": (0.2, 1.0),
    "project": (0.9, 0.2),
    "the": (6.0, 6.0),
}


def _mail(recipe: Recipe, random: Random) -> tuple[Floats, Floats]:
    y = (random.random(recipe.points) < 0.4).astype(np.float64)
    means = np.array(list(_WORDS.values())).T[y.astype(np.intp)]
    return random.poisson(means).astype(np.float64), y


def _nothing(recipe: Recipe, _random: Random) -> tuple[Floats, Floats]:
    return np.empty((0, recipe.features)), np.empty(0)


_NUMBERS = ("points", "features", "noise", "outliers", "seed")
_CLASSES = ("points", "features", "noise", "separation", "outliers", "seed")
_AS_IN_THE_NOTES = {"bias": False, "scale": False, "cost": "sum", "init": "random"}

GENERATORS: Final = {
    "line": Generator("Line or plane", _line, False, _NUMBERS, {"features": 1, "noise": 0.5}),
    "curve": Generator(
        "Curve", _curve, False, _NUMBERS, {"features": 1, "points": 40}, {"degree": 2}
    ),
    "sine": Generator(
        "Sine", _sine, False, _NUMBERS, {"features": 1, "noise": 0.2}, {"model": "local"}
    ),
    "noisy-plane": Generator(
        "The noisy plane",
        _noisy_plane,
        False,
        _NUMBERS,
        {"points": 1000, "noise": 0.1},
        {**_AS_IN_THE_NOTES, "seed": 8},
    ),
    "houses": Generator("The four houses", _houses, False, (), names=("size", "bedrooms", "price")),
    "two-clouds": Generator(
        "Two clouds",
        _two_clouds,
        True,
        _CLASSES,
        {"points": 400, "features": 3, "noise": 1.0, "separation": 1.8, "seed": 26},
        {**_AS_IN_THE_NOTES, "model": "perceptron", "scale": None, "seed": 6},
    ),
    "margin": Generator(
        "Separable, with a margin",
        _margin,
        True,
        ("points", "features", "separation", "outliers", "seed"),
        {"separation": 0.5, "points": 80},
        {"model": "perceptron"},
    ),
    "overlapping": Generator(
        "Overlapping",
        _blobs,
        True,
        (*_CLASSES, "classes"),
        {"noise": 1.0, "separation": 3.0, "points": 120, "seed": 4},
        {"init": "random", "seed": 6},
    ),
    "xor": Generator(
        "XOR",
        _xor,
        True,
        _CLASSES,
        {"points": 120, "noise": 0.65, "separation": 2.4, "seed": 14},
        {"degree": 2},
        2,
    ),
    "circles": Generator(
        "Circles",
        _circles,
        True,
        _CLASSES,
        {"points": 120, "noise": 0.45, "separation": 1.5, "seed": 16},
        {"degree": 2},
    ),
    "moons": Generator(
        "Moons",
        _moons,
        True,
        _CLASSES,
        {"points": 150, "noise": 0.5, "separation": 1.0, "seed": 11},
        {"degree": 3},
        2,
    ),
    "outlier": Generator(
        "One far point",
        _far_point,
        True,
        ("points", "noise", "separation", "seed"),
        {"points": 16, "features": 1, "noise": 0.1, "separation": 3.0},
        {"model": "linear"},
    ),
    "mail": Generator(
        "Word counts (made up)",
        _mail,
        True,
        ("points", "seed"),
        {"points": 600},
        names=(*_WORDS, "mail"),
        class_names=("ordinary", "spam"),
    ),
    "empty": Generator("Empty canvas: classes", _nothing, True, ("features",)),
    "empty-numbers": Generator(
        "Empty canvas: numbers", _nothing, False, ("features",), {"features": 1}
    ),
}

# Each control's least and greatest value.
RECIPE_RANGES: Final[dict[str, tuple[float, float]]] = {
    "points": (2, 10_000_000),
    "features": (1, 3),
    "noise": (0, 3),
    "separation": (0, 6),
    "outliers": (0, 0.3),
    "classes": (2, MAX_CLASSES),
    "seed": (0, 2**31 - 1),
}


def recipe_of(generator: str, **changes: Any) -> Recipe:
    return replace(Recipe(generator), **{**GENERATORS[generator].defaults, **changes})


def generate(recipe: Recipe) -> Dataset:
    generator, random = GENERATORS[recipe.generator], np.random.default_rng(recipe.seed)
    x, y = generator.make(recipe, random)
    count = recipe.classes if "classes" in generator.controls else 2
    if strays := round(recipe.outliers * len(y)):
        rows = random.choice(len(y), strays, replace=False)
        if generator.has_classes:
            y[rows] = (y[rows] + random.integers(1, count, strays)) % count
        else:
            y[rows] += random.choice([-1, 1], strays) * random.uniform(2, 4, strays) * y.std()
    target = "class" if generator.has_classes else "y"
    *names, target = generator.names or (*default_names(x.shape[1]), target)
    classes = generator.class_names[:count] if generator.has_classes else ()
    return Dataset(x, y, tuple(names), target, classes)
