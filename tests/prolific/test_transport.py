"""Where the token goes, and what becomes of replies that Prolific should never give."""

import json
import traceback
from contextlib import ExitStack
from itertools import repeat

import httpx
import pytest

from studies.recruiting.prolific import transport
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import Away, NotFound, Refused, Unknown
from tests.support.prolific.stand_in import StandIn, serving

TOKEN = "planted-" + "t0ken" * 10


def answering(status, content, *headers):
    """A WSGI app that always says the same, and keeps the requests in `seen`."""

    def app(environ, start_response):
        app.seen.append(environ)
        start_response(f"{status} Status", list(headers))
        return [json.dumps(content).encode()] if isinstance(content, dict) else content

    app.seen = []
    return app


@pytest.fixture
def serve(settings):
    """Serves an app on a loopback port. The last one served is taken for Prolific."""

    def serve(app):
        settings.PROLIFIC_API = stack.enter_context(serving(app))
        return settings.PROLIFIC_API

    with ExitStack() as stack:
        yield serve


@pytest.fixture
def elsewhere(serve):
    app = answering(200, {"id": "someone", "results": []})
    app.url = serve(app)
    return app


def test_a_redirect_is_not_followed(serve, elsewhere):
    serve(answering(307, [b""], ("Location", elsewhere.url)))
    with pytest.raises(Away, match="307"):
        Prolific(TOKEN).me()
    with pytest.raises(Unknown):
        Prolific(TOKEN).pay_bonuses("batch")
    assert not elsewhere.seen


def test_a_link_to_the_next_page_gives_only_its_number(serve, elsewhere):
    link = {"next": {"href": f"{elsewhere.url}users/me/?study=other&page=2"}}
    serve(app := answering(200, {"results": [{"id": "a", "status": "NEW"}], "_links": link}))
    with pytest.raises(Away, match="did not come to an end"):
        Prolific(TOKEN).submissions("ours")
    assert not elsewhere.seen
    assert [(each["PATH_INFO"], each["QUERY_STRING"]) for each in app.seen[1:]] == [
        ("/api/v1/submissions/", "study=ours&ordering=started_at&page=2")
    ]


def test_a_proxy_never_sees_the_token(serve, elsewhere, settings, monkeypatch):
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    proxy = answering(403, [b""])
    address = serve(proxy).removesuffix("/api/v1/")
    for name in "http_proxy", "https_proxy", "all_proxy":
        monkeypatch.setenv(name, address)
    settings.PROLIFIC_API = elsewhere.url
    assert Prolific(TOKEN).me().id == "someone"
    assert not proxy.seen

    settings.PROLIFIC_API = elsewhere.url.replace("http:", "https:")
    with pytest.raises(Away):
        Prolific(TOKEN).pay_bonuses("batch")
    assert [each["REQUEST_METHOD"] for each in proxy.seen] == ["CONNECT"]
    assert TOKEN not in str(proxy.seen)
    monkeypatch.setenv("https_proxy", "nonsense://")
    with pytest.raises(Away, match="settings for a proxy"):
        Prolific(TOKEN).pay_bonuses("batch")


def test_a_real_hang_and_a_real_lost_reply(settings):
    with (prolific := StandIn()).serving() as settings.PROLIFIC_API:
        api = Prolific(prolific.token)
        batch = api.set_up_bonuses(prolific.add_study()["id"], {prolific.arrive().id: 50})
        prolific.fail("pay_bonuses", "lost", "hang")
        with pytest.raises(Unknown, match="broke"):
            api.pay_bonuses(batch.id)
        with pytest.raises(Unknown, match="in time"):
            Prolific(prolific.token, seconds=0.1).pay_bonuses(batch.id)
    prolific.settle()
    assert len(prolific.ledger) == 1


@pytest.mark.parametrize(
    ("status", "content", "error"),
    [
        (201, repeat(b" " * 2**20, 50), Unknown),
        (201, [b"<html>"], Unknown),
        (201, [b"[" * 100_000], Unknown),
        (201, [b'{"id": "a", "total_amount": NaN}'], Unknown),
        (201, {"id": "../../users/me", "total_amount": 1, "echo": TOKEN}, Unknown),
        (403, [b"<h1>Blocked</h1>"], Away),
        (404, [b"<h1>No such page</h1>"], Away),
        (400, {"error": {"detail": [f"Token {TOKEN}\0\ud800", "x" * 5000]}}, Refused),
    ],
)
def test_an_odd_reply_gives_a_short_error_without_the_token(monkeypatch, status, content, error):
    app = httpx.WSGITransport(answering(status, content))
    monkeypatch.setattr(transport, "http_client", lambda: httpx.Client(transport=app))
    with pytest.raises(error) as caught:
        Prolific(TOKEN).set_up_bonuses("study", {"someone": 50})
    assert len(str(caught.value)) < 400 and str(caught.value).isprintable()
    assert TOKEN not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("given", ["", "..", "a/../../users/me", "a?b", "//host", "a\n", "ä"])
def test_an_id_from_a_link_cannot_lead_to_another_call(prolific, given):
    with pytest.raises(NotFound):
        Prolific(prolific.token).submission(given)
    assert not prolific.calls


def test_without_the_stand_in_a_test_reaches_nobody():
    with pytest.raises(Away, match="could not be reached"):
        Prolific(TOKEN).pay_bonuses("batch")
