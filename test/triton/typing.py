# Triton's integer types, in kernels whose launches are not visible.
# RUN: expect-findings --level=medium %s
import triton
import triton.language as tl


@triton.jit
def program_id_is_32_bit(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset medium


@triton.jit
def literals_do_not_promote(x):
    tl.store(x + tl.program_id(0) * 4096, 0)  # finds: narrow-offset medium


@triton.jit
def constexprs_do_not_promote(x, ROW: tl.constexpr):
    tl.store(x + tl.program_id(0) * ROW, 0)  # finds: narrow-offset medium


@triton.jit
def annotations_do(x, y, stride: tl.int64, pitch: "i64"):  # noqa: F821
    tl.store(x + tl.program_id(0) * stride, 0)
    tl.store(y + tl.program_id(0) * pitch, 0)


@triton.jit
def casts_in_every_spelling(x, stride):
    row = tl.program_id(0)
    tl.store(x + row.to(tl.int64) * stride, 0)
    tl.store(x + row.cast(dtype=tl.int64) * stride, 0)
    tl.store(x + row * tl.cast(stride, tl.int64), 0)
    tl.store(x + row * tl.full((), stride, tl.int64), 0)


@triton.jit
def cast_comes_too_late(x, stride):
    tl.store(x + (tl.program_id(0) * stride).to(tl.int64), 0)  # finds: late-widening medium


@triton.jit
def offsets_added_one_by_one(x):
    plane = tl.program_id(1) * 32768
    row = tl.program_id(2) * 32768
    tl.store(x + plane + row, 0)


@triton.jit
def offsets_summed_first(x):
    plane = tl.program_id(1) * 32768
    row = tl.program_id(2) * 32768
    tl.store(x + (plane + row), 0)  # finds: narrow-offset medium


@triton.jit
def counter_takes_the_type_of_its_bounds(x, y, rows, stride):
    for row in range(tl.program_id(0), rows):
        tl.store(x + row * stride, 0)  # finds: narrow-offset medium
    for row in tl.range(tl.program_id(0).to(tl.int64), rows):
        tl.store(y + row * stride, 0)


@triton.jit
def advancing_a_pointer_is_safe(x, rows, stride):
    x += tl.program_id(0)
    for _ in range(rows):
        tl.store(x, 0)
        x += stride


@triton.jit
def advancing_an_offset_is_not(x, rows, stride):
    at = tl.program_id(0)
    for _ in range(rows):
        tl.store(x + at, 0)
        at += stride  # finds: loop-counter medium


@triton.jit
def block_pointer_is_64_bit_inside(x, rows, stride):
    block = tl.make_block_ptr(
        x, (rows, 64), (stride, 1), (tl.program_id(0) * 32, 0), (32, 64), (1, 0)
    )
    tl.store(block, 0, boundary_check=(0,))


@triton.jit
def block_pointer_base_is_not(x, rows, stride):
    base = x + tl.program_id(0) * stride  # finds: narrow-offset medium
    tl.store(tl.make_block_ptr(base, (rows,), (1,), (0,), (32,), (0,)), 0)


@triton.jit
def loaded_index_may_be_32_bit(x, pages, stride):
    page = tl.load(pages + tl.program_id(0))
    tl.store(x + page * stride, 0)  # finds: narrow-offset medium


@triton.jit
def each_specialization_has_its_own_types(x, starts, stride, PACKED: tl.constexpr):
    if PACKED:
        row = tl.load(starts + tl.program_id(0)).to(tl.int64)
    else:
        row = tl.program_id(0)
    tl.store(x + row * stride, 0)  # finds: narrow-offset medium


@triton.jit
def random_numbers_are_no_addresses(x, seed, stride):
    row = tl.program_id(0)
    tl.store(x + row, tl.rand(seed, row * stride))
