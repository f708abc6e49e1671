"""Shapes, and the 2-D and 3-D canvases that draw them. Knows nothing of learning."""
