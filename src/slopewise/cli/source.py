"""From FILE and the options to a document."""

from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from slopewise.document.document import Document, checked_views, document_of
from slopewise.files.tables import ReadOptions, read_table, select
from slopewise.learn.settings import OPTION_NAMES, task_of


def settings_given(options: Namespace) -> dict[str, Any]:
    return {name: value for name in OPTION_NAMES if (value := getattr(options, name)) is not None}


def load(options: Namespace) -> Document:
    document = _read_table(options)
    views = getattr(options, "views", None)
    return document if views is None else replace(document, views=checked_views(views.split(",")))


def _read_table(options: Namespace) -> Document:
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
