"""Judges a large call without a reference: by its slices, or by the ends of its arrays."""

from __future__ import annotations

import contextlib
import itertools
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from . import sparse
from ._arrays import Array
from ._data import Data, Growth, Window
from ._elements import TYPES, decode, differ, differences, has_nan
from ._outcome import Outcome, Stop

Call = Callable[[Data, int], object]
Arrays = dict[str, Array]

# A window is wide enough for a kernel's tiles, and lies within a page or two.
_MOST_SLICES = 4096
_WINDOW_BYTES = 512 << 10
# A slice of an inner axis takes a page for each index of the outer ones.
_MOST_PIECES = 8
# Enough wrong values that chance does not repeat them.
_SAMPLE = 64
# How much of each end of an array is searched for a NaN: what the allocator's margin holds.
_END_BYTES = 256 << 10


@dataclass
class Bench:
    """Runs one call at many sizes, and keeps count of the memory."""

    call: Call
    device: str
    seed: int
    real_memory: bool = False
    dense_bytes: int = sparse.DENSE_BYTES
    peak_bytes: int = 0
    largest_span: int = 0
    largest_request: int = 0
    sparse_buffers: int = 0

    def run(self, data: Data, size: int) -> Arrays:
        if torch := sys.modules.get("torch"):
            torch.manual_seed(self.seed)
        try:
            arrays = data.with_results(self.call(data, size))
            if error := sparse.synchronize():
                raise Stop("fault", f"ends in {error}")
            self.largest_span = max([self.largest_span, *(a.span for a in arrays.values())])
            return arrays
        finally:
            usage = sparse.take_usage()
            self.peak_bytes = max(self.peak_bytes, usage.peak_bytes)
            self.largest_request, self.sparse_buffers = usage.largest_request, usage.sparse_buffers
            # The call went on with a null pointer, so whatever followed says nothing.
            if usage.refused_requests:
                raise Stop("memory", "needs more memory than is free")

    def run_small(self, data: Data, size: int) -> Arrays:
        """A failure here is no sign of a wrap or of a guard against one."""
        try:
            return self.run(data, size)
        except Exception as error:
            if isinstance(error, Stop) and error.outcome.kind == "memory":
                raise
            raise Stop("error", f"fails at the small size {size}: {first_line(error)}") from error

    def layout(
        self, own: Sequence[tuple[float, float]], dense_bytes: int, variant: int = 0
    ) -> contextlib.AbstractContextManager[None]:
        if self.real_memory:
            return contextlib.nullcontext()
        return sparse.layout(own, max(dense_bytes, self.dense_bytes), 4 - variant)


