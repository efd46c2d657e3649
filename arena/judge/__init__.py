"""Rulings on positions, sample positions, and rule files."""
