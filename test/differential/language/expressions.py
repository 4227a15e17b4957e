"""Integer expressions, with the types that C++ gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import Any


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool

    @property
    def most(self) -> int:
        return (1 << (self.bits - self.signed)) - 1

    @property
    def least(self) -> int:
        return -self.most - 1 if self.signed else 0


I8, U8 = Type("i8", 8, True), Type("u8", 8, False)
I16, U16 = Type("i16", 16, True), Type("u16", 16, False)
I32, U32 = Type("i32", 32, True), Type("u32", 32, False)
I64, U64 = Type("i64", 64, True), Type("u64", 64, False)
TYPES = (I8, U8, I16, U16, I32, U32, I64, U64)


def common_type(a: Type, b: Type = I32) -> Type:
    a, b = (I32 if each.bits < 32 else each for each in (a, b))
    return max(a, b, key=lambda each: (each.bits, not each.signed))


class Form(Enum):
    """How the source spells an object. All forms behave alike: as a row of integer cells."""

    SCALAR = auto()
    SCALAR_POINTER = auto()
    SCALAR_REFERENCE = auto()
    STRUCT = auto()
    STRUCT_POINTER = auto()
    STRUCT_REFERENCE = auto()
    ARRAY = auto()
    STD_ARRAY = auto()
    VECTOR = auto()
    PAIR = auto()
    TUPLE = auto()
    OPTIONAL = auto()


@dataclass(frozen=True)
class Object:
    name: str
    form: Form
    types: tuple[Type, ...]  # One for each cell.

    def cells(self) -> list[Place]:
        return [Place(self, constant(index), type) for index, type in enumerate(self.types)]


class Node:
    """An expression or a condition."""

    def parts(self) -> Iterator[Any]:
        """This node and all below it."""
        yield self
        for field in fields(self):
            if isinstance(part := getattr(self, field.name), Node):
                yield from part.parts()

    def substituted(self, values: dict[Any, Any]) -> Any:
        if self in values:
            return values[self]
        changed = {}
        for field in fields(self):
            part = getattr(self, field.name)
            if isinstance(part, Node):
                changed[field.name] = part.substituted(values)
        return replace(self, **changed)


class Expression(Node):
    type: Type
    negated = False  # Visible code negates a part of it, so it may be negative.


@dataclass(frozen=True)
class Constant(Expression):
    value: int
    type: Type


@dataclass(frozen=True)
class Coordinate(Expression):
    name: str
    type: Type = U32


@dataclass(frozen=True)
class Place(Expression):
    object: Object
    index: Expression  # It never wraps, and is in bounds.
    type: Type
    negated: bool = False


@dataclass(frozen=True)
class Cast(Expression):
    operand: Expression
    type: Type

    @property
    def negated(self) -> bool:
        return self.operand.negated


@dataclass(frozen=True)
class Negation(Expression):
    operand: Expression
    negated = True

    @property
    def type(self) -> Type:
        return common_type(self.operand.type)


@dataclass(frozen=True)
class Binary(Expression):
    """Arithmetic, `min` or `max`. A divisor is positive, and a mask has the form 2^n - 1."""

    operator: str
    left: Expression
    right: Expression

    @property
    def type(self) -> Type:
        return common_type(
            self.left.type, I32 if self.operator in ("<<", ">>") else self.right.type
        )

    @property
    def negated(self) -> bool:
        return self.left.negated or self.right.negated


@dataclass(frozen=True)
class Choice(Expression):
    condition: Condition
    yes: Expression
    no: Expression

    @property
    def type(self) -> Type:
        a, b = self.yes.type, self.no.type
        return a if a == b else common_type(a, b)

    @property
    def negated(self) -> bool:
        return self.yes.negated and self.no.negated


@dataclass(frozen=True)
class HelperCall(Expression):
    name: str
    arguments: tuple[Expression, ...]
    result: Expression  # The helper's body, with the arguments in place of its parameters.

    @property
    def type(self) -> Type:
        return self.result.type


class Condition(Node):
    def sides(self) -> list[Expression]:
        """The operands of its comparisons, in the types compared."""
        raise NotImplementedError

    def wide_products(self) -> list[Binary]:
        """These must not overflow even when they are given wrapped operands."""
        return [
            part
            for part in self.parts()
            if isinstance(part, Binary) and part.operator == "*" and part.type.bits == 64
        ]


@dataclass(frozen=True)
class Comparison(Condition):
    operator: str
    left: Expression
    right: Expression

    def sides(self) -> list[Expression]:
        type = common_type(self.left.type, self.right.type)
        return [converted(self.left, type), converted(self.right, type)]


@dataclass(frozen=True)
class Logic(Condition):
    operator: str
    left: Condition
    right: Condition

    def sides(self) -> list[Expression]:
        return self.left.sides() + self.right.sides()


BLOCK_INDEX, THREAD_INDEX, BLOCK_SIZE, GRID_SIZE = (
    Coordinate(f"{name}.x") for name in ("blockIdx", "threadIdx", "blockDim", "gridDim")
)


def constant(value: int) -> Constant:
    return Constant(value, I64 if value > I32.most else I32)


def variable(name: str, type: Type, negated: bool = False) -> Place:
    return Place(Object(name, Form.SCALAR, (type,)), constant(0), type, negated)


def converted(value: Expression, type: Type) -> Expression:
    return value if value.type == type else Cast(value, type)
