"""Tractor Arena. Public are `arena.tractor`, `arena.sdk` and `arena.ratings`; all else is private."""

__version__ = "0.2.0"
