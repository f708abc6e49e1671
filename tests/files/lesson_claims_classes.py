"""What the lessons on classes say. Each function takes its lesson's pages."""

import math

import numpy as np
from scipy.optimize import nnls


def mistake_bound(data):
    """(R/γ)² for the widest margin, which is the distance from 0 to the hull of the y·x."""
    signed = np.column_stack([np.ones(len(data)), data.x]) * (2 * data.y[:, None] - 1)
    shares = nnls(np.vstack([signed.T, np.full(len(data), 1e4)]), [0, 0, 0, 1e4])[0]
    margin = np.linalg.norm(shares @ signed / shares.sum())
    return (np.linalg.norm(signed, axis=1).max() / margin) ** 2


def cut(end):
    level = 0 if end.log_likelihood is not None else 0.5
    return (level - end.coefficients[0]) / end.coefficients[1]


def perceptron(rule, clouds, bound, stray):
    rule.says("after 5 updates", rule.end().updates)
    rule.holds("none is wrong", rule.end().wrong == 0)

    clouds.says("400 points", len(clouds.data))
    clouds.says("At first 44%", 1 - clouds.at(0).score.accuracy)
    clouds.says("Just 11", clouds.end().updates)
    clouds.holds("put them all right", clouds.end().wrong == 0)

    table = []
    for gap in (bound.page.setup.source.separation, *bound.given("to 0.5, and to 0.1")):
        recipe = {"separation": gap}
        most = math.floor(mistake_bound(bound.variant(recipe=recipe).data))
        table += [gap, bound.end(recipe=recipe).updates, most]
        assert table[-2] <= most
    bound.says("| 2 | 5 | 39 | | 0.5 | 19 | 381 | | 0.1 | 55 | 4411 |", *table)

    middle = stray.data.x[stray.data.y == 1].mean(axis=0, keepdims=True)
    spoilt = stray.end(edit={"x": middle, "y": np.zeros(1)}, steps=50_000)
    stray.holds("let it finish", stray.end().status == "converged")
    stray.holds("It never rests", spoilt.status == "step-limit")


def xor(corners, lifted, saddle, ring):
    x, y = corners.data.x, corners.data.y
    corners.holds("orange when they differ", (y == (x[:, 0] != x[:, 1])).all())
    lines = np.random.default_rng(0).normal(size=(5000, 3))
    right = ((lines[:, :1] + lines[:, 1:] @ x.T > 0) == y).sum(axis=1)
    corners.says("Only 3", right.max())

    lifted.holds("made from the other two", (lifted.data.x[:, 2] == x.prod(axis=1)).all())
    lifted.says("in 2 updates", lifted.end().updates)
    lifted.holds("finds a plane", lifted.end().wrong == 0)

    saddle.holds("watch a line fail", saddle.end(steps=20_000).wrong > 20)
    end = saddle.end(degree=saddle.given("the degree to 2"))
    saddle.says("degree 2 adds", len(end.terms) / 3)
    largest = np.argmax(np.abs(end.coefficients))
    saddle.holds("The product", end.terms[largest].replace("·", "") == "x₁x₂")
    saddle.says("with −7.9", end.coefficients[largest])
    saddle.holds("no point is wrong", end.wrong == 0)

    ring.says("those of degree 2", ring.settings.degree)
    bias, _, _, first, cross, second = ring.end().coefficients
    ring.holds("Both get negative weights", max(first, second) < 0)
    ring.holds("a dome", bias > 0 and cross**2 < 4 * first * second)
    inputs, degree = map(int, ring.given("100 inputs, degree 2"))
    ring.says("5,151 weights", math.comb(inputs + degree, degree))


def outlier(squares, sigmoid, ignored):
    squares.says("classes 0 and 1", *np.unique(squares.data.y))
    squares.says("above 0.5", squares.at(1).model.cut)
    near, far = squares.end(), squares.end(recipe={"separation": squares.given("up to 3")})
    squares.holds("gets every point right", near.wrong == 0)
    squares.says("from 3.5 to 5.0, and 4 points", cut(near), cut(far), far.wrong)
    squares.holds("flattens the line", far.coefficients[1] < near.coefficients[1] / 3)
    squares.holds(
        "the old line says", np.dot(near.coefficients, [1, 30]) > 5 * squares.given("than 1")
    )

    bias, slope = sigmoid.given("(-7, 2)")
    run = sigmoid.by_hand(bias, slope)
    sigmoid.says("from 0 to 1", *run.model.outputs(np.array([[-50.0], [50]]))[:, 0])
    sigmoid.says("that is 3.5, and the loss is 0.09", -bias / slope, run.score.loss)
    reached = run.score.wrong == 0 and run.score.loss < sigmoid.given("below 0.1")
    sigmoid.holds("until no point is wrong", reached)

    recipe = {"separation": ignored.given("up to 3")}
    near, far = ignored.end(), ignored.end(recipe=recipe, at=[30])
    ignored.says("as good as 1", far.probabilities[0] ** 1e6)
    ignored.says("was at 3.48 and stays at 3.48", cut(near), cut(far))
    ignored.holds("with no point wrong", far.wrong == 0)


def logistic(likely, climb, newton, separable):
    likely.says("= 120", len(likely.data))
    likely.says("= -83.2", -likely.by_hand(0, 0, 0).score.loss)
    likely.says("is −19.8", -likely.end().loss)

    climb.about("about 880 steps", climb.end().steps)
    climb.says("7 points wrong", climb.end().wrong)

    end = newton.end()
    newton.says("Just 8", end.steps)
    errors = [np.abs(newton.at(k).model.coefficients - end.coefficients).max() for k in (5, 6, 7)]
    digits = -np.log10(np.maximum(errors, 1e-16))
    newton.holds("roughly doubles", (digits[1:] > 1.6 * digits[:-1]).all())

    end = separable.end()
    doubled = separable.at(0, init=2 * np.array(end.coefficients)).score.loss
    separable.holds("It raises it", end.wrong == 0 and doubled < end.loss)
    separable.holds("there is no optimum", end.status == "no-optimum")
    penalised = separable.end(l2=separable.given("$ to 1"))
    separable.holds("has a top again", penalised.status == "converged")


def spam(words, mistakes, own):
    words.says("600 messages", len(words.data))
    end = words.end()
    weights = dict(zip(end.terms[1:], end.scaled_coefficients[1:], strict=True))
    for_spam = [weights[word] for word in ("free", "winner", "offer", "click")]
    against = [weights[word] for word in ("meeting", "thanks", "project")]
    words.holds("*Free, winner, offer* and *click* speak for spam", min(for_spam) > 0)
    words.holds("*meeting, thanks* and *project* speak against", max(against) < 0)
    words.holds("the smallest weight", min(weights, key=lambda word: abs(weights[word])) == "the")
    words.holds("the commonest word", words.data.x.mean(axis=0).argmax() == 7)

    run = mistakes.at(mistakes.page.setup.step)
    mistakes.holds("has been trained", run.state.status == "converged")
    mistakes.says("on 420 messages", run.score.rows)
    mistakes.says("The other 180", run.test.rows)
    mistakes.says("right 58%", np.mean(mistakes.data.y == 0))
    mistakes.says("right on 92%", run.test.accuracy)
    mistakes.says("17 spams slip through and 10", run.confusion[1, 0], run.confusion[0, 1])

    own.says("test share to 0.3", words.settings.test_share)
