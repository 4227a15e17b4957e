"""One view of a PyTorch tensor and of a raw buffer: a shape, and bytes to read and write."""

from __future__ import annotations

import ctypes
import math
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from . import sparse
from ._elements import TYPES


class Array(ABC):
    shape: tuple[int, ...]
    dtype: str
    address: int

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def item_size(self) -> int:
        return TYPES[self.dtype].size

    @abstractmethod
    def read(self, axis: int, first: int, end: int) -> bytes:
        """The elements in that range of one axis, as if they were contiguous."""

    @abstractmethod
    def write(self, axis: int, first: int, end: int, content: bytes) -> None: ...

    @abstractmethod
    def stride(self, axis: int) -> int: ...

    @property
    def span(self) -> int:
        """How many elements lie from its first to its last."""
        last = sum((size - 1) * self.stride(axis) for axis, size in enumerate(self.shape))
        return last + 1 if self.count else 0

    def read_memory(self, first: int, end: int) -> bytes:
        return sparse.read(self.address + first * self.item_size, (end - first) * self.item_size)

    def write_memory(self, first: int, content: bytes) -> None:
        sparse.write(self.address + first * self.item_size, content)


class Buffer(Array):
    """Contiguous memory, which ctypes passes as a pointer."""

    def __init__(self, shape: tuple[int, ...], dtype: str) -> None:
        self.shape, self.dtype = shape, dtype
        self.address = sparse.allocate(self.count * self.item_size)
        self._as_parameter_ = ctypes.c_void_p(self.address)
        weakref.finalize(self, sparse.free, self.address)

    def stride(self, axis: int) -> int:
        return math.prod(self.shape[axis + 1 :])

    def _runs(self, axis: int, first: int, end: int) -> Iterator[tuple[int, int]]:
        stride = self.stride(axis)
        for outer in range(math.prod(self.shape[:axis])):
            base = outer * self.shape[axis]
            yield (base + first) * stride, (base + end) * stride

    def read(self, axis: int, first: int, end: int) -> bytes:
        return b"".join(self.read_memory(*run) for run in self._runs(axis, first, end))

    def write(self, axis: int, first: int, end: int, content: bytes) -> None:
        size = (end - first) * self.stride(axis) * self.item_size
        for index, (start, _) in enumerate(self._runs(axis, first, end)):
            self.write_memory(start, content[index * size : (index + 1) * size])


def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


class Tensor(Array):
    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor.detach()
        self.shape, self.dtype = tuple(tensor.shape), dtype_name(tensor.dtype)
        self.address = tensor.data_ptr()

    def stride(self, axis: int) -> int:
        return int(self.tensor.stride(axis))

    def read(self, axis: int, first: int, end: int) -> bytes:
        part = self.tensor.narrow(axis, first, end - first).cpu().contiguous()
        return ctypes.string_at(part.data_ptr(), part.numel() * self.item_size)

    def write(self, axis: int, first: int, end: int, content: bytes) -> None:
        import torch

        part = self.tensor.narrow(axis, first, end - first)
        part.copy_(torch.frombuffer(bytearray(content), dtype=part.dtype).view(part.shape))


def arrays_in(value: object, name: str) -> Iterator[tuple[str, Array]]:
    """The arrays that a result holds, each with the expression that names it."""
    if isinstance(value, Array):
        yield name, value
    elif hasattr(value, "data_ptr"):
        tensor: Any = value
        if tensor.is_complex():
            import torch

            tensor = torch.view_as_real(tensor)
        if tensor.numel() and dtype_name(tensor.dtype) in TYPES:
            yield name, Tensor(tensor)
    elif isinstance(value, (tuple, list, Mapping)):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from arrays_in(item, f"{name}[{key!r}]")
