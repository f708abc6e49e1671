"""The exports that need no picture. Each takes the run as it stands in the document."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from slopewise.document.document import Document
from slopewise.files.csv_out import write_data
from slopewise.files.document_file import EXTENSION, save_document


@dataclass(frozen=True)
class Export:
    key: str
    title: str
    extension: str
    writer: Callable[[Document, Path], str | None]  # may give a sentence to show the user


def _write_history(document: Document, path: Path) -> str | None:
    from slopewise.files.history import write_history  # loads Numba

    return write_history(document, path)


def _write_script(document: Document, path: Path) -> str | None:
    from slopewise.files.script import write_script  # loads Numba

    return write_script(document, path)


# The first with an extension is the command line's choice for it.
EXPORTS: Final = {
    export.key: export
    for export in (
        Export("history", "Step history", ".csv", _write_history),
        Export("data", "Data", ".csv", write_data),
        Export("script", "NumPy script", ".py", _write_script),
        Export("document", "Slopewise document", EXTENSION, save_document),
    )
}
