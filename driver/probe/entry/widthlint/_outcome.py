"""What became of a call at one size."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "right",
    "wrong",  # Values differ, or an end was not used.
    "fault",
    "rejected-launch",
    "hang",
    "refused",  # By a guard of the code under test.
    "dependent",  # This method cannot judge this call.
    "memory",
    "error",
]
Method = Literal["slices", "ends"]


@dataclass
class Launch:
    kernel: str | None
    # "file.py:12" for each caller, or the address of a C++ launch.
    callers: list[str] = field(default_factory=list)
    # The elements from the first to the last of each tensor argument.
    spans: dict[str, int] = field(default_factory=dict)
    grid: list[int] = field(default_factory=list)


@dataclass
class Outcome:
    kind: Kind
    text: str
    size: int = 0
    # Wrong values that stay the same when the shared pages change cannot be due to those pages.
    is_certain: bool = True
    # It returned without doing anything, which a guard and a size that was cut both lead to.
    is_silent: bool = False
    # Results that all slices add to.
    uncompared: list[str] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)
    failed_in: Launch | None = None
    largest_span: int = 0  # Of the arguments and results, in elements.
    peak_bytes: int = 0
    seconds: float = 0

    @property
    def sentence(self) -> str:
        kernel = self.failed_in and self.failed_in.kernel
        return self.text + (f", in {kernel}" if kernel else "")


class Stop(Exception):
    """Ends a check early."""

    def __init__(self, kind: Kind, text: str, is_silent: bool = False) -> None:
        super().__init__(text)
        self.outcome = Outcome(kind, text, is_silent=is_silent)
