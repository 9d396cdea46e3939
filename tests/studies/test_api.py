"""The HTTP API, and its tokens."""

import io
import zipfile
from datetime import UTC, datetime

import pytest
from asgiref.sync import async_to_sync
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from analysis.simulation import Size
from console.api import throttling
from jobs.models import Job
from studies.ethics import ledger
from studies.ethics.enforcing import enforce
from studies.export import building
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.models import Judgment, Participant, Token
from studies.teams.tokens import make_token
from tests.support.simulated import add_pairs, fill
from tests.support.studies import make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

SMALL = "/api/v1/studies/small"
FINDINGS = [f"{SMALL}/{each}" for each in ("results", "package", "exports", "exports/1")]
EVERYTHING = ["/api/v1/studies", SMALL, f"{SMALL}/progress", *FINDINGS]


@pytest.fixture
def study():
    cache.clear()
    return make_study(play=None)


@pytest.fixture
def owner(study):
    user = User.objects.create_user("ada", password="first")
    study.team.create(user=user, role="owner")
    return user


@pytest.fixture
def script(owner):
    return with_token(make_token(owner, "laptop"))


@pytest.fixture
def browser(owner, client):
    client.force_login(owner)
    return client


def with_token(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def judged(study):
    fill(study, Size(judges=6, clips=3, players=3, trials=9, matched=False), [0, -2])


def codes(script, addresses):
    return {script.get(each).json().get("code") for each in addresses}


def polled(script, address):
    first = script.get(address)
    assert (first.status_code, first["Retry-After"]) == (202, "2")
    work()
    return script.get(first["Location"])


@async_to_sync
async def body(response):
    return b"".join([chunk async for chunk in response])


def test_a_token_is_shown_once_stored_as_a_hash_and_works_until_it_is_revoked(browser):
    page = browser.post("/console/tokens/", {"name": "<b>nightly</b>"})
    secret = BeautifulSoup(page.content, "html.parser").find(id="secret")["value"]
    assert "no-store" in page["Cache-Control"]
    assert "<b>nightly" not in page.text
    again = browser.post("/console/tokens/", {"name": "<b>nightly</b>"})
    assert "shown only once" in again.text
    assert "looks like a token" in browser.post("/console/tokens/", {"name": secret[:60]}).text
    token, listed = Token.objects.get(), browser.get("/console/tokens/").text
    assert secret[-40:] not in f"{vars(token)} {again.text} {listed} {browser.cookies}"
    assert ">never<" in listed

    assert [each["slug"] for each in with_token(secret).get("/api/v1/studies").json()] == ["small"]
    assert ">never<" not in browser.get("/console/tokens/").text
    other = Client()
    other.force_login(User.objects.create_superuser("other"))
    other.post(f"/console/tokens/{token.pk}/revoke/")
    assert with_token(secret).get(SMALL).status_code == 200
    for _ in range(2):
        assert browser.post(f"/console/tokens/{token.pk}/revoke/").status_code == 302
    assert with_token(secret).get(SMALL).status_code == 401
    # As if an older copy of the database were put back.
    token.save()
    enforce(ledger.read())
    assert with_token(secret).get(SMALL).status_code == 401


def test_without_a_working_token_every_answer_is_the_same_401(owner, browser):
    secret, revoked = make_token(owner, "kept"), make_token(owner, "revoked")
    owner.tokens.filter(name="revoked").delete()
    wrong = ["", "é", secret[:-1], revoked, Token.objects.get().sha256]
    addresses = [*EVERYTHING, "/api/v1/studies/none", f"{SMALL}/results?pilot=?&token={secret}"]
    answers = [
        asker.get(each) for asker in [browser, *map(with_token, wrong)] for each in addresses
    ]
    assert {(each.status_code, each.text, each["WWW-Authenticate"]) for each in answers} == {
        (401, '{"code": "unauthorized", "detail": "Unauthorized"}', "Bearer")
    }
    assert with_token(secret).get("/console/studies/small/").status_code == 302


def test_a_token_stops_with_its_owners_account_and_password(owner, script, client):
    User.objects.update(is_active=False)
    assert script.get(SMALL).status_code == 401
    owner.save()
    assert script.get(SMALL).status_code == 200
    owner.set_password("second")
    owner.save()
    assert script.get(SMALL).status_code == 401
    client.force_login(owner)
    assert "no longer works" in client.get("/console/tokens/").text


def test_a_token_has_the_role_of_the_moment_whatever_cookie_comes_with_it(study, script):
    script.force_login(User.objects.create_superuser("operator"))
    study.team.update(role="analyst")
    assert script.get(SMALL).json()["role"] == "analyst"
    assert script.get(f"{SMALL}/exports").json() == []
    study.team.update(role="coder")
    assert script.get(SMALL).json()["role"] == "coder"
    assert codes(script, [f"{SMALL}/progress", *FINDINGS]) == {"forbidden"}
    study.team.all().delete()
    assert script.get("/api/v1/studies").json() == []
    assert codes(script, EVERYTHING[1:]) == {"not-found"}
    assert script.get(SMALL).text == script.get("/api/v1/studies/none").text


def test_hidden_results_stay_hidden_even_after_a_look_in_the_console(study, script, browser):
    judged(study)
    study.phases.filter(kind="judge").update(state="paused")
    browser.post("/console/studies/small/results/look/")
    browser.post("/console/studies/small/exports/")
    real, before = f"{SMALL}/exports/{study.derived.get(kind='export').pk}", study.log.count()
    assert codes(script, [*FINDINGS, real, f"{FINDINGS[0]}?made_since=2000-01-01T00:00:00Z"]) == {
        "hidden"
    }
    assert codes(script, [f"{real}?pilot=true"]) == {"not-found"}
    assert study.log.count() == before
    progress = script.get(f"{SMALL}/progress")
    assert progress.json()["results_hidden"]
    assert progress.json()["trials_answered"] == Judgment.objects.count()
    assert progress.json()["phases"][1]["finished"] == 6
    assert "greedy" not in progress.text
    Job.objects.all().delete()
    pilot = polled(script, f"{SMALL}/results?pilot=true").json()
    assert (pilot["pilot"], pilot["ratings"]) == (True, None)


def test_results_are_the_consoles_and_never_older_than_the_request(study, script):
    judged(study)
    add_pairs(study, 6, [0.5, 0.9])
    answer, page = polled(script, f"{SMALL}/results"), current(study, JUDGMENTS)
    found = answer.json()
    assert "no-store" in answer["Cache-Control"]
    for part in "ratings", "choices":
        assert found[part]["sources"].keys() == page[part]["sources"].keys()
        assert (
            found[part]["sources"]["greedy-v1"].items()
            <= page[part]["sources"]["greedy-v1"].items()
        )
    for part in "ratings", "pairs":
        assert found[part]["contrasts"][0].items() <= page[part]["contrasts"][0].items()
    assert found["pairs"]["wins"] == page["pairs"]["wins"]
    assert found["ratings"]["sources"]["greedy-v1"]["difference"] < -1
    assert study.log.get(action="viewed").detail == "results, with the token “laptop”"

    first, second = Participant.objects.filter(trials__kind="single").distinct()[:2]
    Participant.objects.filter(pk=first.pk).update(excluded_because="by hand")
    waiting = script.get(f"{SMALL}/results")
    assert script.get(waiting["Location"]).status_code == 202
    work()
    # Data that keep coming do not keep a script waiting for ever.
    Participant.objects.filter(pk=second.pk).update(excluded_because="by hand")
    assert script.get(waiting["Location"]).json()["ratings"]["judges"] == 5
    assert script.get(f"{SMALL}/results").status_code == 202
    Job.objects.update(state="failed", error="No memory.")
    failed = script.get(f"{SMALL}/results")
    assert (failed.status_code, "No memory." in failed.json()["detail"]) == (409, True)


@pytest.mark.django_db(transaction=True)
def test_the_package_is_built_again_only_if_the_data_changed_or_it_was_lost(study, script):
    judged(study)
    address = f"{SMALL}/package"

    def ratings(response):
        with zipfile.ZipFile(io.BytesIO(body(response))) as package:
            return package.read("data/table-ratings_data.csv").count(b"\n") - 1

    assert ratings(polled(script, address)) == ratings(script.get(address)) == 54
    entries = study.log.filter(action="exported", user__username="ada")
    assert [each.detail.partition(".")[2] for each in entries] == [
        "zip, with the token “laptop”"
    ] * 2
    Judgment.objects.update(reason="new")
    assert script.get(address).status_code == 202
    Judgment.objects.update(reason="")
    work()
    assert ratings(script.get(address)) == 54
    default_storage.delete(study.derived.get(kind=building.PACKAGE).file.name)
    assert script.get(address).status_code == 202
    assert script.get(f"{SMALL}/exports").json() == []


def test_an_export_of_the_console_is_listed_and_downloaded(study, script, browser, monkeypatch):
    monkeypatch.setattr(building, "write_package", lambda _, file, __: file.write(b"zip") and {})
    browser.post("/console/studies/small/exports/", {"for_sharing": "on"})
    (export,) = script.get(f"{SMALL}/exports").json()
    assert (export["state"], export["kind"], export["for_sharing"]) == ("building", "package", True)
    file = polled(script, export["url"])
    assert len(body(file)) == script.get(f"{SMALL}/exports").json()[0]["size"]
    assert "small-open-" in file["Content-Disposition"]
    assert study.log.get(action="exported").detail.endswith("“laptop”")


def test_the_rate_limit_is_for_all_of_a_persons_tokens(owner, script, monkeypatch):
    monkeypatch.setattr(throttling, "REQUESTS_A_MINUTE", 2)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 1, 1, 0, 0, 45, tzinfo=UTC))
    assert [script.get(SMALL).status_code for _ in range(3)] == [200, 200, 429]
    assert with_token(make_token(owner, "second")).get(SMALL)["Retry-After"] == "15"
    other = make_token(User.objects.create_superuser("other"), "laptop")
    assert with_token(other).get(SMALL).status_code == 200
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 1, 1, 0, 1, tzinfo=UTC))
    assert script.get(SMALL).status_code == 200


def test_mistakes_and_outages_are_told_in_json(script, monkeypatch):
    assert codes(script, ["/api/", "/api/v1/", f"{SMALL}/", f"{SMALL}%00"]) == {"not-found"}
    slips = ["exports/x", "results?made_since=2030", "results?pilot", "package?sharing=true"]
    assert codes(script, [f"{SMALL}/{each}" for each in slips]) == {"invalid"}
    assert {script.post(each).status_code for each in EVERYTHING} == {405}

    def away(*_):
        raise OperationalError

    monkeypatch.setattr("console.api.access.use_token", away)
    assert codes(script, [SMALL]) == {"unavailable"}


def test_the_description_is_public_and_gives_every_answer_a_schema(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert len(paths) == len(EVERYTHING)
    for (method, operation), *others in map(dict.items, paths.values()):
        assert (method, others, operation["security"]) == ("get", [], [{"BearerToken": []}])
        assert {"200", "401", "429"} <= operation["responses"].keys()
        assert all(each["content"] for each in operation["responses"].values())
