# What holds only on one path, or for one item of a dictionary, leaves the rest as it was.
# RUN: expect-findings --level=medium %s
# RUN: exits 1 widthlint check %s | FileCheck %s
# RUN: exits 1 widthlint check --format json %s | FileCheck %s --check-prefix JSON
# JSON: "status": "complete"
import triton
import triton.language as tl


@triton.jit
def add_rows(residual, stride):
    if residual is not None:
        tl.store(residual + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


# The stride is that of the flattened tensor, and never that of the one which was None.
# CHECK: flatten_optional({{.*}} from residual = [8388609, 256]
def flatten_optional(x, residual):
    if residual is not None:
        assert residual.shape == x.shape
        residual = residual.reshape(-1, residual.shape[-1])
    x = x.reshape(-1, x.shape[-1])
    add_rows[(len(x),)](residual, residual.stride(0) if residual is not None else 0)


@triton.jit
def by_sample(x):
    tl.store(x + tl.program_id(0) * 4096, 0)  # finds: narrow-offset high


def only_a_packed_batch_is_one(x, ends):
    if ends is not None:
        assert x.shape[0] == 1
    by_sample[(x.shape[0],)](x)


@triton.jit
def capped(x, stride, part):
    tl.store(x + part + tl.program_id(0) * stride, 0)


def other_items_are_kept(x, parts):
    arguments = dict(x=x, stride=16)
    for part in range(parts):
        arguments["part"] = part
        capped[(65535,)](**arguments)


@triton.jit
def doubled(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset medium


def a_changed_item_is_not(x, parts):
    arguments = dict(x=x, stride=16)
    for _ in range(parts):
        doubled[(1 << 20,)](**arguments)
        arguments["stride"] = arguments["stride"] * 2


@triton.jit
def one_of_four(g, h, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    at = h
    if A:
        at = g + 1 if B else g
    if B:
        at = at if C else h
    if C:
        at = at if A else g
    tl.store(at + tl.arange(0, 16), 0)


def pointers_that_may_be_none(g, h, c):
    one_of_four[(1,)](g, h, g is not None, h is not None, c)


@triton.jit
def clear_few(x):
    tl.store(x + tl.arange(0, 16), 0)


def a_number_that_proves_to_be_a_tensor(x, steps):
    if steps < 0:
        return
    count = steps.numel()
    if steps:
        clear_few[(count,)](x)
