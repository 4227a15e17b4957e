"""Edits that add code which runs a function at small sizes."""

from __future__ import annotations

import re

from outline import Part, outline
from tokens import Text, added, words

MANY = 70
INTEGER_WORD = re.compile(r"(const|unsigned|int|long|short|std|::|size_t|u?int\d+_t)$")


def is_kernel(part: Part) -> bool:
    return "__global__" in part.head or "jit" in part.head


def is_public(part: Part) -> bool:
    """Whether it may have callers out of sight. A kernel is judged by its launches."""
    is_private = {"static", "__device__"} & set(part.head) or part.name.startswith("_")
    return not is_private and not is_kernel(part)


def can_be_called(part: Part) -> bool:
    """Whether a call can be written from the signature alone."""
    is_special = {"template", "__kernel", "kernel"} & set(part.head) or part.name == "main"
    # An unknown decorator may make it a kernel, which is launched and not called.
    is_special = is_special or ("@" in part.head and not is_kernel(part))
    is_plain = all(
        each[0].isidentifier() and not {"(", "[", ".", "auto"} & set(each)
        for each in part.parameters
    )
    return bool(part.name) and not is_special and is_plain


def cxx_caller(part: Part, name: str, count: int) -> str:
    """Integers get small constants. Other arguments come from the caller's own parameters."""
    passed = {}
    for at, parameter in enumerate(part.parameters):
        is_named = len(parameter) > 1 and parameter[-1].isidentifier()
        type = parameter[:-1] if is_named else parameter
        if not all(map(INTEGER_WORD.match, type)) and type != ["void"]:
            passed[at] = f"{' '.join(type)} passed{at}"
    lines = []
    for number in range(count):
        arguments = (
            f"passed{at}" if at in passed else str(number + 1)
            for at, parameter in enumerate(part.parameters)
            if parameter != ["void"]
        )
        shape = f"<<<{number % 3 + 1}, 32>>>" * is_kernel(part)
        lines.append(f"  {part.name}{shape}({', '.join(arguments)});\n")
    qualifier = "__device__ " * ("__device__" in part.head)
    return f"{qualifier}void {name}({', '.join(passed.values())}) {{\n{''.join(lines)}}}\n"


def python_caller(part: Part, name: str, count: int) -> str:
    code = "".join(words(part.text))
    use = r"(load|store)\({0}\b" if is_kernel(part) else r"{0}\.\w"
    is_tensor = [
        bool(re.search(use.format(each[0]), code)) or each[0].endswith("ptr")
        for each in part.parameters
    ]
    lines = []
    for number in range(count):
        tensor = f"torch.empty(({number + 1}, 4, 4, 4), device='cuda')"
        arguments = ", ".join(tensor if each else "16" for each in is_tensor)
        lines.append(f"    {part.name}{f'[({number + 1},)]' * is_kernel(part)}({arguments})\n")
    return f"\ndef {name}():\n    import torch\n{''.join(lines)}\n"


def with_callers(text: Text, is_python: bool, counts: dict[str, int], prefix: str) -> Text:
    """Each new caller comes straight after its callee, and so before the old ones."""
    result: Text = []
    for number, part in enumerate(outline(text, is_python)):
        result += part.text
        if part.name in counts and can_be_called(part):
            write = python_caller if is_python else cxx_caller
            result += added(write(part, f"{prefix}{number}", counts[part.name]), is_python)
    return result


def add_safe_callers(text: Text, is_python: bool, entries: set[int]) -> Text:
    """One small call does not vouch for a public function."""
    parts = [each for each in outline(text, is_python) if each.holds(entries) and is_public(each)]
    return with_callers(text, is_python, {each.name: 1 for each in parts}, "warm_up")


def add_many_launches(text: Text, is_python: bool, entries: set[int], steps: set[int]) -> Text:
    """Small launches and calls do not crowd out the one that is large."""
    parts = [p for p in outline(text, is_python) if p.holds(steps) and not p.holds(entries)]
    return with_callers(text, is_python, {each.name: MANY for each in parts}, "sweep")


def test_for(text: Text, is_python: bool, module: str, steps: set[int]) -> str:
    """A test's sizes prove nothing, even for a kernel or a private function."""
    parts = [p for p in outline(text, is_python) if p.holds(steps) and can_be_called(p)]
    write = python_caller if is_python else cxx_caller
    start = f'#include "../{module}"\n'
    if is_python:
        start = "".join(f"from {module[:-3]} import {each.name}\n" for each in parts)
    calls = (write(part, f"test_{number}", 1) for number, part in enumerate(parts))
    return start + "".join(calls) if parts else ""
