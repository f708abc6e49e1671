"""What the window remembers between starts."""

import os
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import QSettings


def preferences() -> QSettings:
    """SLOPEWISE_HOME moves them, for a portable install or a test."""
    if home := os.environ.get("SLOPEWISE_HOME"):
        return QSettings(str(Path(home) / "preferences.ini"), QSettings.Format.IniFormat)
    return QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "slopewise", "slopewise"
    )


def remembered(key: str, default: str = "") -> str:
    value = preferences().value(key, default)
    return value if isinstance(value, str) else default


def log_path() -> Path:
    return Path(os.environ.get("SLOPEWISE_HOME") or user_log_path("slopewise")) / "errors.log"
