"""Pictures, animations and other exports."""

from slopewise.ui.export.batch import export_picture
from slopewise.ui.export.exporter import Exporter

__all__ = ["Exporter", "export_picture"]
