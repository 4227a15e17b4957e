"""Reads a Python entry point's signature, and learns from its body which parameters are tensors."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .model import Entry, Parameter, ParameterKind, Unavailable, source_in

# Wrappers are seldom deeper, and a recursion must end.
_MOST_DEPTH = 6
_KEEPS_SHAPE = re.compile(r"contiguous|^(to|float|half|bfloat16|detach|clone|cuda)$")
_ACCESS = re.compile(r"load|store|atomic_\w+|make_block_ptr|make_tensor_descriptor")
_REAL_NAME = re.compile(r"(^|_)(eps|epsilon|scale|mult|alpha|beta|p|cap|softcap)$")


class Definition(NamedTuple):
    file: Path
    node: ast.FunctionDef | ast.ClassDef


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield statement
        if isinstance(statement, (ast.If, ast.Try, ast.With)):
            yield from _top_level(statement.body + getattr(statement, "orelse", []))


def _method(owner: ast.ClassDef, name: str) -> ast.FunctionDef | None:
    return next((n for n in owner.body if isinstance(n, ast.FunctionDef) and n.name == name), None)


def _positional(function: ast.FunctionDef) -> list[ast.arg]:
    return function.args.posonlyargs + function.args.args


class _Package:
    """Finds what a name in one file of the project stands for."""

    def __init__(self, root: Path, file: Path) -> None:
        self._root = root
        # A folder without __init__.py inside a package is part of it all the same.
        packages = [
            p for p in file.parents if p.is_relative_to(root) and (p / "__init__.py").exists()
        ]
        self.top = packages[-1].parent if packages else file.parent
        self._trees: dict[Path, ast.Module] = {}

    def tree(self, file: Path) -> ast.Module:
        if file not in self._trees:
            try:
                self._trees[file] = ast.parse(source_in(self._root, file))
            except (SyntaxError, ValueError) as error:
                raise Unavailable(f"this Python cannot parse {file.name}") from error
        return self._trees[file]

    def find(self, file: Path, name: str, depth: int = 0) -> Definition | None:
        for node in _top_level(self.tree(file).body):
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node.name == name:
                return Definition(file, node)
            if not isinstance(node, ast.ImportFrom) or depth == _MOST_DEPTH:
                continue
            base = file.parents[min(node.level, len(file.parents)) - 1] if node.level else self.top
            module = base.joinpath(*(node.module or "").split("."))
            for alias in node.names:
                for other in (Path(f"{module}.py"), module / "__init__.py"):
                    is_inside = other.is_file() and other.resolve().is_relative_to(self._root)
                    if (alias.asname or alias.name) == name and is_inside:
                        return self.find(other, alias.name, depth + 1)
        return None

    def callee(self, file: Path, call: ast.Call) -> tuple[Path, ast.FunctionDef, int] | None:
        """With the number of parameters that the call leaves out. Sees through `kernel[grid]`."""
        target = call.func.value if isinstance(call.func, ast.Subscript) else call.func
        for node in ast.walk(target):
            found = self.find(file, node.id) if isinstance(node, ast.Name) else None
            if found and isinstance(found.node, ast.FunctionDef):
                return found.file, found.node, 0
            if found and isinstance(found.node, ast.ClassDef) and node is not target:
                forward = _method(found.node, "forward")
                return (found.file, forward, 1) if forward else None
        return None


@dataclass
class _Use:
    is_tensor: bool = False
    is_flag: bool = False
    is_real: bool = False
    may_be_none: bool = False
    rank: int | None = None
    least_rank: int = 1
    axes: dict[str, int] = field(default_factory=dict)


def _is(node: ast.AST | None, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _base_of(address: ast.expr) -> ast.expr:
    while isinstance(address, (ast.BinOp, ast.Subscript)):
        address = address.left if isinstance(address, ast.BinOp) else address.value
    return address


def _pointers(kernel: ast.FunctionDef) -> set[str]:
    """The names that stand first in an address."""
    addresses = [
        (node.args or [keyword.value for keyword in node.keywords])[0]
        for node in ast.walk(kernel)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if _ACCESS.fullmatch(node.func.attr) and (node.args or node.keywords)
    ]
    names: set[str] = set()
    while addresses:
        base = _base_of(addresses.pop())
        if isinstance(base, ast.Name) and base.id not in names:
            names.add(base.id)
            addresses += [
                node.value
                for node in ast.walk(kernel)
                if isinstance(node, ast.Assign) and _is(node.targets[0], base.id)
            ]
    return names


def _reshaped_after(function: ast.FunctionDef, name: str) -> float:
    """The line after which the name may hold a tensor of another shape."""
    lines = [
        node.end_lineno or node.lineno
        for node in ast.walk(function)
        if isinstance(node, ast.Assign)
        if any(_is(part, name) for target in node.targets for part in ast.walk(target))
        if not all(
            _KEEPS_SHAPE.search(ast.unparse(call.func).rpartition(".")[2])
            for call in ast.walk(node.value)
            if isinstance(call, ast.Call)
        )
    ]
    return min(lines, default=float("inf"))


def _note_shape(use: _Use, node: ast.AST, name: str) -> None:
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
        targets, value = node.targets[0].elts, ast.unparse(node.value)
        if isinstance(node.value, ast.Tuple) and value.startswith(f"(*{name}.shape,"):
            targets, value = targets[: 1 - len(node.value.elts)], f"{name}.shape"
        if value in (f"{name}.shape", f"{name}.size()"):
            stars = [i for i, target in enumerate(targets) if isinstance(target, ast.Starred)]
            use.least_rank = max(use.least_rank, len(targets))
            use.rank = use.rank or (None if stars else len(targets))
            for index, target in enumerate(targets):
                if isinstance(target, ast.Name):
                    after_star = stars and index > stars[0]
                    use.axes.setdefault(target.id, index - len(targets) if after_star else index)
    axis = rf"{name}\.(?:shape\[|size\(|stride\()(-?\d+)[])]"
    if isinstance(node, (ast.Subscript, ast.Call)):
        if found := re.fullmatch(axis, ast.unparse(node)):
            index = int(found[1])
            use.least_rank = max(use.least_rank, index + 1, -index)
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        text = ast.unparse(node.value)
        if (found := re.fullmatch(axis, text)) and "stride" not in text:
            use.axes.setdefault(node.targets[0].id, int(found[1]))


def _follow(
    package: _Package, file: Path, function: ast.FunctionDef, name: str, use: _Use, depth: int
) -> None:
    if any("jit" in ast.unparse(decorator) for decorator in function.decorator_list):
        use.is_tensor |= name in _pointers(function)
        last_line, is_kernel = 0.0, True
    else:
        last_line, is_kernel = _reshaped_after(function, name), False
    nodes = [node for node in ast.walk(function) if isinstance(node, (ast.expr, ast.stmt))]
    for node in sorted(nodes, key=lambda node: node.lineno):
        if node.lineno <= last_line:
            _note_shape(use, node, name)
        if isinstance(node, ast.Attribute) and _is(node.value, name) and not is_kernel:
            use.is_tensor = True
        elif is_kernel and isinstance(node, ast.Assign) and _is(_base_of(node.value), name):
            target = node.targets[0]
            if isinstance(target, ast.Name) and target.id != name and depth < _MOST_DEPTH:
                _follow(package, file, function, target.id, use, depth + 1)
        elif isinstance(node, (ast.If, ast.IfExp)):
            use.is_flag |= ast.unparse(node.test) in (name, f"not {name}")
        elif isinstance(node, ast.Compare) and _is(node.left, name):
            use.may_be_none |= isinstance(node.ops[0], (ast.Is, ast.IsNot))
        elif isinstance(node, ast.Call):
            passed = [i for i, argument in enumerate(node.args) if _is(_base_of(argument), name)]
            named = [k.arg for k in node.keywords if k.arg and _is(k.value, name)]
            text = ast.unparse(node.func)
            use.is_real |= bool(passed) and text == "float"
            use.is_tensor |= 0 in passed and re.match(r"F\.|torch\..*_like$", text) is not None
            use.is_tensor |= bool(passed) and text.endswith(".save_for_backward")
            callee = package.callee(file, node) if passed or named else None
            if not callee or depth == _MOST_DEPTH:
                continue
            others = _positional(callee[1])[callee[2] :]
            for other in [others[i].arg for i in passed if i < len(others)] + named:
                inner = use if node.lineno <= last_line else _Use()
                _follow(package, callee[0], callee[1], other, inner, depth + 1)
                use.is_tensor |= inner.is_tensor
                use.is_flag |= inner.is_flag


def _kind(argument: ast.arg, default: ast.expr | None, use: _Use) -> ParameterKind:
    words = (
        set(re.findall(r"\w+", ast.unparse(argument.annotation))) if argument.annotation else set()
    )
    if isinstance(default, ast.Constant):
        words.add(type(default.value).__name__)
    plain: tuple[ParameterKind, ...] = ("bool", "int", "float", "dtype")
    for kind in plain:
        if kind in words:
            return kind
    if use.is_tensor or any(word.endswith("Tensor") for word in words):
        return "tensor"
    if use.is_real or _REAL_NAME.search(argument.arg):
        return "float"
    return "bool" if use.is_flag else "int"


def _parameters(
    package: _Package, file: Path, function: ast.FunctionDef, skip: int, aliases: dict[str, str]
) -> list[Parameter]:
    positional, given = _positional(function), function.args
    defaults = [None] * (len(positional) - len(given.defaults)) + [*given.defaults]
    parameters = []
    for argument, default in [*zip(positional + given.kwonlyargs, defaults + given.kw_defaults)][
        skip:
    ]:
        use = _Use()
        _follow(package, file, function, argument.arg, use, 0)
        for variable, axis in use.axes.items():
            aliases.setdefault(variable, f"{argument.arg}.shape[{axis}]")
        annotation = ast.unparse(argument.annotation) if argument.annotation else ""
        parameters.append(
            Parameter(
                argument.arg,
                _kind(argument, default, use),
                ast.unparse(default) if default else None,
                re.search(r"\b(None|Optional)\b", annotation) is not None
                or (use.may_be_none and "seqlens" in argument.arg),
                argument in given.kwonlyargs,
                use.rank,
                use.least_rank,
                next(iter(re.findall(r"\w+Tensor", annotation)), ""),
            )
        )
    return parameters


def _locate(tree: ast.Module, line: int) -> tuple[ast.ClassDef | None, ast.FunctionDef]:
    for node in _top_level(tree.body):
        owner = node if isinstance(node, ast.ClassDef) else None
        for function in owner.body if owner else [node]:
            if isinstance(function, ast.FunctionDef):
                first = min([function.lineno, *(part.lineno for part in function.decorator_list)])
                if first <= line <= function.lineno:
                    return owner, function
    raise Unavailable("its entry point is neither a function nor a method that can be imported")


def read_entry(root: Path, path: str, line: int) -> Entry:
    file = Path(os.path.normpath(root / path))
    package = _Package(root, file)
    tree = package.tree(file)
    owner, function = _locate(tree, line)
    parts = [
        part for part in file.relative_to(package.top).with_suffix("").parts if part != "__init__"
    ]
    if not all(part.isidentifier() for part in parts):
        raise Unavailable(f"{path} has no name by which Python can import it")
    module, top_name = ".".join(parts), (owner or function).name
    entry = Entry(
        "python",
        f"{owner.name}.{function.name}" if owner else function.name,
        path,
        top_name,
        imports=[f"from {module} import {top_name}"],
        module=module,
        import_root=os.path.relpath(package.top, root),
        names=[
            n.name for n in _top_level(tree.body) if isinstance(n, (ast.FunctionDef, ast.ClassDef))
        ],
    )
    decorators = " ".join(ast.unparse(decorator) for decorator in function.decorator_list)
    skip = 0
    if re.search(r"\b(triton\.)?jit\b", decorators):
        entry.needs_call = "its entry point is a kernel, whose launch was not found"
    elif owner and any("Function" in ast.unparse(base) for base in owner.bases):
        entry.style = "backward" if function.name == "backward" else "apply"
        entry.callee = f"{owner.name}.apply"
        function = _method(owner, "forward") or function
        skip = 0 if _method(owner, "setup_context") else 1
    elif owner and "staticmethod" in decorators:
        entry.callee = entry.name
    elif owner and function.name in ("forward", "__call__"):
        entry.style, skip = "module", 1
        if constructor := _method(owner, "__init__"):
            entry.constructor = _parameters(package, file, constructor, 1, {})
    elif owner:
        entry.needs_call = "its entry point is a method"
    entry.parameters = _parameters(package, file, function, skip, entry.aliases)
    if entry.style != "function" and all(p.kind != "tensor" for p in entry.parameters):
        for first in entry.parameters[:1]:
            first.kind = "tensor"
    return entry
