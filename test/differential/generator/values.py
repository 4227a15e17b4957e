"""Random expressions and conditions over what is in scope."""

from __future__ import annotations

from language import expressions as e
from language.expressions import Binary, Cast, Comparison, Condition, Expression, constant
from language.statements import Helper

from .draft import Draft, Scope

TYPES = {e.I32: 12, e.U32: 6, e.I64: 5, e.U64: 2, e.I16: 1, e.U16: 1, e.I8: 0.5, e.U8: 0.5}
FACTORS = [1, 2, 2, 3, 4, 4, 7, 8, 16, 32, 255, 256, 1000, 1024, 65535, 65536]
ODD_FACTORS = [3 * 299 * 299, 151643]  # The size of an image and of a vocabulary.
SMALL_LIMITS = [127, 255, 256, 1024, 1290, 1291, 32767, 32768, 46340, 46341, 65535, 65536]
WIDTH_LIMITS = [2**30, 2**31 - 1025, 2**31 - 2, 2**31 - 1, 2**31 - 1, 2**31, 2**32 - 1, 2**32]
LIMITS = SMALL_LIMITS + WIDTH_LIMITS
OPERATORS = {"+": 5, "*": 5, "-": 2, "/": 2, "%": 2, "min": 2, "max": 1, "<<": 1, ">>": 1, "&": 1}


def any_type(d: Draft) -> e.Type:
    return d.pick(TYPES)


def leaf(d: Draft) -> Expression:
    values = d.scope.values
    return d.pick(values[-3:] if d.chance(0.4) else values)


def factor(d: Draft) -> Expression:
    return constant(d.pick(FACTORS))


def odd_multiple(d: Draft, value: Expression) -> Expression:
    """An unsigned one is a hash if it is then reduced to a range, and wraps on purpose."""
    return Binary("*", value, constant(d.pick(ODD_FACTORS)))


def index(d: Draft, depth: int = 2) -> Expression:
    """For a subscript or a bound, which nothing reduces."""
    return odd_multiple(d, leaf(d)) if d.chance(0.05) else expression(d, depth)


def limit(d: Draft, limits: list[int]) -> Expression:
    value = d.pick(limits)
    d.program.limits.add(value)
    return constant(value)


def divisor(d: Draft) -> Expression:
    if d.scope.positive and d.chance(0.6):
        return d.pick(d.scope.positive)
    return factor(d) if d.chance(0.7) else Binary("max", leaf(d), constant(1))


def expression(d: Draft, depth: int = 2) -> Expression:
    if depth == 0 or d.chance(0.2):
        return leaf(d)
    a = expression(d, depth - 1)
    if d.chance(0.12):
        return Cast(a, any_type(d))
    if d.chance(0.015):
        return e.Negation(a)
    if d.chance(0.05):
        return e.Choice(condition(d, depth - 1), a, expression(d, depth - 1))
    if d.program.helpers and d.scope.function.file == 0 and d.chance(0.3):
        return call(d.pick(d.program.helpers), (a, leaf(d)))
    if e.common_type(a.type).signed and d.chance(0.02):
        return odd_multiple(d, a)
    operator = d.pick(OPERATORS)
    if operator in "/%":
        return Binary(operator, a, divisor(d))
    if operator in ("<<", ">>"):
        return Binary(operator, a, constant(d.pick([1, 2, 5, 15, 16])))
    if operator == "&":
        return Binary(operator, a, constant(d.pick([3, 31, 0xFFFF, 0x7FFFFFFF])))
    if operator == "min" and d.chance(0.6):
        return Binary(operator, a, limit(d, LIMITS))
    return Binary(operator, a, factor(d) if d.chance(0.3) else expression(d, depth - 1))


def condition(d: Draft, depth: int = 1) -> Condition:
    if depth > 0 and d.chance(0.2):
        return e.Logic(d.pick(["&&", "||"]), condition(d, 0), condition(d, 0))
    operator = d.pick(["<", "<", "<=", ">", ">=", "==", "!="])
    other = limit(d, LIMITS) if d.chance(0.5) else leaf(d)
    return Comparison(operator, expression(d, depth), other)


def add_helper(d: Draft) -> None:
    parameters = [e.variable(name, any_type(d)) for name in "xy"]
    with d.within(Scope(values=list(parameters))):
        early = condition(d, 0) if d.chance(0.3) else None
        first, second = expression(d, 1), expression(d)
    result = second.type if d.chance(0.7) else any_type(d)
    name = d.new_name(f"{d.program.name}_h")
    d.program.helpers.append(Helper(name, parameters, result, early, first, second))


def call(helper: Helper, arguments: tuple[Expression, ...]) -> Expression:
    first, result = (e.converted(each, helper.result) for each in (helper.first, helper.second))
    if helper.early:
        result = e.Choice(helper.early, first, result)
    values = {p: e.converted(a, p.type) for p, a in zip(helper.parameters, arguments)}
    return e.HelperCall(helper.name, arguments, result.substituted(values))
