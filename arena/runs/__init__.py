"""One run from start to end. Knows nothing of how things are shown."""
