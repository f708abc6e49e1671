"""The command line."""

import sys
from collections.abc import Sequence

from slopewise.cli.commands import COMMANDS
from slopewise.cli.options import parse
from slopewise.data.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    command, options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        return COMMANDS[command](options)
    except InputError as error:
        print(f"slopewise: {error}", file=sys.stderr)
    except MemoryError:
        print("slopewise: There is not enough memory for this much data.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2
