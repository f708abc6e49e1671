"""The data set, its edits and its generators. Knows nothing of learning."""
