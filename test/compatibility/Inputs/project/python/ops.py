import triton
import triton.language as tl


@triton.jit
def clear_kernel(x, width, BLOCK: tl.constexpr):
    start = tl.program_id(0) * width
    tl.store(x + start + tl.arange(0, BLOCK), 0)


def clear(x):
    clear_kernel[(x.shape[0],)](x, x.stride(0), BLOCK=128)
