"""Source text as tokens that remember their first place, so that a finding can be followed."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

COMMON = r"""|"(?:\\.|[^"\\\n])*"|\d[\w.']*|'(?:\\.|[^'\\\n])*'|\w+|\n|[^\S\n]+|->|::|."""
CXX = re.compile(r'//[^\n]*|/\*.*?\*/|\#(?:\\\n|[^\n])*|R"(\w*)\(.*?\)\1"' + COMMON, re.DOTALL)
PYTHON = re.compile(r"\#[^\n]*|\\\n|(\"\"\"|''').*?\1" + COMMON, re.DOTALL)
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    text: str
    origin: int | None = None  # Its number in the original text, if it was there.

    @property
    def is_code(self) -> bool:
        """Not a space, a comment or a directive."""
        return not self.text.isspace() and not self.text.startswith(("//", "/*", "#"))


Text = list[Token]


def read(source: str, is_python: bool) -> Text:
    matches = (PYTHON if is_python else CXX).finditer(source)
    return [Token(match[0], number) for number, match in enumerate(matches)]


def added(source: str, is_python: bool) -> Text:
    return [Token(each.text) for each in read(source, is_python)]


def spelled(text: Text) -> str:
    return "".join(each.text for each in text)


def words(text: Text) -> list[str]:
    return [each.text for each in text if each.is_code]


def depth_change(word: str) -> int:
    return (word in OPENING) - (word in CLOSING)


class Places:
    """Finds the original tokens at a site of a report. Columns count bytes."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.starts = [0, *accumulate(len(each.text.encode()) for each in text)]
        self.lines = [0, *(match.end() for match in re.finditer(b"\n", spelled(text).encode()))]

    def origins(self, site: dict[str, Any]) -> set[int]:
        start = self.lines[site["line"] - 1] + site["column"] - 1
        end = self.lines[max(site["end_line"], site["line"]) - 1] + site["end_column"] - 1
        first = bisect_right(self.starts, start) - 1
        covered = self.text[first : max(first + 1, bisect_left(self.starts, end))]
        return {each.origin for each in covered if each.is_code} - {None}
