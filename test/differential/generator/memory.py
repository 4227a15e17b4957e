"""Random statements over structs, pointers to them, arrays and containers.

Most first store a harmless value and then another, so that a stale read gives a wrong proof.
"""

from __future__ import annotations

from language import expressions as e
from language import statements as s
from language.expressions import Binary, Expression, Form, Object, constant

from . import scalars
from . import values as v
from .draft import Draft

STRUCTS = (Form.STRUCT, Form.STRUCT_POINTER, Form.STRUCT_REFERENCE)
INDEXED = (Form.ARRAY, Form.STD_ARRAY, Form.VECTOR)
CONTAINERS = (Form.STD_ARRAY, Form.VECTOR, Form.VECTOR, Form.PAIR, Form.TUPLE, Form.OPTIONAL)


def any_cell(d: Draft, object: Object) -> e.Place:
    if object.form in INDEXED and d.scope.exact and d.chance(0.7):
        index = Binary("%", d.pick(d.scope.exact), constant(len(object.types)))
        return e.Place(object, index, object.types[0])
    return d.pick(object.cells())


def show(d: Draft, object: Object) -> None:
    """Brings an object into scope."""
    cells = [any_cell(d, object) for _ in range(2)]
    d.scope.values += cells
    d.scope.assignable += cells
    d.scope.objects.append(object)


def new_object(d: Draft, form: Form, types: tuple[e.Type, ...] | None = None) -> Object:
    if form in INDEXED:
        types = (v.any_type(d),) * d.random.randint(2, 4)
    types = types or tuple(v.any_type(d) for _ in range(1 if form == Form.OPTIONAL else 2))
    object = Object(d.new_name("m"), form, types)
    is_harmless = d.chance(0.6)
    values = [constant(d.pick([0, 1, 4])) if is_harmless else v.expression(d, 1) for _ in types]
    d.emit(s.Declare(object, values, is_piecewise=d.chance(0.4)))
    show(d, object)
    return object


def write(d: Draft, object: Object) -> None:
    def assign(place: e.Place) -> None:
        d.emit(s.Assign(place, d.pick(["", "", "", "+", "*"]), v.expression(d, 1)))

    if object.form in INDEXED and d.chance(0.4):
        type = object.types[0]
        scalars.repeat(d, len(object.types), lambda j: assign(e.Place(object, j, type)))
    elif d.chance(0.25):
        condition = v.condition(d, 0)
        with d.nested() as body:
            assign(any_cell(d, object))
        d.emit(s.Branch(condition, body, []))
    else:
        assign(any_cell(d, object))


def read(d: Draft, object: Object) -> None:
    def scaled(cell: Expression) -> Expression:
        return Binary(d.pick("**+"), cell, d.pick([v.leaf(d), any_cell(d, object)]))

    if object.form in INDEXED and d.chance(0.3):
        total, type = scalars.declare(d, constant(1), v.any_type(d)), object.types[0]
        scalars.repeat(
            d,
            len(object.types),
            lambda j: d.emit(s.Assign(total, d.pick("*+"), e.Place(object, j, type))),
        )
        scalars.access(d, total)
    elif d.chance(0.2):
        scalars.loop(d, any_cell(d, object), lambda i: scalars.access(d, scaled(i)))
    else:
        scalars.access(d, scaled(any_cell(d, object)))


def exercise(d: Draft, object: Object) -> None:
    for _ in range(d.random.randint(1, 2)):
        write(d, object)
    read(d, object)


def record(d: Draft) -> None:
    new_object(d, Form.STRUCT)


def array(d: Draft) -> None:
    exercise(d, new_object(d, Form.ARRAY))


def container(d: Draft) -> None:
    form = Form.ARRAY if d.scope.function.is_on_device else d.pick(CONTAINERS)
    exercise(d, new_object(d, form))


def pointer(d: Draft) -> None:
    """Writes under one name and reads under another."""
    structs = [each for each in d.scope.objects if each.form in STRUCTS]
    target = d.pick(structs) if structs and d.chance(0.5) else new_object(d, Form.STRUCT)
    form = Form.STRUCT_POINTER if d.chance(0.8) else Form.STRUCT_REFERENCE
    alias = s.Alias(Object(d.new_name("q"), form, target.types), target)
    if d.chance(0.35):
        alias.other = new_object(d, Form.STRUCT, target.types)
        alias.condition = v.condition(d, 0)
    d.emit(alias)
    show(d, alias.object)
    written, seen = d.random.sample([alias.object, alias.other or target], 2)
    write(d, written)
    read(d, seen)
