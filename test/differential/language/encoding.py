"""Writes a program as a formula: some input keeps the assumptions, and makes a sink differ.

This is the twin run on symbols. Nothing here comes from widthlint. Branches do not fork: each write
holds under the condition of its path, and a loop's body stands for one iteration that is left open.
"""

from __future__ import annotations

from typing import NamedTuple

from . import expressions as e
from . import statements as s
from .terms import FALSE, ONE, TRUE, ZERO, Term, Terms, number


class Cell(NamedTuple):
    narrow: Term
    ideal: Term


# The rows of cells that a name may stand for, each with the condition under which it does.
Targets = list[tuple[Term, list[Cell]]]


class Encoding:
    def __init__(self, program: s.Program) -> None:
        self.terms = t = Terms()
        # A loop that tests last numbers its iterations from -1.
        self.inputs = {
            name: t.unknown(-name.startswith("iteration"), most)
            for name, most in program.inputs.items()
        }
        self.path = TRUE
        self.valid = TRUE  # The assumptions have held so far, and the program has not ended.
        self.differs = FALSE
        self.coordinates: dict[e.Coordinate, Term] = {}
        self.objects: dict[str, Targets] = {}
        self.result: Targets = []
        self.result_type: e.Type | None = None
        for parameter in program.entry.parameters:
            inputs = (self.inputs[s.input_name(each)] for each in parameter.cells())
            self.objects[parameter.name] = [(TRUE, [Cell(each, each) for each in inputs])]
        if program.entry.is_kernel:
            self.launch(self.inputs["gridDim.x"], self.inputs["blockDim.x"])
        self.block(program.entry.body)

    # Expressions

    def narrow(self, node: e.Node) -> Term:
        t = self.terms
        if isinstance(node, e.Cast):
            return t.wrap(self.narrow(node.operand), node.type)
        if isinstance(node, e.Negation):
            return t.wrap(t.binary("-", ZERO, self.narrow(node.operand)), node.type)
        if isinstance(node, e.Choice):
            branches = (self.narrow(e.converted(each, node.type)) for each in (node.yes, node.no))
            return t.select(self.narrow(node.condition), *branches)
        if isinstance(node, e.HelperCall):
            return self.narrow(node.result)
        if isinstance(node, e.Logic):
            connect = t.all if node.operator == "&&" else t.any
            return connect(self.narrow(node.left), self.narrow(node.right))
        if isinstance(node, e.Comparison):
            return t.compare(node.operator, *map(self.narrow, node.sides()))
        if isinstance(node, e.Binary):
            a, b = (self.narrow(e.converted(each, node.type)) for each in (node.left, node.right))
            return t.wrap(t.binary(node.operator, a, b), node.type)
        return self.leaf(node).narrow

    def ideal(self, node: e.Node, when: Term = TRUE) -> Term:
        t = self.terms
        if isinstance(node, e.Cast):
            value = self.ideal(node.operand, when)
            return value if node.operand.type == node.type else self.held(value, node, when)
        if isinstance(node, e.Negation):
            return self.held(t.binary("-", ZERO, self.ideal(node.operand, when)), node, when)
        if isinstance(node, e.Choice):
            test = self.ideal(node.condition, when)
            yes = self.ideal(e.converted(node.yes, node.type), t.all(when, test))
            no = self.ideal(e.converted(node.no, node.type), t.all(when, t.negation(test)))
            return t.select(test, yes, no)
        if isinstance(node, e.HelperCall):
            return self.ideal(node.result, when)
        if isinstance(node, e.Logic):
            connect = t.all if node.operator == "&&" else t.any
            return connect(self.ideal(node.left, when), self.ideal(node.right, when))
        if isinstance(node, e.Comparison):
            return t.compare(node.operator, *(self.ideal(each, when) for each in node.sides()))
        if isinstance(node, e.Binary):
            a, b = (self.ideal(e.converted(x, node.type), when) for x in (node.left, node.right))
            return self.held(t.binary(node.operator, a, b), node, when)
        return self.leaf(node).ideal

    def held(self, value: Term, node: e.Expression, when: Term = TRUE) -> Term:
        """The assumptions, as in runtime.h."""
        t, type = self.terms, node.type
        breaks = FALSE
        if type.bits == 64:
            breaks = t.negation(t.fits(value, type))
        elif not node.negated:
            breaks = t.less(value, number(type.least))
        self.rule_out(t.all(when, breaks))
        return value

    def rule_out(self, condition: Term) -> None:
        t = self.terms
        self.valid = t.all(self.valid, t.negation(t.all(self.path, condition)))

    def leaf(self, node: e.Node) -> Cell:
        if not isinstance(node, e.Place):
            value = number(node.value) if isinstance(node, e.Constant) else self.coordinates[node]
            return Cell(value, value)
        (_, row, at), *others = self.candidates(self.objects[node.object.name], node.index)
        cell = row[at]
        for condition, row, at in others:
            cell = self.select(condition, row[at], cell)
        return cell

    def evaluate(self, value: e.Expression, type: e.Type) -> Cell:
        value = e.converted(value, type)
        return Cell(self.narrow(value), self.ideal(value))

    # Memory

    def select(self, condition: Term, a: Cell, b: Cell) -> Cell:
        return Cell(*(self.terms.select(condition, *each) for each in zip(a, b)))

    def candidates(self, targets: Targets, index: e.Node) -> list[tuple[Term, list[Cell], int]]:
        t, position = self.terms, self.narrow(index)
        return [
            (t.all(condition, t.equal(position, number(at))), row, at)
            for condition, row in targets
            for at in range(len(row))
            if position.low <= at <= position.high
        ]

    def store(self, targets: Targets, index: e.Node, value: Cell) -> None:
        for condition, row, at in self.candidates(targets, index):
            row[at] = self.select(self.terms.all(self.path, condition), value, row[at])

    def row_of(self, object: e.Object, values: list[e.Expression]) -> Targets:
        return [(TRUE, list(map(self.evaluate, values, object.types)))]

    # Statements

    def see(self, node: e.Node) -> Term:
        t, narrow, ideal = self.terms, self.narrow(node), self.ideal(node)
        differs = t.all(self.path, self.valid, t.negation(t.equal(narrow, ideal)))
        self.differs = t.any(self.differs, differs)
        return narrow

    def test(self, condition: e.Condition, is_sink: bool = False) -> Term:
        for each in condition.wide_products():
            self.held(self.terms.binary("*", self.narrow(each.left), self.narrow(each.right)), each)
        self.ideal(condition)
        return self.see(condition) if is_sink else self.narrow(condition)

    def block(self, statements: list[s.Statement]) -> None:
        for statement in statements:
            getattr(self, f"run_{type(statement).__name__.lower()}")(statement)

    def run_declare(self, declare: s.Declare) -> None:
        self.objects[declare.object.name] = self.row_of(declare.object, declare.values)

    def run_alias(self, alias: s.Alias) -> None:
        t, targets = self.terms, self.objects[alias.target.name]
        if alias.condition:
            test = self.test(alias.condition)
            choices = (test, targets), (t.negation(test), self.objects[alias.other.name])
            targets = [(t.all(c, d), row) for c, rows in choices for d, row in rows]
        self.objects[alias.object.name] = targets

    def run_assign(self, assign: s.Assign) -> None:
        place = assign.place
        value = self.evaluate(assign.result(), place.type)
        self.store(self.objects[place.object.name], place.index, value)

    def run_access(self, access: s.Access) -> None:
        self.see(access.index)

    def run_leave(self, leave: s.Leave) -> None:
        t, before = self.terms, self.path
        test = self.test(leave.condition, leave.is_bounds_test) if leave.condition else TRUE
        self.path = t.all(before, test)
        if leave.aborts:
            self.rule_out(TRUE)
        elif leave.result:
            self.store(self.result, e.constant(0), self.evaluate(leave.result, self.result_type))
        self.path = t.all(before, t.negation(test))

    def run_branch(self, branch: s.Branch) -> None:
        t, before = self.terms, self.path
        test = self.test(branch.condition, branch.is_bounds_test)
        ends, has_left = [], False
        for condition, body in (test, branch.yes), (t.negation(test), branch.no):
            self.path = start = t.all(before, condition)
            self.block(body)
            ends.append(self.path)
            has_left |= self.path != start
        self.path = t.any(*ends) if has_left else before

    def run_repeat(self, repeat: s.Repeat) -> None:
        counter = repeat.counter.object
        for trip in range(repeat.trips):
            self.objects[counter.name] = self.row_of(counter, [e.constant(trip)])
            self.block(repeat.body)

    def run_call(self, call: s.Call) -> None:
        objects = {}
        for formal, actual in zip(call.function.parameters, call.arguments):
            if s.is_copied(formal):
                values = actual.cells() if isinstance(actual, e.Object) else [actual]
                objects[formal.name] = self.row_of(formal, values)
            else:
                objects[formal.name] = self.objects[actual.name]
        result = [(TRUE, [Cell(ZERO, ZERO)])]
        if call.result:
            self.objects[call.result.object.name] = result
        caller = self.objects, self.path, self.result, self.result_type
        self.objects, self.result, self.result_type = objects, result, call.function.result
        self.block(call.function.body)
        self.objects, self.path, self.result, self.result_type = caller

    def run_launch(self, launch: s.Launch) -> None:
        before = self.path
        self.launch(self.see(e.converted(launch.blocks, e.U32)), number(launch.threads))
        self.run_call(launch.call)
        self.path = before

    def launch(self, blocks: Term, threads: Term) -> None:
        t = self.terms
        fits = t.less(ZERO, blocks), t.fits(blocks, e.I32), t.less(ZERO, threads)
        self.path = t.all(self.path, *fits)
        self.coordinates = {e.GRID_SIZE: blocks, e.BLOCK_SIZE: threads}
        for index, size in (e.BLOCK_INDEX, blocks), (e.THREAD_INDEX, threads):
            last = t.binary("max", t.binary("-", size, ONE), ZERO)
            self.coordinates[index] = t.binary("min", self.inputs[index.name], last)

    def run_loop(self, loop: s.Loop) -> None:
        t, before = self.terms, self.path
        self.run_declare(s.Declare(loop.counter.object, [loop.start]))
        starts = [self.leaf(step.place) for step in loop.steps]
        first = ZERO if loop.tests_first else ONE  # The first iteration that is tested.
        if loop.tests_first:
            self.test(loop.test, is_sink=True)

        def reach(iteration: Term) -> Term:
            """Goes there, and says whether the loop runs it before its counter wraps."""
            self.advance(loop, starts, first)
            is_entered = self.narrow(loop.test)
            fits = self.advance(loop, starts, iteration)
            is_tested = t.all(is_entered, fits, self.narrow(loop.test))
            return t.all(t.less(number(-1), iteration), t.any(t.less(iteration, first), is_tested))

        self.path = t.all(before, reach(t.binary("+", self.inputs[loop.iteration], first)))
        for step in loop.steps:
            self.held(self.ideal(step.place), step.place)
        self.block([*loop.body, *loop.steps])
        self.test(loop.test, is_sink=True)
        self.path = before
        if len(loop.steps) > 1:  # The running offset outlives the loop.
            trips = t.unknown(first.low, e.I64.most)
            has_run = t.any(t.equal(trips, ZERO), reach(t.binary("-", trips, ONE)))
            fits = self.advance(loop, starts, trips)
            self.rule_out(t.negation(t.all(has_run, fits, t.negation(self.narrow(loop.test)))))
            self.held(self.ideal(loop.steps[1].place), loop.steps[1].place)

    def advance(self, loop: s.Loop, starts: list[Cell], count: Term) -> Term:
        """Puts the loop's variables `count` steps on, and says whether the counter still fits."""
        t, fits = self.terms, []
        for step, start in zip(loop.steps, starts):
            amounts = self.narrow(step.value), self.ideal(step.value)
            narrow, ideal = (
                t.binary(step.operator, value, t.binary("*", count, amount))
                for value, amount in zip(start, amounts)
            )
            fits.append(t.fits(narrow, step.place.type))
            cell = Cell(t.wrap(narrow, step.place.type), ideal)
            self.objects[step.place.object.name] = [(TRUE, [cell])]
        return fits[0]
