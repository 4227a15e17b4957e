# An occupancy estimate that divides by the kernel's shared memory, and its repair.
# RUN: expect-findings --level=medium %s
# RUN: exits 1 widthlint check %s | tr -s ' \n' ' ' | FileCheck %s
# CHECK: skip only this term when it is 0, keep the register limit, and cap the resident programs by the device's thread limit
import triton
import triton.language as tl
from triton.runtime import driver

DEVICE = driver.active.utils.get_device_properties(0)
WARPS = 8


@triton.jit
def clear_rows(x, rows, stride, BLOCK: tl.constexpr):
    for row in tl.range(tl.program_id(0).to(tl.int64), rows, tl.num_programs(0)):
        tl.store(x + row * stride + tl.arange(0, BLOCK), 0)


def faulty(x):
    rows, cols = x.shape
    compiled = clear_rows.warmup(
        x, rows, x.stride(0), BLOCK=triton.next_power_of_2(cols), grid=(1,)
    )
    by_registers = DEVICE["max_num_regs"] // (compiled.n_regs * DEVICE["warpSize"] * WARPS)
    by_memory = DEVICE["max_shared_mem"] // compiled.metadata.shared  # finds: zero-divisor high
    programs = min(DEVICE["multiprocessor_count"] * min(by_registers, by_memory), rows)
    compiled[(programs, 1, 1)](x, rows, x.stride(0))


def repaired(x):
    rows, cols = x.shape
    compiled = clear_rows.warmup(
        x, rows, x.stride(0), BLOCK=triton.next_power_of_2(cols), grid=(1,)
    )
    threads = DEVICE["warpSize"] * WARPS
    resident = min(DEVICE["max_num_regs"] // (compiled.n_regs * threads), 2048 // threads)
    if compiled.metadata.shared:
        resident = min(resident, DEVICE["max_shared_mem"] // compiled.metadata.shared)
    compiled[(min(DEVICE["multiprocessor_count"] * resident, rows), 1, 1)](x, rows, x.stride(0))
