"""Writes a term in SMT-LIB, over the integers or over bit-vectors that are wide enough for it."""

from __future__ import annotations

from .terms import Term

TRUTH_OPERATORS = ("true", "false", "not", "and", "or", "<", "=")


def in_order(goal: Term) -> list[Term]:
    """The terms of the goal, each after its operands."""
    done: dict[Term, None] = {}
    stack = [goal]
    while stack:
        waiting = [each for each in stack[-1].operands if each not in done]
        stack += waiting
        if not waiting:
            done[stack.pop()] = None
    return list(done)


class Integers:
    def __init__(self, goal: Term, inputs: list[Term]) -> None:
        """The script asserts the goal. The inputs are named `x0`, `x1` and so on."""
        terms = in_order(goal)
        unknowns = dict.fromkeys([*inputs, *(t for t in terms if t.operator == "unknown")])
        self.names = {each: f"x{index}" for index, each in enumerate(unknowns)}
        self.script = "".join(map(self.declaration, unknowns)) + "(assert\n"
        bound = [each for each in terms if each not in unknowns]
        for index, term in enumerate(bound):
            self.script += f"(let ((t{index} {self.definition(term)}))\n"
            self.names[term] = f"t{index}"
        self.script += self.names[goal] + ")" * (len(bound) + 1)

    def literal(self, value: int) -> str:
        return str(value) if value >= 0 else f"(- {-value})"

    def declaration(self, term: Term) -> str:
        name, low = self.names[term], self.literal(term.low)
        return f"(declare-const {name} Int) (assert (<= {low} {name} {term.high}))\n"

    def definition(self, term: Term) -> str:
        if term.operator == "number":
            return self.literal(term.low)
        operands = " ".join(self.names[each] for each in term.operands)
        return f"({term.operator} {operands})" if operands else term.operator


def width(*terms: Term) -> int:
    """The bits that hold any of these, with a sign."""
    return 1 + max(max(each.high, -each.low - 1, 1).bit_length() for each in terms)


def gate_count(goal: Term) -> int:
    """Roughly, of the circuits that multiply and divide two variables."""
    return sum(
        width(term, *term.operands) ** 2
        for term in in_order(goal)
        if term.operator in ("*", "div", "mod") and not any(t.is_constant for t in term.operands)
    )


class BitVectors(Integers):
    def declaration(self, term: Term) -> str:
        name, bits = self.names[term], width(term)
        low, high = (f"(_ bv{end % (1 << bits)} {bits})" for end in (term.low, term.high))
        bounds = f"(and (bvsle {low} {name}) (bvsle {name} {high}))"
        return f"(declare-const {name} (_ BitVec {bits})) (assert {bounds})\n"

    def resized(self, text: str, bits: int, wanted: int) -> str:
        if wanted > bits:
            return f"((_ sign_extend {wanted - bits}) {text})"
        return text if wanted == bits else f"((_ extract {wanted - 1} 0) {text})"

    def apply(self, operator: str, operands: tuple[Term, ...], bits: int) -> str:
        texts = (self.resized(self.names[each], width(each), bits) for each in operands)
        return f"({operator} {' '.join(texts)})"

    def definition(self, term: Term) -> str:
        operator, operands, bits = term.operator, term.operands, width(term)
        if operator == "number":
            return f"(_ bv{term.low % (1 << bits)} {bits})"
        if operator in ("<", "=") and operands[0].operator not in TRUTH_OPERATORS:
            return self.apply("bvslt" if operator == "<" else "=", operands, width(*operands))
        if operator in TRUTH_OPERATORS:
            return super().definition(term)
        if operator == "ite":
            return self.apply(f"ite {self.names[operands[0]]}", operands[1:], bits)
        if operator in "+-*":
            return self.apply({"+": "bvadd", "-": "bvsub", "*": "bvmul"}[operator], operands, bits)
        wide = width(*operands)
        return self.resized(self.division(operator, *operands, wide), wide, bits)

    def division(self, operator: str, a: Term, b: Term, bits: int) -> str:
        """A dividend is negative only if the divisor is a constant power of two."""
        if not b.is_constant or b.low <= 0 or b.low & (b.low - 1):
            return self.apply("bvsdiv" if operator == "div" else "bvsrem", (a, b), bits)
        dividend = self.resized(self.names[a], width(a), bits)
        if operator == "div":
            return f"(bvashr {dividend} (_ bv{b.low.bit_length() - 1} {bits}))"
        return f"(bvand {dividend} (_ bv{b.low - 1} {bits}))"
