"""The questions that must be answered before anything else can happen."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from slopewise.files.lessons.lesson import EXTENSION

Answer = QMessageBox.StandardButton
_FILTER = f"Slopewise lessons (*{EXTENSION})"


def lesson_to_open(parent: QWidget) -> Path | None:
    dialog = QFileDialog(parent, "Open a lesson", filter=_FILTER)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def place_to_save(parent: QWidget, suggestion: Path) -> Path | None:
    dialog = QFileDialog(parent, "Save the lesson", str(suggestion), _FILTER)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(EXTENSION[1:])
    path = _chosen(dialog)
    if path is None or path.suffix.lower() == EXTENSION:
        return path
    # "Week 1.2" has a suffix of its own. The dialog has not asked about the full name.
    path = path.with_name(path.name + EXTENSION)
    return place_to_save(parent, path) if path.exists() else path


def whether_to_save(parent: QWidget, title: str) -> int:
    text = f"Save the changes to the lesson “{title or 'Untitled'}”?"
    buttons = Answer.Save | Answer.Discard | Answer.Cancel
    box = QMessageBox(QMessageBox.Icon.Question, "Unsaved lesson", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(Answer.Save)
    answer = box.exec()
    box.deleteLater()
    return answer


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path
