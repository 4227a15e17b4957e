"""Parses Python source for widthlint, and never runs it.

Requests and replies are a decimal length, a newline and that many bytes. A request is a file's
content. A reply is "!" and an error, or the tree in preorder with one node a line: kind, number of
children, start and end position, text. Syntax.h lists each kind's children.
"""

from __future__ import annotations

import ast
import gc
import sys
from collections.abc import Sequence
from typing import Any, Callable

# For the plain nodes: the kind, the field that gives the text, and the fields that give children.
PLAIN = {
    "AnnAssign": ("AnnAssign", "", ("target", "annotation", "value")),
    "Assert": ("Assert", "", ("test",)),
    "Assign": ("Assign", "", ("targets", "value")),
    "Attribute": ("Attribute", "attr", ("value",)),
    "AugAssign": ("AugAssign", "op", ("target", "value")),
    "BinOp": ("Binary", "op", ("left", "right")),
    "BoolOp": ("Logic", "op", ("values",)),
    "Break": ("Break", "", ()),
    "Call": ("Call", "", ("func", "args", "keywords")),
    "ClassDef": ("Class", "name", ("body", "bases")),
    "Continue": ("Continue", "", ()),
    "Dict": ("Dict", "", ("keys", "values")),
    "ExceptHandler": ("Block", "", ("body",)),
    "For": ("For", "", ("target", "iter", "body", "orelse")),
    "AsyncFor": ("For", "", ("target", "iter", "body", "orelse")),
    "FunctionDef": ("Function", "name", ("args", "body", "decorator_list")),
    "AsyncFunctionDef": ("Function", "name", ("args", "body", "decorator_list")),
    "GeneratorExp": ("Comprehension", "", ("elt", "generators")),
    "If": ("If", "", ("test", "body", "orelse")),
    "IfExp": ("Conditional", "", ("test", "body", "orelse")),
    "Lambda": ("Lambda", "", ("args", "body")),
    "List": ("Tuple", "", ("elts",)),
    "ListComp": ("Comprehension", "", ("elt", "generators")),
    "Match": ("Match", "", ("cases",)),
    "Name": ("Name", "id", ()),
    "NamedExpr": ("Walrus", "", ("target", "value")),
    "Raise": ("Raise", "", ()),
    "Return": ("Return", "", ("value",)),
    "Set": ("Tuple", "", ("elts",)),
    "SetComp": ("Comprehension", "", ("elt", "generators")),
    "Slice": ("Slice", "", ("lower", "upper", "step")),
    "Starred": ("Starred", "", ("value",)),
    "Subscript": ("Subscript", "", ("value", "slice")),
    "Try": ("Try", "", ("body", "handlers", "orelse", "finalbody")),
    "TryStar": ("Try", "", ("body", "handlers", "orelse", "finalbody")),
    "Tuple": ("Tuple", "", ("elts",)),
    "UnaryOp": ("Unary", "op", ("operand",)),
    "While": ("While", "", ("test", "body", "orelse")),
    "Yield": ("Yield", "", ("value",)),
    "YieldFrom": ("Yield", "", ("value",)),
    "comprehension": ("Generator", "", ("target", "iter", "ifs")),
    "keyword": ("Keyword", "arg", ("value",)),
    "match_case": ("Block", "", ("body",)),
}
LONGEST_STRING = 80

lines: list[str] = []


def emit(kind: str, node: Any, text: str = "", children: Sequence[Any] = ()) -> None:
    if hasattr(node, "lineno"):
        place = f"{node.lineno} {node.col_offset} {node.end_lineno} {node.end_col_offset}"
    else:
        place = "0 0 0 0"
    lines.append(f"{kind} {len(children)} {place} {text}")
    for child in children:
        dump_any(child)


def dump_plain(node: ast.AST) -> None:
    kind, text_field, fields = PLAIN[type(node).__name__]
    text = getattr(node, text_field, None) or ""
    if not isinstance(text, str):
        text = type(text).__name__
    emit(kind, node, text, [getattr(node, field) for field in fields])


def dump_other(node: ast.AST) -> None:
    emit("Other", node)


def dump_any(node: Any) -> None:
    DUMPERS.get(type(node).__name__, dump_other)(node)


def dump_declaration(node: ast.Global | ast.Nonlocal) -> None:
    emit(type(node).__name__, node, "", [("Name", node, name) for name in node.names])


