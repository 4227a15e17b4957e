"""Turns a guessed call into one that the entry point accepts, by small calls in a child process.

A wrapper's checks say what shapes it wants. What no check covers, as with any raw pointer, is
measured: a buffer reaches as far as the call writes it, or as far as poison in it changes a result.
"""

from __future__ import annotations

import contextlib
import hashlib
import math
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .. import sparse
from .._arrays import Array, Buffer, Tensor, arrays_in, dtype_name
from .._checks import first_line
from .._data import Data
from .._elements import TYPES, differ
from .._launches import LOG, profiled
from .._outcome import Launch
from .._trial import Trial, enter
from ..launcher import Launcher
from .draft import Draft
from .model import GROWS, Axis, Entry, Unavailable
from .render import Source, source_of
from .repairs import Demand, demands, guesses, meet

_ADVICE = "give the call with --call"
# Not 1, for which Triton compiles another kernel and wrappers squeeze axes.
SIZES = (2, 3)
# Most tries end in a host check within milliseconds.
_MOST_TRIES = 400
# Each buffer has twice its guessed length and this much more, in case the guess is too small.
_SLACK_BYTES = 4 << 20
# A launcher's guess is only an upper bound.
_MOST_BYTES = 48 << 20


@dataclass
class Sample:
    """What a small call did."""

    launches: list[Launch]
    largest_span: int


@dataclass
class Fitted:
    draft: Draft | None
    samples: list[Sample]
    software: list[str] = field(default_factory=list)
    module_file: str | None = None
    module_sha256: str | None = None
    peak_bytes: int = 0


