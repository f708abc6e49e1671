"""Losses, update rules, solvers, runs and diagnoses. Start reading at `descent.py`."""
