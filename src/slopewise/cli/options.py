"""What can be typed on the command line."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from slopewise.cli.terminal import say
from slopewise.data.errors import InputError
from slopewise.document.document import VIEWS
from slopewise.learn.settings import CHOICES, RANGES

_SUMMARIES = {
    "window": "Watch linear models learn. Also: slopewise fit | export | lessons, each with -h.",
    "fit": "Train without a window and print the result.",
    "export": "Train as fit does and write the finished run.",
    "lessons": "List the lessons.",
}

_SETTINGS = {
    "model": "default: logistic for classes, else linear",
    "method": "default: sgd for the perceptron, else batch",
    "optimizer": "default: plain",
    "rate": "α; by default it comes from the data's curvature",
    "schedule": "how α changes; constant if you give a rate",
    "batch_size": "for minibatch (default: 32)",
    "cost": "J is the mean of the losses (default) or their sum",
    "steps": "the most steps to take",
    "tolerance": "when to stop early; 0 never does",
    "stop": "at the optimum (default), or when J hardly changes",
    "init": "zeros (default), random, or weights such as 0,1.5, in the data's units",
    "order": "of the examples (default: shuffle)",
    "seed": "of the start, the shuffle and the test share (default: 0)",
    "degree": "of the polynomial features (default: 1)",
    "l2": "λ₂ of the penalty ½λ₂‖w‖²",
    "l1": "λ₁ of the penalty λ₁‖w‖₁",
    "tau": "the width τ of the local model's bell",
    "test_share": "the share of rows to hold out (default: 0)",
}

TABLE_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "C", "help": "y's column: a name or a number from 1"},
    "features": {"metavar": "C,D", "help": "default: the other numeric columns"},
    "targets-from": {"type": Path, "metavar": "FILE", "help": "y from a file of its own"},
    "positive": {"metavar": "LABEL", "help": "the positive class, set against the rest"},
    "separator": {"metavar": "CHAR", "help": "between columns"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "the decimal mark: . or ,"},
    "header": {"action": BooleanOptionalAction, "help": "whether the first row holds names"},
    "skip": {"type": int, "metavar": "N", "help": "lines above the table"},
    "encoding": {"help": "such as utf-8 or cp1252"},
    "sheet": {"help": "of a workbook"},
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, like every other refusal; the whole usage would bury it."""
        raise InputError(f"{message}. See {self.prog} --help.")

    def print_help(self, file: object = None) -> None:
        say(*self.format_help().splitlines())


def parse(arguments: Sequence[str]) -> tuple[str, Namespace]:
    named = bool(arguments) and arguments[0] in _SUMMARIES.keys() - {"window"}
    command = arguments[0] if named else "window"
    parser = _Parser(
        prog="slopewise " + command if named else "slopewise",
        description=_SUMMARIES[command],
        allow_abbrev=False,
    )
    if command != "lessons":
        about = "a table or a .slopewise document"
        parser.add_argument("file", type=Path, nargs=None if named else "?", help=about)
        _add_command_options(parser, command)
        _add_table_options(parser)
        _add_settings(parser)
    return command, parser.parse_args(_join_negatives(arguments[named:]))


def _join_negatives(arguments: Sequence[str]) -> list[str]:
    """argparse takes the value in `--init -1,2` for an option."""
    joined: list[str] = []
    for argument in arguments:
        if re.match(r"-[\d.]", argument) and joined and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _add_command_options(parser: ArgumentParser, command: str) -> None:
    add = parser.add_argument
    if command == "fit":
        add("--at", action="append", metavar="X1,X2", help="predict here; may be repeated")
        add("--json", action="store_true", help="print the result as JSON")
        return
    add("--views", metavar="A,B", help=f"any of {', '.join(VIEWS)}")
    if command == "export":
        add("--output", type=Path, required=True, help="its extension gives the kind of output")
        add("--data", action="store_true", help="a .csv gets the data, not the step history")
        add("--size", type=_size, metavar="WxH", help="of a picture, in pixels")
        return
    add("--play", action="store_true", help="start learning at once")
    add("--speed", metavar="N|max", help="steps a second")
    add("--lesson", metavar="NAME", help="a lesson's name or file")
    add("--version", action="store_true", help="print the version")


def _add_table_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table")
    for name, details in TABLE_OPTIONS.items():
        group.add_argument(f"--{name}", **details)


def _add_settings(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("learning").add_argument
    for name, meaning in _SETTINGS.items():
        kind: dict[str, Any] = {}
        if name in CHOICES:
            kind = {"choices": list(CHOICES[name]), "type": str.lower}
        elif name in RANGES:
            kind = {"type": _number, "metavar": "N"}
        add("--" + name.replace("_", "-"), help=meaning, **kind)
    add("--bias", action=BooleanOptionalAction, help="the input x₀ = 1 (default: on)")
    scale = "standardise the features (default: on, but for perceptron and local)"
    add("--scale", action=BooleanOptionalAction, help=scale)


def _number(text: str) -> float:
    try:
        return int(text) if text.removeprefix("-").isdecimal() else float(text)
    except ValueError:
        raise ArgumentTypeError(f"give a number, such as 3, 0.1 or 1e-4; not “{text}”") from None


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*([1-9][0-9]{0,8})\s*[xX×]\s*([1-9][0-9]{0,8})\s*", text)):
        raise ArgumentTypeError(f"give a width and a height, such as 1280x720; not “{text}”")
    return int(match[1]), int(match[2])
