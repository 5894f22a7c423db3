"""Just enough of the DevTools protocol to open a page, spoken over a pair of pipes."""

import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
PATIENCE_SECONDS = 120


class Tab:
    def __init__(self, commands, replies):
        self._commands, self._replies = commands, replies
        self._buffer, self._calls, self._session = b"", 0, {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._calls:
            pass
        return reply["result"]

    def open(self, path, width):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def evaluate(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"][
            "value"
        ]

    def _receive(self):
        while b"\0" not in self._buffer:
            assert select.select([self._replies], [], [], PATIENCE_SECONDS)[0], "Chromium is silent"
            more = os.read(self._replies, 1 << 20)
            assert more, "Chromium has gone"
            self._buffer += more
        text, _, self._buffer = self._buffer.partition(b"\0")
        self.events.append(json.loads(text))
        return self.events[-1]


@contextmanager
def browser(profile):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    # Chromium reads descriptor 3 and writes 4; the shell moves its standard streams there.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM]
    command += [*FLAGS, *as_root, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process.stdin.fileno(), process.stdout.fileno())
        finally:
            process.terminate()
