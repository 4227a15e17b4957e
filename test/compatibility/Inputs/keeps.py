"""keeps.py OLD.json KEY...: fails unless the JSON on standard input holds all that OLD has under
these keys. It may hold further keys."""

import json
import sys


def differences(old, new, path):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from differences(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path}: {str(old)[:200]} became {str(new)[:200]}"


with open(sys.argv[1]) as file:
    old = json.load(file)
# A file that was passed over is no longer called complete; reports.test checks what it has become.
for entry in old.get("files", []):
    if entry.pop("repeats_instances", False):
        del entry["status"]
kept = {key: old[key] for key in sys.argv[2:]}
sys.exit("\n".join(differences(kept, json.load(sys.stdin), "")) or None)
