"""The command line."""

import atexit
import gc
import sys
from collections.abc import Sequence

from slopewise.cli import terminal
from slopewise.cli.commands import COMMANDS
from slopewise.cli.options import parse
from slopewise.data.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    terminal.prepare()
    if arguments is None:  # the process is ours, and most of its objects are libraries that stay
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        command, options = parse(sys.argv[1:] if arguments is None else arguments)
        return COMMANDS[command](options)
    except InputError as error:
        terminal.remark(str(error))
    except MemoryError:
        terminal.remark("There is not enough memory for this much data.")
    except KeyboardInterrupt:
        return 130
    return 2
