"""From FILE and the options to a document."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from slopewise.cli.options import TABLE_OPTIONS
from slopewise.data.errors import InputError
from slopewise.document.document import Document, checked_views, document_of
from slopewise.files.document_file import EXTENSION, load_document
from slopewise.learn.settings import OPTION_NAMES, task_of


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


def _read_table(options: Namespace) -> Document:
    from slopewise.files.tables import ReadOptions, read_table, select

    overrides = ReadOptions(**{f.name: getattr(options, f.name) for f in fields(ReadOptions)})
    table = read_table(options.file, overrides, targets_from=options.targets_from)
    data = select(
        table,
        target=options.target,
        features=None if options.features is None else options.features.split(","),
        task=task_of(options.model),
        positive=options.positive,
    )
    return document_of(data, options.file.name, **settings_given(options))
