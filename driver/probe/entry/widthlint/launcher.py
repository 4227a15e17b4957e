"""Builds a C++ function with plain parameters into a library, and calls it from Python."""

from __future__ import annotations

import ctypes
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import get_include, sparse
from ._arrays import Buffer
from ._launches import LOG
from ._outcome import Launch, Stop

_BUILD_SECONDS = 900
_MOST_TEXT = 4096
_OnLaunch = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint, ctypes.c_uint)


class BuildError(Exception):
    pass


class Parameter(NamedTuple):
    kind: str  # "integer", "real", "stream", "input", "pointer" or "other"
    dtype: str


def is_cuda_file(path: str) -> bool:
    return Path(path).suffix not in (".c", ".cc", ".cpp", ".cxx")


def compiler_command(is_cuda: bool, flags: Sequence[str]) -> list[str]:
    """For a file that includes the launcher's source. What that does not call need not link."""
    host = ["-ffunction-sections", "-fvisibility=hidden"]
    if not is_cuda:
        return ["c++", "-std=c++17", "-O2", *host, "-Wl,--gc-sections", *flags]
    return [
        *("nvcc", "-std=c++17", "-O2", "-arch=native"),
        *("--expt-relaxed-constexpr", "--extended-lambda"),
        *("-Xcompiler", ",".join(host), "-Xlinker", "--gc-sections", *flags),
    ]


def build(source: str, function: str, flags: Sequence[str], folder: str) -> str:
    """Returns the library's path."""
    is_cuda = is_cuda_file(source)
    shim, library = Path(folder, "shim.cu" if is_cuda else "shim.cpp"), Path(folder, "shim.so")
    included = Path(folder, "source.h")
    included.unlink(missing_ok=True)
    # A path may hold characters that no #include can.
    included.symlink_to(Path(source).resolve())
    shim.write_text(
        f'#include "source.h"\n#define WIDTHLINT_LAUNCHER {function}\n#include <widthlint/shim.h>\n'
    )
    command = compiler_command(is_cuda, flags)
    if is_cuda:
        homes = [os.environ.get("CUDA_HOME"), "/usr/local/cuda"]
        folders = [os.path.join(home, "bin") for home in homes if home]
        folders.insert(len(folders) - 1, os.environ.get("PATH", ""))
        command[0] = shutil.which("nvcc", path=os.pathsep.join(folders)) or "nvcc"
        command += ["-Xcompiler", "-fPIC", "-Xlinker", "--wrap=__cudaPushCallConfiguration"]
    else:
        command += ["-fPIC"]
    command += ["-w", "-shared", f"-I{get_include()}", f"-I{Path(source).resolve().parent}"]
    try:
        ran = subprocess.run(
            [*command, str(shim), "-o", str(library)],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_BUILD_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BuildError(f"{command[0]} cannot be run: {error}") from error
    if ran.returncode:
        found = re.search(r"^.*\b(error|fatal)\b.*$", ran.stderr, re.M)
        text = found.group() if found else ran.stderr.strip()
        raise BuildError("it does not compile: " + text.replace(str(included), source))
    return str(library)


class Launcher:
    """Takes numbers, None for a stream, and the buffers of `Data.input` and `Data.output`."""

    def __init__(self, library: str) -> None:
        self._library = ctypes.CDLL(library)
        self._library.widthlint_parameter.restype = ctypes.c_char_p
        self.parameters = [
            Parameter(*self._library.widthlint_parameter(index).decode().split())
            for index in range(self._library.widthlint_parameter_count())
        ]
        self._launches_when_small: bool | None = None
        self._first_status: int | None = None

    @classmethod
    def build(cls, source: str, function: str, flags: Sequence[str] = ()) -> Launcher:
        """`function` has its namespace and template arguments. nvcc builds all but .c and .cpp."""
        with tempfile.TemporaryDirectory(prefix="widthlint-") as folder:
            return cls(build(source, function, flags, folder))

    def __call__(self, *arguments: Buffer | float | None) -> None:
        numbers = [a.address if isinstance(a, Buffer) else a or 0 for a in arguments]
        if len(numbers) != len(self.parameters):
            raise TypeError(f"the launcher takes {len(self.parameters)} arguments")
        integers = (ctypes.c_int64 * len(numbers))(*map(int, numbers))
        reals = (ctypes.c_double * len(numbers))(*numbers)
        status, text = ctypes.c_int64(), ctypes.create_string_buffer(_MOST_TEXT)
        # Relative, so that the launches of two processes can be compared.
        base = ctypes.cast(self._library.widthlint_call, ctypes.c_void_p).value or 0
        on_launch = _OnLaunch(
            lambda site, *grid: LOG.start(Launch(None, [hex(site - base)], {}, [*grid]))
        )
        ending = self._library.widthlint_call(
            integers, reals, on_launch, ctypes.byref(status), text, len(text)
        )
        self._judge(ending, status.value, text.value.decode(errors="replace"))

    def _judge(self, ending: int, status: int, text: str) -> None:
        """The first call is a small one, so it shows what success looks like."""
        returned, threw, rejected, too_narrow = range(4)
        if self._first_status is None:
            self._first_status, self._launches_when_small = status, bool(LOG.launches)
        if error := sparse.synchronize():
            raise Stop("fault", f"ends in {error}")
        # The launcher may have taken the error itself, and thrown or returned it.
        limits = (2**31 - 1, 65535, 65535)
        if ending == rejected or any(
            not 0 < size <= most
            for launch in LOG.launches
            for size, most in zip(launch.grid, limits)
        ):
            grid = f" with the grid {LOG.launches[-1].grid}" if LOG.launches else ""
            raise Stop("rejected-launch", f"has a launch rejected{grid}")
        LOG.running = None
        if ending == too_narrow:
            raise Stop("error", f"cannot be given {text}, which does not fit its parameter")
        if ending == threw:
            raise Stop("refused", f"refuses the input: it throws '{text}'")
        if ending == returned and status != self._first_status:
            raise Stop("refused", f"refuses the input: it returns {status}")
        if self._launches_when_small and not LOG.launches:
            raise Stop("refused", "returns without a launch", is_silent=True)
