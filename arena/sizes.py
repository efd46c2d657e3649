"""Sizes as people type them."""

import re


def size_in_bytes(text: str) -> int | None:
    """For 512M, 1.5 GiB and the like. None if it is no size."""
    match = re.fullmatch(r"(\d{1,13}(?:\.\d+)?) ?(?:([KMG])i?)?B?", text, re.IGNORECASE)
    return int(float(match[1]) * 1024 ** " KMG".index((match[2] or " ").upper())) if match else None
