# The suggested guard is Python, and silences the finding when it is pasted in.
# RUN: exits 1 widthlint check --format json %s | FileCheck %s
# CHECK: "guard_hint": "rows.shape[0] * rows.shape[1] <= 2147483647"
# RUN: sed 's/^    # here/    assert rows.shape[0] * rows.shape[1] <= 2147483647/' %s > %t.py
# RUN: widthlint check %t.py
import triton
import triton.language as tl


@triton.jit
def clear_rows(x, width):
    cols = tl.arange(0, 1024)
    tl.store(x + tl.program_id(0) * width + cols, 0, cols < width)


def clear(x):
    rows = x.view(-1, x.shape[-1])
    # here
    clear_rows[(rows.shape[0],)](rows, rows.shape[1])
