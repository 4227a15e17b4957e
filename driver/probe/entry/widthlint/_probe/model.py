"""What the steps pass to each other."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .._outcome import Launch

ParameterKind = Literal["tensor", "int", "float", "bool", "dtype", "none", "pointer"]


class Unavailable(Exception):
    """Why a finding cannot be run through its entry point."""


def source_in(root: Path, path: str | Path) -> str:
    """A report may name any file, so only those of the checkout are read."""
    file = (root / path).resolve()
    if (
        not file.is_relative_to(root)
        or ".git" in file.relative_to(root).parts
        or not file.is_file()
    ):
        raise Unavailable(f"{path} is not in the working directory")
    return file.read_text(encoding="utf-8-sig", errors="replace")


@dataclass
class Parameter:
    name: str
    kind: ParameterKind
    default: str | None = None  # As source text.
    may_be_none: bool = False
    is_keyword: bool = False
    rank: int | None = None
    least_rank: int = 1
    type: str = ""  # As C++ spells it, or a tensor class such as "LongTensor".


@dataclass
class Entry:
    """A signature, and how to call it. It is what a bundle stores."""

    language: Literal["python", "operator", "launcher"]
    name: str
    file: str
    callee: str | None
    parameters: list[Parameter] = field(default_factory=list)
    style: Literal["function", "apply", "backward", "module"] = "function"
    constructor: list[Parameter] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    module: str | None = None
    import_root: str | None = None
    # The module's own names, which a call that the user gives may use.
    names: list[str] = field(default_factory=list)
    # A local variable that holds a size, such as "N": "x.shape[0]".
    aliases: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    # Why the call must be given, if it must.
    needs_call: str | None = None

    @staticmethod
    def from_json(fields: dict[str, Any]) -> Entry:
        lists = {k: [Parameter(**p) for p in fields[k]] for k in ("parameters", "constructor")}
        return Entry(**{**fields, **lists})


class Axis(NamedTuple):
    """A size of `per * n + plus`."""

    per: int
    plus: int

    @staticmethod
    def through(first: tuple[int, int], second: tuple[int, int]) -> Axis:
        per = (second[1] - first[1]) // (second[0] - first[0])
        return Axis(per, first[1] - per * first[0])

    def at(self, size: int) -> int:
        return self.per * size + self.plus

    def source(self, name: str) -> str:
        if not self.per:
            return str(self.plus)
        scaled = name if self.per == 1 else f"{self.per} * {name}"
        return scaled + (f" {'+-'[self.plus < 0]} {abs(self.plus)}" if self.plus else "")


GROWS = Axis(1, 0)


@dataclass(frozen=True)
class Argument:
    """A tensor or buffer if it has a shape. Else `value`, where None is the growing size."""

    parameter: Parameter
    shape: tuple[Axis, ...] | None = None
    dtype: str = "float16"
    value: str | None = None
    is_output: bool = False
    is_placed: bool = False  # The witness gave its shape or value.
    of_constructor: bool = False


class Finding:
    """The parts of a report's finding that matter here."""

    def __init__(self, fields: dict[str, Any]) -> None:
        # With a call that the user gives, a finding needs none of these.
        no_chain = {"nodes": [], "sink": {"kind": "access", "target": "", "element_size": 0}}
        chain, breaks = fields.get("chain", no_chain), fields.get("breaks_at", {})
        self.has_breaking_call = "breaks_at" in fields and "witness" in fields
        self.file: str = fields["file"]
        self.line: int = fields["line"]
        self.check: str = fields["check"]
        self.message: str = fields["message"]
        self.entry_file: str = fields["entry"]["file"]
        self.entry_line: int = fields["entry"]["line"]
        self.sink: dict[str, Any] = chain["sink"]
        launch = chain.get("launch") or {}
        self.kernel: str | None = (
            re.sub(r"<.*|.*::(?=\w+(<|$))", "", launch.get("kernel", "")) or None
        )
        self.kernel_arguments: list[str] = [a["name"] for a in launch.get("arguments", [])]
        self.inputs = {
            name: int(value) for name, value in fields.get("witness", {}).get("inputs", {}).items()
        }
        self.kinds = {n["name"]: n["kind"] for n in chain["nodes"] if n["op"] == "input"}
        self.grows: str | None = breaks.get("grows")
        self.sizes = {name: int(value) for name, value in breaks.get("sizes", {}).items()}
        if self.grows:
            self.sizes[self.grows] = int(breaks["first_failing"])
        self.slice_bytes = int(breaks.get("bytes", 0)) // max(self.growing_size or 1, 1)
        self.is_set = False
        # From the driver, which replays the chain: the first value that does not fit, and whether
        # all that goes wrong is signed overflow in C or C++.
        self.limit = 2**31
        self.is_undefined = False

    def set_sizes(self, settings: dict[str, int]) -> None:
        known = {
            name: value
            for name, value in settings.items()
            if name in self.sizes or self.kinds.get(name) in ("dimension", "parameter", "count")
        }
        self.sizes.update(known)
        self.is_set = bool(known)
        if known:
            self.grows = max(self.sizes, key=self.sizes.__getitem__)

    @property
    def growing_size(self) -> int | None:
        """The value, in the witness, of the size that grows."""
        return self.sizes[self.grows] if self.grows else None

    @property
    def is_launch_limit(self) -> bool:
        return bool(self.sink["kind"] == "launch" and self.sink.get("limit"))

    def owns(self, launch: Launch) -> bool | None:
        """Whether it is the launch that the finding is about. None if that cannot be told."""
        if launch.kernel is None:
            return None
        if self.sink["kind"] == "launch" and self.file.endswith(".py"):
            return f"{os.path.basename(self.file)}:{self.line}" in launch.callers
        if self.kernel is None:
            return None
        return re.search(rf"(?<!\w){re.escape(self.kernel)}(?!\w)", launch.kernel) is not None
