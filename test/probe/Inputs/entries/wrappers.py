"""The forms that a Python entry point takes."""

import torch
import triton
import triton.language as tl


@triton.jit
def scale_kernel(x, weight, y, cols, eps, BLOCK: tl.constexpr):
    lanes = tl.arange(0, BLOCK)
    at = tl.program_id(0) * cols + lanes
    factor = tl.load(weight + lanes, mask=lanes < cols) + eps
    tl.store(y + at, tl.load(x + at, mask=lanes < cols) * factor, mask=lanes < cols)


def _scale(x, weight, eps):
    rows, cols = x.shape
    y = torch.empty_like(x)
    scale_kernel[(rows,)](x, weight, y, cols, eps, BLOCK=triton.next_power_of_2(cols))
    return y


class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, weight, eps, unused=None):
        return _scale(x, weight, eps)


@triton.jit
def negate_kernel(x, y, cols, BLOCK: tl.constexpr):
    lanes = tl.arange(0, BLOCK)
    at = tl.program_id(0) * cols + lanes
    tl.store(y + at, -tl.load(x + at, mask=lanes < cols), mask=lanes < cols)


class Negate(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return -x

    @staticmethod
    def backward(ctx, grad):
        rows, cols = grad.shape
        result = torch.empty_like(grad)
        negate_kernel[(rows,)](grad, result, cols, BLOCK=triton.next_power_of_2(cols))
        return result


@triton.jit
def add_up_kernel(x, total, cols, BLOCK: tl.constexpr):
    lanes = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * cols + lanes, mask=lanes < cols, other=0)
    tl.atomic_add(total, tl.sum(row.to(tl.float32)))


def add_up(x):
    rows, cols = x.shape
    total = torch.zeros(1, device=x.device)
    add_up_kernel[(rows,)](x, total, cols, BLOCK=triton.next_power_of_2(cols))
    return total
