"""Starting, timing, confining and stopping programs. Knows nothing of the rules."""
