"""What each command does. Each imports only what it needs, so that it starts quickly."""

import json
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from slopewise.cli.export import export
from slopewise.cli.lessons import lessons, settle_lesson
from slopewise.cli.source import (
    is_document,
    load,
    note_source,
    refuse_table_options,
    settings_given,
    views_given,
)
from slopewise.cli.summary import summary
from slopewise.cli.terminal import say
from slopewise.data.errors import InputError
from slopewise.learn.settings import Settings


def window(options: Namespace) -> int:
    if options.version:
        from importlib.metadata import version

        say(f"slopewise {version('slopewise')}")
        return 0
    settle_lesson(options)
    document, path, given = None, None, {}
    if options.file is None:
        refuse_table_options(options, "no FILE is given")
        given = settings_given(options)
        Settings().changed(**{**given, "method": None, "schedule": None})  # a bad value stops here
        given |= {"views": views} if (views := views_given(options)) else {}
    elif options.lesson is not None:
        raise InputError("A lesson brings its own data: give a FILE or --lesson, not both.")
    else:
        document, path = load(options), options.file if is_document(options.file) else None
        if path is None:
            note_source(document, options)

    from slopewise.ui.launch import checked_speed, launch, leave_if_busy

    speed = checked_speed(options.speed)
    code: int = launch(
        document, play=options.play, speed=speed, lesson=options.lesson, path=path, options=given
    )
    leave_if_busy(code)
    return code


def fit(options: Namespace) -> int:
    document = load(options)

    from slopewise.document.outcome import outcome
    from slopewise.document.playthrough import played

    if document.progress:
        document = played(replace(document, pinned=(), progress=document.progress[:1]))
    result = outcome(document, options.at and [query.split(",") for query in options.at])
    say(
        *([json.dumps(result.as_dict())] if options.json else summary(result, document, options.at))
    )
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "window": window,
    "fit": fit,
    "export": export,
    "lessons": lessons,
}
