"""The script while it is being put together."""

import textwrap
from dataclasses import dataclass, field

from slopewise.data.dataset import Floats


@dataclass
class Source:
    """Constants and helpers, then one function of x and y."""

    name: str = "train"
    prints: str = "the coefficients in the data's own units"
    remarks: list[str] = field(default_factory=list)
    itertools: set[str] = field(default_factory=set)
    constants: list[str] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def constant(self, name: str, value: object, meaning: str = "") -> None:
        self.constants.append(f"{name} = {value!r}" + (f"  # {meaning}" if meaning else ""))

    def helper(self, text: str) -> None:
        self.helpers.append(textwrap.dedent(text).strip("\n"))

    def paragraph(self, *lines: str) -> None:
        """Empty lines are left out, so `line * condition` makes one optional."""
        if text := "\n".join(filter(None, lines)):
            self.body.append(text)

    def text(self) -> str:
        imports = "import json\n"
        if self.itertools:
            imports += f"from itertools import {', '.join(sorted(self.itertools))}\n"
        head = "\n\n".join(
            filter(None, [imports + "\nimport numpy as np", "\n".join(self.constants)])
        )
        function = f"def {self.name}(x, y):\n" + "\n\n".join(indented(*self.body))
        return "\n\n\n".join([head, *self.helpers, function])


def indented(*lines: str) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def array(values: Floats) -> str:
    """An exact literal."""
    text = f"np.array({values.tolist()!r})"
    return textwrap.fill(text, 80, subsequent_indent="    ", break_on_hyphens=False)


def weights(theta: Floats) -> str:
    """A vector for one output, and else a row for each class."""
    values = theta[0] if len(theta) == 1 else theta
    if values.any():
        return array(values)
    return f"np.zeros({len(values) if values.ndim == 1 else values.shape})"
