"""What a viewer wants to know about a run, beyond its result. Still no Qt."""
