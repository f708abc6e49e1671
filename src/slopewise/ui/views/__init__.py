"""The four views. Each draws a scene and reports what the user meant."""
