"""What each command does. Each imports only what it needs, so that it starts quickly."""

import json
from argparse import Namespace
from collections.abc import Callable

from slopewise.cli.source import load
from slopewise.cli.summary import summary


def fit(options: Namespace) -> int:
    from slopewise.document.outcome import outcome

    document = load(options)
    result = outcome(document, options.at and [query.split(",") for query in options.at])
    print(json.dumps(result.as_dict()) if options.json else summary(result, document, options.at))
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {"fit": fit}
