"""Firefox, which Playwright cannot drive, behind the calls that tests make of a Playwright page."""

import itertools
import json
import re
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from support import wait_until
from websockets.sync.client import connect

_KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


@contextmanager
def firefox_tab(program, profile):
    output = profile / "output"
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with output.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            address = wait_until(lambda: re.search(r"listening on (ws://\S+)\n", output.read_text()), 120)[1]
            with connect(f"{address}/session", proxy=None, max_size=None, ping_interval=None) as socket:
                yield _Tab(socket)
        finally:
            process.terminate()


class _Tab:
    """It speaks WebDriver BiDi. `complaints` are the errors and other messages of the console."""

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.complaints = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        self.mouse = SimpleNamespace(click=self._click)
        self.keyboard = SimpleNamespace(press=self._press)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self._call("browsingContext.setViewport", context=self._context, viewport=size)

    def evaluate(self, function, argument=None):
        expression = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        target = {"context": self._context}
        answer = self._call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def _click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses])

    def _press(self, key):
        self._perform("key", [{"type": kind, "value": _KEYS.get(key, key)} for kind in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(120)))["type"] == "event":
            self.complaints.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
