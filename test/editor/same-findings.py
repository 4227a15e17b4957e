# REQUIRES: widthlint-clangd
# RUN: env PYTHONPATH=%root/scripts %python %s %plugin %S/Inputs/*.c*
"""The command, the plugin and the editor give the same findings, with the same traces."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lsp_client import Client, from_widthlint


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout


def without_brackets(text):
    return text.replace("[", "(").replace("]", ")")


def headline_of(finding):
    return without_brackets(f"{finding['level']}: {finding.get('summary', finding['message'])}")


def from_command(path):
    report = json.loads(output_of("widthlint", "check", "--format=json", path))
    return sorted(
        (f["line"], f["column"], f["check"], headline_of(f))
        + (sorted((step["line"], step["stage"]) for step in f["trace"]),)
        for f in report["findings"]
    )


def from_plugin(path, plugin):
    toolkit = Path(__file__).parent / "Inputs/toolkit"
    cuda = ["--cuda-host-only", "-nocudainc", "-nocudalib", "-isystem", toolkit]
    flags = cuda if path.suffix == ".cu" else []
    text = output_of("clang-tidy", "-load", plugin, "--checks=-*,width-*", path, "--", *flags)
    findings = []
    for line in text.splitlines():
        if found := re.search(r":(\d+):(\d+): (?:warning|error): (.*) \[(.*)\]$", line):
            findings.append(
                (int(found[1]), int(found[2]), found[4], without_brackets(found[3]), [])
            )
        elif step := re.search(r":(\d+):\d+: note: (\w+)(, \d+ bits|, must widen)*: ", line):
            findings[-1][-1].append((int(step[1]), step[2]))
            findings[-1][-1].sort()
    return sorted(findings)


def from_editor(path):
    with Client("widthlint-clangd") as client:
        client.open(path)
        diagnostics = from_widthlint(client.diagnostics(path, from_widthlint))
    return sorted(
        (
            found["range"]["start"]["line"] + 1,
            found["range"]["start"]["character"] + 1,
            found["code"],
            without_brackets(found["message"].splitlines()[0]),
            sorted(
                (
                    step["location"]["range"]["start"]["line"] + 1,
                    re.match(r"\w+", step["message"])[0],
                )
                for step in found["relatedInformation"]
            ),
        )
        for found in diagnostics
    )


def compare(path):
    expected = from_command(path)
    assert expected, f"the command finds nothing in {path}"
    for name, found in (("plugin", from_plugin(path, sys.argv[1])), ("editor", from_editor(path))):
        assert found == expected, f"{path}\ncommand: {expected}\n{name}: {found}"


# Outside the checkout, whose own compile database and .clang-tidy would apply.
with tempfile.TemporaryDirectory() as folder:
    for source in sys.argv[2:]:
        compare(Path(shutil.copy(source, folder)))
