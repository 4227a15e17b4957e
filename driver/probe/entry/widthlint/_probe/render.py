"""A call as Python source. The probe runs this text, and an emitted test holds the same."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from dataclasses import dataclass

from .draft import Draft, variable_for
from .model import Argument, Entry, Finding, Unavailable

_MAKERS = ("tensor", "empty", "input", "output", "gradients")
_LINE_LENGTH = 88


@dataclass(frozen=True)
class Source:
    variable: str
    imports: list[str]
    statements: list[str]

    def function(self) -> str:
        """Imports stand inside, so that a test is collected and skipped where they would fail."""
        needs_torch = any(re.search(r"\btorch\.", line) for line in self.statements)
        groups = [[*dict.fromkeys(["import torch"] * needs_torch + self.imports)], self.statements]
        body = "\n\n".join("\n".join(group) for group in groups if group)
        return f"def call(data, {self.variable}):\n" + re.sub(r"(?m)^(?=.)", "    ", body) + "\n"


def call_text(lead: str, items: list[str], tail: str = ")") -> str:
    line = lead + ", ".join(items) + tail
    if len(line) + 4 <= _LINE_LENGTH:
        return line
    return lead + "\n" + "".join(f"    {item},\n" for item in items) + tail


def _local(argument: Argument, entry: Entry, variable: str) -> str:
    name = argument.parameter.name
    taken = ("data", "torch", "launcher", "module", variable, entry.name.partition(".")[0])
    # A C++ parameter may be called `in` or `lambda`.
    return name + "_" if name in taken or keyword.iskeyword(name) else name


def _maker(argument: Argument, entry: Entry, variable: str) -> str:
    items = [axis.source(variable) for axis in argument.shape or ()]
    if entry.language == "launcher":
        maker = "output" if argument.is_output else "input"
        return f'data.{maker}({", ".join(items)}, dtype="{argument.dtype}")'
    if argument.dtype != "float16":
        items.append(f"dtype=torch.{argument.dtype}")
    if entry.style == "backward" and "float" in argument.dtype and not argument.is_output:
        items.append("requires_grad=True")
    return f"data.{'empty' if argument.is_output else 'tensor'}({', '.join(items)})"


def _argument_list(
    entry: Entry, arguments: list[Argument], values: list[str], of_constructor: bool
) -> list[str]:
    given = {
        a.parameter.name: v for a, v in zip(arguments, values) if a.of_constructor == of_constructor
    }
    parameters = entry.constructor if of_constructor else entry.parameters
    if entry.language != "python":
        return list(given.values())
    if entry.style in ("apply", "backward"):  # `apply` takes no keywords.
        last = max(i for i, parameter in enumerate(parameters) if parameter.name in given)
        return [given.get(p.name) or p.default or "None" for p in parameters[: last + 1]]
    items: list[str] = []
    by_position = True
    for parameter in parameters:
        value = given.get(parameter.name)
        is_plain = value is not None and value.rstrip("_") == parameter.name.rstrip("_")
        by_position &= is_plain and not parameter.is_keyword
        if value is not None:
            items.append(value if by_position else f"{parameter.name}={value}")
    return items


def source_of(entry: Entry, draft: Draft) -> Source:
    arguments, variable = list(draft.arguments), draft.variable
    statements, values = [], []
    for argument in arguments:
        if argument.shape is None:
            values.append(argument.value or variable)
        else:
            values.append(_local(argument, entry, variable))
            statements.append(f"{values[-1]} = {_maker(argument, entry, variable)}")
    callee = "launcher" if entry.language == "launcher" else entry.callee
    if entry.style == "module":
        made = call_text(f"module = {callee}(", _argument_list(entry, arguments, values, True))
        statements += [made, "module.to(data.device, torch.float16)"]
        callee = "module"
    items = _argument_list(entry, arguments, values, False)
    if entry.style == "backward":
        statements += [call_text(f"result = {callee}(", items), "return data.gradients(result)"]
    else:
        statements.append(call_text(f"return {callee}(", items))
    return Source(variable, entry.imports, statements)


def _parse(text: str) -> tuple[list[ast.stmt], ast.expr]:
    try:
        *before, last = ast.parse(text.strip()).body
    except (SyntaxError, ValueError) as error:
        raise Unavailable(f"--call is not Python: {error}") from error
    if not isinstance(last, ast.Expr):
        raise Unavailable("--call must end in an expression")
    return before, last.value


def _imports_for(text: str, entry: Entry, known: set[str]) -> list[str]:
    """The imports that the text has, and those that its free names need."""
    tree = ast.parse(text.strip())
    imports = [node for node in tree.body if isinstance(node, (ast.Import, ast.ImportFrom))]
    bound = {(a.asname or a.name).partition(".")[0] for node in imports for a in node.names}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    lines = [ast.unparse(node) for node in imports]
    for name in sorted({node.id for node in names} - bound - known - {"torch", "data", "launcher"}):
        dotted = re.search(rf"(?<![\w.]){name}(\.[a-z_]\w*)*(?=\.\w)", text)
        if name in entry.names:
            lines.append(f"from {entry.module} import {name}")
        elif hasattr(builtins, name):
            continue
        elif dotted:
            lines.append(f"import {dotted[0]}")
        else:
            raise Unavailable(f"--call uses '{name}', which is no size of this finding")
    return lines


def apply_name(entry: Entry, text: str) -> str | None:
    """Takes what the text says of the callee. Returns the call, unless the text is only a name."""
    if entry.language == "launcher":
        found = re.fullmatch(r"\s*([\w:]+(?:<[\w:, <>]*>)?)\s*(\(.*)?", text, re.S | re.A)
        if not found:
            raise Unavailable("--call must be a C++ function's name, or a call of it")
        if found[1] != entry.name or entry.callee is None:
            entry.name, entry.callee = found[1].partition("<")[0], found[1]
            entry.needs_call = None if entry.parameters else "its parameters are not known"
        return f"launcher{found[2]}" if found[2] else None
    last = _parse(text)[1]
    if isinstance(last, ast.Call):
        called = ast.unparse(last.func)
        if re.fullmatch(r"[\w.]+", called) and called not in _MAKERS:
            entry.name = called.removesuffix(".apply")
        return text
    if not re.fullmatch(r"[\w.]+", ast.unparse(last)):
        return text
    entry.imports = _imports_for(text, entry, set())
    entry.callee = entry.name = ast.unparse(last)
    if entry.language == "operator":
        entry.needs_call = None
    return None


def source_from_user(text: str, entry: Entry, finding: Finding) -> tuple[Source, bool]:
    """Also returns whether it uses the witness's own growing size, and not just `n`."""
    before, result = _parse(text)
    statements = [s for s in before if not isinstance(s, (ast.Import, ast.ImportFrom))]
    variable = variable_for(finding, entry)
    used = {node.id for node in ast.walk(ast.parse(text.strip())) if isinstance(node, ast.Name)}
    follows_witness = finding.grows in used
    if not follows_witness and "n" not in used:
        raise Unavailable("--call does not use `n`, the size that grows")
    variable = variable if follows_witness else "n"

    class Resolver(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            if node.id in _MAKERS:
                return ast.Attribute(ast.Name("data"), node.id)
            if node.id in ("n", finding.grows):
                return ast.Name(variable)
            return ast.Constant(finding.sizes[node.id]) if node.id in finding.sizes else node

    lines = [ast.unparse(Resolver().visit(statement)) for statement in statements]
    last = Resolver().visit(result)
    if isinstance(last, ast.Call):
        items = [ast.unparse(item) for item in [*last.args, *last.keywords]]
        lines.append(call_text(f"return {ast.unparse(last.func)}(", items))
    else:
        lines.append(f"return {ast.unparse(last)}")
    imports = _imports_for(text, entry, {"n", *_MAKERS, *finding.sizes})
    return Source(variable, imports, lines), follows_witness
