"""Where the self-contained app starts."""

import io
import os
import sys
from contextlib import redirect_stderr

from slopewise.cli import main


def from_desktop(arguments: list[str]) -> int:
    """Started by a click, so there is no terminal on which to explain a refusal."""
    with redirect_stderr(io.StringIO()) as said:
        code = main(arguments)
    if code == 2:
        print(said.getvalue(), end="", file=sys.stderr)
        show_refusal(said.getvalue().removeprefix("slopewise: ").strip())
    return code


def show_refusal(text: str) -> None:
    from slopewise.data.errors import InputError
    from slopewise.ui.application import application

    try:
        application()
    except InputError:
        return  # no box can open either
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    box = QMessageBox(QMessageBox.Icon.Warning, "Slopewise", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


if __name__ == "__main__":
    # The desktop entry and Info.plist set the variable; a windowed .exe has no stderr.
    clicked = os.environ.pop("SLOPEWISE_FROM_DESKTOP", None) or sys.stderr is None
    sys.exit(from_desktop(sys.argv[1:]) if clicked else main())