class _Roomy(Data):
    """Puts each argument at the start of a longer buffer, and poisons one from some element on."""

    def __init__(self, trial: Trial, poisoned: tuple[int, int] | None = None) -> None:
        super().__init__(trial.device, trial.seed)
        self.rooms: list[Array] = []
        self._poisoned = poisoned

    def _length(self, shape: tuple[int, ...], dtype: str) -> int:
        return 2 * math.prod(shape) + _SLACK_BYTES // TYPES[dtype].size

    def empty(self, *shape: int, dtype: object = "float16") -> Any:
        room = super().empty(self._length(shape, dtype_name(dtype)), dtype=dtype)
        self.rooms.append(Tensor(room))
        return room[: math.prod(shape)].view(shape).detach()

    def output(self, *shape: int, dtype: str) -> Buffer:
        room = super().output(
            min(self._length(shape, dtype), _MOST_BYTES // TYPES[dtype].size), dtype=dtype
        )
        self.rooms.append(room)
        return room

    def filled(self, name: str, array: Array) -> None:
        if self._poisoned and self._poisoned[0] == len(self.rooms) - 1:
            first = self._poisoned[1]
            array.write_memory(first, sparse.POISON * ((array.count - first) * array.item_size))


class _Remembering(_Roomy):
    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        self.before: list[bytes] = []

    def filled(self, name: str, array: Array) -> None:
        self.before.append(array.read_memory(0, array.count))


@dataclass
class _Failure:
    text: str
    # How far the call got: the line in each frame, from the entry point inwards.
    progress: list[int]
    demands: list[Demand]


def _last_difference(before: bytes, after: bytes) -> int:
    """The length of the shortest prefix that holds every difference."""
    low, high = 0, len(before)
    while low < high:
        middle = (low + high) // 2
        low, high = (
            (low, middle) if before[middle:high] == after[middle:high] else (middle + 1, high)
        )
    return low


class _Fitter:
    def __init__(self, trial: Trial, entry: Entry, library: str | None) -> None:
        self.trial, self.entry = trial, entry
        self.launcher = Launcher(library) if library else None
        self.tries = 0

    def run(self, source: Source, data: Data, size: int) -> object:
        names: dict[str, Any] = {"launcher": self.launcher}
        exec(compile(source.function(), "call", "exec"), names)
        if torch := sys.modules.get("torch"):
            torch.manual_seed(self.trial.seed)
        LOG.clear()
        return names["call"](data, size)

    def failure(self, draft: Draft, size: int) -> _Failure | None:
        self.tries += 1
        data = _Roomy(self.trial)
        try:
            self.run(source_of(self.entry, draft), data, size)
        except ImportError as error:
            raise Unavailable(f"it cannot be imported: {first_line(error)}") from error
        except Exception as error:
            if fault := sparse.synchronize():
                raise Unavailable(f"a guessed call ends in {fault}; {_ADVICE}") from error
            indices = [i for i, a in enumerate(draft.arguments) if a.shape is not None]
            addresses = {room.address: index for room, index in zip(data.rooms, indices)}
            lines = [line for _, line in traceback.walk_tb(error.__traceback__)][3:]
            return _Failure(first_line(error), lines, demands(error, draft, addresses))
        return None

    def meet_demands(self, draft: Draft) -> tuple[Draft, _Failure | None]:
        seen = [draft]
        while True:
            first = self.failure(draft, SIZES[0])
            if first and not first.demands:
                return draft, first
            second = self.failure(draft, SIZES[1])
            if not first or not second or first.progress != second.progress:
                return draft, first or second
            met = (meet(draft, SIZES, *pair) for pair in zip(first.demands, second.demands))
            draft = next((other for other in met if other not in seen), draft)
            if draft in seen:
                return draft, first
            seen.append(draft)

    def accepted(self, draft: Draft) -> Draft:
        draft, failure = self.meet_demands(draft)
        complaints = set()
        while failure:
            # An operator's checks have no lines, so a new complaint is all the progress there is.
            complaints.add(failure.text.translate(str.maketrans("", "", "-0123456789")))
            sideways = None
            for guess in guesses(draft, self.launcher is not None):
                if self.tries > _MOST_TRIES:
                    break
                other, next_failure = self.meet_demands(guess)
                if not next_failure or next_failure.progress > failure.progress:
                    draft, failure = other, next_failure
                    break
                words = next_failure.text.translate(str.maketrans("", "", "-0123456789"))
                if next_failure.progress == failure.progress and words not in complaints:
                    sideways = sideways or (other, next_failure)
            else:
                if not sideways:
                    break
                draft, failure = sideways
            if self.tries > _MOST_TRIES:
                break
        if failure:
            raise Unavailable(f"it accepts none of the calls tried ({failure.text}); {_ADVICE}")
        return draft

    def written(self, source: Source, size: int) -> list[int]:
        """For each array, the elements up to the last one that the call changes."""
        data = _Remembering(self.trial)
        self.run(source, data, size)
        return [
            -(-_last_difference(old, room.read_memory(0, room.count)) // room.item_size)
            for old, room in zip(data.before, data.rooms)
        ]

    def results(
        self, source: Source, size: int, written: list[int], poisoned: tuple[int, int] | None
    ) -> list[tuple[str, bytes]]:
        data = _Roomy(self.trial, poisoned)
        result = self.run(source, data, size)
        own = {room.address for room in data.rooms}
        made = [array for _, array in arrays_in(result, "") if array.address not in own]
        return [
            *((r.dtype, r.read_memory(0, count)) for r, count in zip(data.rooms, written)),
            *((array.dtype, array.read_memory(0, array.span)) for array in made),
        ]

    def extent(self, source: Source, size: int, room: int, guess: int, written: list[int]) -> int:
        if written[room]:
            return written[room]
        clean = self.results(source, size, written, None)

        def is_read_from(first: int) -> bool:
            tainted = self.results(source, size, written, (room, first))
            return any(differ(dtype, a, b) for (dtype, a), (_, b) in zip(tainted, clean))

        probe = _Roomy(self.trial)
        self.run(source, probe, size)
        low, high = 0, probe.rooms[room].count
        del probe
        likely = [guess, guess - 1, 0]
        while low < high:
            middle = next((at for at in likely if low <= at < high), (low + high) // 2)
            low, high = (middle + 1, high) if is_read_from(middle) else (low, middle)
        return low

    def is_only_written(self, source: Source, room: int, written: list[int]) -> bool:
        clean, tainted = (self.results(source, SIZES[0], written, p) for p in (None, (room, 0)))
        dtype = clean[room][0]
        for results in (clean, tainted):  # Gaps between its rows keep whatever they held.
            results[room] = (dtype, results[room][1][-TYPES[dtype].size :])
        return not any(differ(dtype, a, b) for (dtype, a), (_, b) in zip(tainted, clean))

    def measured(self, draft: Draft) -> Draft:
        source = source_of(self.entry, draft)
        written = [self.written(source, size) for size in SIZES]
        arrays = [(i, a) for i, a in enumerate(draft.arguments) if a.shape is not None]
        main = next((a.shape for _, a in arrays if a.is_placed), None) or ()
        changes: list[tuple[int, tuple[Axis, ...] | None]] = []
        for room, (index, argument) in enumerate(arrays):
            shape = argument.shape or ()
            if written[0][room] and self.is_only_written(source, room, written[0]):
                changes.append((index, None))
            if argument.is_placed:
                continue
            counts = [math.prod(axis.at(size) for axis in shape) for size in SIZES]
            extents = [
                self.extent(source, size, room, count, ends)
                for size, count, ends in zip(SIZES, counts, written)
            ]
            length = Axis.through(*zip(SIZES, extents))
            # Some elements may have no effect, so a guess that is nearly used up stays.
            fits = all(7 * count // 8 < extent <= count for extent, count in zip(extents, counts))
            if self.launcher or (extents[1] and not fits):
                changes.append((index, _shape_for(length, main)))
        for index, new_shape in changes:
            argument = draft.arguments[index]
            argument = (
                replace(argument, shape=new_shape)
                if new_shape
                else replace(argument, is_output=True)
            )
            changed = draft.with_argument(index, argument)
            if self.launcher or not any(self.failure(changed, size) for size in SIZES):
                draft = changed
        return draft

    def typed(self, draft: Draft, launcher: Launcher) -> Draft:
        if len(launcher.parameters) != len(draft.arguments):
            raise Unavailable("its parameters could not be read")
        for index, (argument, (kind, dtype)) in enumerate(
            zip(draft.arguments, launcher.parameters)
        ):
            is_pointer = kind in ("input", "pointer")
            if kind == "other" or (is_pointer and dtype not in (*TYPES, "void")):
                raise Unavailable(f"its parameter '{argument.parameter.name}' is not plain")
            if is_pointer:
                shape = argument.shape or (GROWS, Axis(0, 1))
                argument = replace(
                    argument, shape=shape, dtype=dtype if dtype in TYPES else "float32"
                )
            elif kind == "stream" or argument.value == "None":
                argument = replace(
                    argument, value="None" if kind == "stream" else "0", is_placed=True
                )
            draft = draft.with_argument(index, argument)
        return draft

    def sample(self, source: Source, size: int) -> Sample:
        data = Data(self.trial.device, self.trial.seed)
        with profiled() if self.trial.profile else contextlib.nullcontext():
            arrays = data.with_results(self.run(source, data, size))
        return Sample([*LOG.launches], max((array.span for array in arrays.values()), default=0))


def _shape_for(length: Axis, main: tuple[Axis, ...]) -> tuple[Axis, ...]:
    """The shape for a measured length, with as many of the main tensor's axes as divide it."""
    if length.per <= 0:
        return (Axis(0, max(length.at(SIZES[1]), 1)),)
    if length.plus > 0:
        return (length,)
    shape, rest = [GROWS], length.per
    for axis in main[1:] if main[:1] == (GROWS,) else ():
        if axis.per or rest % axis.plus or rest == 1:
            break
        shape, rest = [*shape, axis], rest // axis.plus
    return (*shape, Axis(0, rest)) if rest > 1 else tuple(shape)


def fit(
    trial: Trial, entry: Entry, library: str | None, call: Draft | Source
) -> Iterator[Fitted | Unavailable]:
    """Runs in the child. A call that the user gave is only sampled."""
    try:
        enter(trial)
        fitter = _Fitter(trial, entry, library)
        draft = None
        if isinstance(call, Draft):
            typed = fitter.typed(call, fitter.launcher) if fitter.launcher else call
            draft = fitter.measured(fitter.accepted(typed))
            call = source_of(entry, draft)
        fitted = Fitted(draft, [fitter.sample(call, size) for size in SIZES])
    except Unavailable as reason:
        yield reason
        return
    except Exception as error:
        lead = "it cannot be imported" if isinstance(error, ImportError) else "a small call fails"
        yield Unavailable(f"{lead}: {first_line(error)}")
        return
    fitted.peak_bytes = sparse.take_usage().peak_bytes
    for title, name in (("PyTorch", "torch"), ("Triton", "triton" if entry.module else "")):
        if name in sys.modules:
            fitted.software.append(f"{title} {sys.modules[name].__version__}")
    if file := getattr(sys.modules.get(entry.module or ""), "__file__", None):
        fitted.module_file = file
        fitted.module_sha256 = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    yield fitted
