#!/usr/bin/env python3
"""Checks widthlint against the compiler, on random index programs.

A program with no finding at `--level low` must give the same offsets in narrow and in 128-bit
arithmetic at every input tried, and each witness must give different ones.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from expressions import TYPE_ALIASES
from programs import Program, generate

HERE = Path(__file__).resolve().parent
PROGRAMS_PER_FILE = 250
SINK, SIDE, GUARD, BRANCH, ENDLESS = range(5)  # `Seen` in runtime.h.

Finding = dict[str, Any]


def analyze(widthlint: str, programs: list[Program], folder: Path) -> list[list[Finding]]:
    """Each program's findings, with `sink` set to the line within that program."""
    lines = TYPE_ALIASES.splitlines()
    places: dict[int, tuple[int, int]] = {}
    for index, program in enumerate(programs):
        for offset, line in enumerate(program.source):
            lines.append(line)
            places[len(lines)] = (index, offset)
    (folder / "programs.cu").write_text("\n".join(lines) + "\n")
    command = [widthlint, "check", "programs.cu", "--level=low", "--format=json", "--no-cache"]
    done = subprocess.run([*command, "--strict"], cwd=folder, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"widthlint did not analyze all of {programs[0].name} to {programs[-1].name}")

    findings: list[list[Finding]] = [[] for _ in programs]
    for finding in json.loads(done.stdout)["findings"]:
        index, sink = places[finding["trace"][-1]["line"]]
        # A helper that nothing reaches is analyzed with free parameters, and is never run.
        is_reached = f" {programs[index].name}(" in lines[finding["entry"]["line"] - 1]
        # Device limits and zero divisors are the same in both arithmetics.
        is_about_a_wrap = not any(
            words in finding["message"] for words in ("device's limit", "can be 0")
        )
        if is_reached and is_about_a_wrap:
            findings[index].append({**finding, "sink": sink})
    return findings


def build(compiler: str, programs: list[Program], folder: Path) -> Path:
    def listed(numbers: list[int]) -> str:
        return f"{len(numbers)}, {{{', '.join(map(str, numbers))}}}"

    lines = ['#include "runtime.h"', TYPE_ALIASES]
    lines += [line for program in programs for line in program.twin]
    lines.append("const Program kPrograms[] = {")
    lines += [
        f"{{{each.name}, {listed(list(each.inputs.values()))}, {listed(sorted(each.limits))}}},"
        for each in programs
    ]
    (folder / "twins.cpp").write_text("\n".join(lines) + "};\n")
    command = [compiler, "-std=c++20", "-fwrapv", "-w", f"-I{HERE}"]
    if not (folder / "runner.o").exists():
        subprocess.run([*command, "-O1", "-c", str(HERE / "runner.cpp")], cwd=folder, check=True)
    subprocess.run([*command, "runner.o", "twins.cpp", "-o", "runner"], cwd=folder, check=True)
    return folder / "runner"


def is_confirmed(finding: Finding, replay: str) -> bool:
    """Whether the run showed the witness's two values at its sink."""
    intended, actual = (int(finding["witness"][key]) for key in ("intended", "actual"))
    has_parted = has_differed = False
    for sight in replay.split():
        kind, line, ideal, narrow = map(int, sight.split(":"))
        # The twin follows the narrow path. Once the ideal one has left it, only `actual` is known.
        if (line, narrow) == (finding["sink"], actual) and (ideal == intended or has_parted):
            return True
        has_parted |= kind in (SINK, BRANCH) and {ideal, narrow} == {0, 1}
        has_differed |= kind == SINK and ideal != narrow
        if kind == ENDLESS:  # An earlier wrap keeps the run from getting there.
            return has_differed
    return False


def report(program: Program, problem: str, inputs: dict[str, Any]) -> None:
    print(f"{program.name}: {problem}")
    print("  at " + ", ".join(f"{name} = {value}" for name, value in inputs.items()))
    for offset, line in enumerate(program.source):
        print(f"  {offset:3} {line}")


def check(options: argparse.Namespace, seeds: range, folder: Path) -> Counter[str]:
    programs = [generate(seed) for seed in seeds]
    findings = analyze(options.widthlint, programs, folder)
    witnessed = [[each for each in found if "witness" in each] for found in findings]
    requests = []
    for index, program in enumerate(programs):
        requests.append(f"search {index}")
        for finding in witnessed[index]:
            inputs = (str(finding["witness"]["inputs"].get(name, 1)) for name in program.inputs)
            requests.append(f"replay {index} {' '.join(inputs)}")
    runner = build(options.compiler, programs, folder)
    answers = iter(
        subprocess.check_output([runner], input="\n".join(requests), text=True).splitlines()
    )

    counts = Counter(programs=len(programs))
    for index, program in enumerate(programs):
        breaking = next(answers).split()
        counts["silent" if not findings[index] else "broken" if witnessed[index] else "open"] += 1
        counts["rediscovered"] += bool(breaking and witnessed[index])
        if breaking and not findings[index]:
            counts["wrong proofs"] += 1
            report(program, "silent, but a sink differs", dict(zip(program.inputs, breaking)))
        for finding in witnessed[index]:
            witness, replay = finding["witness"], next(answers)
            # Such a witness starts inside a loop, from a value that no input need lead to.
            if program.unfollowed & {name.split("#")[0] for name in witness["inputs"]}:
                counts["unfollowed"] += 1
                continue
            counts["witnesses"] += 1
            if not is_confirmed(finding, replay):
                counts["false witnesses"] += 1
                problem = (
                    f"line {finding['sink']} should give {witness['actual']} for"
                    f" {witness['intended']} ({finding['message']}); the run saw:{replay[:400]}"
                )
                report(program, problem, witness["inputs"])
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's number")
    parser.add_argument("--widthlint", default=str(HERE.parents[1] / "build/bin/widthlint"))
    parser.add_argument("--compiler", default="clang++-22")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.count)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for first in range(0, len(seeds), PROGRAMS_PER_FILE):
            counts += check(options, seeds[first : first + PROGRAMS_PER_FILE], Path(folder))
    print(
        f"{counts['programs']} programs: {counts['silent']} silent, {counts['broken']} with a"
        f" witness, {counts['open']} undecided\n"
        f"the search for breaking inputs also broke {counts['rediscovered']} of those"
        f" {counts['broken']}\n"
        f"{counts['wrong proofs']} wrong proofs; {counts['false witnesses']} false witnesses"
        f" of {counts['witnesses']}\n"
        f"{counts['unfollowed']} more witnesses assume a loop variable's value, and were not run"
    )
    return int(counts["wrong proofs"] + counts["false witnesses"] > 0)


if __name__ == "__main__":
    sys.exit(main())
