"""Tests an operation past 2^31 elements, in a few hundred MiB and without a reference.

    def call(data, rows):
        return softmax(data.tensor(rows, 4096))

    def test_large():
        assert_slices_match(call, 2**19 + 1)

`call` is a function at the top level of a module. It runs in a process of its own under the sparse
allocator, so a fault fails only this test. The test is skipped without a GPU.
"""

from __future__ import annotations

import importlib.util
import sys
import unittest
from collections.abc import Mapping

from . import sparse
from ._checks import Call
from ._data import Data
from ._outcome import Method
from ._trial import Trial, run_trial

__all__ = ["Data", "assert_ends_are_used", "assert_slices_match"]


def _check(
    method: Method,
    call: Call,
    size: int,
    boundary: int | None,
    may_refuse: bool,
    real_memory: bool,
    tuning: Mapping[str, int] | None,
    device: str,
    timeout: float,
) -> None:
    __tracebackhide__ = True
    if call.__qualname__ != call.__name__ or not call.__name__.isidentifier():
        raise TypeError("the call must be a function at the top level of a module")
    if device == "cuda" and not sparse.gpu_name():
        raise unittest.SkipTest("there is no GPU")
    module = sys.modules.get(call.__module__)
    trial = Trial(
        # pytest's cached code keeps the path at which it was first compiled.
        call.__globals__["__file__"],
        call.__name__,
        call.__module__ if module and module.__package__ else None,
        device=device,
        uses_torch=device == "cuda" and importlib.util.find_spec("torch") is not None,
        method=method,
        real_memory=real_memory,
        seconds=timeout,
        tuning=dict(tuning or {}),
    )
    (outcome,) = run_trial(trial, [size], size - 1 if boundary is None else boundary)
    if outcome.kind == "right" or (
        outcome.kind == "refused" and may_refuse and not outcome.is_silent
    ):
        return
    if outcome.kind == "memory" and real_memory:
        raise unittest.SkipTest(f"the call {outcome.text}")
    if outcome.kind == "dependent":
        raise ValueError(f"the call cannot be checked by its slices: {outcome.text}")
    if not outcome.is_certain:
        raise ValueError(
            f"at size {size} the call {outcome.text}, but that changes with the shared pages, "
            "so they may be the cause: use real_memory=True"
        )
    raise AssertionError(f"at size {size} the call {outcome.sentence}")


def assert_slices_match(
    call: Call,
    size: int,
    *,
    boundary: int | None = None,
    may_refuse: bool = False,
    real_memory: bool = False,
    tuning: Mapping[str, int] | None = None,
    device: str = "cuda",
    timeout: float = 120,
) -> None:
    """Compares slices of `call(data, size)` with those that small calls give for the same data.

    These are the first, the last, and those around `boundary`. With `may_refuse`, a guard that
    rejects the input passes too. `tuning` picks among Triton's autotune configurations, as in
    `{"BLOCK": 64}`. With `real_memory` nothing is sparse, and the test is skipped unless it fits.
    """
    __tracebackhide__ = True
    _check("slices", call, size, boundary, may_refuse, real_memory, tuning, device, timeout)


def assert_ends_are_used(
    call: Call,
    size: int,
    *,
    may_refuse: bool = False,
    real_memory: bool = False,
    tuning: Mapping[str, int] | None = None,
    device: str = "cuda",
    timeout: float = 120,
) -> None:
    """For slices that depend on each other: the call must not fault, and must read and write the
    last elements of its tensors wherever a small call does."""
    __tracebackhide__ = True
    _check("ends", call, size, None, may_refuse, real_memory, tuning, device, timeout)
