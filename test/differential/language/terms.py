"""Terms over the integers. Each knows its range, so that what cannot happen is left out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from .expressions import Type


@dataclass(frozen=True, eq=False)
class Term:
    """A number, or a truth value with a range within 0 to 1. Equal terms are one object."""

    operator: str  # As in SMT-LIB; or "number", or "unknown".
    operands: tuple[Term, ...]
    low: int
    high: int

    @property
    def is_constant(self) -> bool:
        return self.low == self.high


@cache
def number(value: int) -> Term:
    return Term("number", (), value, value)


TRUE, FALSE = Term("true", (), 1, 1), Term("false", (), 0, 0)
ZERO, ONE = number(0), number(1)


class Terms:
    def __init__(self) -> None:
        self.made: dict[tuple[object, ...], Term] = {}

    def unknown(self, low: int, high: int) -> Term:
        return Term("unknown", (), low, high)

    def make(self, operator: str, operands: tuple[Term, ...], low: int, high: int) -> Term:
        term = Term(operator, operands, low, high)
        return self.made.setdefault((operator, operands, low, high), term)

    def integer(self, operator: str, operands: tuple[Term, ...], *ends: int) -> Term:
        low, high = min(ends), max(ends)
        return number(low) if low == high else self.make(operator, operands, low, high)

    def truth(self, operator: str, *operands: Term) -> Term:
        return self.make(operator, operands, 0, 1)

    # Truth values

    def negation(self, a: Term) -> Term:
        return (FALSE if a.low else TRUE) if a.is_constant else self.truth("not", a)

    def all(self, *terms: Term) -> Term:
        return self.connect("and", terms, TRUE, FALSE)

    def any(self, *terms: Term) -> Term:
        return self.connect("or", terms, FALSE, TRUE)

    def connect(self, operator: str, terms: tuple[Term, ...], neutral: Term, final: Term) -> Term:
        rest = list(dict.fromkeys(each for each in terms if each != neutral))
        if final in rest:
            return final
        return self.truth(operator, *rest) if len(rest) > 1 else (*rest, neutral)[0]

    def less(self, a: Term, b: Term) -> Term:
        if a == b or a.low >= b.high:
            return FALSE
        return TRUE if a.high < b.low else self.truth("<", a, b)

    def equal(self, a: Term, b: Term) -> Term:
        if a.high < b.low or b.high < a.low:
            return FALSE
        return TRUE if a == b else self.truth("=", a, b)

    def compare(self, operator: str, a: Term, b: Term) -> Term:
        if operator in ("==", "!="):
            result = self.equal(a, b)
        else:
            result = self.less(a, b) if operator in ("<", ">=") else self.less(b, a)
        return result if operator in ("<", ">", "==") else self.negation(result)

    def fits(self, a: Term, type: Type) -> Term:
        ends = self.compare(">=", a, number(type.least)), self.compare("<=", a, number(type.most))
        return self.all(*ends)

    # Numbers

    def select(self, condition: Term, a: Term, b: Term) -> Term:
        if condition.is_constant or a == b:
            return a if condition.low else b
        return self.integer("ite", (condition, a, b), a.low, a.high, b.low, b.high)

    def wrap(self, a: Term, type: Type) -> Term:
        fits = self.fits(a, type)
        if fits == TRUE:
            return a
        least = number(type.least)
        wrapped = self.binary("+", self.modulo(self.binary("-", a, least), 1 << type.bits), least)
        return self.integer("ite", (fits, a, wrapped), wrapped.low, wrapped.high)

    def modulo(self, a: Term, modulus: int) -> Term:
        if a.low >= 0 and a.high < modulus:
            return a
        ends = (a.low % modulus,) if a.is_constant else (0, modulus - 1)
        return self.integer("mod", (a, number(modulus)), *ends)

    def binary(self, operator: str, a: Term, b: Term) -> Term:
        """As in C++, on unbounded integers."""
        if operator == "+":
            return self.integer("+", (a, b), a.low + b.low, a.high + b.high)
        if operator == "-":
            return self.integer("-", (a, b), a.low - b.high, a.high - b.low)
        if operator == "*":
            corners = (x * y for x in (a.low, a.high) for y in (b.low, b.high))
            return self.integer("*", (a, b), *corners)
        if operator == "<<":
            return self.binary("*", a, number(1 << b.low))
        if operator == ">>":
            return self.integer("div", (a, number(1 << b.low)), a.low >> b.low, a.high >> b.low)
        if operator == "&":
            return self.modulo(a, b.low + 1)
        if operator in ("min", "max"):
            pick, test = (min, self.less(a, b)) if operator == "min" else (max, self.less(b, a))
            return self.integer("ite", (test, a, b), pick(a.low, b.low), pick(a.high, b.high))
        return self.select(self.equal(b, ZERO), ZERO, self.divide(operator, a, b))

    def divide(self, operator: str, a: Term, b: Term) -> Term:
        """SMT-LIB rounds as C++ does only if the dividend is not negative."""
        is_negative = self.less(a, ZERO)
        size = self.select(is_negative, self.binary("-", ZERO, a), a)
        most = max(a.high, -a.low)
        if operator == "%":
            result = self.integer("mod", (size, b), 0, min(most, max(b.high, -b.low)))
        else:
            result = self.integer(
                "div", (size, b), 0 if b.low >= 0 else -most, most // max(b.low, 1)
            )
        return self.select(is_negative, self.binary("-", ZERO, result), result)