def first_line(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    if isinstance(error, Stop):
        return lines[0]
    return type(error).__name__ + (f": {lines[0]}" if lines else "")


@dataclass
class _Mismatch:
    name: str
    window: Window
    sample: list[tuple[int, bytes]]
    text: str


class _Recorder(Data):
    """Remembers what the arguments' windows held before the call."""

    before: dict[tuple[str, Window], bytes]

    def filled(self, name: str, array: Array) -> None:
        if growth := self._growth.get(name):
            for window in self._windows:
                self.before[name, window] = array.read(*growth.part(window, self._origin))


class SliceCheck:
    """Compares windows of a large call with small calls that get the same data."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._width = 2
        self._learn()
        while self._width < _MOST_SLICES and 2 * self._width * self._slice_bytes <= _WINDOW_BYTES:
            self._width *= 2
        if self._width > 2:
            self._learn()
        elif 2 * self._slice_bytes > _WINDOW_BYTES:
            self._width = 1
        self._require_independence()

    def _data(self, windows: Sequence[Window], origin: int = 0, variant: int = 0) -> _Recorder:
        bench = self._bench
        data = _Recorder(bench.device, bench.seed, self._growth, windows, origin, variant)
        data.before = {}
        return data

    def _learn(self) -> None:
        """Sees which axis of each array follows the size, from calls of two sizes."""
        bench, size = self._bench, self._width
        small = {
            name: array.shape
            for name, array in bench.run_small(Data(bench.device, bench.seed), size).items()
        }
        arrays = bench.run_small(Data(bench.device, bench.seed), 2 * size)
        self._dense_bytes = bench.largest_request
        self._growth: dict[str, Growth] = {}
        self._pieces = {1}
        self._slice_bytes = 1
        for name, array in arrays.items():
            before = small.get(name, ())
            axes = [i for i, (a, b) in enumerate(zip(before, array.shape)) if a != b]
            if len(axes) == 1 and array.shape[axes[0]] == 2 * before[axes[0]]:
                axis = axes[0]
                self._growth[name] = Growth(axis, Fraction(before[axis], size))
                pieces = round(array.span / (array.shape[axis] * array.stride(axis) or array.span))
                self._pieces.add(max(pieces, 1))
                slice_bytes = array.span * array.item_size // (2 * size)
                self._slice_bytes = max(self._slice_bytes, slice_bytes)
            elif axes and not name.startswith("result"):
                raise Stop("dependent", f"{name} does not grow along one axis")

    def _require_independence(self) -> None:
        if max(self._pieces) > _MOST_PIECES and not self._bench.real_memory:
            raise Stop("dependent", f"a slice lies in {max(self._pieces)} pieces")
        windows = [Window(0, self._width), Window(self._width, 2 * self._width)]
        data = self._data(windows)
        arrays = self._bench.run_small(data, 2 * self._width)
        actual = self._read(arrays, windows)
        written = [
            name
            for name in self._growth
            if actual[name, windows[0]] != data.before.get((name, windows[0]))
        ]
        types = {name: array.dtype for name, array in arrays.items()}
        del arrays, data
        if not any(differ(types[name], *(actual[name, w] for w in windows)) for name in written):
            raise Stop("dependent", "no output tells one slice from another")
        if any(True for _ in self._mismatches(actual, {}, windows)):
            raise Stop("dependent", "its slices depend on each other")

    def _read(
        self, arrays: Arrays, windows: Iterable[Window], origin: int = 0
    ) -> dict[tuple[str, Window], bytes]:
        return {
            (name, window): arrays[name].read(*growth.part(window, origin))
            for window in windows
            for name, growth in self._growth.items()
        }

    def _mismatches(
        self,
        actual: dict[tuple[str, Window], bytes],
        before: dict[tuple[str, Window], bytes],
        windows: Sequence[Window],
    ) -> Iterator[_Mismatch]:
        for window in reversed(windows):
            count = window.end - window.first
            small = self._bench.run_small(self._data([window], window.first), count)
            for (name, _), expected in self._read(small, [window], window.first).items():
                array, content = small[name], actual[name, window]
                wrong = list(itertools.islice(differences(array.dtype, content, expected), _SAMPLE))
                if not wrong:
                    continue
                size = array.item_size
                got, want, old = (
                    whole[wrong[0] * size : (wrong[0] + 1) * size]
                    for whole in (content, expected, before.get((name, window), b""))
                )
                axis, rate = self._growth[name]
                index = wrong[0] // math.prod(array.shape[axis + 1 :]) % array.shape[axis]
                state = (
                    "was never written"
                    if got == (old or sparse.POISON * size)
                    else f"holds {decode(array.dtype, got)[0]:.4g}"
                )
                text = (
                    f"an element in slice {window.first + int(index / rate)} of {name} {state}, "
                    f"where a small call gives {decode(array.dtype, want)[0]:.4g}"
                )
                sample = [(at, content[at * size : (at + 1) * size]) for at in wrong]
                yield _Mismatch(name, window, sample, text)
            del small

    def _windows(self, size: int, boundary: int) -> list[Window]:
        slices = {0, boundary - 1, boundary, size - 1}
        firsts = sorted({at // self._width * self._width for at in slices if 0 <= at < size})
        return [Window(first, min(first + self._width, size)) for first in firsts]

    def _run_large(
        self, size: int, windows: Sequence[Window], variant: int
    ) -> tuple[list[_Mismatch], list[str]]:
        own = [
            ((piece + window.first / size) / pieces, (piece + window.end / size) / pieces)
            for pieces in self._pieces
            for piece in range(pieces)
            for window in windows
        ]
        data = self._data(windows, variant=variant)
        with self._bench.layout(own, self._dense_bytes, variant):
            arrays = self._bench.run(data, size)
        for name, (axis, rate) in self._growth.items():
            found = arrays[name].shape[axis] if name in arrays else 0
            if found != math.ceil(size * rate):
                raise Stop("dependent", f"{name} has {found} slices, not {math.ceil(size * rate)}")
        actual, before = self._read(arrays, windows), data.before
        if self._bench.device == "cpu" and all(
            content == before.get(key, sparse.POISON * len(content))
            for key, content in actual.items()
        ):
            raise Stop("refused", "returns without writing anything", is_silent=True)
        uncompared = [n for n in arrays if n not in self._growth and n not in data.arrays]
        del arrays, data
        return list(self._mismatches(actual, before, windows)), uncompared

    def check(self, size: int, boundary: int) -> Outcome:
        windows = self._windows(size, boundary)
        mismatches, uncompared = self._run_large(size, windows, 0)
        if not mismatches:
            text = "gives the slices that small calls give, at the start, the boundary and the end"
            return Outcome("right", text, uncompared=uncompared)
        stable = mismatches
        if not self._bench.real_memory:
            again = [replace(found, text="") for found in self._run_large(size, windows, 1)[0]]
            stable = [found for found in mismatches if replace(found, text="") in again]
        text = "gives wrong values: " + (stable or mismatches)[0].text
        return Outcome("wrong", text, is_certain=bool(stable))


class _Marker(Data):
    """Remembers each argument's end, and fills that of one with NaNs."""

    marked: str | None
    tails: dict[str, int]
    before: dict[str, bytes]

    def filled(self, name: str, array: Array) -> None:
        first = array.span - min(self.tails.get(name, 1), array.span)
        if name == self.marked:
            # Of the other sign than the poison, or a copy of it would look unwritten.
            nan = sparse.POISON * (array.item_size - 1) + b"\x7f"
            array.write_memory(first, nan * (array.span - first))
        self.before[name] = array.read_memory(first, array.span)


class EndCheck:
    """Where slices depend on each other, watches the highest addresses instead.

    The end of an output must lose its poison. A NaN at the end of an input must reach an output.
    A large call has to show each of these signs that a small one shows.
    """

    # Not 1 or 2, which code often treats apart.
    _SMALL = (3, 5)

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        before, after = (
            {
                name: (array.shape, array.dtype)
                for name, array in bench.run_small(Data(bench.device, bench.seed), size).items()
            }
            for size in self._SMALL
        )
        self._dense_bytes = bench.largest_request
        # A row may end in padding, so the whole of a last slice is taken.
        self._tails = {
            name: math.prod(shape[1:]) if before[name][0][1:] == shape[1:] else 1
            for name, (shape, _) in after.items()
            if name in before and before[name][0] != shape
        }
        self._inputs = [
            name
            for name in self._tails
            if not name.startswith("result") and TYPES[after[name][1]].size > 1
            if TYPES[after[name][1]].is_real
        ]
        self._expected = self._signs(self._SMALL[-1], bench.run_small)

    def _observe(
        self, size: int, marked: str | None, run: Callable[[Data, int], Arrays]
    ) -> tuple[set[str], set[str]]:
        """The arrays whose end was written, and the outputs that hold a NaN near an end."""
        data = _Marker(self._bench.device, self._bench.seed)
        data.marked, data.tails, data.before = marked, self._tails, {}
        tail = max(self._tails.values(), default=1) > 1
        with self._bench.layout([(0, 0), (1 - tail / size, 1)], self._dense_bytes):
            arrays = run(data, size)
        written, tainted = set(), set()
        for name, array in arrays.items():
            end = array.read_memory(array.span - self._tails.get(name, 1), array.span)
            if end == data.before.get(name, sparse.POISON * len(end)):
                continue
            written.add(name)
            reach = min(array.span, _END_BYTES // array.item_size)
            if has_nan(array.dtype, array.read_memory(array.span - reach, array.span)):
                tainted.add(name)
        large = {a.address for a in arrays.values() if a.span * a.item_size > sparse.DENSE_BYTES}
        self._has_temporaries = self._bench.sparse_buffers > len(large)
        return written, tainted

    def _signs(self, size: int, run: Callable[[Data, int], Arrays]) -> list[tuple[str, str]]:
        written, tainted = self._observe(size, None, run)
        signs = [("writes", name) for name in sorted(written) if name in self._tails]
        for name in self._inputs:
            if name not in written and self._observe(size, name, run)[1] - tainted:
                signs.append(("reads", name))
        return signs

    def check(self, size: int, boundary: int) -> Outcome:
        signs = self._signs(size, self._bench.run)
        missing = [sign for sign in self._expected if sign not in signs]
        if missing:
            verb, name = missing[0]
            # A temporary's shared pages can lose the NaN on its way.
            is_certain = verb == "writes" or not self._has_temporaries
            text = f"never {verb} the end of {name}, which a small call does"
            return Outcome("wrong", text, is_certain=is_certain)
        seen = ", and ".join(f"{verb} the end of {name}" for verb, name in self._expected)
        return Outcome("right", seen or "runs without a fault")
