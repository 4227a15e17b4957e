# Each operation passes on the integers that it is given, in Triton's result type.
# RUN: expect-findings --level=medium %s
# ruff: noqa: F403, F405
import functools
from typing import NamedTuple

import triton
import triton.language as tl
from triton.experimental.gluon import language as gl
from triton.language import *

debugged = functools.partial(triton.jit, debug=True)


@triton.jit
def larger(a, b):
    return tl.maximum(a, b)


@triton.jit
def summed(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)
    tl.store(x + tl.sum(at), 0)  # finds: narrow-offset medium


@triton.jit
def scanned(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)
    tl.store(x + at.cumsum(0), 0)  # finds: narrow-offset medium


@triton.jit
def reduced(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.reduce(at, 0, larger), 0)


@triton.jit
def paired(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.associative_scan((at, at), 0, pair_of)[1], 0)


@triton.jit
def joined(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.join(tl.arange(0, 64), at), 0)


@triton.jit
def halved(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.split(at)[1], 0)


@triton.jit
def gathered(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.gather(src=at, index=tl.arange(0, 64), axis=0), 0)


@triton.jit
def with_index(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.max(at, 0, return_indices=True)[0], 0)


@triton.jit
def chosen(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.where(stride > 0, x=at, y=0), 0)


@triton.jit
def absolute(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.abs(at), 0)


@triton.jit
def mapped(x, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.map_elementwise(larger, at, at), 0)


@triton.jit
def as_other(x, table, stride):
    at = tl.program_id(0) * stride + tl.arange(0, 64)  # finds: narrow-offset medium
    tl.store(x + tl.load(table, mask=stride < 9, other=at), 0)


@triton.jit
def pair_of(a, b, c, d):
    return a + c, b + d


@triton.jit
def all_wide(x, stride):
    at = tl.program_id(0).to(tl.int64) * stride + tl.arange(0, 64)
    tl.store(x + tl.sum(at) * stride + tl.join(at, at) * stride + tl.xor_sum(at) * stride, 0)
    tl.store(x + tl.sum(tl.load(x), dtype=tl.int64) * stride + tl.full_like(at, 9) * stride, 0)


@triton.jit
def bounded_by_lanes(x, n):
    lanes = tl.arange(0, 64)
    tl.store(x + tl.sum(lanes < n) * 4096 + tl.argmax(lanes, 0) * 4096 + tl.sum(lanes) * 4096, 0)


@triton.jit
def carried_in_a_tuple(x, n, stride):
    state = (0, x)
    for _ in range(n):
        tl.store(x + state[0], tl.program_id(0))
        state = (state[0] + stride, x)  # finds: loop-counter medium


@triton.jit
def address_in_integer(x, stride):
    address = x.to(tl.int64) + (tl.program_id(0) * stride + 4)  # finds: late-widening medium
    tl.store(address.to(tl.pointer_type(tl.float32)), 0.0)


@triton.jit
def address_from_table(table):
    address = tl.load(table) + tl.program_id(0)
    tl.store(address.to(tl.pointer_type(tl.int8)), 0)


@triton.jit
def assembly(x, stride):
    row = x + tl.program_id(0) * stride  # finds: narrow-offset medium
    tl.inline_asm_elementwise("ld.global.b32 $0, [$1];", "=r,l", [row], tl.int32, False, 1)


@triton.jit
def buffer_offsets(x, stride):
    gl.amd.cdna3.buffer_store(0, x, gl.program_id(0) * stride)  # finds: narrow-offset medium


@debugged
def star_imported(x, stride):
    store(x + program_id(0) * stride, 0)  # finds: narrow-offset medium


@debugged
def star_imported_wide(x, stride):
    store(x + program_id(0).to(int64) * stride, 0)


@triton.jit
def tuple_of_strides(x, strides):
    tl.store(x + tl.program_id(0) * strides[0], 0)  # finds: narrow-offset high


@triton.jit
def constant_strides(x, strides: tl.constexpr):
    tl.store(x + tl.program_id(0).to(tl.int64) * (strides[0] * strides[1]), 0)


class Rows(NamedTuple):
    data: object
    pitch: int


@triton.jit
def named_tuple(rows):
    tl.store(rows.data + tl.program_id(0) * rows.pitch, 0)  # finds: narrow-offset high


@triton.jit
def scaled_tensor(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def arguments(x):
    tuple_of_strides[(len(x),)](x, x.stride())
    constant_strides[(len(x),)](x, x.stride())
    named_tuple[(len(x),)](Rows(x, pitch=x.stride(0)))


def tensor_that_looks_like_a_float(x, rows):
    scaled_tensor[(rows,)](x / 2.5, 4096)


@triton.jit
def annotated(x, n: tl.int32):  # finds: truncated-size high
    at = tl.program_id(0).to(tl.int64) * 64 + tl.arange(0, 64)
    tl.store(x + at, 0, mask=at < n)


@triton.jit
def annotated_plainly(x, n: int):  # finds: truncated-size high
    at = tl.program_id(0).to(tl.int64) * 64 + tl.arange(0, 64)
    tl.store(x + at, 0, mask=at < n)


@triton.jit
def atomic_accesses(x, y, stride):
    tl.atomic_load(x + tl.program_id(0) * stride)  # finds: narrow-offset medium
    tl.atomic_store(y + tl.program_id(1) * stride, 0)  # finds: narrow-offset medium


@triton.jit
def described(x, n):
    tl.make_tensor_descriptor(x, [n], [1], [128])  # finds: truncated-size high


@triton.jit
def described_small(x, n: tl.int32):
    tl.make_tensor_descriptor(x, [n], [1], [128])


@triton.jit
def optional_block(x, n, USED: tl.constexpr):
    if USED:
        tl.store(tl.make_block_ptr(x + n, (n,), (1,), (0,), (64,), (0,)), 0)


def absent_tensor_is_no_gap(used):
    optional_block[(1,)](None, 64, used)


def counts(x):
    annotated[(1,)](x, x.numel())
    annotated_plainly[(1,)](x, x.numel())
    described[(1,)](x, x.numel())
    if x.numel() < 2**31:
        described_small[(1,)](x, x.numel())
