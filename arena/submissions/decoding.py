"""Text from machines that do not write UTF-8."""

import codecs
import contextlib
import re

# An accented letter stands alone among plain ones, and would swallow the next if it were read as Chinese.
_DOUBLE_BYTES = re.compile(rb"[\xa1-\xfe]{2}|[\x81-\xfe]{3}|[\x81-\xfe]\\\r?\n")


def decode(data: bytes, *, single_byte: str = "cp1252") -> str:
    """As UTF-16 if it is marked so, else as UTF-8, Chinese or Western text: the first that fits."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    with contextlib.suppress(UnicodeError):
        return data.decode("utf-8-sig")
    if _DOUBLE_BYTES.search(data):
        with contextlib.suppress(UnicodeError):
            return data.decode("gb18030")
    return data.decode(single_byte, "replace")


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True
