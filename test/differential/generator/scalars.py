"""Random statements over plain variables: declarations, guards, branches, loops and accesses."""

from __future__ import annotations

from collections.abc import Callable

from language import expressions as e
from language import statements as s
from language.expressions import Binary, Comparison, Expression, constant

from . import values as v
from .draft import Draft


def declare(d: Draft, value: Expression, type: e.Type | None = None) -> e.Place:
    type = type or (value.type if d.chance(0.6) else v.any_type(d))
    place = e.variable(d.new_name("v"), type, value.negated)
    d.emit(s.Declare(place.object, [value]))
    d.scope.values.append(place)
    return place


def local(d: Draft) -> None:
    d.scope.assignable.append(declare(d, v.expression(d)))


def reassign(d: Draft) -> None:
    if d.scope.assignable:
        d.emit(s.Assign(d.pick(d.scope.assignable), d.pick(["", "", "+", "*"]), v.expression(d, 1)))


def access(d: Draft, index: Expression | None = None) -> None:
    d.emit(s.Access(index or v.index(d), d.chance(0.67)))


# Guards


def leave_if(d: Draft, condition: e.Condition) -> None:
    function = d.scope.function
    aborts = d.scope.calls > 1 and not function.is_on_device
    d.emit(s.Leave(condition, constant(0) if function.result else None, aborts and d.chance(0.5)))


def bound(d: Draft, value: Expression, limits: list[int]) -> None:
    leave_if(d, Comparison(d.pick([">", ">", ">="]), value, v.limit(d, limits)))


def make_positive(d: Draft, value: Expression) -> Expression:
    """The result may be a divisor from now on, so nothing may write to it."""
    if isinstance(value, e.Place) and value.object.form != e.Form.SCALAR:
        value = declare(d, value, value.type)
    leave_if(d, Comparison("<", value, constant(1)))
    if value in d.scope.assignable:
        d.scope.assignable.remove(value)
    d.scope.positive.append(value)
    return value


def bound_product(d: Draft, a: Expression, b: Expression) -> None:
    if d.chance(0.3):
        quotient = Binary("/", v.limit(d, v.WIDTH_LIMITS), make_positive(d, b))
        leave_if(d, Comparison(">", a, quotient))
    else:
        bound(d, Binary("*", e.Cast(a, e.I64) if d.chance(0.85) else a, b), v.WIDTH_LIMITS)


def guard(d: Draft) -> None:
    if d.scope.loops:  # An exit would make it wrong to jump over iterations.
        return local(d)
    a, b = v.leaf(d), v.leaf(d)
    guards: list[Callable[[], object]] = [
        lambda: bound(d, a, v.SMALL_LIMITS),
        lambda: bound(d, a, v.LIMITS),
        lambda: bound_product(d, a, b),
        lambda: make_positive(d, a),
        lambda: leave_if(d, Comparison(">=", a, b)),
        lambda: leave_if(d, v.condition(d)),
    ]
    d.pick(guards)()


# Branches and loops


def branch(d: Draft) -> None:
    condition, blocks = v.condition(d), [[], []]
    for side in range(d.pick([1, 2])):
        with d.nested() as blocks[side]:
            d.pick([reassign, reassign, access, Draft.statement])(d)
    d.emit(s.Branch(condition, *blocks))


def bounds_test(d: Draft) -> None:
    if not d.scope.coordinates:
        return
    index = d.pick(d.scope.coordinates)
    if d.chance(0.5):
        index = Binary(d.pick("+*"), index, v.leaf(d))
    condition = Comparison("<", index, v.index(d, 1))
    with d.nested() as body:
        access(d, index if d.chance(0.6) else Binary("+", index, v.leaf(d)))
    d.emit(s.Branch(condition, body, [], is_bounds_test=True))


def loop(
    d: Draft, end: Expression | None = None, inside: Callable[[Expression], None] | None = None
) -> None:
    """A counted loop, perhaps with a running offset."""
    if d.scope.loops == 2:
        return
    end = end or v.expression(d, 1)
    start = constant(0) if d.chance(0.6) else v.leaf(d)
    step = constant(1) if d.chance(0.5) else v.divisor(d)
    if e.BLOCK_INDEX in d.scope.coordinates and d.chance(0.3):
        step = Binary("*", e.BLOCK_SIZE, e.GRID_SIZE)
    counter = e.variable(d.new_name("n"), end.type if d.chance(0.6) else v.any_type(d))
    order, sign = d.pick(["<", "<", "<", "<="]), "+"
    if counter.type.signed and d.chance(0.15):
        start, end, order, sign = Binary("-", end, constant(1)), constant(0), ">=", "-"
    steps = [s.Assign(counter, sign, step)]
    if d.chance(0.3):
        amount = v.leaf(d)
        steps.append(s.Assign(declare(d, constant(0), v.any_type(d)), "+", amount))

    with d.nested() as body:
        d.scope.assignable.clear()
        d.scope.objects.clear()
        d.scope.loops += 1
        d.scope.values.append(counter)
        d.scope.coordinates.append(counter)
        if inside:
            inside(counter)
        else:
            d.statement()
            access(d, Binary("+", d.pick(steps).place, v.expression(d, 1)))
    result = s.Loop(start, Comparison(order, counter, end), steps, body, d.chance(0.85))
    d.new_input(result.iteration, e.I64.most)
    d.emit(result)


def repeat(d: Draft, trips: int, inside: Callable[[e.Place], None]) -> None:
    counter = e.variable(d.new_name("j"), e.I32)
    with d.nested() as body:
        inside(counter)
    d.emit(s.Repeat(counter, trips, body))


def recurrence(d: Draft) -> None:
    """A short loop that changes a variable in no regular way."""
    value = declare(d, v.leaf(d))

    def change(counter: e.Place) -> None:
        if d.chance(0.7):
            access(d, value)
        amount = Binary(d.pick("*+"), d.pick([value, counter]), v.leaf(d))
        d.emit(s.Assign(value, d.pick("+*"), amount))

    repeat(d, d.random.randint(2, 5), change)


def matrix(d: Draft) -> None:
    """The shape of most real offsets, under a guard that is right or nearly so."""
    if d.scope.loops > 0:
        return
    rows, columns, flat = v.leaf(d), v.leaf(d), v.leaf(d)
    bound_product(d, rows, columns)

    def offset(row: Expression, column: Expression) -> None:
        access(d, Binary("+", Binary("*", row, columns), column))

    if d.chance(0.4):
        loop(d, rows, lambda row: loop(d, columns, lambda column: offset(row, column)))
    elif d.chance(0.5):
        columns = make_positive(d, columns)
        row = declare(d, Binary("/", flat, columns))
        offset(row, declare(d, Binary("%", flat, columns)))
    else:
        row, column = declare(d, v.expression(d, 1)), declare(d, v.expression(d, 1))
        past = Comparison(d.pick([">=", ">=", ">"]), column, columns)
        leave_if(d, e.Logic("||", Comparison(">=", row, rows), past))
        offset(row, column)


KINDS = {
    local: 5,
    reassign: 1,
    branch: 2,
    bounds_test: 2,
    loop: 2,
    matrix: 1.5,
    recurrence: 0.3,
    guard: 5,
}
