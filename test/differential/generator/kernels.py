"""Random kernels and launches."""

from __future__ import annotations

from language import expressions as e
from language import statements as s
from language.expressions import Binary, Expression, Form, Object, constant

from . import calls, memory, scalars
from . import values as v
from .draft import Draft


def finish(d: Draft, most_statements: int = 3) -> None:
    for _ in range(d.random.randint(0, most_statements)):
        d.statement()
    scalars.access(d)


def start_kernel(d: Draft) -> None:
    """Computes the thread's position, and most often tests it."""
    d.new_input("blockIdx.x", e.I32.most)
    d.new_input("threadIdx.x", 1023)
    d.scope.coordinates += [e.BLOCK_INDEX, e.THREAD_INDEX]
    d.scope.values.append(e.THREAD_INDEX)
    d.scope.exact.append(e.THREAD_INDEX)
    block = e.BLOCK_INDEX if d.chance(0.6) else e.Cast(e.BLOCK_INDEX, e.I64)
    thread = scalars.declare(d, Binary("+", Binary("*", block, e.BLOCK_SIZE), e.THREAD_INDEX))
    if d.chance(0.8):
        # It is a bounds test only if it lets threads reach an access, which other guards may hide.
        test = s.Leave(e.Comparison(">=", thread, d.scope.values[0]), is_bounds_test=d.chance(0.6))
        d.emit(test)
        if test.is_bounds_test:
            scalars.access(d, d.pick([thread, e.THREAD_INDEX, constant(0)]))
    d.scope.coordinates.append(thread)


def new_kernel(d: Draft, actuals: list[Expression | Object], most_statements: int) -> s.Function:
    formals = [calls.parameter_for(d, each, kept=0.7) for each in actuals]
    # A kernel cannot point into the host's stack.
    formals = [
        Object(each.name, Form.STRUCT, each.types) if each.form in memory.STRUCTS else each
        for each in formals
    ]
    kernel = calls.new_function(d, formals)
    kernel.is_kernel = kernel.is_on_device = True
    with d.define(kernel):
        start_kernel(d)
        finish(d, most_statements)
    return kernel


def launch(d: Draft, kernel: s.Function, actuals: list[Expression | Object]) -> None:
    threads = d.pick([32, 256, 1024])
    covering = Binary("/", Binary("+", actuals[0], constant(threads - 1)), constant(threads))
    blocks = d.pick([covering] * 3 + [v.expression(d, 1), constant(128)])
    d.emit(s.Launch(s.Call(kernel, actuals), blocks, threads))


def launched_kernel(d: Draft) -> None:
    actuals = [each if d.chance(0.8) else v.expression(d, 1) for each in d.scope.values[:4]]
    for _ in range(d.random.randint(0, 2)):
        d.pick([scalars.guard, scalars.local])(d)
    if d.chance(0.2):
        actuals.append(memory.new_object(d, Form.STRUCT))
        memory.write(d, actuals[-1])
    launch(d, new_kernel(d, actuals, 3), actuals)


def many_launches(d: Draft, count: int) -> None:
    """One launch of the caller's sizes, most often the last, among many of small constants."""
    actuals = d.scope.values[:4]
    kernel = new_kernel(d, actuals, 2)
    real = count - 1 if d.chance(0.6) else d.random.randrange(count)
    for number in range(count):
        if number == real:
            launch(d, kernel, actuals)
        else:
            sizes = [constant(d.random.randint(1, 9)) for _ in actuals]
            d.emit(s.Launch(s.Call(kernel, sizes), constant(number % 3 + 1), 32))
