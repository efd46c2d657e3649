"""Linux and macOS: sessions, signals and descriptors."""
