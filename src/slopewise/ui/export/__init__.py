"""Pictures, animations and other exports."""

from slopewise.ui.export.batch import export_picture

__all__ = ["export_picture"]
