import io
import logging
import zipfile

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from studies.export.package import write_package
from studies.export.scope import Scope
from studies.models import ProlificAccount, Study
from studies.recruiting.prolific.errors import BadToken, NotConnected
from studies.recruiting.prolific.polling import poll
from studies.recruiting.prolific.tokens import client_for
from studies.teams.tokens import make_token
from tests.support.recruiting import PROLIFIC, page_of, recruited_by

STUDY = "/console/studies/small/"
PAGE = f"{STUDY}phases/play/prolific/"
PASSWORD = "the-owner's-password"


@pytest.fixture
def study(db, prolific):
    return recruited_by(PROLIFIC)


@pytest.fixture
def owner(study):
    return joined(study, "first")


def joined(study, name):
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD)
    study.team.create(user=client.user, role="owner")
    client.force_login(client.user)
    return client


def post(client, **fields):
    return " ".join(page_of(client.post(f"{PAGE}token/", fields, follow=True)).text.split())


def card(client):
    return page_of(client.get(PAGE)).select_one("#connection")


def logged(study):
    return list(study.log.filter(action="prolific").order_by("pk").values_list("detail", flat=True))


def list_on_prolific(study, prolific):
    return study.phases.get(kind="play").listings.create(
        prolific_id=prolific.add_study()["id"],
        workspace=prolific.workspace.id,
        published_at=timezone.now(),
        choices={"project": prolific.project, "title": "A", "description": "B"}
        | {"minutes": 10, "reward": 150, "places": 100, "devices": ["desktop"]},
        **{"status": "ACTIVE", "currency": "GBP", "reward": 150, "places": 100},
    )


def test_a_token_is_entered_replaced_and_removed(study, owner, prolific):
    with pytest.raises(NotConnected):
        client_for(study)
    for _ in range(2):
        assert "Connected as account1@example.org, by first" in post(owner, token=prolific.token)
    stale = card(owner).select_one("[name=remove]")["value"]
    post(owner, token=prolific.add_account().token)
    assert "It was kept" in post(owner, remove=stale)
    assert client_for(study).me().email == "account2@example.org"

    shown = card(owner).select_one("[name=remove]")["value"]
    for _ in range(2):
        assert "The token is removed" in post(owner, remove=shown)
    with pytest.raises(NotConnected, match="removed"):
        client_for(study)
    assert logged(study) == [
        "entered a token of account1@example.org",
        "replaced the token of account1@example.org with one of account2@example.org",
        "removed the token of account2@example.org",
    ]


def test_what_is_copied_along_with_a_token_is_dropped(study, owner, prolific):
    for form in " %s\r\n", "\ufeff\u00a0%s\u200b", "“%s”", '"Authorization: Token %s"':
        ProlificAccount.objects.all().delete()
        owner.post(f"{PAGE}token/", {"token": form % prolific.token})
        assert client_for(study).me().id == prolific.account.id


def test_what_cannot_be_a_token_is_not_sent_and_a_bad_one_replaces_nothing(study, owner, prolific):
    post(owner, token=prolific.token)
    prolific.calls.clear()
    for pasted, cause in {
        " ": "Paste a token",
        "a" * 5000: "too long",
        "two\r\nlines": "no spaces",
        "tökén\0": "no spaces",
        PASSWORD: "your password",
        make_token(owner.user, "mine"): "Lookalike's own API",
    }.items():
        assert cause in post(owner, token=pasted)
    assert not prolific.calls
    assert "does not accept this token" in post(owner, token=prolific.token[:-1])
    prolific.fail("me", "500")
    assert "could not be checked" in post(owner, token=prolific.add_account().token)
    assert client_for(study).me().id == prolific.account.id


def test_another_account_must_see_a_listing_that_is_in_use(study, owner, prolific):
    post(owner, token=prolific.token)
    list_on_prolific(study, prolific)
    stranger, colleague = prolific.add_account(), prolific.add_account(prolific.workspace)
    assert "who cannot see “Playing”" in post(owner, token=stranger.token)
    assert "cannot see" not in post(owner, token=colleague.token)
    assert client_for(study).me().id == colleague.id
    study.phases.update(state="closed")
    assert "This account cannot see “Playing”" in post(owner, token=stranger.token)
    assert client_for(study).me().id == stranger.id


