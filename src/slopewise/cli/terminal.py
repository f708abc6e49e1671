"""Printing that is safe on any terminal."""

import codecs
import io
import os
import re
import sys
from typing import TextIO

from slopewise.data.errors import InputError

# Escape sequences and bidirectional overrides would let a file's text redraw the screen.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = {
    **dict(zip("−–·×“”‘’₀₁₂₃₄₅₆₇₈₉ᵀ", "--*x\"\"''0123456789T", strict=True)),
    **{power: f"^{digit}" for digit, power in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{"α": "alpha", "θ": "theta", "λ": "lambda", "τ": "tau", "σ": "sigma"},
    **{"½": "1/2 ", "‖": "|", "±": "+-", "…": "..."},
}


def prepare() -> None:
    """Spell out what the terminal's encoding lacks. This covers argparse's help too."""
    codecs.register_error("slopewise", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="slopewise")


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end]
    return "".join(_LOOKALIKES.get(each) or ascii(each)[1:-1] for each in text), error.end


def harmless(line: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], line)


def say(*lines: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    try:
        print(*map(harmless, lines), sep="\n", file=stream, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python's exit fails too
        if not isinstance(error, BrokenPipeError) and stream is sys.stdout:
            raise InputError(f"Cannot print the result: {error.strerror}.") from error


def remark(text: str) -> None:
    say(f"slopewise: {text}", stream=sys.stderr)
