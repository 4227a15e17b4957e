"""Writes sources and a JSON report whose names and text are markup in every output format."""

import json
from pathlib import Path

NAME = "a b,c%0A::é<img src=x onerror=alert(1)>|*.cu"
BROKEN = "line\n::error::break.cu"
MESSAGE = "x[i](0) {0} 100% </script><b id=injected> | `wraps` @team\n::set-output name=a::b"
SOURCE = (
    "// <script>document.title = 'injected'</script>\r\n"
    "/* π😀 */ int offset = row * cols;  // </pre><i id=injected>\r\n"
).encode() + b"x[offset] = 0;  // Latin-1: \xe9\r\n"


def site(line, text):
    column = SOURCE.split(b"\r\n")[line - 1].index(text) + 1
    end = column + len(text)
    return {"file": NAME, "line": line, "column": column, "end_line": line, "end_column": end}


def step(stage, line, text, bits, narrow):
    return dict(site(line, text), stage=stage, text=text.decode(), bits=bits, narrow=narrow)


def finding(check, level, place, **more):
    fields = {"function": "scale<float>", "message": "wraps", "fingerprint": "f00d", "trace": []}
    return {"check": check, "level": level, **place, **fields, **more}


edit = {"file": NAME, "offset": SOURCE.index(b"int offset"), "length": 3, "replacement": "int64_t"}
report = {
    "schema": 1,
    "files": [
        {"path": path, "functions_seen": 1, "functions_analyzed": 1, **status}
        for path, status in [
            (NAME, {"status": "complete"}),
            (BROKEN, {"status": "partial", "reason": "<cub/cub.cuh> not found"}),
        ]
    ],
    "findings": [
        finding(
            "width-narrow-offset",
            "high",
            site(2, b"row * cols"),
            message=MESSAGE,
            notes=["first fails at 2^31 elements"],
            trace=[
                step("offset", 2, b"row * cols", 32, True),
                step("access", 3, b"x[offset]", 64, False),
            ],
            fix={"edits": [edit]},
        ),
        finding("width-narrow-offset", "medium", site(3, b"x[offset]")),
        finding("width-abi-mismatch", "medium", {"file": BROKEN, "line": 7, "column": 1}),
    ],
}
Path(NAME).write_bytes(SOURCE)
Path("report.json").write_text(json.dumps(report))
