"""People's names as words, the same however a course site, a keyboard or a file system has spelt them."""

import re
import unicodedata

CHINESE = r"\u3400-\u9fff\U00020000-\U0003134f"

_WORD = re.compile(rf"[{CHINESE}]+|\d+|[^\W\d_{CHINESE}]+")


def words_of(text: str) -> list[str]:
    """Without case or accents. A number, or a run of Chinese, is a word by itself."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return _WORD.findall("".join(char for char in letters if not unicodedata.combining(char)))


def folded(text: str) -> str:
    return "".join(words_of(text))
