"""A small client of the Language Server Protocol, for the editor's tests and its benchmark."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]

PATIENCE_SECONDS = 120
CAPABILITIES: Message = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


class Client:
    """Starts a server on the working directory, and shuts it down at the end of a `with`."""

    def __init__(self, program: str, capabilities: Message = CAPABILITIES) -> None:
        is_clangd = "clangd" in Path(program).name
        options = ["--log=error", "--background-index=false"] if is_clangd else ["server"]
        self.process = subprocess.Popen(
            [program, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.inbox: queue.Queue[Message | None] = queue.Queue()
        self.versions: dict[Path, int] = {}
        self.requests = 0
        threading.Thread(target=self._read, daemon=True).start()
        self.request("initialize", {"rootUri": Path.cwd().as_uri(), "capabilities": capabilities})
        self.notify("initialized", {})

    def __enter__(self) -> Client:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self.process.kill()
            return
        self.request("shutdown", {})
        self.notify("exit", {})
        if status := self.process.wait(PATIENCE_SECONDS):
            raise RuntimeError(f"the server ended with status {status}")

    def _read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def notify(self, method: str, parameters: Message, **members: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **members})
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        """Drops the messages that come before the wanted one."""
        while message := self.inbox.get(timeout=PATIENCE_SECONDS):
            if is_wanted(message):
                return message
        raise RuntimeError("the server has gone")

    def request(self, method: str, parameters: Message) -> Any:
        self.requests += 1
        self.notify(method, parameters, id=self.requests)
        return self.wait_for(lambda m: "method" not in m and m["id"] == self.requests)["result"]

    def open(self, path: Path) -> None:
        self.versions[path] = 1
        document = {**identify(path), "languageId": "cpp", "version": 1, "text": path.read_text()}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, path: Path, change: Message) -> None:
        self.versions[path] += 1
        document = {**identify(path), "version": self.versions[path]}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )

    def diagnostics(self, path: Path, until: Callable[[list[Message]], object]) -> list[Message]:
        """The first diagnostics of the document's newest version that satisfy `until`."""

        def is_wanted(message: Message) -> bool:
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            published = message["params"]
            return (
                published["uri"] == identify(path)["uri"]
                and published.get("version") == self.versions[path]
                and bool(until(published["diagnostics"]))
            )

        return list(self.wait_for(is_wanted)["params"]["diagnostics"])


def identify(path: Path) -> Message:
    return {"uri": path.absolute().as_uri()}


def from_widthlint(diagnostics: list[Message]) -> list[Message]:
    return [found for found in diagnostics if found.get("source") == "widthlint"]
