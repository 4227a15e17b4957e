"""Reads the signature of a C++ entry point: a launcher, or an operator that takes tensors.

Only names and kinds come from the text. The compiler gives a launcher's types; see shim.h.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from .bindings import extension_binding, files_under, pytorch_schema
from .model import Entry, Finding, Parameter, ParameterKind, Unavailable, source_in

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|^[ \t]*#(?:\\\n|[^\n])*', re.S | re.M
)
_KINDS: list[tuple[str, ParameterKind]] = [
    (r"optional|\?", "none"),
    (r"Tensor", "tensor"),
    (r"[sS]tream", "none"),
    (r"[*\[]", "pointer"),
    (r"ScalarType", "dtype"),
    (r"\b(float|double|Scalar)\b", "float"),
    (r"\bbool\b", "bool"),
]


def _split(text: str) -> Iterator[str]:
    """The items of a list, up to the bracket that closes it."""
    depth = start = 0
    for index, letter in enumerate(text):
        depth += (letter in "(<[{") - (letter in ")>]}")
        if depth < 0 or (depth == 0 and letter == ","):
            if item := text[start:index].strip():
                yield item
            start = index + 1
        if depth < 0:
            return


def _parameter(declaration: str) -> Parameter:
    found = re.fullmatch(r"(.+?)\b(\w+)\s*(\[\w*\])?\s*(?:=\s*(.+))?", declaration, re.S)
    if not found:
        raise Unavailable("the parameters of its entry point could not be read")
    spelling = " ".join((found[1] + (found[3] or "")).split())
    kind: ParameterKind = next((kind for word, kind in _KINDS if re.search(word, spelling)), "int")
    return Parameter(found[2], kind, type=spelling)


def _namespaces(before: str) -> list[str]:
    scopes: list[str | None] = []
    for found in re.finditer(r"\bnamespace\s+([\w:]+)\s*\{|[{}]", before):
        if found[0] == "}":
            del scopes[-1:]
        else:
            scopes.append(found[1])
    return [scope for scope in scopes if scope]


def _include_flags(root: Path, path: str) -> list[str]:
    """The checkout's folders that hold what the file includes, the nearest first."""
    by_name: dict[str, list[Path]] = {}
    for file in files_under(root):
        by_name.setdefault(file.name, []).append(file)
    flags: list[str] = []
    pending = [root / path]
    seen = set(pending)
    while pending:
        file = pending.pop()
        for name in re.findall(r'^\s*#\s*include\s*"([^"]+)"', source_in(root, file), re.M):
            header = Path(os.path.normpath(file.parent / name))
            if not header.is_file():
                others = [
                    p for p in by_name.get(Path(name).name, []) if str(p).endswith("/" + name)
                ]
                if not others:
                    continue
                header = max(
                    sorted(others), key=lambda p: len(os.path.commonpath([p, root / path]))
                )
                flags.append("-I" + os.path.relpath(str(header).removesuffix(name), root))
            if header not in seen and header.resolve().is_relative_to(root):
                seen.add(header)
                pending.append(header)
    return list(dict.fromkeys(flags))


def _operator(root: Path, entry: Entry) -> Entry:
    if schema := pytorch_schema(root, entry.name):
        entry.name, entry.callee = schema[0], f"torch.ops.aten.{schema[0]}"
        items = [*_split(schema[1]), "*"]
        entry.parameters = [_parameter(i) for i in items[: items.index("*")] if "=" not in i]
    elif binding := extension_binding(root, entry.name.rpartition(":")[2]):
        entry.name = entry.callee = binding.callee
        # An extension links to PyTorch's libraries, which only importing it loads.
        entry.imports = ["import torch", f"import {binding.module}"]
    else:
        entry.needs_call = f"no public Python name of {entry.name} was found"
    return entry


def read_entry(root: Path, finding: Finding, flags: Sequence[str]) -> Entry:
    path = finding.entry_file
    code = _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source_in(root, path))
    start = sum(len(line) + 1 for line in code.split("\n")[: finding.entry_line - 1])
    name_and_list = r"TORCH_IMPL_FUNC\((\w+)\)\s*\(|(?<![\w:])(?!__\w+__)([\w:]+)\s*\("
    found = re.compile(name_and_list, re.A).search(code, start)
    if not found or path.endswith((".cl", ".hip")):
        raise Unavailable("its entry point is no function of CUDA, C or C++")
    name = found[1] or found[2]
    lead = re.split(r"[;{}]", code[: found.start()])[-1]
    parameters = [_parameter(item) for item in _split(code[found.end() :]) if item != "void"]
    if any("Tensor" in parameter.type for parameter in parameters):
        return _operator(root, Entry("operator", name, path, None, parameters))
    flags = [*flags, *_include_flags(root, path)]
    if re.search(r"__global__|__device__", lead):
        reason = "its entry point is a kernel, whose launch was not found"
        return Entry("launcher", name, path, None, flags=flags, needs_call=reason)
    callee = "::".join([*_namespaces(code[: found.start()]), name])
    entry = Entry("launcher", name, path, callee, parameters, flags=flags)
    if template := re.search(r"\btemplate\s*<(.*)", lead, re.S):
        open_items = [item for item in _split(template[1]) if "=" not in item]
        if not all(item.startswith(("typename", "class")) for item in open_items):
            entry.needs_call = f"the template arguments of {name} are not known"
        # A type that no pointer has is taken for that of the indices, at its narrowest.
        element = "__half" if finding.sink["element_size"] == 2 else "float"
        pointees = " ".join(p.type for p in parameters if p.kind == "pointer")
        chosen = {
            word: element if re.search(rf"\b{word}\b", pointees) else "int"
            for word in (item.split()[-1] for item in open_items)
        }
        entry.callee = f"{callee}<{', '.join(chosen.values())}>"
        for parameter in parameters:
            parameter.type = re.sub(
                r"\w+", lambda word: chosen.get(word[0], word[0]), parameter.type
            )
    return entry
