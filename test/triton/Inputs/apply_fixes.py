"""Applies the safe fixes of the JSON report on standard input."""

import json
import sys
from pathlib import Path

fixes = [finding["fix"] for finding in json.load(sys.stdin)["findings"] if "fix" in finding]
edits = {
    (edit["file"], edit["offset"], edit["length"], edit["replacement"])
    for fix in fixes
    if "unsafe_because" not in fix
    for edit in fix["edits"]
}
for name, offset, length, replacement in sorted(edits, reverse=True):
    source = Path(name).read_bytes()
    Path(name).write_bytes(source[:offset] + replacement.encode() + source[offset + length :])
