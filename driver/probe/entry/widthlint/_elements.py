"""Seeded elements of each type, and their comparison, on plain bytes: PyTorch may be absent."""

from __future__ import annotations

import math
import random
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Type(NamedTuple):
    size: int
    code: str  # of the struct module
    # The least top byte of values that lie below 1 and near it, and how many follow it.
    top: tuple[int, int] | None = None
    # Another launch shape may sum in another order: a few units in the last place (of TF32, for
    # float32). Types of one byte hold quantized values, which may round the other way.
    tolerance: float = 0

    @property
    def is_real(self) -> bool:
        return self.top is not None


TYPES = {
    "float16": Type(2, "e", (0x34, 8), 0.01),
    "bfloat16": Type(2, "H", (0x3E, 2), 0.03),
    "float32": Type(4, "f", (0x3E, 2), 0.002),
    "float64": Type(8, "d", (0x3F, 1), 1e-9),
    "float8_e4m3fn": Type(1, "B", (0x28, 16)),
    "float8_e5m2": Type(1, "B", (0x34, 8)),
    "bool": Type(1, "?"),
    **{f"int{8 * size}": Type(size, code) for size, code in zip((1, 2, 4, 8), "bhiq")},
    **{f"uint{8 * size}": Type(size, code) for size, code in zip((1, 2, 4, 8), "BHIQ")},
}
# Small enough that a difference costs little decoding, and that its values have one magnitude.
_CHUNK = 4096


def seeded(dtype: str, count: int, seed: str, high: int | None = None) -> bytes:
    """Reals of both signs and of a magnitude near 1, or not negative if `high` is given.

    Integers are not negative and lie below `high`. Without it, those that could be indices are 0
    or 1, and bytes take any value.
    """
    kind = TYPES[dtype]
    content = bytearray(random.Random(seed).randbytes(count * kind.size))

    def translate(position: int, table: Sequence[int]) -> None:
        content[position :: kind.size] = content[position :: kind.size].translate(bytes(table))

    if kind.top:
        least, choices = kind.top
        sign = 0x80 if high is None else 0
        translate(kind.size - 1, [least + byte % choices | byte & sign for byte in range(256)])
        if dtype == "float64":  # Its exponent goes on into the next byte.
            translate(6, [0xD0 + byte % 32 for byte in range(256)])
    elif high is not None or kind.size > 1 or dtype == "bool":
        mask = (1 << (high or 2).bit_length() - 1) - 1
        for position in range(kind.size):
            translate(position, [byte & mask >> 8 * position for byte in range(256)])
    return bytes(content)


def decode(dtype: str, content: bytes) -> Sequence[float]:
    if dtype == "bfloat16":
        wide = bytearray(2 * len(content))
        wide[2::4], wide[3::4] = content[::2], content[1::2]
        return decode("float32", bytes(wide))
    kind = TYPES[dtype]
    return struct.unpack(f"<{len(content) // kind.size}{kind.code}", content)


def has_nan(dtype: str, content: bytes) -> bool:
    return any(map(math.isnan, decode(dtype, content)))


def differences(dtype: str, actual: bytes, expected: bytes) -> Iterator[int]:
    """The positions of the elements that differ by more than rounding."""
    if actual == expected:
        return
    kind = TYPES[dtype]
    step = 1 if kind.size == 1 and dtype != "bool" else 0
    for start in range(0, len(expected), _CHUNK):
        ours, theirs = actual[start : start + _CHUNK], expected[start : start + _CHUNK]
        if ours == theirs:
            continue
        wanted = decode(dtype, theirs)
        typical = sum(abs(value) for value in wanted if math.isfinite(value)) / len(wanted)
        for offset, (got, want) in enumerate(zip(decode(dtype, ours), wanted)):
            if got == want or (math.isnan(got) and math.isnan(want)):
                continue
            allowed = step + kind.tolerance * (abs(want) + typical)
            if not (math.isfinite(want) and abs(got - want) <= allowed):
                yield start // kind.size + offset


def differ(dtype: str, actual: bytes, expected: bytes) -> bool:
    return len(actual) != len(expected) or any(True for _ in differences(dtype, actual, expected))
