# What a wrapper shows decides the result for its kernel.
# RUN: expect-findings --level=medium %s
import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def unguarded(x, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)  # finds: narrow-offset high
    tl.store(x + at, 0, mask=at < n)


def negative_offset_passes_the_mask(x):
    unguarded[(triton.cdiv(x.numel(), BLOCK),)](x, x.numel(), BLOCK)


@triton.jit
def clamped(x, n, BLOCK: tl.constexpr):
    start = tl.program_id(0) * BLOCK  # finds: narrow-offset high
    at = start + tl.arange(0, BLOCK)
    tl.store(x + at, 0, mask=at < tl.minimum(start + BLOCK, n))


def count_arrives_as_64_bit(x):
    clamped[(-(-x.numel() // BLOCK),)](x, x.numel(), BLOCK)


@triton.jit
def guarded(x, stride, cols, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    tl.store(x + (tl.program_id(0) * stride + col), 0, mask=col < cols)


def check_size(x):
    if x.numel() > torch.iinfo(torch.int32).max // 2:
        raise ValueError("too large")


def guard_in_a_helper(x):
    check_size(x)
    x = x.contiguous().view(-1, x.shape[-1])
    rows, cols = x.shape
    guarded[(rows,)](x, x.stride(0), cols, BLOCK=triton.next_power_of_2(cols))


@triton.jit
def strided(x, row_stride, col_stride, cols, BLOCK: tl.constexpr):
    col = tl.arange(0, BLOCK)
    tl.store(x + col * col_stride + tl.program_id(0).to(tl.int64) * row_stride, 0, col < cols)


def inner_stride_is_typically_1(x):
    strided[(x.size(0),)](x, *x.stride(), x.size(1), BLOCK=BLOCK)


@triton.jit
def gather_32(x, rows, stride):
    row = x + tl.load(rows + tl.program_id(0)) * stride  # finds: narrow-offset medium
    tl.store(row + tl.arange(0, 64), 0)


@triton.jit
def gather_64(x, rows, stride):
    row = x + tl.load(rows + tl.program_id(0)) * stride
    tl.store(row + tl.arange(0, 64), 0)


def index_types(x, rows, more_rows):
    assert more_rows.dtype == torch.int64
    gather_32[(len(rows),)](x, rows.to(torch.int32), x.stride(0))
    gather_64[(len(rows),)](x, rows.long(), x.stride(0))
    gather_64[(len(more_rows),)](x, more_rows, x.stride(0))


@triton.heuristics({"WIDE": lambda args: args["n"] > 2**30})
@triton.jit
def by_flag(x, n, WIDE: tl.constexpr):
    block = tl.program_id(0).to(tl.int64) if WIDE else tl.program_id(0)
    at = block * 1024 + tl.arange(0, 1024)
    tl.store(x + at, 0, mask=at < n)


@triton.jit
def by_type(x, n, INDEX: tl.constexpr):
    at = tl.program_id(0).to(INDEX) * 1024 + tl.arange(0, 1024)
    tl.store(x + at, 0, mask=at < n)


def width_follows_the_size(x):
    n = x.numel()
    by_flag[(triton.cdiv(n, 1024),)](x, n)
    by_type[(triton.cdiv(n, 1024),)](x, n, tl.int64 if n > 2**30 else tl.int32)


@triton.jit
def by_wrong_flag(x, n, WIDE: tl.constexpr):
    block = tl.program_id(0)
    if WIDE:
        block = block.to(tl.int64)
    at = block * 1024 + tl.arange(0, 1024)  # finds: weak-guard high
    tl.store(x + at, 0, mask=at < n)


def width_follows_another_size(x):
    out = x.new_empty(3 * x.numel())
    by_wrong_flag[(triton.cdiv(out.numel(), 1024),)](out, out.numel(), x.numel() >= 2**31)


@triton.autotune([triton.Config({"ROWS": rows}) for rows in (1, 64)], key=[])
@triton.jit
def tuned(x, ROWS: tl.constexpr):
    tl.store(x + tl.program_id(1) * ROWS, 0)


def smallest_tile_gives_the_largest_grid(x):
    assert x.shape[0] <= 2**20

    def grid(meta):
        return 1, triton.cdiv(x.shape[0], meta["ROWS"])

    tuned[grid](x)  # finds: launch-size high
