# Guards and sizes that reach a launch through methods, attributes and autograd.
# RUN: expect-findings --level=medium %s
import functools

import torch
import triton
import triton.language as tl


@triton.jit
def checked_by_base(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


class Base:
    def check(self, rows):
        assert rows < 1000


class Derived(Base):
    def check(self, rows):
        super().check(rows)

    def run(self, x, rows):
        self.check(rows)
        self._launch(x, rows)

    def _launch(self, x, rows):
        checked_by_base[(rows,)](x, 4096)


@triton.jit
def fixed_in_init(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


class Fixed:
    WIDTH = 4096

    def __init__(self, rows):
        assert rows < 1000
        self._rows = rows
        self.fill = fixed_in_init

    @property
    def rows(self):
        return self._rows

    def run(self, x):
        self.fill[(self.rows,)](x, self.WIDTH)


@triton.jit
def changed_after_init(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


class Growing:
    def __init__(self):
        self.length = 1

    def grow(self, more):
        self.length += more

    def run(self, x):
        changed_after_init[(self.length,)](x, 4096)


@triton.jit
def overridden(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


class Narrow:
    PITCH = 1

    def run(self, x):
        overridden[(len(x),)](x, self.PITCH)


class Wide(Narrow):
    PITCH = 4096


@triton.jit
def saved_small(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


class Small(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, pitch):
        assert len(x) < 1000 and pitch < 1000
        ctx.save_for_backward(x)
        ctx.pitch = pitch
        return torch.empty_like(x)

    @staticmethod
    def backward(ctx, gradient):
        (x,) = ctx.saved_tensors
        saved_small[(len(x),)](x, ctx.pitch)
        saved_small[(len(gradient),)](gradient, ctx.pitch)


@triton.jit
def saved_large(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


class Large(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.count = 1
        if x.is_cuda:
            ctx.count = len(x)
        return x

    @staticmethod
    def backward(ctx, gradient):
        saved_large[(ctx.count,)](gradient, 4096)


@triton.jit
def applied(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)


class _Applied(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, rows):
        ctx.rows = rows
        applied[(rows,)](x, 4096)

    @staticmethod
    def backward(ctx, gradient):
        applied[(ctx.rows,)](gradient, 4096)


def guards_both_directions(x, rows):
    assert rows < 1000
    _Applied.apply(x, rows)


@triton.jit
def aliased(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def _aliased(x, rows):
    aliased[(rows,)](x, 4096)


def small_call(x):
    _aliased(x, 4)


public_alias = _aliased


@triton.jit
def from_table(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset medium


TABLE = {torch.float16: from_table}


def warm_table(x):
    from_table[(4,)](x, 4096)


def look_up(x):
    TABLE[x.dtype][(len(x),)](x, 4096)


@triton.jit
def in_lambda(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def warm_lambda(x):
    in_lambda[(4,)](x, 4096)


def deferred(x, pool):
    pool.submit(lambda: in_lambda[(len(x),)](x, 4096))


@triton.jit
def in_comprehension(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0)  # finds: narrow-offset high


def warm_comprehension(x):
    in_comprehension[(4,)](x, 4096)


def for_all(tensors):
    return [functools.partial(in_comprehension[(len(x),)], x)(4096) for x in tensors]
