"""Statements, functions and programs."""

from __future__ import annotations

from dataclasses import dataclass, field

from .expressions import (
    Binary,
    Comparison,
    Condition,
    Expression,
    Form,
    Object,
    Place,
    Type,
    converted,
)


class Statement:
    """Statements compare by identity, so that each has a line of its own."""


@dataclass(eq=False)
class Declare(Statement):
    object: Object
    values: list[Expression]
    is_piecewise: bool = False  # The source fills the cells one by one, and not from a list.


@dataclass(eq=False)
class Alias(Statement):
    """Declares a pointer or a reference to `target`, or to `other` if the condition fails."""

    object: Object
    target: Object
    condition: Condition | None = None
    other: Object | None = None


@dataclass(eq=False)
class Assign(Statement):
    place: Place
    operator: str  # Empty for plain `=`.
    value: Expression

    def result(self) -> Expression:
        value = Binary(self.operator, self.place, self.value) if self.operator else self.value
        return converted(value, self.place.type)


@dataclass(eq=False)
class Access(Statement):
    index: Expression
    is_subscript: bool


@dataclass(eq=False)
class Leave(Statement):
    """Returns, or ends the program, if the condition holds or there is none."""

    condition: Condition | None
    result: Expression | None = None
    aborts: bool = False
    is_bounds_test: bool = False


@dataclass(eq=False)
class Branch(Statement):
    condition: Condition
    yes: list[Statement]
    no: list[Statement]
    is_bounds_test: bool = False


@dataclass(eq=False)
class Loop(Statement):
    """A counted loop whose body changes nothing outside it, so that iterations can be skipped."""

    start: Expression
    test: Comparison
    steps: list[Assign]  # The counter's, and perhaps a running offset's.
    body: list[Statement]
    tests_first: bool

    @property
    def counter(self) -> Place:
        return self.steps[0].place

    @property
    def iteration(self) -> str:
        """The name of the input that picks one."""
        return f"iteration of {self.counter.object.name}"


@dataclass(eq=False)
class Repeat(Statement):
    """A loop that is short enough to run whole."""

    counter: Place
    trips: int
    body: list[Statement]


@dataclass(eq=False)
class Call(Statement):
    function: Function
    arguments: list[Expression | Object]
    result: Place | None = None  # A new variable.


@dataclass(eq=False)
class Launch(Statement):
    call: Call
    blocks: Expression
    threads: int


@dataclass(eq=False)
class Function:
    name: str
    parameters: list[Object]
    file: int
    result: Type | None = None
    is_kernel: bool = False
    is_on_device: bool = False
    body: list[Statement] = field(default_factory=list)


@dataclass
class Helper:
    """A function that expressions call: `if (early) return first; return second;`"""

    name: str
    parameters: list[Place]
    result: Type
    early: Condition | None
    first: Expression
    second: Expression


@dataclass
class Program:
    name: str
    family: str
    helpers: list[Helper] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)  # Callees first; the entry is last.
    inputs: dict[str, int] = field(default_factory=dict)  # Each one's greatest value.
    limits: set[int] = field(default_factory=set)  # Constants whose neighbours are worth trying.

    @property
    def entry(self) -> Function:
        return self.functions[-1]


def is_copied(parameter: Object) -> bool:
    """Whether the callee gets cells of its own. Arrays and containers go by reference."""
    return parameter.form in (Form.SCALAR, Form.STRUCT)


def input_name(cell: Place) -> str:
    """What a witness calls a cell of the entry's parameters."""
    name = cell.object.name
    return name if cell.object.form == Form.SCALAR else f"{name}.f{cell.index.value}"
