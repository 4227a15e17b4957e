"""Random functions and their calls. Values, guards and stores cross each call in both directions,
and in a program that is spread over files, each call crosses into another file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from language import expressions as e
from language import statements as s
from language.expressions import Comparison, Expression, Form, Object, constant

from . import memory, scalars
from . import values as v
from .draft import FILES, Draft

MOST_NESTED_CALLS = 3


def parameter_for(d: Draft, actual: Expression | Object, kept: float = 0.85) -> Object:
    """`kept` is the chance that a number keeps its type."""
    name = d.new_name("k")
    if isinstance(actual, Expression):
        return Object(name, Form.SCALAR, (actual.type if d.chance(kept) else v.any_type(d),))
    if actual.form == Form.SCALAR:
        return Object(name, d.pick([Form.SCALAR_POINTER, Form.SCALAR_REFERENCE]), actual.types)
    form = d.pick(memory.STRUCTS) if actual.form in memory.STRUCTS else actual.form
    return replace(actual, name=name, form=form)


def new_function(d: Draft, parameters: list[Object], result: e.Type | None = None) -> s.Function:
    caller = d.scope.function
    file = caller.file
    if d.is_spread and not caller.is_on_device:
        file = (file + d.random.randint(1, FILES - 1)) % FILES
    name = d.new_name(f"{d.program.name}_f")
    return s.Function(name, parameters, file, result, is_on_device=caller.is_on_device)


def call(
    d: Draft,
    arguments: list[Expression | Object],
    body: Callable[[list[Object]], Expression | None],
    kept: float = 0.85,
    has_result: bool = False,
) -> e.Place | None:
    """Defines a function, and calls it. `body` gets its parameters, and gives its result."""
    parameters = [parameter_for(d, each, kept) for each in arguments]
    function = new_function(d, parameters, e.I32 if has_result else None)
    with d.define(function):
        value = body(parameters)
        if has_result:
            function.result = value.type if d.chance(kept) else v.any_type(d)
            d.emit(s.Leave(None, value))
    result = e.variable(d.new_name("r"), function.result) if has_result else None
    d.emit(s.Call(function, arguments, result))
    if result:
        d.scope.values.append(result)
    return result


def some_values(d: Draft) -> list[Expression]:
    return [v.factor(d) if d.chance(0.15) else v.leaf(d) for _ in range(2)]


def outside_loops(kind: Callable[[Draft], None]) -> Callable[[Draft], None]:
    """A callee may end the program or write to the caller's objects, as a loop's body may not."""

    def statement(d: Draft) -> None:
        is_allowed = not d.scope.loops and d.scope.calls <= MOST_NESTED_CALLS
        (kind if is_allowed else scalars.local)(d)

    return statement


@outside_loops
def output(d: Draft) -> None:
    """The callee writes to a variable, a struct or an array of the caller."""
    forms = [Form.SCALAR, Form.SCALAR, Form.STRUCT, Form.STRUCT, Form.ARRAY]
    form = d.pick(forms if d.scope.function.is_on_device else [*forms, Form.VECTOR])
    arguments = some_values(d)
    if form == Form.SCALAR:
        target = scalars.declare(d, constant(d.pick([0, 1])), v.any_type(d)).object
    else:
        target = memory.new_object(d, form)

    def body(parameters: list[Object]) -> None:
        if d.chance(0.4):
            d.statement()
        if form != Form.SCALAR and d.chance(0.2):
            call(d, [parameters[0], *some_values(d)], body)
        else:
            memory.write(d, parameters[0])

    call(d, [target, *arguments], body)
    memory.read(d, target)


@outside_loops
def validator(d: Draft) -> None:
    """The callee tests the caller's values, and ends the program or says whether they pass."""
    arguments = [v.leaf(d), v.leaf(d)]

    def body(parameters: list[Object]) -> Expression:
        a, b = (each.cells()[0] for each in parameters)
        if d.chance(0.5):
            scalars.bound_product(d, a, b)
        else:
            scalars.bound(d, a, v.SMALL_LIMITS)
            scalars.bound(d, b, v.SMALL_LIMITS)
        return constant(1)

    if result := call(d, arguments, body, has_result=d.chance(0.6)):
        scalars.leave_if(d, Comparison("==", result, constant(0)))
    scalars.access(d, e.Binary("*", *arguments))


@outside_loops
def producer(d: Draft) -> None:
    """The callee returns a constant, or what it computes."""

    def body(_: list[Object]) -> Expression:
        if d.chance(0.4):
            d.statement()
        return v.factor(d) if d.chance(0.25) else v.expression(d)

    result = call(d, some_values(d), body, has_result=True)
    scalars.access(d, e.Binary(d.pick("*+"), result, v.leaf(d)))


@outside_loops
def consumer(d: Draft) -> None:
    """The callee indexes with the caller's values, some of them in a struct."""
    arguments: list[Expression | Object] = some_values(d)
    if d.chance(0.6):
        arguments[0] = memory.new_object(d, Form.STRUCT)
        memory.write(d, arguments[0])

    def body(parameters: list[Object]) -> None:
        if d.chance(0.5):
            d.statement()
        memory.read(d, parameters[0])

    call(d, arguments, body)


def chain(d: Draft, length: int) -> Expression:
    """Two values go down through `length` calls, and a result comes back up."""
    rarely = 1 / (length + 1)

    def link(left: int, a: Expression, b: Expression) -> Expression:
        if d.chance(rarely):
            scalars.guard(d)
        if d.chance(rarely):
            a = v.expression(d, 1)
        if left == 0:
            if d.chance(0.6):
                scalars.access(d)
            return v.expression(d, 1)

        def body(parameters: list[Object]) -> Expression:
            return link(left - 1, *(each.cells()[0] for each in parameters))

        return call(d, d.random.sample([a, b], 2), body, kept=1 - rarely / 2, has_result=True)

    return link(length, v.leaf(d), v.leaf(d))
