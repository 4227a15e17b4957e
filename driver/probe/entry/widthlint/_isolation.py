"""Runs a function in a process of its own, since a fault ends all use of the GPU in a process."""

from __future__ import annotations

import contextlib
import ctypes
import os
import pickle
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

_PR_SET_PDEATHSIG = 1
_START = "import sys; sys.path[:] = sys.argv[3:]; from widthlint._isolation import serve; serve()"
_channel: Connection | None = None


class Ended(Exception):
    """The process ended before its function did. Without a `status`, it ran out of time."""

    def __init__(self, status: int | None, output: str, seconds: float) -> None:
        if status is None:
            text = f"does not end within {seconds:g} s"
        elif status < 0:
            text = f"ends in {signal.Signals(-status).name}"
        else:
            text = f"ends its process with status {status}"
        lines = output.strip().splitlines()
        super().__init__(text + (f": {lines[-1].strip()}" if lines and status is not None else ""))
        self.status = status


class Progress:
    """A message that does not restart the clock."""

    def __init__(self, value: object) -> None:
        self.value = value


def tell(value: object) -> None:
    """Lets the parent know something that a crash would otherwise lose."""
    if _channel:
        _channel.send(Progress(value))


def serve() -> None:
    global _channel
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _channel = Connection(int(sys.argv[1]), readable=False)
    function, arguments = pickle.loads(Path(sys.argv[2]).read_bytes())
    for item in function(*arguments):
        _channel.send(item)
    _channel.send(None)
    # Libraries that clean up after a fault may hang.
    os._exit(0)


def isolated(
    function: Callable[..., Iterable[object]], arguments: tuple[object, ...], seconds: float
) -> Generator[Any, None, None]:
    """Yields what the function yields or tells. It has `seconds` for each item that it yields."""
    with tempfile.TemporaryDirectory(prefix="widthlint-") as folder:
        job, log = Path(folder, "job"), Path(folder, "log")
        job.write_bytes(pickle.dumps((function, arguments)))
        reading, writing = os.pipe()
        paths = [str(Path(__file__).parent.parent), *sys.path]
        with log.open("wb") as output, Connection(reading, writable=False) as channel:
            child = subprocess.Popen(
                [sys.executable, "-B", "-c", _START, str(writing), str(job), *paths],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[writing],
                start_new_session=True,
                env={**os.environ, "CUDA_LAUNCH_BLOCKING": "1"},
            )
            os.close(writing)
            try:
                deadline = time.monotonic() + seconds
                while (left := deadline - time.monotonic()) > 0 and channel.poll(left):
                    item = channel.recv()
                    if item is None:
                        return
                    yield item
                    if not isinstance(item, Progress):
                        deadline = time.monotonic() + seconds
                raise Ended(None, "", seconds)
            except EOFError:
                status = None
                with contextlib.suppress(subprocess.TimeoutExpired):
                    status = child.wait(seconds)
                raise Ended(status, log.read_text(errors="replace"), seconds) from None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
