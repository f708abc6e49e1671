"""Watch linear models learn."""
