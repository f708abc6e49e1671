"""Undo, the workers and playback: all that lies between an edit and a frame."""
