# One position walks the same axis of two tensors, so a witness gives them one size there.
# RUN: exits 1 widthlint check %s | FileCheck %s
# CHECK: from query, key = [8193, 128, 2048] (4 GiB
import triton
import triton.language as tl


@triton.jit
def clear(key, num_heads, stride_batch, stride_head, stride_token):
    batch = tl.program_id(0) // num_heads
    head = tl.program_id(0) % num_heads
    tl.store(key + batch * stride_batch + head * stride_head + tl.arange(0, 16) * stride_token, 0)


def run(query, key):
    batch_size, num_heads, _ = query.shape
    key = key.contiguous()
    clear[(batch_size * num_heads,)](key, num_heads, key.stride(0), key.stride(1), key.stride(2))


# The rows of `c` have the stride of those of `b`, but are as many as those of `a`.
# CHECK: multiply(a, b) {{.*}} from a = [16385, 131072], with b = [32768, 2048]
@triton.jit
def product(a, b, c, M, K, stride_a, stride_b, stride_c):
    row = tl.program_id(0)
    k = tl.arange(0, 16)
    x = tl.load(a + row * stride_a + k, mask=k < K)
    y = tl.load(b + k * stride_b, mask=k < K)
    tl.store(c + row.to(tl.int64) * stride_c, tl.sum(x * y))


def multiply(a, b):
    assert a.shape[1] == b.shape[0] * 4
    a, b = a.contiguous(), b.contiguous()
    M, K = a.shape
    _, N = b.shape
    c = a.new_empty((M, N))
    product[(M,)](a, b, c, M, K, a.stride(0), b.stride(0), c.stride(0))
