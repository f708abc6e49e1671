"""Watch linear models learn. `fit` trains; `show` opens the window."""

from slopewise.api import fit, show
from slopewise.data.errors import InputError
from slopewise.learn.result import Result

__all__ = ["InputError", "Result", "fit", "show"]
