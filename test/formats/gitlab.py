# RUN: mkdir %t && cd %t && %python %S/Inputs/make_report.py
# RUN: exits 1 widthlint merge report.json --format gitlab | %python %s
import json
import sys
from pathlib import Path

issues = json.load(sys.stdin)
assert [(i["check_name"], i["severity"], i["location"]["lines"]["begin"]) for i in issues] == [
    ("width-narrow-offset", "critical", 2),
    ("width-narrow-offset", "major", 3),
    ("width-abi-mismatch", "major", 7),
    ("widthlint-coverage", "info", 1),
]
assert Path(issues[0]["location"]["path"]).is_file()
assert issues[0]["description"].endswith("; first fails at 2^31 elements")
# The findings share one fingerprint, and GitLab would keep only one of them.
assert len({issue["fingerprint"] for issue in issues}) == 4
