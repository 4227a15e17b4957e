"""Checks a call at several sizes in a child process, and names each way in which it can fail."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import runpy
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from . import sparse
from ._checks import Bench, Call, EndCheck, SliceCheck, first_line
from ._data import Data
from ._isolation import Ended, Progress, isolated, tell
from ._launches import LOG, profiled, watch_triton
from ._outcome import Kind, Launch, Method, Outcome, Stop

_LAUNCH_ERROR = re.compile(
    r"CUDA.*invalid (configuration )?argument|cudaErrorInvalid(Configuration|Value)", re.I
)
# What PyTorch says of a size that has wrapped.
_WRAPPED_SIZE = re.compile(r"negative dimension|size calculation overflowed", re.I)


@dataclass
class Trial:
    """`function` of `module`, or else of the script `file`, is the call."""

    file: str
    function: str = "call"
    module: str | None = None
    paths: list[str] = field(default_factory=list)
    device: str = "cuda"
    uses_torch: bool = True
    method: Method = "slices"
    real_memory: bool = False
    dense_bytes: int = sparse.DENSE_BYTES
    seed: int = 1
    seconds: float = 120
    tuning: dict[str, int] = field(default_factory=dict)
    profile: bool = False


def enter(trial: Trial) -> None:
    """Prepares the child, before the code under test can use the device."""
    sys.path[:0] = trial.paths
    sparse.open_device(trial.device)
    if trial.uses_torch:
        if trial.device == "cuda":
            sparse.install()
        watch_triton(trial.tuning)


def load(trial: Trial) -> Call:
    names = (
        vars(importlib.import_module(trial.module)) if trial.module else runpy.run_path(trial.file)
    )
    call: Call = names[trial.function]
    return call


def _explain(error: Exception) -> Outcome:
    if isinstance(error, Stop):
        return error.outcome
    if fault := sparse.synchronize():
        return Outcome("fault", f"ends in {fault}")
    text = first_line(error)
    # Triton's launcher takes the grid as C ints.
    if _LAUNCH_ERROR.search(text) or (LOG.running and isinstance(error, OverflowError)):
        return Outcome("rejected-launch", f"has a launch rejected: {text}")
    if _WRAPPED_SIZE.search(text):
        return Outcome("wrong", f"computes a wrong size: {text}")
    if isinstance(error, MemoryError) or "out of memory" in text:
        return Outcome("memory", "needs more memory than is free")
    frames = traceback.extract_tb(error.__traceback__)
    # An operator's own check has no frame, so it is known by its type.
    is_check = isinstance(error, (AssertionError, RuntimeError, ValueError))
    if not LOG.running and (is_check or (frames[-1].line or "").startswith("raise")):
        own = [frame for frame in frames if f"{os.sep}torch{os.sep}" not in frame.filename][-1]
        place = f" at {os.path.basename(own.filename)}:{own.lineno}" if own.name != "call" else ""
        return Outcome("refused", f"refuses the input{place}: {text}")
    return Outcome("error", f"raises {text}")


def _serve(trial: Trial, sizes: Sequence[int], boundary: int) -> Iterator[object]:
    try:
        enter(trial)
        call = load(trial)
    except Exception as error:
        yield Outcome("error", f"cannot be loaded: {first_line(error)}")
        return
    large: list[Launch] = []

    def logged(data: Data, size: int) -> object:
        is_large = size in sizes
        tell(is_large)
        LOG.clear()
        try:
            with profiled() if trial.profile and is_large else contextlib.nullcontext():
                return call(data, size)
        finally:
            if is_large:
                large[:] = LOG.launches

    LOG.on_start = tell
    bench = Bench(logged, trial.device, trial.seed, trial.real_memory, trial.dense_bytes)
    try:
        checker = SliceCheck(bench) if trial.method == "slices" else EndCheck(bench)
    except Stop as stop:
        yield stop.outcome
        return
    yield "ready"
    for size in sizes:
        start = time.monotonic()
        try:
            outcome = checker.check(size, boundary)
        except Exception as error:
            outcome = _explain(error)
            outcome.failed_in = LOG.running
        outcome.launches, outcome.peak_bytes = [*large], bench.peak_bytes
        outcome.largest_span = bench.largest_span
        outcome.seconds = time.monotonic() - start
        yield outcome
        if sparse.synchronize():
            return


def _after_death(ended: Ended, is_large: bool, launches: list[Launch]) -> Outcome:
    if not is_large:
        return Outcome("error", f"{ended}, at a small size")
    kind: Kind
    if ended.status is None:
        kind = "hang"
    elif ended.status == -signal.SIGKILL:
        kind = "memory"
    elif ended.status in (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGFPE) or launches:
        kind = "fault"
    else:  # A failed assertion, before anything was launched.
        return Outcome("refused", f"refuses the input, and {ended}")
    last = launches[-1] if launches else None
    return Outcome(kind, str(ended), launches=launches, failed_in=last)


def run_trial(trial: Trial, sizes: Sequence[int], boundary: int) -> list[Outcome]:
    """An outcome for each size, up to the first after which the process cannot go on."""
    outcomes: list[Outcome] = []
    is_large = False
    launches: list[Launch] = []
    try:
        for item in isolated(_serve, (trial, sizes, boundary), trial.seconds):
            if isinstance(item, Outcome):
                outcomes.append(item)
            elif isinstance(item, Progress) and isinstance(item.value, Launch):
                launches.append(item.value)
            elif isinstance(item, Progress):
                is_large, launches = bool(item.value), []
    except Ended as ended:
        outcomes.append(_after_death(ended, is_large, launches))
    for outcome, size in zip(outcomes, sizes):
        outcome.size = size
    return outcomes[: len(sizes)]
