"""`slopewise export`: train, and write what the output's extension asks for."""

import os
from argparse import Namespace
from pathlib import Path

from slopewise.cli.source import is_document, load
from slopewise.cli.terminal import remark
from slopewise.data.errors import InputError

PICTURES = (".png", ".svg", ".gif", ".mp4")


def export(options: Namespace) -> int:
    from slopewise.files.exports import EXPORTS

    output: Path = options.output
    extension = output.suffix.lower()
    chosen = next((each for each in EXPORTS.values() if each.extension == extension), None)
    if chosen is None and extension not in PICTURES:
        known = dict.fromkeys([*PICTURES, *(each.extension for each in EXPORTS.values())])
        raise InputError(f"--output must end in one of {', '.join(known)}; not “{output.name}”.")
    if options.data and extension != EXPORTS["data"].extension:
        raise InputError("--data writes the data as CSV, so --output must end in .csv.")
    if options.size and chosen:
        raise InputError(f"--size is for pictures: {', '.join(PICTURES)}.")
    document = load(options)
    _protect_input(options, replaces_document=chosen is EXPORTS["document"])
    if options.data:
        EXPORTS["data"].writer(document, output)
        return 0

    from slopewise.document.playthrough import played

    document = played(document)
    if chosen is None:
        from slopewise.ui.export import export_picture

        note = export_picture(document, output, options.size, insist=options.views is not None)
    else:
        note = chosen.writer(document, output)
    if note:
        remark(note)
    return 0


def _protect_input(options: Namespace, replaces_document: bool) -> None:
    """Only a document may replace its input, and only if that is a document too."""
    for source in filter(None, (options.file, options.targets_from)):
        is_same = os.access(options.output, os.F_OK) and options.output.samefile(source)
        if is_same and not (replaces_document and is_document(source)):
            raise InputError(f"--output would overwrite the input, {source}. Choose another name.")
