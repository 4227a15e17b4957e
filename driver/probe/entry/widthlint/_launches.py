"""Sees which kernels a call launches, and in which one it fails."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import sparse
from ._arrays import arrays_in
from ._outcome import Launch, Stop


class Log:
    def __init__(self) -> None:
        self.launches: list[Launch] = []
        # The launch that has not returned, which is the one to blame.
        self.running: Launch | None = None
        self.on_start: Callable[[Launch], None] = lambda launch: None

    def clear(self) -> None:
        self.launches, self.running = [], None

    def start(self, launch: Launch) -> None:
        self.launches.append(launch)
        self.running = launch
        self.on_start(launch)


LOG = Log()


def _describe(kernel: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Launch:
    named = {**dict(zip(kernel.arg_names, args)), **kwargs}
    grid = kwargs["grid"]
    try:
        sizes = [int(size) for size in (grid(named) if callable(grid) else grid)]
    except KeyError:  # It uses a parameter's default.
        sizes = []
    return Launch(
        kernel.fn.__name__,
        [f"{os.path.basename(f.f_code.co_filename)}:{n}" for f, n in traceback.walk_stack(None)],
        {
            name: array.span
            for name, value in named.items()
            if hasattr(value, "is_complex")
            for _, array in arrays_in(value, name)
        },
        sizes,
    )


def watch_launches(kernel_class: Any) -> None:
    run = kernel_class.run

    def watched(kernel: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("warmup"):
            return run(kernel, *args, **kwargs)
        if error := sparse.synchronize():
            raise Stop("fault", f"ends in {error}")
        LOG.start(_describe(kernel, args, kwargs))
        result = run(kernel, *args, **kwargs)
        if error := sparse.synchronize():
            raise Stop("fault", f"ends in {error}")
        LOG.running = None
        return result

    kernel_class.run = watched


def watch_triton(tuning: Mapping[str, int]) -> None:
    """Logs Triton's launches, and has its autotuner take the configuration nearest to `tuning`.

    Tuning would run each kernel hundreds of times, in place too, and take 256 MiB to flush a cache.
    """
    if not importlib.util.find_spec("triton"):
        return
    from triton.runtime import Autotuner, JITFunction

    watch_launches(JITFunction)
    tune = Autotuner.run

    def untuned(tuner: Any, *args: Any, **kwargs: Any) -> Any:
        every = tuner.configs
        tuner.nargs = dict(zip(tuner.arg_names, args))
        allowed = tuner.prune_configs(kwargs) if len(every) > 1 else every
        tuner.configs = [max(allowed, key=lambda c: len(c.kwargs.items() & tuning.items()))]
        try:
            return tune(tuner, *args, **kwargs)
        finally:
            tuner.configs = every

    Autotuner.run = untuned


@contextlib.contextmanager
def profiled() -> Iterator[None]:
    """Logs the kernels of PyTorch and its extensions, once they have run."""
    torch = sys.modules["torch"]
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        yield
    on_device = torch.autograd.DeviceType.CUDA
    LOG.launches += [
        Launch(event.name)
        for event in profile.events()
        if event.device_type == on_device and not event.name.startswith(("Memcpy", "Memset"))
    ]
