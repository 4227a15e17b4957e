"""Compiles the twins of a batch of programs, and runs them. See runner.cpp."""

from __future__ import annotations

import subprocess
from pathlib import Path

from analysis import Finding
from language.source import TYPE_ALIASES, Source
from language.statements import Program
from language.twin import ANY_LINE, Twin

HERE = Path(__file__).resolve().parent
SINK, SIDE, BRANCH, ENDLESS = range(4)  # `Seen` in runtime.h.

Inputs = dict[str, int]


def build(compiler: str, programs: list[Program], sources: list[Source], folder: Path) -> Path:
    def listed(numbers: list[int]) -> str:
        return f"{len(numbers)}, {{{', '.join(map(str, numbers))}}}"

    lines = ['#include "runtime.h"', TYPE_ALIASES]
    lines += [Twin(*each).text() for each in zip(programs, sources)]
    lines.append("const Program kPrograms[] = {")
    lines += [
        f"{{{each.name}::start, {listed([*each.inputs.values()])}, {listed(sorted(each.limits))}}},"
        for each in programs
    ]
    (folder / "twins.cpp").write_text("\n".join(lines) + "};\n")
    command = [compiler, "-std=c++20", "-fwrapv", "-w", f"-I{HERE}"]
    if not (folder / "runner.o").exists():
        subprocess.run([*command, "-O1", "-c", str(HERE / "runner.cpp")], cwd=folder, check=True)
    subprocess.run([*command, "runner.o", "twins.cpp", "-o", "runner"], cwd=folder, check=True)
    return folder / "runner"


class Twins:
    def __init__(self, runner: subprocess.Popen[str], programs: list[Program]) -> None:
        self.runner = runner
        self.programs = programs

    def ask(self, request: str, index: int, inputs: Inputs | None = None) -> list[str]:
        names = self.programs[index].inputs if inputs is not None else []
        numbers = (inputs.get(name, 1) for name in names)
        print(request, index, *numbers, file=self.runner.stdin, flush=True)
        answer = self.runner.stdout.readline()
        if not answer:
            raise RuntimeError(f"the twin of {self.programs[index].name} crashed")
        return answer.split()

    def search(self, index: int) -> Inputs:
        """Inputs at which a sink differs, if it finds any."""
        return dict(zip(self.programs[index].inputs, map(int, self.ask("search", index))))

    def differs(self, index: int, inputs: Inputs) -> bool:
        return self.ask("differs", index, inputs) == ["1"]

    def confirms(self, index: int, inputs: Inputs, finding: Finding) -> bool:
        """Whether a run shows the witness's two values at its sink."""
        intended, actual = (int(finding["witness"][key]) for key in ("intended", "actual"))
        has_parted = has_differed = False
        for sight in self.ask("replay", index, inputs):
            kind, line, ideal, narrow = map(int, sight.split(":"))
            # The twin follows the narrow path. Once the ideal one has left it, only `actual` is
            # known.
            is_there = line in (finding["sink"], ANY_LINE)
            if is_there and narrow == actual and (ideal == intended or has_parted):
                return True
            has_parted |= kind in (SINK, BRANCH) and {ideal, narrow} == {0, 1}
            has_differed |= kind == SINK and ideal != narrow
            if kind == ENDLESS:  # An earlier wrap keeps the run from getting there.
                return has_differed
        return False
