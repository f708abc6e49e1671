"""The examples do what they are there to show, and every algorithm learns on them untuned."""

import numpy as np
import pytest
from learn.cases import ALGORITHMS

from slopewise import fit
from slopewise.data.generators import GENERATORS, recipe_of
from slopewise.document.document import example
from slopewise.document.outcome import finish, outcome
from slopewise.learn.algorithms import MODELS
from slopewise.learn.optimum import Optimum, optimum_of

EXAMPLES = [name for name in GENERATORS if not name.startswith("empty")]


def result_of(name, **options):
    return outcome(example(recipe_of(name)).with_options(**options))


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_converges_without_a_note(name):
    result = result_of(name)
    assert (result.status, result.notes) == ("converged", [])
    assert result.steps < 40_000
    assert name == "outlier" or (result.r2 or result.accuracy) > 0.85


def test_two_clouds_start_astride_and_separate_after_several_updates():
    assert 0.3 < result_of("two-clouds", steps=0).accuracy < 0.7
    end = result_of("two-clouds")
    assert (end.wrong, 9 <= end.updates <= 15) == (0, True)


def test_the_margin_takes_some_twenty_updates():
    assert 10 <= result_of("margin").updates <= 30


def test_overlapping_classes_start_wrong_and_never_separate():
    assert result_of("overlapping", steps=0).accuracy < 0.6
    assert result_of("overlapping").wrong >= 5


def test_the_noisy_plane_starts_far_from_its_answer():
    assert np.linalg.norm(np.subtract(result_of("noisy-plane", steps=0).coefficients, 1)) > 3
    assert result_of("noisy-plane").coefficients == pytest.approx([1, 1], abs=0.01)


def test_a_far_point_breaks_least_squares_but_not_logistic_regression():
    assert result_of("outlier").wrong >= 3
    assert result_of("outlier", model="logistic").wrong == 0


@pytest.mark.parametrize("name", ["xor", "circles", "moons"])
def test_curved_classes_need_their_degree(name):
    assert result_of(name, degree=1).accuracy < result_of(name).accuracy - 0.05


def shortfall(document):
    """The status, and the share of what can be learnt that was not."""
    stage, end = finish(document)
    problem, theta = stage.problem, end.theta
    if stage.settings.model == "perceptron":
        pocket = stage.pocket(end)
        best = outcome(
            document.with_options(
                model="logistic", method="newton", optimizer="plain", steps=None, l2=1e-4, l1=0
            )
        )
        wrong = problem.losses(theta if pocket is None else pocket)[1]
        return end.status, (wrong - best.wrong) / problem.rows
    optimum = optimum_of(problem)
    least = optimum.cost if isinstance(optimum, Optimum) else optimum.least_cost
    return end.status, (problem.cost(theta) - least) / (problem.cost(0 * theta) - least)


@pytest.mark.parametrize("name", [*EXAMPLES, "four classes"])
def test_every_algorithm_learns_with_its_defaults(name):
    recipe = recipe_of(name) if name in EXAMPLES else recipe_of("overlapping", classes=4)
    document = example(recipe)
    rows, weight = len(document.data), len(document.data) ** (document.settings.cost == "sum")
    for index, options in enumerate(ALGORITHMS):
        if MODELS[options["model"]].needs_classes and not document.data.classes:
            continue
        penalty = [{}, {"l2": 0.01 * weight}, {"l1": 0.003 * weight}][(index + len(name)) % 3]
        size = {"sgd": 1, "minibatch": 32}.get(options.get("method"), rows)
        steps = 100 if "schedule" in options else max(1500, 40_000 // size)
        status, left = shortfall(document.with_options(steps=steps, **options, **penalty))
        assert status != "diverged"
        assert left < (0.15 if options["model"] == "perceptron" else 0.05), (options, penalty)


@pytest.mark.parametrize("name", EXAMPLES)
def test_stochastic_methods_and_the_svm_converge_with_their_defaults(name):
    models = ("linear", "logistic", "svm") if GENERATORS[name].has_classes else ("linear",)
    for model in models:
        for method in ("sgd", "minibatch", "batch"):
            status = result_of(name, model=model, method=method).status
            separable = model == "logistic" and name in ("two-clouds", "margin", "outlier")
            assert status == ("no-optimum" if separable else "converged"), (model, method)


@pytest.mark.parametrize(
    ("options", "rate"),
    [({"schedule": "search", "model": "linear"}, 4), ({"optimizer": "adam"}, 0.3)],
)
def test_rounding_error_does_not_choose_the_default_rate(options, rate):
    for seed in range(60):
        random = np.random.default_rng(seed)
        x, y = random.normal(1, 3, 100), random.integers(0, 2, 100)
        assert fit(x, y, steps=1, **options).rate == rate
