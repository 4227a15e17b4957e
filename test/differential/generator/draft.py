"""The program being written: its random source, what is in scope, and where statements go."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from language.expressions import I64, Expression, Object, Place
from language.statements import Function, Program, Statement

FILES = 3
T = TypeVar("T")


@dataclass
class Scope:
    function: Function | None = None
    block: list[Statement] = field(default_factory=list)
    values: list[Expression] = field(default_factory=list)
    assignable: list[Place] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)  # Those with several cells; all writable.
    positive: list[Expression] = field(default_factory=list)
    coordinates: list[Expression] = field(default_factory=list)
    exact: list[Expression] = field(default_factory=list)  # Never wrapped and never negative.
    loops: int = 0
    calls: int = 0


class Draft:
    def __init__(self, seed: int, family: str) -> None:
        self.random = random.Random(seed)
        self.program = Program(f"p{seed}", family)
        self.scope = Scope()
        self.names = 0
        self.is_spread = False  # Host functions go to several files.
        self.kinds: dict[Callable[[Draft], None], float] = {}  # Of statements, with their weights.

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T] | dict[T, float]) -> T:
        if isinstance(choices, dict):
            return self.random.choices(list(choices), list(choices.values()))[0]
        return self.random.choice(choices)

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def new_input(self, name: str, most: int) -> None:
        self.program.inputs[name] = min(most, I64.most)

    def emit(self, statement: Statement) -> None:
        self.scope.block.append(statement)

    def statement(self) -> None:
        self.pick(self.kinds)(self)

    @contextmanager
    def within(self, scope: Scope) -> Iterator[list[Statement]]:
        outer, self.scope = self.scope, scope
        yield scope.block
        self.scope = outer

    def nested(self):
        """A block, whose declarations and guards end with it."""
        lists = {key: list(each) for key, each in vars(self.scope).items() if type(each) is list}
        return self.within(replace(self.scope, **{**lists, "block": []}))

    @contextmanager
    def define(self, function: Function) -> Iterator[None]:
        scope = Scope(function, function.body, calls=self.scope.calls + 1)
        scope.values = [cell for each in function.parameters for cell in each.cells()]
        with self.within(scope):
            yield
        self.program.functions.append(function)
