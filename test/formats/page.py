# Opens the page in Chromium and uses it, through the DevTools protocol.
#
# REQUIRES: chromium
# RUN: mkdir %t && cd %t && %python %S/Inputs/make_report.py
# RUN: exits 1 widthlint merge report.json --format html > markup.html
# RUN: exits 1 widthlint check %root/docs/examples/softmax_backward.cu --format html > example.html
# RUN: %python %s
import json
import subprocess
from pathlib import Path


class Browser:
    def __init__(self):
        # Chromium reads commands from descriptor 3 and answers on 4; it resolves no host name.
        command = (
            "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking"
            " --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile"
            " --remote-debugging-pipe 3<&0 4>&1 </dev/null >browser.log 2>&1"
        )
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe)
        self.session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        message = b""
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, Path("browser.log").read_text()
            message += byte
        return json.loads(message)

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            self.events.append(reply["method"])
        return reply["result"]

    def open(self, name):
        self.events = []
        self.call("Page.navigate", url=f"{Path.cwd().as_uri()}/{name}")
        while "Page.loadEventFired" not in self.events:
            self.events.append(self.receive()["method"])
        assert not {"Runtime.exceptionThrown", "Log.entryAdded"} & set(self.events)
        assert self.events.count("Network.requestWillBeSent") == 1, "the page is not self-contained"

    def evaluate(self, code):
        reply = self.call("Runtime.evaluate", expression=code, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def visible(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")

    def unfold(self):
        self.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")

    def press(self, field, key, code):
        self.evaluate(f"document.forms.filters.elements.{field}.focus()")
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)


def check_text_stays_text(browser):
    browser.open("markup.html")
    assert browser.evaluate("document.querySelectorAll('#injected, img').length") == 0
    assert "</script><b id=injected>" in browser.visible(".message")[0]
    browser.unfold()
    assert browser.visible(".narrow mark") == ["row * cols"]
    assert browser.visible(".narrow pre")[0].endswith("// </pre><i id=injected>")


def check_no_label_stands_alone(browser):
    assert not {"fix", "cause"} & set(browser.visible("p:has(> .label)"))


def check_filters(browser):
    assert browser.visible(".level") == ["high", "medium", "medium"]
    browser.press("level", "End", 35)
    assert browser.visible(".level") == ["medium", "medium"]
    browser.evaluate("document.forms.filters.elements.text.focus()")
    browser.call("Input.insertText", text="BREAK.cu")
    assert browser.visible("output") == ["1 of 3 shown"]
    assert browser.evaluate("location.hash") == "#level=medium&text=BREAK.cu"


def check_address_filters(browser):
    browser.open("markup.html?again#level=high")
    assert browser.visible(".level") == ["high"]


def check_chain(browser):
    browser.open("example.html")
    assert "the wrong place from outer = 65537" in browser.visible(".message")[0]
    assert not browser.visible(".wraps")
    browser.unfold()
    assert browser.visible(".wraps strong")[0] == "wraps here"
    assert browser.visible(".wraps .width")[0] == "32 bits"
    assert browser.visible(".witness th")[:3] == ["input", "intended", "actual"]


browser = Browser()
try:
    check_text_stays_text(browser)
    check_no_label_stands_alone(browser)
    check_filters(browser)
    check_address_filters(browser)
    check_chain(browser)
finally:
    browser.process.stdin.close()
    browser.process.wait()
