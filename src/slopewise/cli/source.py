"""From FILE and the options to a document."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slopewise.cli.options import TABLE_OPTIONS
from slopewise.data.assemble import Task
from slopewise.data.errors import InputError
from slopewise.document.document import Document, checked_views, document_of
from slopewise.files.document_file import EXTENSION, load_document
from slopewise.learn.settings import OPTION_NAMES, task_of

if TYPE_CHECKING:
    from slopewise.files.tables import ReadOptions


def settings_given(options: Namespace) -> dict[str, Any]:
    return {name: value for name in OPTION_NAMES if (value := getattr(options, name)) is not None}


def views_given(options: Namespace) -> tuple[str, ...] | None:
    views = getattr(options, "views", None)
    return None if views is None else checked_views(views.split(","))


def is_document(path: Path) -> bool:
    return path.suffix.lower() == EXTENSION


def refuse_table_options(options: Namespace, reason: str) -> None:
    for name in TABLE_OPTIONS:
        if getattr(options, name.replace("-", "_")) is not None:
            raise InputError(f"--{name} is for reading a table, and {reason}.")


def load(options: Namespace) -> Document:
    views = views_given(options)
    if is_document(options.file):
        refuse_table_options(options, f"{options.file.name} is a document with its data in it")
        document = load_document(options.file).with_options(**settings_given(options))
    else:
        document = _read_table(options)
    return replace(document, views=views or document.views)


def note_source(document: Document, options: Namespace) -> None:
    """So that the window can offer the table's columns again."""
    from slopewise.files.tables.source import SOURCES, Choices, TableSource

    data = document.data
    task: Task = "classes" if data.classes else "numbers"
    SOURCES[data] = TableSource(
        tuple(path.absolute() for path in (options.file, options.targets_from) if path),
        options=_read_options(options),
        choices=Choices(data.target_name, data.feature_names, task, options.positive),
    )


def _read_options(options: Namespace) -> "ReadOptions":
    from slopewise.files.tables import ReadOptions

    return ReadOptions(**{each.name: getattr(options, each.name) for each in fields(ReadOptions)})


def _read_table(options: Namespace) -> Document:
    from slopewise.files.tables import read_table, select

    table = read_table(options.file, _read_options(options), targets_from=options.targets_from)
    data = select(
        table,
        target=options.target,
        features=None if options.features is None else options.features.split(","),
        task=task_of(options.model),
        positive=options.positive,
    )
    return document_of(data, options.file.name, **settings_given(options))
