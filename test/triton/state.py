# A value that was changed, by whatever route, is not its old self at the launch.
# RUN: expect-findings --level=medium %s
import contextlib

import torch
import triton
import triton.language as tl


@triton.jit
def by_nonlocal(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def nonlocal_write(x):
    rows = 1

    def measure():
        nonlocal rows
        rows = len(x)

    measure()
    by_nonlocal[(rows,)](x, 4096)


@triton.jit
def capped_by_nonlocal(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


def nonlocal_cap(x):
    rows = len(x)

    def cap():
        nonlocal rows
        rows = min(rows, 1000)

    cap()
    capped_by_nonlocal[(rows,)](x, 4096)


@triton.jit
def by_global(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


ROWS = 1


def configure(rows):
    global ROWS
    ROWS = rows


def global_read(x):
    by_global[(ROWS,)](x, 4096)


@triton.jit
def by_alias(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def _measure(grid, x):
    grid[0] = len(x)


def list_changed_by_callee(x):
    grid = [1]
    if x.is_cuda:
        _measure(grid, x)
    by_alias[grid](x, 4096)


@triton.jit
def by_later_iteration(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset medium


def read_before_the_write(tensors):
    last = {"rows": 1}
    for x in tensors:
        by_later_iteration[(last["rows"],)](x, 4096)
        last.update(rows=len(x))


@triton.jit
def by_break(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def set_before_break(x, tries):
    rows = 1
    for attempt in range(tries):
        if attempt == 2:
            rows = len(x)
            break
    by_break[(rows,)](x, 4096)


@triton.jit
def by_caught_assertion(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def guard_is_caught(x):
    try:
        assert len(x) < 1000
    except AssertionError:
        print("large")
    by_caught_assertion[(len(x),)](x, 4096)


@triton.jit
def by_raised_assertion(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


def guard_is_raised_again(x):
    try:
        assert len(x) < 1000
    except AssertionError as error:
        raise ValueError from error
    by_raised_assertion[(len(x),)](x, 4096)


@triton.jit
def by_resize(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def resized(rows):
    x = torch.empty(1, 4096)
    same = x
    same.resize_(rows, 4096)
    by_resize[(len(x),)](x, x.stride(0))


@triton.jit
def by_clone(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def clone_keeps_strides(rows):
    x = torch.empty(rows, 4096).t().clone()
    by_clone[(x.shape[1],)](x, x.stride(1))


@triton.jit
def by_dense_clone(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


def dense_clone(rows):
    x = torch.empty(rows, 4096).t().clone(memory_format=torch.contiguous_format)
    by_dense_clone[(x.shape[1],)](x, x.stride(1))


@triton.jit
def by_pieces(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


def pieces_are_short(rows):
    whole = torch.empty(rows, 4096)
    for _, x in enumerate(whole.split(1024)):
        by_pieces[(len(x),)](x, x.stride(0))
    for start in range(0, rows, 1024):
        x = whole[start : start + 1024]
        by_pieces[(len(x),)](x, x.stride(0))


@triton.jit
def by_columns(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def pieces_keep_their_strides(rows):
    for x in torch.empty(rows, 4096).split(1, dim=1):
        by_columns[(len(x),)](x, x.stride(0))


@triton.jit
def by_extension(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def _extend(grid, x):
    grid += [len(x)]


def list_extended_by_callee(x):
    grid = []
    _extend(grid, x)
    by_extension[grid](x, 4096)


@triton.jit
def by_output(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def empty_output_is_resized(parts):
    x = torch.empty(0, 4096)
    torch.cat(parts, out=x)
    by_output[(len(x),)](x, 4096)


@triton.jit
def by_suppressed_assertion(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def guard_is_suppressed(x):
    with contextlib.suppress(AssertionError):
        assert len(x) < 1000
    by_suppressed_assertion[(len(x),)](x, 4096)
