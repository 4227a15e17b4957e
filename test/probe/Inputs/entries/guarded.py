"""Each wrapper is safe, by a guard that only a run can see."""

import functools
import os

import torch
import triton
import triton.language as tl

MOST_ELEMENTS = int(os.environ.get("MOST_ELEMENTS", 2**31 - 1))
CHECKS = []


def checked(function):
    @functools.wraps(function)
    def wrapper(x):
        if x.numel() > MOST_ELEMENTS:
            raise ValueError("too many elements")
        return function(x)

    return wrapper


def in_pieces(function):
    @functools.wraps(function)
    def wrapper(x, y):
        rows = MOST_ELEMENTS // x.shape[1]
        for pieces in zip(x.split(rows), y.split(rows)):
            function(*pieces)

    return wrapper


@CHECKS.append
def _fits(x):
    assert x.numel() <= MOST_ELEMENTS


@triton.jit
def one_kernel(x, y, cols, BLOCK: tl.constexpr):
    at = tl.program_id(0) * cols + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < cols
    tl.store(y + at, tl.load(x + at, mask=inside) + 1, mask=inside)


@checked
def by_decorator(x):
    rows, cols = x.shape
    y = torch.empty_like(x)
    one_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))
    return y


@triton.jit
def two_kernel(x, y, cols, BLOCK: tl.constexpr):
    at = tl.program_id(0) * cols + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < cols
    tl.store(y + at, tl.load(x + at, mask=inside) + 2, mask=inside)


def by_registry(x):
    for check in CHECKS:
        check(x)
    rows, cols = x.shape
    y = torch.empty_like(x)
    two_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))
    return y


@triton.jit
def three_kernel(x, y, cols, BLOCK: tl.constexpr):
    at = tl.program_id(0) * cols + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < cols
    tl.store(y + at, tl.load(x + at, mask=inside) + 3, mask=inside)


@in_pieces
def by_splitting(x, y):
    rows, cols = x.shape
    three_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))


@triton.jit
def four_kernel(x, y, cols, BLOCK: tl.constexpr):
    at = tl.program_id(0) * cols + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < cols
    tl.store(y + at, tl.load(x + at, mask=inside) + 4, mask=inside)


def by_fallback(x):
    if x.numel() > MOST_ELEMENTS:
        return x + 4
    rows, cols = x.shape
    y = torch.empty_like(x)
    four_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))
    return y


@triton.jit
def five_kernel(x, y, cols, BLOCK: tl.constexpr):
    at = tl.program_id(0) * cols + tl.arange(0, BLOCK)
    inside = tl.arange(0, BLOCK) < cols
    tl.store(y + at, tl.load(x + at, mask=inside) + 5, mask=inside)


def by_operator(x):
    rows, cols = x.shape
    # PyTorch refuses a value that the type cannot hold.
    torch.full((1,), x.numel(), dtype=torch.int32)
    y = torch.empty_like(x)
    five_kernel[(rows,)](x, y, cols, BLOCK=triton.next_power_of_2(cols))
    return y
