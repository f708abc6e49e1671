"""The landscape, the timeline, the arithmetic and races."""

import numpy as np
import pytest
from PySide6.QtGui import QTextTable

from slopewise import fit
from slopewise.document.document import VIEWS
from slopewise.learn.algorithms import MODELS, OPTIMIZERS
from slopewise.learn.watch.surface import grid_of

DIGITS = {"rel": 3e-5, "abs": 2e-6}


def tables(app):
    """The columns of the step panel's tables, by title, as read off the screen."""
    found = {}
    for table in app.view("step-numbers").document().rootFrame().childFrames():
        assert isinstance(table, QTextTable)
        cells = [
            [table.cellAt(i, j).firstCursorPosition().block().text() for i in range(table.rows())]
            for j in range(1, table.columns())
        ]
        found.update(
            {
                " ".join(head.split()): np.array([number(cell) for cell in rest])
                for head, *rest in cells
            }
        )
    return found


def matrix(columns):
    return np.array([columns[name] for name in ("θ₀", "θ₁", "θ₂")])


def number(text):
    return float(text.replace("−", "-").rstrip(","))


def shown_rate(app, letter="α"):
    return number(app.view("step-numbers").toPlainText().split(f"{letter} = ")[1].split()[0])


@pytest.mark.parametrize("model", ["linear", "logistic", "perceptron", "svm"])
def test_a_calculator_gets_the_digits_of_a_stochastic_step(open_window, model):
    app = open_window("overlapping", model=model, method="sgd", l2=0)
    for _ in range(6):
        app.trigger("step")
        example = update = tables(app)
        score, y = update["old θ"] @ update["x"], example["y"][0]
        output, slope = {
            "linear": (score, score - y),
            "logistic": (1 / (1 + np.exp(-score)), 1 / (1 + np.exp(-score)) - y),
            "perceptron": (np.sign(score), -y * (y * score <= 0)),
            "svm": (np.sign(score), -y * (y * score < 1)),
        }[model]
        assert example["output h"][0] == pytest.approx(output, rel=1e-4, abs=2e-5)
        assert update["g"] == pytest.approx(slope * update["x"], rel=1e-4, abs=5e-5)
        stepped = update["old θ"] - shown_rate(app) * update["g"]
        assert update["new θ"] == pytest.approx(stepped, abs=2e-5)
        assert update["new θ"] == pytest.approx(app.run.theta[0], **DIGITS)
        assert ("Right, so no change." in app.view("step-numbers").toPlainText()) == (slope == 0)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_calculator_gets_the_digits_of_each_optimiser(open_window, optimizer):
    app = open_window("line", optimizer=optimizer, l2=0.1, scale=False)
    app.trigger("step", 3)
    update = kept = tables(app)
    x, theta = np.insert(app.data.x, 0, 1, axis=1), update["old θ"]
    assert update["Σ"] == pytest.approx((x @ theta - app.data.y) @ x, rel=1e-4, abs=5e-3)
    g = update["g"]
    assert g == pytest.approx(update["Σ"] / len(x) + 0.1 * theta * (0, 1), **DIGITS)
    v, r = kept.get("new v"), kept.get("new r")
    if v is not None:
        assert v == pytest.approx(0.9 * kept["old v"] + g * (0.1 if r is not None else 1), **DIGITS)
    direction = {
        "plain": lambda: g,
        "momentum": lambda: v,
        "nesterov": lambda: g + 0.9 * v,
        "adagrad": lambda: g / np.sqrt(kept["old r"] + g**2),
        "rmsprop": lambda: g / np.sqrt(r),
        "adam": lambda: v / (1 - 0.9**3) / np.sqrt(r / (1 - 0.999**3)),
    }[optimizer]()
    assert update["new θ"] == pytest.approx(theta - shown_rate(app) * direction, **DIGITS)


@pytest.mark.parametrize(
    ("notation", "generator", "letter", "weight", "sign"),
    [("error", "line", "ε", "w", -1), ("likelihood", "overlapping", "α", "θ", 1)],
)
def test_another_notation_shows_the_same_step(
    open_window, notation, generator, letter, weight, sign
):
    app = open_window(generator, cost="sum", rate=0.002)
    app.trigger("step")
    usual = tables(app)
    app.trigger(f"notation-{notation}")
    other, rate = tables(app), shown_rate(app, letter)
    assert rate == (0.001 if notation == "error" else 0.002)
    assert float(app.window.algorithm_panel.widgets["rate"].entry.text()) == rate
    assert other[f"new {weight}"] == pytest.approx(usual["new θ"])
    assert other[f"old {weight}"] + sign * rate * other["g"] == pytest.approx(
        usual["new θ"], **DIGITS
    )


def test_the_direct_methods_show_their_equations_in_the_users_units(open_window):
    app = open_window("houses", method="exact", scale=False)
    solution = tables(app)
    x = np.insert(app.data.x, 0, 1, axis=1)
    assert matrix(solution) == pytest.approx(x.T @ x)
    assert solution["Xᵀy"] == pytest.approx(app.data.y @ x)
    assert solution["θ"] == pytest.approx([77.4127, 0.2145, -41.0834])

    app = open_window("overlapping", method="newton", scale=False, init="zeros")
    app.trigger("step", 2)
    update = tables(app)
    solved = np.linalg.solve(matrix(update), update["g"])
    assert update["new θ"] == pytest.approx(update["old θ"] - solved, abs=1e-4)


