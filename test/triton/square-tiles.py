# The rows and the columns of a square tile move on their own, although their ranges are equal.
# RUN: expect-findings %s
# RUN: cp %s %t.py && widthlint check --fix --level low %t.py && exits 0 widthlint check --level low %t.py
import triton
import triton.language as tl


@triton.jit
def few_columns(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    tl.store(x + i[:, None] * 2**26 + i[None, :], 0, mask=i[None, :] < 4)  # finds: narrow-offset medium


@triton.jit
def few_rows(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    tl.store(x + i[:, None] * 2**26 + i[None, :], 0, mask=(i < 4)[:, None])


@triton.jit
def by_pointer(x):
    x += tl.program_id(0)
    rows = x + tl.arange(0, 64) * 2**26  # finds: narrow-offset medium
    columns = tl.arange(0, 64)
    tl.store(rows[:, None] + columns, 0, mask=columns < 4)


@triton.jit
def expanded(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    tl.store(x + i[:, None] * 2**26 + i, 0, mask=tl.expand_dims(i, 1) < 4)


@triton.jit
def transposed(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    at = tl.trans(i[None, :] * 2**26 + i[:, None])  # finds: narrow-offset medium
    tl.store(x + at, 0, mask=i[None, :] < 4)


@triton.jit
def moved_by_a_loop(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    rows = i
    for _ in range(2):
        tl.store(x + rows[:, None] * 2**26 + i[None, :], 0, mask=i[None, :] < 4)  # finds: narrow-offset low
        rows += 1


@triton.jit
def permuted(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    at = tl.permute(i[None, :] * 2**26 + i[:, None], 1, 0)  # finds: narrow-offset medium
    tl.store(x + at, 0, mask=i[None, :] < 4)


@triton.jit
def permuted_to_the_masked_axis(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    at = tl.permute(i[:, None, None] * 2**26 + i[None, :, None] + i, (1, 2, 0))
    tl.store(x + at, 0, mask=i[None, None, :] < 4)


@triton.jit
def permuted_to_another_axis(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    at = i[:, None, None] * 2**26 + i[None, :, None] + i  # finds: narrow-offset medium
    tl.store(x + at.permute(2, 0, 1), 0, mask=i[None, None, :] < 4)


@triton.jit
def reshaped(x):
    x += tl.program_id(0)
    i = tl.arange(0, 64)
    at = i[:, None] * 2**26 + i[None, :]  # finds: narrow-offset low "square tile"
    tl.store(x + tl.reshape(at, (64, 64)), 0, mask=i[None, :] < 4)
