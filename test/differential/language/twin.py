"""Writes a program's twin: C++ that runs the same statements, and keeps each cell's value in 128
bits beside the narrow one. The compiler does the narrow arithmetic. See runtime.h."""

from __future__ import annotations

from . import expressions as e
from . import statements as s
from .source import Source, spell

ANY_LINE = -1
FUNCTIONS = {
    "*": "product",
    "/": "quotient",
    "%": "remainderOf",
    "<<": "shifted",
    "min": "min",
    "max": "max",
}


def cell(place: e.Place) -> str:
    return f"{place.object.name}[{narrow(place.index)}]"


def narrow(node: e.Node) -> str:
    if isinstance(node, e.Place):
        return f"(({node.type.name}){cell(node)}.narrow)"
    if isinstance(node, (e.Constant, e.Coordinate)):
        return spell(node)
    if isinstance(node, e.Cast):
        return f"({node.type.name}){narrow(node.operand)}"
    if isinstance(node, e.Negation):
        return f"(-{narrow(node.operand)})"
    if isinstance(node, e.Choice):
        return f"({narrow(node.condition)} ? {narrow(node.yes)} : {narrow(node.no)})"
    if isinstance(node, e.HelperCall):
        return narrow(node.result)
    if node.operator in ("min", "max"):
        return f"{node.operator}<{node.type.name}>({narrow(node.left)}, {narrow(node.right)})"
    return f"({narrow(node.left)} {node.operator} {narrow(node.right)})"


def held(value: str, node: e.Expression) -> str:
    """Tells the runtime which type holds this value, so that it can check the assumptions."""
    return f"held({value}, {node.type.bits}, {int(node.type.signed)}, {int(node.negated)})"


def ideal(node: e.Node) -> str:
    if isinstance(node, e.Place):
        return f"{cell(node)}.ideal"
    if isinstance(node, (e.Constant, e.Coordinate)):
        return f"Ideal({spell(node)})"
    if isinstance(node, e.Cast):
        value = ideal(node.operand)
        return value if node.operand.type == node.type else held(value, node)
    if isinstance(node, e.Negation):
        return held(f"-({ideal(node.operand)})", node)
    if isinstance(node, e.Choice):
        yes, no = (ideal(e.converted(each, node.type)) for each in (node.yes, node.no))
        # An expression does not know its line.
        sides = "".join(
            f"see(Side, {ANY_LINE}, {narrow(each)}, {ideal(each)}), "
            for each in node.condition.sides()
        )
        return f"({sides}{ideal(node.condition)} ? {yes} : {no})"
    if isinstance(node, e.HelperCall):
        return ideal(node.result)
    if isinstance(node, e.Logic):
        return f"({ideal(node.left)} {node.operator} {ideal(node.right)})"
    if isinstance(node, e.Comparison):
        return "({1} {0} {2})".format(node.operator, *map(ideal, node.sides()))
    a, b = (ideal(e.converted(each, node.type)) for each in (node.left, node.right))
    function = FUNCTIONS.get(node.operator)
    return held(f"{function}({a}, {b})" if function else f"{a} {node.operator} {b}", node)


def pair(value: e.Expression, type: e.Type) -> str:
    value = e.converted(value, type)
    return f"Cell{{(i64){narrow(value)}, {ideal(value)}}}"


def declaration(object: e.Object, values: list[e.Expression]) -> str:
    return f"Cell {object.name}[] = {{{', '.join(map(pair, values, object.types))}}};"


def assignment(statement: s.Assign) -> str:
    return f"{cell(statement.place)} = {pair(statement.result(), statement.place.type)};"


