"""An allocator that backs tensors of many GiB with a few MiB.

    sparse.install()                          # before PyTorch first uses the GPU
    with sparse.layout(own=[(0, 0), (1, 1)]):
        x = torch.ones(2**32, dtype=torch.half, device="cuda")
        assert (2 * x)[-1] == 2

Behind most of a large tensor lies one small block, again and again, so those elements overwrite
each other. Only the parts named by `own` may be checked. New memory is poisoned with NaNs.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_uint64, c_void_p
from pathlib import Path

_LIBRARY = str(Path(__file__).parent / "libwidthlint-sparse.so")
_NEVER = 2**64 - 1
POISON = b"\xff"
# Below this, sparse pages save little.
DENSE_BYTES = 40 << 20


class Usage(ctypes.Structure):
    _fields_ = [
        (name, c_uint64)
        for name in ("peak_bytes", "largest_request", "sparse_buffers", "refused_requests")
    ]


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(_LIBRARY)
    signatures: dict[str, tuple[type | None, list[type]]] = {
        "open": (c_bool, [c_bool]),
        "set_layout": (None, [c_uint64, c_uint64, POINTER(c_double), c_uint64]),
        "allocate": (c_void_p, [c_uint64, c_int, c_void_p]),
        "free": (None, [c_void_p, c_uint64, c_int, c_void_p]),
        "fill": (None, [c_void_p, c_char_p, c_char_p, c_uint64]),
        "take_usage": (None, [POINTER(Usage)]),
        "copy": (None, [c_void_p, c_void_p, c_uint64]),
        "synchronize": (c_char_p, []),
    }
    for name, (result, parameters) in signatures.items():
        function = getattr(library, "widthlint_" + name)
        function.restype, function.argtypes = result, parameters
    return library


def gpu_name() -> str | None:
    """The name of the first visible CUDA device, or None."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    name = ctypes.create_string_buffer(256)
    if driver.cuInit(0) or driver.cuDeviceGetName(name, len(name), 0):
        return None
    return name.value.decode()


def open_device(device: str = "cuda") -> None:
    """Chooses whose memory this process maps: that of "cuda" or of "cpu"."""
    if not _library().widthlint_open(device == "cpu"):
        raise RuntimeError("there is no GPU")


def install() -> None:
    """Makes this PyTorch's CUDA allocator, for the rest of the process."""
    import torch

    open_device()
    memory = torch.cuda.memory
    memory.change_current_allocator(
        memory.CUDAPluggableAllocator(_LIBRARY, "widthlint_allocate", "widthlint_free")
    )


@contextmanager
def layout(
    own: Sequence[tuple[float, float]], above: int = DENSE_BYTES, shared_pages: int = 4
) -> Iterator[None]:
    """Within this, allocations of more than `above` bytes are sparse.

    `own` lists ranges, as fractions of a tensor's memory, that get pages of their own, with 256 KiB
    on either side. `shared_pages` is the length of the repeated block, in pages of 2 MiB.
    """
    if shared_pages < 1 or not all(0 <= first <= last <= 1 for first, last in own):
        raise ValueError("`own` takes ranges within 0 to 1, and `shared_pages` at least 1")
    ends = (c_double * (2 * len(own)))(*(end for part in own for end in part))
    _library().widthlint_set_layout(above, shared_pages, ends, len(own))
    try:
        yield
    finally:
        _library().widthlint_set_layout(_NEVER, shared_pages, None, 0)


def take_usage() -> Usage:
    """What was allocated since the last call."""
    usage = Usage()
    _library().widthlint_take_usage(usage)
    return usage


def allocate(size: int) -> int:
    address: int | None = _library().widthlint_allocate(max(size, 1), 0, None)
    if address is None:
        raise MemoryError(f"{size} bytes do not fit")
    return address


def free(address: int) -> None:
    _library().widthlint_free(address, 0, 0, None)


def fill(address: int, own: bytes, shared: bytes) -> None:
    """Repeats two patterns of one length: over a buffer's own pages, and over the others."""
    _library().widthlint_fill(address, own, shared, len(own))


def read(address: int, size: int) -> bytes:
    content = ctypes.create_string_buffer(size)
    _library().widthlint_copy(content, address, size)
    return content.raw


def write(address: int, content: bytes) -> None:
    _library().widthlint_copy(address, content, len(content))


def synchronize() -> str | None:
    """Waits for the device, and returns the name of its error."""
    error: bytes | None = _library().widthlint_synchronize()
    return error.decode() if error else None
