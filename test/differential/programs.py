"""Random index programs.

Each is written twice. `source` is the CUDA that widthlint reads. `twin` is C++ that runs the same
statements, and beside each variable `v` keeps `v_`, its value in 128 bits; see runtime.h.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from expressions import (
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    Condition,
    Expression,
    Type,
    binary,
    cast,
    checked,
    choice,
    compare,
    constant,
    ideal_as,
    logic,
    negate,
    variable,
)

TYPES = {I32: 12, U32: 6, I64: 5, U64: 2, I16: 1, U16: 1, I8: 0.5, U8: 0.5}
# A large odd factor marks a hash, which wraps on purpose, so there is none here.
FACTORS = [1, 2, 2, 3, 4, 4, 7, 8, 16, 32, 255, 256, 1000, 1024, 65535, 65536]
SMALL_LIMITS = [127, 255, 256, 1024, 1290, 1291, 32767, 32768, 46340, 46341, 65535, 65536]
WIDTH_LIMITS = [2**30, 2**31 - 1025, 2**31 - 2, 2**31 - 1, 2**31 - 1, 2**31, 2**32 - 1, 2**32]
OPERATORS = {"+": 5, "*": 5, "-": 2, "/": 2, "%": 2, "min": 2, "max": 1, "<<": 1, ">>": 1, "&": 1}
BLOCK_INDEX, THREAD_INDEX, BLOCK_SIZE, GRID_SIZE = (
    Expression(f"{name}.x", f"Ideal({name}.x)", U32)
    for name in ("blockIdx", "threadIdx", "blockDim", "gridDim")
)


@dataclass
class Program:
    name: str
    source: list[str] = field(default_factory=list)
    twin: list[str] = field(default_factory=list)
    inputs: dict[str, int] = field(default_factory=dict)  # Each one's greatest value.
    limits: set[int] = field(default_factory=set)  # Constants whose neighbours are worth trying.
    unfollowed: set[str] = field(default_factory=set)  # Loop variables with no closed form.


@dataclass
class Scope:
    values: list[Expression] = field(default_factory=list)
    assignable: list[Expression] = field(default_factory=list)
    positive: list[Expression] = field(default_factory=list)
    coordinates: list[Expression] = field(default_factory=list)
    loops: int = 0


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.program = Program(f"p{seed}")
        self.scope = Scope()
        self.names = 0
        self.helpers: list[tuple[str, list[Type], Type]] = []
        self.body: list[str] = []  # The twin's statements.

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def new_input(self, name: str, most: int) -> str:
        self.program.inputs[name] = min(most, I64.most)
        return f"run.inputs[{len(self.program.inputs) - 1}]"

    def emit(self, source: str, twin: str | None = None) -> None:
        """In the twin, `@` stands for the number of this line of source."""
        self.body.append((source if twin is None else twin).replace("@", self.line()))
        self.program.source.append(source)

    def line(self) -> str:
        return str(len(self.program.source))

    @contextmanager
    def nested(self) -> Iterator[None]:
        outer = self.scope
        lists = (outer.values, outer.assignable, outer.positive, outer.coordinates)
        values, assignable, positive, coordinates = (list(each) for each in lists)
        self.scope = Scope(values, assignable, positive, coordinates, outer.loops)
        yield
        self.scope = outer

    # Expressions

    def type(self) -> Type:
        return self.random.choices(list(TYPES), list(TYPES.values()))[0]

    def leaf(self) -> Expression:
        values = self.scope.values
        return self.random.choice(values[-3:] if self.chance(0.4) else values)

    def factor(self) -> Expression:
        return constant(self.random.choice(FACTORS))

    def limit(self, limits: list[int]) -> Expression:
        value = self.random.choice(limits)
        self.program.limits.add(value)
        return constant(value)

    def divisor(self) -> Expression:
        if self.scope.positive and self.chance(0.6):
            return self.random.choice(self.scope.positive)
        return self.factor() if self.chance(0.7) else binary("max", self.leaf(), constant(1))

    def expression(self, depth: int = 2) -> Expression:
        if depth == 0 or self.chance(0.2):
            return self.leaf()
        a = self.expression(depth - 1)
        if self.chance(0.12):
            return cast(a, self.type())
        if self.chance(0.015):
            return negate(a)
        if self.chance(0.05):
            return choice(self.condition(depth - 1), a, self.expression(depth - 1))
        if self.helpers and self.chance(0.3):
            return self.call(a)
        operator = self.random.choices(list(OPERATORS), list(OPERATORS.values()))[0]
        if operator in "/%":
            return binary(operator, a, self.divisor())
        if operator in ("<<", ">>"):
            return binary(operator, a, constant(self.random.choice([1, 2, 5, 15, 16])))
        if operator == "&":
            return binary(operator, a, constant(self.random.choice([3, 31, 0xFFFF, 0x7FFFFFFF])))
        if operator == "min" and self.chance(0.6):
            return binary(operator, a, self.limit(SMALL_LIMITS + WIDTH_LIMITS))
        return binary(
            operator, a, self.factor() if self.chance(0.3) else self.expression(depth - 1)
        )

    def call(self, first: Expression) -> Expression:
        name, parameters, result = self.random.choice(self.helpers)
        arguments = [first, self.leaf()]
        narrow = ", ".join(each.narrow for each in arguments)
        ideal = ", ".join(map(ideal_as, arguments, parameters))
        return Expression(f"{name}({narrow})", f"{name}_({ideal})", result)

    def condition(self, depth: int = 1) -> Condition:
        if depth > 0 and self.chance(0.2):
            return logic(self.random.choice(["&&", "||"]), self.condition(0), self.condition(0))
        operator = self.random.choice(["<", "<", "<=", ">", ">=", "==", "!="])
        other = self.limit(SMALL_LIMITS + WIDTH_LIMITS) if self.chance(0.5) else self.leaf()
        return compare(operator, self.expression(depth), other)

    # Statements

    def declare(self, value: Expression, type: Type | None = None) -> Expression:
        type = type or (value.type if self.chance(0.6) else self.type())
        name = self.new_name("v")
        source = f"{type.name} {name} = {value.narrow};"
        self.emit(source, f"{source} Ideal {name}_ = {ideal_as(value, type)};")
        self.scope.values.append(variable(name, type, value.negated))
        return self.scope.values[-1]

    def assignment(self, target: Expression, operator: str, value: Expression) -> tuple[str, str]:
        result = binary(operator, target, value) if operator else value
        source = f"{target.narrow} {operator}= {value.narrow}"
        return source, f"{source}, {target.ideal} = {ideal_as(result, target.type)}"

    def assign(self, target: Expression, operator: str, value: Expression) -> None:
        source, twin = self.assignment(target, operator, value)
        self.emit(f"{source};", f"{twin};")

    def test(self, condition: Condition, kind: str) -> str:
        sides = "".join(
            f"{each.checks}see(Side, @, {each.narrow}, {each.ideal}), " for each in condition.sides
        )
        return f"({sides}see({kind}, @, {condition.narrow}, {condition.ideal}))"

    def leave_if(self, condition: Condition) -> None:
        self.emit(f"if ({condition.narrow}) return;", f"if {self.test(condition, 'Guard')} return;")

    def bound(self, value: Expression, limits: list[int]) -> None:
        self.leave_if(compare(self.random.choice([">", ">", ">="]), value, self.limit(limits)))

    def make_positive(self, value: Expression) -> None:
        self.leave_if(compare("<", value, constant(1)))
        if value in self.scope.assignable:
            self.scope.assignable.remove(value)
        self.scope.positive.append(value)

    def bound_product(self, a: Expression, b: Expression) -> None:
        if self.chance(0.3):
            self.make_positive(b)
            self.leave_if(compare(">", a, binary("/", self.limit(WIDTH_LIMITS), b)))
        else:
            self.bound(binary("*", cast(a, I64) if self.chance(0.85) else a, b), WIDTH_LIMITS)

    def guard(self) -> None:
        a, b = self.leaf(), self.leaf()
        guards: list[Callable[[], None]] = [
            lambda: self.bound(a, SMALL_LIMITS),
            lambda: self.bound(a, SMALL_LIMITS + WIDTH_LIMITS),
            lambda: self.bound_product(a, b),
            lambda: self.make_positive(a),
            lambda: self.leave_if(compare(">=", a, b)),
            lambda: self.leave_if(self.condition()),
        ]
        self.random.choice(guards)()

    def access(self, index: Expression | None = None) -> None:
        index = index or self.expression()
        form = self.random.choice(["out[{}] = 0;", "out[{}] = 0;", "*(out + {}) = 0;"])
        self.emit(form.format(index.narrow), f"see(Sink, @, {index.narrow}, {index.ideal});")

    def local(self) -> None:
        self.scope.assignable.append(self.declare(self.expression()))

    def reassign(self) -> None:
        if self.scope.assignable:
            operator = self.random.choice(["", "", "+", "*"])
            self.assign(self.random.choice(self.scope.assignable), operator, self.expression(1))

    def record(self) -> None:
        name = self.new_name("s")
        fields = [variable(f"{name}.f{index}", self.type()) for index in range(2)]
        members = " ".join(f"{each.type.name} f{index};" for index, each in enumerate(fields))
        self.emit(
            f"struct {{ {members} }} {name};", f"struct {{ {members} Ideal f0_, f1_; }} {name};"
        )
        for each in fields:
            self.assign(each, "", self.expression(1))
        self.scope.values += fields
        self.scope.assignable += fields

    def branch(self) -> None:
        condition = self.condition()
        self.emit(f"if ({condition.narrow}) {{", f"if {self.test(condition, 'Branch')} {{")
        for ending in ["} else {", "}"] if self.chance(0.5) else ["}"]:
            with self.nested():
                self.random.choice([self.reassign, self.reassign, self.access, self.statement])()
            self.emit(ending)

    def bounds_test(self) -> None:
        if not self.scope.coordinates:
            return
        index = self.random.choice(self.scope.coordinates)
        if self.chance(0.5):
            index = binary(self.random.choice("+*"), index, self.leaf())
        condition = compare("<", index, self.expression(1))
        self.emit(f"if ({condition.narrow}) {{", f"if {self.test(condition, 'Sink')} {{")
        self.access(index if self.chance(0.6) else binary("+", index, self.leaf()))
        self.emit("}")

    def loop(
        self, end: Expression | None = None, inside: Callable[[Expression], None] | None = None
    ) -> None:
        """A counted loop, perhaps with a running offset. The twin jumps over most iterations."""
        if self.scope.loops == 2:
            return
        end = end or self.expression(1)
        start = constant(0) if self.chance(0.6) else self.leaf()
        step = constant(1) if self.chance(0.5) else self.divisor()
        if BLOCK_INDEX in self.scope.coordinates and self.chance(0.3):
            step = binary("*", BLOCK_SIZE, GRID_SIZE)
        counter = variable(self.new_name("i"), end.type if self.chance(0.6) else self.type())
        type, order, sign = counter.type, self.random.choice(["<", "<", "<", "<="]), "+"
        if type.signed and self.chance(0.15):
            start, end, order, sign = binary("-", end, constant(1)), constant(0), ">=", "-"
        moving = [(counter, sign, step)]
        if self.chance(0.3):
            amount = self.leaf()
            moving.append((self.declare(constant(0), self.type()), "+", amount))

        condition = compare(order, counter, end)
        steps, twin_steps = zip(*(self.assignment(*each) for each in moving))
        wanted = self.new_input(f"iteration of {counter.narrow}", I64.most)
        here, there = (f"Ideal({side.narrow})" for side in condition.sides)
        room = f"{there} - {here} - {int(order == '<')}, {type.most} - Ideal({counter.narrow})"
        room = room if sign == "+" else f"{here}, {here}"
        jumps = "".join(
            f" {value.narrow} {op}= u64(jump) * u64({by.narrow}); {value.ideal} = "
            + checked(f"{value.ideal} {op} product(jump, {by.ideal})", value.type, False)
            + ";"
            for value, op, by in moving
        )
        first = f"{type.name} {counter.narrow} = {start.narrow};"
        test, tests_first = self.test(condition, "Sink"), self.chance(0.85)
        self.emit(
            f"for ({first} {condition.narrow}; {', '.join(steps)}) {{"
            if tests_first
            else f"{first} do {{",
            f"{{ Loop loop{{Ideal({wanted}) + {int(not tests_first)}}}; {first}"
            f" Ideal {counter.ideal} = {ideal_as(start, type)};"
            f" if ({test if tests_first else 'true'}) do {{ if (run.isOver()) return;"
            f" const Ideal jump = loop.jump({room}, {step.narrow});{jumps}",
        )
        test = test.replace("@", str(int(self.line()) - 1)) if tests_first else test
        with self.nested():
            self.scope.assignable.clear()
            self.scope.loops += 1
            self.scope.values.append(counter)
            self.scope.coordinates.append(counter)
            if inside:
                inside(counter)
            else:
                self.statement()
                self.access(binary("+", self.random.choice(moving)[0], self.expression(1)))
        self.emit(
            "}" if tests_first else f"{', '.join(steps)}; }} while ({condition.narrow});",
            f"{', '.join(twin_steps)}; }} while {test}; }}",
        )

    def recurrence(self) -> None:
        """A short loop that changes a variable in no regular way."""
        value, counter = self.declare(self.leaf()), variable(self.new_name("j"), I32)
        name, trips = counter.narrow, self.random.randint(2, 5)
        head = f"for (i32 {name} = 0; {name} < {trips}; ++{name}) {{"
        self.emit(head, f"{head} const Ideal {counter.ideal} = {name};")
        if self.chance(0.7):
            self.access(value)
        change = binary(self.random.choice("*+"), self.random.choice([value, counter]), self.leaf())
        self.assign(value, self.random.choice(["+", "*"]), change)
        self.emit("}")
        self.program.unfollowed.add(value.narrow)

    def matrix(self) -> None:
        """The shape of most real offsets, under a guard that is right or nearly so."""
        if self.scope.loops > 0:
            return
        rows, columns, flat = self.leaf(), self.leaf(), self.leaf()
        self.bound_product(rows, columns)

        def offset(row: Expression, column: Expression) -> None:
            self.access(binary("+", binary("*", row, columns), column))

        if self.chance(0.4):
            self.loop(rows, lambda row: self.loop(columns, lambda column: offset(row, column)))
        elif self.chance(0.5):
            self.make_positive(columns)
            row = self.declare(binary("/", flat, columns))
            offset(row, self.declare(binary("%", flat, columns)))
        else:
            row, column = self.declare(self.expression(1)), self.declare(self.expression(1))
            past = self.random.choice([">=", ">=", ">"])
            self.leave_if(logic("||", compare(">=", row, rows), compare(past, column, columns)))
            offset(row, column)

    def statement(self) -> None:
        kinds: dict[Callable[[], None], float] = {
            self.local: 5,
            self.reassign: 1,
            self.record: 1,
            self.branch: 2,
            self.bounds_test: 2,
            self.loop: 2,
            self.matrix: 1.5,
            self.recurrence: 0.3,
            # An exit inside a loop would make it wrong to jump over iterations.
            self.guard: 0 if self.scope.loops else 5,
        }
        self.random.choices(list(kinds), list(kinds.values()))[0]()

    # Functions

    def helper(self) -> None:
        name = self.new_name(f"{self.program.name}_h")
        parameters = [variable(each, self.type()) for each in "xy"]
        self.scope = Scope(values=parameters)
        early, first, second = self.condition(0), self.expression(1), self.expression()
        result = second.type if self.chance(0.7) else self.type()
        narrow, ideal = f"return {second.narrow};", f"return {ideal_as(second, result)};"
        if self.chance(0.3):
            narrow = f"if ({early.narrow}) return {first.narrow}; {narrow}"
            ideal = f"if ({early.ideal}) return {ideal_as(first, result)}; {ideal}"
        function = f"{result.name} {name}({signature(parameters)}) {{ {narrow} }}"
        self.program.source.append(f"__host__ __device__ {function}")
        self.program.twin += [function, f"Ideal {name}_(Ideal x_, Ideal y_) {{ {ideal} }}"]
        self.helpers.append((name, [each.type for each in parameters], result))

    def enter(self, qualifier: str, parameters: list[Expression]) -> None:
        self.scope = Scope(values=list(parameters))
        values = "".join(
            f"{each.type.name} {each.narrow} = {self.new_input(each.narrow, each.type.most)};"
            f" Ideal {each.ideal} = {each.narrow}; "
            for each in parameters
        )
        self.emit(
            f"{qualifier}void {self.program.name}(float* out, {signature(parameters)}) {{",
            f"void {self.program.name}() {{ {values}",
        )
        strictness = self.random.random()
        for each in parameters:
            if self.chance(strictness * 1.4):
                self.bound(each, SMALL_LIMITS)

    def finish(self) -> None:
        for _ in range(self.random.randint(0, 3)):
            self.statement()
        self.access()
        self.emit("}")

    def kernel_body(self) -> None:
        block = self.new_input("blockIdx.x", I32.most)
        self.body.append(f"pickThread({block}, {self.new_input('threadIdx.x', 1023)});")
        self.scope.coordinates += [BLOCK_INDEX, THREAD_INDEX]
        self.scope.values.append(THREAD_INDEX)
        block_index = BLOCK_INDEX if self.chance(0.6) else cast(BLOCK_INDEX, I64)
        thread = self.declare(binary("+", binary("*", block_index, BLOCK_SIZE), THREAD_INDEX))
        if self.chance(0.8):
            self.leave_if(compare(">=", thread, self.scope.values[0]))
        self.scope.coordinates.append(thread)
        self.finish()

    def launched_kernel(self, parameters: list[Expression]) -> None:
        name = f"{self.program.name}_kernel"
        formals = [
            variable(f"k{index}", each.type if self.chance(0.7) else self.type())
            for index, each in enumerate(parameters)
        ]
        self.scope = Scope(values=list(formals))
        ideals = ", ".join(f"Ideal {each.ideal}" for each in formals)
        self.emit(
            f"__global__ void {name}(float* out, {signature(formals)}) {{",
            f"void {name}({signature(formals)}, {ideals}) {{",
        )
        self.kernel_body()

        self.enter("", parameters)
        for _ in range(self.random.randint(0, 2)):
            self.random.choice([self.guard, self.local])()
        actuals = [each if self.chance(0.8) else self.expression(1) for each in parameters]
        threads = self.random.choice([32, 256, 1024])
        work = binary("+", actuals[0], constant(threads - 1))
        grid = self.random.choice(
            [binary("/", work, constant(threads))] * 3 + [self.expression(1), constant(128)]
        )
        grid_size = cast(grid, U32)
        narrow = ", ".join(each.narrow for each in actuals)
        ideal = ", ".join(ideal_as(each, formal.type) for each, formal in zip(actuals, formals))
        self.emit(
            f"{name}<<<{grid.narrow}, {threads}>>>(out, {narrow});",
            f"if (launch(see(Sink, @, {grid_size.narrow}, {grid_size.ideal}), {threads}))"
            f" {name}({narrow}, {ideal});",
        )
        self.emit("}")

    def generate(self) -> Program:
        if self.chance(0.25):
            self.helper()
        parameters = [variable(name, self.type()) for name in "abcd"[: self.random.randint(2, 4)]]
        if self.chance(0.3):
            self.launched_kernel(parameters)
        elif self.chance(0.2):
            self.enter("__global__ ", parameters)
            grid, block = self.new_input("gridDim.x", I32.most), self.new_input("blockDim.x", 1024)
            self.body.append(f"if (!launch({grid}, {block})) return;")
            self.kernel_body()
        else:
            self.enter("", parameters)
            self.finish()
        self.program.twin += self.body
        return self.program


def signature(parameters: list[Expression]) -> str:
    return ", ".join(f"{each.type.name} {each.narrow}" for each in parameters)


def generate(seed: int) -> Program:
    return Generator(seed).generate()
