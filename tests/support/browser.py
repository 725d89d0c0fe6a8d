"""Headless Chromium, driven through its DevTools pipe, for pages on file:// only.

    page = browser.open(work.folder / "report.html")
    assert page.texts("h2") == ["Golden cases"]
"""

import base64
import fcntl
import json
import os
import select
import shutil
import socket
import subprocess

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe"]


class Browser:
    """One tab. `requests` and `complaints` are about the page that was opened last."""

    def __init__(self, profile):
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        assert program, "these tests need chromium on the PATH; `tools/setup test` installs it"
        self.pipe, theirs = socket.socketpair()
        with theirs:
            high = fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 10)
        self.process = subprocess.Popen(
            ["bash", "-c", f'exec "$@" 3<&{high} 4>&{high}', "bash", program, *FLAGS,
             f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            pass_fds=[high], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        os.close(high)
        self.inbox, self.events, self.calls, self.session = b"", [], 0, {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pipe.close()  # at which it quits
        try:
            self.process.wait(60)
        finally:
            self.process.kill()

    def receive(self):
        while b"\0" not in self.inbox:
            assert select.select([self.pipe], [], [], 120)[0], "Chromium does not answer"
            chunk = self.pipe.recv(1 << 20)
            assert chunk, "Chromium has quit"
            self.inbox += chunk
        text, self.inbox = self.inbox.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **parameters):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.pipe.sendall(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, fragment="", width=1200, height=900, scheme="light", scripts=True):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        for url in ("about:blank", path.as_uri() + fragment):  # so that the page always loads anew
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.value(f"document.URL.startsWith({json.dumps(url[:5])})"
                                 " && document.readyState == 'complete'"):
                select.select([], [], [], 0.02)
        return self

    def value(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, script):
        """The script's value for each element `e` that matches."""
        return self.value(f"Array.from(document.querySelectorAll({json.dumps(selector)}),"
                          f" e => {script})")

    def texts(self, selector):
        return self.each(selector, "e.textContent.trim()")

    def rows(self, selector):
        """The text of each cell, as it is shown."""
        return self.each(selector, "Array.from(e.cells, cell => cell.innerText.trim())")

    def type(self, selector, text):
        """Replaces what a box holds."""
        self.each(selector, "(e.focus(), e.select())")
        self.call("Input.insertText", text=text)

    def press(self, key, code):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def shown(self, selector):
        """The text of each match that is rendered, and takes up room."""
        return [text for text in self.each(
            selector, "e.checkVisibility() && e.getBoundingClientRect().width > 0"
                      " ? e.innerText.trim() : null") if text is not None]

    def requests(self):
        return [sent["request"]["url"] for sent in self.seen("Network.requestWillBeSent")]

    def complaints(self):
        """Script errors, refusals by the page's policy, and the like."""
        return self.seen("Log.entryAdded") + self.seen("Runtime.exceptionThrown")

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
