"""Doubles a matrix, one row per program. Rows past 2^31 elements get a negative offset."""

import triton
import triton.language as tl


@triton.jit
def double_rows_kernel(x, row_stride, n_cols, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    cols = tl.arange(0, BLOCK)
    where = x + row * row_stride + cols
    tl.store(where, 2 * tl.load(where, mask=cols < n_cols), mask=cols < n_cols)


def double_rows(x):
    n_rows, n_cols = x.shape
    double_rows_kernel[(n_rows,)](x, x.stride(0), n_cols, BLOCK=triton.next_power_of_2(n_cols))
