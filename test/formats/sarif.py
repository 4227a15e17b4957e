# RUN: mkdir %t && cd %t && %python %S/Inputs/make_report.py
# RUN: exits 1 widthlint merge report.json --format sarif | %python %s
import json
import sys
from pathlib import Path
from urllib.parse import unquote

[run] = json.load(sys.stdin)["runs"]
first, *others = run["results"]
assert [result["level"] for result in run["results"]] == ["error", "warning", "warning"]
assert first["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
assert first["message"]["text"].startswith("x[i] (0) {{0}} 100%")

# Columns count characters, and this line has one of two bytes and one of four before the site.
place = first["locations"][0]["physicalLocation"]
lines = Path(unquote(place["artifactLocation"]["uri"])).read_text("utf-8", "replace").splitlines()


def split(region):
    line, begin, end = lines[region["startLine"] - 1], region["startColumn"], region["endColumn"]
    return line[: begin - 1], line[begin - 1 : end - 1], line[end - 1 :]


assert split(place["region"])[1] == "row * cols"

steps = first["codeFlows"][0]["threadFlows"][0]["locations"]
texts = [split(step["location"]["physicalLocation"]["region"])[1] for step in steps]
assert texts == ["row * cols", "x[offset]"]
assert [step["importance"] for step in steps] == ["essential", "important"]

[replacement] = first["fixes"][0]["artifactChanges"][0]["replacements"]
before, _, after = split(replacement["deletedRegion"])
repaired = before + replacement["insertedContent"]["text"] + after
assert repaired.startswith("/* π😀 */ int64_t offset = row * cols;")

assert all("codeFlows" not in result and "fixes" not in result for result in others)
assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in run["results"]}) == 3

gap = run["invocations"][0]["toolExecutionNotifications"][0]
assert gap["message"]["text"] == "partly analyzed: <cub/cub.cuh> not found"