@pytest.mark.parametrize("model", [name for name in MODELS if name != "local"])
@pytest.mark.parametrize("penalty", [{}, {"l1": 0.05, "l2": 0.2, "cost": "sum"}])
def test_the_landscape_is_the_runs_own_loss(open_window, model, penalty):
    app = open_window("overlapping", model=model, **penalty)
    landscape = app.scene.survey.landscape
    assert landscape.final
    places, costs = grid_of(landscape.costs.axes), landscape.costs.values.ravel()
    for node in (0, 777, len(places) - 1):
        start = landscape.model_at(places[node])[0].coefficients[0]
        run = fit(app.data.x, app.data.y, model=model, positive=1, init=start, steps=0, **penalty)
        assert costs[node] == pytest.approx(run.loss, rel=1e-9)


def test_hovering_the_landscape_previews_and_clicking_sets_the_start(open_window):
    app = open_window("line")
    canvas, where = app.view("loss-2d"), np.array([120.0, 60.0])
    app.hover("loss-2d", where)
    assert app.where("data-2d", app.scene.theme.warning).sum() > 100
    assert "J = " in app.window.views.panes["loss-2d"].caption.text()
    wanted = canvas.to_units(where)
    app.trigger("step")
    app.click("loss-2d", where)
    assert app.run.state.step == 0
    assert app.run.theta[0] == pytest.approx(wanted)


def test_scaling_makes_the_ravine_round(open_window):
    app = open_window("line", scale=False)

    def tilt():
        costs = app.scene.survey.landscape.costs.values
        return abs(costs[0, 0] + costs[-1, -1] - costs[0, -1] - costs[-1, 0]) / np.ptp(costs)

    assert tilt() > 0.3
    app.press("Scale the features")
    assert tilt() < 1e-9


def test_a_paused_picture_depends_only_on_the_step(open_window, opengl):
    app = open_window("overlapping", method="minibatch", optimizer="adam")
    app.window.views.arrange(VIEWS)
    app.trigger("step", 9)
    theta, pictures = app.run.theta, [app.look(view) for view in VIEWS]
    app.finish()
    app.seek(9)
    assert np.array_equal(app.run.theta, theta)
    for view, picture in zip(VIEWS, pictures, strict=True):
        assert np.array_equal(app.look(view), picture)


def test_scrubbing_shows_an_exact_step_and_a_change_there_branches(open_window):
    app = open_window("line", method="sgd", steps=900, tolerance=0)
    app.finish()
    app.drag("timeline", (0.8, 0.5), (0.4, 0.5))
    step = app.run.state.step
    assert 200 < step < 500
    same = fit(app.data.x, app.data.y, method="sgd", steps=step, tolerance=0)
    assert app.run.model.coefficients[0].tolist() == same.coefficients
    app.click("data-2d", (0.4, 0.1))
    assert (app.scene.frame.furthest, app.run.ghost.steps[-1]) == (step, 900)
    count = len(app.data)
    app.trigger("step-back")
    assert len(app.data) == count - 1
    app.trigger("restart")
    assert len(app.data) == count


def test_a_race_is_fair_and_each_run_has_its_colour(open_window):
    app = open_window("line", init="random")
    app.playback.set_speed(0.5)
    app.window.menus.actions["race-methods"].trigger()
    app.trigger("step")
    app.seek(0)
    starts = [run.model.coefficients for run in app.scene.runs]
    assert np.array(starts) == pytest.approx(np.array(starts[:1] * 3))
    app.trigger("step")
    assert [run.state.step for run in app.scene.runs] == [1, 4, 100]
    for index in range(3):
        for view in ("data-2d", "loss-2d", "timeline"):
            assert app.where(view, app.scene.theme.run_color(index)).any()
    app.finish()
    assert [entrant.cells[-1].text() for entrant in app.window.inspector.race.entrants[:3]] == [
        "converged"
    ] * 3


def test_a_pinned_run_keeps_its_settings(open_window):
    app = open_window("line", rate=0.1)
    app.key("P")
    app.type_into(app.window.algorithm_panel.widgets["rate"].entry, "0.7")
    assert [run.rule.descent.rate for run in app.scene.runs] == [0.7, 0.1]
    assert [each.name.text() for each in app.window.inspector.race.entrants[:2]] == [
        "α 0.7",
        "α 0.1",
    ]


def test_the_models_of_a_race_move_while_it_plays_slowly(open_window):
    app = open_window("line")
    app.playback.set_speed(8)
    app.window.menus.actions["race-rates"].trigger()

    def drawn_at_their_latest_steps():
        assert len(app.scene.runs) == 3
        assert app.run.state.step >= 6
        assert not app.run.ending
        for drawn, run in zip(app.scene.models, app.scene.runs, strict=True):
            recent = run.path[-4:]
            assert (recent.min(axis=0) <= drawn.theta[0]).all()
            assert (drawn.theta[0] <= recent.max(axis=0)).all()

    # On a busy machine, one frame may bring many steps, and the glide then starts far back.
    app.qtbot.waitUntil(drawn_at_their_latest_steps, timeout=30_000)
    app.playback.pause()
    app.trigger("notation-error")
    assert app.scene.run_names == ["ε 0.1", "ε 0.0125", "ε 0.95"]


def test_long_numbers_never_need_sideways_scrolling(open_window):
    app = open_window()
    app.finish()
    assert np.abs(tables(app)["g"]).max() < 1e-4
    assert app.view("step-numbers").horizontalScrollBar().maximum() == 0
