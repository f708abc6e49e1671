"""What the lessons on least squares say. Each function takes its lesson's pages."""

import math

import numpy as np
from scipy import stats


def misses(page):
    intercept, slope = page.end().coefficients
    return page.data.y - intercept - slope * page.data.x[:, 0]


def normal_equations(flat, derivative, singular):
    flat.says("(1.05, 0.75)", *flat.end().coefficients)
    flat.holds("what do the red misses add up to", abs(misses(flat).sum()) < 1e-3)
    flat.holds("add up to zero too", abs(misses(flat) @ flat.data.x[:, 0]) < 1e-3)

    derivative.holds("defeat descent", derivative.end().status == "step-limit")
    derivative.says("(77.41, 0.2145, -41.08)", *derivative.end(method="exact").coefficients)

    end, x = singular.end(), singular.data.x
    singular.holds("in every row", (x[:, 0] == x[:, 1]).all() and end.loss < 1e-20)
    design = np.column_stack([np.ones(3), x])
    singular.says("rank 2 of 3", np.linalg.matrix_rank(design), design.shape[1])
    singular.says("weights, $(1, 1)$", *end.coefficients[1:])
    off = singular.end(edit={"x": np.array([[1.0, 3]]), "y": np.array([4.0])})
    settled = [off, singular.end(l2=0.1)]
    singular.holds("settles the matter", end.notes and not any(each.notes for each in settled))


def squared_error(one, many, likelihood, wild):
    def within_a_deviation(page):
        return np.mean(np.abs(misses(page)) < misses(page).std())

    one.says("400 made-up points", len(one.data))
    one.says("Only 56.5%", within_a_deviation(one))
    one.says("would be 68%", math.erf(1 / math.sqrt(2)))
    one.holds("flat-topped", stats.kurtosis(misses(one)) < -1)

    # The sum of k flat pushes has the excess kurtosis −1.2/k; 400 points measure it to ±0.5.
    expected = -1.2 / many.given("**12** independent")
    many.holds("nearly Gaussian", abs(stats.kurtosis(misses(many)) - expected) < 0.5)
    many.says("Now 68%", within_a_deviation(many))

    end = likelihood.end()
    likelihood.says("(1.05, 0.75)", *end.coefficients)
    likelihood.says("= -21.3", stats.norm.logpdf(misses(likelihood), scale=end.sigma).sum())
    likelihood.says("= -21.3", likelihood.by_hand(*end.coefficients).score.log_likelihood)

    wild.says("among 30", len(wild.data))
    moved = {"rows": wild.data.x.argmax(axis=0), "y": np.array([wild.given("$y = 0$")])}
    slopes = (end.coefficients[1] for end in (wild.end(), wild.end(edit=moved)))
    wild.says("from 0.75 to 0.59", *slopes)


def overfitting(six, exam, ridge, lasso):
    top = int(six.given("at a time, to 5"))
    losses = [six.end(degree=degree).loss for degree in range(1, top + 1)]
    six.says("its loss is 0.28.", losses[0])
    six.says("Degree 2 catches the shape, at 0.057", 2, losses[1])
    six.says("Degree 5 has six", len(six.data) - 1)
    six.says("all and its loss is 0", losses[-1] * 1e9)
    six.holds("never raises it", (np.diff(losses) < 0).all())
    curve = six.end(at=np.linspace(0.4, 5, 50), degree=top).predictions
    six.holds("the swings between them", max(curve) > six.data.y.max() + 1)

    exam.says("these 20 points", 2 * exam.end().test_rows)
    top = int(exam.given("degree to 9"))
    ends = [exam.end(degree=degree) for degree in range(1, top + 1)]
    tests = [end.test_loss for end in ends]
    exam.says("0.49 for the line, 0.067 at degree 2", *tests[:2], 2)
    exam.says("272 at degree 9", tests[-1], top)
    exam.says("loss reaches 0", ends[-1].loss * 1e9)

    ridge.says("keep degree 9", ridge.settings.degree)
    ridge.says("down from 272", ridge.end().test_loss)
    ridge.says("*Test J* is 0.086", ridge.end(l2=ridge.given("_2 = 0.01")).test_loss)
    ridge.holds("A level line", np.ptp(ridge.end(at=[-2, 0, 2], l2=1e6).predictions) < 1e-3)

    chosen = np.array(lasso.end(l1=lasso.given("up to 0.01")).scaled_coefficients[1:])
    lasso.says("6 of the 9 weights", (chosen == 0).sum(), len(chosen))
    lasso.holds("only the lowest powers remain", chosen[:3].all())


def local_regression(lines, width, kept):
    line = lines.end(model="linear", method="exact")
    lines.says("= 0.02", line.r2)
    lines.says("have 0.92", lines.end().r2)

    width.says("the weight 0.61", math.exp(-1 / 2))
    width.says("it has 0.01", math.exp(-(width.given(r"$3\tau$") ** 2) / 2))
    huge, good, tiny = (width.end(tau=tau) for tau in width.given("10, 0.25 and 0.05"))
    width.says("test loss is 0.25", huge.test_loss)
    width.says("neighbours: 0.045", tiny.test_loss)
    width.says("it is 0.027", good.test_loss)
    ordinary = width.end(model="linear", method="exact").test_loss
    width.holds("ordinary regression is back", abs(huge.test_loss / ordinary - 1) < 0.05)

    crest = {"rows": np.flatnonzero(np.abs(kept.data.x[:, 0] - 1.05) < 0.5)}
    left = np.linspace(-3, -0.5, 20)
    before, after = kept.end(at=left).predictions, kept.end(at=left, edit=crest).predictions
    kept.holds("The left half does not stir", np.allclose(before, after, atol=1e-3))
    kept.says("all 120 points", len(kept.data))
