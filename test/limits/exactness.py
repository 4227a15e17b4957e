#!/usr/bin/env python3
"""Runs generated programs at the limit that widthlint gives, and at sizes below it."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from programs import Program, Writer  # noqa: E402

HERE = Path(__file__).resolve().parent
PROGRAMS_PER_FILE = 50
LARGEST_RUN = 70_000


def run(command: list[str], folder: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} exits with {done.returncode}:\n{done.stderr}")
    return done.stdout


def limits_of(programs: list[Program], folder: str, widthlint: str) -> dict[str, dict]:
    """Each program has sizes of its own, so each has a folder with a configuration."""
    for program in programs:
        own = Path(folder, program.name)
        own.mkdir()
        (own / "program.cu").write_text(
            "#include <climits>\n#include <cstdint>\n" + program.source()
        )
        (own / ".widthlint.yaml").write_text(f"shapes: {{h: {program.heads}, d: {program.depth}}}")
    report = json.loads(
        run([widthlint, "limits", "--no-cache", "--grow=n", "--format=json"], folder)
    )
    return {row["entry"]: row for row in report["limits"]}


def trials_of(row: dict, seed: str) -> list[tuple[int, bool]]:
    """Sizes, and whether each must fail. With a gap, only the failure is promised."""
    first = int(row["first_failing"] or 1 << 40)
    below = min(first - 1, LARGEST_RUN)
    trials = [(first, True)] if first <= LARGEST_RUN else []
    if below > 0 and "gaps" not in row:
        others = [random.Random(seed + str(k)).randint(1, min(below, 20_000)) for k in range(3)]
        trials += [(size, False) for size in {below, max(below // 192 * 192, 1), *others}]
    return trials


def check(seeds: range, args: argparse.Namespace) -> Counter[str]:
    programs = [Writer(seed).write() for seed in seeds]
    with tempfile.TemporaryDirectory() as folder:
        rows = limits_of(programs, folder, args.widthlint)
        trials = [
            (each, *trial) for each in programs for trial in trials_of(rows[each.name], each.name)
        ]
        source = f'#include "{HERE}/Inputs/harness.h"\n'
        for space, is_ideal in (("real", False), ("ideal", True)):
            source += (
                f"namespace {space} {{\n{''.join(each.on_cpu(is_ideal) for each in programs)}}}\n"
            )
        calls = [
            f"compare(real::{each.name}, ideal::{each.name}, {size}, {each.heads}, {each.depth});"
            for each, size, _ in trials
        ]
        Path(folder, "main.cpp").write_text(source + "int main() {\n" + "\n".join(calls) + "\n}\n")
        run([args.compiler, "-std=c++20", "-O1", "-w", "-fwrapv", "main.cpp"], folder)
        outcomes = run(["./a.out"], folder).split()
    counts = Counter(programs=len(programs))
    for row in rows.values():
        counts["gap" if "gaps" in row else "limit" if row["first_failing"] else "none"] += 1
    for (program, size, must_fail), outcome in zip(trials, outcomes, strict=True):
        counts["failing" if must_fail else "right"] += 1
        if must_fail != (outcome == "1"):
            counts["wrong"] += 1
            print(f"n = {size} {'is right' if must_fail else 'fails'}: {rows[program.name]}")
            print(program.source())
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's number")
    parser.add_argument("--widthlint", default=str(HERE.parents[1] / "build/bin/widthlint"))
    parser.add_argument("--compiler", default="clang++-22")
    args = parser.parse_args()
    end = args.seed + args.count
    total: Counter[str] = Counter()
    for first in range(args.seed, end, PROGRAMS_PER_FILE):
        total += check(range(first, min(first + PROGRAMS_PER_FILE, end)), args)
    print(
        f"{total['programs']} programs: {total['limit']} with an exact limit, {total['none']} with "
        f"none, {total['gap']} with a gap\nruns: {total['failing']} that must fail, "
        f"{total['right']} that must be right\n{total['wrong']} wrong"
    )
    return 1 if total["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
