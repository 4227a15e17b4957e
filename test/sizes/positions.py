# An offset that is added to a program id is a position, which stays on the axis of its mask.
# RUN: expect-findings --level=medium %s
import triton
import triton.language as tl


@triton.jit
def tile_of_a_split_grid(x, first_tile, K: tl.constexpr, BK: tl.constexpr):
    at = (tl.program_id(1) + first_tile) * BK + tl.arange(0, BK)
    tl.store(x + at, 0, mask=at < K)


@triton.jit
def row_of_a_split_grid(x, first_row, rows, stride):
    row = tl.program_id(0) + first_row
    tl.store(x + row * stride, 0, mask=row < rows)  # finds: narrow-offset medium