def test_a_revoked_token_is_shown_as_such_until_one_works(study, owner, prolific):
    post(owner, token=(old := prolific.token))
    under_way = client_for(study)
    prolific.renew_token()
    with pytest.raises(BadToken):
        client_for(study).workspaces()
    assert "has not accepted the token" in card(owner).text
    prolific.account.token = old
    client_for(study).workspaces()
    assert "Connected as" in card(owner).text

    post(owner, token=prolific.renew_token())
    with pytest.raises(BadToken):
        under_way.workspaces()
    assert "Connected as" in card(owner).text


@pytest.mark.parametrize("change", [{"remove": ""}, {"role": "analyst"}])
def test_a_token_goes_with_the_owner_who_entered_it(study, owner, prolific, change):
    post(owner, token=prolific.token)
    other, team = joined(study, "second"), f"{STUDY}team/"
    joined(study, "third")
    assert "first entered this study's token" in other.get(team).text
    other.post(team, {"member": "third", **change})
    assert client_for(study)
    assert (
        "entered was removed" in other.post(team, {"member": "first", **change}, follow=True).text
    )
    assert not ProlificAccount.objects.with_token()
    assert logged(study)[-1] == "removed the token of account1@example.org, which first entered"


def test_a_token_is_not_used_for_a_closed_login_or_under_another_key(
    study, owner, prolific, settings
):
    post(owner, token=prolific.token)
    User.objects.update(is_active=False)
    with pytest.raises(NotConnected, match="no longer an owner"):
        client_for(study)
    User.objects.update(is_active=True)
    settings.SECRET_KEY = "another key"
    owner.force_login(owner.user)
    assert "SECRET_KEY has changed" in card(owner).text
    assert "Connected as" in post(owner, token=prolific.token)


def test_the_debug_page_and_the_log_of_a_crash_leave_the_token_out(
    study, owner, prolific, settings, caplog
):
    settings.DEBUG, owner.raise_request_exception = True, False
    prolific.before("me", lambda: 1 / 0)
    response = owner.post(f"{PAGE}token/", {"token": prolific.token})
    assert (response.status_code, "ZeroDivisionError" in caplog.text) == (500, True)
    assert "_exchange" in response.text
    assert prolific.token not in response.text + caplog.text


def unzipped(file):
    with zipfile.ZipFile(file) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="replace")


@pytest.mark.django_db(transaction=True)
def test_the_token_is_nowhere_but_in_its_own_column(
    study, owner, prolific, own_storage, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG)
    pages = [owner.post(f"{PAGE}token/", {"token": prolific.token}, follow=True)]
    prolific.fail("me", "hang")
    pages += [owner.post(f"{PAGE}token/", {"token": prolific.token}, follow=True)]
    listing = list_on_prolific(study, prolific)
    prolific.fail("submissions", "lost")
    assert not poll(listing)
    pages += [owner.get(PAGE)]
    sealed = ProlificAccount.objects.get().sealed_token
    pages += [owner.get(STUDY + page) for page in ("", "log/", "team/", "design/study.yaml")]
    bearer = {"Authorization": f"Bearer {make_token(owner.user, 'script')}"}
    pages += [owner.get(f"/api/v1/studies/small{end}", headers=bearer) for end in ("", "/progress")]
    pages += [owner.post(f"{STUDY}duplicate/", {"title": "Copy", "slug": "copy"}, follow=True)]
    assert {page.status_code for page in pages} == {200}
    with pytest.raises(NotConnected, match="not connected"):
        client_for(Study.objects.get(slug="copy"))
    write_package(Scope(study), package := io.BytesIO())
    call_command("backup", tmp_path / "site.zip", stdout=(said := io.StringIO()), stderr=said)
    call_command("dumpdata", stdout=(database := io.StringIO()))

    assert database.getvalue().count(sealed) == 1
    assert prolific.token not in database.getvalue()
    everywhere = [*(page.text for page in pages), caplog.text, said.getvalue()]
    for text in (*everywhere, unzipped(package), unzipped(tmp_path / "site.zip")):
        assert prolific.token not in text and sealed not in text

    call_command("flush", interactive=False, verbosity=0)
    call_command("restore", tmp_path / "site.zip", stdout=said, stderr=said)
    assert ProlificAccount.objects.get().prolific_id == prolific.account.id
    with pytest.raises(NotConnected, match="left out of a backup"):
        client_for(study)


def test_a_token_can_be_removed_when_the_phase_has_another_recruiter(study, owner, prolific):
    post(owner, token=prolific.token)
    assert page_of(owner.get(f"{STUDY}phases/judge/prolific/")).select("[name=remove]")
