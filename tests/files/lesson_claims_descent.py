"""What the lessons on the neuron and on descent say. Each function takes its lesson's pages."""

from itertools import pairwise

import numpy as np


def weights(run):
    return run.model.coefficients[0]


def same(a, b):
    return np.allclose(a, b, rtol=1e-4)


def neuron(task, labels, by_hand, bias):
    slope = task.end().coefficients[1]
    high_left = {"x": np.full((3, 1), -1.0), "y": np.full(3, 4.5)}
    task.says("falls from 0.75", slope)
    task.holds("The line tips towards them", task.end(edit=high_left).coefficients[1] < slope - 0.2)

    x, y = labels.data.x, labels.data.y
    top = np.flatnonzero((y == 1) & (x[:, 1] > np.median(x[y == 1, 1])))
    relabelled = labels.end(edit={"rows": top, "y": np.zeros(len(top))})
    turns = [np.arctan2(*end.coefficients[1:]) for end in (labels.end(), relabelled)]
    labels.holds("the boundary swings round", abs(turns[0] - turns[1]) > 0.7)

    w = by_hand.given("$w = (1, 1)$")
    by_hand.says("all 60 points right", len(by_hand.data) - by_hand.by_hand(*w).score.wrong)
    doubled = by_hand.by_hand(*(2 * np.array(w))).score.wrong
    by_hand.holds("changes no sign", doubled == 0 < by_hand.at(0).score.wrong)

    slid = bias.by_hand(bias.given("$w_0 = -1$"), *bias.settings.init[1:])
    bias.holds("puts it in the gap", slid.score.wrong == 0 < bias.at(0).score.wrong)


def gradient_descent(cost, minus, loop, vectorised):
    x, y, end = cost.data.x, cost.data.y, cost.end()
    cost.says("1,000 points", len(y))
    cost.says("Close to $(1, 1)$", *end.coefficients)
    cost.says("$(0.996, 0.997)$", *np.linalg.lstsq(x, y)[0])
    cost.says("a cost of 4.72", end.loss)

    gaps = [np.linalg.norm(weights(minus.at(k)) - end.coefficients) for k in range(6)]
    for before, after in pairwise(gaps):
        minus.about("about 20% of the gap", 1 - after / before)

    start, rate = np.array(loop.settings.init), loop.settings.rate
    gradient = sum((start @ row - target) * row for row, target in zip(x, y, strict=True))
    loop.says("The sum is −2,522", gradient[0])
    loop.says(
        r"$-1.5 - 0.0002 \cdot (-2522) = -0.996$",
        *(start[0], rate, gradient[0], weights(loop.at(1))[0]),
    )

    for init in ((-1.5, 2), (30, -8), (0, 0)):
        vectorised.says("$(0.996, 0.997)$", *vectorised.end(init=init).coefficients)
    one_line = start - rate * x.T @ (x @ start - y)
    vectorised.holds("exactly the steps of the loop", same(weights(vectorised.at(1)), one_line))


def learning_rate(crawl, zigzag, diverge, limit):
    crawl.says(r"\alpha = 0.01", crawl.settings.rate)
    slow, quick = crawl.end(), crawl.end(rate=crawl.given("type 0.1"))
    crawl.says("a rate of 0.1", quick.rate)
    crawl.about("About 10 times sooner", slow.steps / quick.steps)
    crawl.about("350 steps instead of 3,600", quick.steps, slow.steps)

    def slope_changes(page, rate):
        return np.diff([weights(page.at(k, rate=rate))[1] for k in range(6)])

    zigzag.says(r"\alpha = 0.27", zigzag.settings.rate)
    changes = slope_changes(zigzag, zigzag.settings.rate)
    zigzag.holds("too steep and too flat by turns", (changes[1:] * changes[:-1] < 0).all())
    zigzag.holds("lower than the last", (np.diff(zigzag.at(50).curve.loss) < 0).all())
    zigzag.about("arrives in about 130 steps", zigzag.end().steps)

    diverge.says(r"\alpha = 0.3", diverge.settings.rate)
    losses = diverge.at(60).curve.loss
    diverge.holds("*higher* than the last", (np.diff(losses) > 0).all())
    diverge.says("grows by 9% a step", losses[-1] / losses[-2] - 1)
    ends = [diverge.end(rate=rate).status for rate in diverge.given("0.29 arrives, and 0.295")]
    diverge.holds("The edge is sharp", ends == ["converged", "diverged"])

    gentle, steep = limit.curvatures()
    limit.says(r"6.82$ across and $\lambda = 0.405", steep, gentle)
    limit.says("that is 0.293", 2 / steep)
    below, above = (slope_changes(limit, share / steep) for share in (0.5, 1.5))
    limit.holds("zigzag begins at half of it", below[0] * below[1] > 0 > above[0] * above[1])


