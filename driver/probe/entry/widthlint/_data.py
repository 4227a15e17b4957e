"""The arguments of one call, seeded so that a small call can be given slices of a large one."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from . import sparse
from ._arrays import Array, Buffer, Tensor, arrays_in, dtype_name
from ._elements import seeded

# Odd, so that the pattern never lines up with a tensor's rows.
_PATTERN_LENGTH = 65537


class Window(NamedTuple):
    """The slices from `first` up to `end`."""

    first: int
    end: int


class Growth(NamedTuple):
    """The axis of an array that follows the size of the call."""

    axis: int
    rate: Fraction

    def part(self, window: Window, origin: int = 0) -> tuple[int, int, int]:
        first, end = (math.ceil((slices - origin) * self.rate) for slices in window)
        return self.axis, first, end


class Data:
    """Makes a call's tensors. Each call must ask for them in the same order."""

    def __init__(
        self,
        device: str,
        seed: int,
        growth: Mapping[str, Growth] | None = None,
        windows: Sequence[Window] = (),
        origin: int = 0,
        variant: int = 0,
    ) -> None:
        """`origin` is the slice at which this call starts. `variant` changes only shared pages."""
        self.device = device
        self.arrays: dict[str, Array] = {}
        self._seed, self._variant = seed, variant
        self._growth, self._windows, self._origin = growth or {}, windows, origin
        self._leaves: list[Any] = []

    def tensor(
        self,
        *shape: int,
        dtype: object = "float16",
        high: int | None = None,
        requires_grad: bool = False,
    ) -> Any:
        """A seeded tensor. With `high`, no element is negative, and integers lie below it."""
        tensor = self.empty(*shape, dtype=dtype)
        self._fill(high)
        if requires_grad:
            self._leaves.append(tensor.requires_grad_())
        return tensor

    def empty(self, *shape: int, dtype: object = "float16") -> Any:
        """A poisoned tensor, for an output argument."""
        import torch

        tensor = torch.empty(shape, dtype=getattr(torch, dtype_name(dtype)), device=self.device)
        self._add(Tensor(tensor))
        return tensor

    def input(self, *shape: int, dtype: str, high: int | None = None) -> Buffer:
        """As `tensor`, but plain memory that needs no PyTorch."""
        buffer = self.output(*shape, dtype=dtype)
        self._fill(high)
        return buffer

    def output(self, *shape: int, dtype: str) -> Buffer:
        """As `empty`, but plain memory."""
        buffer = Buffer(shape, dtype)
        self._add(buffer)
        return buffer

    def gradients(self, result: object) -> Any:
        """Runs the backward pass from seeded gradients, to the tensors that require one."""
        import torch

        items: Sequence[Any] = result if isinstance(result, (tuple, list)) else [result]
        outputs = [item for item in items if getattr(item, "requires_grad", False)]
        incoming = [self.tensor(*output.shape, dtype=output.dtype) for output in outputs]
        return torch.autograd.grad(outputs, self._leaves, incoming, allow_unused=True)

    def with_results(self, result: object) -> dict[str, Array]:
        """The arguments, which the call may have changed, and what it returned."""
        return {**dict(arrays_in(result, "result")), **self.arrays}

    def _add(self, array: Array) -> None:
        self.arrays[f"tensor {len(self.arrays) + 1}"] = array

    def _fill(self, high: int | None) -> None:
        name, array = next(reversed(self.arrays.items()))
        if not array.count:
            return

        def elements(count: int, part: object) -> bytes:
            return seeded(array.dtype, count, f"{self._seed} {name} {part}", high)

        length = min(array.count, _PATTERN_LENGTH)
        sparse.fill(
            array.address, elements(length, "own"), elements(length, ("shared", self._variant))
        )
        if growth := self._growth.get(name):
            for window in self._windows:
                axis, first, end = growth.part(window, self._origin)
                count = array.count // array.shape[axis] * (end - first)
                array.write(axis, first, end, elements(count, window.first))
        self.filled(name, array)

    def filled(self, name: str, array: Array) -> None:
        """For subclasses, which may change an argument before the call sees it."""
