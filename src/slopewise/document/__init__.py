"""What the user has made: data, settings, edits and pinned runs."""
