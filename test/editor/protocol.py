# RUN: env PYTHONPATH=%root/scripts %python %s ServerTest
# RUN: %if widthlint-clangd %{ env PYTHONPATH=%root/scripts %python %s ClangdTest %}
"""`widthlint server` and widthlint-clangd, spoken to as an editor speaks to them."""

import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import psutil
from lsp_client import CAPABILITIES, Client, from_widthlint, identify

BUG = """\
float at(const float* x, int row, int col, int cols) {
  int offset = row * cols + col;
  return x[offset];
}
"""
OTHER_BUG = "float last(const float* x, int rows, int width) { return x[rows * width - 1]; }\n"
TRITON = """\
import triton
import triton.language as tl

@triton.jit
def clear(x, stride):
    tl.store(x + tl.program_id(0) * stride, 0.0)
"""


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def lines_of(diagnostics):
    return sorted(found["range"]["start"]["line"] for found in from_widthlint(diagnostics))


class ProtocolTest(unittest.TestCase):
    """What both programs do."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a project é ")
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        self.path = Path("rows.cpp")

    def start(self, text, capabilities=CAPABILITIES):
        self.path.write_text(text)
        client = Client(self.program, capabilities)
        client.open(self.path)
        return client

    def findings(self, client):
        return from_widthlint(client.diagnostics(self.path, from_widthlint))

    def wait_for_lines(self, client, lines):
        return client.diagnostics(self.path, lambda found: lines_of(found) == lines)

    def test_a_finding_has_its_trace_as_related_locations(self):
        with self.start(BUG) as client:
            [finding] = self.findings(client)
        self.assertEqual(finding["code"], "width-narrow-offset")
        self.assertEqual(finding["range"]["start"]["line"], 1)
        steps = finding["relatedInformation"]
        self.assertTrue(any("must widen" in step["message"] for step in steps))
        self.assertEqual(steps[-1]["location"]["range"]["start"]["line"], 2)

    def test_findings_follow_unsaved_edits(self):
        with self.start(BUG) as client:
            self.wait_for_lines(client, [1])
            client.change(self.path, {"range": span(0, 0, 0), "text": OTHER_BUG})
            self.wait_for_lines(client, [0, 2])
            client.change(self.path, {"range": span(2, 2, 15), "text": "long offset = (long)"})
            client.change(self.path, {"range": span(0, 0, 0), "text": OTHER_BUG.replace("la", "a")})
            self.wait_for_lines(client, [0, 1])

    def test_the_first_answer_to_an_edit_respects_the_callers(self):
        helper = "static float at(float* x, int m, int n) { return x[m * n]; }\n"
        caller = "float small(float* x, short m) { return at(x, m, 8); }\n"
        with self.start(helper + caller + OTHER_BUG) as client:
            self.wait_for_lines(client, [2])
            added = OTHER_BUG.replace("last", "first")
            client.change(self.path, {"text": f"{added} {helper}{caller}{OTHER_BUG}"})
            found = client.diagnostics(self.path, lambda found: 0 in lines_of(found))
        self.assertEqual(lines_of(found), [0, 3])

    def test_a_quick_fix_repairs_the_unsaved_text(self):
        text = "// é😀\n" + BUG
        with self.start("") as client:
            client.change(self.path, {"text": text})
            [finding] = self.findings(client)
            request = {
                "textDocument": identify(self.path),
                "range": finding["range"],
                "context": {"diagnostics": [finding]},
            }
            fixes = []
            for _ in range(600):  # Fixes come with the second publish.
                actions = client.request("textDocument/codeAction", request)
                if fixes := [action for action in actions if "Widen" in action["title"]]:
                    break
                time.sleep(0.1)
            [fix] = fixes
            self.assertTrue(fix["isPreferred"])
            for edit in reversed(fix["edit"]["changes"][identify(self.path)["uri"]]):
                client.change(self.path, {"range": edit["range"], "text": edit["newText"]})
            # The bug that is added shows that the repaired text was analyzed.
            client.change(self.path, {"range": span(0, 0, 0), "text": OTHER_BUG})
            found = client.diagnostics(self.path, lambda found: 0 in lines_of(found))
        self.assertEqual(lines_of(found), [0])

    def test_columns_count_utf_16_units(self):
        text = "/* é😀 */ " + OTHER_BUG
        before = text[: text.index("rows * width")]
        with self.start(text) as client:
            [finding] = self.findings(client)
        self.assertEqual(finding["range"]["start"]["character"], len(before) + 1)

    def test_a_guard_in_a_header_counts_until_it_is_removed(self):
        header = Path("guard.h")
        header.write_text("inline bool fits(int a, int b) { return (long)a * b < 1000000; }\n")
        guarded = "float f(float* x, int m, int n) { return fits(m, n) ? x[m * n] : 0; }\n"
        with self.start('#include "guard.h"\n' + guarded + OTHER_BUG) as client:
            self.assertEqual(lines_of(self.findings(client)), [2])
            header.write_text("inline bool fits(int a, int b) { return true; }\n")
            client.notify("textDocument/didSave", {"textDocument": identify(header)})
            self.wait_for_lines(client, [1, 2])

    def test_a_finding_in_a_header_shows_where_the_file_reaches_it(self):
        Path("at.h").write_text("inline " + BUG)
        caller = "float f(float* x, int r, int n) { return at(x, r, 0, n); }\n"
        with self.start('#include "at.h"\n' + caller) as client:
            [finding] = self.findings(client)
        self.assertTrue(finding["message"].startswith("in an included file: "))
        self.assertTrue(finding["relatedInformation"][0]["location"]["uri"].endswith("/at.h"))

    def test_configuration_and_suppressions_count(self):
        Path(".widthlint.yaml").write_text("assumed-bounds: {row: 9, col: 9, cols: 9}\n")
        quiet = OTHER_BUG.replace("last", "quiet").replace("\n", " // NOLINT(width-*)\n")
        with self.start(BUG + quiet + OTHER_BUG) as client:
            self.assertEqual(lines_of(self.findings(client)), [5])

    def test_flags_come_from_where_clangd_takes_them(self):
        entry = {"directory": os.getcwd(), "file": "rows.cpp", "command": "cc -DROWS rows.cpp"}
        fragments = "If: {PathMatch: other.*}\nCompileFlags: {Add: -Dint=long}\n---\n"
        Path("build").mkdir()
        for name, text in {
            "compile_flags.txt": "-DROWS\n",
            "build/compile_commands.json": json.dumps([entry]),
            ".clangd": fragments + "CompileFlags: {Add: [-DROWS]}\n",
        }.items():
            Path(name).write_text(text)
            source = f"#ifdef ROWS\n{BUG}#else\n{OTHER_BUG}#endif\n"
            with self.subTest(name), self.start(source) as client:
                self.assertEqual(lines_of(self.findings(client)), [2])
            Path(name).unlink()

    def test_a_bad_configuration_is_not_silence(self):
        Path(".widthlint.yaml").write_text("levle: high\n")
        with self.start(BUG) as client:
            [notice] = self.findings(client)
        self.assertEqual(notice["code"], "width-not-analyzed")
        self.assertIn("'levle'", notice["message"])

    def test_the_analysis_recovers_from_a_crash(self):
        with self.start(BUG) as client:
            self.findings(client)
            children = psutil.Process(client.process.pid).children()
            [worker] = [child for child in children if "worker" in child.cmdline()[-1]]
            worker.send_signal(signal.SIGKILL)
            client.change(self.path, {"text": "\n" + BUG})
            client.diagnostics(self.path, lambda found: "crashed" in str(found))
            client.change(self.path, {"text": BUG + OTHER_BUG})
            self.wait_for_lines(client, [1, 4])


class ClangdTest(ProtocolTest):
    program = "widthlint-clangd"

    def test_clangd_still_does_its_own_work(self):
        with self.start("#include <stddef.h>\nsize_t bad = unknown;\n" + BUG) as client:
            both = client.diagnostics(
                self.path, lambda found: {d["source"] for d in found} == {"clang", "widthlint"}
            )
            at_offset = {"textDocument": identify(self.path), "position": span(4, 12, 12)["start"]}
            [definition] = client.request("textDocument/definition", at_offset)
        self.assertEqual(
            [d["code"] for d in both if d["source"] == "clang"], ["undeclared_var_use"]
        )
        self.assertEqual(definition["range"], span(3, 6, 12))

    def test_columns_count_in_the_agreed_encoding(self):
        text = "/* é😀 */ " + OTHER_BUG
        before = text[: text.index("rows * width")]
        with self.start(text, {"general": {"positionEncodings": ["utf-8"]}}) as client:
            [finding] = self.findings(client)
        self.assertEqual(finding["range"]["start"]["character"], len(before.encode()))


class ServerTest(ProtocolTest):
    program = "widthlint"

    def test_triton_is_served_with_the_breaking_size(self):
        self.path = Path("kernel.py")
        with self.start(TRITON.replace("(0) *", "(0).to(tl.int64) *")) as client:
            self.wait_for_lines(client, [])
            client.change(self.path, {"text": TRITON})
            [finding] = self.findings(client)
        self.assertRegex(finding["message"], r"from .* = \d+")

    def test_a_guard_in_another_file_counts_as_it_is_in_the_editor(self):
        subprocess.run(["git", "init", "-q"], check=True)
        Path("at.h").write_text("float at(const float* x, int row, int col, int cols);\n")
        caller = Path("api.cpp")
        caller.write_text('#include "at.h"\nfloat f(float* x) { return at(x, 1, 2, 3); }\n')
        with self.start('#include "at.h"\n' + BUG + OTHER_BUG) as client:
            self.assertEqual(lines_of(self.findings(client)), [5])
            client.open(caller)
            client.change(caller, {"text": "// No caller is left.\n"})
            client.change(self.path, {"range": span(0, 0, 0), "text": "\n"})
            self.wait_for_lines(client, [3, 6])

    def test_an_editor_that_takes_only_commands_gets_the_edit(self):
        with self.start(BUG, {}) as client:
            [finding] = self.findings(client)
            request = {"textDocument": identify(self.path), "range": finding["range"]}
            command = client.request("textDocument/codeAction", request)[0]
            client.notify("workspace/executeCommand", command, id="apply")
            asked = client.wait_for(lambda message: message.get("method") == "workspace/applyEdit")
        self.assertIn("int64_t", str(asked["params"]["edit"]["changes"]))

    def test_other_requests_are_refused_and_closing_clears(self):
        with self.start(BUG) as client:
            self.findings(client)
            client.notify("textDocument/hover", {}, id="hover")
            answer = client.wait_for(lambda message: message.get("id") == "hover")
            client.notify("textDocument/didClose", {"textDocument": identify(self.path)})
            cleared = client.wait_for(lambda message: "params" in message)
        self.assertEqual(answer["error"]["code"], -32601)
        self.assertEqual(cleared["params"]["diagnostics"], [])


if __name__ == "__main__":
    unittest.main()
