"""Answers one request of driver/probe/entry/Entries.cpp, from a JSON file into another."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import sparse
from .._trial import Trial
from ..launcher import BuildError, build, is_cuda_file
from . import native_entry, python_entry
from .draft import Draft, drafts_for
from .emit import test_for
from .model import Entry, Finding, Unavailable
from .render import Source, apply_name, source_from_user, source_of
from .verdict import Case, Judge, Verdict

Json = dict[str, Any]


class _Job:
    """One finding, with its entry as a bundle stored it or as the checkout has it."""

    def __init__(self, request: Json, index: int) -> None:
        self.request, self.root = request, Path.cwd().resolve()
        self.finding = Finding(request["report"]["findings"][index])
        stored = request["plans"][index] if request["plans"] else {}
        if "unavailable" in stored:
            raise Unavailable(stored["unavailable"])
        self.settings = {**stored.get("settings", {}), **request["settings"]}
        self.call: str | None = request["call"] or stored.get("call")
        if facts := request["facts"][index]:
            self.finding.limit, self.finding.is_undefined = int(facts["limit"]), facts["undefined"]
        self.finding.set_sizes({name: int(value) for name, value in self.settings.items()})
        self.entry = Entry.from_json(stored["entry"]) if stored else self._read_entry()
        self.plan = {"entry": asdict(self.entry), "settings": self.settings, "call": self.call}

        self.size = int(self.settings["n"]) if "n" in self.settings else None
        self.given: Source | None = None
        self.drafts: list[Draft] = []
        if self.call and (text := apply_name(self.entry, self.call)):
            self.given, follows_witness = source_from_user(text, self.entry, self.finding)
            self.finding.is_set |= self.size is not None
            if follows_witness:
                self.size = self.size or self.finding.growing_size
        elif self.entry.needs_call:
            raise Unavailable(f"{self.entry.needs_call}; give the call with --call")
        elif not self.finding.has_breaking_call:
            raise Unavailable("the finding has no breaking call; give one with --call")
        else:
            self.drafts = drafts_for(self.entry, self.finding)

    def _read_entry(self) -> Entry:
        finding = self.finding
        if finding.check == "width-abi-mismatch":
            raise Unavailable("a mismatch of layouts has no entry point")
        if finding.entry_file.endswith(".py"):
            return python_entry.read_entry(self.root, finding.entry_file, finding.entry_line)
        return native_entry.read_entry(self.root, finding, self.request["flags"])

    def trial(self) -> Trial:
        entry, finding = self.entry, self.finding
        is_launcher = entry.language == "launcher"
        return Trial(
            "",
            paths=[str(self.root / entry.import_root)] if entry.import_root else [],
            device="cpu" if is_launcher and not is_cuda_file(entry.file) else "cuda",
            uses_torch=not is_launcher,
            seed=int(self.request["seed"]),
            seconds=self.request["seconds"],
            tuning={
                name: value
                for name, value in finding.inputs.items()
                if finding.kinds.get(name) == "tunable" and finding.file.endswith(".py")
            },
            profile=not is_launcher and not finding.file.endswith(".py"),
        )

    def run(self, folder: str, libraries: dict[str, str]) -> Verdict:
        entry, trial = self.entry, self.trial()
        if trial.device == "cuda" and (not self.request["may_use_gpu"] or not sparse.gpu_name()):
            raise Unavailable("it needs a GPU")
        library = None
        if entry.language == "launcher":
            key = f"{entry.file} {entry.callee}"
            if key not in libraries:
                own = tempfile.mkdtemp(dir=folder)
                libraries[key] = build(entry.file, entry.callee or "", entry.flags, own)
            library = libraries[key]
        judge = Judge(entry, self.finding, trial, library, Path(folder))
        verdict = judge.attempt(self.given, self.size) if self.given else judge.best_of(self.drafts)
        recorded = self.request["report"].get("sources", {}).get(entry.file)
        if verdict.fitted and verdict.fitted.module_sha256 not in (None, recorded) and recorded:
            raise Unavailable(f"Python imports another version of it, {verdict.fitted.module_file}")
        return verdict

    def untried_case(self) -> Case | None:
        """Without a run, only the witness can give the size."""
        draft = next((draft for draft in self.drafts if draft.size), None)
        size = draft.size if draft else self.size
        source = source_of(self.entry, draft) if draft else self.given
        return Case(source, draft, self.trial(), size - 1, size, True) if source and size else None

    def test(self, case: Case | None) -> Json:
        if not case or not self.request["emit"]:
            return {}
        folder = Path(self.request["emit"]).resolve()
        return {"test": test_for(self.entry, self.finding, case, folder, self.root)}


def _describe(verdict: Verdict, job: _Job) -> Json:
    case, on_gpu = verdict.case, verdict.case.trial.device == "cuda"
    call = (
        " ".join("; ".join(case.source.statements).split()).replace("( ", "(").replace(", )", ")")
    )
    arguments = case.draft.arguments if case.draft else ()
    tensors = [argument.parameter.name for argument in arguments if argument.shape is not None]
    names = {f"tensor {number}": f"'{name}'" for number, name in enumerate(tensors, 1)}

    def named(text: str) -> str:
        return re.sub(r"\btensor \d+", lambda found: names.get(found[0], found[0]), text)

    software = verdict.fitted.software if verdict.fitted else []
    return {
        "verdict": verdict.verdict,
        "summary": named(verdict.summary),
        "notes": [
            "call: " + call.replace("data.", "").replace("return ", ""),
            *map(named, verdict.notes),
        ],
        "device": "gpu" if on_gpu else "cpu",
        "entry": job.entry.name,
        "call": case.source.function(),
        "size": str(case.size),
        "control": str(case.control),
        "outcome": verdict.outcomes[-1].kind,
        "method": case.trial.method,
        "memory": "real" if case.trial.real_memory else "sparse",
        "provenance": {
            "device_name": sparse.gpu_name() if on_gpu else "cpu",
            "compiler": ", ".join(software) or ("nvcc" if on_gpu else "c++"),
            "seed": str(case.trial.seed),
            "bytes_mapped": verdict.peak_bytes,
        },
    }


def _answer(request: Json, index: int, folder: str, libraries: dict[str, str]) -> Json:
    try:
        job = _Job(request, index)
    except Unavailable as reason:
        return {"unavailable": str(reason)}
    if not request["runs"]:
        return {"plan": job.plan, "name": job.entry.name, **job.test(job.untried_case())}
    try:
        verdict = job.run(folder, libraries)
    except (Unavailable, BuildError) as reason:
        has_device = job.trial().device == "cpu" or (request["may_use_gpu"] and sparse.gpu_name())
        return {"unavailable": str(reason), **job.test(None if has_device else job.untried_case())}
    shows_bug = verdict.verdict in ("confirmed", "latent")
    return {"probe": _describe(verdict, job), **job.test(verdict.case if shows_bug else None)}


def main(request_file: str, answer_file: str) -> None:
    request = json.loads(Path(request_file).read_text(encoding="utf-8"))
    libraries: dict[str, str] = {}
    folder = os.path.dirname(answer_file)
    try:
        answers = [_answer(request, i, folder, libraries) for i in range(len(request["facts"]))]
    except KeyboardInterrupt:  # It has ended the driver too, which would have cleaned up.
        shutil.rmtree(folder)
        raise SystemExit(130) from None
    is_installed = any(Path(path, "widthlint", "testing.py").is_file() for path in sys.path[1:])
    answer = {"findings": answers, "installed": is_installed}
    Path(answer_file).write_text(json.dumps(answer), encoding="utf-8")
