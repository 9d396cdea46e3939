"""The stand-in as a WSGI app with faults, to be called in this process or on a loopback port."""

import json
import random
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from socketserver import ThreadingMixIn
from urllib.parse import parse_qsl
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.util import request_uri

import httpx

from tests.support.prolific.calls import BARE_ERRORS, ROUTES, Calls, route
from tests.support.prolific.market import Market, Refusal

# Without acting: no connection, 429, 500, and no answer.
IDLE_FAULTS = ("down", "429", "500", "hang")
# After acting: the reply is lost, is a 500, or is not JSON. "late" hangs, and acts at `settle`.
ACTING_FAULTS = ("lost", "500-after", "garbled", "late")
FAULTS = IDLE_FAULTS + ACTING_FAULTS
LONGEST_HANG = 60


@dataclass
class Call:
    name: str
    method: str
    path: str
    query: dict
    body: object
    fault: str | None
    # None unless it was carried out or refused.
    status: int | None = None
    reply: object = None


class StandIn(Market):
    def __init__(self):
        super().__init__()
        self.calls = []
        # The OpenAPI file has no links between pages, and gives every error as 400.
        self.gives_links, self.refuses_with = True, None
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._before, self._after = defaultdict(list), defaultdict(list)
        self.recover()

    def fail(self, name, *faults):
        """The next calls of this name meet these faults, one each. None lets one pass."""
        assert name in ROUTES and set(faults) <= {*FAULTS, None}
        self._script[name] += faults

    def fail_always(self, fault="down"):
        self.fail_at_random(0, 1, [fault])

    def fail_at_random(self, seed, rate, faults=FAULTS):
        dice = random.Random(seed)
        self._chance = lambda: dice.choice(faults) if dice.random() < rate else None

    def recover(self):
        self._script, self._chance = defaultdict(list), lambda: None

    def before(self, name, action):
        """Runs once, inside the next such call. It may call again, or raise to kill the caller."""
        self._before[name].append(action)

    def after(self, name, action):
        """The same, once Prolific has acted and before its reply leaves."""
        self._after[name].append(action)

    def called(self, name):
        return [call for call in self.calls if call.name == name]

    def transport(self):
        """For a client in this process. A hang times out at once."""
        return httpx.WSGITransport(self)

    @contextmanager
    def serving(self):
        """Yields the API's address. Here a hang is real, and "down" can only be a 429."""
        self._stopping.clear()
        with serving(self) as address:
            try:
                yield address
            finally:
                self._stopping.set()

    def __call__(self, environ, start_response):
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        name, ids = route(method, path)
        sent = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        query = dict(parse_qsl(environ["QUERY_STRING"]))
        with self._lock:
            fault = self._script[name].pop(0) if self._script[name] else self._chance()
            call = Call(name, method, path, query, json.loads(sent) if sent else None, fault)
            self.calls.append(call)
        if self._before[name]:
            self._before[name].pop(0)()
        if fault == "late":
            self.pending.append(lambda: self._act(call, ids, environ))
        elif fault not in IDLE_FAULTS:
            self._act(call, ids, environ)
            if self._after[name]:
                self._after[name].pop(0)()
        return self._reply(call, "SERVER_SOFTWARE" in environ, start_response)

    def _act(self, call, ids, environ):
        accounts = {f"Token {account.token}": account for account in self.accounts}
        try:
            if not (account := accounts.get(environ.get("HTTP_AUTHORIZATION"))):
                raise Refusal("This token is not known.", 401)
            calls = Calls(self, account, request_uri(environ, False), call.query, call.body)
            with self._lock:
                # A copy, so that the record does not change with the study.
                reply = json.loads(json.dumps(getattr(calls, call.name)(*ids)))
            call.status, call.reply = ROUTES[call.name][2], reply
        except Refusal as refusal:
            call.status = self.refuses_with or refusal.status
            call.reply = _error(call, call.status, refusal.detail)

    def _reply(self, call, on_a_socket, start_response):
        status, content = call.status, json.dumps(call.reply)
        headers = [("Content-Type", "application/json")]
        match call.fault:
            case "down" if not on_a_socket:
                raise httpx.ConnectError("down")
            case "hang" | "late" if not on_a_socket:
                raise httpx.ReadTimeout("hang")
            case "lost" if not on_a_socket:
                raise httpx.RemoteProtocolError("lost")
            case "hang" | "late" | "lost":
                if call.fault != "lost":
                    self._stopping.wait(LONGEST_HANG)
                # The server takes this for a client that left, and closes without a word.
                raise ConnectionAbortedError
            case "429" | "down":
                status, content = 429, json.dumps(_error(call, 429, "Too many calls."))
                headers.append(("Retry-After", "1"))
            case "500" | "500-after":
                status, content = 500, "<h1>Server error</h1>"
            case "garbled":
                content = content[: len(content) // 2]
        start_response(f"{status} {HTTPStatus(status).phrase}", headers)
        return [content.encode()]


@contextmanager
def serving(app):
    with make_server("127.0.0.1", 0, app, _Server, _Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/api/v1/"
        finally:
            server.shutdown()


def _error(call, status, detail):
    title = HTTPStatus(status).phrase
    error = {"status": status, "error_code": status, "title": title, "detail": detail}
    return error if call.name in BARE_ERRORS else {"error": error}


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _Handler(WSGIRequestHandler):
    def log_message(self, *_):
        pass
