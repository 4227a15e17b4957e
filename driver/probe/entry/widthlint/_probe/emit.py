"""Writes a call as a regression test that uses the project's real code."""

from __future__ import annotations

import json
import math
import os
import re
import shlex
import textwrap
from dataclasses import replace
from pathlib import Path

from ..launcher import compiler_command, is_cuda_file
from .draft import Draft
from .model import GROWS, Argument, Entry, Finding
from .render import call_text
from .verdict import Case

_C_TYPES = {
    "float16": "__half",
    "bfloat16": "__nv_bfloat16",
    "float32": "float",
    "float64": "double",
}
_UNTRIED = "No GPU has run this call yet, so its arguments are a first guess."
_LAUNCHER = """import functools
from pathlib import Path

from widthlint.launcher import Launcher
from widthlint.testing import {check}

ROOT = Path(__file__).parent / {root}


@functools.cache
def build():
{made}
"""


def _plain(text: str) -> str:
    """A report's text, safe inside a comment or a docstring."""
    return re.sub(r'[^ -~]|[\\"]', "_", text)


def _about(entry: Entry, finding: Finding, case: Case) -> list[str]:
    limit = f"2^{finding.limit.bit_length() - 1}"
    goal = "the device's limit on the grid" if finding.is_launch_limit else f"an index of {limit}"
    lines = [f"{entry.name} must work past {goal}.", ""]
    text = f"The bug, in {finding.file}: {finding.message}."
    if not case.trial.real_memory:
        text += " Large tensors are sparse here, so the test needs little memory."
    lines += textwrap.wrap(_plain(text), 84, break_long_words=False, break_on_hyphens=False)
    return lines + ([] if case.has_run else [_UNTRIED])


def _pytest(entry: Entry, finding: Finding, case: Case, name: str, root: str) -> str:
    trial = case.trial
    check = "assert_slices_match" if trial.method == "slices" else "assert_ends_are_used"
    options = ["real_memory=True"] * trial.real_memory + ['device="cpu"'] * (trial.device == "cpu")
    options += [f"tuning={json.dumps(trial.tuning)}"] if trial.tuning else []
    past = [f"boundary={case.control}"] * (
        trial.method == "slices" and case.control + 1 < case.size
    )
    imports, source = f"from widthlint.testing import {check}\n", case.source
    if entry.language == "launcher":
        flags = [
            f'f"-I{{ROOT / {flag[2:]!r}}}"' if flag.startswith("-I") else json.dumps(flag)
            for flag in entry.flags
        ]
        items = [
            f"str(ROOT / {json.dumps(entry.file)})",
            json.dumps(entry.callee),
            f"[{', '.join(flags)}]",
        ]
        made = textwrap.indent(call_text("return Launcher.build(", items), "    ")
        imports = _LAUNCHER.format(check=check, root=json.dumps(root), made=made)
        source = replace(source, statements=["launcher = build()", *source.statements])

    def test(title: str, size: int, more: list[str]) -> str:
        body = textwrap.indent(call_text(f"{check}(", ["call", str(size), *more, *options]), "    ")
        return f"def test_{name}_{title}():\n{body}\n"

    about = "\n".join(_about(entry, finding, case))
    return "\n\n".join(
        [
            f'"""{about}\n"""\n\n{imports}',
            source.function(),
            test("below_the_limit", case.control, []),
            test("past_the_limit", case.size, [*past, "may_refuse=True"]),
        ]
    )


def _cpp_argument(argument: Argument, variable: str) -> tuple[str | None, str]:
    """A declaration, and what is passed."""
    parameter = argument.parameter
    if argument.shape is None:
        words = {"None": "nullptr", "True": "true", "False": "false"}
        value = words.get(argument.value or "", argument.value or variable)
        spelling = re.sub(r"\bconst\b|&", "", parameter.type).strip()
        if parameter.kind == "int" and not re.search(r"int|long|short|size_t|unsigned", spelling):
            value = f"static_cast<{spelling}>({value})"
        return None, value if argument.value is None else f"/*{parameter.name}=*/{value}"
    element = _C_TYPES.get(
        argument.dtype, "bool" if argument.dtype == "bool" else f"{argument.dtype}_t"
    )
    length = math.prod(axis.plus for axis in argument.shape if not axis.per)
    if argument.shape[0].per:
        made = f"{'output' if argument.is_output else 'input'}<{element}>({variable}, {length})"
    else:
        made = f"shared<{element}>({length})"
    return f"  auto* {parameter.name} = buffers.{made};", parameter.name


def _cpp_test(
    entry: Entry, finding: Finding, case: Case, draft: Draft, file: Path, root: Path
) -> str:
    is_cuda = is_cuda_file(entry.file)
    parts = [_cpp_argument(argument, draft.variable) for argument in draft.arguments]
    command = [*compiler_command(is_cuda, entry.flags), os.path.relpath(file, root), "-ldl"]
    build = textwrap.wrap(
        _plain(shlex.join(command)) + " && ./a.out",
        90,
        break_on_hyphens=False,
        break_long_words=False,
    )
    about = [*_about(entry, finding, case), "", "From the project's root, as one line:"]
    about += [f"  {line}" for line in build] + ["", "Exit status: 0 passed, 1 failed, 77 skipped."]
    scope, _, _ = (entry.callee or "").partition("<")[0].rpartition("::")
    is_cast = any("static_cast" in passed for _, passed in parts)
    call = call_text(f"{entry.callee}(", [passed for _, passed in parts]).replace(",\n)", ")")
    device = "" if is_cuda else ", widthlint::Device::Host"
    return "\n".join(
        [
            *(f"// {line}".rstrip() for line in about),
            f'#include "{_plain(os.path.relpath(root / entry.file, file.parent))}"',
            '#include "widthlint/slices.h"',
            "",
            f"static void call(widthlint::Data& buffers, int64_t {draft.variable}) {{",
            *([f"  using namespace {scope};"] if scope and is_cast else []),
            *(declaration for declaration, _ in parts if declaration),
            textwrap.indent(call, "  ") + ";",
            "}",
            "",
            "int main() {",
            f"  return widthlint::checkSlices(call, {{{case.control}, {case.size}}}{device});",
            "}",
            "",
        ]
    )


def test_for(
    entry: Entry, finding: Finding, case: Case, folder: Path, root: Path
) -> dict[str, str]:
    """A file's name and text. slices.h knows only slices, so other launchers get a pytest."""
    short = entry.name if entry.language == "python" else re.split(r"[.:]", entry.name)[-1]
    name = re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", short).lower()).strip("_")
    stem = re.sub(r"\W", "_", f"test_{Path(finding.file).stem}_{finding.line}_{name}", flags=re.A)
    draft = case.draft
    has_slices = case.trial.method == "slices" and not case.trial.real_memory
    if entry.language == "launcher" and draft and has_slices:
        shapes = [a.shape for a in draft.arguments if a.shape]
        if all(shape[0] == GROWS or not shape[0].per for shape in shapes):
            file = folder / (stem + (".cu" if is_cuda_file(entry.file) else ".cpp"))
            return {"name": file.name, "text": _cpp_test(entry, finding, case, draft, file, root)}
    return {
        "name": f"{stem}.py",
        "text": _pytest(entry, finding, case, name, os.path.relpath(root, folder)),
    }
