# One finding per cause, and none for shapes that no tensor has.
# RUN: expect-findings --level=medium %s
# RUN: exits 1 widthlint check --trace %s | tr -s ' \n' ' ' | FileCheck %s
# CHECK-DAG: program_id(0) =
# CHECK-DAG: the type of 'rows[...]' is not visible, and is taken to be int32
import os

import torch
import triton
import triton.language as tl
from tuning import affordable


@triton.jit
def one_root(x, y, x_stride, y_stride):
    row = tl.program_id(0)
    value = tl.load(x + row * x_stride)  # finds: narrow-offset medium
    tl.store(y + row * y_stride, value)


@triton.jit
def one_buffer(x, plane_stride, row_stride):
    x += tl.program_id(0) * plane_stride  # finds: narrow-offset medium
    tl.store(x + tl.program_id(1) * row_stride, 0)


@triton.jit
def two_causes(x, y, x_stride, y_stride):
    tl.store(x + tl.program_id(0) * x_stride, 0)  # finds: narrow-offset medium
    tl.store(y + tl.program_id(1) * y_stride, 0)  # finds: narrow-offset medium


@triton.jit
def all_strides(x, row_stride, col_stride):
    tl.store(x + tl.program_id(0).to(tl.int64) * row_stride + tl.program_id(1) * col_stride, 0)


def last_stride_is_the_innermost(x):
    all_strides[(x.shape[0], 1024)](x, x.stride(0), x.stride(1))


@triton.jit
def outer_strides(x, row_stride, col_stride):
    x += tl.program_id(0).to(tl.int64) * row_stride + tl.arange(0, 64)
    tl.store(x + tl.program_id(1) * col_stride, 0)


def a_middle_stride_spans_its_inner_axis(x):
    outer_strides[(x.shape[0], 1024)](x, x.stride(0), x.stride(1))


@triton.jit
def second_tensor(y, stride):
    tl.store(y + tl.program_id(0) * stride + tl.arange(0, 16), 0)


def asserted_shapes_are_facts(x, y):
    rows, cols = x.shape
    assert x.numel() < 2**30
    assert y.shape == (rows, cols) and y.is_contiguous()
    second_tensor[(rows,)](y, y.stride(0))


@triton.jit
def paged(x, table, table_stride):
    page = tl.load(table + tl.program_id(0) * table_stride).to(tl.int64)
    tl.store(x + page * 256, 0)


@triton.jit
def decode(codes, values):
    code = tl.load(codes + tl.program_id(0)).to(tl.uint8)
    tl.store(values + code, 0)


@triton.jit
def gather(x, rows, stride):
    tl.store(x + tl.load(rows + tl.program_id(0)) * stride, 0)  # finds: narrow-offset medium


@triton.jit
def embed(x, labels_ptr, stride):
    tl.store(x + tl.load(labels_ptr + tl.program_id(0)) * stride, 0)


@triton.jit
def embed_cut(x, indices, stride):
    row = tl.load(indices + tl.program_id(0)).to(tl.int32)
    tl.store(x + row * stride, 0)  # finds: narrow-offset medium


@triton.jit
def counts_down(x, n, TILE: tl.constexpr):
    for left in range(n, 0, -TILE):
        tl.store(x + left, tl.program_id(0))


def configurations():
    if os.environ.get("QUICK"):
        return [triton.Config({"TILE": 64})]
    return [triton.Config({"TILE": 64}), triton.Config({"TILE": 128})]


@triton.autotune(configs=configurations(), key=[])
@triton.jit
def either_list(x, stride, TILE: tl.constexpr):
    tl.store(x + tl.program_id(1) + tl.arange(0, TILE) * stride, 0)


@triton.autotune(configs=affordable([triton.Config({"TILE": 128})]), key=[])
@triton.jit
def filtered_list(x, stride, TILE: tl.constexpr):
    tl.store(x + tl.program_id(1) + tl.arange(0, TILE) * stride, 0)


@triton.autotune(configs=affordable(), key=[])
@triton.jit
def unknown_list(x, TILE: tl.constexpr):
    tl.store(x + tl.program_id(1), 0)


def generated():
    found = []
    for tile in affordable():
        found.append(triton.Config({"TILE": tile}))
    return found


@triton.autotune(configs=generated(), key=[])
@triton.jit
def generated_list(x, TILE: tl.constexpr):
    tl.store(x + tl.program_id(1), 0)


def tiles_are_of_usual_size(x: torch.Tensor):
    def grid(meta):
        return 1, triton.cdiv(x.shape[1], meta["TILE"])

    either_list[grid](x, 2**23)
    filtered_list[grid](x, 2**23)
    unknown_list[grid](x)
    generated_list[grid](x)


@triton.jit
def pick(x, rows, stride):
    tl.store(x + tl.load(rows + tl.program_id(0)) * stride + tl.arange(0, 64), 0)


def loaded_index_lies_in_its_tensor(x, rows):
    assert x.numel() < 2**31
    pick[(len(rows),)](x, rows.int(), x.stride(0))


@triton.jit
def pick_either(x, stride, WIDE: tl.constexpr):
    row = tl.program_id(0).to(tl.int64 if WIDE else tl.int32)
    tl.store(x + row * stride + tl.arange(0, 64), 0)


def guard_that_is_not_followed(x):
    last = 0
    for axis in range(x.ndim):
        last += (x.shape[axis] - 1) * x.stride(axis)
    pick_either[(len(x),)](x, x.stride(0), last >= 2**31)


@triton.jit
def per_sample(x):
    tl.store(x + tl.program_id(1), 0)


def first_of_four_dimensions_is_a_batch(x):
    samples, _, _, _ = x.shape
    per_sample[(1, samples)](x)  # finds: launch-size high


@triton.jit
def write_table(token_ids_ptr, stride):
    tl.store(token_ids_ptr + tl.program_id(0) * stride, 0)


# A batch stride that is only used in 64 bits may pass 2^31, and so does not bound the rows.
@triton.jit
def wide_batch(x, rows, batch_stride, row_stride):
    batch = tl.program_id(1).to(tl.int64)
    row = tl.program_id(0)
    tl.store(x + batch * batch_stride + row * row_stride + tl.arange(0, 64), 0)  # finds: narrow-offset high


def only_the_batch_is_widened(x):
    batch, tokens, width = x.shape
    assert batch <= 8 and x.is_contiguous()
    wide_batch[(tokens, batch)](x, tokens, x.stride(0), x.stride(1))


@triton.jit
def within_a_sequence(x, heads, width):
    tl.store(x + tl.program_id(0) * heads * width + tl.arange(0, 64), 0)  # finds: narrow-offset high


def starred_shape(q, v):
    _, tokens, heads, _, width = *q.shape, v.shape[-1]
    within_a_sequence[(tokens,)](q, heads, width)
