# Lanes that move, state that other code may change, and checks in decorators.
# RUN: expect-findings %s
import functools

import triton
import triton.language as tl
from absent import plan, register


@triton.jit
def flipped(x):
    lane = tl.arange(0, 1024)
    row = tl.flip(lane * tl.program_id(1), 0)
    tl.store(x + row * 4096, 0, mask=lane < 1)  # finds: narrow-offset medium


@triton.jit
def greatest(x):
    lane = tl.arange(0, 1024)
    row = tl.max(lane * tl.program_id(1), 0)
    tl.store(x + row * 4096 + lane * 0, 0, mask=lane < 1)  # finds: narrow-offset medium


@triton.jit
def below_the_diagonal(x):
    lane = tl.arange(0, 64)
    tile = x + tl.program_id(0) * 4096  # finds: narrow-offset medium
    tl.store(tile + lane[:, None] * 64 + lane[None, :], 0, mask=lane[:, None] > lane[None, :])


@triton.jit
def flipped_in_range(x, BLOCK: tl.constexpr):
    tl.static_assert(BLOCK <= 1024)
    tl.store(x + tl.flip(tl.arange(0, BLOCK), 0) * 4096, 0)


@triton.jit
def planned(x):
    tl.store(x + tl.program_id(1) * 65536, 0)  # finds: narrow-offset low "'plan' changes"


def in_a_list(x):
    grid = [1]
    plan(grid, x)
    planned[(1, min(grid[0], 65535))](x)


@triton.jit
def kept(x):
    tl.store(x + tl.program_id(0) * 4096, 0)  # finds: narrow-offset low "from outside the project"


def in_a_tuple(x):
    grid = (1,)
    plan(grid, x)
    kept[grid](x)


@triton.jit
def configured(x):
    tl.store(x + tl.program_id(1) * 65536, 0)  # finds: narrow-offset low "'rows' is set from"


class Operator:
    def __init__(self):
        self.rows = 1
        self._rows = 1

    def run(self, x):
        configured[(1, min(self.rows, 65535))](x)
        kept[(self._rows,)](x)


def at_most(rows):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            if args[0].shape[0] > rows:
                raise ValueError
            return function(*args, **kwargs)

        return wrapper

    return decorate


@at_most(100)
def checked(x):
    kept[(x.shape[0],)](x)


def calls_checked(x):
    checked(x)


@triton.jit
def registered(x):
    tl.store(x + tl.program_id(1) * 65536, 0)  # finds: narrow-offset high


@at_most(100)
@register
def also_known_unchecked(x):
    registered[(1, min(x.shape[0], 65535))](x)


def repeats(function):
    def wrapper(x):
        assert x.shape[0] < 100
        return function(plan(x))

    return wrapper


@triton.jit
def replaced(x):
    tl.store(x + tl.program_id(1) * 65536, 0)  # finds: narrow-offset high


@repeats
def gets_another_tensor(x):
    replaced[(1, min(x.shape[0], 65535))](x)
