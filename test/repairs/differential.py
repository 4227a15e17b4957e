#!/usr/bin/env python3
"""Repairs generated programs, runs them before and after, and fails if a right result changed."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from programs import Program, Writer, source_of, twins_of  # noqa: E402

HERE = Path(__file__).resolve().parent
PROGRAMS_PER_FILE = 50


def run(command: list[str], folder: Path, statuses: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode not in statuses:
        raise SystemExit(f"{' '.join(command)} exits with {done.returncode}:\n{done.stderr}")
    if "was not made" in done.stderr:
        raise SystemExit(f"a fix that was offered does not compile:\n{done.stderr}")
    return done.stdout


def text_of(program: Program, source: str) -> str:
    helpers = re.findall(rf"^(?:static|struct).* {program.name}_.*\n", source, re.M)
    body = re.search(rf"^void {program.name}\(.*?^}}\n", source, re.M | re.S)
    assert body
    return "".join(helpers) + body[0]


def check(seeds: range, args: argparse.Namespace) -> tuple[Counter[str], list[str]]:
    programs = [Writer(seed).write() for seed in seeds]
    before = source_of(programs)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "project").mkdir()
        for target in (folder, folder / "project"):
            shutil.copy(HERE / "Inputs/uses.h", target)
        (folder / "project/after.cpp").write_text(before)
        fix = [args.widthlint, "check", "--no-cache", "--level=low", "--fix", "--format=json"]
        report = json.loads(run([*fix, "after.cpp"], folder / "project", (0, 1)))
        after = (folder / "project/after.cpp").read_text()
        left = {re.sub("_.*", "", finding["function"]) for finding in report["findings"]}
        (folder / "before.cpp").write_text(before)
        (folder / "after.cpp").write_text(after)
        (folder / "ideal.cpp").write_text(twins_of(programs))
        (folder / "programs.inc").write_text(
            "".join(f"COMPARE({each.name}, {int(each.name not in left)})\n" for each in programs)
        )
        harness = str(HERE / "Inputs/harness.cpp")
        shutil.copy(harness, folder)
        run([args.compiler, "-std=c++20", "-w", "-fwrapv", "harness.cpp"], folder)
        lines = run(["./a.out"], folder).splitlines()
    counts: Counter[str] = Counter()
    failures = []
    for program, line in zip(programs, lines, strict=True):
        _, kept, same, lifted, *failure = line.split(maxsplit=4)
        old, new = text_of(program, before), text_of(program, after)
        counts["programs"] += 1
        if old == new:
            continue
        counts.update(edited=1, complete=program.name not in left)
        counts.update(addresses=int(kept), uses=int(same), lifted=int(lifted))
        if failure:
            failures.append(f"{program.name}: {failure[0]}\n{old}{new}")
    return counts, failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=5000, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the first program's number")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--widthlint", default=str(HERE.parents[1] / "build/bin/widthlint"))
    parser.add_argument("--compiler", default="clang++-22")
    args = parser.parse_args()
    end = args.seed + args.count
    batches = [
        range(first, min(first + PROGRAMS_PER_FILE, end))
        for first in range(args.seed, end, PROGRAMS_PER_FILE)
    ]
    total: Counter[str] = Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        for counts, failures in pool.map(lambda seeds: check(seeds, args), batches):
            total += counts + Counter(failures=len(failures))
            print("".join(failures), end="", flush=True)
    print(
        f"{total['programs']} programs: {total['edited']} edited, {total['complete']} of them with "
        f"no finding left\nruns: {total['addresses']} that were right, {total['uses']} of them "
        f"compared in every use, {total['lifted']} that wrapped and must be right now\n"
        f"{total['failures']} failures"
    )
    return 1 if total["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
