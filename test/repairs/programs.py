"""Random programs whose indices also have other uses.

Each is written twice: as the source that is repaired, and as its ideal twin, in which every
variable has 64 bits and only the addresses count.
"""

import random
from dataclasses import dataclass, field

NARROW = ["int", "int", "unsigned", "unsigned"]

# `{v}` is an index variable and `{T}` its type.
VALUES = [
    "{v}",
    "{v} + 1",
    "{v} - 3",
    "{v} + k",
    "{v} - n",
    "{v} >> 3",
    "{v} / 3",
    "{v} / -2",
    "{v} % 7u",
    "{v} % (c + 1)",
    "({v} - 9) / 2u",
    "({v} * 2654435761u) >> 24",
    "({v} * 31u + k) % 1000",
    "({v} + 0x9e3779b9u) >> 4",
    "({v} + seed) / 5",
    "{v} ^ ({v} >> 7)",
    "((unsigned){v} << 28) | ({v} >> 4)",
    "~{v}",
    "-{v}",
    "{v} & 0xffu",
    "{v} & ~3u",
    "{v} | 1u",
    "{v} == -1",
    "{v} != ~0u",
    "{v} == k",
    "{v} < n",
    "{v} >= 8u",
    "{v} > k",
    "{v} < n - 1",
    "{v} < w",
    "{v} + w",
    "c ? {v} : k",
    "!{v}",
    "(short){v}",
    "(unsigned){v}",
    "(long){v}",
    "{v} * 0.5",
    "std::min({v}, ({T})5)",
    "std::max<long>({v}, k)",
    "width_of({v})",
    "ceil_div({v}, ({T})4)",
    "sizeof({v} + 1)",
]
STATEMENTS = [
    "*out++ = {value};",
    "*out++ = {value};",
    "*out++ = {value};",
    "*real++ = {value};",
    "use({value});",
    "{{ auto copy = {value}; use(copy); *out++ = copy; }}",
    "{{ int kept = {value}; use(kept); }}",
    "{{ long sum = 5; sum += {value}; *out++ = sum; }}",
    "if ({value}) *out++ = 1;",
]
OF_VARIABLE = [
    "variadic(1, {v});",
    "{{ Pair<{T}> pair{{{v}, 2}}; *out++ = pair.first; }}",
    "{{ const {T}& view = {v}; *out++ = view; }}",
    "{{ auto read = [=] {{ return {v}; }}; use(read()); }}",
    "switch ({v}) {{ case 0: *out++ = 7; break; case ({T})-1: *out++ = 8; break; }}",
    "{{ int share = 1000; share /= {v} | 2; *out++ = share; }}",
]
# These need the object itself, so they cost the program its fix.
OF_OBJECT = ["bytes(&{v}, sizeof {v});", "inspect({v});"]


