"""Source code less its comments and strings, in which a word is what its language takes it for."""

import re
from typing import NamedTuple

# Every token may run to the end of the text, so that no broken file makes a search quadratic.
_HASH = r"#[^\n]*"
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]++|\\.)*+'?"
_TRIPLE_DOUBLE = r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
_TRIPLE_SINGLE = _TRIPLE_DOUBLE.replace('"', "'")
# Not Rust's lifetimes, nor the separators in 1'000'000.
_CHARACTER = r"'(?:\\.[^'\n]{0,9}|[^'\\\n])'"
_CPP_RAW = r'R"[^\s("]{0,16}\(.*?(?:\)[^\s)"]{0,16}"|\Z)'
_JAVASCRIPT_PATTERN = r"/(?:(?<=[=(,:!&|?]/)|(?<=[=(,:!&|?] /))(?:[^/\\\n]++|\\.)++/?"
_C = (_SLASHES, _CPP_RAW, _DOUBLE, _CHARACTER)
_TOKENS = {
    language: re.compile(f"({'|'.join(tokens)})", re.DOTALL)
    for language, tokens in {
        "python": (_HASH, _TRIPLE_DOUBLE, _TRIPLE_SINGLE, _DOUBLE, _SINGLE),
        "javascript": (_SLASHES, _JAVASCRIPT_PATTERN, _DOUBLE, _SINGLE, r"`(?:[^`\\]++|\\.)*+`?"),
        "c": _C,
        "cpp": _C,
        "java": (_SLASHES, _TRIPLE_DOUBLE, _DOUBLE, _CHARACTER),
        "rust": (_SLASHES, r'r#+".*?(?:"#|\Z)', r'"(?:[^"\\]++|\\.)*+"?', _CHARACTER),
        "go": (_SLASHES, _DOUBLE, r"`[^`]*`?", _CHARACTER),
        "shell": (r"#(?<![^\s;]#)[^\n]*",),
    }.items()
}
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if\w*|el\w+|endif)\b(.*)", re.MULTILINE)
_ONLY_IF_DEFINED = re.compile(r"(?:ifdef\s+|if\s+defined\W+)([A-Za-z]\w*)[\s)]*")


class Code(NamedTuple):
    """In `text`, each string has become its place in `strings`, such as "0"."""

    text: str
    strings: list[str]

    def strings_after(self, pattern: str) -> list[str]:
        places = re.findall(rf'(?:{pattern})\s*"(\d+)"', self.text)
        return [self.strings[int(place)] for place in places if int(place) < len(self.strings)]


def lex(source: str, language: str | None) -> Code:
    """A language that is not known here yields nothing."""
    if language not in _TOKENS:
        return Code("", [])
    pieces = _TOKENS[language].split(source.replace("\r\n", "\n").replace("\r", "\n"))
    strings: list[str] = []
    for at in range(1, len(pieces), 2):
        token = pieces[at]
        if token[0] in "#/":
            pieces[at] = " "
        else:
            pieces[at] = f'"{len(strings)}"'
            strings.append(token.strip("\"'`"))
    text = "".join(pieces)
    return Code(_without_dead_branches(text) if language in ("c", "cpp") else text, strings)


def _without_dead_branches(text: str) -> str:
    """Less what is under `#if 0`, or under `#ifdef TEST` where only a compiler's flag would define that."""
    if "main" not in text:
        return text
    defined = set(re.findall(r"#\s*define\s+(\w+)", text))
    kept, start, depth = [], 0, 0
    for directive in _DIRECTIVE.finditer(text):
        word, line = directive[1], (directive[1] + directive[2]).strip()
        if not depth:
            flag = _ONLY_IF_DEFINED.fullmatch(line)
            if line.split() == ["if", "0"] or (flag and flag[1] not in defined):
                kept.append(text[start : directive.start()])
                depth = 1
        elif word.startswith("if"):
            depth += 1
        elif word == "endif" or depth == 1:
            depth, start = depth - 1, directive.end()
    return "".join(kept) + ("" if depth else text[start:])
