"""Launchers over a tensor with the axes n, h and d, in the forms that real kernels take.

d is long and is sampled at a few places, so that 2^32 elements take only thousands of threads.
A program is written with marks for its integer types, and so also gives its 64-bit twin.
"""

import random
import re
from dataclasses import dataclass

TYPES = ["int", "int", "unsigned", "int64_t"]


@dataclass
class Program:
    name: str
    text: str
    heads: int
    depth: int

    def source(self) -> str:
        return re.sub(r"@(\w+)@", r"\1", self.text)

    def on_cpu(self, is_ideal: bool) -> str:
        text = re.sub(r"@\w+@", "int64_t", self.text) if is_ideal else self.source()
        text = re.sub(r"(\S+)<<<(.*), (\d+)>>>\(", rf"launch(\1, \2, \3, {int(is_ideal)}, ", text)
        return text.replace("float*", "Buffer")


class Writer:
    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.name = f"p{seed}"
        self.grid = ["1", "1", "1"]
        self.threads = 1
        self.axes = self.random.sample("xyz", 3)

    def type(self) -> str:
        return f"@{self.random.choice(TYPES)}@"

    def position(self, index: str, size: str, kind: str) -> str:
        pick = self.random.choice
        form = pick(["block", "loop", "tile", "strided"] if size == "n" else ["block", "loop"])
        if form == "loop":
            return f"for ({kind} {index} = 0; {index} < {size}; {index} += {pick([1, 1, 2, 7])})"
        axis = self.axes.pop()
        at = "xyz".index(axis)
        if form == "block":
            self.grid[at] = size
            return f"if (const {kind} {index} = blockIdx.{axis}; true)"
        self.threads = pick([2, 3, 8, 32])
        first = f"blockIdx.{axis} * blockDim.x + threadIdx.x"
        if form == "tile":
            self.grid[at] = f"({size} + {self.threads - 1}) / {self.threads}"
            return f"if (const {kind} {index} = {first}; {index} < {size})"
        self.grid[at] = str(pick([1, 5, 16]))
        step = f"gridDim.{axis} * blockDim.x"
        return f"for ({kind} {index} = {first}; {index} < {size}; {index} += {step})"

    def offset(self, order: list[tuple[str, str]], stride: str) -> str:
        (a, _), (b, b_size), (c, c_size) = order
        return self.random.choice(
            [
                f"({a} * {b_size} + {b}) * {c_size} + {c}",
                f"{a} * {b_size} * {c_size} + {b} * {c_size} + {c}",
                f"({self.type()}){a} * {b_size} * {c_size} + {b} * {c_size} + {c}",
                f"({self.type()})({a} * {b_size} + {b}) * {c_size} + {c}",
                f"{a} * {stride} + {b} * {c_size} + {c}",
                f"{a} * {stride} + ({self.type()}){b} * {c_size} + {c}"
                f" + {self.random.randrange(999)}",
                f"(({a} * {b_size} + {b}) * {c_size} + {c}) / {self.random.choice([2, 8])}",
            ]
        )

    def write(self) -> Program:
        pick = self.random.choice
        order = [("i", "n"), ("j", "h"), ("k", "d")]
        self.random.shuffle(order)
        kind = pick(["@Index@", self.type(), self.type()])
        depth = self.random.randrange(1 << 18, 1 << 22)
        step = depth // pick([1, 2, 3]) - pick([1, 1, 77])
        loops = [
            self.position("i", "n", kind),
            self.position("j", "h", kind),
            f"for ({kind} k = 0; k < d; k += {step})",
        ]
        kernel = (
            f"template <class Index>\nstatic __global__ void {self.name}_kernel(float* x, "
            f"{kind} n, {kind} h, {kind} d, {self.type()} stride) {{\n  "
            + "\n  ".join(loops)
            + f"\n    x[{self.offset(order, 'stride')}] = 0;\n}}\n"
        )

        def launch(index: str) -> str:
            grid = f"dim3({', '.join(self.grid)})"
            stride = f"{order[1][1]} * {order[2][1]}"
            return f"{self.name}_kernel<{index}><<<{grid}, {self.threads}>>>(x, n, h, d, {stride});"

        guard = pick(
            [
                "",
                "",
                f"if (n % {pick([3, 64])} != 0) return;",
                f"if (n > {pick([300, 3000])}) return;",
            ]
        )
        limit = pick(["INT_MAX", "UINT_MAX", "3000000000"])
        body = pick(
            [
                launch("int"),
                f"if (n * h * d <= {limit})\n    {launch('int')}\n  else\n    {launch('int64_t')}",
            ]
        )
        launcher = (
            f"void {self.name}(float* x, int64_t n, int64_t h, int64_t d) {{\n"
            f"  {guard}\n  {body}\n}}\n"
        )
        return Program(self.name, kernel + launcher, pick([1, 2, 3, 5]), depth)
