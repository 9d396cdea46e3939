"""What a public site refuses, says and logs."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import OperationalError, models

from lookalike.demo.sample import reset_demo_login
from lookalike.operations import status
from lookalike.operations.checks import unfit_for_the_public
from lookalike.operations.logs import Impersonal
from studies.ethics import views as ethics
from studies.flow import views as flow
from studies.models import Answer
from tests.support.site import Site
from tests.support.studies import Visitor, make_study

pytestmark = pytest.mark.django_db
PUBLIC = "https://study.example.org"


def test_the_address_alone_makes_a_site_fit_for_the_public(tmp_path):
    site = Site(tmp_path).with_tables()
    site.env["LOOKALIKE_URL"] = PUBLIC
    site.manage("check", "--deploy", "--fail-level=WARNING")
    site.manage("migrate")
    asking = "from lookalike.operations.checks import *; print(*unfit_for_the_public())"
    assert site.python(asking) == ""


@pytest.mark.on_servers
def test_two_commands_can_both_be_the_first(tmp_path):
    site = Site(tmp_path)
    with ThreadPoolExecutor() as threads:
        done = threads.map(
            lambda slug: site.manage("exportstudy", slug, "x.zip", check=False), "ab"
        )
    assert all(each.stderr.endswith("Studies: none yet.\n") for each in done)


def test_a_public_site_with_unsafe_settings_does_not_start(tmp_path):
    site = Site(tmp_path).with_tables()
    site.env |= {"LOOKALIKE_URL": PUBLIC, "LOOKALIKE_DEBUG": "1", "SECRET_KEY": "short"}
    done = site.manage("serve", "--port", 0, check=False)
    assert done.returncode == 1
    assert "LOOKALIKE_DEBUG" in done.stderr
    assert "SECRET_KEY" in done.stderr


@pytest.mark.parametrize(
    "url", ["", "http://study.example.org", "study.example.org", PUBLIC + "/x"]
)
def test_the_public_needs_an_https_address(settings, url):
    settings.PUBLIC_URL = url
    [problem] = unfit_for_the_public()
    assert "LOOKALIKE_URL" in problem


def test_the_demos_login_must_be_ended_first():
    reset_demo_login()
    assert any("--end-login" in problem for problem in unfit_for_the_public())
    call_command("demo", "--end-login", stdout=StringIO())
    assert not any("--end-login" in problem for problem in unfit_for_the_public())


def test_pages_allow_no_inline_script_and_no_other_site(client):
    policy = client.get("/")["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'"} < set(policy.split("; "))
    assert not any(word in policy for word in ("unsafe", "*", "http"))
    console = client.get("/console/studies/any/")["Content-Security-Policy"]
    assert set(console.split("; ")) - set(policy.split("; ")) in (
        {"style-src 'self' 'unsafe-inline'"},
        {"style-src 'unsafe-inline' 'self'"},
    )


def test_a_log_line_has_the_route_and_the_code_but_no_key_or_value(client, caplog, monkeypatch):
    player = Visitor(make_study(), "play").consent().participant

    def fail(*_, **__):
        raise ValueError(f"Something about {player.browser}")

    monkeypatch.setattr(ethics, "render", fail)
    client.raise_request_exception = False
    with caplog.at_level(logging.ERROR):
        assert client.get(f"/my/{player.secret}/").status_code == 500
    line = Impersonal().format(caplog.records[-1])
    assert all(part in line for part in ("my/<uuid:secret>/", "in own_page", "ValueError"))
    assert str(player.secret) not in line
    assert player.browser not in line


def test_an_outage_asks_the_browser_to_try_again(monkeypatch):
    visitor = Visitor(make_study(), "play").consent()

    def fail(*_):
        raise OperationalError("connection refused")

    monkeypatch.setattr(flow, "visit", fail)
    response = visitor.reload().response
    assert (response.status_code, response["Retry-After"]) == (503, "2")


def test_without_the_broker_the_site_is_ready_but_not_well(client, monkeypatch):
    Visitor(make_study(), "play").play_through()
    call_command("status", "--json", stdout=(output := StringIO()))
    assert json.loads(output.getvalue())["queues"]["quick"]["waiting"] == 1
    monkeypatch.setattr(status, "_reach_the_broker", lambda: 1 / 0)
    assert [client.get(f"/{name}z").status_code for name in ("live", "health", "status")] == [
        200,
        200,
        503,
    ]
    with pytest.raises(CommandError):
        call_command("status", stdout=(output := StringIO()))
    assert "broker    does not answer" in output.getvalue()


@pytest.mark.on_servers
def test_json_is_stored_exactly_on_every_database():
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    assert not [field for field in fields if isinstance(field, models.JSONField)]
    participant = Visitor(make_study(), "play").consent().participant
    value = {"long key": 1.0, "a": ["\0", 1e22]}
    participant.answers.create(step="step", question="question", value=value)
    assert repr(Answer.objects.get().value) == repr(value)
