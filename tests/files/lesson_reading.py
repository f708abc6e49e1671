"""Ties a lesson's prose to what its scenes really do.

A check quotes a phrase from a page. The figures in the phrase are read from the quotation itself,
so the text and its check cannot drift apart, and a figure that no check quotes is found out.
"""

import re
from dataclasses import replace
from decimal import Decimal

import numpy as np

from slopewise.data.edits import Edit
from slopewise.document.live import Live
from slopewise.document.outcome import outcome
from slopewise.files.lessons.lesson import PARTS

_FIGURE = re.compile(r"(?<![\w.^])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-\d+)?(?:%| million)?")
_FORMULA = re.compile(r"\$\$.+?\$\$|\$.+?\$")
_CODE = re.compile(r"^    .*$|`[^`]*`", re.MULTILINE)
_ALGEBRA = {"0", "1", "2", "-1", "-2"}  # in a formula these are notation, not measurements


def value_of(figure):
    """The number, and half a unit of its last digit."""
    digits = figure.replace("−", "-").replace(",", "").removesuffix("%").removesuffix(" million")
    factor = 0.01 if figure.endswith("%") else 1e6 if figure.endswith("million") else 1
    half = 0.5 * 10.0 ** Decimal(digits).as_tuple().exponent
    return float(digits) * factor, half * factor * (1 + 1e-9)


class Reading:
    """One page, being checked."""

    def __init__(self, page):
        self.page, self.document = page, page.setup.document()
        self.data, self.settings = self.document.data, self.document.settings
        whole = " ".join(_CODE.sub("", getattr(page, part)) for part in PARTS)
        self.text = " ".join(whole.split())
        self._quoted = set()

    def _quote(self, phrase):
        assert phrase in self.text, f"“{self.page.title}” does not say “{phrase}”"
        start = self.text.index(phrase)
        self._quoted |= set(range(start, start + len(phrase)))
        inside = (
            m for m in _FIGURE.finditer(self.text) if start <= m.start() < start + len(phrase)
        )
        return [match[0] for match in inside]

    def given(self, phrase):
        """The figures that the reader is told to use."""
        values = [value_of(figure)[0] for figure in self._quote(phrase)]
        return values[0] if len(values) == 1 else values

    def says(self, phrase, *measured):
        """Each figure is its measurement, rounded to the digits shown."""
        for figure, actual in zip(self._quote(phrase), measured, strict=True):
            value, slack = value_of(figure)
            assert abs(actual - value) <= slack, f"“{phrase}”, but it is {actual}"

    def about(self, phrase, *measured):
        """Each figure is within a twentieth of its measurement."""
        for figure, actual in zip(self._quote(phrase), measured, strict=True):
            assert abs(actual / value_of(figure)[0] - 1) < 0.05, f"“{phrase}”, but it is {actual}"

    def holds(self, phrase, truth):
        assert not self._quote(phrase), f"“{phrase}” has figures: use `says`"
        assert truth, f"“{phrase}” is untrue"

    def unchecked(self):
        in_formulae = {i for m in _FORMULA.finditer(self.text) for i in range(*m.span())}
        return [
            self.text[max(0, match.start() - 25) : match.end() + 15]
            for match in _FIGURE.finditer(self.text)
            if match.start() not in self._quoted
            and not (match.start() in in_formulae and match[0] in _ALGEBRA)
        ]

    def variant(self, edit=None, recipe=None, **options):
        setup = self.page.setup
        document = self.document
        if recipe:
            document = replace(setup, source=replace(setup.source, **recipe)).document()
        if edit:
            document = replace(document, revision=document.revision.edited(Edit(**edit)))
        return document.with_options(**options)

    def end(self, at=None, **changes):
        """The result of playing to the end."""
        return outcome(self.variant(**changes), at)

    def frame(self, position, **changes):
        live = Live.of(self.variant(**changes))
        live.go_to(position)
        return live.frame()

    def at(self, step, **changes):
        return self.frame(step, **changes).runs[0]

    def by_hand(self, *weights):
        assert "hand" in self.page.setup.controls
        return self.at(0, init=weights)

    def curvatures(self, **options):
        """The Hessian's eigenvalues for the mean squared error, computed here from the data."""
        x, settings = self.data.x, self.settings.changed(**options)
        x = (x - x.mean(axis=0)) / x.std(axis=0) if settings.scaled else x
        x = np.column_stack([np.ones(len(x)), x]) if settings.bias else x
        return np.linalg.eigvalsh(x.T @ x / len(x))
