"""Runs widthlint on a batch of programs, and sorts what it says by program."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from language.source import TYPE_ALIASES, Source

Finding = dict[str, Any]
STANDARD_HEADERS = {
    "std::array": "array",
    "std::vector": "vector",
    "std::pair": "utility",
    "std::tuple": "tuple",
    "std::optional": "optional",
    "abort(": "stdlib.h",
}


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)  # `sink` is a line of the program.
    gaps: list[str] = field(default_factory=list)
    # A finding starts from a function inside the program, whose parameters cannot be set in a run.
    has_other_entry: bool = False


def write_files(sources: list[Source], folder: Path) -> dict[tuple[str, int], tuple[int, int]]:
    """Gives the program, and the line within it, for each line of each file."""
    files: dict[int, list[tuple[str, tuple[int, int] | None]]] = {}
    for index, source in enumerate(sources):
        for file in sorted({file for file, _ in source.lines}):
            lines = [(text, (index, at)) for at, (f, text) in enumerate(source.lines) if f == file]
            opening = f"namespace {source.namespace} {{"
            files.setdefault(file, []).extend([(opening, None), *lines, ("}", None)])
    folder.mkdir(parents=True)
    (folder / "shapes.h").write_text(TYPE_ALIASES + "".join(each.structs() for each in sources))
    places = {}
    for file, lines in files.items():
        name, code = f"part{file}.cu", "".join(f"{text}\n" for text, _ in lines)
        includes = [f"#include <{h}>\n" for word, h in STANDARD_HEADERS.items() if word in code]
        (folder / name).write_text("".join([*includes, '#include "shapes.h"\n', code]))
        for number, (_, place) in enumerate(lines, len(includes) + 2):
            if place:
                places[name, number] = place
    return places


def analyze(widthlint: str, sources: list[Source], folder: Path) -> list[Verdict]:
    places = write_files(sources, folder)
    command = [widthlint, "check", ".", "--level=low", "--format=json", "--no-cache", "-j1"]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"widthlint ended with status {done.returncode}; --keep saves its input")
    report = json.loads(done.stdout)

    verdicts = [Verdict() for _ in sources]
    for gap in (gap for file in report["files"] for gap in file["gaps"]):
        index, _ = places.get((gap["file"], gap["line"]), (0, 0))
        verdicts[index].gaps.append("{file}:{line}: {reason}".format(**gap))
    for finding in report["findings"]:
        # Device limits and zero divisors are the same in both arithmetics.
        if re.search("device's limit|can be 0", finding["message"]):
            continue
        # Such a finding needs a caller outside the program, and says that those inside are safe.
        if any(each["id"] == "guarded-by-callers" for each in finding["reasons"]):
            continue
        last, entry = finding["trace"][-1], finding["entry"]
        index, sink = places[last["file"], last["line"]]
        if places[entry["file"], entry["line"]][1] == sources[index].entry_line:
            verdicts[index].findings.append({**finding, "sink": sink})
        else:
            verdicts[index].has_other_entry = True
    return verdicts