def scaling(houses, ravine, centred, both):
    table = np.column_stack([houses.data.x, houses.data.y])
    houses.says(
        "| 2104 | 3 | 400 | | 1416 | 3 | 232 | | 1536 | 3 | 315 | | 852 | 2 | 178 |", *table.ravel()
    )
    houses.says(r"\alpha = 0.01", houses.settings.rate)
    houses.holds(
        "It explodes at once", houses.end().status == "diverged" and houses.end().steps < 5
    )
    curvatures = houses.curvatures()
    houses.says("a mere 8.4e-7", 2 / curvatures[-1])
    houses.about("150 million times", curvatures[-1] / curvatures[0])
    timid = houses.end(rate=houses.given("type 8e-7"))
    houses.holds("nothing arrives", timid.status == "step-limit" and timid.coefficients[0] > 200)

    gentle, steep = ravine.curvatures()
    ravine.says("differ 56 to 1", steep / gentle, 1)
    ravine.about("about 570 steps", ravine.end().steps)

    centred.says("mean size, 1.477", ravine.data.x.mean())
    centred.holds("has been subtracted", same(centred.data.x, ravine.data.x - ravine.data.x.mean()))
    gentle, steep = centred.curvatures()
    centred.says(r"\alpha = 1$", centred.settings.rate)
    centred.says("curvatures to 5.1", steep / gentle)
    centred.about("to about 65 steps", centred.end().steps)
    scaled = centred.end(scale=True)
    centred.says("Circles, and 1 step", scaled.steps)
    for curvature in centred.curvatures(scale=True):
        centred.says("exactly 1", curvature)
    centred.holds("line is the same", same(scaled.coefficients, centred.end().coefficients))

    both.says("nothing: −41.08", both.end().coefficients[2])
    both.about("about 150 steps", both.end().steps)
    both.holds("size and bedrooms rise together", np.corrcoef(both.data.x.T)[0, 1] > 0.7)


def stochastic(single, buzz, race, million):
    least = single.end(method="exact", schedule=None)
    single.says("all 200 examples", len(single.data))
    rises = np.diff(single.at(100).curve.loss) > 0
    single.says("first 100 steps, 47 go uphill", len(rises), rises.sum())
    single.holds("near the bottom before", single.at(199).score.loss < 1.5 * least.loss)

    def cloud(**options):
        return np.linalg.norm(buzz.at(4000, **options).path[-60:] - least.scaled_coefficients)

    def progress(**options):
        return buzz.at(30, **options).score.loss

    small = buzz.given("a rate of 0.02")
    buzz.says("back to 0.2", buzz.settings.rate)
    buzz.holds("a smaller cloud", cloud(rate=small) < cloud() / 2)
    buzz.holds("takes longer", progress(rate=small) > 2 * progress())
    decays = cloud(schedule="decay") < cloud() / 2
    buzz.holds("gets both", decays and progress(schedule="decay") < progress(rate=small) / 2)

    race.says("of 20 examples", race.page.setup.rivals[0].batch_size)
    batch, mini, sgd = race.frame(int(race.given("reads 200 examples"))).runs
    race.says("losses of 0.37 and 0.36", sgd.score.loss, mini.score.loss)
    race.holds("has taken one step", batch.state.step == 1)
    race.says("stands at 2.1", batch.score.loss)
    ends = [run.score.loss / least.loss - 1 for run in race.frame(10**6).runs]
    race.holds("only batch descent ends *at* the optimum", ends[0] < 1e-9 < 1e-5 < min(ends[1:]))

    million.says("1,000,000 examples", len(million.data))
    sgd, batch = million.frame(int(million.given("After 10,000 examples"))).runs
    best = million.end(method="exact", schedule=None).loss
    million.holds("of the least", sgd.score.loss < best * (1 + million.given("within 1%")))
    million.holds("batch descent has not moved", batch.state.step == 0)
