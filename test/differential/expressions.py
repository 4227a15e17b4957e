"""Integer expressions, each spelled twice: as a user writes it, and in 128-bit arithmetic."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool

    @property
    def most(self) -> int:
        return (1 << (self.bits - self.signed)) - 1


I8, U8 = Type("i8", 8, True), Type("u8", 8, False)
I16, U16 = Type("i16", 16, True), Type("u16", 16, False)
I32, U32 = Type("i32", 32, True), Type("u32", 32, False)
I64, U64 = Type("i64", 64, True), Type("u64", 64, False)

TYPE_ALIASES = """\
using i8 = signed char; using u8 = unsigned char; using i16 = short; using u16 = unsigned short;
using i32 = int; using u32 = unsigned; using i64 = long long; using u64 = unsigned long long;
"""


@dataclass(frozen=True)
class Expression:
    narrow: str
    ideal: str
    type: Type
    negated: bool = False  # Visible code negates a part of it, so it may be negative.
    # Tests that its 64-bit products do not overflow when they are given wrapped operands.
    checks: str = ""


def common_type(a: Type, b: Type = I32) -> Type:
    a, b = (I32 if each.bits < 32 else each for each in (a, b))
    return max(a, b, key=lambda each: (each.bits, not each.signed))


def constant(value: int) -> Expression:
    wide = value > I32.most
    return Expression(f"{value}{'LL' if wide else ''}", f"Ideal({value})", I64 if wide else I32)


def variable(name: str, type: Type, negated: bool = False) -> Expression:
    return Expression(name, f"{name}_", type, negated)


def checked(ideal: str, type: Type, negated: bool) -> str:
    """Tells the runtime which type holds this value, so that it can check the assumptions."""
    return f"held({ideal}, {type.bits}, {int(type.signed)}, {int(negated)})"


def ideal_as(value: Expression, type: Type) -> str:
    return value.ideal if value.type == type else checked(value.ideal, type, value.negated)


def cast(value: Expression, type: Type) -> Expression:
    narrow = f"({type.name}){value.narrow}"
    return replace(value, narrow=narrow, ideal=ideal_as(value, type), type=type)


def negate(value: Expression) -> Expression:
    type = common_type(value.type)
    return Expression(f"(-{value.narrow})", checked(f"-({value.ideal})", type, True), type, True)


def binary(operator: str, a: Expression, b: Expression) -> Expression:
    """Arithmetic, `min` or `max`."""
    type = common_type(a.type, I32 if operator in ("<<", ">>") else b.type)
    x, y = ideal_as(a, type), ideal_as(b, type)
    negated = a.negated or b.negated
    if operator in ("min", "max"):
        p, q = (each.narrow if each.type == type else cast(each, type).narrow for each in (a, b))
        return Expression(f"{operator}({p}, {q})", f"{operator}({x}, {y})", type, negated)
    function = {"*": "product", "/": "quotient", "%": "remainderOf", "<<": "shifted"}.get(operator)
    ideal = f"{function}({x}, {y})" if function else f"{x} {operator} {y}"
    narrow = f"({a.narrow} {operator} {b.narrow})"
    checks = a.checks + b.checks
    if type.bits == 64 and operator == "*":
        checks += checked(f"product({a.narrow}, {b.narrow})", type, negated) + ", "
    return Expression(narrow, checked(ideal, type, negated), type, negated, checks)


@dataclass(frozen=True)
class Condition:
    narrow: str
    ideal: str
    sides: tuple[Expression, ...]  # The operands of its comparisons, in the types compared.


def compare(operator: str, a: Expression, b: Expression) -> Condition:
    type = common_type(a.type, b.type)
    x, y = cast(a, type), cast(b, type)
    narrow = f"{a.narrow} {operator} {b.narrow}"
    return Condition(narrow, f"{x.ideal} {operator} {y.ideal}", (x, y))


def logic(operator: str, a: Condition, b: Condition) -> Condition:
    narrow = f"({a.narrow}) {operator} ({b.narrow})"
    return Condition(narrow, f"({a.ideal}) {operator} ({b.ideal})", a.sides + b.sides)


def choice(condition: Condition, a: Expression, b: Expression) -> Expression:
    type = a.type if a.type == b.type else common_type(a.type, b.type)
    narrow = f"({condition.narrow} ? {a.narrow} : {b.narrow})"
    ideal = f"({condition.ideal} ? {ideal_as(a, type)} : {ideal_as(b, type)})"
    return replace(a, narrow=narrow, ideal=ideal, type=type, negated=a.negated and b.negated)
