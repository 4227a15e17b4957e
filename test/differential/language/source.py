"""Writes programs as the CUDA that widthlint reads, with one statement on each line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from . import expressions as e
from . import statements as s
from .expressions import Form

TYPE_ALIASES = """\
using i8 = signed char; using u8 = unsigned char; using i16 = short; using u16 = unsigned short;
using i32 = int; using u32 = unsigned; using i64 = long long; using u64 = unsigned long long;
"""
POINTERS = (Form.SCALAR_POINTER, Form.STRUCT_POINTER)

# The declaration of an object, and one of its cells.
SPELLINGS = {
    Form.SCALAR: ("{0} {name}", "{name}"),
    Form.SCALAR_POINTER: ("{0}* {name}", "(*{name})"),
    Form.SCALAR_REFERENCE: ("{0}& {name}", "{name}"),
    Form.STRUCT: ("Shape_{0}_{1} {name}", "{name}.f{index}"),
    Form.STRUCT_POINTER: ("Shape_{0}_{1}* {name}", "{name}->f{index}"),
    Form.STRUCT_REFERENCE: ("Shape_{0}_{1}& {name}", "{name}.f{index}"),
    Form.ARRAY: ("{0} {name}[{size}]", "{name}[{index}]"),
    Form.STD_ARRAY: ("std::array<{0}, {size}> {name}", "{name}[{index}]"),
    Form.VECTOR: ("std::vector<{0}> {name}", "{name}[{index}]"),
    Form.PAIR: ("std::pair<{0}, {1}> {name}", "{name}.{member}"),
    Form.TUPLE: ("std::tuple<{0}, {1}> {name}", "std::get<{index}>({name})"),
    Form.OPTIONAL: ("std::optional<{0}> {name}", "(*{name})"),
}


def spell(node: e.Node) -> str:
    if isinstance(node, e.Constant):
        return f"{node.value}{'LL' if node.type == e.I64 else ''}"
    if isinstance(node, e.Coordinate):
        return node.name
    if isinstance(node, e.Place):
        index = spell(node.index)
        member = "first" if index == "0" else "second"
        form = SPELLINGS[node.object.form][1]
        return form.format(name=node.object.name, index=index, member=member)
    if isinstance(node, e.Cast):
        return f"({node.type.name}){spell(node.operand)}"
    if isinstance(node, e.Negation):
        return f"(-{spell(node.operand)})"
    if isinstance(node, e.Choice):
        return f"({spell(node.condition)} ? {spell(node.yes)} : {spell(node.no)})"
    if isinstance(node, e.HelperCall):
        return f"{node.name}({', '.join(map(spell, node.arguments))})"
    if isinstance(node, e.Comparison):
        return f"{spell(node.left)} {node.operator} {spell(node.right)}"
    if isinstance(node, e.Logic):
        return f"({spell(node.left)}) {node.operator} ({spell(node.right)})"
    if node.operator in ("min", "max"):
        a, b = (spell(e.converted(each, node.type)) for each in (node.left, node.right))
        return f"{node.operator}({a}, {b})"
    return f"({spell(node.left)} {node.operator} {spell(node.right)})"


def declarator(object: e.Object, is_parameter: bool = False) -> str:
    form = SPELLINGS[object.form][0]
    if is_parameter and form.startswith("std::"):
        form = form.replace(" {name}", "& {name}")
    names = (type.name for type in object.types)
    return form.format(*names, name=object.name, size=len(object.types))


def declaration(statement: s.Declare) -> str:
    object, values = statement.object, statement.values
    head = declarator(object)
    if object.form in (Form.SCALAR, Form.OPTIONAL):
        return f"{head} = {spell(values[0])};"
    if not statement.is_piecewise:
        # A list may not narrow without a cast.
        return f"{head} = {{{', '.join(map(spell, map(e.converted, values, object.types)))}}};"
    if object.form == Form.VECTOR:
        return f"{head};" + "".join(f" {object.name}.push_back({spell(v)});" for v in values)
    stores = (f" {spell(cell)} = {spell(value)};" for cell, value in zip(object.cells(), values))
    return f"{head};" + "".join(stores)


def bound_to(formal: e.Object, actual: e.Expression | e.Object) -> str:
    if isinstance(actual, e.Expression):
        return spell(actual)
    depth = (formal.form in POINTERS) - (actual.form in POINTERS)
    return {1: "&", 0: "", -1: "*"}[depth] + actual.name


def arguments(call: s.Call) -> str:
    return ", ".join(["out", *map(bound_to, call.function.parameters, call.arguments)])


def assignment(statement: s.Assign) -> str:
    return f"{spell(statement.place)} {statement.operator}= {spell(statement.value)}"


def simple_statement(statement: s.Statement) -> str:
    if isinstance(statement, s.Declare):
        return declaration(statement)
    if isinstance(statement, s.Alias):
        target = bound_to(statement.object, statement.target)
        if statement.condition:
            other = bound_to(statement.object, statement.other)
            target = f"{spell(statement.condition)} ? {target} : {other}"
        return f"{declarator(statement.object)} = {target};"
    if isinstance(statement, s.Assign):
        return f"{assignment(statement)};"
    if isinstance(statement, s.Access):
        form = "out[{}] = 0;" if statement.is_subscript else "*(out + {}) = 0;"
        return form.format(spell(statement.index))
    if isinstance(statement, s.Leave):
        leave = f"return {spell(statement.result)};" if statement.result else "return;"
        test = f"if ({spell(statement.condition)}) " if statement.condition else ""
        return test + ("abort();" if statement.aborts else leave)
    if isinstance(statement, s.Launch):
        shape = f"{spell(statement.blocks)}, {statement.threads}"
        return f"{statement.call.function.name}<<<{shape}>>>({arguments(statement.call)});"
    result = f"{declarator(statement.result.object)} = " if statement.result else ""
    return f"{result}{statement.function.name}({arguments(statement)});"


def signature(function: s.Function) -> str:
    qualifier = "__global__ " if function.is_kernel else "__device__ " * function.is_on_device
    parameters = ", ".join(["float* out", *(declarator(p, True) for p in function.parameters)])
    result = function.result.name if function.result else "void"
    return f"{qualifier}{result} {function.name}({parameters})"


def helper_definition(helper: s.Helper) -> str:
    parameters = ", ".join(declarator(each.object) for each in helper.parameters)
    early = f"if ({spell(helper.early)}) return {spell(helper.first)}; " if helper.early else ""
    head = f"static __host__ __device__ {helper.result.name} {helper.name}({parameters})"
    return f"{head} {{ {early}return {spell(helper.second)}; }}"


def callees(block: list[s.Statement]) -> Iterator[s.Function]:
    for statement in block:
        statement = getattr(statement, "call", statement)
        if isinstance(statement, s.Call):
            yield statement.function
        for inner in ("body", "yes", "no"):
            yield from callees(getattr(statement, inner, []))


class Source:
    """One program's text. Its lines are numbered through all its files."""

    def __init__(self, program: s.Program) -> None:
        self.lines: list[tuple[int, str]] = []  # Each with the number of its file.
        self.line_of: dict[s.Statement, int] = {}  # For a loop, the line of its test.
        self.file = 0
        self.namespace = f"of_{program.name}"
        callers = defaultdict(set)
        for function in program.functions:
            for callee in callees(function.body):
                callers[callee].add(function.file)
        for helper in program.helpers:
            self.add(helper_definition(helper))
        for function in program.functions:
            others = sorted(callers[function] - {function.file})
            for self.file in others:
                self.add(f"{signature(function)};")
            self.file = function.file
            is_private = function is not program.entry and not others
            self.entry_line = len(self.lines)
            self.add(f"{'static ' * is_private}{signature(function)} {{")
            self.block(function.body)
            self.add("}")

    def structs(self) -> str:
        """No two programs share one, since a narrow field makes one finding of all its uses."""
        used = re.findall(r"(Shape_(\w+)_(\w+))", "\n".join(text for _, text in self.lines))
        body = "".join(f"struct {n} {{ {a} f0; {b} f1; }};\n" for n, a, b in sorted(set(used)))
        return f"namespace {self.namespace} {{\n{body}}}\n" if used else ""

    def add(self, text: str, statement: s.Statement | None = None) -> None:
        if statement:
            self.line_of[statement] = len(self.lines)
        self.lines.append((self.file, text))

    def block(self, statements: list[s.Statement]) -> None:
        for statement in statements:
            if isinstance(statement, s.Branch):
                self.branch(statement)
            elif isinstance(statement, s.Loop):
                self.loop(statement)
            elif isinstance(statement, s.Repeat):
                name = spell(statement.counter)
                self.add(f"for (i32 {name} = 0; {name} < {statement.trips}; ++{name}) {{")
                self.block(statement.body)
                self.add("}")
            else:
                self.add(simple_statement(statement), statement)

    def branch(self, branch: s.Branch) -> None:
        self.add(f"if ({spell(branch.condition)}) {{", branch)
        self.block(branch.yes)
        if branch.no:
            self.add("} else {")
            self.block(branch.no)
        self.add("}")

    def loop(self, loop: s.Loop) -> None:
        first = f"{declarator(loop.counter.object)} = {spell(loop.start)};"
        steps, test = ", ".join(map(assignment, loop.steps)), spell(loop.test)
        if loop.tests_first:
            self.add(f"for ({first} {test}; {steps}) {{", loop)
            self.block(loop.body)
            self.add("}")
        else:
            self.add(f"{first} do {{")
            self.block(loop.body)
            self.add(f"{steps}; }} while ({test});", loop)