@dataclass
class Program:
    name: str
    parameters: dict[str, str]
    helpers: list[str] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    twin: list[str] = field(default_factory=list)

    def head(self) -> str:
        listed = ", ".join(f"{type_} {name}" for name, type_ in self.parameters.items())
        return f"void {self.name}(char* x, long* out, double* real, {listed})"


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        pick = self.random.choice
        types = {name: pick(NARROW) for name in "abck"}
        types |= {"n": pick([*NARROW, "long", "unsigned long"]), "w": "long", "seed": "unsigned"}
        self.program = Program(f"p{seed}", types)
        self.types = dict(types)
        self.indices: list[str] = []

    def write(self) -> Program:
        term = self.term()
        index = self.index(term)
        for _ in range(self.random.randrange(3)):
            index = self.derive(index) if self.random.random() < 0.5 else index
            self.use(may_write=False)
        self.access(index)
        for _ in range(self.random.randrange(1, 4)):
            self.use()
        return self.program

    def both(self, line: str, twin: str = "") -> None:
        self.program.source.append(line)
        self.program.twin.append(twin or line)

    def declare(self, value: str, type_: str = "", twin: str = "") -> str:
        name = f"v{len(self.indices)}"
        type_ = self.types[name] = type_ or self.random.choice(NARROW)
        self.indices.append(name)
        self.both(f"{type_} {name} = {value};", f"long {name} = note<{type_}>({twin or value});")
        return name

    def term(self) -> str:
        """What is added to the product. Some wrap, and the sum heals them."""
        value = self.random.choice(["c", "k", "c - 1", "c - k", "c + k", "-c", "c * 3 + k", "7"])
        return self.declare(value) if self.random.random() < 0.6 else f"({value})"

    def index(self, term: str) -> str:
        name, type_ = self.program.name, self.random.choice(NARROW)
        other = self.random.choice(NARROW)
        ideal = f"a * b + {term}"
        form = self.random.randrange(8)
        if form == 0:
            stride = self.declare("w")
            return self.declare(f"a * {stride} + {term}")
        if form == 1:
            self.program.helpers.append(
                f"static {type_} {name}_at({other} row, {type_} cols, {other} col) "
                "{ return row * cols + col; }"
            )
            return self.declare(f"{name}_at(a, b, {term})", twin=ideal)
        if form == 2:
            return self.declare(f"AT(a, b, {term})", twin=ideal)
        if form == 3:
            self.program.helpers.append(f"struct {name}_tile {{ {type_} start; int rows; }};")
            self.program.source.append(f"{name}_tile tile; tile.start = a * b; tile.rows = c;")
            return self.declare(f"tile.start + {term}", twin=ideal)
        if form == 4:
            index = self.declare("a * b")
            self.both(
                f"{index} += {term};", f"{index} = note<{self.types[index]}>({index} + {term});"
            )
            return index
        if form == 5:
            index = self.declare(self.random.choice(["0", "-1", "~0u"]), twin="-1")
            self.both(f"{index} = {ideal};", f"{index} = note<{self.types[index]}>({ideal});")
            return index
        return self.declare(self.random.choice([ideal, f"a * b - {term}", f"{term} + b * a"]))

    def derive(self, index: str) -> str:
        value = self.random.choice(
            ["{} * 2 + c", "{} + k", "{} - c", "{} / 4", "{} >> 1", "c ? {} : k", "{} & ~3"]
        )
        if "/" in value or ">>" in value:
            self.program.twin.append(f"read_whole<{self.types[index]}>({index});")
        return self.declare(value.format(index))

    def access(self, index: str) -> None:
        # An unsigned comparison tests both ends.
        is_unsigned = "unsigned" in self.types[index] + self.types["n"]
        form = self.random.randrange(6)
        if form < 2:
            self.both(f"touch(&x[{index}]);")
        elif form == 2:
            self.both(
                f"if ({index} < n) touch(&x[{index}]);",
                f"if ({index} < n && {index} >= {0 if is_unsigned else index}) touch(&x[{index}]);",
            )
        elif form == 3:
            self.both(f"if ({index} >= 0) touch(x + {index});")
        elif form == 4:
            counter = self.random.choice(NARROW)
            self.both(
                f"for ({counter} t = 0; t < c; ++t) touch(&x[{index} + t * b]);",
                f"for (long t = 0; t < c; ++t) touch(&x[note<{counter}>({index} + t * b)]);",
            )
        else:
            self.both(
                f"for (int t = 0; t < 3; ++t) {{ touch(x + {index}); {index} += b; }}",
                f"for (int t = 0; t < 3; ++t) "
                f"{{ touch(x + {index}); {index} = note<{self.types[index]}>({index} + b); }}",
            )

    def use(self, may_write: bool = True) -> None:
        variable = self.random.choice(self.indices)
        names = {"v": variable, "T": self.types[variable]}
        chance = self.random.random()
        if chance < 0.02 and may_write:
            line = self.random.choice(OF_OBJECT).format(**names)
        elif chance < 0.15:
            line = self.random.choice(OF_VARIABLE).format(**names)
        else:
            value = self.random.choice(VALUES).format(**names)
            line = self.random.choice(STATEMENTS).format(value=f"({value})")
        self.program.source.append(line)


def source_of(programs: list[Program]) -> str:
    parts = ['#include "uses.h"']
    for program in programs:
        parts += [*program.helpers, program.head() + " {", *program.source, "}"]
    return "\n".join(parts) + "\n"


def twins_of(programs: list[Program]) -> str:
    parts = []
    for program in programs:
        listed = ", ".join(f"long {name}" for name in program.parameters)
        parts += [f"void {program.name}(char* x, {listed}) {{", *program.twin, "}"]
    return "\n".join(parts) + "\n"
