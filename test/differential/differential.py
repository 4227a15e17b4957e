#!/usr/bin/env python3
"""Checks widthlint against the compiler and against Z3, on random index programs.

A program with no finding at `--level low` must give the same offsets in narrow and in 128-bit
arithmetic at every input, and each witness must give different ones.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import oracle
from analysis import Finding, Verdict, analyze
from generator.families import FAMILIES, ROTATION, generate
from language.source import Source
from language.statements import Program
from twins import Inputs, Twins, build

HERE = Path(__file__).resolve().parent
PROGRAMS_PER_BATCH = 250
POSITIONS = ("iteration of ", "blockIdx.", "threadIdx.", "blockDim.", "gridDim.")
FAILURES = ("wrong proofs", "false witnesses", "gaps", "wrong encodings")
COLUMNS = ("programs", "silent", "witness", "undecided", "other entry", "not run", *FAILURES[:3])


@dataclass
class Case:
    """One program, what widthlint said of it, and the means to check that."""

    index: int
    program: Program
    source: Source
    verdict: Verdict
    twins: Twins
    counts: Counter[str]

    def fail(self, failure: str, problem: str, inputs: Inputs) -> None:
        self.counts[failure] += 1
        print(f"{self.program.name} ({self.program.family}): {problem}")
        print("  at " + ", ".join(f"{name} = {value}" for name, value in inputs.items()))
        for offset, (file, line) in enumerate(self.source.lines):
            print(f"  {offset:3} part{file}: {line}")

    def check(self, options: argparse.Namespace) -> None:
        findings = self.verdict.findings
        witnessed = [each for each in findings if "witness" in each]
        rest = "other entry" if self.verdict.has_other_entry else "silent"
        answer = "witness" if witnessed else "undecided" if findings else rest
        self.counts.update(["programs", answer])
        if self.verdict.gaps:
            self.fail("gaps", f"ordinary code gives a gap: {self.verdict.gaps[0]}", {})
        if answer == "silent":
            self.check_silence(options)
        breaking = [inputs for inputs in map(self.check_witness, witnessed) if inputs]
        if breaking and int(self.program.name[1:]) % options.controls == 0:
            self.check_oracles(options, breaking[0])

    def check_oracles(self, options: argparse.Namespace, breaking: Inputs) -> None:
        """Neither is told the inputs that break this program."""
        answer, _ = self.solve(options)
        self.counts.update(["bad", f"bad {answer}"])
        self.counts["bad searched"] += bool(self.twins.search(self.index))
        if answer in ("unsat", "trivial"):
            self.fail("wrong encodings", "Z3 proves it safe, but a sink differs", breaking)

    def solve(self, options: argparse.Namespace) -> tuple[str, Inputs]:
        answer, inputs = oracle.solve(options.z3, self.program, options.rlimit)
        is_refuted = answer == "sat" and not self.twins.differs(self.index, inputs)
        return "unconfirmed" if is_refuted else answer, inputs

    def check_silence(self, options: argparse.Namespace) -> None:
        answer, inputs = self.solve(options)
        self.counts[f"silent {answer}"] += 1
        breaking = inputs if answer == "sat" else self.twins.search(self.index)
        if breaking:
            self.fail("wrong proofs", "silent, but a sink differs", breaking)

    def check_witness(self, finding: Finding) -> Inputs:
        """Gives its inputs, if they make a sink differ within the assumptions."""
        witness = finding["witness"]
        # `#2` tells the coordinates of two launches apart.
        inputs = {
            name.split("#")[0].replace("->", "."): int(value)
            for name, value in witness["inputs"].items()
        }
        # No input need lead to a value that widthlint did not follow.
        if any(not name.startswith(POSITIONS) for name in inputs.keys() - self.program.inputs):
            self.counts["not run"] += 1
            return {}
        self.counts["witnesses"] += 1
        if self.twins.confirms(self.index, inputs, finding):
            return inputs if self.twins.differs(self.index, inputs) else {}
        problem = (
            f"line {finding['sink']} should give {witness['actual']} for {witness['intended']}"
        )
        self.fail("false witnesses", f"{problem} ({finding['message']})", inputs)
        return {}


def check_batch(
    options: argparse.Namespace, seeds: range, folder: Path, counts: dict[str, Counter[str]]
) -> None:
    families = options.family or ROTATION
    programs = [generate(seed, families[seed % len(families)]) for seed in seeds]
    sources = [Source(each) for each in programs]
    verdicts = analyze(options.widthlint, sources, folder / f"from-{seeds[0]}")
    command = [build(options.compiler, programs, sources, folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        twins = Twins(run, programs)
        for index, (program, source, verdict) in enumerate(zip(programs, sources, verdicts)):
            Case(index, program, source, verdict, twins, counts[program.family]).check(options)


def summarize(counts: dict[str, Counter[str]], total: Counter[str]) -> None:
    print(" " * 10, *COLUMNS, sep="  ")
    for family, row in [*sorted(counts.items()), ("all", total)]:
        print(f"{family:10}", *(f"{row[key]:{len(key)}}" for key in COLUMNS), sep="  ")
    print()
    for key, name in ("silent", "silent programs"), ("bad", "controls known to be bad"):
        print(
            f"Z3 on {total[key]} {name}: {total[f'{key} sat']} broken,"
            f" {total[f'{key} unsat']} proved safe, {total[f'{key} trivial']} safe by ranges,"
            f" {total[f'{key} unknown']} unknown,"
            f" {total[f'{key} unconfirmed']} models unconfirmed"
        )
    print(f"the random search broke {total['bad searched']} of those controls")
    print(f"{total['witnesses']} witnesses run; " + ", ".join(f"{total[f]} {f}" for f in FAILURES))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's number")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="only these")
    parser.add_argument("--rlimit", type=int, default=200_000, help="Z3's steps for one program")
    parser.add_argument(
        "--controls", type=int, default=1, metavar="N", help="try to break one in N bad programs"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the sources")
    parser.add_argument("--widthlint", default=str(HERE.parents[1] / "build/bin/widthlint"))
    parser.add_argument("--compiler", default="clang++-22")
    parser.add_argument("--z3", default="z3")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.count)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        for first in range(0, len(seeds), PROGRAMS_PER_BATCH):
            check_batch(options, seeds[first : first + PROGRAMS_PER_BATCH], folder, counts)
    total = sum(counts.values(), Counter())
    summarize(counts, total)
    return int(any(total[each] for each in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
