"""Splits a file into its top-level parts, and says which are plain function definitions."""

from __future__ import annotations

from dataclasses import dataclass, field

from tokens import Text, depth_change, words

NOT_FUNCTIONS = ("struct", "class", "union", "enum", "namespace", "using", "operator", "=", "{")
ATTRIBUTES = ("__launch_bounds__", "__attribute__")


@dataclass(eq=False)
class Part:
    """With the comments above it and the rest of its last line."""

    text: Text
    name: str = ""  # Empty unless it defines a function.
    head: list[str] = field(default_factory=list)  # The words before the name.
    parameters: list[list[str]] = field(default_factory=list)

    def holds(self, origins: set[int]) -> bool:
        return any(each.origin in origins for each in self.text)


def outline(text: Text, is_python: bool) -> list[Part]:
    parts = [Part(each) for each in (split_python if is_python else split_cxx)(text)]
    for part in parts:
        code = words(part.text)
        at = python_name(code) if is_python else cxx_name(code)
        if at and not any(each.text.startswith("#") and not is_python for each in part.text):
            part.name, part.head = code[at], code[:at]
            part.parameters = split_parameters(code[at + 2 :], is_python)
    return parts


def split_cxx(text: Text) -> list[Text]:
    parts: list[Text] = [[]]
    depth, is_over = 0, False
    for token in text:
        parts[-1].append(token)
        depth += depth_change(token.text)
        if token.is_code or token.text.startswith("#"):
            is_macro = token.text == ")" and words(parts[-1])[0].isupper()
            is_over = depth == 0 and (token.text[0] in ";}#" or is_macro)
        if is_over and token.text == "\n":
            parts.append([])
            is_over = False
    return parts


def split_python(text: Text) -> list[Text]:
    parts: list[Text] = [[]]
    depth, starts_line, is_decorated = 0, True, False
    for token in text:
        if starts_line and depth == 0 and token.is_code:
            if not is_decorated:
                parts.append([])
            is_decorated = token.text == "@"
        parts[-1].append(token)
        depth += depth_change(token.text)
        starts_line = token.text == "\n"
    return parts


def python_name(code: list[str]) -> int | None:
    is_function = code[:1] in (["def"], ["@"]) and "def" in code and "class" not in code
    return code.index("def") + 1 if is_function else None


def cxx_name(code: list[str]) -> int | None:
    if code[-1:] != ["}"]:
        return None
    depth = 0
    for at, word in enumerate(code):
        if depth == 0 and word == "(" and code[at - 1] not in ATTRIBUTES:
            is_plain = at > 1 and code[at - 1].isidentifier() and code[at - 2] != "::"
            return at - 1 if is_plain else None
        if depth == 0 and word in NOT_FUNCTIONS:
            return None
        depth += depth_change(word) + (word == "<") - (word == ">")
    return None


def split_parameters(code: list[str], is_python: bool) -> list[list[str]]:
    """Each without its default value."""
    parameters: list[list[str]] = [[]]
    depth = 0
    for word in code:
        depth += depth_change(word) + (0 if is_python else (word == "<") - (word == ">"))
        if depth < 0:
            break
        if depth == 0 and word == ",":
            parameters.append([])
        else:
            parameters[-1].append(word)
    return [each[: each.index("=")] if "=" in each else each for each in parameters if each]