class Twin:
    def __init__(self, program: s.Program, source: Source) -> None:
        self.program = program
        self.line_of = source.line_of

    def text(self) -> str:
        functions = [self.function(each) for each in self.program.functions]
        return "\n".join([f"namespace {self.program.name} {{", *functions, self.start(), "}"])

    def input(self, name: str) -> str:
        return f"run.inputs[{list(self.program.inputs).index(name)}]"

    def start(self) -> str:
        entry, code = self.program.entry, ""
        for parameter in entry.parameters:
            inputs = (self.input(s.input_name(each)) for each in parameter.cells())
            code += f"Cell {parameter.name}[] = {{{', '.join(f'{{{i}, {i}}}' for i in inputs)}}}; "
        if entry.is_kernel:
            code += f"if ({self.launch(self.input('gridDim.x'), self.input('blockDim.x'))}) "
        names = "".join(f", {each.name}" for each in entry.parameters)
        return f"void start() {{ {code}{entry.name}(nullptr{names}); }}"

    def launch(self, blocks: str, threads: str) -> str:
        place = f"{self.input('blockIdx.x')}, {self.input('threadIdx.x')}"
        return f"launch({blocks}, {threads}, {place})"

    def function(self, function: s.Function) -> str:
        self.result = function.result
        parameters = "".join(f", Cell* {each.name}" for each in function.parameters)
        body = self.block(function.body)
        return f"void {function.name}(Cell* result{parameters}) {{ run.iterations = 0;\n{body}}}"

    def block(self, statements: list[s.Statement]) -> str:
        return "".join(f"{self.statement(each)}\n" for each in statements)

    def see(self, kind: str, statement: s.Statement, node: e.Node) -> str:
        return f"see({kind}, {self.line_of[statement]}, {narrow(node)}, {ideal(node)})"

    def test(self, kind: str, statement: s.Statement, condition: e.Condition) -> str:
        steps = [
            held(f"product({narrow(each.left)}, {narrow(each.right)})", each)
            for each in condition.wide_products()
        ]
        steps += [self.see("Side", statement, each) for each in condition.sides()]
        return f"({', '.join(steps)}, {self.see(kind, statement, condition)})"

    def statement(self, it: s.Statement) -> str:
        if isinstance(it, s.Declare):
            return declaration(it.object, it.values)
        if isinstance(it, s.Alias):
            target = it.target.name
            if it.condition:
                target = f"{self.test('Branch', it, it.condition)} ? +{target} : +{it.other.name}"
            return f"Cell* {it.object.name} = {target};"
        if isinstance(it, s.Assign):
            return assignment(it)
        if isinstance(it, s.Access):
            return f"{self.see('Sink', it, it.index)};"
        if isinstance(it, s.Leave):
            return self.leave(it)
        if isinstance(it, s.Branch):
            test = self.test("Sink" if it.is_bounds_test else "Branch", it, it.condition)
            return f"if {test} {{\n{self.block(it.yes)}}} else {{\n{self.block(it.no)}}}"
        if isinstance(it, s.Loop):
            return self.loop(it)
        if isinstance(it, s.Repeat):
            counter = f"Cell {it.counter.object.name}[] = {{{{trip, trip}}}};"
            head = f"for (int trip = 0; trip < {it.trips}; ++trip)"
            return f"{head} {{ {counter}\n{self.block(it.body)}}}"
        if isinstance(it, s.Launch):
            blocks = self.see("Sink", it, e.converted(it.blocks, e.U32))
            return f"if ({self.launch(blocks, str(it.threads))}) {{ {self.call(it.call)} }}"
        return self.call(it)

    def leave(self, leave: s.Leave) -> str:
        effect = f"*result = {pair(leave.result, self.result)}; " if leave.result else ""
        effect += "run.hasAborted = true; " * leave.aborts
        # An early return from a callee selects between what the caller then sees.
        kind = "Sink" if leave.is_bounds_test else "Branch"
        test = f"if {self.test(kind, leave, leave.condition)} " if leave.condition else ""
        return f"{test}{{ {effect}return; }}"

    def call(self, call: s.Call) -> str:
        result = call.result.object.name if call.result else "nullptr"
        copies, names = "", [result]
        for number, (formal, actual) in enumerate(zip(call.function.parameters, call.arguments)):
            if s.is_copied(formal):
                values = actual.cells() if isinstance(actual, e.Object) else [actual]
                actual = e.Object(f"argument{number}", formal.form, formal.types)
                copies += declaration(actual, values)
            names.append(actual.name)
        code = f"{{ {copies} {call.function.name}({', '.join(names)}); if (run.isOver()) return; }}"
        return f"Cell {result}[1]; {code}" if call.result else code

    def loop(self, loop: s.Loop) -> str:
        """Jumps over most iterations."""
        here, there = (f"Ideal({narrow(side)})" for side in loop.test.sides())
        room = f"{here}, {here}"
        if loop.steps[0].operator == "+":
            room = f"{there} - {here} - {int(loop.test.operator == '<')}"
            room += f", {loop.counter.type.most} - Ideal({narrow(loop.counter)})"
        jumps = "".join(
            f" {cell(step.place)}.narrow {step.operator}= u64(jump) * u64({narrow(step.value)});"
            f" {ideal(step.place)} = "
            + held(
                f"{ideal(step.place)} {step.operator} product(jump, {ideal(step.value)})",
                step.place,
            )
            + ";"
            for step in loop.steps
        )
        test = self.test("Sink", loop, loop.test)
        return (
            f"{{ Loop loop{{Ideal({self.input(loop.iteration)}) + {int(not loop.tests_first)}}};"
            f" {declaration(loop.counter.object, [loop.start])}"
            f" if ({test if loop.tests_first else 'true'}) do {{ if (run.isOver()) return;"
            f" const Ideal jump = loop.jump({room}, {narrow(loop.steps[0].value)});{jumps}\n"
            f"{self.block(loop.body)}{' '.join(map(assignment, loop.steps))} }} while {test}; }}"
        )
