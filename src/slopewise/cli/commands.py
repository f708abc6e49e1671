"""What each command does. Each imports only what it needs, so that it starts quickly."""

import json
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace

from slopewise.cli.export import export
from slopewise.cli.lessons import lessons, settle_lesson
from slopewise.cli.source import (
    is_document,
    load,
    refuse_table_options,
    settings_given,
    views_given,
)
from slopewise.cli.summary import summary
from slopewise.cli.terminal import say
from slopewise.data.assemble import Task
from slopewise.data.errors import InputError
from slopewise.document.document import Document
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
            _note_source(document, options)

    from slopewise.ui.launch import checked_speed, launch, leave_if_busy

    speed = checked_speed(options.speed)
    code: int = launch(
        document, play=options.play, speed=speed, lesson=options.lesson, path=path, options=given
    )
    leave_if_busy(code)
    return code


def _note_source(document: Document, options: Namespace) -> None:
    """So that the window can offer the table's columns again."""
    from slopewise.files.tables import ReadOptions
    from slopewise.files.tables.source import SOURCES, Choices, TableSource

    data = document.data
    task: Task = "classes" if data.classes else "numbers"
    SOURCES[data] = TableSource(
        tuple(path.absolute() for path in (options.file, options.targets_from) if path),
        options=ReadOptions(**{f.name: getattr(options, f.name) for f in fields(ReadOptions)}),
        choices=Choices(data.target_name, data.feature_names, task, options.positive),
    )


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
