"""The system's file dialogs, opened without a nested event loop."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from slopewise.ui.preferences import preferences, remembered

DOCUMENT, LESSON = ".slopewise", ".slopewise-lesson"

_TABLES = "*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.mat *.npy *.npz"
TABLE_FILTERS = (f"Tables ({_TABLES})", "All files (*)")
OPEN_FILTERS = (f"Tables and documents ({_TABLES} *{DOCUMENT} *{LESSON})", "All files (*)")


def ask_for_file(
    parent: QWidget, title: str, filters: Sequence[str], take: Callable[[Path], object]
) -> None:
    dialog = _dialog(parent, title, filters, take)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_where_to_save(
    parent: QWidget, title: str, suggestion: Path, take: Callable[[Path], object]
) -> None:
    def complete(path: Path) -> None:
        if path.suffix.lower() == DOCUMENT:
            take(path)
        elif (whole := path.with_name(path.name + DOCUMENT)).exists():
            ask_where_to_save(parent, title, whole, take)  # nobody has agreed to replace that one
        else:
            take(whole)

    dialog = _dialog(parent, title, [f"Slopewise documents (*{DOCUMENT})"], complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(DOCUMENT)
    if suggestion.is_absolute():
        dialog.setDirectory(str(suggestion.parent))
    dialog.selectFile(suggestion.name)
    dialog.open()


def _dialog(
    parent: QWidget, title: str, filters: Sequence[str], take: Callable[[Path], object]
) -> QFileDialog:
    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        take(path)

    dialog = QFileDialog(parent, title, remembered("folder"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setStyleSheet("* { dialogbuttonbox-buttons-have-icons: 0; }")
    dialog.setNameFilters(list(filters))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.accepted.connect(accept)
    return dialog
