"""Finds the name by which Python calls a C++ operator."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .model import Unavailable, source_in

_OPERATORS = "aten/src/ATen/native/native_functions.yaml"


class Binding(NamedTuple):
    callee: str
    module: str  # To import.


def files_under(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names))


def pytorch_schema(root: Path, function: str) -> tuple[str, str] | None:
    """In PyTorch's own checkout: the operator's name, and its schema from the first parameter."""
    if not (root / _OPERATORS).is_file():
        return None
    for block in source_in(root, _OPERATORS).split("\n- func: ")[1:]:
        schema = re.match(r"(\w+)[.\w]*\((.*)", block)
        if schema and re.search(rf"\bCUDA\b.*: {function}$", block, re.M):
            return schema[1], schema[2]
    return None


def _extension_of(root: Path, source: str) -> str | None:
    """The extension in setup.py that lists the source, or its only one."""
    try:
        tree = ast.parse(source_in(root, "setup.py"))
    except (Unavailable, SyntaxError, ValueError):
        return None
    listed = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Extension"):
            name = [*node.args, *(k.value for k in node.keywords if k.arg == "name"), None][0]
            if isinstance(name, ast.Constant) and re.fullmatch(r"[\w.]+", str(name.value)):
                listed[str(name.value)] = f"{source}'" in ast.unparse(node)
    names = [name for name, lists_it in listed.items() if lists_it or len(listed) == 1]
    return names[0] if len(names) == 1 else None


def extension_binding(root: Path, function: str) -> Binding | None:
    """By pybind11 or TORCH_LIBRARY. A private module is left out: Python code may guard it."""
    bound = re.compile(
        rf'\.(?:def|impl)\(\s*"(\w+)[^"]*",\s*(?:[\w:]+,\s*)?(?:TORCH_FN\(|&)?[\w:]*\b{function}\b',
        re.A,
    )
    for file in files_under(root):
        is_source = file.suffix in (".cpp", ".cc", ".cu") and file.is_file()
        if not is_source or not file.resolve().is_relative_to(root):
            continue
        text = source_in(root, file)
        found = bound.search(text) if function in text else None
        blocks = found and re.findall(
            r"(PYBIND11_MODULE|TORCH_LIBRARY)\w*\(\s*(\w+)", text[: found.start()], re.A
        )
        if not found or not blocks:
            continue
        macro, name = blocks[-1]
        module = _extension_of(root, str(file.relative_to(root)))
        if module and macro == "TORCH_LIBRARY" and not name.isupper():
            return Binding(f"torch.ops.{name}.{found[1]}", module)
        module = module or (None if name.isupper() else name)
        if module and macro == "PYBIND11_MODULE" and not re.search(r"(^|\.)_", module):
            return Binding(f"{module}.{found[1]}", module)
    return None
