"""Whole programs. Each family adds one kind of code to the plain statements that all have."""

from __future__ import annotations

from collections.abc import Callable

from language import expressions as e
from language import statements as s
from language.expressions import Form, Object

from . import calls, kernels, memory, scalars
from . import values as v
from .draft import Draft

Kind = Callable[[Draft], None]
CROSSING = [calls.output, calls.validator, calls.producer, calls.consumer]


def long_chain(d: Draft) -> None:
    result = calls.chain(d, d.pick([3, 6, 12, 24, 40]))
    scalars.access(d, e.Binary(d.pick("*+"), result, v.leaf(d)))


def many_launches(d: Draft) -> None:
    kernels.many_launches(d, d.pick([5, 9, 20, 70]))


def across_files(d: Draft) -> None:
    if d.chance(0.2):
        scalars.access(d, calls.chain(d, d.random.randint(2, 5)))
    else:
        d.pick([*CROSSING, kernels.launched_kernel])(d)


# What the entry starts with, and the further kinds of statement.
FAMILIES: dict[str, tuple[Kind | None, list[Kind]]] = {
    "plain": (None, []),
    "kernels": (kernels.launched_kernel, [memory.array]),
    "arrays": (memory.array, [memory.array]),
    "pointers": (memory.pointer, [memory.pointer]),
    "containers": (memory.container, [memory.container]),
    "outputs": (calls.output, CROSSING),
    "chains": (long_chain, []),
    "launches": (many_launches, []),
    "files": (across_files, CROSSING),
}
ROTATION = [*FAMILIES, "plain", "files", "kernels"]
HOST_ONLY = ("kernels", "containers", "launches", "files")


def new_entry(d: Draft) -> s.Function:
    names = "abcd"[: d.random.randint(2, 4)]
    parameters = [Object(name, Form.SCALAR, (v.any_type(d),)) for name in names]
    if d.program.family == "pointers" and d.chance(0.3):
        parameters[-1] = Object("shape", Form.STRUCT_POINTER, (v.any_type(d), v.any_type(d)))
    for parameter in parameters:
        for cell in parameter.cells():
            d.new_input(s.input_name(cell), cell.type.most)
    is_kernel = d.program.family not in HOST_ONLY and d.chance(0.2)
    if is_kernel:
        d.new_input("gridDim.x", e.I32.most)
        d.new_input("blockDim.x", 1024)
    return s.Function(d.program.name, parameters, 0, is_kernel=is_kernel, is_on_device=is_kernel)


def generate(seed: int, family: str) -> s.Program:
    d = Draft(seed, family)
    opening, kinds = FAMILIES[family]
    d.kinds = {**scalars.KINDS, memory.record: 1, **dict.fromkeys(kinds, 1)}
    d.is_spread = family == "files"
    if d.chance(0.25):
        v.add_helper(d)
    entry = new_entry(d)
    with d.define(entry):
        d.scope.exact = [each for each in d.scope.values if each.object.form == Form.SCALAR]
        d.scope.objects = [each for each in entry.parameters if each.form != Form.SCALAR]
        strictness = d.random.random()
        for cell in list(d.scope.values):
            if d.chance(strictness * 1.4 + 0.2 * bool(opening)):
                scalars.bound(d, cell, v.SMALL_LIMITS)
        if entry.is_kernel:
            kernels.start_kernel(d)
        if opening:
            opening(d)
        # A further bug would hide whether the opening's was found.
        if not opening or d.chance(0.3):
            kernels.finish(d, 2 if opening else 3)
    return d.program
