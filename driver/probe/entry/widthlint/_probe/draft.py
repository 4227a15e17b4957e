"""Puts a witness's sizes on an entry's parameters. The rest is a first guess."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from .model import GROWS, Argument, Axis, Entry, Finding, Parameter, Unavailable

_SIZE = re.compile(
    r"(.+?)\.(?:(?:shape\[|size\()(-?\d+)[])]|shape\[(-?\d*):(-?\d*)\]|(numel)\(\))(#\d+)?"
)
# Three slices of every buffer are held at once, and as many again by the small calls.
_MOST_SLICE_BYTES = 24 << 20
# See _checks.py: a slice of an inner axis takes a page for each index of the outer ones.
_MOST_PIECES = 8
# Ordinary, and small: a head's width, and a count of heads.
_INNERMOST, _MIDDLE = Axis(0, 64), Axis(0, 4)
_TENSOR_TYPES = {"LongTensor": "int64", "IntTensor": "int32", "BoolTensor": "bool"}
_ELEMENTS = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "__half": "float16",
    "__nv_bfloat16": "bfloat16",
    "int": "int32",
    "unsigned": "uint32",
    "char": "int8",
    "bool": "bool",
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


@dataclass(frozen=True)
class Draft:
    arguments: tuple[Argument, ...]
    variable: str
    # The growing size of the witness, if this call has the witness's other sizes in their places.
    size: int | None
    # Sizes of the witness were changed, or it has settings that this call lacks.
    departs: bool = False
    # Each of the witness's sizes is in the call, though perhaps in a place that was guessed.
    is_complete: bool = True

    def with_argument(self, index: int, argument: Argument) -> Draft:
        return replace(
            self, arguments=(*self.arguments[:index], argument, *self.arguments[index + 1 :])
        )


class _Shape:
    """What is known of one tensor's axes, counted from either end."""

    def __init__(self) -> None:
        self.axes: dict[int, Axis] = {}
        self.least_rank = 1
        self.is_flat = False

    def add(self, found: re.Match[str], axis: Axis) -> None:
        if found[5]:
            self.is_flat = True
            return
        first, end = int(found[2] or found[3] or 0), int(found[4] or 0)
        self.axes.setdefault(first, axis)
        self.least_rank = max(self.least_rank, first + 1 - min(end, 0), -first)

    def rank(self, parameter: Parameter) -> int:
        from_both_ends = max([0, *(i + 1 for i in self.axes)]) - min([0, *self.axes])
        return parameter.rank or max(from_both_ends, self.least_rank, parameter.least_rank)

    def laid_out(self, rank: int) -> list[Axis | None]:
        return [self.axes.get(index, self.axes.get(index - rank)) for index in range(rank)]


def variable_for(finding: Finding, entry: Entry) -> str:
    """The name of the growing size in the call's source."""
    name = finding.grows or "n"
    taken = {"data", "torch", "call", "launcher", "module", *entry.names}
    taken |= {p.name for p in entry.parameters if p.kind in ("tensor", "pointer")}
    return name if re.fullmatch(r"[a-z]\w*", name, re.A) and name not in taken else "n"


def _scalar(parameter: Parameter, finding: Finding, sizes: dict[str, Axis]) -> Argument:
    for name in (parameter.name, f"self.{parameter.name}"):
        if name in sizes and parameter.kind in ("int", "bool"):
            axis = sizes[name]
            return Argument(parameter, value=None if axis.per else str(axis.plus), is_placed=True)
    known = finding.inputs.get(parameter.name)
    values = {
        "int": str(known if known is not None else 1 if parameter.type else 64),
        "float": "1e-5" if "eps" in parameter.name else "1.0",
        "bool": str(bool(known)),
        "dtype": "torch.float16",
    }
    return Argument(parameter, value=values.get(parameter.kind, "None"))


def _setting(parameter: Parameter, finding: Finding) -> str | None:
    """The value that the witness gives a parameter which has a default, if that is another."""
    value = None
    for name, held in finding.inputs.items():
        choice = re.fullmatch(rf"{parameter.name} == '([\w.-]*)'", name, re.A)
        if choice and held:
            value = repr(choice[1])
        elif name == parameter.name and parameter.kind in ("int", "bool"):
            value = str(bool(held) if parameter.kind == "bool" else held)
    if finding.inputs.get(f"{parameter.name} is None") == 1 or value == parameter.default:
        return None
    return value