def dump_with(node: ast.With | ast.AsyncWith) -> None:
    """`contextlib.suppress` is a `try` whose handler does nothing."""
    callees = [getattr(item.context_expr, "func", None) for item in node.items]
    names = [getattr(callee, "attr", None) or getattr(callee, "id", None) for callee in callees]
    handler = ("Block", node, "", [[("Other", node)]])
    body = ("Try", node, "", [node.body, [handler], [], []]) if "suppress" in names else node.body
    emit("Block", node, "", [node.items, body])


def dump_context(item: ast.withitem) -> None:
    value = item.context_expr
    dump_any(("Assign", value, "", [[item.optional_vars], value]) if item.optional_vars else value)


def dump_constant(node: ast.Constant) -> None:
    value = node.value
    if value is None:
        emit("None", node)
    elif isinstance(value, bool):
        emit("Bool", node, str(int(value)))
    elif isinstance(value, int) and value < 2**64:
        emit("Integer", node, str(value))
    elif isinstance(value, float):
        emit("Real", node, str(int(value)) if value.is_integer() and value < 2**63 else "")
    elif isinstance(value, str):
        emit("String", node, value[:LONGEST_STRING].encode("unicode_escape").decode())
    else:
        emit("Other", node)


def dump_compare(node: ast.Compare) -> None:
    links = [
        ("Link", node, type(op).__name__, [right]) for op, right in zip(node.ops, node.comparators)
    ]
    emit("Compare", node, "", [node.left, links])


def dump_parameters(node: ast.arguments) -> None:
    positional = node.posonlyargs + node.args
    defaults = [None] * (len(positional) - len(node.defaults)) + node.defaults
    entries = [("Parameter", arg, default) for arg, default in zip(positional, defaults)]
    if node.vararg:
        entries.append(("RestParameter", node.vararg, None))
    entries += [
        ("Parameter", arg, default) for arg, default in zip(node.kwonlyargs, node.kw_defaults)
    ]
    if node.kwarg:
        entries.append(("KeywordsParameter", node.kwarg, None))
    emit(
        "List",
        None,
        "",
        [(kind, arg, arg.arg, [arg.annotation, default]) for kind, arg, default in entries],
    )


def dump_import(node: ast.Import | ast.ImportFrom) -> None:
    bindings = []
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module, member = "." * node.level + (node.module or ""), alias.name
        else:
            module, member = alias.name if alias.asname else alias.name.split(".")[0], ""
        source = [("String", node, module), ("String", node, member)]
        bindings.append(("Import", node, alias.asname or member or module, source))
    emit("Block", node, "", [bindings])


DUMPERS: dict[str, Callable[[Any], None]] = {
    **dict.fromkeys(PLAIN, dump_plain),
    "AsyncWith": dump_with,
    "Await": lambda node: dump_any(node.value),
    "Compare": dump_compare,
    "Constant": dump_constant,
    "DictComp": lambda node: emit(
        "Other", node, "", [("Comprehension", node, "", [node.value, node.generators])]
    ),
    "Expr": lambda node: emit("Block", node, "", [[node.value]]),
    "Global": dump_declaration,
    "Import": dump_import,
    "ImportFrom": dump_import,
    "NoneType": lambda _: lines.append("Absent 0 0 0 0 0 "),
    "Nonlocal": dump_declaration,
    "With": dump_with,
    "arguments": dump_parameters,
    "list": lambda nodes: emit("List", None, "", nodes),
    "tuple": lambda made: emit(*made),
    "withitem": dump_context,
}


def dump(source: bytes) -> str:
    lines.clear()
    try:
        emit("List", None, "", ast.parse(source).body)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        return f"!line {error.lineno or 1}: {error.msg} (parsed as Python {version})"
    except (RecursionError, MemoryError):
        return "!an expression is nested too deeply"
    except ValueError as error:
        return f"!{error}"
    return "\n".join(lines)


def main() -> None:
    gc.disable()  # Trees hold no cycles, and collecting doubles the time to parse.
    sys.setrecursionlimit(2000)
    while header := sys.stdin.buffer.readline():
        reply = dump(sys.stdin.buffer.read(int(header))).encode(errors="replace")
        sys.stdout.buffer.write(b"%d\n%b" % (len(reply), reply))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
