# One position walks the same axis of two tensors, so a witness gives them one size there.
# RUN: exits 1 widthlint check %s | FileCheck %s
# CHECK-DAG: from query, key = [8193, 128, 2048] (4 GiB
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
# CHECK-DAG: multiply(a, b) {{.*}} from a = [16385, 131072], with b = [32768, *]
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


# Queries and keys are walked by different positions, which end at the same length.
# CHECK-DAG: attend(q, k) writes {{.*}} from q, k = [4097, 4096, 128]
@triton.jit
def scores(q, k, length, width, stride_query, stride_batch, stride_token, stride_lane):
    rows = tl.program_id(1) * 16 + tl.arange(0, 16)[:, None, None]
    cols = tl.program_id(2) * 16 + tl.arange(0, 16)[None, :, None]
    lanes = tl.arange(0, 128)[None, None, :]
    start = k + tl.program_id(0) * stride_batch
    mask = (rows < length) & (cols < length) & (lanes < width)
    x = tl.load(q + rows * stride_query, mask=mask)
    tl.store(start + cols * stride_token + lanes * stride_lane, x, mask=mask)


def attend(q, k):
    batch_size, seq_len, head_dim = q.shape
    tiles = triton.cdiv(seq_len, 16)
    strides = q.stride(1), k.stride(0), k.stride(1), k.stride(2)
    scores[(batch_size, tiles, tiles)](q, k, seq_len, head_dim, *strides)


# The table is as long as its indices need, so the witness gives no number that they would pass.
# CHECK-DAG: look_up({{.*}} table = [*, 256]
@triton.jit
def gather(table, ids, out, width):
    row = tl.load(ids + tl.program_id(0)).to(tl.int32)
    tl.store(out + tl.program_id(0), tl.load(table + row * width))


def look_up(table, ids, out):
    _, width = table.shape
    gather[(ids.shape[0],)](table, ids, out, width)
