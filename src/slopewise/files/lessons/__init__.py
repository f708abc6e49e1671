"""Lessons: the file format, and the course that comes with Slopewise."""
