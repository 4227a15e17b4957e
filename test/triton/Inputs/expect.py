"""Compares a JSON report on standard input with the comments in the files that it covers.

A comment `# finds: CHECK LEVEL` demands that finding, with a witness, on its line. A finding that
no comment demands is an error too, and so is a file that was not completely analyzed.
"""

import json
import re
import sys
from pathlib import Path

report = json.load(sys.stdin)
expected = {
    (file["path"], number, f"width-{check}", level)
    for file in report["files"]
    for number, line in enumerate(Path(file["path"]).read_text().splitlines(), 1)
    for check, level in re.findall(r"# finds: (\S+) (\w+)", line)
}
found = {(f["file"], f["line"], f["check"], f["level"]) for f in report["findings"]}
problems = [f"missing: {finding}" for finding in sorted(expected - found)]
problems += [f"unexpected: {finding}" for finding in sorted(found - expected)]
problems += [f"no witness: {f['message']}" for f in report["findings"] if "witness" not in f]
problems += [f"incomplete: {file}" for file in report["files"] if file["status"] != "complete"]
if not any(file["functions_analyzed"] for file in report["files"]):
    problems.append("no function was analyzed")
sys.exit("\n".join(problems) or None)
