"""The script's lines from the data to the features z, and from θ back to the user's units."""

from dataclasses import replace

import numpy as np

from slopewise.files.script.source import Source, array
from slopewise.learn.design import Design, Split
from slopewise.learn.settings import Settings
from slopewise.learn.summary import Summary, summarise


def add_split(source: Source, split: Split, settings: Settings) -> None:
    if held_out := len(split.test_rows):
        source.paragraph(
            f"# Hold out the test share: the {held_out:,} lowest draws.",
            f"draws = np.random.default_rng({settings.seed}).random(len(y))",
            f"kept = draws > np.sort(draws)[{held_out - 1}]",
            "x, y = x[kept], y[kept]",
        )
    if len(split.classes) < len(split.data.classes):
        source.paragraph(f"y = np.searchsorted({list(split.classes)}, y)  # the classes that occur")
    if split.outputs > 1:
        source.paragraph(f"y = np.eye({split.outputs})[y.astype(int)]  # a column for each class")


def add_expansion(source: Source, design: Design) -> None:
    basis, bias = design.basis, design.basis.bias
    lines = _standardised("x", "shift", "scale", bias, design.split.summary) * design.scaled
    if basis.degree == 1:
        lines.append("z = np.column_stack([np.ones(len(x)), x])" if bias else "z = x")
    else:
        source.itertools.add("combinations_with_replacement")
        lines += [
            "terms = [  # each lists the features that it multiplies",
            "    term",
            f"    for power in range({'' if bias else '1, '}{basis.degree + 1})",
            "    for term in combinations_with_replacement(range(x.shape[1]), power)",
            "]",
            "z = np.column_stack([x[:, list(term)].prod(axis=1) for term in terms])",
        ]
        if design.scaled:
            size = len(basis.live)
            plain = replace(basis, centre=np.zeros(size), spread=np.ones(size))
            powers = summarise(plain.expand(design.split.x)[:, int(bias) :])
            lines += _standardised("z[:, 1:]" if bias else "z", "centre", "spread", bias, powers)
    if dead := np.flatnonzero(~basis.live_columns).tolist():
        lines.append(f"z[:, {dead}] = 0  # a constant column only repeats the bias")
    source.paragraph(*lines)


def deviations(name: str, summary: Summary) -> str:
    """Code for what each column is divided by."""
    is_usual = ~summary.constant & (summary.deviation > 1e-140)
    return f"{name}.std(axis=0)" if is_usual.all() else array(summary.divisor())


def _standardised(name: str, mean: str, size: str, bias: bool, summary: Summary) -> list[str]:
    if not bias:
        return [f"{size} = {deviations(name, summary)}", f"{name} = {name} / {size}"]
    return [
        f"{mean}, {size} = {name}.mean(axis=0), {deviations(name, summary)}",
        f"{name} = ({name} - {mean}) / {size}",
    ]


def add_way_back(source: Source, design: Design) -> None:
    if not design.scaled:
        source.paragraph("return theta")
        return
    bias, several = design.basis.bias, design.split.outputs > 1
    weights, intercept = ("theta[:, 1:]", "theta[:, 0]") if several else ("theta[1:]", "theta[0]")
    if design.basis.degree == 1 and bias:
        lines = [f"{weights} /= scale", f"{intercept} -= {weights} @ shift", "return theta"]
    elif design.basis.degree == 1:
        lines = ["return theta / scale"]
    elif not bias:
        lines = ["return theta / spread / [scale[list(term)].prod() for term in terms]"]
    else:
        lines = [
            f"{weights} /= spread",
            f"{intercept} -= {weights} @ centre",
            "place = {term: j for j, term in enumerate(terms)}",
            "unscaled = np.eye(len(terms))  # row j is term j, multiplied out",
            "for j, term in enumerate(terms[1:], 1):",
            "    f, rest = term[-1], unscaled[place[term[:-1]]]",
            "    unscaled[j] = -rest * shift[f] / scale[f]",
            "    for i in np.flatnonzero(rest):",
            "        unscaled[j, place[tuple(sorted((*terms[i], f)))]] += rest[i] / scale[f]",
            "return theta @ unscaled",
        ]
    source.paragraph("# Back to the data's own units.", *lines)
