"""Asks Z3 for an input at which a program's sink differs."""

from __future__ import annotations

import re
import subprocess

from language.encoding import Encoding
from language.smtlib import BitVectors, Integers, gate_count, width
from language.statements import Program
from language.terms import FALSE

# Z3 proves more over the integers, and breaks some of the rest over bit-vectors, whose steps are
# cheaper by about this factor.
THEORIES = ((Integers, 1), (BitVectors, 10))
# Z3 builds its circuits without counting steps.
MOST_GATES = 200_000
# Not all releases choose this solver for products by themselves.
ARITHMETIC = "smt.arith.solver=6"


def solve(z3: str, program: Program, rlimit: int) -> tuple[str, dict[str, int]]:
    """Gives `sat` with inputs, `unsat`, `unknown`, or `trivial` if ranges alone settle it.

    The limit counts steps and not time, so results repeat.
    """
    encoding = Encoding(program)
    if encoding.differs == FALSE:
        return "trivial", {}
    inputs = list(encoding.inputs.values())
    names = " ".join(f"x{index}" for index in range(len(inputs)))
    for theory, factor in THEORIES:
        if theory is BitVectors and gate_count(encoding.differs) > MOST_GATES:
            break
        script = theory(encoding.differs, inputs).script
        script += f"\n(check-sat-using (then simplify smt))\n(get-value ({names}))\n"
        command = [z3, "-in", ARITHMETIC, f"rlimit={rlimit * factor}"]
        done = subprocess.run(command, input=script, text=True, capture_output=True, check=False)
        answer, _, model = done.stdout.partition("\n")
        if answer == "sat":
            literals = re.findall(r"\(x\d+\s+(\(- \d+|[#\w]+)", model)
            return answer, dict(zip(encoding.inputs, map(parse, literals, map(width, inputs))))
        if answer == "unsat":
            return answer, {}
        if answer != "unknown" and not re.search("canceled|resource limit", answer):
            raise RuntimeError(f"Z3 did not read {program.name}: {done.stdout}{done.stderr}")
    return "unknown", {}


def parse(literal: str, bits: int) -> int:
    if not literal.startswith("#"):
        return int(literal.replace("(- ", "-"))
    value = int("0" + literal[1:], 0)
    return value - (value >> (bits - 1) << bits)
