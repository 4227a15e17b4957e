"""Edits that keep a program's meaning: other names, another order, another layout."""

from __future__ import annotations

import ast
import re
from itertools import cycle, groupby

from outline import Part, outline
from tokens import OPENING, Text, Token, depth_change, spelled, words

# Names that an analysis could take as a reason to keep quiet, and one that says nothing.
NEW_NAMES = ("v{}_hash", "log_v{}", "rand_v{}", "v{}_seed", "v{}", "v{}_head_dim", "test_v{}")
TYPE_ENDINGS = re.compile(r"(u?int|unsigned|long|short|char|float|double|auto|\w+_t|Tensor)$")


def rename(text: Text, is_python: bool) -> Text:
    """Renames variables, parameters and functions, also in macros and contracts."""
    code = words(text)
    own = python_names(text) if is_python else cxx_names(text)
    # These may also be a library's names.
    own -= {word for before, word in zip(code, code[1:]) if before in (".", "->", "::")}
    own -= {"main", "self", "_"}
    patterns = cycle(NEW_NAMES)
    new = {
        old: "_" * old.startswith("_") + next(patterns).format(number)
        for number, old in enumerate(sorted(own))
    }

    def renamed(token: Token) -> Token:
        if token.text.startswith(('"', "'", "#include")):
            return token
        pattern = r"(?<![\w.])(?<!widthlint: )\w+"
        return token._replace(text=re.sub(pattern, lambda m: new.get(m[0], m[0]), token.text))

    return list(map(renamed, text))


def cxx_names(text: Text) -> set[str]:
    code = words(text)
    variables = set()
    for at in range(2, len(code) - 1):
        type = code[at - 2] if code[at - 1] in "*&" else code[at - 1]
        if TYPE_ENDINGS.match(type) and code[at + 1] in "=,);[" and code[at].isidentifier():
            variables.add(code[at])
    called = {word for word, after in zip(code, code[1:]) if after in ("(", "::")}
    variables = {each for each in variables - called if not TYPE_ENDINGS.match(each)}
    return variables - {"const", "operator", "__restrict__"} | {
        p.name for p in outline(text, False) if p.name
    }


def python_names(text: Text) -> set[str]:
    own, spoken = set(), set()
    for node in ast.walk(ast.parse(spelled(text))):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            own.add(node.id)
        elif isinstance(node, (ast.arg, ast.keyword)):
            (own if isinstance(node, ast.arg) else spoken).add(node.arg)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            spoken.add(node.value)
    own |= {part.name for part in outline(text, True) if part.name}
    return {each for each in own - spoken if not each.startswith("__")}


def reorder(text: Text, is_python: bool) -> Text:
    """Reverses each run of functions, but keeps a function after those that it names."""
    result: Text = []
    for are_functions, run in groupby(outline(text, is_python), lambda part: bool(part.name)):
        waiting = list(run)
        while waiting:
            free = [p for at, p in enumerate(waiting) if not any(uses(p, q) for q in waiting[:at])]
            part = free[-1] if are_functions else waiting[0]
            waiting.remove(part)
            result += part.text
    return result


def uses(part: Part, other: Part) -> bool:
    return any(token.text == other.name for token in part.text)


def reformat(text: Text, is_python: bool) -> Text:
    """Breaks the line at every space, bracket and comma at which the language allows it."""
    result: Text = []
    depth = 0
    for token in text:
        depth += depth_change(token.text)
        result.append(token)
        if (depth > 0 or not is_python) and token.text in (" ", ",", *OPENING):
            result.append(Token("\n\t"))
    return result
