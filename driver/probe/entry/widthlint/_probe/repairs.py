"""Changes to a call that the entry point turned down: what its check asks for, or else a guess."""

from __future__ import annotations

import ast
import linecache
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

from .._arrays import dtype_name
from .draft import Draft
from .model import Argument, Axis

_PROPERTY = re.compile(
    r"(?:tuple\(|list\(|int\()?(\w+)\.(?:(shape|size\(\))|(dtype)|(?:shape\[|size\()(-?\d+)[])])\)?"
)


@dataclass
class Demand:
    """A failed check wants this of an argument: a shape, a type or a value."""

    index: int
    shape: tuple[int, ...] | None = None
    dtype: str | None = None
    value: str | None = None


def _failed_test(frame: FrameType, line: int) -> ast.expr | None:
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:
        return None
    around = [
        node
        for node in ast.walk(tree)
        if isinstance(node, (ast.Assert, ast.If)) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return max(around, key=lambda node: node.lineno).test if around else None


def _demand(
    subject: ast.expr, wanted: Any, frame: FrameType, draft: Draft, addresses: Mapping[int, int]
) -> Demand | None:
    text = ast.unparse(subject)
    for index, argument in enumerate(draft.arguments):
        is_free = argument.shape is None and not argument.is_placed
        if is_free and text == argument.parameter.name and isinstance(wanted, (int, str)):
            return Demand(index, value=repr(wanted))
    found = _PROPERTY.fullmatch(text)
    tensor: Any = frame.f_locals.get(found[1]) if found else None
    if not found or not hasattr(tensor, "data_ptr") or tensor.data_ptr() not in addresses:
        return None
    index = addresses[tensor.data_ptr()]
    if found[3]:
        return Demand(index, dtype=dtype_name(wanted))
    shape = list(wanted if found[2] else tensor.shape)
    if found[4]:
        shape[int(found[4])] = int(wanted)
    is_met = shape == list(tensor.shape)
    return None if is_met or draft.arguments[index].is_placed else Demand(index, tuple(shape))


def demands(error: Exception, draft: Draft, addresses: Mapping[int, int]) -> list[Demand]:
    """Evaluates the two sides of each comparison in the check that raised the error."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    test = _failed_test(frame, line)
    found = []
    for node in ast.walk(test) if test else ():
        if not isinstance(node, ast.Compare):
            continue
        is_choice = isinstance(node.ops[0], (ast.In, ast.NotIn))
        if not is_choice and not isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            continue
        sides = [node.left, *node.comparators]
        for subject, other in [*zip(sides, sides[1:]), *zip(sides[1:], sides)]:
            try:
                wanted = eval(ast.unparse(other), frame.f_globals, dict(frame.f_locals))
                wanted = next(iter(wanted)) if is_choice else wanted
                if demand := _demand(subject, wanted, frame, draft, addresses):
                    found.append(demand)
            except Exception:  # The check may have stopped before this comparison.
                continue
    return found


def meet(draft: Draft, sizes: Sequence[int], first: Demand, second: Demand) -> Draft:
    """The same demand at two sizes tells which axes grow."""
    argument = draft.arguments[first.index]
    if first.shape is not None and second.shape is not None:
        pairs = zip(first.shape, second.shape)
        shape = tuple(Axis.through((sizes[0], a), (sizes[1], b)) for a, b in pairs)
        argument = replace(argument, shape=shape)
    changed = replace(
        argument, dtype=first.dtype or argument.dtype, value=first.value or argument.value
    )
    return draft.with_argument(first.index, changed)


def _other_shapes(argument: Argument, main: Sequence[Axis]) -> Iterator[tuple[Axis, ...]]:
    shape = argument.shape or ()
    if not argument.is_placed:
        yield from (tuple(main[:rank]) for rank in range(1, len(main)))
        yield from (tuple(main[-rank:]) for rank in range(1, len(main)))
        yield from (
            (main[-1], main[-1]),
            (main[-1], main[-1], Axis(0, 1), Axis(0, 1)),
            (Axis(0, 1),),
        )
    for index, axis in enumerate(shape):
        if argument.is_placed and axis.per:
            continue
        # An axis that grows would pass any upper bound at the small sizes, and fail it later.
        for other in (Axis(0, max(axis.plus // 2, 1)), *(a for a in main if not a.per)):
            yield (*shape[:index], other, *shape[index + 1 :])
    if argument.is_placed:
        yield (*shape[:1], Axis(0, 4), *shape[1:])
        yield (*shape, Axis(0, 64))


def guesses(draft: Draft, is_launcher: bool) -> Iterator[Draft]:
    """Calls that differ in one thing. Those that leave the witness's sizes alone come first."""
    main = next((a.shape for a in draft.arguments if a.is_placed and a.shape), ())
    for index, argument in enumerate(draft.arguments):
        if argument.shape is None and not argument.is_placed and argument.parameter.kind == "int":
            for value in dict.fromkeys(
                [1, 0, -1, 16, *(axis.plus for axis in main if not axis.per)]
            ):
                yield draft.with_argument(index, replace(argument, value=str(value)))
    if is_launcher:
        return
    for dtype in ("float32", "bfloat16"):
        arguments = (
            replace(a, value=f"torch.{dtype}") if a.parameter.kind == "dtype" else a
            for a in draft.arguments
        )
        retyped = (replace(a, dtype=dtype) if "float" in a.dtype else a for a in arguments)
        yield replace(draft, arguments=tuple(retyped))
    tensors = [(i, a) for i, a in enumerate(draft.arguments) if a.shape is not None]
    for index, argument in sorted(tensors, key=lambda item: item[1].is_placed):
        for dtype in ("float32", "int64", "int32", "int8", "bool"):
            yield draft.with_argument(index, replace(argument, dtype=dtype))
        for shape in _other_shapes(argument, main):
            if argument.parameter.rank not in (None, len(shape)):
                continue
            changed = draft.with_argument(index, replace(argument, shape=shape))
            yield replace(changed, size=None, departs=True) if argument.is_placed else changed