def _shrunk(shape: list[Axis], slice_bytes: int) -> list[Axis]:
    """Halves the largest axis until a slice is small. The innermost picks kernels: it is last."""
    shape = [*shape]
    while slice_bytes > _MOST_SLICE_BYTES:
        fixed = [i for i, axis in enumerate(shape) if not axis.per and axis.plus > 1]
        if not fixed:
            break
        index = max(fixed, key=lambda i: shape[i].plus // (64 if i == len(shape) - 1 else 1))
        shape[index] = Axis(0, shape[index].plus // 2)
        slice_bytes //= 2
    return shape


class _Drafter:
    def __init__(self, entry: Entry, finding: Finding, literal: bool) -> None:
        self.entry, self.finding, self.literal = entry, finding, literal
        self.sizes = {
            name: GROWS if name == finding.grows else Axis(0, value)
            for name, value in finding.sizes.items()
        }
        self.departs = False
        self.is_complete = self.is_placed = True

    def is_passed(self, parameter: Parameter) -> bool:
        if parameter.default is None and not parameter.may_be_none:
            return True
        if self.sizes.keys() & {parameter.name, f"self.{parameter.name}"}:
            return True
        is_wanted = (
            self.finding.inputs.get(f"{parameter.name} is None") == 0
            or _setting(parameter, self.finding) is not None
        )
        # Offsets cannot be drawn at random.
        is_passed = is_wanted and self.literal and "seqlens" not in parameter.name
        self.departs |= is_wanted and not is_passed
        return is_passed

    def shapes(self, tensors: list[Parameter]) -> tuple[dict[str, _Shape], list[Axis]]:
        """The axes that have a place, by tensor, with the growing one first; and the others."""
        names = {parameter.name for parameter in tensors}
        parameters = {p.name for p in self.entry.parameters + self.entry.constructor}
        shapes: dict[str, _Shape] = {}
        loose = []
        # Kernels list their sizes from the outermost.
        order = {name: index for index, name in enumerate(self.finding.kernel_arguments)}
        ordered = sorted(
            self.sizes, key=lambda name: (order.get(name, -1), not self.sizes[name].per)
        )
        sized = [name.partition(".")[0] for name in ordered]
        first = next((name for name in sized if name in names), tensors[0].name)
        for name in ordered:
            found = _SIZE.fullmatch(self.entry.aliases.get(name, name))
            if name.removeprefix("self.") in parameters or name.endswith(".element_size()"):
                continue
            if found and found[1] in parameters - names:
                self.departs = True
            elif found:
                self.is_placed &= found[1] in names
                owner = found[1] if found[1] in names else first
                shapes.setdefault(owner, _Shape()).add(found, self.sizes[name])
            elif self.finding.kinds.get(name) in ("stride", "table") and name != self.finding.grows:
                self.is_complete = False
            else:
                loose.append(self.sizes[name])
        for name, value in self.finding.inputs.items():
            found = _SIZE.fullmatch(name)
            # Past a limit of the grid, large axes that do not matter would let offsets wrap first.
            matters = self.literal or not self.finding.is_launch_limit
            if found and found[1] in shapes and found[2] and name not in self.sizes and matters:
                shapes[found[1]].add(found, Axis(0, value))
        grown = sorted(
            shapes.items(), key=lambda i: GROWS not in i[1].axes.values() and not i[1].is_flat
        )
        return dict(grown), loose

    def main_shape(
        self, main: Parameter, shapes: dict[str, _Shape], loose: list[Axis], others: list[Parameter]
    ) -> list[Axis]:
        own = shapes.get(main.name, _Shape())
        rank = own.rank(main)
        if own.is_flat and rank == 1:
            self.is_placed &= not loose
            return [GROWS, *loose]
        if GROWS in loose and 0 not in own.axes and own.axes and not main.rank:
            own.axes[0] = loose.pop(loose.index(GROWS))
            self.is_placed, rank = False, own.rank(main)
        axes = own.laid_out(rank)
        for other in others:
            if other.name in shapes and shapes[other.name].rank(other) == rank:
                axes = [a or b for a, b in zip(axes, shapes[other.name].laid_out(rank))]
        self.is_placed &= not loose and not own.is_flat
        if not main.rank:
            axes += [None] * (len(loose) - axes.count(None))
        axes = [axis or (loose.pop(0) if loose else None) for axis in axes]
        self.is_complete &= not loose
        shape = [
            axis or (_INNERMOST if i == len(axes) - 1 else _MIDDLE) for i, axis in enumerate(axes)
        ]
        if GROWS not in shape and not any(
            self.sizes.get(p.name) == GROWS for p in self.entry.parameters
        ):
            self.departs |= axes[0] is not None
            shape[0], self.is_placed = GROWS, False
        return shape

    def cheaper(self, shape: list[Axis], tensor_count: int) -> list[Axis]:
        """The same product of sizes, in a shape whose slices fit in little memory."""
        if self.literal or self.finding.is_set or GROWS not in shape:
            return shape
        slice_bytes = self.finding.slice_bytes
        inner, size = shape.index(GROWS), self.finding.growing_size
        if inner and size and shape[0].plus > _MOST_PIECES and shape[0] in self.sizes.values():
            slice_bytes = slice_bytes * size // shape[0].plus
            # The first failing size is one past a round number.
            shape = [GROWS, *(Axis(0, size - 1) if axis.per else axis for axis in shape[1:])]
            self.departs = True
        # The witness's memory leaves out what its launch does not touch. One result is assumed.
        elements = math.prod(axis.plus for axis in shape if not axis.per)
        slice_bytes = max(slice_bytes, 2 * elements * (tensor_count + 1))
        smaller = _shrunk(shape, slice_bytes) if shape[0] == GROWS else shape
        self.departs |= smaller != shape
        return smaller

    def tensors(self, tensors: list[Parameter]) -> dict[str, Argument]:
        if not tensors:
            raise Unavailable("no parameter of its entry point is seen to be a tensor")
        shapes, loose = self.shapes(tensors)
        main = next((p for name in shapes for p in tensors if p.name == name), tensors[0])
        if not any(GROWS in shape.axes.values() or shape.is_flat for shape in shapes.values()):
            main = tensors[0] if GROWS in loose else main
        full = self.main_shape(main, shapes, loose, tensors)
        shape = self.cheaper(full, len(tensors))
        arguments = {}
        for parameter in tensors:
            own = shapes.get(parameter.name)
            rank = parameter.rank or (own.rank(parameter) if own else len(shape))
            rank = len(shape) if parameter is main else rank
            axes = ([*shape, *[_INNERMOST] * rank][: rank - 1] + shape[-1:])[-rank:]
            if own and parameter is not main:
                apart = [a or b for a, b in zip(own.laid_out(rank), axes)]
                # A witness may give tensors that must be alike different sizes.
                if self.literal or (shape == full and rank != len(shape)):
                    axes = apart
                self.departs |= axes != apart
                self.is_placed &= axes == apart
            dtype = _TENSOR_TYPES.get(parameter.type, "float16")
            arguments[parameter.name] = Argument(
                parameter, tuple(axes), dtype, is_placed=parameter is main
            )
        return arguments

    def buffers(self, pointers: list[Parameter]) -> dict[str, Argument]:
        names = {parameter.name for parameter in self.entry.parameters}
        if self.finding.grows not in names:
            raise Unavailable(
                f"{self.finding.grows or 'the size that grows'} is no parameter of it"
            )
        self.is_complete = self.sizes.keys() <= names
        # An upper bound: a pitch and the width within it are both factors.
        length = math.prod(max(axis.plus, 1) for axis in self.sizes.values())
        arguments = {}
        for parameter in pointers:
            words = re.findall(r"\w+", parameter.type)
            dtype = next((_ELEMENTS[word] for word in words if word in _ELEMENTS), "float32")
            arguments[parameter.name] = Argument(parameter, (GROWS, Axis(0, length)), dtype)
        return arguments

    def draft(self) -> Draft:
        entry = self.entry
        passed = [parameter for parameter in entry.parameters if self.is_passed(parameter)]
        arrays = [parameter for parameter in passed if parameter.kind in ("tensor", "pointer")]
        shaped = self.buffers(arrays) if entry.language == "launcher" else self.tensors(arrays)
        arguments = []
        for parameter in entry.constructor:
            if self.is_passed(parameter):
                argument = _scalar(parameter, self.finding, self.sizes)
                if not argument.is_placed and parameter.kind == "int":
                    main = next(a for a in shaped.values() if a.is_placed)
                    argument = replace(argument, value=str((main.shape or ())[-1].plus))
                arguments.append(replace(argument, of_constructor=True))
        for parameter in entry.parameters:
            setting = _setting(parameter, self.finding) if parameter.default else None
            if parameter.name in shaped:
                arguments.append(shaped[parameter.name])
            elif parameter in passed and setting and parameter.name not in self.sizes:
                arguments.append(Argument(parameter, value=setting))
            elif parameter in passed:
                arguments.append(_scalar(parameter, self.finding, self.sizes))
            elif parameter.default is None:
                arguments.append(Argument(parameter, value="None", is_placed=True))
        is_exact = self.is_placed and self.is_complete and not self.reshaped(shaped)
        size = self.finding.growing_size if is_exact else None
        variable = variable_for(self.finding, entry) if size else "n"
        return Draft(tuple(arguments), variable, size, self.departs, self.is_complete)

    def reshaped(self, shaped: dict[str, Argument]) -> bool:
        if self.literal:
            return False
        as_given = _Drafter(self.entry, self.finding, literal=True).draft()
        return any(
            argument.is_placed
            and argument.shape
            and argument != shaped.get(argument.parameter.name)
            for argument in as_given.arguments
        )


def drafts_for(entry: Entry, finding: Finding) -> list[Draft]:
    """The plainest call that should fail, and then the witness to the letter if that differs."""
    plain = _Drafter(entry, finding, literal=False).draft()
    literal = _Drafter(entry, finding, literal=True).draft()
    return [literal] if plain.arguments == literal.arguments else [plain, literal]
