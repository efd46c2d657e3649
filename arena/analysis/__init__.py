"""Where a bot loses its points: its stored decisions against a coach's, both played out."""
