"""Running a build in a headless Chromium, in a study's sandbox, with no site and no network."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from replays.builds import BuildError, sandbox
from replays.builds.packing import Packed
from replays.builds.sources import PAGE

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
ON_A_MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
ARGUMENTS = (
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # A server has no graphics card.
    "--enable-unsafe-swiftshader",
    "--window-size=1280,800",
    "--enable-logging=stderr",
    # Or it exits once the page has loaded.
    "--remote-debugging-port=0",
)
FOLDER = "/build/"
HARNESS = b'<body style="width:960px"><script type="module" src="/trial.js"></script>'
# For a run of a few seconds, drawn without a graphics card on a busy machine.
SECONDS_A_RUN = 60


@dataclass
class Trial:
    # For each run that was tried, as static/js/builds/trial.js gives it.
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    films: dict[int, bytes] = field(default_factory=dict)
    # The files that the build asked for in vain.
    missing: set[str] = field(default_factory=set)
    # From the browser's console. A sandbox hides some from the build itself.
    errors: list[str] = field(default_factory=list)


def find_browser() -> str | None:
    names = filter(None, (os.environ.get("CHROMIUM"), *BROWSERS, ON_A_MAC))
    return next(filter(None, map(shutil.which, names)), None)


def try_out(browser: str, build: Packed, setups: list[dict[str, Any]]) -> Trial:
    """Raises `BuildError` if the browser gives no answer."""
    with ExitStack() as stack:
        server = stack.enter_context(_Server(build, setups))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        # Chromium's own sandbox refuses to start as root.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [browser, *ARGUMENTS, *as_root, f"--user-data-dir={home}/profile", server.site]
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        try:
            deadline = time.monotonic() + sum(s["load_seconds"] + SECONDS_A_RUN for s in setups)
            while not server.done.wait(0.1) and process.poll() is None:
                if time.monotonic() > deadline:
                    raise BuildError("The build froze the browser.")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        said = (home / "log").read_text(errors="replace")
    if not server.done.is_set():
        raise OSError(f"it stopped with: {said.strip()[-300:]}")
    server.trial.errors = re.findall(r'CONSOLE\S* "(Uncaught .{1,300}?)", source', said)
    return server.trial


class _Server(ThreadingHTTPServer):
    def __init__(self, build: Packed, setups: list[dict[str, Any]]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = f"http://127.0.0.1:{self.server_port}"
        self.build, self.setups = build, setups
        self.trial, self.done = Trial(), threading.Event()
        build.file.flush()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The browser is killed in the middle of whatever it is fetching."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        path, script = unquote(urlsplit(self.path).path), {"Content-Type": "text/javascript"}
        if path.startswith(FOLDER):
            self._send_of_the_build(path.removeprefix(FOLDER))
        elif path in ("/trial.js", "/sandbox.js"):
            self._send(sandbox.script_file().with_name(path[1:]).read_bytes(), script)
        elif path == "/plan":
            plan = {"address": FOLDER + PAGE, "setups": self.server.setups}
            self._send(json.dumps(plan).encode(), {})
        else:
            policy = f"frame-src {self.server.site}{FOLDER}"
            self._send(HARNESS, {"Content-Type": "text/html", "Content-Security-Policy": policy})

    def _send_of_the_build(self, name: str) -> None:
        build = self.server.build
        policy = sandbox.policy(self.server.site, FOLDER, self.headers["Sec-Fetch-Dest"])
        if name.rpartition("/")[2] == sandbox.SCRIPT:
            headers = {"Content-Type": "text/javascript"}
            self._send(sandbox.script_file().read_bytes(), policy | headers)
        elif found := sandbox.find(name, list(build.entries)):
            served = sandbox.served(found, entry := build.entries[found])
            content = os.pread(build.file.fileno(), entry.stop - entry.start, entry.start)
            self._send(served.head + content + served.tail, policy | served.headers)
        else:
            self.server.trial.missing.add(name)
            self._send(b"", policy, 404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._send(b"", {})
        if self.path == "/outcomes":
            self.server.trial.outcomes = json.loads(body)
            self.server.done.set()
        elif self.path.startswith("/film/"):
            self.server.trial.films[int(self.path.removeprefix("/film/"))] = body

    def _send(self, content: bytes, headers: dict[str, str], status: int = 200) -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass
