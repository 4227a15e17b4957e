#!/usr/bin/env python3
"""Checks that edits which repair nothing remove no finding.

Each file is analyzed as it is and after the edits. A finding is kept if some finding still blames
one of its tokens. Without files, it takes every test that runs `expect-findings` on itself.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import callers
import rewrites
import tokens
from tokens import Places, Text

HERE = Path(__file__).resolve().parent
SUFFIXES = (".c", ".cpp", ".cu", ".hip", ".cl", ".py")
# The edits of a group are made together, in this order, to save runs. The first group may lower a
# level; after the second, what was shown by default must still be.
MAY_LOWER = ("rename", "test")
GROUPS = (MAY_LOWER, ("caller", "launches", "reorder", "reformat"))


@dataclass
class Finding:
    description: str
    is_low: bool
    blamed: set[int]  # The tokens of its place and of its narrow steps.
    steps: set[int]
    entry: set[int]


@dataclass
class Result:
    findings: list[Finding]
    errors: int


class Subject:
    def __init__(self, path: Path, options: argparse.Namespace, folder: Path) -> None:
        self.path, self.options, self.folder = path, options, folder
        self.is_python = path.suffix == ".py"
        self.name = f"subject{path.suffix}"
        source = path.read_text()
        flags = re.search(r"RUN: expect-findings .*%s( -- .*)", source)
        self.flags = flags[1].split() if flags else []
        self.text = tokens.read(source, self.is_python)
        self.before = self.analyze("original", self.text, "")

    def analyze(self, label: str, text: Text, test: str) -> Result:
        folder = self.folder / label
        (folder / "tests").mkdir(parents=True)
        files = {self.name: tokens.spelled(text)}
        if test:
            files[f"tests/test_{self.name}"] = test
        for name, source in files.items():
            (folder / name).write_text(source)
        if self.options.config:
            shutil.copy(self.options.config, folder / ".widthlint.yaml")
        command = [self.options.widthlint, "check", "--level=low", "--format=json", "-j1"]
        command += ["--no-cache", *files, *self.flags]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{self.path}, {label}: widthlint ended with status {done.returncode}")
        report, places = json.loads(done.stdout), Places(text)
        subject, *tests = report["files"]
        errors = subject.get("compiler_errors", 0)
        errors += sum(gap["file"] == each["path"] for each in tests for gap in each["gaps"])
        return Result([self.locate(each, places) for each in report["findings"]], errors)

    def locate(self, finding: dict[str, Any], places: Places) -> Finding:
        def origins(*sites: dict[str, Any]) -> set[int]:
            return set().union(*(places.origins(s) for s in sites if s["file"] == self.name))

        trace = finding["trace"]
        return Finding(
            "{line}: {level} {check} in {function}".format(**finding),
            finding["level"] == "low",
            blamed=origins(finding, *(step for step in trace if step["narrow"])),
            steps=origins(finding, *trace),
            entry=origins(finding["entry"]),
        )

    def edit(self, edits: tuple[str, ...], counts: Counter[str]) -> tuple[Text, str]:
        entries = set().union(*(each.entry for each in self.before.findings))
        steps = set().union(*(each.steps for each in self.before.findings))
        text, test, is_python = self.text, "", self.is_python
        for edit in edits:
            earlier = text
            if edit == "test":
                test = callers.test_for(text, is_python, self.name, steps)
            elif edit == "caller":
                text = callers.add_safe_callers(text, is_python, entries)
            elif edit == "launches":
                text = callers.add_many_launches(text, is_python, entries, steps)
            else:
                text = getattr(rewrites, edit)(text, is_python)
            counts[edit] += text != earlier or (edit == "test" and bool(test))
        return text, test

    def problems(self, edits: tuple[str, ...], counts: Counter[str]) -> list[str]:
        label = "+".join(edits)
        after = self.analyze(label, *self.edit(edits, counts))
        problems = []
        if after.errors > self.before.errors:
            problems.append(f"{self.path}: {label} brings code that cannot be read")
        for finding in self.before.findings:
            heirs = [each for each in after.findings if each.blamed & finding.blamed]
            is_hidden = not finding.is_low and all(each.is_low for each in heirs)
            if finding.blamed and (not heirs or (is_hidden and edits[0] not in MAY_LOWER)):
                fate = "low" if heirs else "lost"
                problems.append(f"{self.path}:{finding.description} is {fate} after {label}")
        return problems

    def check(self, counts: Counter[str]) -> list[str]:
        problems = []
        for group in GROUPS:
            together = self.problems(group, counts)
            alone = []
            if together or self.options.each:
                alone = [each for edit in group for each in self.problems((edit,), Counter())]
            problems += alone or together
        return problems


def test_programs() -> list[Path]:
    runs_on_itself = re.compile(r"RUN: expect-findings (--level\S+ )?%s( -- [^%]*)?$", re.MULTILINE)
    paths = (each for each in sorted(HERE.parent.rglob("*")) if each.suffix in SUFFIXES)
    return [each for each in paths if runs_on_itself.search(each.read_text(errors="replace"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--each", action="store_true", help="also make each edit by itself")
    parser.add_argument(
        "--part", default="1/1", metavar="I/N", help="every N-th file, from the I-th"
    )
    parser.add_argument("--config", type=Path, help="a .widthlint.yaml for all files")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the edits")
    parser.add_argument("--widthlint", default=str(HERE.parents[1] / "build/bin/widthlint"))
    options = parser.parse_args()

    first, stride = map(int, options.part.split("/"))
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number, path in enumerate((options.files or test_programs())[first - 1 :: stride]):
            subject = Subject(
                path, options, (options.keep or Path(scratch)) / f"{number}-{path.stem}"
            )
            problems = subject.check(counts) if subject.before.findings else []
            counts.update(files=1, findings=len(subject.before.findings), problems=len(problems))
            for problem in problems:
                print(problem, flush=True)
    edits = ", ".join(f"{edit} {counts[edit]}" for group in GROUPS for edit in group)
    print(f"files changed by each edit: {edits}")
    print(
        f"{counts['findings']} findings in {counts['files']} files; {counts['problems']} problems"
    )
    return int(counts["problems"] > 0)


if __name__ == "__main__":
    sys.exit(main())
