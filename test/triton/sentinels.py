# A launch that needs a negative argument is not dead code.
# RUN: expect-findings %s --level=medium
import triton
import triton.language as tl


@triton.jit
def _everywhere(x, stride):
    tl.store(x + tl.program_id(0) * stride + tl.arange(0, 64), 0)  # finds: narrow-offset high


def attend(x, window: int):
    if window == -1:
        _everywhere[(x.shape[0],)](x, x.stride(0))
