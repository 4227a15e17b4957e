# The sizes of a valid call are tied together, so that some never grow and others cost more.
# RUN: expect-findings --level=medium %s
import triton
import triton.language as tl


# A table of lengths stands for an axis of `x`, which is 64 times as large as its summary.
@triton.jit
def last_summary(summary, ends, T, stride_chunk, stride_head, stride_d, H, D, PACKED: tl.constexpr):
    head = tl.program_id(0)
    if head >= H:
        return
    if PACKED:
        T = tl.load(ends + 1).to(tl.int32) - tl.load(ends).to(tl.int32)
    d = tl.arange(0, 256)
    at = summary + (tl.cdiv(T, 64) - 1) * stride_chunk + head * stride_head + d * stride_d
    tl.store(at, 0, mask=d < D)


def summarize(x, summary, ends):
    T, H, D = x.shape
    chunks, heads, width = summary.shape
    assert width == D
    last_summary[(H,)](summary, ends, T, *summary.stride(), H, D, ends is not None)


# Each task of a block is a tile, so 2^31 of them do not fit. Their elements do overflow.
@triton.jit
def by_tasks(x, chunks, columns):
    for task in range(tl.program_id(0), chunks * columns, tl.num_programs(0)):
        tl.store(x + tl.load(x + task.to(tl.int64) % 4).to(tl.int64), 0)


def run_tasks(x, table):
    by_tasks[(128,)](x, len(table), triton.cdiv(x.shape[1], 4))


# A weight has a row for each feature, and an unrolled loop is short.
@triton.jit
def taps(state, weight, D: tl.constexpr, W: tl.constexpr):
    d = tl.program_id(0) * 32 + tl.arange(0, 32)
    sample = tl.program_id(1).to(tl.int64)
    for w in tl.static_range(W):
        tap = tl.load(weight + d * W + w, mask=d < D)
        tl.store(state + sample * D + d, tap, mask=d < D)


def convolve(state, weight):
    D, W = weight.shape
    taps[(triton.cdiv(D, 32), 8)](state, weight, D, W)


# A compile-time size that scales a position is a model's width. A named length still grows.
@triton.jit
def one_head(state, K: tl.constexpr, V: tl.constexpr, BK: tl.constexpr, BV: tl.constexpr):
    k = tl.program_id(0) * BK + tl.arange(0, BK)[:, None]
    v = tl.program_id(1) * BV + tl.arange(0, BV)[None, :]
    state += tl.program_id(2).to(tl.int64) * K * V
    tl.store(state + k * V + v, 0, mask=(k < K) & (v < V))


@triton.jit
def one_sequence(x, seq_len: tl.constexpr, hidden: tl.constexpr, BT: tl.constexpr):
    t = tl.program_id(0) * BT + tl.arange(0, BT)
    x += tl.program_id(1).to(tl.int64) * seq_len * hidden
    tl.store(x + t * hidden, 0, mask=t < seq_len)  # finds: narrow-offset medium


# An offset that is just past the axis is no valid input either.
@triton.jit
def piece_of_a_grid(x, k_offset, K: tl.constexpr, BK: tl.constexpr):
    k = (tl.program_id(0) + k_offset) * BK + tl.arange(0, BK)
    tl.store(x + tl.program_id(1).to(tl.int64) * K + k, 0, mask=k < K)
